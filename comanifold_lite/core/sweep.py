"""Slide 10: co-cluster at the scales γ_r = γ_r⁰ 2^l, γ_c = γ_c⁰ 2^k."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from ..runtime import each
from .blocks import Axis, Blocks
from .mm import QUICK, Settings, fused, minimize

Place = tuple[int, int]  # (l, k)


class Grid:
    """The minimizers of F from a start. Each is solved when it is first asked for, and kept.

    The grid is every `stride`-th l and k. On the slides it is all of them.
    """

    def __init__(self, start: Blocks, stride: int = 1, runs: Sequence[Settings] = QUICK) -> None:
        self.start, self.stride, self.runs = start, stride, runs
        weight = float(start.W.mean())
        self.first = _first_gamma(start.rows, weight), _first_gamma(start.columns, weight)
        self.solved: dict[Place, Blocks] = {}

    def gammas(self, l: int, k: int) -> tuple[float, float]:
        return self.first[0] * 2**l, self.first[1] * 2**k

    def at(self, l: int, k: int) -> Blocks:
        """U(γ_r, γ_c), by MM from the solution at the next finer scale."""
        if (l, k) not in self.solved:
            V = self.at(*self._finer(l, k)) if l or k else self.start
            for settings in self.runs:
                V, _ = deque(minimize(V, *self.gammas(l, k), settings), maxlen=1).pop()
            self.solved[l, k] = fused(V)
        return self.solved[l, k]

    def places(self) -> list[Place]:
        """For each l, raise k until the columns are one cluster; raise l until the rows are.

        Returns every place. Those with equal l + k are solved side by side.
        """
        places, wave, s = [], [(0, 0)], self.stride
        while wave:
            list(each(lambda place: self.at(*place), set(wave) - set(self.solved)))
            places += wave
            down = [(l + s, k) for l, k in wave if k == 0 and self.at(l, k).U.shape[0] > 1]
            wave = [(l, k + s) for l, k in wave if self.at(l, k).U.shape[1] > 1] + down
        return sorted(places)

    def _finer(self, l: int, k: int) -> Place:
        s = self.stride
        if l % s or k % s:  # between the places of the grid
            return l - l % s, k - k % s
        return max(l - s, 0), max(k - s, 0)


def _first_gamma(axis: Axis, weight: float) -> float:
    """A γ far below the first fusions. An edge of length z closes when γ nears weight × z^1.5."""
    z = axis.z[axis.z > 1e-4]  # shorter edges join duplicates
    return float(0.01 * weight * np.median(z) ** 1.5) if z.size else 1.0
