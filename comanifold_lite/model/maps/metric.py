"""Distances between the items of one axis, by values or by pattern."""

from typing import Any

import numpy as np

from ...core.metric import distances
from ..fill.scales import Sweep
from ..neighbors import central, nearest, neighbors
from ..prepare.units import typical

COMPARISONS = "values", "pattern", "unsigned"


def comparisons(compare: Any) -> list[str]:
    """`compare` for the rows and for the columns."""
    pair = list(compare) if isinstance(compare, tuple | list) else [compare] * 2
    if len(pair) != 2 or not all(kind in COMPARISONS for kind in pair):
        raise ValueError(
            "compare must be 'values', 'pattern', 'unsigned', or a pair of those for the rows and "
            f"the columns, not {compare!r}."
        )
    return pair


class Metric:
    """Distances between the rows of a complete Z, as `points`. `unit` × them is in Z's units.

    "pattern" centers each item and scales it to length 1, so that d² = 2 (1 − correlation).
    "unsigned" takes the nearer of an item and its negative, so that d² = 2 (1 − |correlation|).
    """

    def __init__(self, Z: np.ndarray, compare: str) -> None:
        self.compare, self.center = compare, central(Z)
        self.scale = max(typical(np.abs(Z - self.center).max(axis=1)), np.ptp(Z) / 1e15)
        self.unit = self.scale if compare == "values" else 1.0
        self.points = self.points_of(Z)

    def points_of(self, Z: np.ndarray) -> np.ndarray:
        """Any rows, as they are compared, in single precision."""
        if self.compare == "values":
            return ((Z - self.center) / self.scale).astype(np.float32, order="C")
        Z = (Z - Z.mean(axis=1, keepdims=True)) / self.scale
        lengths = np.maximum(np.linalg.norm(Z, axis=1, keepdims=True), 1e-12)
        return (Z / lengths).astype(np.float32, order="C")

    def between(self, rows: Any, columns: Any) -> np.ndarray:
        """The distances from some items to others."""
        return self.apart(self.points[rows], self.points[columns])

    def apart(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        D = distances(A, B)
        return np.minimum(D, distances(A, -B)) if self.compare == "unsigned" else D

    def near(self, A: np.ndarray | None, n: int, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The k of the first n items nearest each point of A, nearest first, and their distances.

        Without A, those nearest each of these n items.
        """
        B = self.points[:n]
        signed = np.vstack([B, -B]) if self.compare == "unsigned" else B
        found = neighbors(signed, k)[:n] if A is None else nearest(A, signed, k)
        A = B if A is None else A
        lengths = np.column_stack([np.linalg.norm(A - signed[nth], axis=1) for nth in found.T])
        order = lengths.argsort(axis=1)
        return np.take_along_axis(found % n, order, 1), np.take_along_axis(lengths, order, 1)


class SlidesMetric(Metric):
    """Slide 11's sum over the scales. Searches use the scales' mean Z, which is nearly the same."""

    def __init__(self, Z: np.ndarray, compare: str, sweep: Sweep, axis: int, alpha: float) -> None:
        super().__init__(Z, compare)
        self.sweep, self.axis, self.alpha = sweep, axis, alpha
        self.total = sum(sweep.weights(alpha).values())
        self.unit *= self.total

    def between(self, rows: Any, columns: Any) -> np.ndarray:
        def norm(F: np.ndarray) -> np.ndarray:
            return self.apart(self.points_of(F[rows]), self.points_of(F[columns])).astype(float)

        return (self.sweep.summed(self.axis, self.alpha, norm) / self.total).astype(np.float32)
