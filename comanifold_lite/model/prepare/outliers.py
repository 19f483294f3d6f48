"""Cells that are too far out to trust. Values that agree with each other are data."""

import numpy as np

from .units import quantile

ABSURD = 10  # a suspect lies this many times farther out than the rest of its column
ALONE = 3  # and is distrusted if it lies this many times farther out than its peers too
MOST_TYPOS = 3  # more cells than this, about equally far out, are a pattern of the table
CODES = [-9999, -999, -99, 99, 999, 9999]  # people type these for a gap, so agreeing is no proof
HUGE = 1e15  # and file formats write numbers past this for one
FEWEST = 5  # values, for a column to judge by


def distrusted(X: np.ndarray) -> np.ndarray:
    """Mark each lone typo, such as 123 among ones, and each far code for a gap."""
    if min(X.shape) < 2:
        return np.zeros(X.shape, bool)
    coded = np.isin(X, CODES) | (np.abs(X) >= HUGE)
    far = _farness(X, np.where(coded, np.nan, X), skipped=1)
    peers = np.where(coded, 0, far)
    in_table = np.partition(peers, -MOST_TYPOS - 1, axis=None)[-MOST_TYPOS - 1]
    return (far > ABSURD) & (coded | _alone_in_row(peers) & (far > ALONE * in_table))


def distrusted_among(new: np.ndarray, trusted: np.ndarray) -> np.ndarray:
    """The same for new rows, each judged by itself against the fitted table."""
    far = _farness(new, trusted, skipped=0)
    return (far > ABSURD) & (np.isin(new, CODES) | (np.abs(new) >= HUGE) | _alone_in_row(far))


def _farness(X: np.ndarray, like: np.ndarray, skipped: int) -> np.ndarray:
    """Each cell's distance from its column's median, over the farthest in `like` but `skipped`."""
    medians, counts = quantile(like, 0.5), (~np.isnan(like)).sum(axis=0)
    deviations = np.nan_to_num(np.abs(like - medians))
    reach = np.partition(deviations, -1 - skipped, axis=0)[-1 - skipped]
    reach[(reach == 0) | (counts < FEWEST)] = np.inf
    return np.nan_to_num(np.abs(X - medians) / reach)


def _alone_in_row(far: np.ndarray) -> np.ndarray:
    return far > ALONE * np.partition(far, -2, axis=1)[:, [-2]]
