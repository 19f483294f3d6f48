"""Lesson 02: three quick ways to get distances despite gaps, and how each breaks."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial.distance import squareform

from ... import datasets
from ...comparison.linear import shared_distances
from ...course.patterns import PATTERNS, hide_by
from ...model.steps import euclidean
from ..controls import menu, missing_slider
from ..demo import Demo
from ..steps import Update

NAMES = "zero fill", "mean fill", "shared entries"


class Fills(Demo):
    """The settings are `data`, `missing` and `pattern`."""

    layout = ["zero", "mean", "shared"]
    telling = {"missing": 0.5}

    def controls(self) -> dict[str, Any]:
        return {
            "data": menu("data", ["helix", "lung100 samples"]),
            "missing": missing_slider(0.0, high=0.95),
            "pattern": menu("pattern", PATTERNS),
        }

    def whole(self, data: str) -> np.ndarray:
        return (datasets.helix().data if data == "helix" else datasets.lung100().data.T).to_numpy()

    def true(self, whole: np.ndarray) -> np.ndarray:
        return squareform(euclidean(whole))

    def X(self, whole: np.ndarray, missing: float, pattern: str) -> np.ndarray:
        return hide_by(whole, missing, pattern)

    def estimates(self, X: np.ndarray) -> list[np.ndarray]:
        means = np.nansum(X, axis=0) / np.maximum(np.sum(~np.isnan(X), axis=0), 1)
        found = [euclidean(np.where(np.isnan(X), fill, X)) for fill in (0, means)]
        shared = np.where(self._overlaps(X), shared_distances(X), np.nan)
        return [squareform(D, checks=False) for D in (*found, shared)]

    def _overlaps(self, X: np.ndarray) -> np.ndarray:
        observed = 1.0 - np.isnan(X)
        return observed @ observed.T > 0

    def zero(self, ax: Axes) -> Update:
        return self._scatter(ax, 0)

    def mean(self, ax: Axes) -> Update:
        return self._scatter(ax, 1)

    def shared(self, ax: Axes) -> Update:
        return self._scatter(ax, 2)

    def _scatter(self, ax: Axes, which: int) -> Update:
        ax.axline((0, 0), slope=1, color="#222222", linewidth=1)
        ax.set(
            xlim=(0, 1.05),
            ylim=(0, 1.4),
            xlabel="true distance, as a share of the largest",
            ylabel="estimate",
        )
        ax.set_title(NAMES[which])
        (dots,) = ax.plot([], [], ".", markersize=3, alpha=0.4, color=f"C{which}")

        def update(true: np.ndarray, estimates: list[np.ndarray]) -> Any:
            some = slice(None, None, len(true) // 1500)
            dots.set_data(true[some] / true.max(), estimates[which][some] / true.max())
            return dots

        return update

    def caption(self, estimates: list[np.ndarray]) -> str:
        return (
            "Each dot is a pair of rows, and a right estimate lies on the line. "
            f"{np.isnan(estimates[2]).mean():.0%} of the pairs share no entry, so they have no "
            "dot in the right panel."
        )
