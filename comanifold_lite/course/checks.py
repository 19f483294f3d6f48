"""Try a student's function on several inputs, and say what is wrong without giving the answer."""

import copy
import inspect
import pkgutil
import textwrap
import traceback
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from . import exercises

Function = Callable[..., Any]
_MOST_SHOWN = 16  # entries of an array that a message spells out


class CheckFailed(AssertionError):
    """An exercise is not right yet. Jupyter shows the message alone, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


@dataclass(frozen=True)
class Exercise:
    """What a function should compute, and the usual ways of getting it wrong.

    Parameters
    ----------
    solution : function
        Returns a number, an array or a tuple of them. Messages use its parameters' names.
    cases : function of a random generator
        Yields tuples of arguments. Make the first small enough to work by hand: it gets shown.
    mistakes : {hint: function}
        A hint is given to whoever computes what its function computes.
    success : str
        A sentence to follow the success line.
    canonical : function, optional
        Removes from a result what the exercise leaves open, such as an eigenvector's sign.
    tolerance : float
        The error allowed, relative to each entry and to the typical entry.
    """

    solution: Function
    cases: Callable[[np.random.Generator], Iterable[tuple[Any, ...]]]
    mistakes: Mapping[str, Function]
    success: str = ""
    canonical: Function | None = None
    tolerance: float = 1e-6

    def agree(self, a: Any, b: Any) -> bool:
        """Whether two results are numbers of one shape with the same values."""
        if (shape := _shape(a)) is None or shape != _shape(b):
            return False
        if self.canonical is not None:
            a, b = self.canonical(a), self.canonical(b)
        pairs = zip(_parts(a), _parts(b), strict=True)
        return all(_close(x, y, self.tolerance) for x, y in pairs)


@cache
def catalog() -> dict[str, Exercise]:
    """Every exercise of the course, by name."""
    found: dict[str, Exercise] = {}
    for file in pkgutil.iter_modules(exercises.__path__):
        for name, item in vars(import_module(f"{exercises.__name__}.{file.name}")).items():
            if isinstance(item, Exercise) and found.setdefault(name, item) is not item:
                raise ValueError(f"Two exercises are called {name}. Rename that in {file.name}.py.")
    return found


def check(name: str, function: Function) -> None:
    """Try `function` as the answer to the exercise `name`, and print a line if it is right.

    Raises
    ------
    CheckFailed
        With a hint, if it is not right.
    """
    if name not in catalog():
        raise ValueError(f"There is no exercise {name!r}. There are: {', '.join(catalog())}.")
    if not callable(function):
        raise CheckFailed(f"✗ {name}: pass the function itself, with no brackets after its name.")
    exercise = catalog()[name]
    cases = list(exercise.cases(np.random.default_rng(0)))
    # nbgrader scores a cell zero if it warns, and a right answer may well divide 0 by 0.
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        problem = _diagnose(exercise, function, cases)
    if problem:
        raise CheckFailed(f"✗ {name}: {problem}")
    print(f"✓ {name} is right on all {len(cases)} inputs. {exercise.success}".strip())


def _diagnose(exercise: Exercise, function: Function, cases: list[tuple[Any, ...]]) -> str | None:
    """The most useful thing to say about `function`, or None if it is right."""
    names = list(inspect.signature(exercise.solution).parameters)
    given = copy.deepcopy(cases)
    results = [_attempt(function, case) for case in given]
    if any(isinstance(result, NotImplementedError) for result in results):
        return (
            "not written yet. Put your code in place of `raise NotImplementedError()`,\n"
            "run that cell, and then run this one again. The demos work in the meantime."
        )
    if all(result is None for result in results):
        return "your function returns None. Does it end with a `return`?"
    for before, after in zip(cases, given, strict=True):
        for name, old, new in zip(names, before, after, strict=False):
            if _shape(old) is not None and not all(map(_identical, _parts(old), _parts(new))):
                return (
                    f"your function changed its argument {name}, and so the caller's data.\n"
                    f"Work on a copy: `{name}[...] = ` and `{name} -= ` both write in place."
                )
    answers = [exercise.solution(*case) for case in copy.deepcopy(cases)]
    wrong = [i for i, answer in enumerate(answers) if not exercise.agree(results[i], answer)]
    if not wrong:
        return None
    first = wrong[0]
    hint = _recognize(exercise, cases, results, wrong)
    if hint is None and len({repr(r) for r in results}) == 1 and _shape(results[0]) is not None:
        hint = "Every input gives the same result. Do you use the arguments, or other variables?"
    shown = [_show(name, value) for name, value in zip(names, cases[first], strict=False)]
    if not isinstance(results[first], Exception):
        shown += [_show("yours", results[first]), _show("expected", answers[first])]
    hint = textwrap.fill(hint, 90) if hint else _symptom(results[first], answers[first])
    return f"not yet.\n{hint}\n\nIt went wrong on this input:\n" + "\n".join(shown)


def _recognize(
    exercise: Exercise, cases: list[tuple[Any, ...]], results: list[Any], wrong: list[int]
) -> str | None:
    """The hint of the mistake that gives these results, on the inputs where both give any."""
    best, most = None, 0
    for hint, mistake in exercise.mistakes.items():
        theirs = [_attempt(mistake, case) for case in copy.deepcopy(cases)]
        if isinstance(results[0], Exception) and list(map(repr, results)) == list(
            map(repr, theirs)
        ):
            return hint
        both = [i for i, r in enumerate(results) if None not in (_shape(r), _shape(theirs[i]))]
        explained = len(set(both) & set(wrong))
        if explained > most and all(exercise.agree(results[i], theirs[i]) for i in both):
            best, most = hint, explained
    return best


def _symptom(result: Any, answer: Any) -> str:
    """How a result that matches no known mistake differs from the answer."""
    if isinstance(result, Exception):
        frames = traceback.extract_tb(result.__traceback__)[1:2]
        where = "".join(f"\nat line {frame.lineno}: {frame.line}" for frame in frames)
        return f"Your function raised {type(result).__name__}: {result}{where}"
    if _shape(result) != _shape(answer):
        return f"Your function returns {_kind(result)}, but should return {_kind(answer)}."
    yours, right = (np.concatenate([p.ravel() for p in _parts(r)]) for r in (result, answer))
    known = np.isfinite(right)
    if not np.isfinite(yours[known]).all():
        return "Your result holds NaN or infinity. Did a gap, or a division by zero, get into it?"
    if _close(yours, -right, 1e-6):
        return "Your result has the right size but the opposite sign."
    return "The kind of result is right, but not its value. Work through a small input by hand."


def _attempt(function: Function, arguments: tuple[Any, ...]) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        return error


def _parts(value: Any) -> list[np.ndarray]:
    parts = value if isinstance(value, tuple) else [value]
    return [np.ma.filled(np.ma.asarray(part, dtype=float), np.nan) for part in parts]


def _shape(value: Any) -> list[tuple[int, ...]] | None:
    """The shape of each part, or None for what is not made of real numbers."""
    try:
        parts = value if isinstance(value, tuple) else [value]
        arrays = [np.asarray(part) for part in parts]
    except ValueError:
        return None
    return [a.shape for a in arrays] if all(a.dtype.kind in "biuf" for a in arrays) else None


def _close(a: np.ndarray, b: np.ndarray, tolerance: float) -> bool:
    sizes = np.abs(b[np.isfinite(b) & (b != 0)])
    floor = max(tolerance * np.median(sizes) if sizes.size else 0, 1e-12)
    return np.allclose(a, b, rtol=tolerance, atol=floor, equal_nan=True)


def _identical(a: np.ndarray, b: np.ndarray) -> bool:
    return np.array_equal(a, b, equal_nan=True)


def _kind(value: Any) -> str:
    if isinstance(value, tuple):
        return f"a tuple of {len(value)} ({', '.join(map(_kind, value))})"
    if _shape(value) is None:
        return f"something that is not real numbers ({type(value).__name__})"
    return f"an array of shape {np.shape(value)}" if np.ndim(value) else "one number"


def _show(name: str, value: Any) -> str:
    start = f"  {name} = "
    if isinstance(value, tuple):
        return "\n".join(_show(f"{name}[{i}]", part) for i, part in enumerate(value))
    if _shape(value) is None:
        return start + textwrap.shorten(getattr(value, "__name__", None) or repr(value), 70)
    if np.size(value) > _MOST_SHOWN:
        return start + _kind(value)
    return start + np.array2string(np.asarray(value), precision=4, separator=", ", prefix=start)
