"""What `sweep` returns: every scale, in the order and the units of the user's matrix."""

import threading
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from ..core.metric import filled
from ..runtime import computing
from .measure import Measure
from .order import Order, restore
from .smoothing import Smoothing


def check_alpha(alpha: Any) -> None:
    if not isinstance(alpha, Real) or not np.isfinite(float(alpha)):
        raise ValueError(f"alpha must be a finite number, not {alpha!r}.")


def all_distances(measure: Measure, order: Order) -> np.ndarray:
    """The metric between all items in the user's order, with NaN for the empty ones."""
    places = order.restore(order.twins)
    D = measure.matrix(np.maximum(places, 0))
    D[places < 0], D[:, places < 0] = np.nan, np.nan
    return D


@dataclass(frozen=True, repr=False)
class Scale:
    """The co-clustering at one (γ_r, γ_c). An item with nothing observed has the label −1."""

    gamma_r: float
    gamma_c: float
    row_labels: np.ndarray
    column_labels: np.ndarray
    _sweep: "Sweep"
    _place: tuple[int, int]

    @property
    def U(self) -> np.ndarray:
        """The smoothed matrix, with its offsets put back."""
        return self._sweep._restore(self._sweep._smoothing.U(*self._place))

    @property
    def filled(self) -> np.ndarray:
        """X̃ = P_Θ(X) + P_Θᶜ(U)."""
        smoothing = self._sweep._smoothing
        return self._sweep._restore(filled(smoothing.X, smoothing.U(*self._place)))


class Sweep:
    """The co-clusterings of a matrix. Each is solved when it is first asked for, and kept.

    Attributes
    ----------
    gamma_r, gamma_c : arrays
        They double, until the rows, or the columns, are one cluster.
    scales : dict
        The `Scale` at each (l, k) of the grid that the metric draws on.
    """

    def __init__(self, smoothing: Smoothing, rows: Order, columns: Order) -> None:
        self._smoothing, self._orders = smoothing, (rows, columns)
        self.metric = "slides" if smoothing.slides else "anchored"

    @cached_property
    @computing()
    def scales(self) -> dict[tuple[int, int], Scale]:
        return {place: self.at(*place) for place in self._smoothing.sweep.grid()}

    @cached_property
    def gamma_r(self) -> np.ndarray:
        return self.at(0, 0).gamma_r * 2.0 ** np.arange(max(l for l, _ in self.scales) + 1)

    @cached_property
    def gamma_c(self) -> np.ndarray:
        return self.at(0, 0).gamma_c * 2.0 ** np.arange(max(k for _, k in self.scales) + 1)

    @computing()
    def at(self, l: int, k: int) -> Scale:
        """The scale at `gamma_r[l]` and `gamma_c[k]`. −1 is the coarsest."""
        l = l if l >= 0 else range(len(self.gamma_r))[l]
        k = k if k >= 0 else range(len(self.gamma_c))[k]
        if max(l, k) > 100:
            raise IndexError(f"The scale ({l}, {k}) is far past the end of the sweep.")
        V, (rows, columns) = self._smoothing.sweep.at(l, k), self._orders
        labels = rows.restore(V.rows.labels), columns.restore(V.columns.labels)
        gamma_r, gamma_c = self._smoothing.gammas(l, k)
        return Scale(gamma_r, gamma_c, *labels, self, (l, k))

    @computing()
    def weights(self, alpha: float = -0.5) -> dict[tuple[int, int], float]:
        """The places (l, k) that the metric sums, and the weight (γ_r γ_c)^α of each.

        Unless the metric is "slides", the weights are scaled to sum to 1, so d is in X's units.
        """
        check_alpha(alpha)
        shares, total = self._smoothing.weights(alpha)
        return {place: share * total for place, share in shares.items()}

    def distances(self, axis: int, alpha: float, stop: threading.Event | None = None) -> np.ndarray:
        """d(i, j) = Σ weight × ‖X̃_i − X̃_j‖, between rows (axis 0) or columns (axis 1)."""
        check_alpha(alpha)
        with computing(stop):
            measure = Measure(self._smoothing, axis, alpha, "values")
            return all_distances(measure, self._orders[axis])

    def row_distances(self, alpha: float = -0.5) -> np.ndarray:
        return self.distances(0, alpha)

    def column_distances(self, alpha: float = -0.5) -> np.ndarray:
        return self.distances(1, alpha)

    def __repr__(self) -> str:
        return f"<Sweep of {self._orders[0].size:,} rows by {self._orders[1].size:,} columns>"

    def _restore(self, M: np.ndarray) -> np.ndarray:
        return restore(M, *self._orders)
