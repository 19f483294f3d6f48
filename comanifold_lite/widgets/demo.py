"""The base class of every demo: it joins controls, steps, panels, the worker and the canvas."""

import base64
import threading
from concurrent.futures import CancelledError
from functools import partial
from typing import Any, ClassVar, Self

import ipywidgets as ipw
import numpy as np
from IPython import get_ipython

from . import controls
from .canvas import Canvas
from .picture import DRAWING, Picture
from .steps import Steps
from .worker import Worker

_by_cell: dict[str, list[tuple[str, "Demo"]]] = {}


class Demo:
    """Controls above a picture that follows them.

    A subclass names its panels in `layout`, returns its settings from `controls`, and has a method
    for each panel and each step. A method's parameters name the settings and steps that it needs,
    and it runs again only when one of them has changed.

    - A step, `def fit(self, data, missing)`, returns a value. One marked `@slow` runs on the
      worker and should pass on `self.stop`. The step `caption` gives the text under the picture.
    - A panel, `def curve(self, ax, fit)`, draws on blank axes. It may return a function such as
      `update(gamma)`, which changes artists and returns them, or adds new ones that last until its
      next call. Only those and the title are then redrawn, which is many times faster.
    - `hover_<panel>(x, y)` returns a tooltip. `click_<panel>(x, y)`, `drag_<panel>(x, y)` and
      `lasso_<panel>(polygon)` usually call `set`. All get data coordinates.

    Keywords give the starting values of settings, and `demo[name]` reads a setting or a step.
    """

    layout: ClassVar[list[list[str]]]  # rows of panel names; a repeated name spans cells
    three_d: ClassVar[tuple[str, ...]] = ()  # panels with 3-D axes, which turn when dragged
    row_height: ClassVar[float] = 3.6  # in inches, where the whole width is 11

    def controls(self) -> dict[str, Any]:
        """The settings by name: widgets, or plain values that only `set` changes."""
        return {}

    def __init__(self, **settings: Any) -> None:
        declared = self.controls()
        self.widgets = {k: v for k, v in declared.items() if isinstance(v, ipw.Widget)}
        self._asked = {k: v.value if k in self.widgets else v for k, v in declared.items()}
        self.stop = threading.Event()
        self.error: Exception | None = None
        self._slow_error: Exception | None = None
        self._busy, self._closed, self._holding, self._caption = False, False, True, ""
        self._worker = Worker()
        self.set(**settings)
        self._steps = Steps(self, dict(self._asked))
        kind = type(self)
        self._slow = [name for name in dir(kind) if hasattr(getattr(kind, name), "slow")]
        self._slow.sort(key=lambda name: len(self._steps.upstream(name)))  # each after its inputs
        self._working_on: frozenset[str] = frozenset()
        self._behind_slow = set().union(*map(self._steps.upstream, self._slow))
        self.picture = Picture(self.layout, self.three_d, self.row_height)
        self.canvas = Canvas(aspect=self.picture.aspect, panels=self.picture.describe(self))
        self.canvas.on_msg(self._heard)
        self.widget = ipw.VBox(self.arrange())
        for name, widget in self.widgets.items():
            widget.observe(partial(self._moved, name), "value")
        self._holding = False
        _replace_earlier_run(self)
        self._compute(dict(self._asked), self.stop)

    def arrange(self) -> list[ipw.Widget]:
        """The parts of the widget, from the top."""
        return [controls.arrange(self.widgets.values()), self.canvas]

    def __getitem__(self, name: str) -> Any:
        with DRAWING:
            return self._steps[name]

    def set(self, **settings: Any) -> Self:
        """Change settings, as the controls would."""
        if unknown := settings.keys() - self._asked.keys():
            raise TypeError(f"No setting {min(unknown)!r}. There are: {', '.join(self._asked)}.")
        with DRAWING:
            holding, self._holding = self._holding, True
            try:
                for name, value in settings.items():
                    if name in self.widgets:
                        self.widgets[name].value = value
                        value = self.widgets[name].value
                    self._asked[name] = value
            finally:
                self._holding = holding
            self._changed(*settings)
        return self

    def wait(self, timeout: float | None = None) -> Self:
        """Block until the picture shows the settings, and raise the error on show, if any."""
        self._worker.wait(timeout)
        if self.error is not None:
            raise self.error
        return self

    def nearest(self, panel: str, points: Any, x: float, y: float) -> int | None:
        """The position of the point under the pointer at (x, y) in a 2-D panel, if there is one."""
        ax = self.picture.panels[panel].ax
        offsets = ax.transData.transform(np.asarray(points)[:, :2]) - ax.transData.transform((x, y))
        inches = np.nan_to_num(np.hypot(*offsets.T), nan=np.inf) / ax.figure.dpi
        return int(inches.argmin()) if inches.min() < 0.15 else None

    def close(self) -> None:
        """Stop the worker and release the figures and widgets."""
        with DRAWING:
            self._closed = True
            self._worker.cancel()
            self._steps.results.clear()
            self.picture.panels.clear()
            self.canvas.on_msg(self._heard, remove=True)
            controls.close(self.widget)
            for name in vars(self).keys() - {"stop", "error", "picture", "canvas", "widget"}:
                if not name.startswith("_"):  # artists and data, which Out[n] would keep alive
                    setattr(self, name, {})

    def receive(self, message: dict[str, Any]) -> None:
        """Answer the canvas, which sends its width in pixels or a gesture of the pointer."""
        with DRAWING:
            if self._closed:
                return
            if "pixels" in message:
                self.picture.resize(message["pixels"])
                self._refresh()
                return
            tip = None
            try:
                tip = self.picture.gesture(self, **message) if self.error is None else None
                if message["gesture"] == "turn":
                    self._refresh()
            except Exception as error:
                self.error = error
                self._send({})
            if message["gesture"] in ("hover", "drag", "turn"):
                self.canvas.send({"tip": tip if isinstance(tip, str) else ""})

    def _heard(self, _: object, message: dict[str, Any], buffers: object) -> None:
        self.receive(message)

    def _moved(self, name: str, change: Any) -> None:
        with DRAWING:
            self._asked[name] = change.new
            self._changed(name)

    def _changed(self, *names: str) -> None:
        if self._holding or self._closed:
            return
        if self._behind_slow.intersection(names):
            outdated = not self._working_on.isdisjoint(names)
            self._worker.submit(partial(self._compute, dict(self._asked)), interrupt=outdated)
            if not self._busy:
                self._busy = True
                self._send({})
        else:
            self._refresh()

    def _compute(self, settings: dict[str, Any], stop: threading.Event) -> None:
        """Run the slow steps aside, then put them and their settings in force together."""
        self.stop = stop
        aside, failure = Steps(self, settings), None
        with DRAWING:
            aside.results = {k: v for k, v in self._steps.results.items() if k in self._behind_slow}
        try:
            for name in self._slow:
                self._working_on = frozenset(aside.upstream(name))
                aside[name]
        except CancelledError:
            return
        except Exception as error:
            failure = error
        with DRAWING:
            if not self._closed:
                self._steps.settings = settings
                self._steps.results |= aside.results
                self._slow_error, self._busy = failure, self._worker.pending
                self._refresh()

    def _refresh(self) -> None:
        """Draw the panels whose inputs changed. Settings behind a slow step wait for the worker."""
        tiles: dict[str, bytes] = {}
        self.error, self._holding = self._slow_error, True
        try:
            # A step may narrow a slider's range and so move it, which calls for a second pass.
            for _ in range(2):
                asked = dict(self._asked)
                self._steps.settings |= {k: asked[k] for k in asked.keys() - self._behind_slow}
                if self.error is None:
                    self._caption = self._steps["caption"] if hasattr(self, "caption") else ""
                    tiles |= self.picture.draw(self, self._steps)
                if all(self._asked[k] is asked[k] for k in asked):
                    break
        except Exception as error:
            self.error = error
        finally:
            self._holding = False
        self._send(tiles)

    def _frame(self, tiles: dict[str, bytes]) -> dict[str, Any]:
        error = self.error
        plain = error is None or isinstance(error, ValueError | OSError)
        return {
            "tiles": list(tiles),
            "caption": self._caption if error is None else "",
            "busy": self._busy,
            "blank": not self.picture.tiles,
            "error": str(error or "") if plain else f"{type(error).__name__}: {error}",
        }

    def _send(self, tiles: dict[str, bytes]) -> None:
        self.canvas.send(self._frame(tiles), list(tiles.values()))

    def __repr__(self) -> str:
        problem = "" if self.error is None else f": {self.error}"
        return f"<{type(self).__name__} demo{problem}>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """The live widget, with a still of it for wherever there is no kernel."""
        bundle: dict[str, Any] = {}
        with DRAWING:
            if not self._closed:
                tiles = self.picture.tiles
                self.canvas.first = self._frame(tiles) | {"images": list(tiles.values())}
                bundle = self.widget._repr_mimebundle_()
                if tiles:
                    bundle["image/png"] = base64.b64encode(self.picture.still()).decode()
        return bundle | {"text/plain": repr(self)}


def _replace_earlier_run(demo: Demo) -> None:
    """Close the demos that an earlier run of the current notebook cell made."""
    request = getattr(get_ipython(), "parent_header", {})
    if cell := request.get("metadata", {}).get("cellId"):
        run = request["header"]["msg_id"]
        for earlier_run, earlier in _by_cell.get(cell, []):
            if earlier_run != run:
                earlier.close()
        _by_cell[cell] = [pair for pair in _by_cell.get(cell, []) if pair[0] == run] + [(run, demo)]
