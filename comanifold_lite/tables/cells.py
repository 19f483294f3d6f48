"""What a cell means: a gap, a number, a word or the heading of an identifier."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, time
from functools import lru_cache
from typing import Any

import pandas as pd

GAPS = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "-nan", "null", "none", "missing"}
    | {"#null!", ":", "\\n", "?", "-", "--", "---", "–", "—", "−", ".", "..", "...", "....", "…"}
)
_CONSTANTS = {"true": "1", "false": "0", "inf": "inf", "infinity": "inf", "∞": "inf"}
_PLAIN = str.maketrans("−–－＋．，’\xa0\u202f\u2009", "---+.,'   ")
_DRESSED = re.compile(
    r"(?P<open>\()?(?P<sign>[-+]?) ?(?P<before>[$€£¥₹]?) ?(?P<inner>-?)"
    r"(?P<digits>[\d.,](?:[\d.,' ]*[\d.,])?)(?:e(?P<power>[-+]?\d{1,4}))?"
    r" ?(?P<after>[%$€£¥₹]?)(?P<behind>-?)(?(open)\))"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])(?:\d{2,3}\1)*\d{3}")
_MISTYPED = str.maketrans("OolI", "0011", "<>≤≥~*")
# A number or a gap, and then a flag, as in "781 b", "4.2*" or ": z".
FLAGGED = re.compile(r"^ *(:|[-−+]?[\d.,' ]*\d)(?: +[a-z]{1,3}| ?[*†]+| ?[(\[][a-z][)\]]) *$")
is_identifier = re.compile(
    r"(?i:(.*[\W_])?(id|identifier|uuid|date)|id[\W_].*|index|key|code|label|no\.|nr\.?|#|rownames"
    r"|(row|user|item|sample|subject|patient|participant|student|gene|respondent|zip|postal)"
    r"[ _]?(id|no\.?|number|#|code)?|unnamed: 0)|.*[a-z]I[Dd]"
).fullmatch


def as_text(cell: Any) -> str:
    """The cell as it was typed, less what cannot be seen: outer spaces, how accents are stored."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell.strip())
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return "" if cell is None or cell is pd.NA or cell != cell else str(cell).removesuffix(".0")


def is_gap(cell: str) -> bool:
    return cell.strip().lower() in GAPS


@lru_cache(maxsize=1 << 14)
def parse(cell: str, decimal: str, groups: str = ".,' ") -> tuple[float, str] | None:
    """Return the value and its unit sign, or None if the cell is no number in this notation."""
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
    value = float(f"{whole}.{fraction}e{int(match['power'] or 0) - 2 * (unit == '%')}")
    return (-value if signs in ("-", "(") else value), unit


def number(cell: str) -> float:
    """The cell's value with either decimal mark: for judging layout, never for the result."""
    found = parse(cell, ".") or parse(cell, ",")
    return found[0] if found else math.nan


def is_number(cell: str) -> bool:
    return not math.isnan(number(cell))


def is_word(cell: str) -> bool:
    return not is_gap(cell) and not is_number(cell)


def is_near_number(cell: str) -> bool:
    """Spot ``1O.5``, ``<0.5`` and ``#DIV/0!``, which betray a column of numbers."""
    mistyped = re.search(r"\d[.,]|[.,]\d", cell) and is_number(cell.translate(_MISTYPED))
    return bool(mistyped or re.fullmatch(r"#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|#+)", cell))


def is_text(cells: Iterable[str]) -> bool:
    """A column is text if its words outnumber its numbers, with repeats and without."""
    counts = {cell: n for cell, n in Counter(cells).items() if not is_gap(cell)}
    words = [n for cell, n in counts.items() if not (is_number(cell) or is_near_number(cell))]
    return 2 * len(words) > len(counts) and 2 * sum(words) > sum(counts.values())
