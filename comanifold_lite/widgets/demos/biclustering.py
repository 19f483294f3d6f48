"""The demos of lesson 01."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage
from sklearn.metrics import adjusted_rand_score

from ... import datasets, plots
from ...model.steps import diffusion_map, euclidean
from ..controls import menu, slider
from ..demo import Demo
from ..live import LiveEmbedding, LiveHeatmap
from ..steps import Both, Update

ANNOTATIONS = {"speeches": "year", "senate": "party", "checkerboard": "cluster"}


def cut(tree: np.ndarray, k: int) -> np.ndarray:
    return fcluster(tree, k, "maxclust") - 1


def ward(X: np.ndarray, k: int) -> np.ndarray:
    return cut(linkage(X, "ward"), k)


def pooled(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """One column for each group of rows: their mean."""
    return pd.DataFrame(X).groupby(labels).mean().to_numpy().T


class Dendrograms(Demo):
    """A tree on each axis, and the blocks that two cuts make."""

    layout, height = ["tree"] * 3 + ["blocks"] * 2, 4.4
    controls = {
        "data": menu("data", ["lung100", "speeches", "senate"]),
        "noise": slider("added noise", 0.0, 4.0, 0.0, 0.25),
        "row_groups": slider("row groups", 1, 12, 2, telling=4),
        "column_groups": slider("column groups", 1, 12, 2, telling=3),
    }

    def table(self, data: str) -> Any:
        return getattr(datasets, data)().data.fillna(0)  # a missed vote is neither yea nor nay

    def X(self, table: Any, noise: float) -> np.ndarray:
        return np.random.default_rng(0).normal(table, noise * table.to_numpy().std())

    def trees(self, X: np.ndarray) -> Both:
        return linkage(X, "ward"), linkage(X.T, "ward")

    def U(self, X: np.ndarray, trees: Both, row_groups: int, column_groups: int) -> np.ndarray:
        rows, columns = cut(trees[0], row_groups), cut(trees[1], column_groups)
        return pooled(pooled(X, rows), columns)[np.ix_(rows, columns)]

    def explained(self, X: np.ndarray, U: np.ndarray) -> float:
        return 1 - np.var(X - U) / np.var(X)

    def tree(self, ax: Any, X: np.ndarray, trees: Both) -> Update:
        plots.clustermap(X, *trees, ax=ax, colorbar=False).set_ylabel("")
        left, top = ax.child_axes
        lines = left.axvline(0, color="C1"), top.axhline(0, color="C1")
        rows, columns = (np.append(tree[:, 2], 1.06 * tree[-1, 2])[::-1] for tree in trees)

        def update(row_groups: int, column_groups: int) -> Any:
            lines[0].set_xdata([rows[row_groups - 1 : row_groups + 1].mean()] * 2)
            lines[1].set_ydata([columns[column_groups - 1 : column_groups + 1].mean()] * 2)
            return lines

        return update

    def blocks(self, ax: Axes, X: np.ndarray, trees: Both) -> Update:
        self.cells = LiveHeatmap(ax, X, title="each block at its mean", colorbar=True)
        return lambda U: self.cells.show(U, *map(leaves_list, trees))

    def hover_tree(self, x: float, y: float) -> str:
        (i, j), table = self.cells.cell(x, y), self["table"]
        return f"row: {table.index[i]}\ncolumn: {table.columns[j]}"

    hover_blocks = hover_tree

    def caption(self, explained: float) -> str:
        return f"The blocks explain {explained:.0%} of the variance. Hover to read the labels."


class Coupling(Demo):
    """Clustering each axis alone, against letting each help the other."""

    layout = ["seen", "alone", "together"]
    controls = {
        "noise": slider("noise", 0.0, 8.0, 1.0, 0.5, telling=4.5),
        "rounds": slider("rounds", 0, 5, 3),
    }
    clean = datasets.checkerboard(150, 150, 4, 3, noise=0)
    caption = (
        "The two right panels show the matrix without its noise, sorted by the groups that "
        "were found. Each stripe is a row or column in the wrong group."
    )

    def X(self, noise: float) -> np.ndarray:
        return datasets.checkerboard(150, 150, 4, 3, noise=noise).data.to_numpy()

    def apart(self, X: np.ndarray) -> Both:
        return ward(X, 4), ward(X.T, 3)

    def coupled(self, X: np.ndarray, apart: Both, rounds: int) -> Both:
        rows, columns = apart
        for _ in range(rounds):
            rows = ward(pooled(X.T, columns), 4)
            columns = ward(pooled(X, rows), 3)
        return rows, columns

    def score(self, labels: Both) -> float:
        return adjusted_rand_score(self.clean.row_annotations["cluster"], labels[0])

    def seen(self, ax: Axes, X: np.ndarray) -> None:
        LiveHeatmap(ax, X, title="what both methods see")

    def alone(self, ax: Axes, apart: Both, name: str = "each axis alone") -> None:
        cells = LiveHeatmap(ax, self.clean.data, title=f"{name}: row ARI {self.score(apart):.2f}")
        cells.show(self.clean.data, *(np.argsort(labels, kind="stable") for labels in apart))

    def together(self, ax: Axes, coupled: Both) -> None:
        self.alone(ax, coupled, "taking turns")


class Continuum(Demo):
    """Clusters beside coordinates."""

    layout, height = ["clusters", "known"], 4.0
    controls = {
        "data": menu("data", ANNOTATIONS.keys()),
        "groups": slider("groups", 1, 10, 3, telling=6),
    }

    def table(self, data: str) -> Any:
        return getattr(datasets, data)()

    def points(self, table: Any) -> np.ndarray:
        return diffusion_map(euclidean(table.data.fillna(0).to_numpy()), 2).coordinates

    def clusters(self, ax: Axes, table: Any, points: np.ndarray) -> Update:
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

    hover_clusters = hover_known
