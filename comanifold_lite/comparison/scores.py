"""How well an embedding keeps the truth."""

from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors


def cluster_score(coordinates: Any, labels: Any) -> float:
    """The adjusted Rand index (ARI) of k-means, with one cluster for each class and 10 restarts."""
    kmeans = KMeans(len(np.unique(labels)), n_init=10, random_state=0)
    return float(adjusted_rand_score(labels, kmeans.fit_predict(np.asarray(coordinates))))


def neighbor_recall(coordinates: Any, truth: Any, k: int = 10) -> float:
    """The share of each item's k nearest, in the true coordinates, that the embedding keeps."""
    search = NearestNeighbors(n_neighbors=min(k, len(truth) - 1))
    found, true = (search.fit(np.asarray(Z)).kneighbors()[1] for Z in (coordinates, truth))
    return float((found[:, :, None] == true[:, None]).sum() / true.size)
