"""A study's results: summarized, stored and drawn."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ..datasets import resources
from ..plots import PALETTE, _axes
from .scores import SCORES


def summarize(results: pd.DataFrame) -> pd.DataFrame:
    """Each score's mean over the masks, standard errors of ari and recall, and the median time."""
    columns = {"masks": ("mask", "size")}
    for name in results.columns.intersection(SCORES):
        columns[name] = name, "median" if name == "seconds" else "mean"
        if name in ("ari", "recall"):
            columns[f"{name}_se"] = name, "sem"
    groups = results.groupby(["dataset", "method", "missing"], sort=False)
    return groups.agg(**columns).reset_index()


def stored_results() -> pd.DataFrame:
    """The summary that `comanifold-lite study` writes, as shipped in data/study.csv."""
    return pd.read_csv(resources.DATA / "study.csv")


def plot_curves(
    summary: pd.DataFrame,
    dataset: str,
    methods: list[str],
    score: str = "ari",
    ax: Axes | None = None,
) -> Axes:
    """Draw the means of a `summarize` table, in bands of two standard errors."""
    ax, lines = _axes(ax), []
    for i, method in enumerate(methods):
        rows = summary.query("dataset == @dataset and method == @method and masks > 1")
        if rows.empty:
            raise ValueError(f"The summary has no {method!r} on {dataset!r} with several masks.")
        mean, band, color = rows[score], 2 * rows[f"{score}_se"], PALETTE[i % len(PALETTE)]
        lines += ax.plot(rows["missing"], mean, marker="os^vD"[i % 5], markersize=4, color=color)
        ax.fill_between(rows["missing"], mean - band, mean + band, color=color, alpha=0.15, lw=0)
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set(xlabel="hidden", ylabel={"ari": "ARI"}.get(score, score))
    ax.set_title(dataset, parse_math=False)
    for text in ax.legend(lines, methods, fontsize="small", frameon=False).get_texts():
        text.set_parse_math(False)
    return ax
