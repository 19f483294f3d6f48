"""Rows and columns of totals, means and the like are not data."""

import re

import numpy as np
import pandas as pd

is_total = re.compile(r"(?i)(grand |sub-?|row |column )?(totals?|sum|summe|gesamt)\W*").fullmatch
_is_mean = re.compile(r"(?i)mean|average").fullmatch
_STATISTICS = {  # a last line with no name may be a sum or a mean
    "sum": r"(sub-?)?totals?\b.*|sum|summe|gesamt|all|",
    "mean": "mean|average|avg|all|",
    "median": "median",
    "count": "count|n",
    "min": "min(imum)?",
    "max": "max(imum)?",
    "std": r"sd|st(an)?d(ard)?\.? ?(dev(iation)?)?",
}


def find_summaries(X: np.ndarray, labels: list[str]) -> tuple[list[int], list[int]]:
    """Return the rows that are the summary they are named for, and the totals that are not."""
    end = len(labels)
    while end > 2 and named_for(labels[end - 1]):
        end -= 1
    totals = [i for i, label in enumerate(labels[:end]) if len(label) < 16 and is_total(label)]
    body = np.setdiff1d(np.arange(end), totals).tolist() if totals or end < len(labels) else []
    summaries, doubtful = list[int](), list[int]()
    for i in [*totals, *range(end, len(labels))]:
        rest = pd.DataFrame(X[body])
        if any(_matches(X[i], rest, name) for name in named_for(labels[i])):
            summaries.append(i)
        else:
            (doubtful if is_total(labels[i]) or _is_mean(labels[i]) else body).append(i)
    return summaries, doubtful


def named_for(label: str) -> list[str]:
    form = r"(?i)(grand |row |column )?({})\W*"
    return [name for name, words in _STATISTICS.items() if re.fullmatch(form.format(words), label)]


def _matches(given: np.ndarray, rest: pd.DataFrame, name: str) -> bool:
    """Is every cell that is given right, but for the rounding that the line shows?"""
    given, expected = given[known := ~np.isnan(given)], rest.agg(name).to_numpy()[known]
    decimals = next((d for d in range(9) if (given.round(d) == given).all()), 9)
    slack = 0.51 + (name == "sum") * len(rest) ** 0.5  # the terms were rounded too
    return bool(known.any() and np.allclose(given, expected, 1e-9, slack / 10**decimals))
