"""Figures for embeddings, matrices with gaps and the grid of scales.

Each function draws on `ax`, or on a new figure, and returns the axes. Labels that come from the
data are drawn as typed, never as mathtext.
"""

from typing import Any, cast

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike
from scipy.cluster import hierarchy

from ..model.maps.tree import turned
from ..model.prepare.inputs import as_matrix
from .colors import GAP_COLOR, PALETTE, color_scale, coloring, explain
from .labels import label_axis, matched, name_points

_MOST_NAMED = 20
_MOST_DRAWN = 3000  # rows, columns or forks: more than a figure has pixels for


def embedding(
    coordinates: ArrayLike,
    color: Any = None,
    *,
    ax: Axes | None = None,
    dimensions: int = 2,
    title: str | None = None,
    legend: bool = True,
    categorical: bool | None = None,
    size: float | None = None,
) -> Axes:
    """Scatter the first two or three coordinates, on equal scales.

    Items with NaN coordinates are left out, and up to 20 items of a DataFrame are named. `color`
    holds a category or a value for each item (see `matched`), which `legend` explains. Unless
    `categorical` says otherwise, text, booleans and up to 12 different integers are categories.
    `size` is a dot's area in points². Pass 3-D axes, or `dimensions=3`, for three coordinates.
    """
    ax = _axes(ax, projection="3d" if dimensions == 3 else None)
    dimensions = 3 if ax.name == "3d" else 2
    points = np.asarray(coordinates, dtype=float)
    if points.ndim != 2 or points.shape[1] < dimensions:
        raise ValueError(
            f"A {dimensions}-D plot needs {dimensions} coordinates for each item, "
            f"but the shape is {points.shape}. Raise n_components."
        )
    labeled = isinstance(coordinates, pd.DataFrame)
    frame = pd.DataFrame(coordinates)
    colors: Any = "#555555"
    if color is not None:
        color = matched(color, frame.index if labeled else len(points), "color")
        key = coloring(color, categorical)
        colors = key.rgba
        if legend:
            explain(ax, key)
    style: dict[str, Any] = {"depthshade": False} if dimensions == 3 else {}
    style["s"] = size or float(np.clip(4000 / len(points), 3, 28))
    style["rasterized"] = len(points) > _MOST_DRAWN
    ax.scatter(*points[:, :dimensions].T, **style, color=colors, linewidths=0)
    for i, (axis, name) in enumerate(zip("xyz"[:dimensions], frame.columns, strict=False)):
        own = str(name).startswith(("coordinate_", "layout_"))
        ax.set(**{f"{axis}label": name.replace("_", " ") if own else f"coordinate {i + 1}"})
    ax.set_aspect("equal", adjustable="datalim")
    ax.locator_params(nbins=4)
    if dimensions == 2:
        ax.spines[["top", "right"]].set_visible(False)
        if labeled and len(points) <= _MOST_NAMED:
            name_points(ax, frame.index, points[:, :2])
    else:  # leave room for the labels, which 3-D axes do not count as theirs
        cast(Any, ax).set_box_aspect((1, 1, 1), zoom=0.82)
    _title(ax, title)
    return ax


def heatmap(
    X: ArrayLike,
    row_order: ArrayLike | None = None,
    column_order: ArrayLike | None = None,
    *,
    ax: Axes | None = None,
    like: ArrayLike | None = None,
    title: str | None = None,
    colorbar: bool = True,
    labels: bool = True,
    **image: Any,
) -> Axes:
    """Draw a matrix with its gaps in gray. The cell in place (i, j) is centered on x = j, y = i.

    The orders are positions, such as those of `leaf_order`. `like` is a matrix to take the color
    scale from, so that two heatmaps can be compared. `labels` names as many of a DataFrame's rows
    and columns as have room. Other options go to `imshow`, such as `cmap`, `vmin` and `vmax`.
    """
    ax = _axes(ax)
    values = _values(X)
    if values.ndim != 2:
        raise ValueError(f"A heatmap needs a 2-D matrix, but the shape is {values.shape}.")
    pairs = zip(values.shape, (row_order, column_order), strict=True)
    rows, columns = (np.arange(n) if order is None else np.asarray(order) for n, order in pairs)
    style = color_scale(values if like is None else _values(like)) | image
    style["cmap"] = mpl.colormaps.get_cmap(style["cmap"]).with_extremes(bad=GAP_COLOR)
    style = {"aspect": "auto", "interpolation": "nearest", "interpolation_stage": "data"} | style
    style.setdefault("extent", (-0.5, len(columns) - 0.5, len(rows) - 0.5, -0.5))
    cells = np.ix_(*(order[spread(len(order), _MOST_DRAWN)] for order in (rows, columns)))
    drawn = ax.imshow(values[cells], **style)
    ax.set(xticks=[], yticks=[], xlabel=f"{len(columns):,} columns", ylabel=f"{len(rows):,} rows")
    if labels and isinstance(X, pd.DataFrame):
        label_axis(ax.yaxis, X.index[rows], ax.bbox.height, 0)
        label_axis(ax.xaxis, X.columns[columns], ax.bbox.width, 90)
    if colorbar:
        ax.figure.colorbar(drawn, ax=ax, shrink=0.7, aspect=25, pad=0.03)
    _title(ax, title)
    return ax


def clustermap(
    X: ArrayLike,
    row_linkage: np.ndarray,
    column_linkage: np.ndarray,
    *,
    ax: Axes | None = None,
    title: str | None = None,
    row_cut: float | None = None,
    column_cut: float | None = None,
    **options: Any,
) -> Axes:
    """Draw a heatmap in the order of two SciPy linkages, with their dendrograms beside it.

    `row_cut` and `column_cut` mark a height on each tree, and other options go to `heatmap`.
    Returns the heatmap's axes, whose `child_axes` hold the row tree and the column tree.
    """
    leaves = len(row_linkage) + 1, len(column_linkage) + 1
    if leaves != np.shape(X):
        raise ValueError(
            f"The linkages join {leaves[0]} rows and {leaves[1]} columns, "
            f"but the shape of X is {np.shape(X)}. Pass the matrix that they were built from."
        )
    orders = hierarchy.leaves_list(row_linkage), hierarchy.leaves_list(column_linkage)
    ax = heatmap(X, *orders, ax=ax, **options)
    ax.yaxis.set(ticks_position="right", label_position="right")
    left, top = ax.inset_axes((-0.19, 0, 0.18, 1)), ax.inset_axes((0, 1.01, 1, 0.18))
    dendrogram(row_linkage, ax=left, side="left", cut=row_cut).set_axis_off()
    dendrogram(column_linkage, ax=top, cut=column_cut).set_axis_off()
    _title(top, title)
    return ax


def dendrogram(
    linkage: np.ndarray, *, ax: Axes | None = None, side: str = "top", cut: float | None = None
) -> Axes:
    """Draw a SciPy linkage with its leaves at 0, 1, …, to sit on the "top" or "left" of a heatmap.

    `cut` marks a height. Unlike SciPy's, this does not recurse, and draws the top 3,000 forks only.
    """
    ax = _axes(ax)
    n = len(linkage) + 1
    place = np.argsort(hierarchy.leaves_list(linkage)).astype(float).tolist()
    height = [0.0] * n + linkage[:, 2].tolist()
    lines = []
    for a, b in linkage[:, :2].astype(int):
        x, y, top = place[a], place[b], height[len(place)]
        lines.append([(x, height[a]), (x, top), (y, top), (y, height[b])])
        place.append((x + y) / 2)
    lines, tallest = lines[-_MOST_DRAWN:], 1.05 * max(height) or 1
    if side == "left":
        lines = [[point[::-1] for point in line] for line in lines]
        ax.set(xlim=(tallest, 0), ylim=(n - 0.5, -0.5), yticks=[], xlabel="height")
    else:
        ax.set(xlim=(-0.5, n - 0.5), ylim=(0, tallest), xticks=[], ylabel="height")
    ax.add_collection(LineCollection(lines, colors="#333333", linewidths=0.7), autolim=False)
    if cut is not None:
        (ax.axvline if side == "left" else ax.axhline)(cut, color=PALETTE[1], linewidth=1.2)
    return ax


def scale_grid(
    sweep: Any,
    row_order: ArrayLike | None = None,
    column_order: ArrayLike | None = None,
    *,
    ax: Axes | None = None,
    most: int | None = 5,
    title: str | None = None,
) -> Axes:
    """Draw the smoothed matrix U across the (γ_r, γ_c) grid of a `sweep`, finest at the top left.

    At most `most` evenly spaced levels are shown on each axis. With None all are, and scale (l, k)
    is centered on x = k, y = l. Rows and columns are by default in the order of `leaf_order`.
    """
    finest = sweep.at(0, 0).U
    rows = leaf_order(sweep.row_distances()) if row_order is None else row_order
    columns = leaf_order(sweep.column_distances()) if column_order is None else column_order
    ls, ks = spread(len(sweep.gamma_r), most), spread(len(sweep.gamma_c), most)
    pairs = (np.asarray(rows), len(ls)), (np.asarray(columns), len(ks))
    cells = np.ix_(*(order[spread(len(order), 1000 // tiles)] for order, tiles in pairs))
    tiles = np.block([[sweep.at(l, k).U[cells] for k in ks] for l in ls])
    extent = -0.5, len(ks) - 0.5, len(ls) - 0.5, -0.5
    ax = heatmap(tiles, ax=ax, like=finest, title=title, colorbar=False, extent=extent)
    ax.vlines(np.arange(len(ks) - 1) + 0.5, *extent[2:], color="white", linewidth=2)
    ax.hlines(np.arange(len(ls) - 1) + 0.5, *extent[:2], color="white", linewidth=2)
    for axis, gammas in (ax.yaxis, sweep.gamma_r[ls]), (ax.xaxis, sweep.gamma_c[ks]):
        ticks = range(0, len(gammas), 1 + (len(gammas) - 1) // 6)
        axis.set_ticks(ticks, [f"{gammas[tick]:.3g}" for tick in ticks])
    ax.set(xlabel=r"$\gamma_c$ (smooths columns)", ylabel=r"$\gamma_r$ (smooths rows)")
    ax.spines[:].set_visible(False)
    return ax


def leaf_order(distances: ArrayLike) -> np.ndarray:
    """Positions that put close items side by side, from square distances. NaN items go last.

    Of the two branches at each fork of Ward's tree, the one that came first on average stays first,
    so a small change in the distances makes a small change in the order.
    """
    D = np.asarray(distances)
    placed = (D > 0).any(axis=1)
    if placed.sum() < 2:
        return np.arange(len(D))
    kept = np.flatnonzero(placed)
    pairs = np.concatenate([D[i, kept[place + 1 :]] for place, i in enumerate(kept)])
    leaves = hierarchy.leaves_list(turned(hierarchy.linkage(pairs, "ward"), kept))
    return np.concatenate([kept[leaves], np.flatnonzero(~placed)])


def _axes(ax: Axes | None, projection: str | None = None) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot  # only here: the widgets keep their figures out of pyplot

    return pyplot.figure(layout="constrained").add_subplot(projection=projection)


def _values(X: ArrayLike) -> np.ndarray:
    if isinstance(X, pd.DataFrame):
        numeric = all(dtype.kind in "biuf" for dtype in set(X.dtypes))
        return X.to_numpy(float, na_value=np.nan) if numeric else as_matrix(X)
    return np.ma.filled(np.ma.asarray(X, dtype=float), np.nan)


def spread(n: int, most: int | None) -> np.ndarray:
    """At most `most` evenly spaced positions out of n, both ends included."""
    return np.linspace(0, n - 1, min(n, most or n)).round().astype(int)


def _title(ax: Axes, title: str | None) -> None:
    if title is not None:
        ax.set_title(title, parse_math=False)
