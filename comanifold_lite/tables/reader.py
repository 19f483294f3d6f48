"""`read_table`: the steps from a file to a DataFrame, in order."""

import re
from collections.abc import Sequence

import pandas as pd

from .body import read_body
from .cells import Notation, is_text
from .layout import GLANCE, cut_body, find_layout, find_separator
from .limits import check_start
from .options import Column, check_line, listed, locate, spell
from .records import without_lines
from .shapes import long_frame, wide_frame
from .source import Source, decode, is_workbook, read_bytes, to_lines
from .totals import without_totals

_SEPARATORS = {"tab": "\t", r"\t": "\t", "space": " ", r"\s+": " "}


def read_table(
    source: Source,
    *,
    encoding: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    header: bool | None = None,
    labels: Column | bool | None = None,
    missing: str | float | Sequence[str | float] | None = None,
    text: Column | Sequence[Column] | None = None,
    skip: int | None = None,
    footer: int | None = None,
    drop: int | Sequence[int] | None = None,
    sheet: Column | None = None,
    long: Sequence[Column] | None = None,
) -> pd.DataFrame:
    """Read a table with gaps from CSV, TSV, whitespace-separated text, gzip or xlsx.

    An option left at None is guessed. A column is given by name, or by position from 0.

    Parameters
    ----------
    source : path, bytes or binary file
        The format is found from the content, not from the name.
    encoding : str
        Needed unless the text is UTF-8, UTF-16 or Windows-1252.
    sep : str
        One character, ``"tab"``, or ``"space"`` for runs of spaces and tabs.
    decimal, thousands : str
        The decimal mark, and the mark between groups of digits.
    header : bool
        Whether the first row names the columns.
    labels : column or False
        The column of row labels, or False for none.
    missing : word, number or a list of them
        What means a gap, besides an empty cell, ``NA`` and the like.
    text : column or list of columns
        Columns to keep as text, even if they hold numbers.
    skip, footer : int
        The number of lines above and below the table. ``footer=0`` keeps notes and totals.
    drop : int or list of int
        Lines to leave out, counted from 1.
    sheet : str or int
        The sheet of a workbook.
    long : (row, column, value)
        The three columns of a table that has one value a line.

    Returns
    -------
    DataFrame
        Numbers as floats with NaN for gaps; text and labels as typed.

    Raises
    ------
    ValueError
        If a cell or line is faulty or ambiguous, or the table is past the size limit.

    Examples
    --------
    >>> read_table(b"city;Jan;Jul\\nBern;0,5;NA\\nPorto;9,5;21,0\\n").to_dict("index")
    {'Bern': {'Jan': 0.5, 'Jul': nan}, 'Porto': {'Jan': 9.5, 'Jul': 21.0}}
    """
    notation = Notation.given(decimal, thousands)
    gaps = {str(word).strip() for word in listed(missing)}
    sep = _SEPARATORS.get(sep or "", sep)
    _check(sep, header, long, labels, text)
    for name, values, least in ("skip", skip, 0), ("footer", footer, 0), ("drop", drop, 1):
        for value in listed(values):
            check_line(name, value, least)

    data = read_bytes(source, lambda start: check_start(start, sep, long is not None))
    title = None
    if is_workbook(data):
        from .workbook import sheet_as_csv  # openpyxl is slow to import

        content, title = sheet_as_csv(data, sheet, notation.decimal or ".", long is not None)
        data, sep = to_lines(content.encode()), ","
    elif sheet is not None:
        raise ValueError(f"The file is not a workbook, so leave out {spell('sheet')}.")
    else:
        data = to_lines(decode(data, encoding))
    if hint := re.match(rb'"?sep=([^\n"\x80-\xff])"?[,;\t ]*\n', data):
        data, sep = data[hint.end() - 1 :], sep or hint[1].decode()
    data = without_lines(data, skip or 0, footer or 0, listed(drop))

    layout = find_layout(data, sep or find_separator(data), header, find_titles=skip is None)
    body, notes = cut_body(data, layout, find_notes=footer is None)
    del data
    names = layout.column_names
    keys = [locate(column, names) for column in listed(long)]
    aside = {locate(column, names) for column in listed(text)}
    margin = next((j for j in range(layout.width) if layout.is_used(j)), 0)
    if labels is None or labels is False:
        label_column = None
    else:
        label_column = margin if labels is True else locate(labels, names)
    as_typed = set(keys[:2]) if keys else {*range(margin + 1), *aside}
    if label_column is not None:
        as_typed.add(label_column)

    sampled = keys[2:] or [j for j in range(layout.width)[:GLANCE] if j not in aside]
    cells = [[row[j] for row in layout.rows] for j in sampled if j != label_column]
    notation = notation.learn(cell for column in cells if not is_text(column) for cell in column)
    mark = notation.decimal or ("." if layout.sep == "," else None)
    columns, comments = read_body(body, layout, as_typed, mark)
    if keys:
        frame = long_frame(columns, layout, keys, notation, gaps)
    else:
        frame = wide_frame(columns, layout, label_column, labels is None, aside, notation, gaps)
        frame, totals = without_totals(frame) if footer is None else (frame, [])
        notes += totals
    if skipped := layout.titles + comments + notes:
        frame.attrs["skipped"] = skipped
    if title is not None:
        frame.attrs["sheet"] = title
    return frame


def _check(sep: str | None, header: object, long: object, labels: object, text: object) -> None:
    if sep is not None and (len(sep) != 1 or sep in '"\r\n'):
        raise ValueError(f"{spell('sep')} takes one character, 'tab' or 'space', not {sep!r}.")
    if header is not None and not isinstance(header, bool):
        raise ValueError(
            f"header takes True or False, not {header!r}. For lines above it, use {spell('skip')}."
        )
    if long is not None and not len(listed(long)) == len(set(listed(long))) == 3:
        raise ValueError(f"{spell('long')} takes three different columns: row, column and value.")
    if long is not None and (labels is not None or text is not None):
        raise ValueError(f"{spell('long')} names all the columns used: leave out labels and text.")
