"""Whether a line heads the columns below it, and what a header calls them."""

import re
from itertools import zip_longest
from typing import Any

import numpy as np

from .cells import is_gap, is_identifier, is_near_number, is_number, is_text, is_word, number
from .lines import GLANCE, Row, filled
from .options import Choice, preview

_YEARS = 1700, 2200


class Line:
    """A line beside the rows below it. Each of `columns` is its cell, and then theirs."""

    def __init__(self, cells: Row, below: list[Row], line: int, given: Any) -> None:
        self.given, self.name = given, f"Line {line} ({preview(cells, 4)})"
        self.columns: Any = [c for c in zip(cells, *below, strict=False) if any(c)][:GLANCE]
        self.corner, *self.labels = self.columns[0]
        self.numeric = [c for c in self.columns[1:] if not is_text(c[1:])]
        numbers = [c for c in self.columns[:1] + self.numeric if is_number(c[0])]
        table = np.array([[*map(number, column)] for column in numbers] or [[np.nan]])
        self.top, self.rows = table[:, 0], table[:, 1:].T
        values = self.rows[~np.isnan(self.rows)]
        self.whole = len(self.top) > 1 and len(values) > 0 and (self.top == self.top.round()).all()
        self.years = self.whole and _are_years(self.top).all() and _are_years(values).mean() < 0.5
        self.unlike = self.years or self.whole and np.mean(values == values.round()) < 0.5

    def _words(self, usual: set[str]) -> list[bool]:
        """For each column of numbers or of categories: is its cell a word, and unusual there?"""
        categories = [c for c in self.columns if is_text(c[1:]) and 2 * len({*c[1:]}) < len(c)]
        known, gaps = _below(categories), self.given.missing
        cells = [(c[0], usual) for c in self.numeric] + [(c[0], known) for c in categories]
        cells = [(cell, seen) for cell, seen in cells if not is_gap(cell) and cell not in gaps]
        return [is_word(c) and not is_near_number(c) and c not in seen for c, seen in cells]

    def begins(self) -> bool:
        """Is this a header, where there is none yet?"""
        words, labeled = self._words(set()), is_text(self.labels)
        if 2 * sum(words) >= len(words) > 0 or labeled and not (words and self.corner):
            return True
        if is_identifier(self.corner) and not any(map(is_identifier, self.labels)):
            return True
        if not labeled and is_word(self.corner) and not re.match(r"\W?\d+[.,]", self.corner):
            return not is_near_number(self.corner)
        if [c[0] for c in self.columns[:3]] == ["", "0", "1"] and self.labels[:2] == ["0", "1"]:
            return True  # pandas' default labels
        verdict = self._are_labels(labeled)
        if verdict is None and not (self.given.header or self.given.header_lines):
            cause = f"{self.name} could be the header or a row of values."
            raise Choice(cause, {"header": True}, {"header": False})
        return verdict is not False

    def continues(self, above: list[Row], count: int, full: bool) -> bool:
        """Does this belong to a header of `count` lines, of which those `above` are full?"""
        words = self._words(_below(self.numeric))
        needed = not _tells_apart(names(above))
        labeled = is_text(self.labels) or needed and all(map(str.isdecimal, self.labels))
        unlabeled = labeled and all(self.labels) and self.corner in ("", above[-1][0])
        if 2 * sum(words) > len(words):
            return unlabeled or not self.corner or full and all(words)
        if self.years and len({*np.diff(self.top)}) == 1 or unlabeled and (needed or self.unlike):
            return True
        alone = self.whole and (np.floor(self.rows) < self.rows).any(axis=1).all()
        if (unlabeled or needed and (self.unlike or alone)) and not self.given.header:
            if self.given.header_lines:
                return True
            more, enough = {"header_lines": count + 1}, {"header": True}
            cause = f"{self.name} could be part of the header or a row of values."
            raise Choice(cause, *((more, enough) if needed else (enough, more)))
        return False

    def _are_labels(self, labeled: bool) -> bool | None:
        """Are the line's numbers years, doses or codes, and not values? None if in doubt."""
        top, rows = self.top, self.rows
        if self.years or len({*top}) < max(len(top), 3) or np.isnan(rows).all():
            return bool(self.years and (labeled or len({*top}) == len(top)))
        rises = [(np.diff(x[~np.isnan(x)]) > 0).all() for x in (top, -top, *rows)]
        ordered = rises[0] or rises[1]
        if rises[0] and np.mean(rises[2:]) < 0.5 and (self.unlike or len(top) >= 8):
            return True
        low, high = np.fmin.reduce(rows), np.fmax.reduce(rows)
        beyond = np.fmax(low - top, top - high) > high - low
        beyond &= np.isfinite(rows).sum(axis=0) > 2  # fewer values show no range
        far = np.mean(beyond) >= 0.5  # from the others, by more than their range
        odd = far or _are_years(top).all() and ordered
        return None if (ordered or self.unlike or odd if labeled else ordered and odd) else False


def _below(columns: list[tuple]) -> set[str]:
    return {cell for column in columns for cell in column[1:]}


def _are_years(values: np.ndarray) -> np.ndarray:
    return (_YEARS[0] <= values) & (values <= _YEARS[1])


def _tells_apart(row: Row) -> bool:
    cells = "\n".join(row[1:]).strip("\n").split("\n")
    return all(cells) and len({*cells}) == len(cells)


def names(heads: list[Row], every: bool = False) -> Row:
    """The fullest line that tells the columns apart, or else the cells of `every` line, joined."""
    best = max(heads, key=lambda row: (filled(row[1:]), _tells_apart(row)), default=[])
    if len(heads) < 2 or _tells_apart(best) and not every:
        return best
    spread = [[*row] for row in heads[:-1]]
    for row in spread:  # a heading spans the empty cells to its right
        for j in range(2, len(row)):
            row[j] = row[j] or row[j - 1]
    columns = zip_longest(*spread, heads[-1], fillvalue="")
    cells = [[*filter(None, column)] for column in columns]
    return [" ".join(dict.fromkeys(cells[0]))] + [" ".join(column) for column in cells[1:]]
