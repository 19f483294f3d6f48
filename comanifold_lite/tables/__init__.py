"""Read tables as people save them, and say what was understood."""

from .options import Choice
from .reader import read_table
from .summary import describe, split

__all__ = ["Choice", "describe", "read_table", "split"]
