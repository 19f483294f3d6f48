"""Lesson 01: a tree on each axis, and the blocks that two cuts make."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.cluster import hierarchy

from ... import datasets, plots
from ..controls import menu, slider
from ..demo import Demo
from ..live import LiveHeatmap
from ..steps import Pair, Update
from .coupling import pooled


class Dendrograms(Demo):
    """The settings are `data`, `noise`, `row_groups` and `column_groups`."""

    layout = ["tree"] * 3 + ["blocks"] * 2
    telling = {"row_groups": 4, "column_groups": 3}
    height = 4.4

    def controls(self) -> dict[str, Any]:
        return {
            "data": menu("data", ["lung100", "speeches", "senate"]),
            "noise": slider("added noise", 0.0, 4.0, 0.0, 0.25),
            "row_groups": slider("row groups", 1, 12, 2),
            "column_groups": slider("column groups", 1, 12, 2),
        }

    def table(self, data: str) -> Any:
        return getattr(datasets, data)().data.fillna(0)  # a missed vote is neither yea nor nay

    def X(self, table: Any, noise: float) -> np.ndarray:
        X = table.to_numpy()
        return X + np.random.default_rng(0).normal(0, noise * X.std(), X.shape)

    def trees(self, X: np.ndarray) -> Pair:
        return hierarchy.linkage(X, "ward"), hierarchy.linkage(X.T, "ward")

    def groups(self, row_groups: int, column_groups: int) -> Pair:
        return row_groups, column_groups

    def U(self, X: np.ndarray, trees: Pair, groups: Pair) -> np.ndarray:
        pairs = zip(trees, groups, strict=True)
        rows, columns = (hierarchy.fcluster(tree, k, "maxclust") - 1 for tree, k in pairs)
        return pooled(pooled(X, rows).T, columns).T[np.ix_(rows, columns)]

    def explained(self, X: np.ndarray, U: np.ndarray) -> float:
        return 1 - np.var(X - U) / np.var(X)

    def tree(self, ax: Any, X: np.ndarray, trees: Pair) -> Update:
        plots.clustermap(X, *trees, ax=ax, colorbar=False)
        ax.set_ylabel("")
        left, top = ax.child_axes
        lines = left.axvline(0, color=plots.PALETTE[1]), top.axhline(0, color=plots.PALETTE[1])

        def update(groups: Pair) -> Any:
            heights = [np.append(tree[:, 2], 1.06 * tree[-1, 2]) for tree in trees]
            x, y = (h[[-k - 1, -k]].mean() for h, k in zip(heights, groups, strict=True))
            lines[0].set_xdata([x, x])
            lines[1].set_ydata([y, y])
            return lines

        return update

    def blocks(self, ax: Axes, X: np.ndarray, trees: Pair) -> Update:
        self.cells = LiveHeatmap(ax, X, title="each block at its mean", colorbar=True)
        orders = [hierarchy.leaves_list(tree) for tree in trees]
        return lambda U: self.cells.show(U, *orders)

    def hover_tree(self, x: float, y: float) -> str:
        (i, j), table = self.cells.cell(x, y), self["table"]
        return f"row: {table.index[i]}\ncolumn: {table.columns[j]}"

    hover_blocks = hover_tree

    def caption(self, explained: float) -> str:
        return f"The blocks explain {explained:.0%} of the variance. Hover to read the labels."
