"""Gaps that are not spread evenly, for the lessons."""

from typing import Any

import numpy as np

from ..model.prepare.inputs import as_matrix, hide

PATTERNS = "random", "uneven rows", "two batches", "blocks", "largest values"


def hide_by(X: Any, fraction: float, pattern: str, random_state: int = 0) -> np.ndarray:
    """Hide a share of the entries of a complete matrix, in one of these patterns.

    - "random": every entry is as likely to go as any other, as with `hide`.
    - "uneven rows": some rows lose far more than others.
    - "two batches": the even rows lose the left half first, and the odd rows the right half.
    - "blocks": whole tiles of a 12 × 12 grid go, as when a lab skips a panel of tests.
    - "largest values": as when an instrument saturates.
    """
    if pattern not in PATTERNS:
        raise ValueError(f"pattern must be one of {PATTERNS}, not {pattern!r}.")
    X = as_matrix(X)
    at_random = hide(X, fraction, random_state)
    if pattern == "random":
        return at_random
    (n, p), rng = X.shape, np.random.default_rng(random_state)
    luck = rng.random((n, p))
    if pattern == "uneven rows":
        risk = -luck / rng.uniform(0.05, 1, (n, 1))
    elif pattern == "two batches":
        risk = luck + ((np.arange(n)[:, None] % 2 == 0) == (np.arange(p) < p / 2)) * 0.9
    elif pattern == "blocks":
        risk = rng.random((12, 12))[np.ix_(np.arange(n) * 12 // n, np.arange(p) * 12 // p)]
    else:
        risk = X
    X.flat[np.argsort(-risk, axis=None, kind="stable")[: np.isnan(at_random).sum()]] = np.nan
    return X
