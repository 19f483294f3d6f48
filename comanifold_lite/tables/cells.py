"""What one cell means: a gap, a number or a word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from .options import spell

GAPS = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "-nan", "null", "none", "missing"}
    | {"\\n", "?", "-", "--", "–", "—", "−", ".", ".."}
)
_CONSTANTS = {"true": "1", "false": "0", "inf": "inf", "infinity": "inf", "∞": "inf"}
_PLAIN = str.maketrans("−–－＋．，’\xa0\u202f\u2009", "---+.,'   ")
_SIMPLE = re.compile(r"-?\d+\.?\d*")
_DRESSED = re.compile(
    r"(?P<open>\()?(?P<sign>[-+]?) ?(?P<before>[$€£¥₹]?) ?(?P<inner>-?)"
    r"(?P<digits>[\d.,](?:[\d.,' ]*[\d.,])?)(?P<power>e[-+]?\d+)?"
    r" ?(?P<after>[%$€£¥₹]?)(?P<behind>-?)(?(open)\))"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])(?:\d{2,3}\1)*\d{3}")
_MISTYPED = str.maketrans("OolI", "0011", "<>≤≥~*")


def clean(cell: str) -> str:
    """Remove what cannot be seen: outer spaces, and the two ways to store an accent."""
    return unicodedata.normalize("NFC", cell.strip())


def is_gap(cell: str) -> bool:
    return cell.strip().lower() in GAPS


@lru_cache(maxsize=1 << 14)
def parse(cell: str, decimal: str, groups: str = ".,' ") -> tuple[float, str] | None:
    """Return the value and its unit sign, or None if the cell is no number in this notation."""
    if decimal == "." and _SIMPLE.fullmatch(cell):
        return float(cell), ""
    text = cell.strip().lower().translate(_PLAIN)
    if (word := text.lstrip("+-")) in _CONSTANTS:
        return float(("-" if text[0] == "-" else "") + _CONSTANTS[word]), ""
    if not (match := _DRESSED.fullmatch(text)):
        return None
    whole, _, fraction = match["digits"].partition(decimal)
    if (grouped := _GROUPED.fullmatch(whole)) and grouped[1] in groups:
        whole = whole.replace(grouped[1], "")
    signs = "".join(match[part] or "" for part in ("open", "sign", "inner", "behind"))
    unit = match["before"] + match["after"]
    if not (whole + fraction).isdecimal() or len(signs) > 1 or len(unit) > 1:
        return None
    power = match["power"] or ""
    if unit == "%":
        power = f"e{int(power[1:] or 0) - 2}"
    value = float(f"{whole}.{fraction}{power}")
    return (-value if signs in ("-", "(") else value), unit


def number(cell: str) -> float | None:
    """The cell's value with either decimal mark: for judging layout, never for the result."""
    found = parse(cell, ".") or parse(cell, ",")
    return found[0] if found else None


def is_number(cell: str) -> bool:
    return number(cell) is not None


def is_word(cell: str) -> bool:
    return not is_gap(cell) and not is_number(cell)


def is_near_number(cell: str) -> bool:
    """Spot ``1O.5``, ``<0.5`` and ``#DIV/0!``, which betray a column of numbers."""
    if re.fullmatch(r"#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|#+)", cell.strip()):
        return True
    return bool(re.search(r"\d[.,]|[.,]\d", cell)) and is_number(cell.translate(_MISTYPED))


def is_text(cells: Iterable[str]) -> bool:
    """A column is text if its words outnumber its numbers, with repeats and without."""
    counts = {cell: n for cell, n in Counter(cells).items() if not is_gap(cell)}
    words = [n for cell, n in counts.items() if not (is_number(cell) or is_near_number(cell))]
    return 2 * len(words) > len(counts) and 2 * sum(words) > sum(counts.values())


@dataclass(frozen=True)
class Notation:
    """How a file writes numbers. A mark is None while nothing has shown what it is."""

    decimal: str | None = None
    thousands: str | None = None

    @classmethod
    def given(cls, decimal: str | None, thousands: str | None) -> "Notation":
        if decimal not in (None, ".", ","):
            raise ValueError(f"{spell('decimal')} takes '.' or ',', not {decimal!r}.")
        if thousands not in (None, "", ".", ",", "'", " ") or (decimal and decimal == thousands):
            raise ValueError(
                f"{spell('thousands')} takes a point, comma, apostrophe or space that is not "
                f"the decimal mark, not {thousands!r}."
            )
        other = {".": ",", ",": "."}
        decimal = decimal or other.get(thousands or "")
        return cls(decimal, other.get(decimal or "") if thousands is None else thousands)

    def learn(self, cells: Iterable[str]) -> "Notation":
        """Fill in the unknown marks from cells that can be read in one way only."""
        if self.decimal and self.thousands is not None:
            return self
        votes: dict[str, list[str]] = {".": [], ",": []}
        for cell in cells:
            marks = [mark for mark in ".," if parse(cell, mark)]
            if len(marks) == 1:
                votes[marks[0]].append(cell)
        if not any(votes.values()):
            return self
        decimal = self.decimal or max(votes, key=lambda mark: len(votes[mark]))
        other = "," if decimal == "." else "."
        grouped = self.thousands is None and any(other in cell for cell in votes[decimal])
        return Notation(decimal, other if grouped else self.thousands)

    def read(self, cell: str) -> tuple[float, str] | None:
        groups = "' " + (self.thousands or "") if self.thousands != "" else ""
        return parse(cell, self.decimal or ".", groups)


def reads_two_ways(cell: str) -> bool:
    """``1,234`` and ``1.234`` are each about one, or about a thousand."""
    point, comma = parse(cell, "."), parse(cell, ",")
    return point is not None and comma is not None and point != comma
