"""Numbers as a caption should show them."""

import numpy as np


def number(x: float) -> str:
    """Three significant digits, and no exponent."""
    return np.format_float_positional(x, 3, fractional=False, trim="-")


def groups(result: object) -> str:
    """How many different rows and columns a co-clustering has."""
    counts = {axis: getattr(result, f"{axis}_labels").max() + 1 for axis in ("row", "column")}
    return " and ".join(f"{n} {axis} group{'s' * int(n != 1)}" for axis, n in counts.items())
