"""Compare a student's result with the answer, in whatever form it comes, and put both in words."""

import inspect
import textwrap
from typing import Any

import numpy as np
from scipy.sparse import issparse

Parts = list[np.ndarray]


def parts(value: Any, like: Any) -> Parts | None:
    """The arrays in `value`, or None unless they are real numbers laid out as in `like`.

    Where `like` has a tuple or a list, any sequence will do.
    """
    try:
        if isinstance(like, tuple | list):
            found = [parts(*pair) for pair in zip(value, like, strict=True)]
            return None if None in found else [a for each in found for a in each or []]
        array = np.ma.asarray(value.toarray() if issparse(value) else value)
    except (TypeError, ValueError):
        return None
    if array.dtype.kind not in "biuf" or array.shape != np.shape(like):
        return None
    return [np.asarray(np.ma.filled(array.astype(float), np.nan))]


def close(a: np.ndarray, b: np.ndarray, tolerance: float = 1e-6) -> bool:
    """Whether each entry is within `tolerance`, relative to itself or to the typical entry."""
    sizes = np.abs(b[np.isfinite(b) & (b != 0)])
    floor = max(tolerance * np.median(sizes) if sizes.size else 0, 1e-12)
    return np.allclose(a, b, rtol=tolerance, atol=floor, equal_nan=True)


def same(value: Any, like: Any) -> bool:
    """Whether `value` holds exactly the numbers of `like`."""
    a, b = parts(value, like) or [], parts(like, like) or []
    return bool(a) and all(np.array_equal(x, y, equal_nan=True) for x, y in zip(a, b, strict=True))


def difference(result: Any, answer: Any) -> str:
    """What can be said of a wrong result by looking at it beside the answer."""
    if (found := parts(result, answer)) is None:
        return f"Your function returns {_kind(result)}, but should return {_kind(answer)}."
    pairs = list(zip(found, parts(answer, answer) or [], strict=True))
    if not all(np.isfinite(yours[np.isfinite(right)]).all() for yours, right in pairs):
        return "Your result holds NaN or infinity. Did a gap, or a division by zero, get into it?"
    if isinstance(answer, tuple) and close(*pairs[0]):
        return "The first thing that you return is right, but not the second. Compare them below."
    yours, right = (np.concatenate(side, axis=None) for side in zip(*pairs, strict=True))
    factor = np.nansum(yours * right) / np.nansum(right**2)
    if right.size > 2 and factor and close(yours, factor * right):
        return f"On this input, your values are {factor:.4g} times the right ones."
    return "The kind of result is right, but not its value. Work this input by hand."


def _kind(value: Any) -> str:
    if isinstance(value, list):
        return f"a list of {len(value)}"
    if isinstance(value, tuple):
        return f"a tuple of {len(value)} ({', '.join(map(_kind, value))})"
    if parts(value, value) is None:
        return f"something that is not real numbers ({type(value).__name__})"
    return f"an array of shape {np.shape(value)}" if np.ndim(value) else "one number"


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
