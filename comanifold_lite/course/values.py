"""Compare a student's result with the answer, in whatever form it comes, and put both in words."""

import inspect
import textwrap
from typing import Any

import numpy as np

Parts = list[np.ndarray]


def parts(value: Any, like: Any) -> Parts | None:
    """The arrays in `value`, or None unless they are real numbers laid out as in `like`.

    Later cells compute with a matrix and loop over a list, so those must be what they are in
    `like`. For a tuple or a vector, any sequence will do.
    """
    try:
        if isinstance(like, tuple | list):
            found = [parts(*pair) for pair in zip(value, like, strict=True)]
            usable = isinstance(like, tuple) or isinstance(value, tuple | list)
            return [a for each in found for a in each or []] if usable and all(found) else None
        array = np.asarray(value)
        usable = np.ndim(like) < 2 or type(value) is np.ndarray
    except TypeError, ValueError:
        return None
    fits = array.dtype.kind in "biuf" and array.shape == np.shape(like)
    return [array.astype(float)] if usable and fits else None


def close(a: np.ndarray, b: np.ndarray, tolerance: float = 1e-6) -> bool:
    """Whether each entry is within `tolerance`, relative to itself or to the typical entry."""
    sizes = np.abs(b[np.isfinite(b) & (b != 0)])
    floor = max(tolerance * np.median(sizes) if sizes.size else 0, 1e-12)
    return np.allclose(a, b, rtol=tolerance, atol=floor, equal_nan=True)


def same(value: Any, like: Any) -> bool:
    """Whether `value` holds exactly the numbers of `like`."""
    a, b = parts(value, like) or [], parts(like, like) or []
    return bool(a) and all(np.array_equal(x, y, equal_nan=True) for x, y in zip(a, b, strict=True))


def ratio(results: list[Any], answers: list[Any]) -> float | None:
    """The number by which all the answers must be multiplied to give the results, if any."""
    if (found := parts(results, answers)) is None:
        return None
    yours, right = np.concatenate(found, None), np.concatenate(parts(answers, answers) or [], None)
    factor = np.nansum(yours * right) / np.nansum(right**2)
    return factor if np.isfinite(factor) and close(yours / factor, right) else None


def difference(result: Any, answer: Any) -> str:
    """What can be said of a wrong result by looking at it beside the answer."""
    if (found := parts(result, answer)) is None:
        return f"Your function returns {_kind(result)}, but should return {_kind(answer)}."
    pairs = list(zip(found, parts(answer, answer) or [], strict=True))
    if not all(np.isfinite(yours[np.isfinite(right)]).all() for yours, right in pairs):
        return "Your result holds NaN or infinity. Print each step, to see where that first shows."
    right = [close(*pair) for pair in pairs]
    if isinstance(answer, tuple) and right in ([True, False], [False, True]):
        good, bad = ("first", "second") if right[0] else ("second", "first")
        return f"On this input, the {good} thing that you return is right, but not the {bad}."
    return "The kind of result is right, but not its value. Work this input by hand."


def _kind(value: Any) -> str:
    if isinstance(value, tuple):
        return f"a tuple of {len(value)} ({', '.join(map(_kind, value))})"
    if isinstance(value, list):
        return f"a list of {len(value)}"
    if parts(value, 0.0):
        return "one number"
    if type(value) is np.ndarray and value.ndim == 1 and parts(value, value):
        return f"a vector of {len(value)}"  # a list would do as well
    if type(value) is np.ndarray:
        unreal = "" if parts(value, value) else f" and type {value.dtype}"
        return f"a NumPy array of shape {value.shape}{unreal}"
    return f"a value of type {type(value).__name__}"


def spell(name: str, value: Any) -> str:
    """Lines that give the whole of a value."""
    start = f"  {name} = "
    if isinstance(value, tuple | list) and not all(map(np.isscalar, value)):
        return "\n".join(spell(f"{name}[{i}]", part) for i, part in enumerate(value))
    if inspect.isfunction(value):
        source = textwrap.dedent(inspect.getsource(value)).rstrip()
        own = [spell(*pair) for pair in inspect.getclosurevars(value).nonlocals.items()]
        return "\n".join([f"  {name} comes from:", textwrap.indent(source, "      "), *own])
    if parts(value, value) is None:
        return start + repr(value)
    return start + np.array2string(np.asarray(value), 100, 4, True, ", ", start)
