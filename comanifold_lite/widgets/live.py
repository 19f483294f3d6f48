"""Heatmaps and embeddings whose numbers can be replaced within a few milliseconds."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike
from scipy.linalg import orthogonal_procrustes

from .. import plots


def align(new: ArrayLike, old: ArrayLike | None, turn: bool = True) -> np.ndarray:
    """Rotate or reflect `new` to lie closest to `old`. Without `turn`, only flip its axes."""
    points = np.asarray(new, dtype=float)
    if old is None or np.shape(old) != points.shape:
        return points
    both = np.isfinite(points + old).all(axis=1)
    if not both.any():
        return points
    a, b = points[both], np.asarray(old)[both]
    a, b = a - a.mean(axis=0), b - b.mean(axis=0)
    if turn:
        return points @ orthogonal_procrustes(a, b)[0]
    return points * np.where((a * b).sum(axis=0) < 0, -1, 1)


class LiveEmbedding:
    """`plots.embedding` for n points that glide: `show` aligns them to the last and fits them in.

    `points` holds them as drawn. Their units mean nothing, so the axes have no ticks.
    """

    def __init__(
        self, ax: Any, n: int, color: Any = None, turn: bool = True, **options: Any
    ) -> None:
        self.turn = turn
        self.dimensions = 3 if ax.name == "3d" else 2
        self.points = np.zeros((n, self.dimensions))
        plots.embedding(self.points, color, ax=ax, **options)
        self.dots = ax.collections[-1]
        ax.set_aspect("equal", adjustable="box")
        for axis in "xyz"[: self.dimensions]:
            ax.set(**{f"{axis}lim": (-1.08, 1.08), f"{axis}ticks": []})
        if turn:  # the axes are then no single coordinate
            ax.set(xlabel="coordinates 1 and 2", ylabel="")
        if legend := ax.get_legend():  # below, where it leaves the picture its width
            names = [text.get_text() for text in legend.get_texts()]
            columns = max(1, int(12 * ax.figure.get_figwidth() / (max(map(len, names)) + 4)))
            below = ax.figure.legend(
                legend.legend_handles,
                names,
                loc="outside lower center",
                ncols=columns,
                handletextpad=0,
                columnspacing=0.4,
                borderpad=0,
            )
            legend.remove()
            for text in below.get_texts():
                text.set_parse_math(False)

    def show(self, coordinates: ArrayLike) -> Artist:
        points = np.asarray(coordinates, dtype=float)[:, : self.dimensions]
        points = align(points, self.points if self.points.any() else None, self.turn)
        low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
        self.points = (2 * points - low - high) / ((high - low).max() or 1)
        self.dots.set_offsets(self.points[:, :2])
        if self.dimensions == 3:
            self.dots.set_3d_properties(self.points[:, 2], "z")
        return self.dots


class LiveHeatmap(Artist):
    """`plots.heatmap` with the shape and color scale of X, whose values `show` replaces.

    It looks up one cell for each pixel, so a large matrix costs no more than a small one.
    """

    def __init__(self, ax: Axes, X: ArrayLike, **options: Any) -> None:
        super().__init__()
        options = {"colorbar": False, "labels": False} | options
        plots.heatmap(X, ax=ax, **options)
        self._image: AxesImage = ax.images[-1]
        self._image.set_visible(False)
        self._frame = ax
        ax.add_artist(self)
        self.show(np.ma.asarray(self._image.get_array()).filled(np.nan))

    def show(
        self,
        X: ArrayLike,
        row_order: ArrayLike | None = None,
        column_order: ArrayLike | None = None,
    ) -> Artist:
        self.values = np.asarray(X, dtype=float)
        n, p = self.values.shape
        self.rows = np.arange(n) if row_order is None else np.asarray(row_order)
        self.columns = np.arange(p) if column_order is None else np.asarray(column_order)
        return self

    def cell(self, x: float, y: float) -> tuple[int, int]:
        """The row and column of X that are drawn at (x, y)."""
        return int(self.rows[round(y)]), int(self.columns[round(x)])

    def draw(self, renderer: Any) -> None:
        if not self.get_visible():
            return
        left, bottom, right, top = map(round, self._frame.bbox.extents)
        rows, down = _cells(self.rows, top - bottom - 1)
        columns, across = _cells(self.columns, right - left - 1)
        colors = self._image.to_rgba(self.values[np.ix_(rows, columns)], bytes=True)
        pixels = colors.view(np.uint32)[down[::-1], :, 0].take(across, axis=1)
        context = renderer.new_gc()
        renderer.draw_image(context, left + 1, bottom, pixels[..., None].view(np.uint8))
        context.restore()


def _cells(order: np.ndarray, pixels: int) -> tuple[np.ndarray, np.ndarray]:
    """The items that get a pixel along one axis, and which of them each pixel shows."""
    places = ((np.arange(pixels) + 0.5) * len(order) / pixels).astype(int)
    used, shown = np.unique(places, return_inverse=True)
    return order[used], shown
