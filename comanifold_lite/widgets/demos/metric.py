"""The demos of lesson 05. Their sweep is that of the slides."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ... import datasets, plots
from ...model import steps
from ...model.prepare.inputs import hide
from ..controls import ALPHA, groups, menu, missing_slider, slider
from ..demo import Demo
from ..live import LiveEmbedding, LiveHeatmap
from ..steps import Both, Update, slow
from .coupled import miss

LUNG = datasets.lung100()


class Scales(Demo):
    """The grid of smoothed matrices. A click on it chooses the `cell` too."""

    layout, height = ["grid", "grid", "smooth", "filled"], 4.4
    whole = LUNG.data.to_numpy()
    X = hide(whole, 0.5)
    sweep = steps.sweep(X, metric="slides")
    controls = {
        "cell": (
            slider("l (rows)", 0, len(sweep.gamma_r) - 1, 0, telling=7),
            slider("k (columns)", 0, len(sweep.gamma_c) - 1, 0, telling=7),
        )
    }
    orders = [plots.leaf_order(steps.euclidean(M)) for M in (whole, whole.T)]

    def grid(self, ax: Axes, sweep: Any) -> Update:
        plots.scale_grid(sweep, *self.orders, ax=ax, most=None, title="U at every scale: click one")
        frame = ax.add_artist(Rectangle((0, 0), 1, 1, fill=False, lw=2.5, zorder=5, clip_on=False))
        return lambda cell: frame.set(xy=(cell[1] - 0.5, cell[0] - 0.5)) and frame

    def smooth(self, ax: Axes) -> Update:
        cells = LiveHeatmap(ax, self.whole, title="U")
        return lambda sweep, cell: cells.show(sweep.at(*cell).U, *self.orders)

    def filled(self, ax: Axes) -> Update:
        cells = LiveHeatmap(ax, self.whole, title="X, filled from U")
        return lambda sweep, cell: cells.show(sweep.at(*cell).filled, *self.orders)

    def drag_grid(self, x: float, y: float) -> None:
        self.set(cell=(round(y), round(x)))

    def caption(self, sweep: Any, cell: Both) -> str:
        return (
            f"At l = {cell[0]}, k = {cell[1]}, U has {groups(sweep.at(*cell))}. It misses the "
            f"hidden values by typically {miss(sweep.at(*cell).U, self.whole, self.X):.2f}."
        )


class Pair(Demo):
    """Two samples' distance at every scale, and the weights that α gives the scales."""

    layout, height = ["samples", "across", "shares"], 3.9
    table, whole, names = LUNG, Scales.whole.T, dict(enumerate(LUNG.data.columns))
    controls = {
        "pair": (menu("one sample", names, 0), menu("the other", names, 40)),
        "alpha": ALPHA,
        "missing": missing_slider(0.5),
    }

    @slow
    def sweep(self, missing: float) -> Any:
        sweep = steps.sweep(hide(self.whole, missing), metric="slides")
        sweep.weights()  # solves every scale, here on the worker
        return sweep

    def distances(self, sweep: Any, pair: Both) -> np.ndarray:
        apart = {at: np.subtract(*scale.filled[list(pair)]) for at, scale in sweep.scales.items()}
        return _grid({at: np.sqrt(np.nansum(each**2)) for at, each in apart.items()})

    def weights(self, sweep: Any, alpha: float) -> np.ndarray:
        weights = _grid(sweep.weights(alpha))
        return weights / np.nansum(weights)

    def points(self, sweep: Any, alpha: float) -> np.ndarray:
        return steps.diffusion_map(sweep.row_distances(alpha), 2).coordinates

    def samples(self, ax: Axes) -> Update:
        subtypes = LUNG.column_annotations["subtype"]
        dots = self.dots = LiveEmbedding(ax, 56, subtypes, title="samples: click two")
        return lambda points, pair: (
            dots.show(points, glide=False),
            ax.plot(*dots.points[list(pair)].T, "ko-", fillstyle="none", markersize=10),
        )

    def across(self, ax: Axes, distances: np.ndarray) -> None:
        own_range = np.nanmin(distances) - 0.05, np.nanmax(distances) + 0.05
        _image(ax, distances, "their distance at each scale").set_clim(own_range)
        ax.plot(np.sum(~np.isnan(distances[-1])) - 1, len(distances) - 1, "wX", mec="k", ms=9)

    def shares(self, ax: Axes, distances: np.ndarray) -> Update:
        image = _image(ax, distances, "each scale's share of the weight", extend="max")
        image.set(cmap="Oranges", clim=(0, 0.1))
        return lambda weights: image.set(data=weights) and image

    def click_samples(self, x: float, y: float) -> None:
        if (i := self.dots.nearest(x, y)) not in (None, self["pair"][1]):
            self.set(pair=(self["pair"][1], i))

    def caption(self, pair: Both, distances: np.ndarray, weights: np.ndarray) -> str:
        true = np.linalg.norm(self.whole[pair[0]] - self.whole[pair[1]])
        return (
            f"{self.names[pair[0]]} and {self.names[pair[1]]}: {distances[0, 0]:.1f} apart at the "
            f"finest scale, and {distances[~np.isnan(distances)][-1]:.1f} at the coarsest (×). "
            f"Weighted mean: {np.nansum(distances * weights):.1f}. With no gaps: {true:.1f}."
        )


def _grid(values: dict[Both, float]) -> np.ndarray:
    grid = np.full(np.max(list(values), axis=0) + 1, np.nan)
    grid[*np.transpose(list(values))] = list(values.values())
    return grid


def _image(ax: Axes, grid: np.ndarray, title: str, extend: str = "neither") -> Any:
    image = ax.imshow(grid, "viridis", aspect="auto", interpolation="nearest")
    ax.figure.colorbar(image, ax=ax, shrink=0.8, extend=extend)
    ax.set(title=title, xlabel="k (coarser columns →)", ylabel="l (← coarser rows)")
    ax.locator_params(integer=True)
    return image
