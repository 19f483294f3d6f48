"""Find the table among the lines: its titles, header, rows and notes."""

import re
from itertools import islice, pairwise

import numpy as np

from .cells import is_gap, is_identifier, is_near_number, is_number, is_text, is_word, number
from .lines import GLANCE, Lines, Row, extent, usual_width
from .options import Choice, preview

_is_marked = re.compile(r"[#!*†©]|```|(?i:sources?|notes?)\s*:").match


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _is_prose(row: Row) -> bool:
    words = (text := " ".join(row)).split()
    return 2 * sum(map(is_word, words)) > len(words) and (len(words) > 3 or ": " in text)


class Layout:
    """The column `names` (none without a header), the lines of the `body`, the cells of a `sample`
    of them, and the text of the lines `skipped`. `header` may be a number of lines."""

    def __init__(self, lines: Lines, header: int | None, titles: bool, notes: bool) -> None:
        self.lines, self.spaced, body = lines, lines.sep == " ", list(lines.raw)
        if not body:
            raise ValueError("The file is empty.")
        marked = next(
            (k for k, i in enumerate(body[:2000]) if lines.raw[i][0] not in ("#", "!")), 0
        )
        size = min(100, 12 + 3000 // len(lines.split(body[len(body) // 2])))
        rows = [lines.cells(i) for i in islice(body, marked + size)]
        self.width = usual_width(rows)
        first = [row[0] for row in rows if len(row) == self.width and row[-1]]
        self.labeled = is_text(first) or 0 < len({*filter(str.isdecimal, first)}) == len(first)
        start = self._find_start(rows, header) if titles else 0
        end = self._find_end(body, start) if notes else len(body)
        top, *rows = rows[start:end]
        rows = [row for row in rows if not self._is_comment(row)]
        if header is None:
            header = self._count_header(top, rows, body[start])
        if header > len(rows):
            raise ValueError(f"The file has a header ({preview(top, 4)}) but no rows of values.")
        heads, self.sample = [top, *rows][:header], [top, *rows][header:]
        columns = zip(*map(self._aligned, heads), strict=False)
        self.names = [" ".join(filter(None, cells)) for cells in columns]
        if header and len(self.names) < min(self.width, max(map(extent, rows))):
            cause = f"The header has {len(self.names)} cells but the rows have {self.width}."
            raise Choice(cause, {"skip": body[start]})
        comments = self._check_rows(body[start + header : end])
        self.body = np.setdiff1d(body[start + header : end], comments, True).tolist()
        self.names = (self.names + [""] * self.width)[: self.width if header else 0]
        skipped = map(lines.cells, body[:start] + comments + body[end:])
        self.skipped = [" ".join(filter(None, row)) for row in skipped]

    def _is_comment(self, row: Row) -> bool:
        """A line that starts with ``#`` is a comment, unless it has the shape of a row."""
        unlike = len(row) != self.width or row[0] == "#" * self.spaced or _filled(row) == 1
        return unlike and bool(re.match(r"#(?!\d)", row[0]))

    def _find_start(self, rows: list[Row], header: int | None) -> int:
        """Count the titles: the lines above a header, or else comments, prose and lone words."""

        def fullness(row: Row) -> float:
            size = _filled(self._aligned(row)[1:])
            return (
                0
                if _filled(row) > self.width + self.spaced
                else size - bool(_is_marked(row[0])) / 2
            )

        def holds_values(row: Row) -> bool:
            full = len(row) >= self.width and _filled(row) >= min(self.width, 3)
            return full and not _is_marked(row[0]) and any(map(is_number, row[:GLANCE]))

        def is_title(row: Row) -> bool:
            prose = _is_marked(row[0]) or _is_prose(row) or len(row) == 1 and is_word(row[0])
            return self._is_comment(row) or bool(
                prose and (len(row) < self.width or _filled(row) == 1)
            )

        last = next((k for k, row in enumerate(rows) if holds_values(row)), 0)
        best = max(range(last + 1), key=lambda k: fullness(rows[k]) - 0.75 * (k == last))
        fits = (
            header is not False and len(rows[best]) >= self.width - 1 and fullness(rows[best]) > 0
        )
        # Numbers do not head a table if that would turn the numbers above them into titles.
        values = (row for row in rows[:best] if not is_title(row) and not any(map(is_word, row)))
        if not any(map(is_word, rows[best])) and any(any(map(is_number, row)) for row in values):
            fits = False
        if fits and self._is_header(rows[best], rows[best + 1 :]) is not False:
            return best
        return next((k for k, row in enumerate(rows) if not is_title(row)), 0)

    def _find_end(self, body: list[int], start: int) -> int:
        """Find the first note. A named row with no values is one only if marked or set apart."""
        end = len(body)
        for k in reversed(range(start + 1, end)):
            whole = len(row := self.lines.cells(body[k])) == self.width
            values = any(map(is_number, row[-1:] if self.spaced else row[1:]))
            if (
                whole
                and _filled(row) > 1
                and not (self.spaced and _is_marked(row[0]) and not values)
            ):
                break
            apart = not whole or body[k] > body[k - 1] + 1
            if _is_marked(" ".join(row).strip()) or (apart and _is_prose(row) and not values):
                end = k
            elif values:
                break
        return end

    def _aligned(self, top: Row) -> Row:
        """Line a header up with its columns: numpy.savetxt adds a cell, and R leaves one out."""
        top = top[1:] if self.spaced and top[0] == "#" and len(top) == self.width + 1 else top
        names = [top[0].removeprefix("# "), *top[1 : max(self.width, extent(top))]]
        return ["", *names] if len(names) == self.width - 1 and self.labeled else names

    def _count_header(self, top: Row, rows: list[Row], line: int) -> int:
        if (verdict := self._is_header(top, rows)) is None:
            cause = f"Line {line} ({preview(top, 4)}) could be the header or a row of values."
            raise Choice(cause, {"header": True}, {"header": False})
        whole = [all(cell.isdecimal() for cell in row[1:] if cell) for row in rows]
        repeats = len(set(top[1:])) < len(top[1:])
        if verdict and repeats and len(rows) > 2 and all(rows[0]) and whole[0] > any(whole[1:]):
            cause = f"The line below the header ({preview(rows[0], 4)}) could be part of it."
            raise Choice(cause, {"header_lines": 2}, {"header": True})
        return verdict

    def _is_header(self, top: Row, rows: list[Row]) -> bool | None:
        """Does the top row differ from the rows below it? None if that is in doubt."""
        names, rows = self._aligned(top), [row for row in rows if len(row) >= self.width]
        if not rows or len(top) < self.width:
            return any(map(is_word, top)) or names[0] == ""
        columns = [c for c in zip(names[:GLANCE], *rows, strict=False) if any(c)] or [("", "")]
        (corner, *first), labeled = columns[0], is_text(columns[0][1:])
        numeric = [column for column in columns[1:] if not is_text(column[1:])]
        words = [is_word(c[0]) and not is_near_number(c[0]) for c in numeric if not is_gap(c[0])]
        if 2 * sum(words) >= len(words) > 0 or (labeled and not (numeric and corner)):
            return True
        if is_identifier(corner) and not any(map(is_identifier, first)):
            return True
        if is_word(corner) and not labeled and not is_near_number(corner):
            return None if re.match(r"-?\d+[.,]", corner) else True
        if names[:3] == ["", "0", "1"] and first[:2] == ["0", "1"]:  # pandas' default labels
            return True
        numeric = columns[:1] * is_number(corner) + [c for c in numeric if not is_word(c[0])]
        table = np.array([[*map(number, column)] for column in numeric])
        return len(table) > 1 and _are_labels(table[:, 0], table[:, 1:].T, labeled)

    def _check_rows(self, body: list[int]) -> list[int]:
        """Settle the width, refuse a line that is not a whole row, and return the comments."""
        full = max(self.width, len(self.names))
        width = min(full, max(map(extent, [self.names, *self.sample])))
        odd = {i: self.lines.cells(i) for i in body if not self.lines.is_row(i, width)}
        comments = [i for i in list(odd) if self._is_comment(odd[i]) and odd.pop(i)]
        if ragged := [i for i, row in odd.items() if len(row) < width or extent(row) > full]:
            row = odd[i := ragged[0]]
            headed = i + 1 in self.lines.raw and all(map(is_word, self.lines.cells(i + 1)))
            cause = f"Line {i} ({preview(row, 3)}) has {len(row)} cells where the table has {full}."
            raise Choice(cause, *[{"skip": i}] * headed, {"drop": ragged[:50]})
        self.width = max([width, *map(extent, odd.values())])
        return comments


def _are_labels(top: np.ndarray, rows: np.ndarray, labeled: bool) -> bool | None:
    """Are the numbers in the top row years, doses or codes, or the first values?"""
    if np.isnan(top).any() or len(set(top)) < len(top) or not len(cells := rows[~np.isnan(rows)]):
        return False
    rises = [all(a < b for a, b in pairwise(x[~np.isnan(x)])) for x in (top, -top, *rows)]
    ordered, whole = rises[0] or rises[1], (top == np.trunc(top)).all()
    if whole and (abs(top - 1950) <= 250).all():  # years
        return True if np.mean(abs(cells - 1950) <= 250) < 0.5 else None if ordered else False
    unlike = whole and np.mean(cells == np.trunc(cells)) < 0.5
    if rises[0] and np.mean(rises[2:]) < 0.5 and len(top) >= (3 if unlike else 8):
        return True
    low, high = np.fmin.reduce(rows), np.fmax.reduce(rows)
    with np.errstate(all="ignore"):
        far = len(rows) > 2 and np.mean((top < 2 * low - high) | (top > 2 * high - low)) >= 0.5
    doubt = (ordered or unlike or far) if labeled else ordered and far
    return None if doubt and len(top) > 2 else False
