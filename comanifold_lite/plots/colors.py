"""The one set of colors, for the lessons, the explorer and its figure."""

from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize, to_hex, to_rgba_array
from matplotlib.lines import Line2D

from .labels import shorten

GAP_COLOR = "#b0b0b0"
# Okabe and Ito's colors, which are safe for color-blind readers, then more that show on black too.
PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#7a5230", "#999933", "#a02c64", "#6650c8", "#f0e442", "#44aa99"),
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


def coloring(values: pd.Series, categorical: bool | None = None) -> Coloring:
    """Viridis for numbers, and the palette for categories: in sorted order, rare words last."""
    title, numeric = "" if values.name is None else str(values.name), values.dtype.kind in "iuf"
    if categorical is None:
        categorical = not numeric or (values.dtype.kind != "f" and values.nunique() <= len(PALETTE))
    if not categorical:
        numbers = values.to_numpy(float, na_value=np.nan)
        limits = pd.Series(numbers[np.isfinite(numbers)]).agg(["min", "max"]).fillna(0).tolist()
        return Coloring(title, shades(numbers, *limits), ramp("viridis"), [], limits)
    words = values.map(str, na_action="ignore") if values.dtype == object else values
    codes, names = pd.factorize(words, sort=True)
    counts = np.bincount(codes[codes >= 0])
    crowded = len(names) > len(PALETTE)  # then the rarest share the last color
    kept = np.sort(np.argsort(-counts, kind="stable")[: len(PALETTE) - crowded])
    if not numeric and values.dtype != "category":
        kept = kept[np.argsort(counts[kept] < 0.03 * len(codes), kind="stable")]
    texts = [str(name) for name in names[kept]] + ["others"] * crowded
    places = np.append(np.full(len(names), len(kept), np.uint8), np.uint8(len(texts)))
    places[kept] = np.arange(len(kept))
    return Coloring(title, places[codes], [*PALETTE[: len(texts)], GAP_COLOR], texts, [])


def explain(ax: Axes, key: Coloring) -> None:
    """Add a titled legend, or a color bar, beside `ax`."""
    (title,) = shorten([key.title])
    if key.limits:
        scale = mpl.cm.ScalarMappable(Normalize(key.limits[0], key.limits[1]), "viridis")
        bar = ax.figure.colorbar(scale, ax=ax, shrink=0.7, pad=0.14 if ax.name == "3d" else 0.03)
        bar.set_label(title, parse_math=False)
    elif key.names:
        dots = [Line2D([], [], ls="", marker="o", ms=5, color=c) for c in key.palette[:-1]]
        style: dict[str, Any] = {"loc": "upper left", "frameon": False}
        style |= {
            "bbox_to_anchor": (1, 1),
            "ncols": 1 + (len(dots) > 6 >= max(map(len, key.names))),
            "columnspacing": 0,
        }
        style |= {"fontsize": "small", "handletextpad": 0, "borderaxespad": 0, "alignment": "left"}
        box = ax.legend(dots, shorten(key.names), title=title, **style)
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
