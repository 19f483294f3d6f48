"""Lesson 04: a majorizer of Ω, and of F in one dimension."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...core.penalty import omega, omega_prime
from ..controls import menu, slider
from ..demo import Demo
from ..views import Update

Z, X = np.linspace(0, 2, 201) ** 2, 3.0


class Tangent(Demo):
    """F(z) = ½(3 − z)² + γ Ω(z). The settings are `v`, `gamma` and `majorizer`."""

    layout = [["penalty", "objective"]]

    def controls(self) -> dict[str, Any]:
        return {
            "v": slider("touch at v", 0.01, 4.0, 3.5, 0.01),
            "gamma": slider("γ", 0.0, 5.0, 3.0, 0.1),
            "majorizer": menu("majorizer", ["linear", "quadratic"]),
        }

    def above(self, v: float, majorizer: str) -> np.ndarray:
        rise = Z - v if majorizer == "linear" else (Z**2 - v**2) / (2 * v)
        return omega(v) + omega_prime(v) * rise

    def following(self, v: float, gamma: float, majorizer: str) -> float:
        w = gamma * float(omega_prime(v))
        return max(X - w, 0) if majorizer == "linear" else X / (1 + w / v)

    def penalty(self, ax: Axes) -> Update:
        ax.plot(Z, omega(Z), label="Ω")
        (line,) = ax.plot([], [], "--", label="majorizer")
        ax.set(xlim=(-0.1, 4), ylim=(0, 3), xlabel="z", title="the penalty")
        ax.legend(loc="lower right")

        def update(above: np.ndarray, v: float) -> Any:
            line.set_data(Z, above)
            ax.plot(v, omega(v), "o", color="C1")
            return line

        return update

    def objective(self, ax: Axes) -> Update:
        (F,), (G,) = ax.plot([], [], label="F(z)"), ax.plot([], [], "--", label="G(z | v)")
        (best,) = ax.plot([], [], "v", color="#222222", label="minimum of G")
        ax.set(xlim=(-0.1, 4), xlabel="z", title="the objective")
        ax.legend(loc="upper center", ncols=3)

        def update(above: np.ndarray, v: float, gamma: float, following: float) -> Any:
            F.set_data(Z, (X - Z) ** 2 / 2 + gamma * omega(Z))
            ax.set_ylim(np.floor(np.min(F.get_ydata()) - 0.2), np.ceil(np.max(F.get_ydata()) + 1))
            G.set_data(Z, (X - Z) ** 2 / 2 + gamma * above)
            best.set_data([following], [np.interp(following, Z, np.asarray(G.get_ydata()))])
            ax.plot(v, (X - v) ** 2 / 2 + gamma * omega(v), "o", color="C1")
            return F, G, best

        return update

    def click_objective(self, x: float, y: float) -> None:
        self.set(v=self["following"])

    def drag_penalty(self, x: float, y: float) -> None:
        self.set(v=x)

    def caption(self, v: float, following: float) -> str:
        return f"From v = {v:.2f}, MM steps to {following:.2f}. Click the right panel to go there."
