"""The demos of lesson 06, but for `joined`, which is a form of the tour."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial.distance import cdist

from ...model.steps import affinity, diffusion_map
from ..controls import log_slider, menu, slider
from ..demo import Demo
from ..live import LiveEmbedding
from ..steps import Update

N = 150
ANGLES = np.sqrt(np.linspace(9, 220, N))  # evenly spaced along the curve
SPIRAL = (ANGLES * np.array([np.cos(ANGLES), np.sin(ANGLES)])).T
_rng, _t = np.random.default_rng(1), np.linspace(0, 1, N)
_blob = _rng.normal(size=(N, 2))
SHAPES = {
    "a straight line": np.column_stack([_t, 0 * _t]),
    "a long rectangle": np.column_stack([4 * _t, _rng.random(N)]),
    "one round cloud": _blob[np.argsort(_blob[:, 0])],
    "three clouds, one far off": _blob / 2 + np.repeat([[0, 0], [6, 0], [30, 0]], N // 3, axis=0),
}


class Walk(Demo):
    """A random walk on a spiral, with the spectrum and the first coordinate."""

    layout = ["walker", "spectrum", "first"]
    controls = {
        "sigma": log_slider("σ", 0.5, 16, 1.0, steps=20),
        "doublings": slider("time, log₂ t", 0, 14, 4, telling=8),
        "start": slider("start", 0, N - 1, 60),
    }

    def chances(self, sigma: float, doublings: int, start: int) -> np.ndarray:
        A = affinity(cdist(SPIRAL, SPIRAL), sigma)
        return np.linalg.matrix_power(A / A.sum(axis=1, keepdims=True), 2**doublings)[start]

    def found(self, sigma: float) -> Any:
        return diffusion_map(cdist(SPIRAL, SPIRAL), 12, sigma)

    def walker(self, ax: Axes) -> Update:
        def update(chances: np.ndarray, start: int, doublings: int) -> None:
            title = f"where the walker may be at t = {2**doublings:,}"
            _spiral(ax, np.sqrt(chances), title, cmap="Oranges", vmin=0)  # small chances show too
            ax.plot(*SPIRAL[start], "wP", markeredgecolor="k", markersize=9)

        return update

    def spectrum(self, ax: Axes) -> Update:
        ax.set(xlim=(0, 13), ylim=(-0.05, 1.05), xlabel="eigenvalue number", title="what lasts")
        return lambda found, doublings: (
            ax.plot(range(1, 13), found.eigenvalues, "C0o", fillstyle="none", ms=10, label="λ"),
            ax.plot(range(1, 13), found.eigenvalues**2**doublings, "C1s", ms=5, label="$λ^t$"),
        )

    def first(self, ax: Axes) -> Update:
        def update(found: Any) -> None:
            psi = found.coordinates[:, 0] * np.sign(found.coordinates[-1, 0])
            _spiral(ax, psi, "colored by the first coordinate", cmap="viridis")

        return update

    def click_walker(self, x: float, y: float) -> None:
        self.set(start=cdist([(x, y)], SPIRAL).argmin())


def _spiral(ax: Any, values: np.ndarray, title: str, **colors: Any) -> None:
    ax.set(aspect="equal", xticks=[], yticks=[], xlabel="the arms are 6.3 apart", title=title)
    ax.scatter(*SPIRAL.T, 40, values, edgecolors="#444444", linewidths=0.5, **colors)


class Mirage(Demo):
    """Shapes that a diffusion map draws though the data do not have them."""

    layout = ["truth", "map"]
    controls = {
        "shape": menu("data", SHAPES.keys()),
        "width": log_slider("σ / median", 0.1, 10, 10.0, steps=20, telling=0.3),
    }

    def found(self, shape: str, width: float) -> Any:
        D = cdist(SHAPES[shape], SHAPES[shape])
        return diffusion_map(D, 2, width * np.median(D[D > 0]))

    def truth(self, ax: Axes, shape: str) -> None:
        LiveEmbedding(ax, N, _t, title="the data", legend=False).show(SHAPES[shape])
        ax.set(xlabel="column 0", ylabel="column 1")

    def map(self, ax: Axes) -> Update:
        dots = LiveEmbedding(ax, N, _t, turn=False, title="its diffusion map", legend=False)
        return lambda found: dots.show(found.coordinates)

    def caption(self, found: Any) -> str:
        return "λ₁ = {:.3f} and λ₂ = {:.3f}.".format(*found.eigenvalues)
