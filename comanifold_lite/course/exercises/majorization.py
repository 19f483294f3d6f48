"""Lesson 04: the slope of Ω, its tangent, and one step of MM."""

import numpy as np

from ..checks import Exercise
from . import Cases, Random, numbers, some_edges


def _distances(rng: Random) -> Cases:
    for z in [0.25, 1.0, 4.0], rng.uniform(0.01, 9, 6).round(2), [0.0, 9.0]:
        yield (np.array(z),)


def _points(rng: Random) -> Cases:
    yield np.array([0.0, 4.0, 16.0]), 4.0
    for v in 0.3, 2.5:
        yield rng.uniform(0, 5, 6).round(2), v


def steps(rng: Random) -> Cases:
    for n, p, gamma_r, gamma_c in (4, 3, 0.8, 0.3), (5, 5, 0.5, 1.5), (4, 6, 2.0, 0.6):
        X, V = numbers(rng, n, p, gaps=0.4), numbers(rng, n, p)
        yield X, V, gamma_r, gamma_c, some_edges(rng, n), some_edges(rng, p)


omega_prime = Exercise(
    _distances,
    "Near rows get a large weight, and far rows a small one.",
    {
        "epsilon = 0": "Right except at z = 0, where yours is infinite. That is what ε is for.",
        "2 * → ": "Yours is twice too large. What is the derivative of √z?",
        "return cl.omega(z)": "That is Ω itself, not its slope.",
        "1 / (2 * → np.sqrt(z) / (": "That is dΩ/ds, with s = √z. The chain rule adds a factor.",
        "epsilon /= 2": "Nearly, but look at z = 0. What does the 2 multiply?",
        "1 / (2 * → (1 / 2 * ": "Yours grows with z. All of 2 (√z + ε) belongs under the line.",
        "np.sqrt(z) → z": "A square root is missing.",
        "1 / → z / z /": "Yours is NaN at z = 0. Put it over one denominator, and cancel √z.",
    },
)

tangent = Exercise(
    _points,
    "Only the slope matters to a minimizer, and it becomes the edge's weight.",
    {
        "prime(v) → prime(z)": "A line has one slope: take it where the line touches, not at z.",
        "return cl.omega_prime(v) * z": "Your line goes through the origin. It must touch Ω at v.",
        "(z - v) → z": "At z = v your line is above Ω(v). Measure z from v.",
        "(z - v) → (v - z)": "Your line slopes down.",
        "cl.omega(v) → 0": "Your line is 0 at z = v. It should be as high as Ω there.",
    },
)

mm_step = Exercise(
    steps,
    "That is the whole of the authors' algorithm. Repeat it, and F falls.",
    {
        ", V, X) → , 0, X)": "You fill the gaps with zeros. The majorizer fills them from V.",
        ", V, X) → , V, V)": "You smooth V alone. Keep X wherever it is observed.",
        "gamma_r = gamma_c = 1": "γ has no effect on your result. It belongs in the weights.",
        "omega_prime → omega": "The weight is the slope of Ω, not its value.",
        "axis=1) → axis=1) ** 2": "You pass Ω′ a squared norm.",
        "slopes(V → slopes(filled": "You measure the edges in X̃. The tangent is taken at V.",
        "V.T → V": "Your column weights measure rows.",
        "gamma_c = gamma_r": "Your column weights use γ_r.",
        "gamma_r, gamma_c = gamma_c, gamma_r": "γ_r and γ_c are swapped.",
    },
    tolerance=5e-3,
)
