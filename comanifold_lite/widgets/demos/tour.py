"""The whole method at a glance, on any of the shipped data sets."""

from dataclasses import replace
from functools import partialmethod
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ... import datasets, plots
from ...model import steps
from ...model.prepare.inputs import hide
from ..controls import ALPHA, groups, menu, missing_slider, number, slider
from ..demo import Demo
from ..live import LiveEmbedding, LiveHeatmap, square
from ..steps import Both, Update, slow

# What the rows and columns of each data set are, and the annotations that color them.
DATA = {
    "lung100": ("Genes × tissue samples", None, "subtype"),
    "senate": ("Senators × votes", "party", None),
    "speeches": ("Presidents × words", "year", None),
    "helix": ("Points on a helix × points on a plane", "t", "x"),
    "linkage": ("Points in three clouds × points on a plane", "cluster", None),
    "checkerboard": ("Shuffled blocks with noise", "cluster", "cluster"),
}
METHODS = {"as published": "slides' metric and kernel", "package default": "package default"}


class Tour(Demo):
    """The matrix, its smoothing at one scale and both embeddings. Each step of γ doubles it."""

    layout, height = ["matrix", "smooth", "rows", "columns"], 3.5
    controls = {
        "row_level": slider("γ rows", 0, 15, 4, ahead=15),
        "column_level": slider("γ columns", 0, 15, 4, ahead=15),
        "alpha": ALPHA,
        "missing": missing_slider(0.5, ahead=1),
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
    def orders(self, sweep: Any) -> Both:
        return plots.leaf_order(sweep.row_distances()), plots.leaf_order(sweep.column_distances())

    def scale(self, sweep: Any, row_level: int, column_level: int) -> Any:
        return sweep.at(row_level, column_level)

    def coordinates(self, sweep: Any, alpha: float, bandwidth: str = "balanced") -> list[Any]:
        distances = sweep.row_distances(alpha), sweep.column_distances(alpha)
        return [steps.diffusion_map(D, 2, bandwidth).coordinates for D in distances]

    def matrix(self, ax: Axes, table: Any) -> Update:
        self.cells = LiveHeatmap(square(ax), table.data, title="X, with its gaps in gray")
        return lambda X, orders: self.cells.show(X, *orders)

    def smooth(self, ax: Axes, table: Any) -> Update:
        cells = LiveHeatmap(square(ax), table.data, title="U, smoothed")
        return lambda scale, orders: cells.show(scale.U, *orders)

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
        return f"{self.hover_matrix(x, y)}\nU: {self['scale'].U[self.cells.cell(x, y)]:.4g}"

    def hover_rows(self, x: float, y: float, axis: int = 0) -> str | None:
        if (i := getattr(self, f"dots_{axis}").nearest(x, y)) is None:
            return None
        notes, observed = _notes(self["table"], axis), 1 - np.isnan(self["X"].take(i, axis)).mean()
        lines = [f"{name}: {value}" for name, value in notes.iloc[i, :5].items()]
        return "\n".join([str(notes.index[i]), *lines, f"{observed:.0%} observed"])

    columns, hover_columns = partialmethod(rows, axis=1), partialmethod(hover_rows, axis=1)

    def caption(self, data: str, X: np.ndarray, scale: Any) -> str:
        return (
            f"{DATA[data][0]}, {np.isnan(X).mean():.0%} missing. With γ = {number(scale.gamma_r)} "
            f"for rows and {number(scale.gamma_c)} for columns, U has {groups(scale)}."
        )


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
        return super().coordinates(sweep, alpha, bandwidth)
