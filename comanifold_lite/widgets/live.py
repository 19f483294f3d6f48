"""Heatmaps and embeddings whose numbers can be replaced within a few milliseconds."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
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
    a, b = points[both], np.asarray(old)[both]
    a, b = a - a.mean(axis=0), b - b.mean(axis=0)
    if turn:
        return points @ orthogonal_procrustes(a, b)[0]
    return points * np.where((a * b).sum(axis=0) < 0, -1, 1)


def square(ax: Axes, foot: float = 0.8) -> Axes:
    """Make the axes a square of the same size and place in every panel, over `foot` inches."""
    figure: Any = ax.figure
    width, height = figure.get_size_inches()
    side = min(width - 0.35, height - 0.3 - foot)
    figure.set_layout_engine("none")
    left, bottom = (width - side + 0.2) / 2, height - 0.3 - side
    ax.set_position((left / width, bottom / height, side / width, side / height))
    return ax


class LiveEmbedding:
    """`plots.embedding` for n points that glide: `show` aligns them to the last and fits them in.

    `points` holds them as drawn. Their units mean nothing, so the axes have no ticks.
    """

    def __init__(
        self, ax: Any, n: int, color: Any = None, turn: bool = True, **options: Any
    ) -> None:
        self.turn, self.points = turn, np.zeros((n, 2))
        self._anchor: np.ndarray | None = None
        plots.embedding(self.points, color, ax=ax, **options)
        self.dots = ax.collections[-1]
        ax.set_aspect("auto")
        ax.set(xlim=(-1.08, 1.08), ylim=(-1.08, 1.08), xticks=[], yticks=[])
        if turn:  # the axes are then no single coordinate
            ax.set(xlabel="coordinates 1 and 2", ylabel="")
        for bar in ax.figure.axes[1:]:  # a color bar goes below, as a legend does
            ax.figure.delaxes(bar)
            values = ScalarMappable(Normalize(color.min(), color.max()), "viridis")
            below = ax.inset_axes((0.2, -0.17, 0.7, 0.04))
            ax.figure.colorbar(values, below, orientation="horizontal")
            below.set_ylabel(color.name, rotation=0, ha="right", va="center")
        square(ax, 0.8 if options.get("legend", True) else 0.3)

    def show(self, coordinates: ArrayLike, glide: bool = True) -> Artist:
        """Without `glide`, align to the first shown, so that frames can be drawn in any order."""
        points = align(np.asarray(coordinates)[:, :2], self._anchor, self.turn)
        if glide or self._anchor is None:
            self._anchor = points
        low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
        self.points = (2 * points - low - high) / ((high - low).max() or 1)
        self.dots.set_offsets(self.points)
        return self.dots

    def nearest(self, x: float, y: float) -> int | None:
        """The position of the point under the pointer, if there is one."""
        distances = np.nan_to_num(np.hypot(*(self.points - (x, y)).T), nan=np.inf)
        return int(distances.argmin()) if distances.min() < 0.12 else None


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

    def show(self, X: ArrayLike, row_order: Any = None, column_order: Any = None) -> Artist:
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
