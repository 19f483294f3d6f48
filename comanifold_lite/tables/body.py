"""The lines of values through pandas' C parser, once every row is known to be whole."""

import csv
import io
import re
import sys
import warnings
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .cells import GAPS, is_word
from .layout import Layout
from .options import preview, spell
from .records import is_blank, is_comment, records

_GAPS = {form for gap in GAPS for form in (gap, gap.upper())} | {"NaN", "None"}
_QUICK_PARSER = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)  # later ones are exact


def read_body(
    body: bytes, layout: Layout, as_typed: set[int], decimal: str | None
) -> tuple[dict[int, np.ndarray], list[str]]:
    """Return each column, as floats if it is plain numbers or else as typed, and the comments.

    With no `decimal`, only whole numbers are plain.
    """
    rows = layout.rows[:: max(len(layout.rows) * layout.width // 10_000, 1)]
    as_typed = as_typed | {j for row in rows for j in range(layout.width) if _is_odd(row[j])}
    if layout.sep != " " and layout.sep.isascii() and layout.sep != decimal:
        with suppress(pd.errors.ParserError, pd.errors.EmptyDataError):
            columns = _parse(body, layout.sep, as_typed, decimal)
            if len(columns) == layout.width and _is_rectangle(body, layout.sep, columns):
                return columns, []
    body, comments = _tidy(body, layout)
    return _parse(body, ";", as_typed, decimal), comments


def _is_odd(cell: str) -> bool:
    return bool(cell) and cell[-1] not in "0123456789" and is_word(cell)


def _parse(body: bytes, sep: str, as_typed: set[int], decimal: str | None) -> dict[int, np.ndarray]:
    def read(**settings: Any) -> pd.DataFrame:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            stream = io.BytesIO(body)  # a column of mixed types is read again below
            return pd.read_csv(stream, sep=sep, header=None, skipinitialspace=True, **settings)

    # The quick float parser keeps 17 digits and counts leading zeros among them.
    exact = _QUICK_PARSER and (
        len(body) < 1 << 20 or (b"0" * 8 in body and re.search(rb"[.,]0{8,}[1-9]", body))
    )
    typed: dict[int, list[str]] = {j: [] for j in as_typed}  # out of reach of the gap words
    frame = read(
        decimal=decimal or "\x01",
        converters={j: partial(_keep, cells) for j, cells in typed.items()},
        na_values=_GAPS,
        keep_default_na=False,
        **({"float_precision": "round_trip"} if exact and decimal else {}),
    )
    columns = {j: np.array(cells, object) for j, cells in typed.items() if j in frame}
    others = [j for j, dtype in enumerate(frame.dtypes) if dtype.kind not in "iuf" or j in columns]
    for j in others:  # in place: selecting the rest would copy it
        del frame[j]
    columns |= dict(zip(frame.columns.tolist(), frame.to_numpy(float).T, strict=True))
    if late := [j for j in others if j not in columns]:
        again = read(usecols=late, dtype=object, na_filter=False)
        columns |= {j: again[j].to_numpy(object) for j in late}
    return columns


def _keep(cells: list[str], cell: str) -> int:
    cells.append(sys.intern(cell))
    return 0


def _is_rectangle(body: bytes, sep: str, columns: dict[int, np.ndarray]) -> bool:
    """pandas refuses a long row but pads a short one, so count the separators."""
    text = "".join("".join(column) for column in columns.values() if column.dtype == object)
    pieces = np.array_split(np.frombuffer(body, np.uint8), 1 + len(body) // 500_000)
    total = sum(np.count_nonzero(piece == ord(sep)) for piece in pieces)
    return "\n" not in text and total - text.count(sep) == len(columns[0]) * (len(columns) - 1)


def _tidy(body: bytes, layout: Layout) -> tuple[bytes, list[str]]:
    """Write the rows again without comments and blank lines, and refuse a ragged one."""
    width, sep = layout.width, layout.sep
    needed = width
    while needed > 1 and not layout.is_used(needed - 1):
        needed -= 1
    text, comments = io.StringIO(), []
    writer = csv.writer(text, delimiter=";", lineterminator="\n")
    for line, cells in records(body, sep, layout.first_line):
        if is_comment(cells, width, sep) and not any(map(str.isdecimal, cells[0][1:2])):
            comments.append(" ".join(cells))
            continue
        if len(cells) < needed and is_blank(cells):
            continue
        joined = "".join(cells)
        if "\n" in joined and any(_swallowed_a_row(cell, layout) for cell in cells):
            raise ValueError(f"Line {line} opens a quotation mark and does not close it.")
        if len(cells) < needed or not is_blank(cells[width:]):
            raise ValueError(
                f"Line {line} ({preview(cells, 3)}) has {len(cells)} cells where the table has "
                f"{width}. Correct it, leave it out with {spell('drop', line)}, or name the "
                f"separator with {spell('sep')}."
            )
        writer.writerow(cells[:width] + [""] * (width - len(cells)))
    if not text.tell():
        raise ValueError("The file has no rows of values.")
    return text.getvalue().encode(), comments


def _swallowed_a_row(cell: str, layout: Layout) -> bool:
    pieces = re.split(f"[{re.escape(layout.sep)}\n]", cell)
    values = sum(not is_word(piece) for piece in pieces)
    return "\n" in cell and len(pieces) > layout.width and 2 * values >= layout.width
