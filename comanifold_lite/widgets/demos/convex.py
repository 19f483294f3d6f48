"""The demos of lesson 03."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from ... import datasets, plots
from ...model.steps import convex_bicluster, neighbor_graph
from ..controls import Control, groups, log_slider, menu, number, slider
from ..demo import Demo
from ..live import LiveHeatmap
from ..steps import Both, Update

GAMMAS, FORKS = np.geomspace(0.01, 100, 41), np.geomspace(0.1, 100, 25)
CENTERS = np.array([[0, 0], [4, 0.5], [1.5, 3.5]]).repeat(8, axis=0)
POINTS = CENTERS + np.random.default_rng(3).normal(0, 0.45, CENTERS.shape)


class Fusion(Demo):
    """Points in the plane, pulled together along the edges of a graph."""

    layout, height = ["plane", "count"], 4.0
    controls = {
        "level": Control("γ", list(range(len(GAMMAS))), 0, lambda i: number(GAMMAS[i]), telling=20),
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
        ax.plot(*POINTS[edges].T, color="#cccccc", linewidth=0.6)
        ax.plot(*POINTS.T, "ko", fillstyle="none", label="rows of X")
        ax.set(aspect="equal", xlabel="column 0", ylabel="column 1", title="the rows, as points")
        trails = np.array([result.U.T for result in path]).swapaxes(0, 1)

        def update(level: int) -> None:
            ax.plot(*trails[:, : level + 1], "C0", linewidth=1)
            ax.plot(*trails[:, level], "C1o", label="rows of U")

        return update

    def count(self, ax: Axes, counts: list[int]) -> Update:
        ax.semilogx(GAMMAS, counts, drawstyle="steps-mid")
        ax.set(xlabel="γ", ylabel="different rows in U", yticks=[1, 3, 12, 24])
        return lambda level: (
            ax.plot(GAMMAS[level], counts[level], "C1o"),
            ax.set_title(f"clusters: {counts[level]}"),
        )


class ConvexPath(Demo):
    """Convex biclustering of a checkerboard, with the path of each axis as a tree."""

    layout, height = ["smooth", "row_tree", "column_tree", "gap"], 3.3
    controls = {
        "gamma_r": log_slider("γ rows", 0.1, 100, 0.1, steps=24, telling=1),
        "gamma_c": log_slider("γ columns", 0.1, 100, 0.1, steps=24, telling=1),
        "neighbors": slider("neighbors", 1, 17, 4),
    }
    X = datasets.checkerboard(24, 18, noise=0.8, shuffle=False).data.to_numpy()

    def edges(self, neighbors: int) -> Both:
        return neighbor_graph(self.X, neighbors), neighbor_graph(self.X.T, neighbors)

    def result(self, edges: Both, gamma_r: float, gamma_c: float) -> Any:
        return convex_bicluster(self.X, edges[0], gamma_r, edges[1], gamma_c)

    def row_path(self, edges: Both, gamma_c: float) -> np.ndarray:
        return _tree([self.result(edges, gamma, gamma_c).row_labels for gamma in FORKS])

    def column_path(self, edges: Both, gamma_r: float) -> np.ndarray:
        return _tree([self.result(edges, gamma_r, gamma).column_labels for gamma in FORKS])

    def smooth(self, ax: Axes) -> Update:
        cells = LiveHeatmap(ax, self.X, title="U")
        return lambda result: cells.show(result.U)

    def row_tree(self, ax: Axes) -> Update:
        return lambda row_path, gamma_r: _draw_tree(ax, row_path, gamma_r, "rows")

    def column_tree(self, ax: Axes) -> Update:
        return lambda column_path, gamma_c: _draw_tree(ax, column_path, gamma_c, "columns")

    def gap(self, ax: Axes) -> Update:
        ax.set(yscale="log", ylim=(1e-8, 10), title="duality gap")
        ax.set(xlim=(-1, 25), xlabel="progress of the solver")
        ax.axhline(1e-6, color="#555555", linestyle=":")
        return lambda result: ax.plot(np.maximum(result.gaps, 1e-8), "C0.-")

    def caption(self, result: Any) -> str:
        return f"U has {groups(result)}. The truth has 4 and 3."


def _tree(path: list[np.ndarray]) -> np.ndarray:
    """A linkage in which two items join at the step of FORKS from which they stay fused."""
    apart = np.array([pdist(labels[:, None]) > 0 for labels in path])
    return linkage((apart * np.arange(1.0, len(path) + 1)[:, None]).max(axis=0))


def _draw_tree(ax: Axes, tree: np.ndarray, gamma: float, items: str) -> None:
    plots.dendrogram(tree, ax=ax, cut=np.log(gamma / FORKS[0]) / np.log(FORKS[1] / FORKS[0]) + 0.5)
    ax.set(ylim=(0, len(FORKS) + 1), ylabel=f"γ {items}", title=f"when the {items} fuse")
    ax.set_yticks(range(0, len(FORKS), 8), [f"{tick:g}" for tick in FORKS[::8]])
