"""`read_table`: the steps from a file to a DataFrame, in order."""

import os
import re
import warnings
from collections.abc import Sequence
from encodings import search_function
from numbers import Integral
from types import SimpleNamespace
from typing import IO, Any

import numpy as np
import pandas as pd

from .cells import as_text
from .columns import Columns
from .layout import Layout
from .options import Choice, Column, listed, preview
from .shapes import long_frame, wide_frame
from .source import open_lines

_SEPARATORS = {"tab": "\t", r"\t": "\t", "space": " ", r"\s+": " "}
_LISTS = "missing", "text", "numbers", "drop", "answers"


@np.errstate(all="ignore")  # the guesses do sums on cells that may be infinite
def read_table(
    source: str | os.PathLike[str] | IO[bytes] | bytes,
    *,
    encoding: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    header: bool | None = None,
    header_lines: int | None = None,
    labels: Column | bool | None = None,
    missing: str | float | Sequence[str | float] | None = None,
    text: Column | Sequence[Column] | None = None,
    numbers: Column | Sequence[Column] | None = None,
    answers: Sequence[str] | Sequence[Sequence[str]] | bool | None = None,
    flags: bool = False,
    pad: bool = False,
    skip: int | None = None,
    footer: int | None = None,
    drop: int | Sequence[int] | None = None,
    sheet: Column | None = None,
    long: Sequence[Column] | bool | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Read a table with gaps from text, a workbook or Parquet, compressed or not.

    Numbers become floats with NaN for gaps, and text and labels stay as typed. An option left at
    None is guessed (see docs/files.md), and `tables.describe` states the guesses. Where a file is
    in doubt, a `tables.Choice`, which is a ValueError, names the options that settle it.

    A column is given by name, or by position from 0. `text` and `numbers` say which columns are
    not measurements and which are. `missing` adds words for a gap. `answers` lists worded answers,
    lowest first. `flags` ignores footnote marks after numbers. `pad` ends short lines with gaps.
    `skip` and `footer` count the lines above and below the table, and `drop` names lines, from 1.
    `long` names the row, column and value columns of a table with one value a line. `quiet` stops
    the warning of what was left out.

    >>> read_table(b"city;Jan;Jul\\nBern;0,5;NA\\nPorto;9,5;21,0\\n").to_dict("index")
    {'Bern': {'Jan': 0.5, 'Jul': nan}, 'Porto': {'Jan': 9.5, 'Jul': 21.0}}
    """
    given = _checked(SimpleNamespace(**locals(), guesses=[]))
    try:
        layout = Layout(open_lines(source, given), given)
        frame = (long_frame if long else wide_frame)(columns := Columns(layout, given))
    except Choice as error:  # a choice adds to the lists that were given
        for choice in error.choices:
            choice |= {key: vars(given)[key] + choice[key] for key in _LISTS if choice.get(key)}
        raise
    if layout.skipped:
        given.guesses.append(f"skipped as titles, notes or totals: {preview(layout.skipped, 12)}")
        if not quiet:
            warnings.warn(f"read_table {given.guesses[-1]}.", stacklevel=3)
    frame.attrs = {"guesses": given.guesses} if given.guesses else {}
    # For `export`. Unlike attrs, this stays out of copies, pickles and Parquet files.
    vars(frame)["_as_read"] = frame.copy(deep=False), columns
    return frame


def _checked(given: Any) -> Any:
    """Refuse a faulty option, and bring the others to one form."""
    given.worded, given.answers = given.answers is not False, given.answers or None
    vars(given).update({name: listed(vars(given)[name]) for name in _LISTS})
    if any(map(pd.api.types.is_scalar, given.answers)):
        given.answers = [given.answers]
    given.missing = [as_text(word) for word in given.missing]
    given.sep, keys = _SEPARATORS.get(given.sep, given.sep), listed(given.long or None)
    marks = {None, "", *".,' "} - {given.decimal or 0}
    rules: dict[str, tuple[Any, str]] = {
        "sep": (given.sep is None or re.fullmatch('[^"\r\n]', given.sep), "one character"),
        "decimal": (given.decimal in (None, ".", ","), "'.' or ','"),
        "thousands": (given.thousands in marks, "a mark other than the decimal one"),
        "header": (isinstance(given.header, bool | None), "True or False"),
        "encoding": (search_function((given.encoding or "ascii").lower()), "a name like 'cp1250'"),
        "answers": (all(len({*a}) == len(a) > 1 for a in given.answers), "different words"),
        "long": (len(keys) == len(set(keys)) in (0, 3), "three columns: row, column and value"),
    }
    for name, least in ("skip", 0), ("footer", 0), ("drop", 1), ("header_lines", 1):
        fits = all(isinstance(x, Integral) and int(x) >= least for x in listed(vars(given)[name]))
        rules[name] = fits, f"whole numbers from {least}"
    for name, (fits, expected) in rules.items():
        if not fits:
            raise ValueError(f"{name}= takes {expected}, not {vars(given)[name]!r}.")
    return given
