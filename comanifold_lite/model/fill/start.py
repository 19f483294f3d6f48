"""The start: a low-rank guess at the gaps, from which MM sets out and the graphs are built.

Y_ij = a_i · b_j + noise, by variational Bayes: alternating least squares in which each factor
also carries its uncertainty. The priors and the noise are learned, which shrinks away the factors
that the data do not support, so nothing needs tuning.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import eigh

from ...runtime import check_stop, each, kernel
from ..prepare.order import sample
from ..prepare.units import Scaling, Units, typical, zeroed
from .offsets import Offsets

RANK, STEPS = 15, 6  # more of either costs time, and gains under 1%
MOST_ROWS = 4000  # are enough to learn the other axis's factors
FAR = 5  # a row or column this many times larger than its peers is scaled down
MOST_LEVERAGE = 0.95  # at 1, the other cells would say nothing of a cell


class Factors(NamedTuple):
    """What is known of the factors of one axis."""

    mean: np.ndarray  # E a_i
    square: np.ndarray  # E a_i a_iᵀ

    @property
    def prior(self) -> tuple[np.ndarray, np.ndarray]:
        """The center and inverse covariance of the Gaussian that fits them all."""
        center = self.mean.mean(axis=0)
        return center, np.linalg.inv(self.square.mean(axis=0) - np.outer(center, center))


class Observed(NamedTuple):
    """A matrix with 0 in its gaps, and its mask."""

    Y: np.ndarray
    mask: np.ndarray

    @classmethod
    def of(cls, Y: np.ndarray) -> Observed:
        return cls(zeroed(Y), 1.0 - np.isnan(Y))


class Start:
    """`fit` is the low-rank value of every cell of Y, which is X without its units and offsets."""

    def __init__(self, X: np.ndarray, units: Units) -> None:
        self.units, self.offsets = units, Offsets(units.scaling.apply(X))
        self.scaling = units.scaling.then(self.offsets.scaling)
        self.Y = self.scaling.apply(X)
        Y = self.Y
        rows, self.sizes = _sizes(Y)
        tame = Y / rows / self.sizes
        if len(Y) >= Y.shape[1]:
            A, B, self.noise = _factorize(tame[sample(len(Y), MOST_ROWS)])
        else:
            B, A, noise = _factorize(tame.T[sample(Y.shape[1], MOST_ROWS)])
            if len(B.mean) < Y.shape[1]:
                B = _solved(*_equations(Observed.of(tame.T), noise, A, B.prior))
            self.noise = np.full(Y.shape[1], noise.mean())
        self.columns, self.prior = B, A.prior
        learned = A.mean @ B.mean.T * self.sizes
        self.fit = rows * (learned if len(learned) == len(Y) else self.regress(self.Y / rows))

    def scaling_of(self, new: np.ndarray) -> Scaling:
        """The scaling of other rows with the same columns."""
        units = self.units.of(new)
        return units.then(self.offsets.of(units.apply(new)))

    def around(self, Y: np.ndarray, mean: np.ndarray) -> np.ndarray:
        """A mean for each row of Y, plus a low-rank fit to how the row differs from it."""
        return mean + self.regress(Y - mean, centered=True)

    def left_out(self) -> np.ndarray:
        """The fit, but at each observed cell about what it would be without that cell."""
        leverage = np.minimum(self.doubt() - 1, MOST_LEVERAGE)
        return self.fit - zeroed(self.Y - self.fit) * leverage / (1 - leverage)

    def regress(self, Y: np.ndarray, centered: bool = False) -> np.ndarray:
        """The low-rank values of any rows, from their observed entries and the columns' factors."""
        prior = self.prior[0] * (not centered), self.prior[1]

        def values(precision: np.ndarray, pull: np.ndarray) -> np.ndarray:
            return np.matvec(_inverses(precision), pull) @ self.columns.mean.T

        return self._by_rows(values, Y, prior) * self.sizes

    def doubt(self) -> np.ndarray:
        """The variance of each cell given its row's observed entries, over its column's noise."""
        squares = self.columns.square.reshape(len(self.noise), -1).T

        def variances(precision: np.ndarray, pull: np.ndarray) -> np.ndarray:
            A = _solved(precision, pull)
            return A.square.reshape(len(pull), -1) @ squares - (A.mean @ self.columns.mean.T) ** 2

        return 1 + self._by_rows(variances, self.Y, self.prior).clip(0) / self.noise

    def _by_rows(self, job: Callable[..., np.ndarray], Y: np.ndarray, prior: tuple) -> np.ndarray:
        def solve(rows: np.ndarray) -> np.ndarray:
            return job(*_equations(Observed.of(rows), self.noise, self.columns, prior))

        return np.vstack(list(each(solve, np.array_split(Y / self.sizes, 1 + len(Y) // 1000))))


def low_rank(X: np.ndarray) -> np.ndarray:
    """The start's value of every cell, with the units left alone."""
    start = Start(X, Units(X, "columns", 0))
    return start.scaling.undo(start.fit)


def _factorize(Y: np.ndarray) -> tuple[Factors, Factors, np.ndarray]:
    """The factors of the rows and columns of a tall Y, and each column's noise variance."""
    rows = Z, mask = Observed.of(Y)
    columns, counts, totals = Observed(Z.T, mask.T), mask.sum(axis=0), np.square(Z).sum(axis=0)
    p, r = Y.shape[1], min(RANK, Y.shape[1])
    values, vectors = eigh(Z.T @ Z, subset_by_index=(p - r, p - 1), check_finite=False)
    variances = np.abs(values) * p / max(counts.sum(), 1) + 1e-9
    # One more factor is pinned to 1 in every row. It mends column means that the gaps have biased.
    b, pinned = np.column_stack([np.zeros(p), vectors * np.sqrt(variances)]), np.eye(r + 1)[0]
    B, noise = Factors(b, b[:, :, None] * b[:, None]), np.full(p, 0.1)
    prior_a = pinned, np.diag(1 + 1e6 * pinned)
    prior_b = np.zeros(r + 1), np.diag(np.append(1, p / variances))
    for _ in range(STEPS):
        A = _solved(*_equations(rows, noise, B, prior_a))
        precision, pull = _equations(columns, 1.0, A, prior_b, noise[:, None])
        B = _solved(precision, pull)
        # The expected squared error of each column, from the same normal equations.
        quadratic = np.einsum("jab,jab->j", precision - prior_b[1], B.square)
        linear = np.vecdot(pull - prior_b[1] @ prior_b[0], B.mean)
        errors = totals + noise * (quadratic - 2 * linear)
        pooled = errors.sum() / max(counts.sum(), 1)
        noise = np.maximum((errors + 5 * pooled) / (counts + 5), 1e-6)
        prior_a, prior_b = A.prior, B.prior
    return A, B, noise


def _equations(data: Observed, noise: Any, B: Factors, prior: tuple, own: Any = 1.0) -> tuple:
    """The normal equations of a Bayesian regression of each row on the other axis's factors B.

    A cell's noise variance is `noise` for its column, times `own` for its row.
    """
    check_stop()
    (center, inverse), r, noise = prior, B.mean.shape[1], np.reshape(noise, (-1, 1))
    a, b = np.tri(r, dtype=bool).nonzero()  # a symmetric matrix needs only its lower half
    halves = data.mask @ (B.square[:, a, b] / noise) / own
    place = np.empty((r, r), int)
    place[a, b] = place[b, a] = np.arange(len(a))
    return halves.take(place, axis=1) + inverse, data.Y @ (B.mean / noise) / own + inverse @ center


def _solved(precision: np.ndarray, pull: np.ndarray) -> Factors:
    covariance = _inverses(precision)
    mean = np.matvec(covariance, pull)
    covariance += mean[:, :, None] * mean[:, None]
    return Factors(mean, covariance)


@kernel
def _inverses(matrices: np.ndarray) -> np.ndarray:
    """Gauss and Jordan's method, which for small matrices takes a third of NumPy's time."""
    inverses, pivot = matrices.copy(), np.empty(matrices.shape[1])
    for M in inverses:
        for k in range(len(M)):
            scale, M[k, k] = 1 / M[k, k], 1
            for j in range(len(M)):
                pivot[j] = M[k, j] * scale
            for i in range(len(M)):
                factor, M[i, k] = M[i, k], 0
                for j in range(len(M)):
                    M[i, j] -= factor * pivot[j]
            M[k] = pivot
    return inverses


def _sizes(Y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Divisors for the rows and columns, after which Y has mean square 1 and none dwarfs the rest.

    Scaling a row keeps the rank, and stops an outlier from taking over a least-squares fit.
    """
    squares, observed, sizes = zeroed(Y) ** 2, ~np.isnan(Y), []
    for axis in 1, 0:
        counts = np.maximum(observed.sum(axis, keepdims=True), 1)
        norms = np.sqrt(squares.sum(axis, keepdims=True) / counts)
        sizes.append(np.maximum(norms / (FAR * typical(norms)), 1))
        squares = squares / sizes[-1] ** 2
    return sizes[0], sizes[1] * (np.sqrt(squares.sum() / observed.sum()) or 1.0)
