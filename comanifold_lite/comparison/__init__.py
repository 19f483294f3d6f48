"""The rival methods, and a study that scores any method as more of a matrix goes missing."""

# ruff: noqa: F401
from .case import Case
from .cases import CASES, load_case
from .methods import METHODS, available_methods
from .results import plot_curves, stored_results, summarize
from .runner import study
from .scores import cluster_score, neighbor_recall
