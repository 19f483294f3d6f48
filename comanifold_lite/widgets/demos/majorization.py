"""The demos of lesson 04."""

import warnings
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ... import datasets
from ...core.penalty import EPSILON, omega, omega_prime
from ...model.prepare.inputs import hide
from ...model.steps import cocluster, low_rank_fill, neighbor_graph
from ..controls import Control, log_slider, menu, missing_slider, slider
from ..demo import Demo
from ..live import LiveHeatmap
from ..steps import Update, slow

Z, STEPS, MAJORIZERS = np.linspace(0, 2, 201) ** 2, 40, ("linear", "quadratic")


def value(z: Any, gamma: float) -> Any:
    return (3 - z) ** 2 / 2 + gamma * omega(z)


class Tangent(Demo):
    """A majorizer of Ω, and of F(z) = ½(3 − z)² + γ Ω(z)."""

    layout, height = ["penalty", "objective"], 3.9
    controls = {
        "v": slider("touch at v", 0.0, 4.0, 3.5, 0.01, format="{:.2f}", telling=0.2),
        "gamma": slider("γ", 0.0, 5.0, 3.0, 0.1),
        "majorizer": menu("majorizer", MAJORIZERS),
        "step": Control("take an MM step", ["click_objective"], "click_objective", kind="button"),
    }

    def above(self, v: float, majorizer: str) -> np.ndarray:
        rise = Z - v if majorizer == "linear" else (Z**2 - v**2) / (2 * v + EPSILON)
        return np.minimum(omega(v) + omega_prime(v) * rise, 1e3)

    def following(self, v: float, gamma: float, majorizer: str) -> float:
        w = gamma * float(omega_prime(v))
        return max(3 - w, 0) if majorizer == "linear" else 3 / (1 + w / (v + EPSILON))

    def penalty(self, ax: Axes) -> Update:
        ax.plot(Z, omega(Z), label="Ω")
        ax.set(xlim=(-0.1, 4), ylim=(0, 3), xlabel="z", title="the penalty")
        return lambda above, v: (
            ax.plot(Z, above, "C1--", label="majorizer"),
            ax.plot(v, omega(v), "C1o"),
        )

    def objective(self, ax: Axes) -> Update:
        ax.set(xlim=(-0.1, 4), xlabel="z", title="the objective")

        def update(above: np.ndarray, v: float, gamma: float, following: float) -> None:
            F, G = value(Z, gamma), value(Z, 0) + gamma * above
            ax.set_ylim(np.floor(F.min() - 0.2), np.ceil(F.max() + 1))
            ax.plot(Z, F, "C0", label="F(z)")
            ax.plot(Z, G, "C1--", label="G(z | v)")
            ax.plot(following, np.interp(following, Z, G), "kv", label="minimum of G")
            ax.plot(v, value(v, gamma), "C1o")

        return update

    def click_objective(self, x: float = 0, y: float = 0) -> None:
        self.set(v=self["following"])

    def drag_penalty(self, x: float, y: float) -> None:
        self.set(v=x)

    def caption(self, v: float, gamma: float, following: float) -> str:
        now, then = value(v, gamma), value(following, gamma)
        return f"At v = {v:.2f}, F = {now:.2f}. MM steps to {following:.2f}, where F = {then:.2f}."


class Descent(Demo):
    """MM on a matrix with gaps, which start at the mean, one step at a time."""

    layout = ["data", "smooth", "history"]
    controls = {
        "gamma": log_slider("γ", 0.01, 10, 10**-0.5, steps=12),
        "missing": missing_slider(0.5, high=0.8),
        "majorizer": menu("majorizer", MAJORIZERS),
        "step": slider("MM step", 0, STEPS, 0, kind="player", telling=12),
    }
    whole = datasets.checkerboard(32, 24, shuffle=False).data.to_numpy()

    def X(self, missing: float) -> np.ndarray:
        return hide(self.whole, missing)

    @slow
    def runs(self, X: np.ndarray, gamma: float) -> dict[str, Any]:
        guess, start = low_rank_fill(X), np.nan_to_num(X, nan=np.nanmean(X))
        edges = neighbor_graph(guess, 5), neighbor_graph(guess.T, 5)
        warnings.filterwarnings("ignore", f"F was still falling after {STEPS} ")  # the curve tells
        options: dict[str, Any] = {"start": start, "max_iter": STEPS, "keep_iterates": True}
        return {name: cocluster(X, gamma, gamma, *edges, name, **options) for name in MAJORIZERS}

    def F(self, runs: dict[str, Any], majorizer: str, step: int) -> np.ndarray:
        return runs[majorizer].objective[: step + 1]

    def data(self, ax: Axes) -> Update:
        return LiveHeatmap(ax, self.whole, title="X, with its gaps in gray").show

    def smooth(self, ax: Axes) -> Update:
        cells = LiveHeatmap(ax, self.whole, title="U at this step")
        return lambda runs, majorizer, F: cells.show(runs[majorizer].iterates[len(F) - 1])

    def history(self, ax: Axes, runs: dict[str, Any]) -> Update:
        for (name, run), style in zip(runs.items(), ("-", "--"), strict=True):
            ax.plot(run.objective / run.objective[0], style, label=name)
        ax.set(xlim=(-1, STEPS), ylim=(0, 1.05), xlabel="MM step", title="F, over F at the start")
        return lambda F: ax.plot(len(F) - 1, F[-1] / F[0], "ko")

    def caption(self, F: np.ndarray, step: int) -> str:
        return f"F = {F[-1]:.2f}." + f" It stopped falling at step {len(F) - 1}." * (len(F) <= step)
