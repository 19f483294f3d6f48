"""Lesson 01: clustering each axis alone, against letting each help the other."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score

from ... import datasets
from ..controls import slider
from ..demo import Demo
from ..live import LiveHeatmap
from ..steps import Pair, Update

SHAPE = 150, 150, 4, 3


def ward(X: np.ndarray, k: int) -> np.ndarray:
    return hierarchy.fcluster(hierarchy.linkage(X, "ward"), k, "maxclust") - 1


def pooled(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """One row for each group of rows: their mean."""
    return pd.DataFrame(X).groupby(labels).mean().to_numpy()


class Coupling(Demo):
    """The settings are `noise` and `rounds`."""

    layout = ["seen", "alone", "together"]
    telling = {"noise": 4.5}

    def controls(self) -> dict[str, Any]:
        self.clean = datasets.checkerboard(*SHAPE, noise=0)
        return {"noise": slider("noise", 0.0, 8.0, 1.0, 0.5), "rounds": slider("rounds", 0, 5, 3)}

    def X(self, noise: float) -> np.ndarray:
        return datasets.checkerboard(*SHAPE, noise=noise).data.to_numpy()

    def apart(self, X: np.ndarray) -> Pair:
        return ward(X, 4), ward(X.T, 3)

    def coupled(self, X: np.ndarray, apart: Pair, rounds: int) -> Pair:
        rows, columns = apart
        for _ in range(rounds):
            rows = ward(pooled(X.T, columns).T, 4)
            columns = ward(pooled(X, rows).T, 3)
        return rows, columns

    def score(self, labels: Pair) -> float:
        return adjusted_rand_score(self.clean.row_annotations["cluster"], labels[0])

    def seen(self, ax: Axes, X: np.ndarray) -> None:
        LiveHeatmap(ax, X, title="what both methods see")

    def alone(self, ax: Axes) -> Update:
        show = self._sorted(ax, "each axis alone")
        return lambda apart: show(apart)

    def together(self, ax: Axes) -> Update:
        show = self._sorted(ax, "taking turns")
        return lambda coupled: show(coupled)

    def _sorted(self, ax: Axes, name: str) -> Update:
        cells = LiveHeatmap(ax, self.clean.data, title=name)

        def show(labels: Pair) -> Any:
            ax.set_title(f"{name}: row ARI {self.score(labels):.2f}")
            return cells.show(
                self.clean.data, *(np.argsort(each, kind="stable") for each in labels)
            )

        return show

    def caption(self) -> str:
        return (
            "The two right panels show the matrix without its noise, sorted by the groups that "
            "were found. Each stripe is a row or column in the wrong group."
        )
