"""The whole method at a glance, on any of the shipped data sets."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ... import datasets, plots
from ...model import steps
from ...model.inputs import hide
from ...model.steps import diffusion_map
from ...runtime import computing
from ..controls import alpha_slider, menu, missing_slider, slider
from ..demo import Demo
from ..live import LiveEmbedding, LiveHeatmap, square
from ..steps import Pair, Update, slow
from ..words import groups, number

# What the rows and columns of each data set are, and the annotations that color them.
DATA = {
    "lung100": ("genes × tissue samples", None, "subtype"),
    "senate": ("senators × votes", "party", None),
    "speeches": ("presidents × words", "year", None),
    "helix": ("points on a helix × points on a plane", "t", "x"),
    "linkage": ("points in three clouds × points on a plane", "cluster", None),
    "checkerboard": ("shuffled blocks with noise", "cluster", "cluster"),
}


class Tour(Demo):
    """The matrix, its smoothing at one scale and both embeddings.

    The settings are `data`, `row_level`, `column_level`, `alpha` and `missing`.
    """

    layout = ["matrix", "smooth", "rows", "columns"]
    height = 3.5

    def __init__(self, **settings: Any) -> None:
        self.views: dict[str, Any] = {}
        super().__init__(**settings)

    def controls(self) -> dict[str, Any]:
        return {
            "row_level": slider("γ rows", 0, 15, 4, ahead=15),
            "column_level": slider("γ columns", 0, 15, 4, ahead=15),
            "alpha": alpha_slider(),
            "missing": missing_slider(ahead=1),
            "data": menu("data", list(DATA)),
        }

    def table(self, data: str) -> Any:
        return getattr(datasets, data)()

    def whole(self, table: Any) -> np.ndarray:
        return table.data.to_numpy(float)

    def X(self, whole: np.ndarray, missing: float) -> np.ndarray:
        return hide(whole, missing)

    @slow
    def sweep(self, X: np.ndarray) -> Any:
        return steps.sweep(X, stop=self.stop)

    @slow
    def orders(self, sweep: Any) -> Pair:
        return plots.leaf_order(sweep.row_distances()), plots.leaf_order(sweep.column_distances())

    def scale(self, sweep: Any, row_level: int, column_level: int) -> Any:
        """The solution at the γ sliders, each step of which doubles its γ."""
        top = len(sweep.gamma_r) - 1, len(sweep.gamma_c) - 1
        return sweep.at(min(row_level, top[0]), min(column_level, top[1]))

    def coordinates(self, sweep: Any, alpha: float) -> Pair:
        with computing():  # once for all four calls
            rows, columns = sweep.row_distances(alpha), sweep.column_distances(alpha)
            return diffusion_map(rows, 2).coordinates, diffusion_map(columns, 2).coordinates

    def matrix(self, ax: Axes, whole: np.ndarray) -> Update:
        cells = self.views["matrix"] = LiveHeatmap(ax, whole, title="X, with its gaps in gray")
        square(ax)
        return lambda X, orders: cells.show(X, *orders)

    def smooth(self, ax: Axes, whole: np.ndarray) -> Update:
        cells = self.views["smooth"] = LiveHeatmap(ax, whole, title="U, smoothed")
        square(ax)
        return lambda scale, orders: cells.show(scale.U, *orders)

    def rows(self, ax: Axes, table: Any, data: str) -> Update:
        colors = table.row_annotations.get(DATA[data][1])
        dots = self.views["rows"] = LiveEmbedding(ax, len(table.data), colors, title="rows")
        return lambda coordinates: dots.show(coordinates[0], glide=False)

    def columns(self, ax: Axes, table: Any, data: str) -> Update:
        n, colors = table.data.shape[1], table.column_annotations.get(DATA[data][2])
        dots = self.views["columns"] = LiveEmbedding(ax, n, colors, title="columns")
        return lambda coordinates: dots.show(coordinates[1], glide=False)

    def hover_matrix(self, x: float, y: float) -> str:
        (i, j), data = self.views["matrix"].cell(x, y), self["table"].data
        value = "missing" if pd.isna(data.iat[i, j]) else f"{data.iat[i, j]:.6g}"
        if np.isnan(self["X"][i, j]) and value != "missing":
            value += " (hidden from the method)"
        return f"row: {data.index[i]}\ncolumn: {data.columns[j]}\nvalue: {value}"

    def hover_smooth(self, x: float, y: float) -> str:
        cells = self.views["smooth"]
        return f"{self.hover_matrix(x, y)}\nU: {cells.values[cells.cell(x, y)]:.4g}"

    def hover_rows(self, x: float, y: float) -> str | None:
        return self._about(0, self.views["rows"].nearest(x, y))

    def hover_columns(self, x: float, y: float) -> str | None:
        return self._about(1, self.views["columns"].nearest(x, y))

    def _about(self, axis: int, i: int | None) -> str | None:
        if i is None:
            return None
        table = self["table"]
        notes = (table.row_annotations, table.column_annotations)[axis].iloc[i, :5]
        observed = 1 - np.isnan(self["X"].take(i, axis=axis)).mean()
        lines = [f"{name}: {value}" for name, value in notes.items()]
        return "\n".join([str(table.data.axes[axis][i]), *lines, f"{observed:.0%} observed"])

    def gammas(self, sweep: Any, row_level: int, column_level: int) -> Pair:
        finest = sweep.at(0, 0)
        return finest.gamma_r * 2**row_level, finest.gamma_c * 2**column_level

    def caption(self, data: str, X: np.ndarray, scale: Any, gammas: Pair) -> str:
        return (
            f"{DATA[data][0].capitalize()}, {np.isnan(X).mean():.0%} missing. With γ = "
            f"{number(gammas[0])} for rows and {number(gammas[1])} for columns, "
            f"U has {groups(scale)}."
        )
