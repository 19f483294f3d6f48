"""Lesson 03: convex biclustering of a checkerboard, with the path of each axis as a tree."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from ... import datasets, plots
from ...model.steps import convex_bicluster, neighbor_graph
from ..controls import log_slider, slider
from ..demo import Demo
from ..live import LiveHeatmap
from ..steps import Pair, Update
from ..words import groups

LOW, HIGH = 0.1, 100
GAMMAS = np.geomspace(LOW, HIGH, 25)


class ConvexPath(Demo):
    """The settings are `gamma_r`, `gamma_c` and `neighbors`."""

    layout = ["smooth", "row_tree", "column_tree", "gap"]
    telling = {"gamma_r": 1, "gamma_c": 1}
    height = 3.3

    def controls(self) -> dict[str, Any]:
        self.X = datasets.checkerboard(24, 18, noise=0.8, shuffle=False).data.to_numpy()
        return {
            "gamma_r": log_slider("γ rows", LOW, HIGH, LOW, 24),
            "gamma_c": log_slider("γ columns", LOW, HIGH, LOW, 24),
            "neighbors": slider("neighbors", 1, 17, 4),
        }

    def edges(self, neighbors: int) -> Pair:
        return neighbor_graph(self.X, neighbors), neighbor_graph(self.X.T, neighbors)

    def result(self, edges: Pair, gamma_r: float, gamma_c: float) -> Any:
        return convex_bicluster(self.X, edges[0], gamma_r, edges[1], gamma_c)

    def row_path(self, edges: Pair, gamma_c: float) -> np.ndarray:
        return _tree([self.result(edges, gamma, gamma_c).row_labels for gamma in GAMMAS])

    def column_path(self, edges: Pair, gamma_r: float) -> np.ndarray:
        return _tree([self.result(edges, gamma_r, gamma).column_labels for gamma in GAMMAS])

    def smooth(self, ax: Axes) -> Update:
        cells = LiveHeatmap(ax, self.X, title="U")
        return lambda result: cells.show(result.U)

    def row_tree(self, ax: Axes) -> Update:
        show = _tree_panel(ax, "rows", r"$\gamma_r$")
        return lambda row_path, gamma_r: show(row_path, gamma_r)

    def column_tree(self, ax: Axes) -> Update:
        show = _tree_panel(ax, "columns", r"$\gamma_c$")
        return lambda column_path, gamma_c: show(column_path, gamma_c)

    def gap(self, ax: Axes) -> Update:
        ax.set(
            yscale="log",
            ylim=(1e-8, 10),
            xlim=(0, 25),
            xlabel="progress of the solver",
            title="duality gap",
        )
        ax.axhline(1e-6, color="#555555", linestyle=":")
        (line,) = ax.plot([], [], ".-")

        def update(result: Any) -> Any:
            line.set_data(1 + np.arange(len(result.gaps)), np.maximum(result.gaps, 1e-8))
            return line

        return update

    def caption(self, result: Any) -> str:
        return f"U has {groups(result)}. The truth has 4 and 3."


def _tree(path: list[np.ndarray]) -> np.ndarray:
    """A linkage in which two items join at the step of GAMMAS from which they stay fused."""
    apart = np.array([pdist(labels[:, None]) > 0 for labels in path])
    return hierarchy.linkage((apart * np.arange(1.0, len(path) + 1)[:, None]).max(axis=0))


def _tree_panel(ax: Axes, title: str, label: str) -> Update:
    def height(gamma: Any) -> Any:
        return np.log(gamma / LOW) / np.log(GAMMAS[1] / LOW)

    def show(tree: np.ndarray, gamma: float) -> None:
        plots.dendrogram(tree, ax=ax, cut=height(gamma) + 0.5)
        ax.set(ylim=(0, len(GAMMAS) + 1), ylabel=label, title=f"when the {title} fuse")

    ticks = np.array([0.1, 1, 10, 100])
    ax.set_yticks(height(ticks), [f"{tick:g}" for tick in ticks])
    return show
