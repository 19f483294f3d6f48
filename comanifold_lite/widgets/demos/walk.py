"""Lesson 06: a random walk on a spiral, with the spectrum and the first coordinate."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from scipy.spatial.distance import cdist

from ...model.steps import affinity, diffusion_map
from ..controls import log_slider, slider
from ..demo import Demo
from ..steps import Update

ANGLES = np.sqrt(np.linspace(9, 220, 150))  # evenly spaced along the curve
POINTS = (ANGLES * np.array([np.cos(ANGLES), np.sin(ANGLES)])).T
D = cdist(POINTS, POINTS)


class Walk(Demo):
    """The settings are `sigma`, `doublings` of the walk's time, and `start`."""

    layout = ["walker", "spectrum", "first"]
    telling = {"doublings": 8}

    def controls(self) -> dict[str, Any]:
        return {
            "sigma": log_slider("σ", 0.5, 16, 1.0, steps=20),
            "doublings": slider("time, log₂ t", 0, 14, 4),
            "start": slider("start", 0, len(D) - 1, 60),
        }

    def P(self, sigma: float) -> np.ndarray:
        A = affinity(D, sigma)
        return A / A.sum(axis=1, keepdims=True)

    def chances(self, P: np.ndarray, doublings: int, start: int) -> np.ndarray:
        return np.linalg.matrix_power(P, 2**doublings)[start]

    def found(self, sigma: float) -> Any:
        return diffusion_map(D, 12, sigma)

    def walker(self, ax: Axes) -> Update:
        dots = _spiral(ax, "Oranges", "where the walker may be")
        dots.set_norm(PowerNorm(0.5))  # so that small chances show

        def update(chances: np.ndarray, start: int, doublings: int) -> Any:
            dots.set(array=chances, clim=(0, chances.max()))
            ax.plot(*POINTS[start], "P", color="white", markeredgecolor="#222222", markersize=9)
            ax.set_title(f"where the walker may be at t = {2**doublings:,}")
            return dots

        return update

    def spectrum(self, ax: Axes) -> Update:
        ranks = np.arange(1, 13)
        (once,) = ax.plot([], [], "o", fillstyle="none", markersize=10, label="λ")
        (later,) = ax.plot([], [], "s", markersize=5, label=r"$λ^t$")
        ax.set(xlim=(0, 13), ylim=(-0.05, 1.05), xlabel="eigenvalue number", title="the spectrum")
        ax.legend()

        def update(found: Any, doublings: int) -> Any:
            once.set_data(ranks, found.eigenvalues)
            later.set_data(ranks, found.eigenvalues ** (2**doublings))
            return once, later

        return update

    def first(self, ax: Axes) -> Update:
        dots = _spiral(ax, "viridis", "colored by the first coordinate")

        def update(found: Any) -> Any:
            psi = found.coordinates[:, 0] * np.sign(found.coordinates[-1, 0])
            return dots.set(array=psi, clim=(psi.min(), psi.max())) and dots

        return update

    def click_walker(self, x: float, y: float) -> None:
        self.set(start=int(cdist([(x, y)], POINTS).argmin()))


def _spiral(ax: Axes, colors: str, title: str) -> Any:
    ax.set(aspect="equal", xticks=[], yticks=[], xlabel="the arms are 6.3 apart", title=title)
    return ax.scatter(
        POINTS[:, 0],
        POINTS[:, 1],
        s=40,
        c=ANGLES,
        cmap=colors,
        edgecolors="#444444",
        linewidths=0.5,
    )
