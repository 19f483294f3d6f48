"""The ``comanifold-lite`` command. Each subcommand is a module here.

It has ``HELP``, ``add_arguments(parser)`` and ``run(args)``, and keeps its heavy imports inside
``run``. A ``ValueError`` or ``OSError`` reaches the user as one line.
"""

import argparse
import atexit
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

COMMANDS = ("embed", "lessons", "study")


class _Parser(argparse.ArgumentParser):
    """Reports a wrong argument in one line, without the usage text."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand, and return the exit status.

    The status is 0 on success, 1 for bad input, 2 for a wrong argument and 130 after Ctrl-C.
    """
    if argv is None and sys.argv[1:2] == ["embed"]:
        gc.set_threshold(100_000)  # or a third of a short run goes to tracing what it imports
        atexit.register(gc.freeze)
    argv = sys.argv[1:] if argv is None else list(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a label may hold what the terminal cannot show
    try:
        args = _parser(argv).parse_args(argv or ["--help"])
        args.run(args)
    except (ValueError, OSError) as error:
        print(f"comanifold-lite: {_one_line(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser(argv: list[str]) -> argparse.ArgumentParser:
    parser = _Parser(prog="comanifold-lite", description="Co-manifold learning with missing data.")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    # A command that is named starts without importing the others.
    for name in argv[:1] if argv and argv[0] in COMMANDS else COMMANDS:
        command = import_module(f"{__package__}.{name}")
        subparser = subparsers.add_parser(name, help=command.HELP, description=command.HELP)
        subparser.set_defaults(run=command.run)
        command.add_arguments(subparser)
    return parser


def _one_line(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    return " ".join(str(error).splitlines())
