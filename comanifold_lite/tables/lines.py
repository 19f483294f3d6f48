"""A sheet or a text file as numbered lines, counted against the size limits as they arrive."""

import csv
import io
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, count, islice
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..model.prepare.inputs import MAX_CELLS, MAX_ITEMS
from .cells import GAPS, as_text, is_number, is_word
from .options import Choice

csv.field_size_limit(max(csv.field_size_limit(), 1 << 27))
GLANCE = 40  # guesses look at this many columns
Row = list[str]
_THREADS = min(os.cpu_count() or 1, 4)
TOO_LARGE = (
    f"The table is past the limit of {MAX_ITEMS:,} rows or columns and {MAX_CELLS:,} cells. "
    "Keep a random sample, or the rows and columns that vary most."
)
_PARSER: dict[str, Any] = {"skipinitialspace": True, "keep_default_na": False, "low_memory": False}
_PARSER["na_values"] = {*GAPS, *map(str.upper, GAPS), "NaN", "None"}
if pd.__version__ < "3.1":  # later parsers are exact
    _PARSER["float_precision"] = "round_trip"


def split_line(line: str, sep: str) -> Row:
    """A space as `sep` stands for any run of spaces and tabs."""
    line = line.replace("\t", " ").strip() if sep == " " else line
    return next(csv.reader([line], delimiter=sep, skipinitialspace=True), []) or [""]


def extent(row: list[Any]) -> int:
    """The number of cells, less the empty ones at the end."""
    return next((j for j in range(len(row), 0, -1) if as_text(row[j - 1])), 0)


def filled(row: Row) -> int:
    return sum(map(bool, row))


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells, unless the header and another line agree on more. Comments
    and lines with no number vote only if alone."""
    rows = [row for row in rows if row[0][:1] not in ("#", "!")] or rows
    counts = Counter(map(len, [row for row in rows if any(map(is_number, row[1:GLANCE]))] or rows))
    width = max(counts, key=lambda width: (counts[width], width), default=0)
    top, *others = [len(row) for row in rows if len(row) >= width] or [0]
    return top if top in others else width


def _fitness(lines: list[str], sep: str) -> float:
    """How well a separator gives a header and rows of one length, and numbers."""
    rows = [split_line(line, sep) for line in lines if line.strip(f' \t\n"{sep}')]
    if (width := usual_width(rows)) < 2:
        return 0
    even = [row[:GLANCE] for row in rows if len(row) == width]
    numbers = np.mean([not is_word(cell) for row in even for cell in row if cell] or [False])
    headed = len(rows[0]) in (width, max(width - 1, 2)) or all(map(is_word, even[0]))
    trust = {" ": 0.75, ",": 0.4 if width == 2 else 0.95}.get(sep, 1)  # both occur inside cells
    return len(even) / len(rows) * (0.5 + float(numbers)) * trust * (1.4 if headed else 1)


class Lines:
    """The lines that hold something: text to split at `sep`, or lists of cells if `sep` is ""."""

    def __init__(self, rows: Any, sep: str | None, given: Any) -> None:
        if sep != "":
            start = [rows.readline().lstrip("\ufeff") or "\n", *rows.readlines(1 << 17)]
            rows, start = chain(start, rows), start[given.skip or 0 :]
            start = ([line for line in start if line[0] not in "#!\n"] or start)[:40]
            sep = sep or max(",\t;| ", key=lambda sep: _fitness(start, sep))
        ticks, drop, skip = count(1), set(given.drop), given.skip or 0
        numbered = ((i, r) for r, i in zip(rows, ticks, strict=False) if i > skip and i not in drop)
        self.sep, self.raw, self.empty = sep, dict[int, Any](), []  # empty: separators alone
        padding, last, cells, looked = f' \t"\n\x1a\xa0{sep}', 0, 0, 0
        for i, line in numbered:
            line = self._whole(i, line, numbered) if sep else line[: extent(line)]
            last = i if line and line != "\n" else last
            if not (line.lstrip(padding) if sep else line):
                self.empty += [i] * (not sep or sep in line.strip(" \n"))
                continue
            self.raw[i] = line
            if (n := len(self.raw)) > 1.1 * looked:
                cells, looked = cells + extent(self.split(i)) * (n - looked), n
                # Some lines may yet prove to be notes, and half of the columns text.
                wide = n > 1000 + MAX_ITEMS or cells > 2 * min(MAX_CELLS, n * MAX_ITEMS)
                if n > 1000 + MAX_CELLS if given.long else wide:
                    raise self._too_large(given.long is None)
        if max(drop, default=0) >= next(ticks):
            raise ValueError(f"drop= (--drop) names line {max(drop)}, which is past the last line.")
        last = max(last, *drop, 0) - (given.footer or 0)
        while self.raw and next(reversed(self.raw)) > last:
            self.raw.popitem()
        self.width = 0 if sep else max(map(len, self.raw.values()), default=0)

    def _too_large(self, ask: bool) -> ValueError:
        top = next((r for r in map(self.split, islice(self.raw, 100)) if 3 <= len(r) < 10), [])
        keys = tuple(c if is_word(str(c)) else j for j, c in enumerate(top) if c != "")
        hint = Choice(f"{TOO_LARGE} Or does each line hold one value?", {"long": keys[:3]})
        return hint if keys and ask else ValueError(TOO_LARGE)

    def _whole(self, i: int, line: str, rest: Iterator[tuple[int, str]]) -> str:
        """Join the lines that a quoted cell spans, unless that cell would swallow rows."""
        if '"' in line and line.count('"') % 2 and not line.startswith("# "):
            sep, quoted = re.escape(self.sep), r' *"([^"]|"")*+'
            opened = re.compile(rf'(({quoted}"|(?! *"))[^{sep}]*+{sep})*{quoted}$').match
            while opened(line) and (more := line.count("\n") < 1000 and next(rest, None)):
                line += more[1]
            cells = split_line(line, self.sep)
            pieces = re.split(f"[{sep}\n]", max(cells, key=len))
            if opened(line) or 2 * sum(map(is_number, pieces)) >= len(pieces) > len(cells):
                raise Choice(f"Line {i} has a quotation mark that is not closed.", {"drop": [i]})
        return line.replace("\0", " ")  # NUL would cut a cell short

    def split(self, i: int) -> list[Any]:
        return split_line(self.raw[i], self.sep) if self.sep else self.raw[i]

    def cells(self, i: int) -> Row:
        return [*map(as_text, row := self.split(i)), *[""] * (self.width - len(row))]

    def text(self, i: int) -> str:
        return self.raw[i] if self.sep else as_text(self.raw[i][0])

    def is_row(self, i: int, width: int) -> bool:
        """Is this plainly a line of `width` cells, and no comment or rule?"""
        if (line := self.text(i)).startswith(("#", "--", "==", f"-{self.sep}")) or not self.sep:
            return line[:1] not in ("#", "-", "=") and len(self.raw[i]) <= width
        bare = "x".join(line.split('"')[::2]) if '"' in line else line
        return width == (len(bare.split()) if self.sep == " " else bare.count(self.sep) + 1)

    def parse(self, body: list[int], width: int, typed: set[int], decimal: str | None) -> tuple:
        """Return a float matrix, and the cells of each column that is `typed` or not plain."""
        X = np.empty((len(body), width), order="F")
        if not (self.sep and self.sep.isascii()):  # not for pandas' parser
            cells = np.array([(self.split(i) + [None] * width)[:width] for i in body], object).T
            plain = [j for j in range(width) if j not in typed and "float" in infer_dtype(cells[j])]
            X[:, plain] = cells[plain].T
            return X, {j: cells[j] for j in sorted({*range(width)} - {*plain})}
        codes: dict[int, Any] = {j: defaultdict(count().__next__) for j in sorted(typed)}
        step = max(len(body) // _THREADS + 1, 100_000 // width)

        def read(start: int) -> set[int]:
            """Parse a piece into X, unless some columns prove not to be plain: return those."""
            heading = (
                self.sep.join(map(str, range(width))) + "\n"
            )  # so that short lines end in gaps
            text = "".join([heading, *map(self.raw.__getitem__, body[start : start + step])])
            frame = pd.read_csv(
                io.BytesIO(text.encode()),
                sep=r"\s+" if self.sep == " " else self.sep,
                index_col=False,
                usecols=range(width),
                decimal=decimal if decimal and decimal != self.sep else "\x01",
                converters={j: codes[j].__getitem__ for j in codes},  # out of the gap words' reach
                **_PARSER,
            )
            kinds = np.array([dtype.kind for dtype in frame.dtypes])
            if not (odd := (kinds != "f") & (kinds != "i")).any():
                X[start : start + step] = values = frame.to_numpy(float)
                odd[kinds == "i"] = values[:, kinds == "i"].max(axis=0) >= 1e15
            return {*np.flatnonzero(odd).tolist()}

        with ThreadPoolExecutor(_THREADS) as threads:
            late = set().union(*threads.map(read, range(0, len(body), step)))
        if late:
            return self.parse(body, width, typed | late, decimal)
        return X, {j: np.array(list(codes[j]), object)[X[:, j].astype(int)] for j in codes}
