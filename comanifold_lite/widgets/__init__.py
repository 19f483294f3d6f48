"""The lessons' live demos. `widgets.low_rank(**settings)` builds the `Demo` called `LowRank`."""

from importlib import import_module
from typing import Any

_FILES = {
    "tour": ["tour", "joined"],
    "biclustering": ["dendrograms", "coupling", "continuum"],
    "missing_data": ["helix", "fills", "low_rank"],
    "convex": ["fusion", "convex_path"],
    "majorization": ["tangent", "descent"],
    "metric": ["scales", "pair"],
    "diffusion": ["walk", "mirage"],
    "rivals": ["rivals"],
    "coupled": ["photograph", "border"],
}
_HOMES = {name: file for file, names in _FILES.items() for name in names}


def __dir__() -> list[str]:
    return list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"There is no demo {name!r}. The demos are {', '.join(_HOMES)}.")
    return getattr(import_module(f"{__name__}.demos.{_HOMES[name]}"), name.title().replace("_", ""))
