"""The options of `read_table` as flags."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

_FLAGS: dict[str, dict[str, Any]] = {
    "encoding": {"metavar": "NAME", "help": "text encoding, such as cp1250"},
    "sep": {"metavar": "CHAR", "help": "cell separator: one character, 'tab' or 'space'"},
    "decimal": {"metavar": "CHAR", "help": "decimal mark: . or ,"},
    "thousands": {"metavar": "CHAR", "help": "mark between groups of digits"},
    "header": {"action": BooleanOptionalAction, "help": "whether the first row names the columns"},
    "header_lines": {"type": int, "metavar": "N", "help": "number of rows that name the columns"},
    "labels": {"metavar": "COLUMN", "help": "the column of row labels"},
    "missing": {"action": "append", "metavar": "WORD", "help": "also a gap (repeatable)"},
    "text": {"action": "append", "metavar": "COLUMN", "help": "not fitted (repeat for each)"},
    "numbers": {"action": "append", "metavar": "COLUMN", "help": "a measurement (repeatable)"},
    "answers": {"action": "append", "nargs": "+", "metavar": "WORD", "help": "lowest first"},
    "flags": {"action": "store_true", "help": "ignore footnote marks after numbers, as in 781 b"},
    "pad": {"action": "store_true", "help": "end short lines with gaps"},
    "skip": {"type": int, "metavar": "N", "help": "number of lines above the table"},
    "footer": {"type": int, "metavar": "N", "help": "number of lines below the table"},
    "drop": {"action": "append", "type": int, "metavar": "LINE", "help": "omit it (repeatable)"},
    "sheet": {"metavar": "NAME", "help": "the sheet of a workbook"},
    "long": {"nargs": 3, "metavar": ("ROW", "COLUMN", "VALUE"), "help": "columns of a long table"},
}
_REFUSALS = {"labels": "no row labels", "long": "one row a line", "answers": "words stay text"}


def add_arguments(parser: ArgumentParser) -> None:
    """Give a command one flag for each option of `read_table`."""
    group = parser.add_argument_group("reading the file (each flag overrides a guess)")
    for name, settings in _FLAGS.items():
        group.add_argument(f"--{name.replace('_', '-')}", **settings)
    for name, meaning in _REFUSALS.items():
        group.add_argument(
            f"--no-{name}", dest=name, action="store_const", const=False, help=meaning
        )


def options_from(args: Namespace) -> dict[str, Any]:
    """Return the keywords for `read_table` from the flags of `add_arguments`."""
    return {name: getattr(args, name) for name in _FLAGS}
