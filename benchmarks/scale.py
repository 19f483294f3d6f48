"""`embed` as a new process at the limits, under a cap of 6 GiB on its address space (Linux).

The time covers reading the file and writing every result, the figure and the page included.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import comanifold_lite as cl

from .timing import Row, surface

SHAPES = (200_000, 3), (100_000, 100), (3162, 3162), (50, 200_000)


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (6 * 2**30,) * 2)


def run() -> Iterator[Row]:
    for n, p in SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            table = pd.DataFrame(cl.hide(surface(n, p).round(3), 0.3))
            table.add_prefix("c").add_prefix("r", axis=0).to_csv(Path(folder, "X.csv"))
            command = [sys.executable, "-m", "comanifold_lite", "embed", "X.csv", "--out", "out"]
            start = time.perf_counter()
            child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, preexec_fn=cap)
            _, failed, usage = os.wait4(child.pid, 0)
            note = "failed" if failed else f"peak {usage.ru_maxrss / 2**20:.1f} GiB"
            yield Row(f"`embed`, {n:,} × {p:,}", time.perf_counter() - start, note=note)
