"""Read an order, such as years or doses, from the labels of an axis."""

import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

FEWEST = 4  # labels; with fewer, an item has hardly any neighbors in the order
FORMATS = "%Y%m%d", "%Y%m", "%YM%m", "%b-%y", "%b %y"  # that pandas would not take for dates


def times_of(labels: Any) -> np.ndarray | None:
    """A number for each label, if all are dates or numbers, and most are distinct.

    Labels such as 01/02/2010 or 201002 can be read in several ways, and the one with the most even
    steps wins. 0, 1, 2, … are the labels of a table that has none, and so is pandas' range from 1.
    """
    if labels is None or labels.nlevels > 1 or len(labels) < FEWEST:
        return None
    if isinstance(labels, pd.RangeIndex) and (labels.start, labels.step) == (1, 1):
        return None
    readings = [t for t in _readings(labels.astype(str)) if 2 * len(np.unique(t)) > len(t)]
    if not readings or np.array_equal(np.unique(readings[0]), np.arange(len(labels))):
        return None
    return min(readings, key=_unevenness)


def _readings(texts: pd.Index) -> list[np.ndarray]:
    """As numbers, and as days. The first in sorted order sets the format, however shuffled."""
    readings = [np.asarray(pd.to_numeric(texts, "coerce"), float)]
    ways: list[dict] = [{"format": form} for form in FORMATS]
    if texts.str.contains(r"\d{4}\D|\D\d{4}|\d\W\d+\W\d").all():  # a date has a year
        ways += [{"dayfirst": False}, {"dayfirst": True}]
    ranks, ranked = texts.argsort().argsort(), texts.sort_values()
    for way in ways if (texts.str.len() >= len("201002")).all() else []:
        with suppress(ValueError, OverflowError), warnings.catch_warnings(action="ignore"):
            days = pd.to_datetime(ranked, utc=True, **way) - pd.Timestamp(0, tz="UTC")
            readings.append(np.asarray(days / pd.Timedelta(days=1))[ranks])
    return [times for times in readings if np.isfinite(times).all()]


def _unevenness(times: np.ndarray) -> float:
    steps = np.diff(np.unique(times))
    return steps.std() / steps.mean()
