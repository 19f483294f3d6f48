"""Values that are recomputed only when something that they depend on has changed."""

import inspect
from collections.abc import Callable
from typing import Any

Update = Callable[..., Any]  # what a panel returns to redraw its moving parts
Both = tuple[Any, Any]  # something for the rows, and the like for the columns


def slow(method: Any) -> Any:
    """Mark a step of a demo to run on the worker, so that the other controls stay alive."""
    method.slow = True
    return method


def needs(function: Callable[..., Any]) -> list[str]:
    """The names of a function's parameters, less `ax` and those with defaults."""
    parameters = inspect.signature(function).parameters
    return [name for name, p in parameters.items() if name != "ax" and p.default is p.empty]


class Steps:
    """Resolves a name to a setting, or to the result of the owner's method of that name.

    A method's parameters are names to resolve in turn, as with pytest's fixtures.
    """

    def __init__(self, owner: object, settings: dict[str, Any]) -> None:
        self.owner, self.settings = owner, settings
        self.results: dict[str, tuple[list[Any], Any]] = {}
        self._needs: dict[str, list[str]] = {}

    def __getitem__(self, name: str) -> Any:
        if name in self.settings:
            return self.settings[name]
        found = getattr(self.owner, name)
        return self.run(name, found) if callable(found) else found

    def run(self, key: str, function: Callable[..., Any], call: Any = None) -> Any:
        """Call `function`, or `call` with its arguments, unless they are as they were last time."""
        if call or key not in self._needs:  # a method's parameters never change
            self._needs[key] = needs(function)
        arguments = [self[name] for name in self._needs[key]]
        if key not in self.results or not _same(tuple(arguments), tuple(self.results[key][0])):
            self.results.pop(key, None)
            self.results[key] = arguments, call(arguments) if call else function(*arguments)
        return self.results[key][1]

    def upstream(self, name: str) -> set[str]:
        """This name and all that it depends on."""
        if name in self.settings:
            return {name}
        return {name}.union(*map(self.upstream, needs(getattr(self.owner, name))))


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(_same, a, b, strict=True))
    return a is b or (isinstance(a, int | float | str) and type(a) is type(b) and a == b)
