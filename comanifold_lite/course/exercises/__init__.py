"""One file for each lesson. An `Exercise` has the name of its function in the master notebook.

The mistakes are edits to the answers, and give them away: try an exercise before you read its file.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

Cases = Iterator[tuple[Any, ...]]
Random = np.random.Generator


def numbers(rng: Random, *shape: int, gaps: float = 0) -> np.ndarray:
    """Values short enough to print. The gaps leave every row and column something."""
    X = rng.normal(1, 2, shape).round(2)
    if gaps:
        i, j = np.indices(shape)
        X[(rng.random(shape) < gaps) & (i % min(shape) != j % min(shape))] = np.nan
    return X


def some_edges(rng: Random, n: int) -> np.ndarray:
    return rng.permutation(list(combinations(range(n), 2)))[:n]


def some_weights(rng: Random, n: int) -> np.ndarray:
    return rng.uniform(0.2, 2, n).round(2)
