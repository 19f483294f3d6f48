"""Lesson 04: a majorizer of Ω, and of F in one dimension."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...core.penalty import EPSILON, omega, omega_prime
from ..controls import button, menu, slider
from ..demo import Demo
from ..steps import Update

Z, X = np.linspace(0, 2, 201) ** 2, 3.0


def value(z: Any, gamma: float) -> Any:
    return (X - z) ** 2 / 2 + gamma * omega(z)


class Tangent(Demo):
    """F(z) = ½(3 − z)² + γ Ω(z). The settings are `v`, `gamma` and `majorizer`."""

    layout = ["penalty", "objective"]
    telling = {"v": 0.2}

    def controls(self) -> dict[str, Any]:
        return {
            "v": slider("touch at v", 0.0, 4.0, 3.5, 0.01, ".2f"),
            "gamma": slider("γ", 0.0, 5.0, 3.0, 0.1),
            "majorizer": menu("majorizer", ["linear", "quadratic"]),
            "step": button("take an MM step", self.click_objective),
        }

    def above(self, v: float, majorizer: str) -> np.ndarray:
        rise = Z - v if majorizer == "linear" else (Z**2 - v**2) / (2 * v + EPSILON)
        return omega(v) + omega_prime(v) * rise

    def following(self, v: float, gamma: float, majorizer: str) -> float:
        w = gamma * float(omega_prime(v))
        return max(X - w, 0) if majorizer == "linear" else X / (1 + w / (v + EPSILON))

    def penalty(self, ax: Axes) -> Update:
        ax.plot(Z, omega(Z), label="Ω")
        (line,) = ax.plot([], [], "--", label="majorizer")
        ax.set(xlim=(-0.1, 4), ylim=(0, 3), xlabel="z", title="the penalty")
        ax.legend()

        def update(above: np.ndarray, v: float) -> Any:
            line.set_data(Z, np.minimum(above, 1e3))
            ax.plot(v, omega(v), "o", color="C1")
            return line

        return update

    def objective(self, ax: Axes) -> Update:
        (F,), (G,) = ax.plot([], [], label="F(z)"), ax.plot([], [], "--", label="G(z | v)")
        (best,) = ax.plot([], [], "v", color="#222222", label="minimum of G")
        ax.set(xlim=(-0.1, 4), xlabel="z", title="the objective")
        ax.legend()

        def update(above: np.ndarray, v: float, gamma: float, following: float) -> Any:
            F.set_data(Z, value(Z, gamma))
            ax.set_ylim(np.floor(np.min(F.get_ydata()) - 0.2), np.ceil(np.max(F.get_ydata()) + 1))
            G.set_data(Z, (X - Z) ** 2 / 2 + np.minimum(gamma * above, 1e3))
            best.set_data([following], [np.interp(following, Z, np.asarray(G.get_ydata()))])
            ax.plot(v, value(v, gamma), "o", color="C1")
            return F, G, best

        return update

    def click_objective(self, x: float = 0, y: float = 0) -> None:
        self.set(v=self["following"])

    def drag_penalty(self, x: float, y: float) -> None:
        self.set(v=x)

    def caption(self, v: float, gamma: float, following: float) -> str:
        return (
            f"At v = {v:.2f}, F = {value(v, gamma):.2f}. "
            f"MM steps to {following:.2f}, where F = {value(following, gamma):.2f}."
        )
