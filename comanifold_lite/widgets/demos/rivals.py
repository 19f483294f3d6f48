"""Lesson 07: linear or not, coupled or not, as more goes missing."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ... import datasets
from ...comparison import METHODS, cluster_score, neighbor_recall
from ...model.inputs import hide
from ...runtime import check_stop
from ..controls import menu, missing_slider
from ..demo import Demo
from ..live import LiveEmbedding
from ..steps import Update, slow

KINDS = {
    "NLPCA": "nonlinear, uncoupled",
    "FRPCAG γ=1": "linear, coupled",
    "DM-missing": "nonlinear, uncoupled",
    "co-manifold": "nonlinear, coupled",
}
VIEWS = {  # the data set, whether to embed its columns, and the annotation that colors them
    "linkage rows": ("linkage", False, "cluster"),
    "helix rows": ("helix", False, "t"),
    "helix columns": ("helix", True, "x"),
    "lung100 samples": ("lung100", True, "subtype"),
}
BEST: dict[str, dict[str, dict[str, Any]]] = {  # where a rival does better than by default
    "helix": {"NLPCA": {"steps": 1500}},
    "lung100": {"FRPCAG γ=1": {"weighted": True}},
}


class Rivals(Demo):
    """The settings are `data` and `missing`."""

    layout = ["nlpca", "frpcag", "dm_missing", "comanifold"]
    telling = {"data": "helix columns", "missing": 0.9}
    height = 3.0

    def controls(self) -> dict[str, Any]:
        return {"data": menu("data", list(VIEWS)), "missing": missing_slider()}

    def case(self, data: str) -> tuple[np.ndarray, Any, Any]:
        name, columns, color = VIEWS[data]
        table, axis = getattr(datasets, name)(), "column" if columns else "row"
        X = table.data.to_numpy()
        return (
            X.T if columns else X,
            table[f"{axis}_annotations"][color],
            table[f"{axis}_coordinates"],
        )

    @slow
    def found(self, data: str, case: tuple, missing: float) -> dict[str, tuple[np.ndarray, str]]:
        (whole, colors, truth), results = case, {}
        X, classes = hide(whole, missing), colors.dtype.kind != "f"
        best = BEST.get(VIEWS[data][0], {})
        for name in KINDS:
            check_stop(self.stop)
            Z = METHODS[name](X, colors.nunique() if classes else 3, **best.get(name, {}))
            score = cluster_score(Z, colors) if classes else neighbor_recall(Z, truth)
            results[name] = Z, f"{'ARI' if classes else 'recall'} {score:.2f}"
        return results

    def nlpca(self, ax: Axes, case: tuple) -> Update:
        return _panel(ax, case, "NLPCA")

    def frpcag(self, ax: Axes, case: tuple) -> Update:
        return _panel(ax, case, "FRPCAG γ=1")

    def dm_missing(self, ax: Axes, case: tuple) -> Update:
        return _panel(ax, case, "DM-missing")

    def comanifold(self, ax: Axes, case: tuple) -> Update:
        return _panel(ax, case, "co-manifold")

    def caption(self) -> str:
        return (
            "One mask, the same for all four. Each score uses more coordinates than the two shown. "
            "Each rival has the setting that suits the data: on the helix, NLPCA takes 1,500 steps."
        )


def _panel(ax: Axes, case: tuple, name: str) -> Update:
    dots = LiveEmbedding(ax, len(case[0]), case[1], title=name, legend=False)
    ax.set(xlabel=KINDS[name], ylabel="")

    def update(found: dict[str, tuple[np.ndarray, str]]) -> Any:
        ax.set_title(f"{name}: {found[name][1]}")
        return dots.show(found[name][0])

    return update
