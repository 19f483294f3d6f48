"""The kit beside itself: the two majorizers, and one thread against two."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import comanifold_lite as cl

from .timing import Row, side_by_side

FIT = """
import comanifold_lite as cl
from benchmarks.timing import side_by_side, surface
X = cl.hide({matrix}, 0.5)
print(*side_by_side(lambda: cl.CoManifold(progress=False).fit(X)))
"""


def fit_time(matrix: str, threads: int) -> float:
    env = os.environ | {"NUMBA_NUM_THREADS": str(threads)}
    return float(
        subprocess.check_output([sys.executable, "-c", FIT.format(matrix=matrix)], env=env)
    )


def run() -> Iterator[Row]:
    for name, missing, gamma in (
        ("lung100", 0.5, 1.0),
        ("lung100", 0.9, 0.3),
        ("speeches", 0.5, 1.0),
    ):
        X = cl.hide(getattr(cl.datasets, name)().data, missing)
        calls = [
            partial(cl.cocluster, X, gamma, gamma, majorizer=m) for m in ("quadratic", "linear")
        ]
        ours, theirs = side_by_side(*calls)
        ends = [call().objective[-1] for call in calls]
        case = f"quadratic majorizer, {name}, {missing:.0%} missing, γ = {gamma:g}"
        yield Row(case, ours, "linear majorizer", theirs, note=f"F {ends[0] / ends[1] - 1:+.1%}")
    for name, matrix in (
        ("helix", "cl.datasets.helix().data"),
        ("2,000 × 500", "surface(2000, 500)"),
    ):
        yield Row(f"fit on two threads, {name}", fit_time(matrix, 2), "one", fit_time(matrix, 1))
