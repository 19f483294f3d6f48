"""Time and peak memory at 50% missing as the table grows, each size in a new process."""

import resource
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import comanifold_lite as cl

from .timing import Row, seconds, surface

SHAPES = (500, 100), (5000, 100), (500, 1000), (5000, 1000), (20_000, 100)


def peak() -> str:
    unit = 1 if sys.platform == "darwin" else 1024
    return f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**30:.2f} GiB"


def fit(n: int, p: int) -> list[Row]:
    model = cl.CoManifold(progress=False).fit(cl.hide(surface(30, 20), 0.5))
    X = cl.hide(surface(n, p), 0.5)
    total, memory = seconds(partial(model.fit, X)), peak()
    sweep = seconds(partial(cl.sweep, X))
    note = f"{memory}; the sweep takes {sweep:.2g} s, {1e6 * sweep / X.size:.1f} µs a cell"
    return [Row(f"fit, {n:,} × {p:,}", total, note=note)]


def explore(n: int, p: int) -> list[Row]:
    """Until the kernel has the new picture ready to send."""
    cl.explore(cl.hide(surface(30, 20), 0.5))
    X, made = cl.hide(surface(n, p), 0.5), []
    case = f"explorer, {n:,} × {p:,}"
    rows = [Row(f"{case}, first picture", seconds(lambda: made.append(cl.explore(X).wait())))]
    for name, change in ("γ", {"row_level": 3}), ("α", {"alpha": 0}), ("search", {"search": "7"}):
        spent = seconds(lambda change=change: made[0].set(**change).wait())
        rows.append(Row(f"{case}, {name}", spent))
    return [rows[0]._replace(note=peak()), *rows[1:]]


def run() -> Iterator[Row]:
    for job, shape in *((fit, shape) for shape in SHAPES), (explore, (2000, 500)):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            yield from pool.submit(job, *shape).result()
