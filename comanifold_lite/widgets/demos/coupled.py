"""Where the sweep beats its own start: the demos of the tour, and of lessons 05 and 07."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from ... import datasets
from ...model import steps
from ...model.prepare.inputs import hide
from ..controls import doubling_slider, missing_slider, slider
from ..demo import Demo
from ..live import LiveHeatmap
from ..steps import Update, slow

GAINS = colormaps["PiYG"]


def miss(guess: Any, truth: np.ndarray, X: np.ndarray) -> float:
    """The root-mean-square error in the gaps of X."""
    return float(np.sqrt(np.nanmean((guess - truth)[np.isnan(X)] ** 2)))


class Contest(Demo):
    """The steps and panels that set the start beside the sweep. A subclass gives `truth` and X."""

    style: dict[str, Any] = {"aspect": "equal"}

    def start(self, X: np.ndarray) -> np.ndarray:
        return steps.low_rank_fill(X)

    @slow
    def sweep(self, X: np.ndarray, start: np.ndarray, neighbors: int) -> Any:
        return steps.sweep(X, neighbors, start=start)

    def fill(self, sweep: Any, level: int) -> np.ndarray:
        return sweep.at(level, level).filled

    def seen(self, ax: Axes) -> Update:
        return LiveHeatmap(ax, self["truth"], title="what the method sees", **self.style).show

    def started(self, ax: Axes) -> Update:
        cells = LiveHeatmap(ax, self["truth"], **self.style)
        return lambda start, truth, X: (
            ax.set_title(f"the start: error {miss(start, truth, X):.3f}"),
            cells.show(start),
        )

    def swept(self, ax: Axes) -> Update:
        cells = LiveHeatmap(ax, self["truth"], **self.style)
        return lambda fill, truth, X: (
            ax.set_title(f"the sweep: error {miss(fill, truth, X):.3f}"),
            cells.show(fill),
        )


class Photograph(Contest):
    """A picture with gaps, filled by the start and by one scale of the sweep."""

    layout, height = ["seen", "started", "swept"], 4.5
    controls = {
        "missing": missing_slider(0.8, low=0.1, ahead=16),
        "level": doubling_slider("γ", 10, 0, telling=5, ahead=10),
        "neighbors": slider("neighbors", 1, 20, 3),
    }
    caption = "An error is the typical miss in the gaps (flat gray), where black is 0 and white 1."
    style = Contest.style | {"cmap": "gray", "vmin": 0, "vmax": 1}
    truth = datasets.photograph().data.to_numpy()

    def X(self, missing: float) -> np.ndarray:
        return hide(self.truth, missing)


class Border(Contest):
    """Noisy blocks, with a record of the sweep's gain at each setting that has been tried."""

    layout, height = ["seen", "started", "swept", "trials"], 3.2
    controls = {
        "blocks": slider("blocks a side", 2, 40, 4, 2, telling=12),
        "noise": slider("noise", 0.25, 4.0, 1.0, 0.25),
        "missing": missing_slider(0.5, low=0.1),
        "neighbors": slider("neighbors", 1, 20, 4),
    }

    def truth(self, blocks: int, noise: float = 0) -> np.ndarray:
        return datasets.checkerboard(120, 120, blocks, blocks, noise, shuffle=False).data.to_numpy()

    def X(self, blocks: int, noise: float, missing: float) -> np.ndarray:
        return hide(self.truth(blocks, noise), missing)

    @slow
    def level(self, X: np.ndarray, neighbors: int) -> int:
        """The scale that best predicts a held-out tenth of the observed entries."""
        trial = steps.sweep(rest := hide(X, 0.1), neighbors)
        return min(range(10), key=lambda l: miss(trial.at(l, l).U, X, rest))

    def gain(self, fill: np.ndarray, start: np.ndarray, truth: np.ndarray, X: np.ndarray) -> float:
        to_beat = min(miss(start, truth, X), miss(np.nanmean(X), truth, X))
        return 1 - miss(fill, truth, X) / to_beat

    def trials(self, ax: Axes) -> Update:
        ax.set(xlim=(0, 42), ylim=(3, 97), xlabel="blocks a side", ylabel="missing, %")
        tried: dict[tuple, dict[tuple, float]] = {}

        def update(blocks: int, noise: float, missing: float, neighbors: int, gain: float) -> None:
            tried.setdefault((noise, neighbors), {})[blocks, 100 * missing] = gain
            for (x, y), each in tried[noise, neighbors].items():
                color = {"boxstyle": "circle, pad=0.1", "lw": 0.5, "fc": GAINS(0.5 + each / 2.5)}
                ax.text(x, y, str(round(100 * each)), ha="center", va="center", size=8, bbox=color)
            ax.set_title(f"gain in % at noise {noise:g}")

        return update

    def click_trials(self, x: float, y: float) -> None:
        self.set(blocks=2 * round(x / 2), missing=round(y / 5) / 20)

    def caption(self, gain: float) -> str:
        return (
            f"The sweep's error is {abs(gain):.0%} {'below' if gain > 0 else 'above'} that of the "
            "start, or of the overall mean if that is better. Click the chart to try another place."
        )
