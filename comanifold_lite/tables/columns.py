"""Decide what each column is: the labels, text, or numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from .cells import Notation, clean, is_gap, is_number, is_text, is_word, number, reads_two_ways
from .layout import increases, is_identifier
from .options import preview, spell


def as_text(column: np.ndarray) -> np.ndarray:
    codes, cells = pd.factorize(column)
    return np.array([clean(cell) for cell in cells], dtype=object)[codes]


def gives_labels(column: np.ndarray, name: str | None) -> bool:
    """Is this first column the row labels? `name` is None without a header."""
    cells = [cell.strip() for cell in column if cell.strip()]
    if not cells or is_text(cells):
        return bool(cells)
    if name is None:
        return False
    numbers = [cell for cell in cells if is_number(cell)]
    whole = all(cell.removeprefix("-").isdecimal() for cell in numbers)
    if name == "" or (is_identifier(name) and (whole or any(map(is_word, cells)))):
        return True
    if whole and any(len(cell) > 1 and cell[0] == "0" for cell in numbers):
        return True
    # A word such as "Total" may end the numbering; a mistyped number or a gap may not.
    others = [cell for cell in cells if not is_number(cell)]
    named = all(is_word(cell) and not any(map(str.isdigit, cell)) for cell in others)
    named = named and len(cells) == len(column)
    return whole and named and len(numbers) > 1 and increases([int(cell) for cell in numbers])


@dataclass
class Converter:
    """Turns columns of typed cells into floats, or says which cell stands in the way."""

    notation: Notation
    sep: str
    missing: set[str]
    row_name: Callable[[int], str]

    def is_text(self, column: np.ndarray) -> bool:
        return is_text(cell for cell in column if cell.strip() not in self.missing)

    def convert(self, columns: dict[int, np.ndarray], names: list[str]) -> dict[int, np.ndarray]:
        typed = {j: column for j, column in columns.items() if column.dtype == object}
        self.notation = self.notation.learn(chain.from_iterable(map(pd.unique, typed.values())))
        result = columns | {j: self._floats(column, names[j]) for j, column in typed.items()}
        if codes := [found[0] for found in map(self._code, self.missing) if found]:
            result = {j: np.where(np.isin(x, codes), np.nan, x) for j, x in result.items()}
        return result

    def _code(self, word: str) -> tuple[float, str] | None:
        return self.notation.read(word) or Notation().read(word)

    def _floats(self, column: np.ndarray, name: str) -> np.ndarray:
        codes, cells = pd.factorize(column)
        # With no other sign, 1.234 is a decimal, except after a semicolon or among whole numbers.
        doubt = self.notation.decimal is None and (
            self.sep == ";" or (self.sep != "," and any(map(str.isdecimal, cells)))
        )
        values = np.full(len(cells), np.nan)
        units: dict[str, str] = {}
        for k, cell in enumerate(map(str.strip, cells)):
            if is_gap(cell) or cell in self.missing:
                continue
            found = self.notation.read(cell)
            if found is None or (doubt and reads_two_ways(cell)):
                fault = self._fault(cell, name)
            else:
                values[k], unit = found
                if unit or values[k]:
                    units.setdefault(unit, cell)
                if len(units) < 2 or (len(units) == 2 and "" in units and "%" not in units):
                    continue
                fault = (
                    f"is in other units than {next(iter(units.values()))!r}. Write them alike, "
                    f"or set the column aside with {spell('text', name)}."
                )
            row = self.row_name(int(np.argmax(codes == k)))
            raise ValueError(f"Row {row}, column {name!r}: {preview([cell])} {fault}")
        return values[codes]

    def _fault(self, cell: str, name: str) -> str:
        if reads_two_ways(cell):
            mark = "," if "," in cell else "."
            return (
                f"is ambiguous. Use {spell('thousands', mark)} if the mark groups thousands, "
                f"or {spell('decimal', mark)} if it is the decimal mark."
            )
        if number(cell) is not None:
            return (
                f"does not fit the decimal mark {self.notation.decimal or '.'!r}. Write all "
                f"numbers alike, use {spell('decimal')} and {spell('thousands')}, or set the "
                f"column aside with {spell('text', name)}."
            )
        return (
            f"is not a number. Correct it, make it a gap with {spell('missing', cell[:50])}, set "
            f"the column aside with {spell('text', name)}, or leave out a line that holds no "
            f"values with {spell('drop')}."
        )
