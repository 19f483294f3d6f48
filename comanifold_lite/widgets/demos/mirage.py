"""Lesson 06: shapes that a diffusion map draws though the data do not have them."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial.distance import cdist

from ...model.steps import diffusion_map
from ..controls import log_slider, menu
from ..demo import Demo
from ..live import LiveEmbedding
from ..steps import Update

N = 150
_rng, _t = np.random.default_rng(1), np.linspace(0, 1, N)
_blob = _rng.normal(size=(N, 2))
SHAPES = {
    "a straight line": np.column_stack([_t, 0 * _t]),
    "a long rectangle": np.column_stack([4 * _t, _rng.random(N)]),
    "one round cloud": _blob[np.argsort(_blob[:, 0])],
    "three clouds, one far off": _blob / 2 + np.repeat([[0, 0], [6, 0], [30, 0]], N // 3, axis=0),
}


class Mirage(Demo):
    """The settings are `shape` and `width`, which is σ over the median distance."""

    layout = ["truth", "picture_of_it"]
    telling = {"width": 0.3}

    def controls(self) -> dict[str, Any]:
        return {
            "shape": menu("data", list(SHAPES)),
            "width": log_slider("σ / median", 0.1, 10, 10.0, steps=20),
        }

    def found(self, shape: str, width: float) -> Any:
        D = cdist(SHAPES[shape], SHAPES[shape])
        return diffusion_map(D, 2, width * np.median(D[D > 0]))

    def truth(self, ax: Axes, shape: str) -> None:
        dots = LiveEmbedding(ax, N, _t, title="the data", legend=False)
        ax.set(xlabel="column 0", ylabel="column 1")
        dots.show(SHAPES[shape])

    def picture_of_it(self, ax: Axes) -> Update:
        dots = LiveEmbedding(ax, N, _t, turn=False, title="its diffusion map", legend=False)
        return lambda found: dots.show(found.coordinates)

    def caption(self, found: Any) -> str:
        return "λ₁ = {:.3f} and λ₂ = {:.3f}.".format(*found.eigenvalues)
