"""The whole method at a glance, on any of the shipped data sets."""

from typing import Any

import numpy as np
import pandas as pd

from ... import datasets
from ...model import steps
from ...model.inputs import hide
from ...model.steps import diffusion_map
from ...runtime import computing
from ..controls import menu
from ..steps import slow
from ..views import Pair, Views

# What the rows and columns of each data set are, and the annotations that color them.
DATA = {
    "lung100": ("genes × tissue samples", None, "subtype"),
    "senate": ("senators × votes", "party", None),
    "speeches": ("presidents × words", "year", None),
    "helix": ("points on a helix × points on a plane", "t", "x"),
    "linkage": ("points in three clouds × points on a plane", "cluster", None),
    "checkerboard": ("shuffled blocks with noise", "cluster", "cluster"),
}


class Tour(Views):
    """The matrix, its smoothing at one scale and both embeddings.

    The settings are `data`, `row_level`, `column_level`, `alpha` and `missing`.
    """

    layout = [["matrix", "smooth", "rows", "columns"]]
    row_height = 3.5

    def controls(self) -> dict[str, Any]:
        return super().controls() | {"data": menu("data", list(DATA))}

    def table(self, data: str) -> Any:
        return getattr(datasets, data)()

    def whole(self, table: Any) -> np.ndarray:
        return table.data.to_numpy(float)

    def X(self, whole: np.ndarray, missing: float) -> np.ndarray:
        return hide(whole, missing)

    @slow
    def sweep(self, X: np.ndarray) -> Any:
        return steps.sweep(X, stop=self.stop)

    def coordinates(self, sweep: Any, alpha: float) -> Pair:
        with computing():  # once for all four calls
            rows, columns = sweep.row_distances(alpha), sweep.column_distances(alpha)
            return diffusion_map(rows, 2).coordinates, diffusion_map(columns, 2).coordinates

    def row_colors(self, table: Any, data: str) -> pd.Series | None:
        return table.row_annotations.get(DATA[data][1])

    def column_colors(self, table: Any, data: str) -> pd.Series | None:
        return table.column_annotations.get(DATA[data][2])

    def caption(self, data: str, X: np.ndarray, fusion: str) -> str:
        return f"{DATA[data][0].capitalize()}, {np.isnan(X).mean():.0%} missing. {fusion}"
