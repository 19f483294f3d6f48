"""Lesson 01: clusters beside coordinates."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ... import datasets
from ...model.estimator import CoManifold
from ..controls import menu, slider
from ..demo import Demo
from ..live import LiveEmbedding
from ..steps import Update
from .coupling import ward

ANNOTATIONS = {"speeches": "year", "senate": "party", "checkerboard": "cluster"}


class Continuum(Demo):
    """The settings are `data` and `groups`."""

    layout = ["cut", "known"]
    height = 4.0
    telling = {"groups": 6}

    def controls(self) -> dict[str, Any]:
        return {"data": menu("data", list(ANNOTATIONS)), "groups": slider("groups", 1, 10, 3)}

    def table(self, data: str) -> Any:
        return getattr(datasets, data)()

    def points(self, table: Any) -> np.ndarray:
        return CoManifold(2).fit_transform(table.data.fillna(0).to_numpy())

    def cut(self, ax: Axes, table: Any, points: np.ndarray) -> Update:
        dots = LiveEmbedding(ax, len(points), title="rows, colored by the dendrogram's cut")
        shown, X = dots.show(points), table.data.fillna(0)
        return lambda groups: shown.set(color=[f"C{g}" for g in ward(X, groups)]) and shown

    def known(self, ax: Axes, table: Any, points: np.ndarray, data: str) -> None:
        name = ANNOTATIONS[data]
        self.dots = LiveEmbedding(ax, len(points), table.row_annotations[name], title=f"by {name}")
        self.dots.show(points)

    def hover_known(self, x: float, y: float) -> str | None:
        i = self.dots.nearest(x, y)
        return None if i is None else str(self["table"].data.index[i])

    hover_cut = hover_known
