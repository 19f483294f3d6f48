"""Lesson 02: two shapes in space, and the matrix of distances between them."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ... import datasets
from ...course.patterns import PATTERNS, hide_by
from ..controls import menu, missing_slider, slider
from ..demo import Demo
from ..live import LiveHeatmap
from ..steps import Update


class Helix(Demo):
    """The settings are `row`, `missing` and `pattern`. Drag the left panel to turn it."""

    layout = ["space", "matrix"]
    telling = {"missing": 0.9}
    three_d = ("space",)
    height = 4.2

    def controls(self) -> dict[str, Any]:
        self.table = datasets.helix()
        return {
            "row": slider("row", 0, 188, 90),
            "missing": missing_slider(0.0),
            "pattern": menu("pattern", PATTERNS),
        }

    def X(self, missing: float, pattern: str) -> np.ndarray:
        return hide_by(self.table.data, missing, pattern)

    def space(self, ax: Any) -> Update:
        y, z = self.table.row_coordinates, self.table.column_coordinates
        ax.plot(*y.T, color="#222222")
        ax.set(xticks=[], yticks=[], zticks=[], title="rows on a helix, columns on a plane")
        ax.set_box_aspect((2.5, 5, 5), zoom=1.05)
        ax.view_init(elev=25, azim=-15)

        def update(X: np.ndarray, row: int) -> None:
            seen = z[~np.isnan(X[row])]
            rays = np.stack([seen, 0 * seen + y[row], np.nan * seen], axis=1).reshape(-1, 3)
            ax.plot(*rays.T, color="C1", alpha=0.3, linewidth=0.4)
            ax.plot(*z.T, ".", color="#b0b0b0", markersize=3)
            ax.plot(*seen.T, ".", color="C0", markersize=4)
            ax.plot(*y[[row]].T, "o", color="C1")

        return update

    def matrix(self, ax: Axes) -> Update:
        cells = LiveHeatmap(ax, self.table.data, title="distances, gaps in gray", colorbar=True)

        def update(X: np.ndarray, row: int) -> Any:
            ax.axhline(row, color="C1")
            return cells.show(X)

        return update

    def caption(self, X: np.ndarray, row: int) -> str:
        return (
            f"Row {row} holds {np.sum(~np.isnan(X[row]))} of its 300 distances: one for each ray."
        )
