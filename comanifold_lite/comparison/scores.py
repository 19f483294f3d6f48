"""How well an answer keeps the truth."""

from typing import Any

import numpy as np
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.neighbors import NearestNeighbors

SCORES = ["ari", "recall", "seconds", "rank", "ari_auto", "error", "coverage"]
RETIRED = ["accuracy", "tags"]  # they follow the scores in the checkpoints of version 0.2


def cluster_score(coordinates: Any, labels: Any) -> float:
    """The adjusted Rand index (ARI) of k-means, with one cluster for each class and 10 restarts."""
    kmeans = KMeans(len(np.unique(labels)), n_init=10, random_state=0)
    return float(ari(labels, kmeans.fit_predict(np.asarray(coordinates))))


def neighbor_recall(coordinates: Any, truth: Any, k: int = 10) -> float:
    """The share of each item's k nearest, in the true coordinates, that the embedding keeps."""
    search = NearestNeighbors(n_neighbors=min(k, len(truth) - 1))
    found, true = (search.fit(np.asarray(Z)).kneighbors()[1] for Z in (coordinates, truth))
    return float((found[:, :, None] == true[:, None]).sum() / true.size)


def score(answer: dict, labels: Any, truth: Any, whole: Any, hidden: Any) -> dict[str, float]:
    """Every score that the parts of `answer` allow. `hidden` marks entries of the table `whole`."""
    found = {}
    if "picture" in answer and truth is not None:
        found["recall"] = neighbor_recall(answer["picture"], truth)
        found["rank"] = spearmanr(pdist(answer["picture"]), pdist(truth))[0]
    for part, name in ("picture", "ari"), ("clusters", "ari"), ("auto", "ari_auto"):
        if part in answer and labels is not None:  # k-means, unless the method has clusters
            found[name] = (cluster_score if part == "picture" else ari)(answer[part], labels)
    if "coclusters" in answer:  # each cell has a block, and each true block a value of its own
        rows, columns = answer["coclusters"]
        cells = rows[:, None] * len(columns) + columns
        found["ari"] = ari(cells.ravel(), np.unique_inverse(whole.ravel()).inverse_indices)
    if "filled" in answer:  # in standard deviations, so that no column drowns the rest
        errors = (np.asarray(answer["filled"]) - whole) / np.nanstd(whole, axis=0)
        found["error"] = np.sqrt(np.mean(errors[hidden & np.isfinite(errors)] ** 2))
    if "interval" in answer:
        low, high = map(np.asarray, answer["interval"])
        found["coverage"] = ((low <= whole) & (whole <= high))[hidden].mean()
    return found
