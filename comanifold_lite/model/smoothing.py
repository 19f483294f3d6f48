"""Hand the core its start, its graphs and its anchor, and choose the scales that it sums."""

from functools import cached_property
from typing import Any

import numpy as np

from ..core.blocks import expanded, uncontracted
from ..core.metric import filled, scale_weights
from ..core.sweep import Place, Sweep
from ..runtime import each
from .neighbors import neighbor_edges
from .prepare.inputs import check_count
from .start import Start

ANCHOR = 0.1  # τ: a gap is tied to the start with this share of an observation's weight
STRIDE = 3  # the metric draws on every third l and k
LIGHTEST = 1 / 25  # and leaves out the scales with under this share of the heaviest one's weight


def check_options(n_neighbors: Any, metric: Any) -> None:
    check_count("n_neighbors", n_neighbors)
    if metric not in ["anchored", "slides"]:
        raise ValueError(f"metric must be 'anchored' (the default) or 'slides', not {metric!r}.")


class Smoothing:
    """The sweep of Y = (X − offset) / unit, for an X in which no row or column need be complete.

    Parameters
    ----------
    metric : {"anchored", "slides"}
        "slides" has no anchor and one offset for all cells, and sums every scale.
    guess : (n, p) array, optional
        The gaps' first values, in place of the low-rank start's.
    """

    def __init__(
        self, X: np.ndarray, n_neighbors: int, metric: str, guess: np.ndarray | None = None
    ) -> None:
        self.X, self.n_neighbors, self.slides = X, n_neighbors, metric == "slides"
        self.guess, self.complete = guess, not np.isnan(X).any()

    @cached_property
    def start(self) -> Start:
        return Start(self.X)

    @cached_property
    def first(self) -> np.ndarray:
        """X with the start in its gaps."""
        start = self.start
        return filled(
            self.X, start.offset + start.unit * start.fit if self.guess is None else self.guess
        )

    @cached_property
    def offset(self) -> np.ndarray:
        if self.slides:
            return np.nanmedian(self.X, keepdims=True)
        return self.start.offsets.for_sweep(self.first)

    @cached_property
    def sweep(self) -> Sweep:
        Y = ((self.first - self.offset) / self.start.unit).astype(np.float32, order="C")
        edges = each(lambda M: neighbor_edges(M.astype(float), self.n_neighbors), [Y, Y.T])
        W = np.where(np.isnan(self.X), 0 if self.slides else ANCHOR, 1)
        return Sweep(uncontracted(Y, W, Y, *edges), 1 if self.slides else STRIDE)

    def gammas(self, l: int, k: int) -> np.ndarray:
        """γ_r and γ_c in X's own units."""
        return np.multiply(self.sweep.gammas(int(l), int(k)), self.start.unit**1.5)

    def U(self, l: int, k: int) -> np.ndarray:
        """The smoothed matrix in X's own units."""
        return self.offset + self.start.unit * expanded(self.sweep.at(l, k)).astype(float)

    def weights(self, alpha: float) -> tuple[dict[Place, float], float]:
        """The scales that the metric sums, each with its share of the weight, and the total.

        The total is that of (γ_r γ_c)^α for the slides' metric, and otherwise 1.
        """
        everything = self.slides or alpha >= 0
        places = np.array(self.sweep.grid(np.inf if everything else np.log2(LIGHTEST) / alpha))
        heaviest = places[np.argmax(alpha * places.sum(axis=1))]
        gamma_r, gamma_c = 2.0 ** (places - heaviest).T  # over the heaviest, so none overflows
        weights = scale_weights(gamma_r, gamma_c, alpha)
        kept = weights >= (0 if self.slides else LIGHTEST)
        total = weights[kept].sum()
        shares = zip(places[kept].tolist(), (weights[kept] / total).tolist(), strict=True)
        total = total * np.prod(self.gammas(*heaviest)) ** alpha if self.slides else 1.0
        return {(l, k): share for (l, k), share in shares}, float(total)
