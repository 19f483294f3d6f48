"""The demos of lessons 02 and 09."""

from functools import partialmethod
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics.pairwise import nan_euclidean_distances

from ... import datasets, plots
from ...course.patterns import PATTERNS, hide_by
from ...runtime import check_stop
from ..controls import log_slider, menu, missing_slider, slider
from ..demo import Demo
from ..live import LiveHeatmap
from ..steps import Update, slow

HELIX, LUNG = datasets.helix(), datasets.lung100().data.to_numpy()
RANKS = range(1, 16)


class Helix(Demo):
    """Two shapes in space, and the matrix of distances between them."""

    layout, three_d, height = ["space", "matrix"], ("space",), 4.2
    controls = {
        "row": slider("row", 0, 188, 90),
        "missing": missing_slider(0.0, telling=0.9),
        "pattern": menu("pattern", PATTERNS),
    }

    def X(self, missing: float, pattern: str) -> np.ndarray:
        return hide_by(HELIX.data, missing, pattern)

    def space(self, ax: Any) -> Update:
        y, z = HELIX.row_coordinates, HELIX.column_coordinates
        ax.plot(*y.T, color="#222222")
        ax.plot(*z.T, ".", color=plots.GAP_COLOR, markersize=3)
        ax.set(xticks=[], yticks=[], zticks=[], title="rows on a helix, columns on a plane")
        ax.set_box_aspect((2.5, 5, 5), zoom=1.05)
        ax.view_init(elev=25, azim=-15)

        def update(X: np.ndarray, row: int) -> None:
            seen = z[~np.isnan(X[row])]
            rays = np.stack([seen, 0 * seen + y[row], np.nan * seen], axis=1).reshape(-1, 3)
            ax.plot(*rays.T, "C1", alpha=0.3, linewidth=0.4)
            ax.plot(*seen.T, "C0.", markersize=4)
            ax.plot(*y[[row]].T, "C1o")

        return update

    def matrix(self, ax: Axes) -> Update:
        cells = LiveHeatmap(ax, HELIX.data, title="distances, gaps in gray", colorbar=True)
        return lambda X, row: (cells.show(X), ax.axhline(row, color="C1"))

    def caption(self, X: np.ndarray, row: int) -> str:
        return (
            f"Row {row} holds {np.sum(~np.isnan(X[row]))} of its 300 distances: one for each ray."
        )


class Fills(Demo):
    """Three quick ways to get distances despite gaps, and how each breaks."""

    layout = ["zero", "mean", "shared"]
    controls = {
        "data": menu("data", ["helix", "lung100 samples"]),
        "missing": missing_slider(0.0, high=0.95, telling=0.5),
        "pattern": menu("pattern", PATTERNS),
    }

    def whole(self, data: str) -> np.ndarray:
        return HELIX.data.to_numpy() if data == "helix" else LUNG.T

    def true(self, whole: np.ndarray) -> np.ndarray:
        return pdist(whole)

    def estimates(self, whole: np.ndarray, missing: float, pattern: str) -> list[np.ndarray]:
        X = hide_by(whole, missing, pattern)
        means = np.nansum(X, axis=0) / np.maximum(np.sum(~np.isnan(X), axis=0), 1)
        filled = [pdist(np.where(np.isnan(X), fill, X)) for fill in (0, means)]
        return [*filled, squareform(nan_euclidean_distances(X), checks=False)]

    def zero(self, ax: Axes, true: np.ndarray, which: int = 0) -> Update:
        ax.axline((0, 0), slope=1, color="#222222", linewidth=1)
        ax.set(xlim=(0, 1.05), xlabel="true distance, as a share of the largest", ylabel="estimate")
        ax.set(ylim=(0, 1.4), title=("zero fill", "mean fill", "shared entries")[which])
        some, top = slice(None, None, len(true) // 1500), true.max()
        return lambda estimates: ax.plot(
            true[some] / top, estimates[which][some] / top, f"C{which}.", markersize=3, alpha=0.4
        )

    mean, shared = partialmethod(zero, which=1), partialmethod(zero, which=2)

    def caption(self, estimates: list[np.ndarray]) -> str:
        return (
            "Each dot is a pair of rows, and a right estimate lies on the line. On the right, "
            f"{np.isnan(estimates[2]).mean():.0%} of the pairs share no entry, and so have no dot."
        )


def alternate(X: np.ndarray, rank: int, ridge: float, rounds: int = 15) -> np.ndarray:
    """A Bᵀ, where A and B take turns to minimize ‖P_Θ(X − A Bᵀ)‖² + ridge (‖A‖² + ‖B‖²)."""
    observed, zeroed = 1.0 - np.isnan(X), np.nan_to_num(X)

    def best(mask: np.ndarray, values: np.ndarray, other: np.ndarray) -> np.ndarray:
        grams = np.tensordot(mask, other[:, :, None] * other[:, None], 1) + ridge * np.eye(rank)
        return np.linalg.solve(grams, (values @ other)[..., None])[..., 0]

    B = np.linalg.svd(zeroed, full_matrices=False)[2][:rank].T
    for _ in range(rounds):
        check_stop()
        A = best(observed, zeroed, B)
        B = best(observed.T, zeroed.T, A)
    return A @ B.T


class LowRank(Demo):
    """A fill of low rank, and how it overfits. The hidden entries are the held-out ones."""

    layout, height = ["data", "fill", "curves"], 3.9
    controls = {
        "rank": slider("rank", 1, len(RANKS), 1, telling=10),
        "ridge": log_slider("ridge", 0.01, 100, 0.1, steps=16),
        "missing": missing_slider(0.6, low=0.1),
    }
    orders = [plots.leaf_order(squareform(pdist(X))) for X in (LUNG, LUNG.T)]

    def X(self, missing: float) -> np.ndarray:
        return hide_by(LUNG, missing, "random")

    @slow
    def fits(self, X: np.ndarray, ridge: float) -> np.ndarray:
        return np.array([alternate(X, rank, ridge) for rank in RANKS])

    def errors(self, X: np.ndarray, fits: np.ndarray) -> np.ndarray:
        """For each rank, the RMS error on the observed entries and on the held-out ones."""
        squares, gaps = (fits - LUNG) ** 2, np.isnan(X)
        return np.sqrt([squares[:, where].mean(axis=1) for where in (~gaps, gaps)]).T

    def data(self, ax: Axes) -> Update:
        cells = LiveHeatmap(ax, LUNG, title="X, with held-out entries in gray")
        return lambda X: cells.show(X, *self.orders)

    def fill(self, ax: Axes) -> Update:
        cells = LiveHeatmap(ax, LUNG, title="the low-rank fit")
        return lambda fits, rank: cells.show(fits[rank - 1], *self.orders)

    def curves(self, ax: Axes, errors: np.ndarray) -> Update:
        ax.plot(RANKS, errors, ".-", label=["observed", "held out"])
        ax.axhline(LUNG.std(), color="#555555", linestyle=":", label="all zeros")
        ax.set(xlim=(0.5, 15.5), xticks=[1, 5, 10, 15], xlabel="rank", title="RMS error")
        ax.set_ylim(0, max(2.5, 1.05 * errors.max()))
        return lambda rank: ax.plot([rank] * 2, errors[rank - 1], "ko", fillstyle="none", ms=10)

    def caption(self, errors: np.ndarray, rank: int) -> str:
        observed, held_out = errors[rank - 1]
        return (
            f"Rank {rank} misses the observed entries by {observed:.2f} and the held-out ones by "
            f"{held_out:.2f}. The held-out error is least at rank {errors[:, 1].argmin() + 1}."
        )
