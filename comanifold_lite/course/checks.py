"""Try a student's function on several inputs, and say what is wrong without giving the answer."""

import ast
import copy
import inspect
import io
import pkgutil
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import redirect_stderr
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from . import exercises
from .answers import Function, edited, namespace
from .slips import explain, slips, syntax
from .values import close, difference, parts, ratio, same, spell


class CheckFailed(AssertionError):
    """An exercise is not right yet. Jupyter shows the message alone, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


@dataclass(frozen=True)
class Exercise:
    """How to try the function of this name in a master, and the usual ways of getting it wrong.

    A mistake is an edit that spoils the answer (see `answers.edited`). Its hint goes to whoever
    computes the same on every input, so it must be true of any code that does: say what is wrong
    with the result, and where several slips give that result, name them all. An error or a NaN
    has too many causes, so a mistake must give numbers on some input.
    """

    cases: Callable[[np.random.Generator], Iterable[tuple[Any, ...]]]  # arguments, smallest first
    success: str  # a sentence to follow the success line
    mistakes: Mapping[str, str]  # {edit: hint}
    canonical: Function = np.asarray  # removes what is left open, such as an eigenvector's sign
    tolerance: float = 1e-6  # see `values.close`
    compiled: bool = False  # whether later cells need numba's version

    def agree(self, result: Any, like: Any) -> bool:
        """Whether two results hold the same numbers."""
        a, b = (map(self.canonical, parts(value, like) or []) for value in (result, like))
        verdicts = [close(x, y, self.tolerance) for x, y in zip(a, b, strict=False)]
        return bool(verdicts) and all(verdicts)


@cache
def catalog() -> dict[str, Exercise]:
    """Every exercise of the course, by name."""
    files = pkgutil.iter_modules(exercises.__path__)
    modules = (vars(import_module(f"{exercises.__name__}.{file.name}")) for file in files)
    return {name: item for m in modules for name, item in m.items() if isinstance(item, Exercise)}


def exercise_named(name: str) -> Exercise:
    if name not in catalog():
        raise ValueError(f"There is no exercise {name!r}. There are: {', '.join(catalog())}.")
    return catalog()[name]


def check(name: str, function: Function) -> None:
    """Say so if `function` answers the exercise `name`, or raise `CheckFailed` with a hint."""
    exercise = exercise_named(name)
    if not callable(function):
        raise CheckFailed(f"✗ {name}: pass the function itself, with no brackets after its name.")
    if problem := _problem(name, function):
        raise CheckFailed(problem)
    if exercise.compiled and not hasattr(function, "py_func"):
        raise CheckFailed(f"✗ {name}: right, but not compiled. Put `@numba.njit` above its `def`.")
    print(f"✓ {name} is right on all {len(_cases(name))} inputs. {exercise.success}")


def passes(name: str, function: Function) -> bool:
    results, spoiled = _run(name, function)
    return not spoiled and all(map(catalog()[name].agree, results, _answers(name), strict=True))


@np.errstate(all="ignore")
def _problem(name: str, function: Function, *callers: str) -> str | None:
    # A numba loop runs as plain Python first, where a bad index is an error and not a crash.
    for version in dict.fromkeys([getattr(function, "py_func", function), function]):
        if not passes(name, version):
            return f"✗ {name}: {_diagnose(name, version, *callers)}"
    return None


def _cases(name: str) -> list[tuple[Any, ...]]:
    return copy.deepcopy(list(catalog()[name].cases(np.random.default_rng(0))))


@cache
def _answers(name: str) -> list[Any]:
    return _run(name, namespace()[name])[0]


def _parameters(name: str) -> list[str]:
    return list(inspect.signature(namespace()[name]).parameters)


def _run(name: str, function: Function) -> tuple[list[Any], list[str]]:
    """The result or the error on each input, and the names of the arguments written into."""
    results, spoiled = [], []
    for case, before in zip(_cases(name), _cases(name), strict=True):
        # nbgrader scores a cell zero for any stderr, and a right answer may well divide 0 by 0.
        with warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
            try:
                results.append(function(*case))
            except Exception as error:
                results.append(error)
        for parameter, new, old in zip(_parameters(name), case, before, strict=False):
            if parts(old, old) and not same(new, old):
                spoiled.append(parameter)
    return results, spoiled


def _diagnose(name: str, function: Function, *callers: str) -> str:
    """The most useful thing to say about a function that does not pass."""
    used = {node.id for node in ast.walk(syntax(function)) if isinstance(node, ast.Name)}
    for other in sorted(used & catalog().keys() - {name, *callers}):
        helper = getattr(function, "__globals__", {}).get(other)
        if callable(helper) and (problem := _problem(other, helper, name, *callers)):
            return f"it calls {other}, which must be mended first.\n\n{problem}"
    results, spoiled = _run(name, function)
    if any(isinstance(result, NotImplementedError) for result in results):
        return (
            "not written yet. Put your code in place of `raise NotImplementedError()`,\n"
            "run that cell, and then run this one again."
        )
    trials = list(zip(_cases(name), results, _answers(name), strict=True))
    errors = [trial for trial in trials if isinstance(trial[1], Exception)]
    if spoiled and not errors:
        return (
            f"your function changed its argument {spoiled[0]}, and so the caller's data.\n"
            f"Work on a copy: `{spoiled[0]}[...] = ` and `{spoiled[0]} -= ` both write in place."
        )
    wrong = [trial for trial in trials if not catalog()[name].agree(*trial[1:])]
    case, result, answer = (errors or wrong)[0]
    hint = textwrap.fill(next(_hints(name, function, results), ""), 90)
    shown = [spell(*argument) for argument in zip(_parameters(name), case, strict=False)]
    if errors:
        hint = f"{explain(result, function, catalog())}\n{hint}".strip()
    else:
        hint = hint or difference(result, answer)
        shown += [spell("yours", result), spell("expected", answer)]
    return f"not yet.\n{hint}\n\nIt went wrong on this input:\n" + "\n".join(shown)


def _hints(name: str, function: Function, results: list[Any]) -> Iterator[str]:
    """What is known to be true of the function on every input, with the most telling first."""
    yield from slips(function)
    if all(result is None for result in results):
        yield "Your function returns None. Does it end with a `return`?"
    exercise = catalog()[name]

    def alike(mine: Any, theirs: Any) -> bool:
        raised = isinstance(theirs, Exception)
        return type(mine) is type(theirs) if raised else exercise.agree(mine, theirs)

    for edit, hint in exercise.mistakes.items():
        if all(map(alike, results, _run(name, edited(name, edit))[0], strict=True)):
            yield hint
    for parameter, given in zip(_parameters(name), zip(*_cases(name), strict=True), strict=False):
        if all(map(same, results, given, strict=True)):
            yield f"Your function returns the values of {parameter}, unchanged."
    if factor := ratio(results, _answers(name)):
        yield f"On every input, your values are {factor:.6g} times the right ones."
