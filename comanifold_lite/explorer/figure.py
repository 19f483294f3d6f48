"""The explorer's view as a figure for a paper."""

import warnings
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from .. import plots
from .sides import CLUSTER, GRAYS, coordinates_of, plane_of, sides

_MOST_NAMED = 30


class _Figure(Figure):
    def savefig(self, *args: Any, **kwargs: Any) -> None:
        """Clip no label, keep the text of a PDF or SVG editable, tell of a missing font once."""
        fonts = mpl.rc_context(
            {"pdf.fonttype": 42, "svg.fonttype": "none", "savefig.bbox": "tight"}
        )
        with fonts, warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            super().savefig(*args, **kwargs)
        hint = (
            "The figure's font lacks characters of some labels. Name one that has them as "
            "font.family in matplotlib's rcParams or matplotlibrc. The page is not affected."
        )
        for text in {hint if "missing from" in str(w.message) else str(w.message) for w in caught}:
            warnings.warn(text, stacklevel=2)


def overview(model: Any, *, coordinates: Any = None, **view: Any) -> Figure:
    """The heatmap with its trees and strips, beside the maps of the rows and of the columns.

    `coordinates` is None for the layout, or two diffusion coordinates such as (1, 3). `view` may
    hold `row_clusters`, `column_clusters`, `annotations`, `column_annotations`, `color` (the name
    of an annotation) and `names` (labels to ring, and to write on the maps if there are up to 30).
    """
    both, figure = sides(model, **view), _Figure((14, 8))
    shown, places = ["layout_1", "layout_2"], [0, 1]
    if plane_of(model, coordinates) != "layout":
        shown, places = [f"coordinate_{i}" for i in coordinates], [i + 1 for i in coordinates]
    # Only an axis of up to 40 items is labeled, and needs the room.
    right, foot = (0.13 * (len(side.labels) <= 40) for side in both)
    heat = figure.add_axes((0.11, 0.08 + foot, 0.48 - right, 0.75 - foot))
    table = pd.DataFrame(np.asarray(model.standardized_), *(s.labels for s in both), copy=False)
    plots.heatmap(table, *(side["order_"] for side in both), ax=heat, colorbar=False)
    heat.yaxis.set(ticks_position="right", label_position="right")
    units = f"standardized by {model.standardize_}" if model.standardize_ else "value"
    bar = figure.add_axes((0.02, 0.92, 0.065, 0.015))
    figure.colorbar(heat.images[0], bar, orientation="horizontal").ax.tick_params(labelsize=8)
    bar.set_title(units.replace(" by", "\nby"), size=8)
    bar.set_xlabel("gray: missing", size=8)
    for axis, side in enumerate(both):
        box = (0, 1.065, 1, 0.14) if axis else (-0.21, 0, 0.15, 1)
        tree = heat.inset_axes(box)
        plots.dendrogram(side["linkage_"], ax=tree, side=("left", "top")[axis]).set_axis_off()
        colors = side.notes | {CLUSTER: side.clusters(side.count)}
        ax = figure.add_axes((0.66, 0.57 - 0.5 * axis, 0.22, 0.38))
        points = coordinates_of(side)[:, places]
        frame = pd.DataFrame(points, side.labels, shown)
        color = colors[side.color].set_axis(side.labels)
        plots.embedding(frame, color, ax=ax, title=f"{side.name}s")
        ax.scatter(
            points[side.chosen, 0], points[side.chosen, 1], s=45, fc="none", ec="black", lw=0.6
        )
        if not ax.texts and 0 < side.chosen.sum() <= _MOST_NAMED:
            plots.name_points(ax, side.labels[side.chosen], points[side.chosen])
        order = side["order_"][plots.spread(len(points), 3000)]
        for i, name in enumerate(dict.fromkeys([CLUSTER, side.color])):
            _strip(heat, axis, i, plots.coloring(colors[name]), order, gray=name != side.color)
    return figure


def _strip(heat: Any, axis: int, i: int, key: Any, order: np.ndarray, gray: bool) -> None:
    box = (0, 1.005 + 0.03 * i, 1, 0.025) if axis else (-0.028 * (i + 1), 0, 0.023, 1)
    ax = heat.inset_axes(box, frame_on=False, xticks=[], yticks=[])
    codes, (name,) = key.codes[order], plots.shorten([key.title], 16)
    runs = np.cumsum(np.r_[0, codes[1:] != codes[:-1]])
    grayed = gray & (codes < len(key.names))  # an empty item keeps the color of a gap
    colors = np.where(grayed[:, None], to_rgba_array(GRAYS)[runs % 2], key.rgba[order])
    ax.imshow(np.expand_dims(colors, 1 - axis), aspect="auto", interpolation="nearest")
    for run in np.flatnonzero(np.bincount(runs) > len(runs) / 70) if key.title == CLUSTER else ():
        number, middle = [*key.names, ""][codes[runs == run][0]], np.flatnonzero(runs == run).mean()
        spot = (middle, 0) if axis else (0, middle)
        ax.text(
            *spot, number.replace("others", "…"), c="w", size=7, ha="center", va="center_baseline"
        )
    style = {"size": 8, "parse_math": False, "transform": ax.transAxes}
    if axis:
        ax.text(1.008, 0.5, name, va="center", **style)
    else:
        ax.text(0.5, -0.008, name, ha="center", va="top", rotation=90, **style)
