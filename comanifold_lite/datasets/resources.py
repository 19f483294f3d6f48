"""Where the shipped data sets and notebooks are.

A wheel carries both folders inside the package; a checkout has them beside it.
"""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_HOME = _PACKAGE if (_PACKAGE / "data" / "README.md").is_file() else _PACKAGE.parent

DATA = _HOME / "data"
NOTEBOOKS = _HOME / "notebooks"
