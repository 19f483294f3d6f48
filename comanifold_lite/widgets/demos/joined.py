"""Lesson 06: the three steps together, on the helix and on tumors."""

from typing import Any

import numpy as np

from ...model import steps
from ...model.steps import diffusion_map
from ..controls import alpha_slider, menu, missing_slider
from ..steps import Pair, slow
from .tour import Tour


class Joined(Tour):
    """The settings are `data`, `missing`, `alpha` and `method`."""

    layout = ["matrix", "rows", "columns"]
    telling = {"missing": 0.9}
    height = 3.9

    def controls(self) -> dict[str, Any]:
        return {
            "data": menu("data", ["helix", "lung100"]),
            "missing": missing_slider(),
            "alpha": alpha_slider(),
            "method": menu("method", ["as published", "package default"]),
        }

    @slow
    def sweep(self, X: np.ndarray, method: str) -> Any:  # type: ignore[override]
        return steps.sweep(
            X, metric="slides" if method == "as published" else "guided", stop=self.stop
        )

    def coordinates(self, sweep: Any, alpha: float) -> Pair:
        bandwidth = "median" if sweep.metric == "slides" else "balanced"
        maps = [diffusion_map(sweep.distances(axis, alpha), 2, bandwidth) for axis in (0, 1)]
        return maps[0].coordinates, maps[1].coordinates

    def caption(self, data: str) -> str:  # type: ignore[override]
        return "The colors are the truth, which the method never sees."
