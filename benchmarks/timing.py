"""What every benchmark shares: the clock, the inputs and the row of the table."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Row(NamedTuple):
    """Seconds for us and for a rival."""

    case: str
    ours: float
    rival: str = ""
    theirs: float | None = None
    note: str = ""

    @property
    def ratio(self) -> float | None:
        return None if self.theirs is None else self.theirs / self.ours


def side_by_side(*calls: Callable[[], object], budget: float = 2.0) -> list[float]:
    """Median seconds of each call. After a warm-up they take turns, 3 to 25 times."""
    for call in calls:
        call()
    times: list[list[float]] = []
    while len(times) < 3 or (len(times) < 25 and np.sum(times) < budget):
        times.append([seconds(call) for call in calls])
    return [statistics.median(column) for column in zip(*times, strict=True)]


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def surface(n: int, p: int, seed: int = 0) -> np.ndarray:
    """A noisy, nonlinear function of four coordinates on each axis."""
    rng = np.random.default_rng(seed)
    return np.tanh(rng.normal(size=(n, 4)) @ rng.normal(size=(4, p))) + rng.normal(0, 0.5, (n, p))
