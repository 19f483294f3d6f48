"""Co-manifold learning with missing data (Mishne, Chi and Coifman, 2019).

Each name is imported on first use, so a script pays only for what it calls.
"""

from importlib import import_module
from typing import Any

_SUBMODULES = ["comparison", "course", "datasets", "plots", "tables", "widgets"]
_HOMES = {
    "CoManifold": "model.estimator",
    "affinity": "model.steps",
    "cocluster": "model.steps",
    "convex_bicluster": "model.steps",
    "diffusion_map": "model.steps",
    "explore": "explorer",
    "export": "tables.results",
    "hide": "model.prepare.inputs",
    "low_rank_fill": "model.steps",
    "neighbor_graph": "model.steps",
    "objective": "model.steps",
    "omega": "core.penalty",
    "omega_prime": "core.penalty",
    "read_table": "tables",
    "sweep": "model.steps",
}
__all__ = [*_HOMES, *_SUBMODULES]


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return import_module(f"{__name__}.{name}")
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
