"""Lesson 05: the grid of smoothed matrices."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ... import datasets, plots
from ...model.steps import euclidean
from ..controls import missing_slider, slider
from ..live import LiveHeatmap
from ..steps import Pair, Update
from ..words import groups
from ._swept import Swept


class Scales(Swept):
    """The settings are `missing` and `cell`, which a click on the grid moves."""

    layout = ["grid", "grid", "smooth", "filled"]
    telling = {"cell": (4, 4)}
    height = 4.4

    def controls(self) -> dict[str, Any]:
        return {
            "missing": missing_slider(),
            "cell": (slider("l (rows)", 0, 13), slider("k (columns)", 0, 13)),
        }

    def whole(self) -> np.ndarray:
        return datasets.lung100().data.to_numpy()

    def orders(self, whole: np.ndarray) -> Pair:
        return plots.leaf_order(euclidean(whole)), plots.leaf_order(euclidean(whole.T))

    def place(self, sweep: Any, cell: Pair) -> Pair:
        return min(cell[0], len(sweep.gamma_r) - 1), min(cell[1], len(sweep.gamma_c) - 1)

    def scale(self, sweep: Any, place: Pair) -> Any:
        return sweep.at(*place)

    def grid(self, ax: Axes, sweep: Any, orders: Pair) -> Update:
        plots.scale_grid(sweep, *orders, ax=ax, most=None, title="U at every scale: click one")
        frame = Rectangle((0, 0), 1, 1, fill=False, linewidth=2.5, zorder=5, clip_on=False)
        ax.add_artist(frame)
        return lambda place: frame.set(xy=(place[1] - 0.5, place[0] - 0.5)) and frame

    def smooth(self, ax: Axes, whole: np.ndarray, orders: Pair) -> Update:
        cells = LiveHeatmap(ax, whole, title="U")
        return lambda scale: cells.show(scale.U, *orders)

    def filled(self, ax: Axes, whole: np.ndarray, orders: Pair) -> Update:
        cells = LiveHeatmap(ax, whole, title="X, filled from U")
        return lambda scale: cells.show(scale.filled, *orders)

    def drag_grid(self, x: float, y: float) -> None:
        self.set(cell=(round(y), round(x)))

    def caption(self, scale: Any, place: Pair, whole: np.ndarray, X: np.ndarray) -> str:
        errors = (scale.U - whole)[np.isnan(X)]
        wrong = ""
        if errors.size:
            wrong = f" It misses the hidden values by {np.sqrt(np.nanmean(errors**2)):.2f} (RMS)."
        return f"At l = {place[0]}, k = {place[1]}, U has {groups(scale)}.{wrong}"
