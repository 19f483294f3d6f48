"""A score against the share missing, for several methods."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ..plots import PALETTE, _axes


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
