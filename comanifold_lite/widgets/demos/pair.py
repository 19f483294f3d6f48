"""Lesson 05: one pair's distance at every scale, and the weights that α gives them."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ... import datasets
from ...model.steps import diffusion_map
from ..controls import alpha_slider, menu, missing_slider
from ..live import LiveEmbedding
from ..steps import Update
from ._swept import Swept


class OnePair(Swept):
    """The settings are `alpha`, `missing` and `pair`, which a click on a sample changes."""

    layout = ["samples", "across", "shares"]
    telling = {"pair": (40, 41)}
    height = 3.9

    def controls(self) -> dict[str, Any]:
        self.table = datasets.lung100()
        self.subtypes = self.table.column_annotations["subtype"]
        names = dict(enumerate(self.subtypes.index))
        pair = menu("one sample", names, 0), menu("the other", names, 40)
        return {"alpha": alpha_slider(), "missing": missing_slider(), "pair": pair}

    def whole(self) -> np.ndarray:
        return self.table.data.to_numpy().T

    def distances(self, sweep: Any, pair: tuple[int, int]) -> np.ndarray:
        grid = np.full((len(sweep.gamma_r), len(sweep.gamma_c)), np.nan)
        for place, scale in sweep.scales.items():
            grid[place] = np.sqrt(np.nansum(np.subtract(*scale.filled[list(pair)]) ** 2))
        return grid

    def weights(self, sweep: Any, distances: np.ndarray, alpha: float) -> np.ndarray:
        weights = np.outer(sweep.gamma_r, sweep.gamma_c) ** alpha + 0 * distances
        return weights / np.nansum(weights)

    def average(self, distances: np.ndarray, weights: np.ndarray) -> float:
        return np.nansum(distances * weights)

    def points(self, sweep: Any, alpha: float) -> np.ndarray:
        return diffusion_map(sweep.row_distances(alpha), 2).coordinates

    def samples(self, ax: Axes) -> Update:
        self.dots = LiveEmbedding(ax, 56, self.subtypes, title="samples: click two")
        (link,) = ax.plot([], [], "o-", color="#222222", fillstyle="none", markersize=10)

        def update(points: np.ndarray, pair: tuple[int, int]) -> Any:
            dots = self.dots.show(points, glide=False)
            link.set_data(*self.dots.points[list(pair)].T)
            return dots, link

        return update

    def across(self, ax: Axes, distances: np.ndarray) -> None:
        low, high = np.nanmin(distances), np.nanmax(distances)  # this pair's own range
        _grid(ax, distances, "their distance at each scale", "viridis", low - 0.05, high + 0.05)
        last = np.sum(~np.isnan(distances[-1])) - 1
        ax.plot(last, len(distances) - 1, "X", color="white", markeredgecolor="#222222", ms=9)

    def shares(self, ax: Axes, distances: np.ndarray) -> Update:
        image = _grid(ax, distances, "each scale's share of the weight", "Oranges", 0, 0.1, "max")
        return lambda weights: image.set(data=weights) and image

    def click_samples(self, x: float, y: float) -> None:
        i = self.dots.nearest(x, y)
        if i is not None and i != self["pair"][1]:
            self.set(pair=(self["pair"][1], i))

    def caption(self, whole: np.ndarray, pair: Any, distances: np.ndarray, average: float) -> str:
        a, b = self.table.data.columns[list(pair)]
        true = np.linalg.norm(whole[pair[0]] - whole[pair[1]])
        return (
            f"{a} and {b}: {distances[0, 0]:.1f} apart at the finest scale, and "
            f"{distances[-1][~np.isnan(distances[-1])][-1]:.1f} at the coarsest (×). "
            f"Weighted mean: {average:.1f}. With no gaps: {true:.1f}."
        )


def _grid(
    ax: Axes, grid: Any, title: str, colors: str, low: float, high: float, extend: str = "neither"
) -> Any:
    image = ax.imshow(grid, colors, vmin=low, vmax=high, aspect="auto", interpolation="nearest")
    ax.figure.colorbar(image, ax=ax, shrink=0.8, extend=extend)
    ax.set(title=title, xlabel="k (coarser columns →)", ylabel="l (← coarser rows)")
    ax.locator_params(integer=True)
    return image
