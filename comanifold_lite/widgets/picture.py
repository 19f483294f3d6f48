"""A demo's panels, side by side."""

import threading
from collections import Counter
from functools import partial
from textwrap import fill
from typing import Any

import matplotlib
import numpy as np
from matplotlib.font_manager import findfont
from matplotlib.rcsetup import cycler
from PIL import Image, ImageDraw, ImageFont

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
    **dict.fromkeys(["legend.fontsize", "xtick.labelsize", "ytick.labelsize"], 9),
    **{"legend.frameon": False, "legend.borderpad": 0, "legend.columnspacing": 0.8},
    "legend.handletextpad": 0.3,
}


class Picture:
    """Lays panels out as `layout` names them, and keeps the latest PNG of each in `tiles`."""

    def __init__(self, layout: list[str], three_d: tuple[str, ...], height: float):
        self.height, self.dpi, unit = height, 90.0, WIDTH / len(layout)
        self.tiles: dict[str, bytes] = {}
        self.panels = {
            name: Panel(unit * layout.index(name), (unit * n, height), name in three_d, self.dpi)
            for name, n in Counter(layout).items()
        }

    def describe(self, demo: object) -> dict[str, Any]:
        """Where each panel is and which gestures it takes, for the canvas."""
        panels = [
            {
                "name": name,
                "left": panel.left / WIDTH,
                "width": panel.figure.get_figwidth() / WIDTH,
                "gestures": [g for g in ("hover", "click", "drag") if hasattr(demo, f"{g}_{name}")]
                + ["turn"] * panel.three_d,
            }
            for name, panel in self.panels.items()
        ]
        return {"aspect": WIDTH / self.height, "panels": panels}

    def draw(self, demo: object, steps: Steps) -> None:
        """Bring each panel and its tile up to date."""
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

    def resize(self, pixels: float) -> None:
        """Match the width of a canvas."""
        dpi = float(np.clip(pixels / WIDTH, 40, 300))
        if dpi != self.dpi:
            self.dpi = dpi
            for panel in self.panels.values():
                panel.figure.set_dpi(dpi)
                panel.changed = True

    def gesture(self, demo: object, gesture: str, panel: str, point: list[float]) -> Any:
        """Pass a gesture on the axes to the demo's method for it."""
        target = self.panels[panel]
        if gesture == "turn":
            return target.turn(*point)
        x, y = target.to_data(point)
        limits = target.ax.viewLim
        inside = limits.fully_containsx(x) and limits.fully_containsy(y)
        return getattr(demo, f"{gesture}_{panel}")(x, y) if inside else None

    def still(self, above: str, below: str) -> bytes:
        """The whole picture as one small PNG, between the settings and the caption."""
        font, below = ImageFont.truetype(findfont("DejaVu Sans"), self.dpi / 7), fill(below, 140)
        line, height = round(self.dpi / 3.5), round(self.height * self.dpi)
        size = round(WIDTH * self.dpi), height + line * (2 + below.count("\n"))
        whole = Image.new("RGB", size, "white")
        for name in self.tiles:
            whole.paste(self.panels[name].image(), (round(self.panels[name].left * self.dpi), line))
        for text, top in (above, 4), (below, line + height + 4):
            ImageDraw.Draw(whole).text((8, top), text, "#222222", font)
        return png(whole.quantize(method=Image.Quantize.MAXCOVERAGE), compression=9)
