"""What the lessons need besides the method: exercise checks and student copies."""

from .checks import CheckFailed, Exercise, check

__all__ = ["CheckFailed", "Exercise", "check"]
