"""Guess a gap from its neighbors in time, which runs along one `axis`."""

import numpy as np


def line(Y: np.ndarray, times: np.ndarray, axis: int, guide: np.ndarray | int) -> np.ndarray:
    """The guide, plus straight lines between the values of Y − guide. They are flat at the ends."""
    order, lines = times.argsort(), np.zeros_like(Y)
    for values, out in zip((Y - guide).swapaxes(1, axis), lines.swapaxes(1, axis), strict=True):
        if len(seen := order[~np.isnan(values[order])]):
            out[:] = np.interp(times, times[seen], values[seen])
    return guide + lines


def neighbors_mean(F: np.ndarray, times: np.ndarray, axis: int) -> np.ndarray:
    """For each cell of a complete F, the mean of the cells before and after it."""
    order = np.pad(times.argsort(), 1, "reflect")
    ranks = times.argsort().argsort()
    return (F.take(order[ranks], axis) + F.take(order[ranks + 2], axis)) / 2


def inside(Y: np.ndarray, times: np.ndarray, axis: int) -> np.ndarray:
    """Whether each cell lies between two observed values of its series."""
    times = np.expand_dims(times, 1 - axis)
    seen = np.where(np.isnan(Y), np.nan, times)
    first, last = (end.reduce(seen, axis, keepdims=True) for end in (np.fmin, np.fmax))
    return (first <= times) & (times <= last)


def wander(Y: np.ndarray, times: np.ndarray, axis: int) -> np.ndarray:
    """The variance of a random walk tied to the observed cells, a steps before and b steps after.

    It is a b / (a + b) between two, and a past the last.
    """
    gaps = np.isnan(Y).swapaxes(0, axis)[times.argsort()]
    steps = np.arange(len(gaps))[:, None]
    before = np.maximum.accumulate(np.where(gaps, -len(gaps), steps))
    after = np.minimum.accumulate(np.where(gaps, 2 * len(gaps), steps)[::-1])[::-1]
    a, b = np.maximum(steps - before, 1), np.maximum(after - steps, 1)
    return (a * b / (a + b))[times.argsort().argsort()].swapaxes(0, axis)


def runs(gaps: np.ndarray, times: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Cut the series into pieces as long as their runs of gaps, and give each a random number."""
    edges = np.diff(gaps[times.argsort()].T.astype(np.int8), prepend=0, append=0)
    lengths = (
        np.flatnonzero(edges < 0) - np.flatnonzero(edges > 0) if gaps.any() else np.ones(1, int)
    )
    lengths = rng.choice(lengths, 1 + int(gaps.size / lengths.mean()))
    pieces = np.resize(rng.random(len(lengths)).repeat(lengths), gaps.T.shape)
    return pieces.T[times.argsort().argsort()]
