"""The study whose results ship with the package, and the summary in which they are stored."""

import os
from collections.abc import Iterable

import pandas as pd

from ..datasets import resources
from .cases import HELIX, REPORT, SLIDES, TUNING
from .methods import available_methods
from .runner import study

FIRST_MASK = 1000  # defaults were chosen under lower seeds


def summarize(results: pd.DataFrame) -> pd.DataFrame:
    """The mean of each score over the masks, its standard error, and the median time."""
    groups = results.groupby(["dataset", "method", "missing"], sort=False)
    return groups.agg(
        masks=("mask", "size"),
        ari=("ari", "mean"),
        ari_se=("ari", "sem"),
        recall=("recall", "mean"),
        recall_se=("recall", "sem"),
        seconds=("seconds", "median"),
    ).reset_index()


def stored_results() -> pd.DataFrame:
    """The summary of `full_study`, as shipped in data/study.csv."""
    return pd.read_csv(resources.DATA / "study.csv")


def full_study(
    datasets: Iterable[str], masks: int, checkpoint: str | os.PathLike[str], n_jobs: int
) -> pd.DataFrame:
    """The protocol behind `stored_results`, on these data sets."""
    everything = available_methods()
    ladder = [name for name in everything if name.startswith("co-") or name.endswith("+ DM")]
    parts = []
    for name in datasets:
        methods, fractions = {
            **dict.fromkeys(SLIDES, (everything, [tenths / 10 for tenths in range(1, 10)])),
            **dict.fromkeys(HELIX, (everything, [0.5, 0.9])),
            **dict.fromkeys(REPORT, (ladder, [0.5, 0.7, 0.85])),
            **dict.fromkeys(TUNING, (["co-manifold", "KNNImputer + DM"], [0.5, 0.7, 0.85])),
        }[name]
        seeds = range(FIRST_MASK, FIRST_MASK + masks)
        parts.append(study(name, methods, 0, 1, checkpoint=checkpoint, progress=False))
        parts.append(study(name, methods, fractions, seeds, checkpoint=checkpoint, n_jobs=n_jobs))
    return summarize(pd.concat(parts))
