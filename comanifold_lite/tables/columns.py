"""The body of a table by columns: which are text, and the others as floats."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from .cells import (
    FLAGGED,
    as_text,
    is_gap,
    is_identifier,
    is_number,
    is_text,
    is_word,
    number,
    parse,
)
from .layout import Layout
from .lines import GLANCE
from .options import Choice, listed, locate, mention, preview

_is_plain = re.compile(r"(?!0\d+$|\d{16,}$)[-+.,e\d]*").fullmatch
_OTHER: dict[Any, str] = {".": ",", ",": "."}
_IS_MONEY = {".": re.compile(r"[$€£¥₹].*,").search, ",": re.compile(r"\..*€").search}
_MOST_GAP_WORDS, _MOST_FAULTS = 5, 50  # a column with more kinds of word than that is text


class Columns:
    """`X` holds the columns that pandas read as numbers, and `typed` the cells of the others."""

    def __init__(self, layout: Layout, given: Any) -> None:
        self.layout, self.given = layout, given
        self.places: Any = None  # of a wide frame: its lines, its columns, and all that are used
        self.scales: dict[int, dict[str, int]] = {}  # of the columns in words
        self.names = layout.names or [str(j) for j in range(layout.width)]
        self.lines, self.sep, self.missing = layout.body, layout.lines.sep, given.missing
        labels = 0 if given.labels is True else None if given.labels is False else given.labels
        self.keys, self.labels, self.text, self.numbers = (
            [locate(column, self.names) for column in listed(option)]
            for option in (given.long or None, labels, given.text, given.numbers)
        )
        self.decimal = given.decimal or _OTHER.get(given.thousands)  # each is None until known
        self.thousands = _OTHER.get(self.decimal) if given.thousands is None else given.thousands
        sample = list(zip(*(row + [""] * layout.width for row in layout.sample), strict=False))
        self.first = next((j for j in range(layout.width) if any(sample[j])), 0)
        typed = {*self.keys[:2], *self.labels, *self.text}
        typed |= {j for j, name in enumerate(self.names) if is_identifier(name)}
        if not (self.names[self.first] and any(number(c) % 1 > 0 for c in sample[self.first])):
            typed.add(self.first)  # it may be the labels
        flagged = {*range(layout.width)} - typed if given.flags else ()
        shown = self.keys[2:] or {*range(layout.width)[:GLANCE]} - typed
        self.learn(cell for j in shown if not is_text(sample[j]) for cell in sample[j])
        for j in range(layout.width):
            if not all(_is_plain(c) or is_gap(c) for c in sample[j]):
                typed.add(j)
        decimal = self.decimal or ("." if self.sep == "," else None)
        self.X, self.typed = layout.lines.parse(self.lines, layout.width, typed, decimal)
        for j in self.typed.keys() & flagged:
            cells = pd.Series(self.typed[j], dtype=object)
            self.typed[j] = cells.replace(FLAGGED, r"\1", regex=True).to_numpy()

    def texts(self, j: int, most: int | None = None) -> np.ndarray:
        """The cells as typed. With `most`, about that many that hold something, from all over."""
        column = self.typed.get(j, self.X[:, j])
        if most:
            column = column[pd.notna(column) & ~pd.Index(column, object).isin(["", *self.missing])]
            column = column[:: 1 + len(column) // most]
        codes, cells = pd.factorize(column, use_na_sentinel=False)
        return np.array([as_text(cell) for cell in cells.tolist()], object)[codes]

    def holds_text(self, j: int) -> bool:
        """Words, whole numbers headed like identifiers, or digits that a float would spoil."""
        cells = self.texts(j, 300).tolist()
        if is_identifier(self.names[j]) and cells:
            return any(map(is_word, cells)) or not any(number(cell) % 1 > 0 for cell in cells)
        if all(cell.isdecimal() or is_gap(cell) for cell in cells):
            return not all(_is_plain(cell) for cell in set(self.texts(j)) if cell.isdecimal())
        return is_text(cells)

    def learn(self, cells: Iterable[Any]) -> None:
        """Take the marks from the cells that can be read in one way only."""
        marked = {cell for cell in cells if isinstance(cell, str) and not cell.isdecimal()}
        shown = {m: [c for c in marked if parse(c, m) and not parse(c, _OTHER[m])] for m in ".,"}
        if not any(shown.values()):
            shown = {mark: [*filter(_IS_MONEY[mark], marked)] for mark in ".,"}
        if any(shown.values()):
            self.decimal = self.decimal or max(shown, key=lambda mark: len(shown[mark]))
            if self.thousands is None and _OTHER[self.decimal] in "".join(shown[self.decimal]):
                self.thousands = _OTHER[self.decimal]

    def convert(self, columns: list[int], rows: Any) -> None:
        """Bring these columns into `X`, or say which cell stands in the way, by `rows`' labels."""
        typed, faults = [j for j in columns if j in self.typed], []
        self.learn(cell for j in typed for cell in set(self.typed[j]))
        marks = self.decimal or ".", "" if self.thousands == "" else f"' {self.thousands or ''}"
        for j in typed:
            codes, cells = pd.factorize(self.typed[j], use_na_sentinel=False)
            values, units, scale = np.full(len(cells), np.nan), set(), self.scales.get(j, {})
            # With no other sign 1.234 is a decimal, except after a semicolon or among integers.
            integers = self.sep not in "," and any(str(cell).isdecimal() for cell in cells)
            doubt = self.decimal is None and (self.sep == ";" or integers)
            for k, cell in enumerate(cells):
                if isinstance(cell, int | float):  # a workbook holds it as a number
                    values[k] = cell
                elif (cell := as_text(cell)).lower() in scale:
                    values[k] = scale[cell.lower()]
                elif not is_gap(cell) and cell not in self.missing:
                    values[k], unit = parse(cell, *marks) or (np.nan, "")
                    units |= {unit} if unit or values[k] else set()
                    mixed = len(units - {""}) > 1 or units == {"", "%"}
                    if np.isnan(values[k]) or mixed or (doubt and _is_ambiguous(cell)):
                        faults.append((int(np.argmax(codes == k)), j, cell))
                    if len(faults) > _MOST_FAULTS:
                        break
            self.X[:, j] = values[codes]
        if faults:
            raise self._question(faults, rows, len(columns))
        if gaps := [found[0] for w in self.missing if (found := parse(w, *marks) or parse(w, "."))]:
            self.X[np.isin(self.X, gaps)] = np.nan

    def _question(self, faults: list[tuple[int, int, str]], rows: Any, width: int) -> Choice:
        """Name the first fault, and offer first what settles the others too at the least loss."""
        i, j, cell = faults[0]
        where = f"Row {rows[i]!r}, column {self.names[j]!r}: {preview([cell])}"
        if _is_ambiguous(cell) and None in (self.decimal, self.thousands):
            mark = "," if "," in cell else "."
            marks = (
                ["decimal", "thousands"] if self.sep + mark == ";," else ["thousands", "decimal"]
            )
            return Choice(f"{where} is ambiguous.", *({name: mark} for name in marks))
        words = [*dict.fromkeys(word for _, _, word in faults if is_word(word))]
        columns = [mention(j, self.names) for j in dict.fromkeys(fault[1] for fault in faults)]
        ways: list[dict] = [{"text": columns}] * (not self.keys) + [{"drop": [self.lines[i]]}]
        if is_number(cell):
            return Choice(f"{where} differs from the rest in its unit or decimal mark.", *ways)
        if any(map(FLAGGED.match, words)) and not self.given.flags:
            cause = f"{where} is not a number. Letters after a number may be footnotes, or a unit."
            return Choice(cause, {"flags": True}, *ways)
        line = self.layout.lines.cells(self.lines[i])
        if not any(map(is_number, line)) and len({*line} & {*words}) > max(width / 2, 1):
            skip = [{"skip": self.lines[i] - 1}] * (line != self.names and i > 0)
            return Choice(f"{where} is in a line that looks like a header.", *skip, ways[-1])
        ways.insert(len(words) > _MOST_GAP_WORDS and len(columns) < width / 2, {"missing": words})
        return Choice(f"{where} is not a number. Correct it, if it is a slip.", *ways)


def _is_ambiguous(cell: str) -> bool:
    """``1,234`` and ``1.234`` are each about one, or about a thousand."""
    return len({parse(cell, "."), parse(cell, ",")} - {None}) == 2
