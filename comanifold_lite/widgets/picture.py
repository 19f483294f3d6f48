"""A demo's panels, side by side."""

import threading
from functools import partial
from typing import Any

import matplotlib
import numpy as np
from matplotlib.rcsetup import cycler
from PIL import Image

from ..plots import PALETTE
from .panel import Panel, png
from .steps import Steps

DRAWING = threading.RLock()  # matplotlib is not thread-safe, so all demos take turns
WIDTH = 11  # inches
STYLE: Any = {
    **dict.fromkeys(["axes.facecolor", "legend.facecolor"], "white"),  # whatever the user's style
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], "#222222"),
    "axes.edgecolor": "#555555",
    "font.size": 10,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.titlesize": 11,
    "axes.titley": 1.0,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
}


class Picture:
    """Lays panels out as `layout` names them, and keeps the latest PNG of each in `tiles`."""

    def __init__(self, layout: list[list[str]], three_d: tuple[str, ...], row_height: float):
        self.size = WIDTH, row_height * len(layout)
        self.aspect = self.size[0] / self.size[1]
        self.dpi = 90.0
        self.tiles: dict[str, bytes] = {}
        self.panels: dict[str, Panel] = {}
        self._unsent: set[str] = set()
        corners: dict[str, list[tuple[float, float]]] = {}
        for i, row in enumerate(layout):
            for j, name in enumerate(row):
                for step in 0, 1:
                    corner = (j + step) * WIDTH / len(row), (i + step) * row_height
                    corners.setdefault(name, []).append(corner)
        for name, points in corners.items():
            box = *np.min(points, axis=0).tolist(), *np.ptp(points, axis=0).tolist()
            self.panels[name] = Panel(box, name in three_d, self.dpi)

    def describe(self, demo: object) -> list[dict[str, Any]]:
        """Where each panel is and which gestures it takes, for the canvas."""
        gestures = "hover", "click", "drag", "lasso"
        return [
            {
                "name": name,
                "box": np.divide(panel.box, self.size * 2).tolist(),
                "gestures": [g for g in gestures if hasattr(demo, f"{g}_{name}")]
                + ["turn"] * panel.three_d,
            }
            for name, panel in self.panels.items()
        ]

    def draw(self, demo: object, steps: Steps) -> dict[str, bytes]:
        """Bring each panel up to date, and return the tiles that the canvas lacks."""
        with matplotlib.rc_context(STYLE):
            for name, panel in self.panels.items():
                method, before = getattr(demo, name), panel.update
                steps.run(f"{name} panel", method, partial(panel.build, method))
                if panel.update is not before:
                    steps.results.pop(f"{name} update", None)
                if panel.update is not None:
                    steps.run(f"{name} update", panel.update, panel.move)
                if panel.changed:
                    panel.render()
                    self.tiles[name] = png(panel.image())
                    self._unsent.add(name)
        unsent, self._unsent = self._unsent, set()
        return {name: self.tiles[name] for name in unsent}

    def resize(self, pixels: float) -> None:
        """Match the width of a canvas, which may be new and so needs every tile."""
        self._unsent = set(self.tiles)
        dpi = float(np.clip(pixels / WIDTH, 40, 300))
        if dpi != self.dpi:
            self.dpi = dpi
            for panel in self.panels.values():
                panel.figure.set_dpi(dpi)
                panel.changed = True

    def gesture(self, demo: object, gesture: str, panel: str, points: list[list[float]]) -> Any:
        """Pass a gesture to the demo's method for it. Off the axes, only a lasso counts."""
        target = self.panels[panel]
        if panel not in self.tiles:
            return None
        if gesture == "turn":
            return target.turn(*np.subtract(points[1], points[0]))
        method, data = getattr(demo, f"{gesture}_{panel}"), target.to_data(points)
        if gesture == "lasso":
            return method(data)
        x, y = data[0].tolist()
        limits = target.ax.viewLim
        inside = limits.fully_containsx(x) and limits.fully_containsy(y)
        return method(x, y) if inside else None

    def still(self) -> bytes:
        """The whole picture as one small PNG."""
        width, height = (round(side * self.dpi) for side in self.size)
        whole = Image.new("RGB", (width, height), "white")
        for name in self.tiles:
            panel = self.panels[name]
            left, top = (round(side * self.dpi) for side in panel.box[:2])
            whole.paste(panel.image(), (left, top))
        return png(whole.quantize(method=Image.Quantize.FASTOCTREE), compression=9)
