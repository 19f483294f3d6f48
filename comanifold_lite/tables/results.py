"""Moved to `exporting`."""

from ..exporting import *  # noqa: F403
from ..exporting import _write, export  # noqa: F401
