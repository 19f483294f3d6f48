"""Sliders, menus and buttons, which `controls.js` draws, and the words for their numbers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass
class Control:
    """One input, which offers `values`, starts at `value` and shows each as `text(value)`."""

    label: str
    values: list[Any]
    value: Any
    text: Callable[[Any], str] = str
    kind: str = "slider"  # or "player", "menu", or "button", whose value names a demo's method
    ahead: int = 0  # while in hand, frames up to this many steps away are drawn before it moves
    telling: Any = None  # the value at which a still makes the demo's point

    def accept(self, value: Any) -> Any:
        """The value that this control takes when given `value`. A slider stops at its ends."""
        if self.kind != "menu":
            low, high = self.values[0], self.values[-1]
            return type(low)(min(max(value, low), high))
        if value not in self.values:
            raise ValueError(f"{self.label} must be one of {self.values}, not {value!r}.")
        return value

    def read(self, typed: str) -> Any:
        """The value of text typed into the readout. As a share, 30%, 30 and 0.3 are the same."""
        shown = self.text(self.value)
        try:
            value = float(np.asarray_chkfinite(typed.strip(" %×"), dtype=float))
        except ValueError:
            raise ValueError(f"Type a number for {self.label}, such as {shown}.") from None
        if isinstance(self.value, int):  # a count, or a step that stands for the number shown
            return min(self.values, key=lambda step: abs(float(self.text(step).strip("×")) - value))
        percent = shown.endswith("%") and ("%" in typed or value >= 1)
        return self.accept(value / 100 if percent else value)

    def describe(self) -> dict[str, Any]:
        texts = list(map(self.text, self.values))
        return {"kind": self.kind, "label": self.label, "texts": texts, "ahead": self.ahead}

    def state(self) -> dict[str, Any]:
        nearest = self.value
        if nearest not in self.values:
            nearest = min(self.values, key=lambda value: abs(value - self.value))
        return {"index": self.values.index(nearest), "text": self.text(self.value)}


def slider(
    label: str, low: Any, high: Any, value: Any, step: Any = 1, format: str = "{:g}", **more: Any
) -> Control:
    """A slider over integers if `low` and `step` are integers, and else over floats."""
    values = [round(low + i * step, 9) for i in range(round((high - low) / step) + 1)]
    return Control(label, values, value, format.format, **more)


def log_slider(label: str, low: Any, high: Any, value: Any, steps: int, **more: Any) -> Control:
    """A slider from `low` to `high` in equal ratios."""
    return Control(label, np.geomspace(low, high, steps + 1).tolist(), value, number, **more)


def doubling_slider(label: str, last: int, value: int, **more: Any) -> Control:
    """A step l of the sweep from 0 to `last`, shown as the factor 2^l on the first γ."""
    return Control(label, list(range(last + 1)), value, lambda l: f"{2**l}×", **more)


def missing_slider(value: float, low: float = 0.0, high: float = 0.9, **more: Any) -> Control:
    """The share of the observed entries to hide."""
    return slider("missing", low, high, value, 0.05, "{:.0%}", **more)


def menu(label: str, options: Iterable[Any], place: int = 0, **more: Any) -> Control:
    """A drop-down menu. A dict maps what the demo receives to what the menu shows."""
    text = options.__getitem__ if isinstance(options, dict) else str
    return Control(label, list(options), list(options)[place], text, "menu", **more)


def number(x: float) -> str:
    """Three significant digits, and no exponent."""
    return np.format_float_positional(x, 3, fractional=False, trim="-")


def groups(result: object) -> str:
    """How many different rows and columns a co-clustering has, in words."""
    counts = {axis: getattr(result, f"{axis}_labels").max() + 1 for axis in ("row", "column")}
    return " and ".join(f"{n} {axis} group{'s' * int(n != 1)}" for axis, n in counts.items())


ALPHA = slider("α", -1.0, 1.0, -0.5, 0.1, "{:.1f}", ahead=20)
