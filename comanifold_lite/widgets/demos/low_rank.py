"""Lesson 09: a fill of low rank, and how it overfits."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ... import datasets, plots
from ...model.inputs import hide
from ...model.steps import euclidean
from ...runtime import check_stop
from ..controls import log_slider, missing_slider, slider
from ..demo import Demo
from ..live import LiveHeatmap
from ..steps import Update, slow

RANKS, ROUNDS = range(1, 16), 15


def alternate(X: np.ndarray, rank: int, ridge: float) -> np.ndarray:
    """A Bᵀ, where A and B take turns to minimize ‖P_Θ(X − A Bᵀ)‖² + ridge (‖A‖² + ‖B‖²)."""
    observed, zeroed = 1.0 - np.isnan(X), np.nan_to_num(X)

    def best(mask: np.ndarray, values: np.ndarray, other: np.ndarray) -> np.ndarray:
        products = (other[:, :, None] * other[:, None]).reshape(len(other), -1)
        grams = (mask @ products).reshape(-1, rank, rank) + ridge * np.eye(rank)
        return np.linalg.solve(grams, (values @ other)[..., None])[..., 0]

    B = np.linalg.svd(zeroed, full_matrices=False)[2][:rank].T
    for _ in range(ROUNDS):
        A = best(observed, zeroed, B)
        B = best(observed.T, zeroed.T, A)
    return A @ B.T


class LowRank(Demo):
    """The settings are `rank`, `ridge` and `missing`. The hidden entries are the held-out ones."""

    layout = ["data", "fill", "curves"]
    telling = {"rank": 10}
    height = 3.9

    def controls(self) -> dict[str, Any]:
        self.whole = datasets.lung100().data.to_numpy()
        self.orders = [plots.leaf_order(euclidean(X)) for X in (self.whole, self.whole.T)]
        return {
            "rank": slider("rank", 1, len(RANKS)),
            "ridge": log_slider("ridge", 0.01, 100, 0.1, steps=16),
            "missing": missing_slider(0.6, low=0.1),
        }

    def X(self, missing: float) -> np.ndarray:
        return hide(self.whole, missing)

    @slow
    def fits(self, X: np.ndarray, ridge: float) -> np.ndarray:
        fits = []
        for rank in RANKS:
            check_stop(self.stop)
            fits.append(alternate(X, rank, ridge))
        return np.array(fits)

    def errors(self, X: np.ndarray, fits: np.ndarray) -> np.ndarray:
        """For each rank, the RMS error on the observed entries and on the held-out ones."""
        squares, gaps = (fits - self.whole) ** 2, np.isnan(X)
        return np.sqrt([squares[:, where].mean(axis=1) for where in (~gaps, gaps)]).T

    def data(self, ax: Axes) -> Update:
        cells = LiveHeatmap(ax, self.whole, title="X, with held-out entries in gray")
        return lambda X: cells.show(X, *self.orders)

    def fill(self, ax: Axes) -> Update:
        cells = LiveHeatmap(ax, self.whole, title="the low-rank fit")
        return lambda fits, rank: cells.show(fits[rank - 1], *self.orders)

    def curves(self, ax: Axes) -> Update:
        lines = ax.plot([], [], ".-", label="observed") + ax.plot([], [], "s-", label="held out")
        lines[1].set_markersize(3)
        ax.axhline(self.whole.std(), color="#555555", linestyle=":", label="all zeros")
        ax.set(xlim=(0.5, 15.5), xticks=[1, 5, 10, 15], xlabel="rank", title="RMS error")
        ax.legend()

        def update(errors: np.ndarray, rank: int) -> Any:
            for line, curve in zip(lines, errors.T, strict=True):
                line.set_data(RANKS, curve)
            ax.set_ylim(0, max(3, np.ceil(errors.max())))
            ax.plot([rank] * 2, errors[rank - 1], "o", color="#222222", fillstyle="none", ms=10)
            return lines

        return update

    def caption(self, errors: np.ndarray, rank: int) -> str:
        observed, held_out = errors[rank - 1]
        return (
            f"Rank {rank} misses the observed entries by {observed:.2f} and the held-out ones by "
            f"{held_out:.2f}. The held-out error is least at rank {errors[:, 1].argmin() + 1}."
        )
