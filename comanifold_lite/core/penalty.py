"""Slide 8: the folded concave penalty Ω and its slope."""

import numpy as np
from numpy.typing import ArrayLike

EPSILON = 1e-12


def omega(z: ArrayLike) -> np.ndarray:
    """Ω(z) = √|z| − ε log(1 + √|z| / ε).

    Steep at zero, so near rows fuse; flat far out, so distant rows are hardly pulled.
    """
    root = np.sqrt(np.abs(z))
    return root - EPSILON * np.log1p(root / EPSILON)


def omega_prime(z: ArrayLike) -> np.ndarray:
    """Ω′(z) = 1 / (2 (√z + ε)), the slope at a distance z ≥ 0."""
    return 0.5 / (np.sqrt(np.abs(z)) + EPSILON)
