"""Lesson 03: points in the plane, pulled together along the edges of a graph."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from ...model.steps import convex_bicluster, neighbor_graph
from ..controls import menu, slider
from ..demo import Demo
from ..steps import Update

GAMMAS = np.geomspace(0.01, 100, 41)
CENTERS = np.array([[0, 0], [4, 0.5], [1.5, 3.5]]).repeat(8, axis=0)
POINTS = CENTERS + np.random.default_rng(3).normal(0, 0.45, CENTERS.shape)


class Fusion(Demo):
    """The settings are `level`, which picks γ, `neighbors` and `weights`."""

    layout = ["plane", "count"]
    telling = {"level": 20}
    height = 4.0

    def controls(self) -> dict[str, Any]:
        return {
            "level": slider("γ (step)", 0, len(GAMMAS) - 1, 0),
            "neighbors": slider("neighbors", 1, 23, 4),
            "weights": menu("weights", ["all 1", "exp(−distance²/4)"]),
        }

    def edges(self, neighbors: int) -> np.ndarray:
        return neighbor_graph(POINTS, neighbors)

    def path(self, edges: np.ndarray, weights: str) -> list[Any]:
        squares = np.sum(np.diff(POINTS[edges], axis=1) ** 2, axis=(1, 2))
        w = 1 if weights == "all 1" else np.exp(-squares / 4)
        return [convex_bicluster(POINTS, edges, gamma * w, [], []) for gamma in GAMMAS]

    def counts(self, path: list[Any]) -> list[int]:
        return [result.row_labels.max() + 1 for result in path]

    def plane(self, ax: Axes, edges: np.ndarray, path: list[Any]) -> Update:
        ax.add_collection(LineCollection(list(POINTS[edges]), colors="#dddddd", linewidths=0.6))
        ax.plot(*POINTS.T, "o", color="#222222", fillstyle="none", label="rows of X")
        (dots,) = ax.plot(*POINTS.T, "o", color="C1", label="rows of U", zorder=3)
        ax.set(aspect="equal", xlabel="column 0", ylabel="column 1", title="γ")
        ax.legend()
        trails = np.array([result.U for result in path])

        def update(level: int) -> Any:
            lines = list(trails[: level + 1].swapaxes(0, 1))
            ax.add_collection(LineCollection(lines, colors="C0", linewidths=1), autolim=False)
            dots.set_data(*trails[level].T)
            ax.set_title(f"γ = {GAMMAS[level]:.3g}")
            return dots

        return update

    def count(self, ax: Axes, counts: list[int]) -> Update:
        ax.semilogx(GAMMAS, counts, drawstyle="steps-mid")
        ax.set(xlabel="γ", ylabel="different rows in U", yticks=[1, 3, 12, 24], title="clusters")

        def update(level: int) -> None:
            ax.plot(GAMMAS[level], counts[level], "o", color="C1", scalex=False, scaley=False)
            ax.set_title(f"clusters: {counts[level]}")

        return update
