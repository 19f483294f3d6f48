"""Lesson 04: the slope of Ω, its tangent, and one step of MM."""

from collections.abc import Callable, Iterator

import numpy as np

from ...core import penalty
from ...model.inputs import hide
from ...model.steps import convex_bicluster
from ..checks import Exercise
from .convex import lengths, random_edges

Array = np.ndarray
_omega, _slope = penalty.omega, penalty.omega_prime


def _distances(rng: np.random.Generator) -> Iterator[tuple[Array]]:
    yield (np.array([0.25, 1.0, 4.0]),)
    yield (rng.uniform(0.01, 9, 6),)
    yield (np.array([0.0, 9.0]),)


def _points(rng: np.random.Generator) -> Iterator[tuple[Array, float]]:
    yield np.array([0.0, 4.0, 16.0]), 4.0
    for v in 0.3, 2.5:
        yield rng.uniform(0, 5, 6), v


def _steps(rng: np.random.Generator) -> Iterator[tuple]:
    for n, p in (4, 3), (5, 5), (4, 6):
        X, V = hide(rng.normal(0, 2, (n, p)), 0.3), rng.normal(0, 2, (n, p))
        yield X.round(1), V.round(1), 0.8, 0.3, random_edges(rng, n), random_edges(rng, p)


def _step(
    fill: Callable = lambda X, V: np.where(np.isnan(X), V, X),
    weigh: Callable = lambda gamma, z: gamma * _slope(z),
    measure: Callable = lambda filled, V: V,
    swap: bool = False,
    flip: Callable = np.transpose,
) -> Callable:
    """An MM step, with any of its parts replaced."""

    def step(
        X: Array, V: Array, gamma_r: float, gamma_c: float, row_edges: Array, column_edges: Array
    ) -> Array:
        filled = fill(X, V)
        M, gammas = measure(filled, V), (gamma_c, gamma_r) if swap else (gamma_r, gamma_c)
        w_r = weigh(gammas[0], lengths(M, row_edges))
        w_c = weigh(gammas[1], lengths(flip(M), column_edges))
        return convex_bicluster(filled, row_edges, w_r, column_edges, w_c).U

    return step


omega_prime = Exercise(
    solution=lambda z: _slope(z),
    cases=_distances,
    mistakes={
        "Right except at z = 0, where yours is infinite. The log term is there to prevent that.": (
            lambda z: 0.5 / np.sqrt(z)
        ),
        "Yours is twice too large. What is the derivative of √z?": lambda z: 2 * _slope(z),
        "That is Ω itself, not its slope.": _omega,
        "That is the derivative with respect to s = √z. The chain rule has one more factor.": (
            lambda z: np.sqrt(z) / (np.sqrt(z) + penalty.EPSILON)
        ),
        "Nearly, but look at z = 0. What does the 2 multiply?": (
            lambda z: 1 / (2 * np.sqrt(z) + penalty.EPSILON)
        ),
        "A square root is missing.": lambda z: 0.5 / (z + penalty.EPSILON),
        "Your formula divides 0 by 0 at z = 0. Put it over one denominator, and cancel √z.": (
            lambda z: np.where(z > 0, _slope(z), np.nan)
        ),
    },
    success="Near rows get a large weight, and far rows a small one.",
)

tangent = Exercise(
    solution=lambda z, v: _omega(v) + _slope(v) * (z - v),
    cases=_points,
    mistakes={
        "A line has one slope: take it where the line touches, not at z.": (
            lambda z, v: _omega(v) + _slope(z) * (z - v)
        ),
        "Your line has the right slope, but passes through the origin. It must touch Ω at v.": (
            lambda z, v: _slope(v) * z
        ),
        "At z = v your line is above Ω(v). Measure z from v.": (
            lambda z, v: _omega(v) + _slope(v) * z
        ),
        "Your line slopes down.": lambda z, v: _omega(v) - _slope(v) * (z - v),
        "Your line is 0 at z = v. It should be as high as Ω there.": (
            lambda z, v: _slope(v) * (z - v)
        ),
    },
    success="Only the slope matters to a minimizer, and it becomes the edge's weight.",
)

mm_step = Exercise(
    solution=_step(),
    cases=_steps,
    mistakes={
        "You fill the gaps with zeros. The majorizer fills them from the current point.": _step(
            fill=lambda X, V: np.nan_to_num(X)
        ),
        "You smooth V alone, so the data are forgotten. Keep X wherever it is observed.": _step(
            fill=lambda X, V: V
        ),
        "The weights must include γ.": _step(weigh=lambda gamma, z: _slope(z)),
        "The weight is the slope of Ω, not its value.": _step(weigh=lambda g, z: g * _omega(z)),
        "You pass Ω′ a squared norm.": _step(weigh=lambda gamma, z: gamma * _slope(z**2)),
        "You measure the edges in the filled matrix. The tangent is taken at V.": _step(
            measure=lambda filled, V: filled
        ),
        "Your column weights measure rows.": _step(flip=np.asarray),
        "The solver needs a complete matrix. Fill the gaps first.": _step(fill=lambda X, V: X),
        "γ_r and γ_c are swapped.": _step(swap=True),
    },
    success="That is the whole of the slides' algorithm. Repeat it, and F falls.",
    tolerance=5e-3,
)
