"""Lesson 04: MM on a matrix with gaps, one step at a time."""

import warnings
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ... import datasets
from ...model.inputs import hide
from ...model.steps import cocluster, low_rank_fill, neighbor_graph
from ..controls import log_slider, menu, missing_slider, player
from ..demo import Demo
from ..live import LiveHeatmap
from ..steps import Update, slow

STEPS = 40
MAJORIZERS = "linear", "quadratic"


class Descent(Demo):
    """The settings are `step`, `gamma`, `missing` and `majorizer`. The gaps start at the mean."""

    layout = ["data", "smooth", "history"]
    telling = {"step": 12}

    def controls(self) -> dict[str, Any]:
        self.whole = datasets.checkerboard(32, 24, shuffle=False).data.to_numpy()
        return {
            "gamma": log_slider("γ", 0.01, 10, 10**-0.5, steps=12),
            "missing": missing_slider(high=0.8),
            "majorizer": menu("majorizer", MAJORIZERS),
            "step": player("MM step", STEPS),
        }

    def X(self, missing: float) -> np.ndarray:
        return hide(self.whole, missing)

    @slow
    def runs(self, X: np.ndarray, gamma: float) -> dict[str, Any]:
        guess, start = low_rank_fill(X), np.nan_to_num(X, nan=np.nanmean(X))
        edges = neighbor_graph(guess, 5), neighbor_graph(guess.T, 5)
        warnings.filterwarnings("ignore", "F was still falling", module=__name__)  # the curve tells
        options: dict[str, Any] = {"start": start, "max_iter": STEPS, "keep_iterates": True}
        return {name: cocluster(X, gamma, gamma, *edges, name, **options) for name in MAJORIZERS}

    def data(self, ax: Axes) -> Update:
        cells = LiveHeatmap(ax, self.whole, title="X, with its gaps in gray")
        return lambda X: cells.show(X)

    def smooth(self, ax: Axes) -> Update:
        cells = LiveHeatmap(ax, self.whole, title="U at this step")
        return lambda runs, majorizer, step: cells.show(runs[majorizer].iterates[: step + 1][-1])

    def history(self, ax: Axes) -> Update:
        lines = ax.plot([], [], "-", label="linear") + ax.plot([], [], "--", label="quadratic")
        ax.set(xlim=(-1, STEPS), ylim=(0, 1.05), xlabel="MM step", title="F, over F at the start")
        ax.legend()

        def update(runs: dict[str, Any], majorizer: str, step: int) -> Any:
            for line, run in zip(lines, runs.values(), strict=True):
                line.set_data(np.arange(len(run.objective)), run.objective / run.objective[0])
            F = runs[majorizer].objective[: step + 1]
            ax.plot(len(F) - 1, F[-1] / F[0], "o", color="#222222")
            return lines

        return update

    def caption(self, runs: dict[str, Any], majorizer: str, step: int) -> str:
        F = runs[majorizer].objective
        settled = f" It stopped falling at step {len(F) - 1}." * (len(F) <= min(step + 1, STEPS))
        return f"F = {F[: step + 1][-1]:.2f}.{settled}"
