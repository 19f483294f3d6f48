"""The reader's options, as Python keywords and as command-line flags."""

import shlex
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

Column = str | int  # a name, or a position counted from 0

_FLAGS: dict[str, dict[str, Any]] = {
    "encoding": {"metavar": "NAME", "help": "text encoding, such as cp1250"},
    "sep": {"metavar": "CHAR", "help": "cell separator: one character, 'tab' or 'space'"},
    "decimal": {"metavar": "CHAR", "help": "decimal mark: . or ,"},
    "thousands": {"metavar": "CHAR", "help": "mark between groups of digits"},
    "header": {"action": BooleanOptionalAction, "help": "whether the first row names the columns"},
    "labels": {"metavar": "COLUMN", "help": "the column of row labels"},
    "missing": {"action": "append", "metavar": "WORD", "help": "also a gap (repeatable)"},
    "text": {"action": "append", "metavar": "COLUMN", "help": "keep as text (repeatable)"},
    "skip": {"type": int, "metavar": "N", "help": "number of lines above the table"},
    "footer": {"type": int, "metavar": "N", "help": "number of lines below the table"},
    "drop": {"action": "append", "type": int, "metavar": "LINE", "help": "omit (repeatable)"},
    "sheet": {"metavar": "NAME", "help": "the sheet of a workbook"},
    "long": {"nargs": 3, "metavar": ("ROW", "COLUMN", "VALUE"), "help": "columns of a long table"},
}


def add_arguments(parser: ArgumentParser) -> None:
    """Give a command one flag for each option of `read_table`."""
    group = parser.add_argument_group("reading the file (each flag overrides a guess)")
    for name, settings in _FLAGS.items():
        group.add_argument(f"--{name}", **settings)
    group.add_argument(
        "--no-labels", dest="labels", action="store_false", default=None, help="no row labels"
    )


def options_from(args: Namespace) -> dict[str, Any]:
    """Return the keywords for `read_table` from the flags of `add_arguments`."""
    return {name: getattr(args, name) for name in _FLAGS}


def spell(name: str, value: Any = ...) -> str:
    """Write an option for a message, both ways: ``decimal=',' (--decimal ,)``."""
    if value is ...:
        return f"{name}= (--{name})"
    if isinstance(value, bool):
        return f"{name}={value} (--{'' if value else 'no-'}{name})"
    word = shlex.quote(" ".join(str(value).splitlines()))
    return f"{name}={value!r} (--{name}{'=' if word.startswith('-') else ' '}{word})"


def listed(value: Any) -> list[Any]:
    """Accept nothing, one item or several."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def preview(items: Sequence[Any], most: int = 6) -> str:
    """Quote the first few items on one line."""
    shown = [text if len(text) <= 50 else f"{text[:24]}…{text[-24:]}" for text in map(str, items)]
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(repr, shown[:most])) + more


def locate(column: Column, names: Sequence[str], kind: str = "column") -> int:
    """Find a name or, failing that, a position."""
    if isinstance(column, str) and names.count(column) > 1:
        raise ValueError(f"Several {kind}s are named {column!r}. Give a position, counted from 0.")
    if str(column) in names and (isinstance(column, str) or column >= len(names)):
        return names.index(str(column))
    if str(column).isdecimal() and int(column) < len(names):
        return int(column)
    raise ValueError(f"There is no {kind} {column!r}. The {kind}s are {preview(names, 12)}.")


def check_line(name: str, value: Any, least: int) -> None:
    """Refuse a line count or line number that is not one."""
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{spell(name)} takes whole numbers from {least}, not {value!r}.")
