"""Read tables as people save them, and say what was understood."""

from .options import add_arguments, options_from
from .reader import read_table
from .summary import describe, split

__all__ = ["add_arguments", "describe", "options_from", "read_table", "split"]
