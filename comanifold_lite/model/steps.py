"""The public steps."""

from ..core.convex import convex_bicluster
from ..core.diffusion import affinity, diffusion_map
from ..core.graphs import neighbor_graph
from ..core.lowrank import low_rank_fill
from ..core.metric import euclidean
from ..core.mm import cocluster, objective
from ..core.multiscale import sweep

__all__ = [
    "affinity",
    "cocluster",
    "convex_bicluster",
    "diffusion_map",
    "euclidean",
    "low_rank_fill",
    "neighbor_graph",
    "objective",
    "sweep",
]
