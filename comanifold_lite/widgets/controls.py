"""Sliders and menus of one look. Any other ipywidgets control with a `value` works too."""

from collections.abc import Iterable
from typing import Any

import ipywidgets as ipw
import numpy as np


def slider(
    label: str,
    low: float,
    high: float,
    value: float | None = None,
    step: float | None = None,
    format: str | None = None,
) -> ipw.Widget:
    """A slider over integers if every number given is one, and else over floats in round steps."""
    value = low if value is None else value
    if all(isinstance(number, int | np.integer) for number in (low, high, value, step or 1)):
        return ipw.IntSlider(value, min=low, max=high, step=step or 1, **look(label))
    if step is None:
        power = 10.0 ** np.floor(np.log10((high - low) / 20))
        step = float(max(k * power for k in (1, 2, 5) if k * power <= (high - low) / 19.9))
    return ipw.FloatSlider(
        value, min=low, max=high, step=step, readout_format=format or ".2f", **look(label)
    )


def log_slider(
    label: str, low: float, high: float, value: float | None = None, steps: int = 40
) -> ipw.Widget:
    """A slider from `low` to `high` in equal ratios."""
    first, last = np.log10([low, high])
    step = (last - first) / steps
    return ipw.FloatLogSlider(value or low, min=first, max=last, step=step, **look(label))


def missing_slider(value: float = 0.5, high: float = 0.9) -> ipw.Widget:
    """The share of the observed entries to hide."""
    return slider("missing", 0.0, high, value, 0.05, ".0%")


def alpha_slider(value: float = -0.5) -> ipw.Widget:
    """The exponent α of the multiscale metric."""
    return slider("α", -2.0, 2.0, value, 0.1, ".1f")


def menu(label: str, options: Iterable[Any], value: Any = None) -> ipw.Widget:
    """A drop-down menu. A dict maps what the menu shows to what the demo receives."""
    chosen = {} if value is None else {"value": value}
    return ipw.Dropdown(options=options, **chosen, **look(label))


def checkbox(label: str, value: bool = False) -> ipw.Widget:
    return ipw.Checkbox(value, description=label)


def player(label: str, low: int, high: int, interval: int = 400) -> ipw.Widget:
    """An integer slider with a play button, which takes a step every `interval` milliseconds."""
    control = slider(label, low, high)
    control.play = ipw.Play(low, min=low, max=high, interval=interval)
    control.links = [ipw.link((control, name), (control.play, name)) for name in ("max", "value")]
    return control


def look(label: str) -> dict[str, Any]:
    """The keywords that make a control match the others."""
    width = "90px" if len(label) < 13 else "initial"
    return {
        "description": label,
        "style": {"description_width": width},
        "layout": {"width": "340px"},
    }


def arrange(controls: Iterable[ipw.Widget]) -> ipw.Widget:
    """Lay controls out in rows that wrap to the notebook's width."""
    items = [ipw.HBox([c, c.play]) if hasattr(c, "play") else c for c in controls]
    return ipw.Box(items, layout={"flex_flow": "row wrap", "max_width": "1100px"})


def close(widget: ipw.Widget) -> None:
    """Close a widget and its parts, which ipywidgets would otherwise keep for ever."""
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in *getattr(widget, "children", ()), *parts:
        if isinstance(part, ipw.Widget):
            close(part)
    widget.unobserve_all()
    widget.close()
