"""Slide 9: minimize F by majorization-minimization (MM)."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ..runtime import ConvergenceWarning, check_stop
from .blocks import Blocks, contracted, moved, objective
from .convex import convex_bicluster
from .penalty import omega_prime
from .quadratic import RIGID, quadratic_step

ROUNDING = 1e-5  # an inexact step can raise F by this share, and is then not taken


class Settings(NamedTuple):
    """How one run of MM steps, and when it ends."""

    step: Callable[[Blocks, float, float], Blocks]  # from V, a point with a lower majorizer
    tol: float = 1e-6  # end once a step lowers F by under this share
    max_iter: int = 2000


def minimize(
    V: Blocks, gamma_r: float, gamma_c: float, settings: Settings
) -> Iterator[tuple[Blocks, float]]:
    """U_{t+1} = argmin G(U | U_t). Yields each U_t with its F, from the start on.

    G touches F at U_t and lies above it, so F never rises.
    """
    F = objective(V, gamma_r, gamma_c)
    yield V, F
    for _ in range(settings.max_iter):
        check_stop()
        V = settings.step(V, gamma_r, gamma_c)
        previous, F = F, objective(V, gamma_r, gamma_c)
        if not 0 < F - previous <= ROUNDING * abs(F):
            yield V, F
        if previous - F <= settings.tol * abs(F):
            return
    message = f"F was still falling after {settings.max_iter} MM steps. Raise max_iter or tol."
    warnings.warn(message, ConvergenceWarning, stacklevel=2)


def linear_step(V: Blocks, gamma_r: float, gamma_c: float) -> Blocks:
    """Minimize G(U | V) = ½‖X̃ − U‖² + γ_r Σ w_kl ‖U_k· − U_l·‖ + γ_c Σ w_ij ‖U_·i − U_·j‖.

    X̃ = P_Θ(X) + P_Θᶜ(V), and each w is Ω′ at that edge's length in V.
    """
    filled = np.where(V.W > 0, V.S, V.U)
    w_r, w_c = gamma_r * omega_prime(V.rows.z), gamma_c * omega_prime(V.columns.z)
    return moved(V, convex_bicluster(filled, V.rows.edges, w_r, V.columns.edges, w_c).U)


def fused(V: Blocks) -> Blocks:
    """V with every edge of length 0 contracted, so that its labels are the clusters."""
    return contracted(V, V.rows.z == 0, V.columns.z == 0)


LINEAR = Settings(linear_step)
QUADRATIC = Settings(partial(quadratic_step, rigid=RIGID, cg_steps=10))
# A sweep makes two runs at each scale. A spring twice as stiff as its data has no resting place
# short of fusion, so the first run closes those. Once U has settled, a spring half as stiff still
# has a lower F closed. The second run closes those, which saves many steps in which F would creep.
QUICK = (
    Settings(partial(quadratic_step, rigid=2, cg_steps=2), tol=1e-2),
    Settings(partial(quadratic_step, rigid=0.5, cg_steps=2), tol=1e-5),
)
