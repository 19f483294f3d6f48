"""Read an order, such as years or doses, from the labels of an axis."""

import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

FEWEST = 4  # labels; with fewer, an item has hardly any neighbors in the order


def times_of(labels: Any) -> np.ndarray | None:
    """A number for each label, if all are dates or numbers, and most are distinct.

    The labels 0, 1, 2, … are those of a table that has none, and so is pandas' range from 1.
    """
    if labels is None or labels.nlevels > 1 or len(labels) < FEWEST:
        return None
    if isinstance(labels, pd.RangeIndex) and (labels.start, labels.step) == (1, 1):
        return None
    for read in _numbers, _dates, lambda texts: _dates(texts, dayfirst=True):
        with suppress(ValueError, OverflowError), warnings.catch_warnings(action="ignore"):
            times = read(labels.astype(str))
            distinct = np.unique(times)
            unlabeled = np.array_equal(distinct, np.arange(len(times)))
            return (
                times
                if np.isfinite(times).all() and 2 * len(distinct) > len(times) and not unlabeled
                else None
            )
    return None


def _numbers(texts: pd.Index) -> np.ndarray:
    """Eight digits may be a date, whose months are not 70 days apart."""
    with suppress(ValueError):
        if texts.str.fullmatch(r"(19|20)\d{6}").all():
            return _dates(texts)
    return np.asarray(texts, float)


def _dates(texts: pd.Index, dayfirst: bool = False) -> np.ndarray:
    """In days. The first in sorted order sets the format, so that shuffling changes nothing."""
    if not texts.str.contains(r"\d{4}|\d\W\d+\W\d").all():
        raise ValueError("A date has a year.")
    dates = pd.to_datetime(texts.sort_values(), dayfirst=dayfirst, utc=True)
    days = np.asarray((dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1))
    return days[texts.argsort().argsort()]
