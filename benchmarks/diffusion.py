"""`diffusion_map` from distances, beside `SpectralEmbedding` on the same kernel.

The rival builds its kernel with our `affinity`, and uses the quicker of its two solvers.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.manifold import SpectralEmbedding
from sklearn.metrics import pairwise_distances

import comanifold_lite as cl

from .timing import Row, side_by_side, surface


def rival(D: np.ndarray, solver: str) -> None:
    embedder = SpectralEmbedding(3, affinity="precomputed", eigen_solver=solver, random_state=0)
    embedder.fit(cl.affinity(D))


def run() -> Iterator[Row]:
    for n in 500, 5000:
        D = pairwise_distances(surface(n, 50))
        rivals = (partial(rival, D, solver) for solver in ("arpack", "lobpcg"))
        ours, *theirs = side_by_side(partial(cl.diffusion_map, D, 3), *rivals)
        yield Row(f"diffusion_map, {n:,} items", ours, "SpectralEmbedding", min(theirs))
