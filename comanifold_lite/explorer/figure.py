"""The explorer's view as a figure for a paper."""

import textwrap
import warnings
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from .. import plots
from ..plots.colors import Coloring, coloring, explain
from ..plots.labels import name_points, shorten
from .sides import CLUSTER, Side, as_compared, sides, verdicts

_MOST_NAMED = 30
_SPARSE = 1 / 3  # with more gaps than this, gray hides the pattern, so the smoothed copy is added


class _Figure(Figure):
    def savefig(self, *args: Any, **kwargs: Any) -> None:
        """Clip no label, keep the text of a PDF or SVG editable, tell of a missing font once."""
        style: Any = {"pdf.fonttype": 42, "svg.fonttype": "none", "savefig.bbox": "tight"}
        with mpl.rc_context(style), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            super().savefig(*args, **kwargs)
        hint = (
            "The figure's font lacks characters of some labels. Name one that has them as "
            "font.family in matplotlib's rcParams or matplotlibrc. The page is not affected."
        )
        for text in {hint if "missing from" in str(w.message) else str(w.message) for w in caught}:
            warnings.warn(text, stacklevel=2)


def overview(model: Any, **view: Any) -> Figure:
    """The heatmap with its trees and strips, beside both maps. `sides` lists the keywords."""
    both, figure = sides(model, **view), _Figure((14, 8))
    scaling, units = as_compared(model)
    Z = scaling.apply(np.asarray(model.standardized_))
    panels = {f"Table{units and ', '}{units} (gray: missing)": Z}
    if np.isnan(Z).mean() > _SPARSE:
        panels["Smoothed"] = scaling.apply(model.sweep_.at(*(side.levels[2] for side in both)).U)
    width = 0.39 / len(panels)
    for i, (title, values) in enumerate(panels.items()):
        heat = figure.add_axes((0.11 + i * width, 0.17, width - 0.006, 0.65))
        table = pd.DataFrame(values, *(side.labels for side in both), copy=False)
        plots.heatmap(table, *(side["order_"] for side in both), ax=heat, like=Z, colorbar=False)
        heat.yaxis.set(ticks_position="right", label_position="right", visible=i == len(panels) - 1)
        top = 1.07 if both[1]["ordered_"] else 1.21
        heat.set_title(textwrap.fill(title, round(170 * width)), y=top, size=10)
    first, bar = figure.axes[0], figure.add_axes((0.07, 0.86, 0.008, 0.11))
    figure.colorbar(first.images[0], bar, location="left", format="{x:,.12g}")
    bar.locator_params(nbins=3)
    bar.tick_params(labelsize=8)
    said = verdicts(both, *(side.count for side in both))
    for side in both:
        cut = side.clusters(side.count)
        key = cut if side.color == CLUSTER else coloring(side.notes[side.color], axis=side.axis)
        _margin(first, side, cut, key, len(panels))
        ax = figure.add_axes((0.67, 0.62 - 0.53 * side.axis, 0.22, 0.34))
        _map(ax, side, cut, key, view.get("coordinates"))
        ax.text(
            0, -0.2, textwrap.fill(said[side.name], 64), transform=ax.transAxes, va="top", size=9
        )
    return figure


def _map(ax: Any, side: Side, cut: Coloring, key: Coloring, pair: Any) -> None:
    points, thin = side.points[:, [0, 1] if pair is None else np.add(pair, 1)], side["thin_"]
    titles = ["layout_1", "layout_2"] if pair is None else [f"coordinate_{i}" for i in pair]
    plots.embedding(pd.DataFrame(points, side.labels, titles), ax=ax, title=f"{side.name}s")
    faces = np.where(thin[:, None], 0, key.rgba)
    ax.collections[0].set(facecolor=faces, edgecolor=key.rgba, linewidth=0.8 * thin)
    explain(ax, key._replace(codes=key.codes[side.placed]), hollow=thin.any())
    ax.scatter(*points[side.chosen].T, s=45, fc="none", ec="black", lw=0.6)
    named = side.chosen | (len(points) <= _MOST_NAMED and not side.chosen.any())
    if not ax.texts and 0 < named.sum() <= _MOST_NAMED:
        name_points(ax, side.labels[named], points[named])
    ring = {"boxstyle": "circle, pad=0.2", "fc": "#fffc", "lw": 0.6}
    for code, number in enumerate(cut.names if key is not cut or len(cut.names) > 6 else []):
        middle = np.median(points[cut.codes == code], axis=0)
        ax.text(*middle, number, weight="bold", ha="center", va="center", bbox=ring)


def _margin(heat: Any, side: Side, cut: Coloring, key: Coloring, squeeze: int) -> None:
    """One side's tree and strips. Beside an annotation's colors, clusters are plain boxes."""
    axis, order = side.axis, side["order_"][plots.spread(len(side.labels), 3000)]

    def inset(away: float, depth: float) -> Any:
        box = -squeeze * (away + depth), 0, squeeze * depth, 1
        return heat.inset_axes((0, 1 + away, 1, depth) if axis else box, xticks=[], yticks=[])

    if not side["ordered_"]:
        where = "top" if axis else "left"
        plots.dendrogram(side["linkage_"], ax=inset(0.07, 0.14), side=where).set_axis_off()
    for i, strip in enumerate([cut] if key is cut else [cut, key]):
        ax, codes = inset(0.005 + 0.032 * i, 0.027), strip.codes[order]
        colors = strip.rgba[order] if strip is key else np.ones((len(order), 4))
        ax.imshow(np.expand_dims(colors, 1 - axis), aspect="auto", interpolation="nearest")
        ax.set_frame_on(strip is not key)
        edges = np.r_[0, np.flatnonzero(np.diff(codes)) + 1, len(codes)] - 0.5
        if strip is not key:
            (ax.vlines if axis else ax.hlines)(edges, -0.5, 0.5, "black", lw=0.6)
        for run in np.flatnonzero(np.diff(edges) > len(codes) / 60) if strip is cut else ():
            middle = edges[run : run + 2].mean()
            number = [*cut.names, ""][codes[round(middle)]].replace("others", "…")
            style = {"c": "w" if strip is key else "k", "ha": "center", "va": "center_baseline"}
            ax.text(*((middle, 0) if axis else (0, middle)), number, size=7, **style)
        name = {"size": 8, "parse_math": False, "rotation": 0 if axis else 90}
        label = (ax.set_ylabel if axis else ax.set_xlabel)(*shorten([strip.title], 16), **name)
        label.set(ha="right" if axis else "center", va="center" if axis else "top")
