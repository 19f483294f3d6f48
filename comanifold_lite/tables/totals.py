"""Last rows or columns of totals, means and the like are not data."""

import re

import numpy as np
import pandas as pd

from .summary import split

_TOTAL = re.compile(
    r"(?i)(grand |row |column )?(totals?|sum|mean|average|avg|all|gesamt|summe|median|count|n"
    r"|m(in|ax)(imum)?|sd|st(an)?d(ard)?\.? ?(dev(iation)?)?)\W*"
)
_STATISTICS = ["sum", "mean", "median", "count", "min", "max", "std"]


def without_totals(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Drop last rows and columns that are named like totals and add up. Return their names too."""
    dropped = []
    for axis in 0, 1:
        labels = frame.axes[axis]
        end = len(labels)
        while end > 2 and _TOTAL.fullmatch(str(labels[end - 1])):
            end -= 1
        if end == len(labels):
            continue
        body = split(frame.take(range(end), axis))[0]
        totals = [i for i in range(end, len(labels)) if _adds_up(body, frame.take([i], axis), axis)]
        dropped += [str(labels[i]) for i in totals]
        frame = frame.take([i for i in range(len(labels)) if i not in totals], axis)
    return frame, dropped


def _adds_up(body: pd.DataFrame, line: pd.DataFrame, axis: int) -> bool:
    """Whether the line holds one of the statistics, give or take some rounding."""
    given = split(line)[0].to_numpy(float).ravel()
    if len(given) != body.shape[1 - axis] or not (known := ~np.isnan(given)).any():
        return False
    return any(
        np.abs(given - expected)[known].sum() <= 0.02 * np.abs(given[known]).sum()
        for expected in (body.agg(name, axis=axis).fillna(0).to_numpy() for name in _STATISTICS)
    )
