"""Find the table among the lines: its titles, header, rows and notes."""

import re
from itertools import islice
from typing import Any

import numpy as np

from . import header
from .cells import is_number, is_text, is_word
from .lines import Lines, Row, extent, filled, usual_width
from .options import Choice, preview

_is_marked = re.compile(r"[#!*†©]|```|(?i:sources?|(foot)?notes?)\s*:").match
_is_remark = re.compile(r"#[# ]|!|[^,;\t|]+:([,;\t|]|$)").match  # or "Updated on:"


def _is_rule(row: Row) -> bool:
    return bool(re.fullmatch(r"[-=+ ]{3,}", " ".join(row).strip()))


def _is_footnote(row: Row) -> bool:
    """Nothing but a mark in one cell, such as 12 or b, and a sentence in another."""
    if filled(row) != 2 or len(row) == 2:
        return False
    mark, text = filter(None, row)
    return len(mark) <= 2 and " " in text and is_word(text)


class Layout:
    """The `heads` and the column `names` (none without a header), the lines of the `body`, the
    cells of a `sample` of them, and the text of the lines `skipped`."""

    def __init__(self, lines: Lines, given: Any) -> None:
        self.lines, self.given, self.spaced, body = lines, given, lines.sep == " ", list(lines.raw)
        if not body:
            raise ValueError("The file is empty.")
        marked = next((k for k, i in enumerate(body) if lines.raw[i][0] not in ("#", "!")), 0)
        size = min(100, 12 + 3000 // len(lines.split(body[len(body) // 2])))
        rows = [lines.cells(i) for i in islice(body, min(marked, 2000) + size)]
        self.width = usual_width(rows)
        first = [row[0] for row in rows if len(row) == self.width and row[-1]]
        self.labeled = is_text(first) or 0 < len({*filter(str.isdecimal, first)}) == len(first)
        self.extent = max(extent(row) for row in rows if len(row) == self.width)
        start, data = self._find_header(rows, body)
        end = self._find_end(body, start) if given.footer is None else len(body)
        self.heads = [self._aligned(row) for row in rows[start:data]]
        self.names = header.names(self.heads, every=bool(given.header_lines))
        self.sample = [row for row in rows[data:end] if not self._is_comment(row)]
        if not self.sample:
            raise ValueError(f"The file has a header ({preview(rows[start], 4)}) but no rows.")
        given.guesses += [f"a header of {data - start} lines"] * (data - start > 1)
        comments = self._check_rows(body[data:end])
        self.body = np.setdiff1d(body[data:end], comments, True).tolist()
        self.names = (self.names + [""] * self.width)[: self.width if self.heads else 0]
        skipped = map(lines.cells, body[:start] + comments + body[end:])
        self.skipped = [" ".join(filter(None, row)) for row in skipped]

    def _is_comment(self, row: Row) -> bool:
        """A rule of dashes, or a line that starts with ``#`` and has not the shape of a row."""
        unlike = len(row) != self.width or row[0] == "#" * self.spaced or filled(row) == 1
        return _is_rule(row) or unlike and bool(re.match(r"#(?!\d)", row[0]))

    def _aligned(self, top: Row) -> Row:
        """Line a header up with its columns: numpy.savetxt adds a cell, and R leaves one out."""
        top = top[1:] if self.spaced and top[0] == "#" and len(top) == self.width + 1 else top
        names = [top[0].removeprefix("# "), *top[1 : max(self.width, extent(top))]]
        return ["", *names] if len(names) == self.width - 1 and self.labeled else names

    def _reach(self, row: Row) -> int:
        """How many columns a line has something for, labels apart. A title has none."""
        cells = self._aligned(row)
        fits = len(cells) >= self.extent and filled(cells) <= self.width and not _is_rule(row)
        return fits * filled(cells[self.width > 1 :])

    def _find_header(self, rows: list[Row], lines: list[int]) -> tuple[int, int]:
        """The positions of the header's first line and of the first line of data.

        A line is full if it reaches most columns. The search ends at a line that heads nothing, if
        it is full or follows a full one. So it passes the details that exports put on top.
        """
        reach, count = [*map(self._reach, rows)], self.given.header_lines or 0
        full = [2 * columns > max(reach) for columns in reach]
        remark = [_is_remark(self.lines.text(i)) for i in lines[: len(rows)]]
        heads: list[int] = []
        for k in np.flatnonzero(reach).tolist() if self.given.header is not False else []:
            above = [self._aligned(rows[h]) for h in heads if full[h] and not remark[h]]
            if above and any(len(row) == self.width for row in rows[heads[-1] + 1 : k]):
                break  # a row with no values has begun the data
            below = [row for row in rows[k + 1 :] if len(row) >= self.width and filled(row) > 1]
            line = header.Line(self._aligned(rows[k]), below or rows[k + 1 :], lines[k], self.given)
            if line.continues(above, len(heads), full[k]) if above else line.begins():
                heads.append(k)
            elif (above or full[k]) and not remark[k]:
                break
        if any(full[h] for h in heads):
            start, data = max(h for h in heads if full[h]), heads[-1] + 1
        else:
            plain = (k for k, row in enumerate(rows) if reach[k] or not any(map(is_word, row)))
            data = (start := next(plain, 0)) + bool(self.given.header)
        while 0 < start < data and lines[start - 1] == lines[start] - 1 and not remark[start - 1]:
            if not (
                reach[start - 1] and len(rows[start - 1]) >= self.width or data - start < count
            ):
                break
            start -= 1
        if data - start > 1 and not (rows[data - 1][0] or any(reach[data : data + 1])):
            data += 1  # pandas gives the labels' name a line of its own
        if self.given.skip is not None:
            start, data = 0, data if data > start else 0
        return start, start + count if count else data

    def _find_end(self, body: list[int], start: int) -> int:
        """Find the first note. It is marked, or two of these: short, set apart, and prose."""
        end = len(body)
        for k in reversed(range(start + 1, end)):
            text = " ".join(row := self.lines.cells(body[k])).strip()
            short, apart = len(row) != self.width, body[k] > body[k - 1] + 1
            values = any(map(is_number, row[-1:] if self.spaced else row[1:]))
            note = self.spaced and not values and _is_marked(text) or _is_footnote(row)
            if not short and filled(row) > 1 and not note:
                break
            prose = not values and (sum(map(is_word, text.split())) > 2 or ": " in text)
            if _is_marked(text) or short + apart + prose > 1:
                end = k
        return end

    def _check_rows(self, body: list[int]) -> list[int]:
        """Settle the width, pad or refuse a line that is not a whole row, and return comments."""
        full = max(self.width, len(self.names))
        width = min(full, max(map(extent, [self.names, *self.sample])))
        odd = {i: self.lines.cells(i) for i in body if not self.lines.is_row(i, width)}
        odd = {body[0]: self.lines.cells(body[0])} | odd  # the place for a rule of any form
        comments = [i for i in list(odd) if self._is_comment(odd[i]) and odd.pop(i)]
        self.width = max([width, *map(extent, odd.values())])
        long = [i for i, row in odd.items() if extent(row) > full]
        short = [i for i, row in odd.items() if len(row) < width]
        # If other lines keep their empty ends, or spaces part the cells, the gap may be anywhere.
        doubt = self.spaced or any(row[width - 1 : width] == [""] for row in self.sample)
        if faulty := long or (short if doubt and not self.given.pad else []):
            row = odd[i := faulty[0]]
            cause = f"Line {i} ({preview(row, 3)}) has {len(row)} cells where the table has {full}."
            raise Choice(cause, *[{"pad": True}] * (not long), {"drop": faulty[:50]})
        self.given.guesses += [f"short lines ended with gaps: {preview(short)}"] * bool(short)
        return comments
