"""Lesson 10: both inner solvers."""

import numpy as np

from ..answers import Function, namespace
from ..checks import Exercise
from . import Cases, Random, numbers, some_edges, some_weights
from .convex import graphs
from .majorization import steps


def _duals(rng: Random) -> Cases:
    yield np.array([[3.0, 4], [0.3, 0.4], [6, 8]]), np.array([1.0, 1, 5])
    yield np.array([[0.0, 0], [0.03, 0.04]]), np.array([2.0, 0.01])
    for m, p in (4, 4), (6, 2):
        yield numbers(rng, m, p), 3 * some_weights(rng, m)


def _problems(rng: Random) -> Cases:
    D = np.array([[1.0, -1]])
    yield np.array([[4.0, 0], [0, 0]]), D, np.array([0.5]), D, np.array([2.0]), 0.25, 0.0, 1
    for n, p, tol, most in (3, 3, 0.0, 2), (3, 4, 0.01, 200), (5, 3, 0.001, 4), (4, 5, 0.001, 200):
        D_r, D_c = (namespace()["incidence"](some_edges(rng, m), m) for m in (n, p))
        w_r, w_c = some_weights(rng, n), some_weights(rng, p)
        yield numbers(rng, n, p), D_r, w_r, D_c, w_c, 0.1, tol, most


def _times(A: np.ndarray) -> Function:
    return lambda U: A @ U


def _systems(rng: Random) -> Cases:
    apply, B = _times(np.diag([1.0, 3])), np.array([[1.0], [1]])
    for count in 1, 2, 5:
        yield apply, B, np.zeros((2, 1)), count
    yield apply, apply(B), B.copy(), 2
    for n, p, count, unit in (4, 2, 2, 1), (5, 3, 3, 0.001):
        M = rng.integers(-2, 3, (n, n))
        apply = _times(M @ M.T + np.eye(n))
        yield apply, unit * numbers(rng, n, p), unit * numbers(rng, n, p), count


def _springs(rng: Random) -> Cases:
    for count, (X, V, *rest) in enumerate(steps(rng), 1):
        yield X, V, *rest, count
    yield np.nan_to_num(X), V, *rest, 2  # with no gaps, a slip that would give NaN gives numbers
    V[:2], V[:, :3] = V[2], V[:, [3]]  # edges that have closed
    yield X, V, *rest, 2


shorten = Exercise(
    _duals,
    "That is the projection onto a ball.",
    {
        "np.maximum(lengths, w) → lengths": "You stretch the short rows too. Leave those alone.",
        "np.maximum(lengths, w) → np.minimum(lengths, w)": "You change short rows, not long ones.",
        "return np.clip(duals, -w[:, None], w[:, None])": "You clip each entry. Scale whole rows.",
        "axis=1 → ": "That is one norm of all the rows together. Each needs its own.",
        "w / np.maximum(lengths, w) → w * lengths / lengths / np.maximum(lengths, w)": (
            "Nearly. A row of zeros gives 0 / 0 in yours, and should stay as it is."
        ),
    },
)

dual_solver = Exercise(
    _problems,
    "It solves the problem of lesson 03, and proves that it has.",
    {
        "+ step → - step": "Your λ's push rows apart. A sign is off, in the step or in U.",
        "U = X - → U = U -": "Rebuild U from X at each step, and not from the last U.",
        "duals_c.T @ D_c → 0": "The column λ's have no effect on your U.",
        "step * D_c @ U.T → step * D_c @ (X - D_r.T @ duals_r).T": "Move both λ's from the same U.",
        "bound) / objective → bound)": "Your gap is not divided by the objective.",
        "/ 2 + penalty → + penalty": "Your objective lacks its ½.",
        "U**2)) / 2 → U**2))": "Your bound lacks its ½.",
        "break → pass": "You never stop early. Leave the loop once the gap is at most tol.",
    },
)

spring_forces = Exercise(
    graphs,
    "It compiles, too.",
    {
        "forces[l, j] -= pull → pass": "Only one end of each spring feels it.",
        "-= pull → += pull": "Both ends get the same sign. They feel opposite forces.",
        "+= → = ;; -= → = -": "A row with several edges keeps only the last. Add them up.",
        "+= → =": "You overwrite row k with `=`, so it loses the pull of its earlier edges.",
        "U = -U": "The signs are swapped: row k should get s times (its value less row l's).",
    },
    compiled=True,
)

conjugate_gradient = Exercise(
    _systems,
    "It never needed the matrix, only its product with P.",
    {
        "R + rho / previous * P → R": "That is steepest descent. Keep part of the last direction.",
        "rho / previous → previous / rho": "Your ratio in step 5 is upside down.",
        "B - apply(U) → B": "Your first residual ignores the start. It is B − apply(start).",
        "U, R = U + t * P, R - t * Q → U = U + t * P; R -= t * Q": "`R -=` changes P too: P is R.",
        "break → pass": "Nearly. Once the system is solved you divide 0 by 0. See step 1.",
    },
)

spring_step = Exercise(
    _springs,
    "That is the package's default step, less its shortcuts.",
    {
        "observed * U → U": "Your left side keeps U in the gaps, where P_Θ(U) has zeros.",
        "np.nan_to_num(X) → X": "Right unless X has gaps. P_Θ has zeros there, and 0 * NaN is NaN.",
        "np.nan_to_num(X) → fill_from(X, V)": "You fill the right side. P_Θ(X) has 0 in the gaps.",
        "(lengths) / lengths → (lengths)": "Your stiffness is not divided by v.",
        "gamma * → ": "γ has no effect on your result. It belongs in the stiffness.",
        "0.01 → 0": "An edge of length 0 is infinitely stiff. Raise each length to at least 0.01.",
        "V, steps) → X, steps)": "You start the conjugate gradients from X. Start them from V.",
        "V, steps) → 0 * V, steps)": "Start the conjugate gradients from V.",
    },
)
