"""The one set of colors, for the lessons, the explorer and its figure."""

from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, Normalize, to_hex, to_rgba_array
from matplotlib.lines import Line2D

from .labels import shorten

GAP_COLOR = "#b0b0b0"
# Okabe and Ito's colors, which are safe for color-blind readers, then more that show on black too.
PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#7a5230", "#999933", "#a02c64", "#6650c8", "#f0e442", "#44aa99"),
)
# For columns, so that no color has two meanings where both maps are on show.
_SECOND = (
    *("#8e44ad", "#8db600", "#b3003c", "#00a5b8", "#ff5fc8", "#3d6b2f"),
    *("#b59cff", "#ff8f80", "#3f3fff", "#c9a97c", "#2fe08c", "#34566f"),
)


class Coloring(NamedTuple):
    """Item i has the color `palette[codes[i]]`. The last color is that of a missing value."""

    title: str
    codes: np.ndarray
    palette: list[str]
    names: list[str]  # of the categories, or else
    limits: list[float]  # of the values

    @property
    def rgba(self) -> np.ndarray:
        return to_rgba_array(self.palette)[self.codes]


def coloring(
    values: pd.Series, categorical: bool | None = None, axis: int = 0, most: int = len(PALETTE)
) -> Coloring:
    """A ramp for numbers, and a palette for `most` categories: in sorted order, rare words last."""
    palette, cmap = (_SECOND, "plasma") if axis else (PALETTE, "viridis")
    title, numeric = "" if values.name is None else str(values.name), values.dtype.kind in "iuf"
    if categorical is None:
        categorical = not numeric or (values.dtype.kind != "f" and values.nunique() <= len(PALETTE))
    if not categorical:
        numbers = values.to_numpy(float, na_value=np.nan)
        limits = pd.Series(numbers[np.isfinite(numbers)]).agg(["min", "max"]).fillna(0).tolist()
        return Coloring(title, shades(numbers, *limits), ramp(cmap), [], limits)
    words = values.map(str, na_action="ignore") if values.dtype == object else values
    codes, names = pd.factorize(words, sort=True)
    counts = np.bincount(codes[codes >= 0])
    crowded = len(names) > most  # then the rarest share the last color
    kept = np.sort(np.argsort(-counts, kind="stable")[: most - crowded])
    if not numeric and values.dtype != "category":
        kept = kept[np.argsort(counts[kept] < 0.03 * len(codes), kind="stable")]
    texts = [str(name) for name in names[kept]] + ["others"] * crowded
    places = np.append(np.full(len(names), len(kept), np.uint8), np.uint8(len(texts)))
    places[kept] = np.arange(len(kept))
    colors = [palette[i % len(palette)] for i in range(len(texts))]
    return Coloring(title, places[codes], [*colors, GAP_COLOR], texts, [])


def explain(ax: Axes, key: Coloring, hollow: Any = False) -> None:
    """Add a titled legend, or a color bar, beside `ax`. Gray and hollow dots get an entry too."""
    (title,), entries = shorten([key.title]), [*zip(shorten(key.names), key.palette, strict=False)]
    entries += [("no value", GAP_COLOR)] * bool((key.codes == len(key.palette) - 1).any())
    entries += [("thinly observed", "none")] * bool(hollow)
    if key.limits:
        low, high = key.limits
        scale = mpl.cm.ScalarMappable(Normalize(low, high), ListedColormap(key.palette[:-1]))
        bar = ax.figure.colorbar(scale, ax=ax, shrink=0.7, pad=0.14 if ax.name == "3d" else 0.03)
        bar.set_label(title, parse_math=False)
    if entries:
        names, faces = zip(*entries, strict=True)
        dots = [
            Line2D([], [], ls="", marker="o", ms=5, mfc=c, c="k", mew=c == "none") for c in faces
        ]
        style: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
        style |= {"fontsize": "small", "handletextpad": 0, "borderaxespad": 0, "alignment": "left"}
        style |= {"ncols": 1 + (len(dots) - 1) // 13, "columnspacing": 0}
        box = ax.legend(dots, names, title=None if key.limits else title, **style)
        for text in box.get_title(), *box.get_texts():
            text.set_parse_math(False)


def color_scale(X: Any) -> dict[str, Any]:
    """`cmap`, `vmin` and `vmax` for the middle 98% of X: diverging about 0 if it spans 0."""
    values = np.asarray(X, dtype=float)
    values = values[np.isfinite(values)]
    low, high = np.percentile(values, [1, 99]) if values.size else (0.0, 1.0)
    if low == high:
        low, high = values.min(), values.max()
    reach = max(-low, high)
    if min(-low, high) > reach / 10:
        reach *= 1.5 if np.mean(abs(values) >= reach) > 0.2 else 1  # or votes of ±1 are too dark
        return {"cmap": "RdBu_r", "vmin": -reach, "vmax": reach}
    return {"cmap": "viridis", "vmin": low, "vmax": high if high > low else low + 1}


def ramp(cmap: str) -> list[str]:
    """The colors of the `shades`: 255 steps of a color map, then the gap color."""
    return [*map(to_hex, mpl.colormaps[cmap](np.linspace(0, 1, 255))), GAP_COLOR]


def shades(values: Any, low: float, high: float) -> np.ndarray:
    """Each value's step from 0 at `low` to 254 at `high`, or 255 for NaN."""
    steps = ((np.asarray(values) - low) * (254 / (high - low or 1)) + 0.5).clip(0, 254)
    return np.fmin(steps, 255).astype(np.uint8)
