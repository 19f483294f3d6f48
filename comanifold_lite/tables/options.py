"""The reader's options, and the error that asks for one."""

import shlex
from collections.abc import Iterable, Sequence
from itertools import starmap
from typing import Any

Column = str | int  # a name, or a position counted from 0


class Choice(ValueError):
    """A `cause` that any of the `choices` settles: ``read_table(source, **(options | choice))``."""

    def __init__(self, cause: str, *choices: dict[str, Any]) -> None:
        super().__init__(cause, *choices)
        self.cause, self.choices = cause, list(choices)

    def __str__(self) -> str:
        ways = (" and ".join(starmap(spell, choice.items())) for choice in self.choices[:4])
        return f"{self.cause} Use {' or '.join(ways)}."


def spell(name: str, value: Any) -> str:
    """Write an option both ways: ``decimal=',' (--decimal ,)``."""
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"{name}={value} (--{'' if value else 'no-'}{flag})"
    groups = [value] if name == "long" else listed(value)
    words = [shlex.join(" ".join(str(x).splitlines()) for x in listed(group)) for group in groups]
    flags = " ".join(f"--{flag}{'=' if word[0] == '-' else ' '}{word}" for word in words)
    return f"{name}={value!r} ({flags})"


def listed(value: Any) -> list[Any]:
    """Accept nothing, one item or several."""
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return list(value) if several else [] if value is None else [value]


def preview(items: Sequence[Any], most: int = 6) -> str:
    """Quote the first few items on one line."""
    shown = [t if len(t) <= 50 else f"{t[:24]}…{t[-24:]}" for t in map(str, items[:most])]
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(repr, shown)) + more


def locate(column: Column, names: Sequence[str], kind: str = "column") -> int:
    """Find a name or, failing that, a position."""
    if isinstance(column, str) and names.count(column) > 1:
        raise ValueError(f"Several {kind}s are named {column!r}. Give a position, counted from 0.")
    if str(column) in names and (isinstance(column, str) or column >= len(names)):
        return names.index(str(column))
    if str(column).isdecimal() and int(column) < len(names):
        return int(column)
    raise ValueError(f"There is no {kind} {column!r}. The {kind}s are {preview(names, 12)}.")


def mention(j: int, names: Sequence[str]) -> Column:
    """How an option should name column j."""
    return names[j] if names[j] and names.count(names[j]) == 1 else j
