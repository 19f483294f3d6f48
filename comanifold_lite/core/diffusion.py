"""Step 3: the diffusion map (Coifman and Lafon, 2006)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import eigh

BANDWIDTH = "local"


@dataclass(frozen=True, repr=False)
class DiffusionMap:
    coordinates: np.ndarray
    eigenvalues: np.ndarray


def affinity(D: Any, bandwidth: str | float = BANDWIDTH) -> np.ndarray:
    D = np.asarray(D, float)
    if bandwidth == "local":
        sigma = np.nanmedian(np.where(D > 0, D, np.nan), axis=1)
        return np.exp(-(D**2) / np.outer(sigma, sigma))
    return np.exp(
        -((D / (np.median(D[D > 0]) if bandwidth == "median" else float(bandwidth))) ** 2)
    )


def diffusion_map(D: Any, n_components: int, bandwidth: str | float = BANDWIDTH) -> DiffusionMap:
    D = np.asarray(D, float)
    kept = ~np.isnan(D).all(axis=1)
    A = affinity(D[np.ix_(kept, kept)], bandwidth)
    root = np.sqrt(A.sum(axis=1))
    v, n = root / np.linalg.norm(root), len(A)
    values, vectors = eigh(
        A / np.outer(root, root) - 2 * np.outer(v, v), subset_by_index=(n - n_components, n - 1)
    )
    psi = (vectors * values / v[:, None])[:, ::-1]
    coordinates = np.full((len(D), n_components), np.nan)
    coordinates[kept] = psi * np.where((psi**3).sum(axis=0) < 0, -1, 1)
    return DiffusionMap(coordinates, values[::-1])
