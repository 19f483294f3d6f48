"""What the lessons need: exercise checks, patterns of gaps and student copies."""

from .checks import CheckFailed, Exercise, check
from .lookups import recall, show
from .patterns import hide_by

__all__ = ["CheckFailed", "Exercise", "check", "hide_by", "recall", "show"]
