"""Live demos. `widgets.<name>(**settings)` builds the `Demo` defined in `demos/<name>.py`."""

import pkgutil
from importlib import import_module
from typing import Any

from . import demos


def __dir__() -> list[str]:
    """The names of the demos."""
    return [m.name for m in pkgutil.iter_modules(demos.__path__) if not m.name.startswith("_")]


def __getattr__(name: str) -> Any:
    if name not in __dir__():
        raise AttributeError(f"There is no demo {name!r}. The demos are {', '.join(__dir__())}.")
    from .demo import Demo

    module = import_module(f"{demos.__name__}.{name}")
    classes = (item for item in vars(module).values() if isinstance(item, type))
    return next(c for c in classes if issubclass(c, Demo) and c.__module__ == module.__name__)
