"""A new process, from import to first result on half of lung100, with the kernels cached."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from comanifold_lite.datasets.resources import DATA

from .timing import Row, side_by_side

LOAD = f"""
import numpy as np
X = np.genfromtxt({str(DATA / "lung100.csv")!r}, delimiter=",")[1:, 1:]
X[np.random.default_rng(0).random(X.shape) < 0.5] = np.nan
"""
OURS = "import comanifold_lite as cl; cl.CoManifold().fit(X)"
RIVAL = """
from sklearn.impute import KNNImputer
from umap import UMAP
filled = KNNImputer().fit_transform(X)
[UMAP(n_components=3).fit_transform(M) for M in (filled, filled.T)]
"""


def run() -> Iterator[Row]:
    import umap  # noqa: F401 (so that its absence is reported)

    commands = ([sys.executable, "-c", LOAD + code] for code in (OURS, RIVAL))
    ours, theirs = side_by_side(*(partial(subprocess.run, c, check=True) for c in commands))
    yield Row("new process to first result", ours, "KNNImputer + UMAP", theirs, 5)
