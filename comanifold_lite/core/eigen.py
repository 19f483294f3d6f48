"""The leading eigenpairs of a dense symmetric matrix whose eigenvalues lie in [−1, 1]."""

import numpy as np


def top_eigenpairs(S: np.ndarray, k: int, known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The k largest eigenvalues, and their vectors, orthogonal to the unit eigenvector `known`.

    A large S is searched in the Krylov space of a block of vectors. Unlike the space of a single
    vector, that finds repeated eigenvalues. A small or stubborn S goes to LAPACK.
    """
    n, width = len(S), k + 2
    tolerance = 1e-7 if S.dtype == np.float64 else 1e-5
    basis, images = known[None].astype(float), np.empty((0, n))  # one vector to a row
    block = np.random.default_rng(0).standard_normal((width, n))
    for step in range(min(60, n // (2 * width)) if n > 30 * width else 0):
        for _ in range(2):  # once is not enough in floating point
            block = np.linalg.qr((block - (block @ basis.T) @ basis).T)[0].T
        basis = np.vstack([basis, block])
        block = (S @ block.T.astype(S.dtype)).T
        images = np.vstack([images, block])
        if step % 2 or n > 1000:  # for a small S, a check costs as much as a step
            values, mix = np.linalg.eigh(basis[1:] @ images.T)
            values, mix = values[: -k - 1 : -1], mix[:, : -k - 1 : -1].T
            vectors = mix @ basis[1:]
            if np.linalg.norm(mix @ images - values[:, None] * vectors) < tolerance:
                return values, vectors.T
    S -= 3 * np.outer(known, known)  # sends its eigenvalue below all the others
    values, vectors = np.linalg.eigh(S)
    return values[: -k - 1 : -1].astype(float), vectors[:, : -k - 1 : -1]
