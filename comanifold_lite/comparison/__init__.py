"""The rival methods, and a study that scores any method as more of a matrix goes missing."""

from .cases import CASES, Case, load_case
from .curves import plot_curves
from .methods import METHODS, available_methods
from .runner import study
from .scores import cluster_score, neighbor_recall
from .tables import stored_results, summarize

__all__ = [
    "CASES",
    "METHODS",
    "Case",
    "available_methods",
    "cluster_score",
    "load_case",
    "neighbor_recall",
    "plot_curves",
    "stored_results",
    "study",
    "summarize",
]
