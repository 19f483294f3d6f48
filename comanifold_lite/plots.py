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
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike
from scipy.cluster import hierarchy

from .model.inputs import as_matrix

GAP_COLOR = "#b0b0b0"
# Okabe and Ito's colors, then some of Paul Tol's: both sets are safe for color-blind readers.
PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#222222", "#999933", "#882255", "#332288", "#f0e442", "#44aa99"),
)
_MOST_TICK_LABELS = 40
_MOST_NAMED = 20
_LONGEST_LABEL = 24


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

    Parameters
    ----------
    coordinates : (n, d) array or DataFrame
        Items with NaN coordinates are left out. Up to 20 items of a DataFrame are named.
    color : n categories or values, optional
        A Series with the labels of `coordinates` is matched by label, and all else by position.
        A missing one gets the gap color.
    ax : Axes, optional
        On 3-D axes, three coordinates are drawn.
    dimensions : {2, 3}
        The kind of axes to make when `ax` is not given.
    title : str, optional
    legend : bool
        Whether to add a legend for categories, or a color bar for values.
    categorical : bool, optional
        By default text, booleans and integers with at most 12 different values are categories.
    size : float, optional
        Marker area in points², by default smaller for more items.
    """
    ax = _axes(ax, projection="3d" if dimensions == 3 else None)
    dimensions = 3 if ax.name == "3d" else 2
    points = np.asarray(coordinates, dtype=float)
    if points.ndim != 2 or points.shape[1] < dimensions:
        raise ValueError(
            f"A {dimensions}-D plot needs {dimensions} coordinates for each item, "
            f"but the shape is {points.shape}. Raise n_components."
        )
    if color is not None and len(color) != len(points):
        raise ValueError(
            f"color has {len(color)} entries for {len(points)} items. Give one for each item."
        )
    labels = coordinates.index if isinstance(coordinates, pd.DataFrame) else pd.Index([])
    if isinstance(color, pd.Series) and labels.is_unique and set(color.index) == set(labels):
        color = color.loc[labels]
    colors = "#555555" if color is None else _colors(ax, pd.Series(color), categorical, legend)
    style: dict[str, Any] = {"depthshade": False} if dimensions == 3 else {}
    style["s"] = size or float(np.clip(4000 / len(points), 3, 28))
    ax.scatter(*points[:, :dimensions].T, **style, color=colors, linewidths=0)
    ax.set(**{f"{axis}label": f"coordinate {i + 1}" for i, axis in enumerate("xyz"[:dimensions])})
    if dimensions == 2 and len(labels) <= _MOST_NAMED:
        _name_points(ax, labels, points)
    ax.set_aspect("equal", adjustable="datalim")
    ax.locator_params(nbins=4)
    if dimensions == 2:
        ax.spines[["top", "right"]].set_visible(False)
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

    Parameters
    ----------
    X : array or DataFrame
    row_order, column_order : positions, optional
        For example from `leaf_order`.
    ax : Axes, optional
    like : array or DataFrame, optional
        Take the color scale from this matrix, so that two heatmaps can be compared.
    title : str, optional
    colorbar : bool
    labels : bool
        Whether to name the rows and columns of a DataFrame, on an axis that has at most 40.
    **image
        For `imshow`, such as `cmap`, `vmin` and `vmax`.
    """
    ax = _axes(ax)
    values = _values(X)
    rows, columns = _orders(values, row_order, column_order)
    style = color_scale(values if like is None else like) | image
    style["cmap"] = mpl.colormaps.get_cmap(style["cmap"]).with_extremes(bad=GAP_COLOR)
    style = {"aspect": "auto", "interpolation": "nearest", "interpolation_stage": "data"} | style
    drawn = ax.imshow(values[np.ix_(rows, columns)], **style)
    ax.set(xticks=[], yticks=[], xlabel=f"{len(columns):,} columns", ylabel=f"{len(rows):,} rows")
    if labels and isinstance(X, pd.DataFrame):
        for axis, names, angle in (ax.yaxis, X.index[rows], 0), (ax.xaxis, X.columns[columns], 90):
            if len(names) <= _MOST_TICK_LABELS:
                texts = [_shorten(name) for name in names]
                font = min(9, 220 / len(names))
                axis.set_ticks(
                    range(len(names)), texts, parse_math=False, rotation=angle, size=font
                )
                axis.set_label_text("")
        ax.tick_params(length=0)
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
    ax.yaxis.tick_right()
    ax.yaxis.set_label_position("right")
    left, top = ax.inset_axes((-0.19, 0, 0.18, 1)), ax.inset_axes((0, 1.01, 1, 0.18))
    dendrogram(row_linkage, ax=left, side="left", cut=row_cut).set_axis_off()
    dendrogram(column_linkage, ax=top, cut=column_cut).set_axis_off()
    _title(top, title)
    return ax


def dendrogram(
    linkage: np.ndarray, *, ax: Axes | None = None, side: str = "top", cut: float | None = None
) -> Axes:
    """Draw a SciPy linkage with its leaves at 0, 1, …, to sit on the "top" or "left" of a heatmap.

    `cut` marks a height. Unlike SciPy's, this does not recurse, so a deep tree is no trouble.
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
    tallest = 1.05 * max(height) or 1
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
    rows = leaf_order(sweep.row_distances()) if row_order is None else np.asarray(row_order)
    columns = (
        leaf_order(sweep.column_distances()) if column_order is None else np.asarray(column_order)
    )
    ls, ks = _spread(len(sweep.gamma_r), most), _spread(len(sweep.gamma_c), most)
    cells = np.ix_(
        rows[_spread(len(rows), 1000 // len(ls))], columns[_spread(len(columns), 1000 // len(ks))]
    )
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
    leaves = tree_order(hierarchy.linkage(pairs, "ward"), kept)
    return np.concatenate([kept[leaves], np.flatnonzero(~placed)])


def tree_order(linkage: np.ndarray, coordinate: np.ndarray) -> np.ndarray:
    """The leaves of a tree, with each fork turned so that `coordinate` rises. NaN goes last."""
    tree = linkage.copy()
    branches = [(x, 1) for x in np.where(np.isnan(coordinate), np.inf, coordinate).tolist()]
    for fork in tree:  # each branch is its mean coordinate and its size
        (a, m), (b, n) = branches[int(fork[0])], branches[int(fork[1])]
        if a > b:
            fork[:2] = fork[1], fork[0]
        branches.append(((a * m + b * n) / (m + n), m + n))
    return hierarchy.leaves_list(tree)


def color_scale(X: ArrayLike) -> dict[str, Any]:
    """`cmap`, `vmin` and `vmax` for the middle 98% of X: diverging about 0 if it spans 0."""
    values = _values(X)
    values = values[np.isfinite(values)]
    low, high = np.percentile(values, [1, 99]) if values.size else (0.0, 1.0)
    if low == high:
        low, high = values.min(), values.max()
    reach = max(-low, high)
    if min(-low, high) > reach / 10:
        return {"cmap": "RdBu_r", "vmin": -reach, "vmax": reach}
    return {"cmap": "viridis", "vmin": low, "vmax": high if high > low else low + 1}


def _name_points(ax: Axes, labels: pd.Index, points: np.ndarray) -> None:
    """Items that would print over each other share one list."""
    reach, lists = 0.06 * np.nanmax(np.abs(points), initial=0), dict[int, list[str]]()
    for i, label in enumerate(labels):
        near = (j for j in lists if np.abs(points[j, :2] - points[i, :2]).max() <= reach)
        lists.setdefault(next(near, i), []).append(_shorten(label))
    for i, names in lists.items():
        x, y = points[i, :2]
        side: dict[str, Any] = {
            "ha": "right" if x > 0 else "left",
            "va": "top" if y > 0 else "bottom",
        }
        offset = -4 if x > 0 else 4, -3 if y > 0 else 3
        ax.annotate(
            "\n".join(names),
            (x, y),
            offset,
            textcoords="offset points",
            size=8,
            parse_math=False,
            **side,
        )


def _colors(ax: Axes, color: pd.Series, categorical: bool | None, legend: bool) -> np.ndarray:
    """One RGBA color for each item, explained by a legend or a color bar."""
    if categorical is None:
        few_integers = color.dtype.kind in "iu" and color.nunique() <= len(PALETTE)
        categorical = few_integers or color.dtype.kind not in "iuf"
    if not categorical:
        cmap = mpl.colormaps["viridis"].with_extremes(bad=GAP_COLOR)
        scale = mpl.cm.ScalarMappable(cmap=cmap)
        colors = scale.to_rgba(np.ma.masked_invalid(color.to_numpy(float, na_value=np.nan)))
        if legend:
            bar = ax.figure.colorbar(
                scale, ax=ax, shrink=0.7, pad=0.14 if ax.name == "3d" else 0.03
            )
            bar.set_label("" if color.name is None else _shorten(color.name), parse_math=False)
        return colors
    codes, names = pd.factorize(color, sort=True)
    if len(names) > len(PALETTE):  # the rarer ones share the last color
        common = np.sort(np.argsort(-np.bincount(codes[codes >= 0]))[: len(PALETTE) - 1])
        renumbered = np.full(len(names), len(common))
        renumbered[common] = np.arange(len(common))
        codes, names = np.where(codes < 0, -1, renumbered[codes]), [*names[common], "others"]
    colors = to_rgba_array(PALETTE)[codes]
    colors[codes < 0] = to_rgba(GAP_COLOR)
    if legend and len(names):
        dots = [Line2D([], [], ls="", marker="o", ms=5, color=c) for c in PALETTE[: len(names)]]
        box = ax.legend(
            dots,
            [_shorten(name) for name in names],
            loc="upper left",
            bbox_to_anchor=(1, 1),
            fontsize="small",
            frameon=False,
            handletextpad=0,
            borderaxespad=0,
        )
        for text in box.get_texts():
            text.set_parse_math(False)
    return colors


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


def _orders(X: np.ndarray, *orders: ArrayLike | None) -> list[np.ndarray]:
    if X.ndim != 2:
        raise ValueError(f"A heatmap needs a 2-D matrix, but the shape is {X.shape}.")
    pairs = zip(X.shape, orders, strict=True)
    return [np.arange(n) if order is None else np.asarray(order) for n, order in pairs]


def _spread(n: int, most: int | None) -> np.ndarray:
    """At most `most` evenly spaced positions out of n, both ends included."""
    return np.linspace(0, n - 1, min(n, most or n)).round().astype(int)


def _shorten(label: object) -> str:
    text = str(label)
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def _title(ax: Axes, title: str | None) -> None:
    if title is not None:
        ax.set_title(title, parse_math=False)
