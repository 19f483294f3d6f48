"""The whole method at a glance, on any of the shipped data sets."""

from dataclasses import replace
from functools import partialmethod
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ... import datasets, plots
from ...model import steps
from ...model.prepare.inputs import hide
from ..controls import ALPHA, doubling_slider, groups, menu, missing_slider
from ..demo import Demo
from ..live import LiveEmbedding, LiveHeatmap, square
from ..steps import Update, slow

# What the rows and columns of each data set are, and the annotations that color them.
DATA = {
    "lung100": ("Genes × tissue samples", None, "subtype"),
    "senate": ("Senators × votes", "party", None),
    "speeches": ("Presidents × words", "year", None),
    "helix": ("Points on a helix × points on a plane", "t", "x"),
    "linkage": ("Points in three clouds × points on a plane", "cluster", None),
    "checkerboard": ("Shuffled blocks with noise", "cluster", "cluster"),
}
METHODS = {"as published": "slides' metric and kernel", "package default": "anchored, balanced"}


class Tour(Demo):
    """The matrix, its smoothing at one scale, the weights of all scales, and both maps."""

    layout = ["matrix"] * 2 + ["smooth"] * 2 + ["shares"] + ["rows"] * 2 + ["columns"] * 2
    height = 3.2
    controls = {
        "row_level": doubling_slider("γ rows", 15, 6, ahead=15),
        "column_level": doubling_slider("γ columns", 15, 6, ahead=15),
        "alpha": ALPHA,
        "missing": missing_slider(0.5, ahead=18),
        "data": menu("data", DATA.keys()),
    }

    def table(self, data: str) -> Any:
        return getattr(datasets, data)()

    def X(self, table: Any, missing: float) -> np.ndarray:
        return hide(table.data.to_numpy(float), missing)

    @slow
    def sweep(self, X: np.ndarray) -> Any:
        return steps.sweep(X)

    @slow
    def orders(self, sweep: Any) -> list[np.ndarray]:
        filled = sweep.filled()
        return [plots.leaf_order(steps.euclidean(M)) for M in (filled, filled.T)]

    def scale(self, sweep: Any, row_level: int, column_level: int) -> Any:
        return sweep.at(row_level, column_level)

    def U(self, scale: Any) -> np.ndarray:
        """With the means put back, fused rows would not be equal."""
        return scale.U - scale.offset

    def spread(self, sweep: Any) -> float:
        return np.nanstd(self.U(sweep.at(0, 0)))

    def coordinates(self, sweep: Any, alpha: float) -> list[Any]:
        filled = sweep.filled(alpha)
        return [steps.diffusion_map(steps.euclidean(M), 2).coordinates for M in (filled, filled.T)]

    def matrix(self, ax: Axes, table: Any) -> Update:
        self.cells = LiveHeatmap(square(ax), table.data, title="X, with its gaps in gray")
        return lambda X, orders: self.cells.show(X, *orders)

    def smooth(self, ax: Axes, table: Any) -> Update:
        style = {"cmap": "RdBu_r", "vmin": -2.5, "vmax": 2.5}
        cells = LiveHeatmap(square(ax), table.data, title="U: smoothed, less means", **style)
        return lambda U, spread, orders: cells.show(U / spread, *orders)

    def shares(self, ax: Axes) -> Update:
        ax.set(xlim=(0, 1), ylim=(1, 0), title="weights", xticks=[0, 1], yticks=[], xlabel="share")
        ax.set_ylabel("coarse  ←  scales  →  fine")
        square(ax).set_position((0.27, 0.8 / self.height, 0.63, 1 - 1.1 / self.height))
        bars = ax.stairs([0], [0, 1], orientation="horizontal", fill=True)

        def update(sweep: Any, alpha: float) -> Any:
            weights = sweep.weights(alpha)
            coarseness = np.unique([l + k for l, k in weights], return_inverse=True)[1]
            shares = np.bincount(coarseness, list(weights.values()))
            bars.set_data(shares, np.linspace(0, 1, len(shares) + 1))
            return bars

        return update

    def rows(self, ax: Axes, table: Any, data: str, axis: int = 0) -> Update:
        colors = _notes(table, axis).get(DATA[data][1 + axis])
        dots = LiveEmbedding(ax, table.data.shape[axis], colors, title=("rows", "columns")[axis])
        setattr(self, f"dots_{axis}", dots)
        return lambda coordinates: dots.show(coordinates[axis], glide=False)

    def hover_matrix(self, x: float, y: float) -> str:
        (i, j), data = self.cells.cell(x, y), self["table"].data
        value = "missing" if np.isnan(data.iat[i, j]) else f"{data.iat[i, j]:.6g}"
        if np.isnan(self["X"][i, j]) and value != "missing":
            value += " (hidden from the method)"
        return f"row: {data.index[i]}\ncolumn: {data.columns[j]}\nvalue: {value}"

    def hover_smooth(self, x: float, y: float) -> str:
        return f"{self.hover_matrix(x, y)}\nU, less means: {self['U'][self.cells.cell(x, y)]:.4g}"

    def hover_rows(self, x: float, y: float, axis: int = 0) -> str | None:
        if (i := getattr(self, f"dots_{axis}").nearest(x, y)) is None:
            return None
        notes, observed = _notes(self["table"], axis), 1 - np.isnan(self["X"].take(i, axis)).mean()
        lines = [f"{name}: {value}" for name, value in notes.iloc[i, :5].items()]
        return "\n".join([str(notes.index[i]), *lines, f"{observed:.0%} observed"])

    columns, hover_columns = partialmethod(rows, axis=1), partialmethod(hover_rows, axis=1)

    def caption(self, data: str, X: np.ndarray, scale: Any) -> str:
        return f"{DATA[data][0]}, {np.isnan(X).mean():.0%} missing. U has {groups(scale)}."


def _notes(table: Any, axis: int) -> Any:
    return table.column_annotations if axis else table.row_annotations


class Joined(Tour):
    """The three steps together, as on the slides or as the package takes them."""

    layout, height = ["matrix", "rows", "columns"], 3.9
    controls = {
        "data": menu("data", ["helix", "lung100"]),
        "missing": missing_slider(0.5, telling=0.9),
        "alpha": replace(ALPHA, ahead=1),
        "method": menu("method", METHODS),
    }
    caption: Any = "The colors are the truth, which the method never sees."

    @slow
    def sweep(self, X: np.ndarray, method: str) -> Any:
        return steps.sweep(X, metric="slides" if method == "as published" else "anchored")

    @slow
    def coordinates(self, sweep: Any, alpha: float, method: str) -> Any:
        bandwidth = "median" if method == "as published" else "balanced"
        distances = sweep.row_distances(alpha), sweep.column_distances(alpha)
        return [steps.diffusion_map(D, 2, bandwidth).coordinates for D in distances]
