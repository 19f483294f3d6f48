"""The explorer's heatmaps and embeddings. Margins are fixed, in inches, so that panels line up."""

import os
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D

from ...plots import color_scale
from ..live import LiveEmbedding, LiveHeatmap
from .coloring import RAMP, Key

Ticks = tuple[tuple[str, ...], ...]  # the labels to write down the side and along the bottom
MOST_TICKS = 60, 40
MOST_NAMED = 6  # a selection up to this size is named in the embedding
INK = "#222222"


def short_labels(labels: pd.Index, longest: int = 18) -> list[str]:
    """Labels for a small space: on one line, and less any long opening words that all share."""
    texts = [" ".join(str(label).split()) for label in labels]
    if max(map(len, texts)) > longest:
        start = os.path.commonprefix(texts).rfind(" ") + 1
        texts = [text[start:] for text in texts]
    return [clip(text, longest) for text in texts]


def clip(text: str, longest: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= longest else f"{text[: longest - 6]}…{text[-5:]}"


def heatmap(ax: Any, whole: np.ndarray, ticks: Ticks, title: str, first: bool) -> LiveHeatmap:
    """The first heatmap of a pair names the rows, and the second has the color bar."""
    cells = LiveHeatmap(ax, whole)
    side, below = (0.3 + 0.06 * max(map(len, texts), default=0) for texts in ticks)
    left, right = (side + 0.15, 0.05) if first else (0.2, 0.6)
    _place(ax, left, below, right, 0.5)
    ax.set_title(title, pad=16)
    ax.yaxis.labelpad = 14
    for axis, texts, angle in (ax.yaxis, ticks[0] * first, 0), (ax.xaxis, ticks[1], 90):
        if texts and (first or len(texts) <= 24):  # the second is narrower
            size = 7.5 if len(texts) <= 24 or angle == 0 else 6
            axis.set_ticks(range(len(texts)), texts, parse_math=False, rotation=angle, size=size)
            axis.set_label_text("")
    ax.tick_params(length=0)
    ax.tick_params("y", pad=13)
    if not first:
        ax.set_ylabel("")
        scale = color_scale(whole)
        _color_bar(ax, scale["cmap"], (scale["vmin"], scale["vmax"]), (1.03, 0.3, 0.04, 0.4))
    return cells


class Marks(Artist):
    """A veil over what is not selected in a heatmap, and bands of color and selection beside it."""

    zorder = 1

    def __init__(self, ax: Any) -> None:
        super().__init__()
        self._frame = ax
        ax.add_artist(self)

    def show(self, orders: Any, colors: Any, chosen: Any) -> Artist:
        """Each argument is a pair, for the rows and the columns."""
        self.colors = [each[order] for each, order in zip(colors, orders, strict=True)]
        self.chosen = [each[order] for each, order in zip(chosen, orders, strict=True)]
        return self

    def draw(self, renderer: Any) -> None:
        if not self.get_visible():
            return
        left, bottom, right, top = map(round, self._frame.bbox.extents)
        unit = max(1, round(renderer.points_to_pixels(1.5)))
        (down, rows), (across, columns) = (
            self._band(axis, pixels - 1, unit)
            for axis, pixels in enumerate([top - bottom, right - left])
        )
        context = renderer.new_gc()
        if axes := int(rows.any()) + int(columns.any()):
            opacity = np.array([200, 0] if axes == 1 else [215, 130, 0], np.uint8)
            veil = np.full((len(rows), len(columns), 4), 255, np.uint8)
            veil[..., 3] = opacity[rows[::-1, None].astype(np.uint8) + columns]
            renderer.draw_image(context, left + 1, bottom, veil)
        renderer.draw_image(context, left - 7 * unit, bottom, down[::-1, ::-1].copy())
        renderer.draw_image(context, left + 1, top + 1, across.transpose(1, 0, 2).copy())
        context.restore()

    def _band(self, axis: int, pixels: int, unit: int) -> tuple[np.ndarray, np.ndarray]:
        """An image, from the heatmap outward, and which pixels hold a selected item."""
        chosen = self.chosen[axis]
        items = ((np.arange(pixels) + 0.5) * len(chosen) / pixels).astype(int)
        marked = chosen[items]
        marked[((np.flatnonzero(chosen) + 0.5) * pixels / len(chosen)).astype(int)] = True
        band = np.zeros((pixels, 7 * unit, 4), np.uint8)
        band[:, unit : 4 * unit] = 255 * self.colors[axis][items, None]
        band[marked, 5 * unit :] = 34, 34, 34, 255
        return band, marked


class Dots:
    """An embedding with its key, whose selected items stand out."""

    def __init__(self, ax: Any, labels: pd.Index, key: Key, plane: str, title: str) -> None:
        self.ax, self.names = ax, short_labels(labels)
        self.embedding = LiveEmbedding(ax, len(labels), turn=False, title=title)
        first, second = plane.split(", ")
        ax.set(xlabel=f"coordinate {first}", ylabel=f"coordinate {second}", anchor="W")
        _place(ax, 0.35, 0.3, 1.35, 0.35)
        size = 1.2 * self.embedding.dots.get_sizes()[0]
        self.front = ax.scatter([], [], size, edgecolors=INK, linewidths=0.5, zorder=2)
        title = clip(key.title, 20)
        if key.limits:
            bar = _color_bar(ax, RAMP, key.limits, (1.05, 0.2, 0.04, 0.6))
            bar.set_label(title, parse_math=False, size=8)
            return
        legend = ax.legend(
            [Line2D([], [], ls="", marker="o", ms=5, color=color) for _, color in key.entries],
            [clip(name, 19) for name, _ in key.entries],
            title=title,
            loc="upper left",
            bbox_to_anchor=(1.01, 1),
            alignment="left",
            fontsize=8,
            title_fontproperties={"size": 8, "weight": "bold"},
            handlelength=1,
            handletextpad=0.3,
            borderaxespad=0,
            labelspacing=0.4,
        )
        for text in legend.get_title(), *legend.get_texts():
            text.set_parse_math(False)

    def show(self, coordinates: np.ndarray, colors: np.ndarray, chosen: np.ndarray) -> list[Artist]:
        dots = self.embedding.show(coordinates)
        points = self.embedding.points
        dots.set(facecolor=colors * (1, 1, 1, 0.25 if chosen.any() else 0.9))
        self.front.set(offsets=points[chosen], facecolor=colors[chosen])
        if chosen.sum() <= MOST_NAMED:
            self._name(np.flatnonzero(chosen & np.isfinite(points[:, 0])))
        return [dots, self.front]

    def _name(self, items: np.ndarray) -> None:
        """Write names toward the middle, one under the other where their dots are close."""
        points, ceiling = self.embedding.points, np.inf
        items = items[np.argsort(-points[items, 1])]
        for place, i in enumerate(items):
            x, y = points[i]
            floor = -1 + 0.12 * (len(items) - 1 - place)
            ceiling = max(floor, min(y, ceiling - 0.12))
            self.ax.annotate(
                self.names[i],
                (x, y),
                (x - np.copysign(0.12, x), ceiling),
                ha="left" if np.signbit(x) else "right",
                va="center",
                size=8,
                parse_math=False,
                bbox={"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.5},
                arrowprops={"arrowstyle": "-", "color": INK, "linewidth": 0.5, "shrinkA": 0},
            )


def _place(ax: Any, left: float, bottom: float, right: float, top: float) -> None:
    width, height = ax.figure.get_size_inches()
    ax.figure.set_layout_engine("none")
    box = left, bottom, width - left - right, height - bottom - top
    ax.set_position(np.divide(box, (width, height) * 2))


def _color_bar(ax: Any, cmap: Any, limits: tuple[float, ...], box: tuple[float, ...]) -> Any:
    bar = ax.figure.colorbar(
        ScalarMappable(Normalize(limits[0], limits[1]), cmap), cax=ax.inset_axes(box)
    )
    bar.formatter.set_powerlimits((-3, 4))
    bar.ax.tick_params(labelsize=8, length=2)
    bar.outline.set_linewidth(0.5)
    return bar
