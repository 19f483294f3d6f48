"""Sliders, menus and buttons. These hold the values, and `controls.js` draws them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .words import number


@dataclass
class Control:
    """One input, which offers `values` and shows each as `text(value)`.

    While a slider is in hand, its frames up to `ahead` steps away are drawn before it moves.
    """

    kind: str  # "slider", "player", "menu" or "button"
    label: str
    values: list[Any]
    value: Any
    text: Callable[[Any], str] = str
    ahead: int = 0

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
            value = float(np.asarray_chkfinite(typed.strip(" %"), dtype=float))
        except ValueError:
            raise ValueError(f"Type a number for {self.label}, such as {shown}.") from None
        percent = shown.endswith("%") and ("%" in typed or value >= 1)
        return self.accept(value / 100 if percent else value)

    def describe(self) -> dict[str, Any]:
        texts = list(map(self.text, self.values))
        return {"kind": self.kind, "label": self.label, "texts": texts, "ahead": self.ahead}

    def state(self) -> dict[str, Any]:
        if self.kind in ("menu", "button"):
            index = self.values.index(self.value)
        else:
            index = int(np.abs(np.subtract(self.values, self.value)).argmin())
        return {"index": index, "text": self.text(self.value)}


def slider(
    label: str,
    low: float,
    high: float,
    value: float | None = None,
    step: float = 1,
    format: str = "g",
    ahead: int = 0,
) -> Control:
    """A slider over integers if `low` and `step` are integers, and else over floats."""
    values = [round(low + i * step, 9) for i in range(round((high - low) / step) + 1)]
    value = low if value is None else value
    return Control("slider", label, values, value, f"{{:{format}}}".format, ahead)


def log_slider(label: str, low: float, high: float, value: float, steps: int) -> Control:
    """A slider from `low` to `high` in equal ratios."""
    return Control("slider", label, np.geomspace(low, high, steps + 1).tolist(), value, number)


def missing_slider(
    value: float = 0.5, low: float = 0.0, high: float = 0.9, ahead: int = 0
) -> Control:
    """The share of the observed entries to hide."""
    return slider("missing", low, high, value, 0.05, ".0%", ahead)


def alpha_slider() -> Control:
    """The exponent α of the multiscale metric."""
    return slider("α", -2.0, 2.0, -0.5, 0.1, ".1f", ahead=40)


def player(label: str, high: int) -> Control:
    """A slider from 0 to `high` with a play button."""
    return Control("player", label, list(range(high + 1)), 0)


def menu(label: str, options: Iterable[Any], value: Any = None) -> Control:
    """A drop-down menu. A dict maps what the demo receives to what the menu shows."""
    values = list(options)
    text = options.__getitem__ if isinstance(options, Mapping) else str
    return Control("menu", label, values, values[0] if value is None else value, text)


def button(label: str, action: Callable[[], Any]) -> Control:
    return Control("button", label, [action], action, lambda _: label)
