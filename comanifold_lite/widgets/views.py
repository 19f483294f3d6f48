"""The four views that the tour and the explorer share: the matrix, U and both embeddings."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .. import plots
from .controls import alpha_slider, missing_slider, slider
from .demo import Demo
from .live import LiveEmbedding, LiveHeatmap
from .steps import slow

Update = Callable[..., Any]
Pair = tuple[Any, Any]  # something for the rows, and the like for the columns


class Views(Demo):
    """A subclass supplies these steps.

    - `table`: a Bunch like those of `datasets`.
    - `X`: the matrix with the hidden share removed, and `whole`, which sets its color scale.
    - `sweep`: the sweep of X.
    - `coordinates`: the row and column embeddings, as a pair.
    - `row_colors`, `column_colors`: a Series, or None.
    """

    def __init__(self, **settings: Any) -> None:
        self.maps: dict[str, LiveHeatmap] = {}
        self.dots: dict[str, LiveEmbedding] = {}
        super().__init__(**settings)

    def controls(self) -> dict[str, Any]:
        return {
            "row_level": slider("γ rows", 0, 20, 4),
            "column_level": slider("γ columns", 0, 20, 4),
            "alpha": alpha_slider(),
            "missing": missing_slider(),
        }

    @slow
    def orders(self, sweep: Any) -> Pair:
        return plots.leaf_order(sweep.row_distances()), plots.leaf_order(sweep.column_distances())

    def scale(self, sweep: Any, row_level: int, column_level: int) -> Any:
        """The solution at the γ sliders, each step of which doubles its γ: a look-up."""
        top = len(sweep.gamma_r) - 1, len(sweep.gamma_c) - 1
        self.widgets["row_level"].max, self.widgets["column_level"].max = top
        return sweep.at(min(row_level, top[0]), min(column_level, top[1]))

    def fusion(self, sweep: Any, scale: Any, row_level: int, column_level: int) -> str:
        gamma_r = sweep.gamma_r[min(row_level, len(sweep.gamma_r) - 1)]
        gamma_c = sweep.gamma_c[min(column_level, len(sweep.gamma_c) - 1)]
        n, p = int(scale.row_labels.max()) + 1, int(scale.column_labels.max()) + 1
        return (
            f"At γ_r = {gamma_r:.3g} and γ_c = {gamma_c:.3g}, U has {n:,} different "
            f"row{'s' * (n > 1)} and {p:,} different column{'s' * (p > 1)}."
        )

    def matrix(self, ax: Axes, whole: Any) -> Update:
        cells = self.maps["matrix"] = LiveHeatmap(ax, whole, title="X, with its gaps in gray")
        return lambda X, orders: cells.show(X, *orders)

    def smooth(self, ax: Axes, whole: Any) -> Update:
        cells = self.maps["smooth"] = LiveHeatmap(ax, whole, title="U, smoothed")
        return lambda scale, orders: cells.show(scale.U, *orders)

    def rows(self, ax: Axes, table: Any, row_colors: pd.Series | None) -> Update:
        dots = self.dots["rows"] = LiveEmbedding(ax, len(table.data), row_colors, title="rows")
        return lambda coordinates: dots.show(coordinates[0])

    def columns(self, ax: Axes, table: Any, column_colors: pd.Series | None) -> Update:
        n = table.data.shape[1]
        dots = self.dots["columns"] = LiveEmbedding(ax, n, column_colors, title="columns")
        return lambda coordinates: dots.show(coordinates[1])

    def hover_matrix(self, x: float, y: float) -> str:
        return self._about_cell("matrix", x, y)

    def hover_smooth(self, x: float, y: float) -> str:
        return self._about_cell("smooth", x, y)

    def hover_rows(self, x: float, y: float) -> str | None:
        return self._about_point("rows", x, y)

    def hover_columns(self, x: float, y: float) -> str | None:
        return self._about_point("columns", x, y)

    def _about_cell(self, panel: str, x: float, y: float) -> str:
        i, j = self.maps[panel].cell(x, y)
        data = self["table"].data
        value = "missing" if pd.isna(data.iat[i, j]) else f"{data.iat[i, j]:.6g}"
        if np.isnan(self["X"][i, j]) and value != "missing":
            value += " (hidden from the method)"
        smoothed = f"\nU: {self.maps[panel].values[i, j]:.4g}" if panel == "smooth" else ""
        return f"row: {data.index[i]}\ncolumn: {data.columns[j]}\nvalue: {value}{smoothed}"

    def _about_point(self, panel: str, x: float, y: float) -> str | None:
        i = self.nearest(panel, self.dots[panel].points, x, y)
        if i is None:
            return None
        table, axis = self["table"], ("rows", "columns").index(panel)
        notes = table[f"{panel[:-1]}_annotations"].iloc[i, :5]
        observed = 1 - np.isnan(self["X"].take(i, axis=axis)).mean()
        lines = [f"{name}: {value}" for name, value in notes.items()]
        return "\n".join([str(table.data.axes[axis][i]), *lines, f"{observed:.0%} observed"])
