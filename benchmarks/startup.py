"""New processes, on half of lung100, with our kernels cached.

One goes from import to a first fit. The other is `embed`, beside a script that fills, embeds and
clusters both axes, and writes three CSV files, a clustered heatmap and both maps.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import comanifold_lite as cl

from .timing import Row, side_by_side

LOAD = 'import numpy as np; X = np.genfromtxt("X.csv", delimiter=",")[1:, 1:]\n'
FIT = LOAD + "import comanifold_lite as cl; cl.CoManifold().fit(X)"
RIVAL_FIT = f"""{LOAD}
from sklearn.impute import KNNImputer
from umap import UMAP
filled = KNNImputer().fit_transform(X)
[UMAP(n_components=3).fit_transform(M) for M in (filled, filled.T)]
"""
RIVAL_EMBED = """
import matplotlib.pyplot as plt, pandas as pd, seaborn
from sklearn.cluster import KMeans
from sklearn.impute import KNNImputer
from umap import UMAP
table = pd.read_csv("X.csv", index_col=0)
filled = KNNImputer().set_output(transform="pandas").fit_transform(table)
filled.to_csv("filled.csv")
seaborn.clustermap(filled).savefig("heatmap.png", dpi=150)
for name, M, ax in zip(("rows", "columns"), (filled, filled.T), plt.subplots(1, 2)[1]):
    points = pd.DataFrame(UMAP().fit_transform(M), M.index)
    labels = KMeans(4).fit_predict(points)
    points.assign(cluster=labels).to_csv(name + ".csv")
    ax.scatter(points[0], points[1], c=labels)
ax.figure.savefig("maps.png", dpi=150)
"""
EMBED = ["-m", "comanifold_lite", "embed", "X.csv", "--out", "out", "--overwrite"]


def run() -> Iterator[Row]:
    import umap  # noqa: F401 (so that its absence is reported)

    with tempfile.TemporaryDirectory() as folder:
        cl.hide(cl.datasets.lung100().data, 0.5).to_csv(Path(folder, "X.csv"))
        call = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        for case, ours, name, rival in (
            ("new process to a first fit", ["-c", FIT], "KNNImputer, UMAP", RIVAL_FIT),
            ("`embed` as a new process", EMBED, "the same, k-means, seaborn", RIVAL_EMBED),
        ):
            commands = [sys.executable, *ours], [sys.executable, "-c", rival]
            mine, theirs = side_by_side(*(partial(call, command) for command in commands))
            yield Row(case, mine, name, theirs)
