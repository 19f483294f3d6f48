"""The core's sweep, given its graphs and anchor, in the units and order of a user's matrix."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...core.blocks import expanded, uncontracted
from ...core.metric import filled, multiscale_distances
from ...core.sweep import Grid, Place
from ...runtime import computing, each
from ..neighbors import euclidean, neighbor_edges
from ..prepare.inputs import check_alpha
from ..prepare.order import Order, restore
from ..prepare.units import Scaling
from .offsets import Offsets

ALPHA = -0.5  # the slides' default
NEIGHBORS = 4  # denser graphs blur what the sweep would keep
ANCHOR = 0.1  # τ: a gap is tied to its first value with this share of an observation's weight
STRIDE = 3  # neighboring scales are much alike, so the anchored grid has every third l and k


def grid(Y: np.ndarray, first: np.ndarray, n_neighbors: int, metric: str = "anchored") -> Grid:
    """The scales of Y, whose values are of about 1, from these `first` values in its gaps."""
    F, slides = filled(Y, first).astype(np.float32, order="C"), metric == "slides"
    edges = each(lambda M: neighbor_edges(M.astype(float), n_neighbors), [F, F.T])
    W = np.where(np.isnan(Y), 0 if slides else ANCHOR, 1)
    return Grid(uncontracted(F, W, F, *edges), 1 if slides else STRIDE)


@dataclass(frozen=True, repr=False)
class Scale:
    """The co-clustering at one (γ_r, γ_c). An item with nothing observed has the label −1."""

    gamma_r: float
    gamma_c: float
    row_labels: np.ndarray
    column_labels: np.ndarray
    _sweep: Sweep
    _place: Place

    @property
    def U(self) -> np.ndarray:
        """The smoothed matrix, with its offset put back."""
        return self._sweep._restore(self._sweep._U(self._place))

    @property
    def offset(self) -> np.ndarray:
        """The means that were taken out before smoothing. In U − offset, fused rows are equal."""
        return self._sweep._restore(self._sweep._scaling.undo(np.zeros_like(self._sweep._X)))

    @property
    def filled(self) -> np.ndarray:
        """X̃ = P_Θ(X) + P_Θᶜ(U)."""
        return self._sweep._restore(filled(self._sweep._X, self._sweep._U(self._place)))


class Sweep:
    """The co-clusterings of a matrix. Each is solved when it is first asked for, and kept.

    Attributes
    ----------
    gamma_r, gamma_c : arrays
        They double, until the rows, or the columns, are one cluster.
    scales : dict
        The `Scale` at each (l, k) of the grid, over which the metric sums.
    """

    def __init__(
        self, X: np.ndarray, first: Any, n_neighbors: int, metric: str, orders: Sequence[Order]
    ) -> None:
        center, unit = Offsets(X).scaling
        self._scaling = Scaling(np.nanmedian(X) if metric == "slides" else center, unit)
        self._grid = grid(self._scaling.apply(X), self._scaling.apply(first), n_neighbors, metric)
        self._X, self._orders, self.metric = X, orders, metric

    @cached_property
    @computing()
    def scales(self) -> dict[Place, Scale]:
        return {place: self.at(*place) for place in self._grid.places()}

    @property
    def gamma_r(self) -> np.ndarray:
        return self.scales[0, 0].gamma_r * 2.0 ** np.arange(max(l for l, _ in self.scales) + 1)

    @property
    def gamma_c(self) -> np.ndarray:
        return self.scales[0, 0].gamma_c * 2.0 ** np.arange(max(k for _, k in self.scales) + 1)

    @computing()
    def at(self, l: int, k: int) -> Scale:
        """The scale at `gamma_r[l]` and `gamma_c[k]`. −1 is the coarsest."""
        l = int(l) if l >= 0 else range(len(self.gamma_r))[l]
        k = int(k) if k >= 0 else range(len(self.gamma_c))[k]
        if max(l, k) > 100:
            raise IndexError(f"The scale ({l}, {k}) is far past the end of the sweep.")
        V, (rows, columns) = self._grid.at(l, k), self._orders
        labels = rows.restore(V.rows.labels), columns.restore(V.columns.labels)
        gamma_r, gamma_c = np.multiply(self._grid.gammas(l, k), self._scaling.spread**1.5)
        return Scale(gamma_r, gamma_c, *labels, self, (l, k))

    def weights(self, alpha: float = ALPHA) -> dict[Place, float]:
        """The weight (γ_r γ_c)^α of each place (l, k) of the grid.

        Unless the metric is "slides", the weights are scaled to sum to 1, so d is in X's units.
        """
        gammas, unit = self._relative(alpha)
        weights = unit * gammas.prod(axis=1) ** alpha
        return dict(zip(self.scales, weights.tolist(), strict=True))

    def filled(self, alpha: float = ALPHA) -> np.ndarray:
        """The weighted mean of X̃ over the scales. Its distances are close to the metric's."""
        weights = self.weights(alpha)
        total = sum(weights.values())
        U = sum(w / total * expanded(self._grid.at(*place)) for place, w in weights.items())
        return self._restore(filled(self._X, self._scaling.undo(np.asarray(U, float))))

    def distances(self, axis: int, alpha: float, stop: threading.Event | None = None) -> np.ndarray:
        """d(i, j) = Σ weight × ‖X̃_i − X̃_j‖, between rows (axis 0) or columns (axis 1)."""
        with computing(stop):
            return restore(self.summed(axis, alpha, euclidean), *[self._orders[axis]] * 2)

    def row_distances(self, alpha: float = ALPHA) -> np.ndarray:
        return self.distances(0, alpha)

    def column_distances(self, alpha: float = ALPHA) -> np.ndarray:
        return self.distances(1, alpha)

    def summed(self, axis: int, alpha: float, norm: Callable) -> np.ndarray:
        """Slide 11's sum of any `norm` between the items of X̃, which it gets in arranged order."""
        gammas, unit = self._relative(alpha)
        Us = (self._U(place).swapaxes(0, axis) for place in self.scales)
        scales = zip(*gammas.T.tolist(), Us, strict=True)
        return unit * multiscale_distances(self._X.swapaxes(0, axis), scales, alpha, norm)

    def __repr__(self) -> str:
        return f"<Sweep of {self._orders[0].size:,} rows by {self._orders[1].size:,} columns>"

    def _relative(self, alpha: float) -> tuple[np.ndarray, float]:
        """Each γ over the heaviest scale's, so that none overflows, and that scale's weight."""
        check_alpha(alpha)
        gammas = np.array([(scale.gamma_r, scale.gamma_c) for scale in self.scales.values()])
        heaviest = gammas[np.argmax(alpha * np.log(gammas).sum(axis=1))]
        gammas = gammas / heaviest
        if self.metric == "slides":
            return gammas, float(np.prod(heaviest**alpha))
        return gammas, float(1 / np.sum(gammas.prod(axis=1) ** alpha))

    def _U(self, place: Place) -> np.ndarray:
        return self._scaling.undo(expanded(self._grid.at(*place)).astype(float))

    def _restore(self, M: np.ndarray) -> np.ndarray:
        return restore(M, *self._orders)
