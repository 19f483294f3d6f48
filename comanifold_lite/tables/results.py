"""Moved to `exporting`."""

from ..exporting import *  # noqa: F403
from ..exporting import export  # noqa: F401
