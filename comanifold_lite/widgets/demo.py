"""The base class of every demo: it joins controls, steps, panels, the worker and the canvas."""

import os
import threading
from concurrent.futures import CancelledError
from functools import partial
from typing import Any, ClassVar, Self

from .canvas import Canvas
from .controls import Control
from .picture import DRAWING, Picture
from .steps import Steps
from .worker import Worker, replace_earlier_run


class Demo:
    """Controls above a picture that follows them.

    A subclass names its panels in `layout`, returns its settings from `controls`, and has a method
    for each panel and each step. A method's parameters name the settings and steps that it needs,
    and it runs again only when one of them has changed.

    - A step, `def fit(self, data, missing)`, returns a value. One marked `@slow` runs on the
      worker, and is stopped by `self.stop`. The step `caption` gives the text under the picture.
    - A panel, `def curve(self, ax, fit)`, draws on blank axes. It may return a function such as
      `update(gamma)`, which changes artists and returns them, or adds new ones that last until its
      next call. Only those and the title are then redrawn, which is many times faster.
    - `hover_<panel>(x, y)` returns a tooltip. `click_<panel>(x, y)` and `drag_<panel>(x, y)`
      usually call `set`. All get data coordinates.

    Keywords give the starting values of settings, and `demo[name]` reads a setting or a step.
    With COMANIFOLD_STILLS=1 in the environment, a demo is a plain picture of its `telling` setting.
    """

    layout: ClassVar[list[str]]  # panel names from the left; a repeated name makes one wider
    telling: ClassVar[dict[str, Any]] = {}  # the settings that make the demo's point
    three_d: ClassVar[tuple[str, ...]] = ()  # panels with 3-D axes, which turn when dragged
    height: ClassVar[float] = 3.6  # in inches, where the whole width is 11

    def controls(self) -> dict[str, Control | tuple[Control, ...]]:
        """The settings by name. A tuple of controls makes a setting that is a tuple."""
        return {}

    def __init__(self, **settings: Any) -> None:
        self._live = os.environ.get("COMANIFOLD_STILLS") != "1"
        self._declared = self.controls()
        self.inputs = [(name, c) for name, part in self._declared.items() for c in _each(part)]
        self._assign(settings if self._live else self.telling | settings)
        self.stop = threading.Event()
        self.error: Exception | None = None
        self._slow_error: Exception | None = None
        self._busy = self._closed = self._answering = False
        self._caption, self._sent = "", dict[str, bytes]()
        self._worker, self._steps = Worker(), Steps(self, self._asked())
        kind = type(self)
        self._slow = [name for name in dir(kind) if hasattr(getattr(kind, name), "slow")]
        self._behind_slow = set().union(*map(self._steps.upstream, self._slow))
        self.picture = Picture(self.layout, self.three_d, self.height)
        controls = [control.describe() for _, control in self.inputs]
        self.canvas = Canvas(plan=self.picture.describe(self) | {"controls": controls})
        self.canvas.on_msg(self._heard)
        replace_earlier_run(self)
        self._compute(self._asked(), self.stop)

    def __getitem__(self, name: str) -> Any:
        with DRAWING:
            return self._steps[name]

    def set(self, **settings: Any) -> Self:
        """Change settings, as the controls would."""
        with DRAWING:
            self._assign(settings)
            self._changed(*settings)
        return self

    def wait(self, timeout: float | None = None) -> Self:
        """Block until the picture shows the settings, and raise the error on show, if any."""
        self._worker.wait(timeout)
        if self.error is not None:
            raise self.error
        return self

    def close(self) -> None:
        """Stop the worker and release the figures and widgets."""
        with DRAWING:
            self._closed = True
            self._worker.cancel()
            self._steps.results.clear()
            self.picture.panels.clear()
            self.canvas.on_msg(self._heard, remove=True)
            self.canvas.close()
            self.canvas.layout.close()
            for name in vars(self).keys() - {"stop", "error", "picture", "canvas"}:
                if not name.startswith("_"):  # artists and data, which Out[n] would keep alive
                    setattr(self, name, {})

    def receive(self, request: dict[str, Any]) -> None:
        """Give one answer to each request of the canvas, which waits for it."""
        with DRAWING:
            if self._closed:
                return
            self._answering, reply = True, None
            try:
                reply = self._act(request)
            except Exception as error:
                self._draw()
                reply = self._frame(error, sent=True)
            finally:
                self._answering = False
            self._send((reply or self._frame(self.error, sent=True)) | {"answer": True})

    def _act(self, request: dict[str, Any]) -> dict[str, Any] | None:
        """Do as the canvas asks. The reply, unless one is returned, is the picture as it stands."""
        if "pixels" in request:
            self.picture.resize(request["pixels"])
            self._sent = {}  # the canvas may be a new one
            self._draw()
        elif "foresee" in request:
            name, control = self.inputs[request["foresee"]]
            return self._foresee(**{name: control.values[request["index"]]}) | request
        elif "control" in request:
            name, control = self.inputs[request["control"]]
            if control.kind == "button":
                control.value()
            else:
                typed, index = request.get("typed"), request.get("index", 0)
                control.value = control.values[index] if typed is None else control.read(typed)
                self._changed(name)
        else:
            self._draw()
            tip = self.picture.gesture(self, **request) if self.error is None else None
            if request["gesture"] == "hover":
                return {"tip": tip or ""}
            self._draw()
        return None

    def _foresee(self, **settings: Any) -> dict[str, Any]:
        """The frame that these settings would give. The next `_draw` puts the panels back."""
        present, results = self._steps.settings, self._slow_results()
        if not self._busy:
            self._draw(**settings)
        frame = self._frame(self.error, sent=False)
        self._steps.settings, self.error = present, self._slow_error
        self._steps.results |= results
        return frame

    def _slow_results(self) -> dict[str, Any]:
        with DRAWING:
            return {k: v for k, v in self._steps.results.items() if k in self._behind_slow}

    def _heard(self, _: object, request: dict[str, Any], buffers: object) -> None:
        self.receive(request)

    def _assign(self, settings: dict[str, Any]) -> None:
        """Move the controls: all of them, or none if a name or a value is wrong."""
        if unknown := settings.keys() - self._declared.keys():
            raise TypeError(f"No setting {min(unknown)!r}. There are: {', '.join(self._declared)}.")
        accepted = []
        for name, value in settings.items():
            part = self._declared[name]
            pairs = zip(part, value, strict=True) if isinstance(part, tuple) else [(part, value)]
            accepted += [(control, control.accept(value)) for control, value in pairs]
        for control, value in accepted:
            control.value = value

    def _asked(self) -> dict[str, Any]:
        return {
            name: tuple(c.value for c in part) if isinstance(part, tuple) else part.value
            for name, part in self._declared.items()
        }

    def _changed(self, *names: str) -> None:
        if self._closed:
            return
        if self._behind_slow.intersection(names):
            self._worker.submit(partial(self._compute, self._asked()))
            self._busy = True
        self._publish()

    def _compute(self, settings: dict[str, Any], stop: threading.Event) -> None:
        """Run the slow steps aside, then put them and their settings in force together."""
        self.stop = stop
        aside, failure = Steps(self, settings), None
        aside.results = self._slow_results()
        try:
            for name in self._slow:
                aside[name]
        except Exception as error:
            if isinstance(error, CancelledError) and stop.is_set():
                return
            failure = error
        with DRAWING:
            if not self._closed:
                self._steps.settings = settings
                self._steps.results |= aside.results
                self._slow_error, self._busy = failure, self._worker.pending
                self._publish()

    def _draw(self, **instead: Any) -> None:
        """Draw the panels whose inputs changed. Settings behind a slow step wait for the worker."""
        quick = {k: v for k, v in self._asked().items() if k not in self._behind_slow}
        self._steps.settings = self._steps.settings | quick | instead
        self.error = self._slow_error
        try:
            if self.error is None:
                self._caption = self._steps["caption"] if hasattr(self, "caption") else ""
                self.picture.draw(self, self._steps)
        except Exception as error:
            self.error = error

    def _publish(self) -> None:
        self._draw()
        if not self._answering:
            self._send(self._frame(self.error, sent=True))

    def _frame(self, error: Exception | None, sent: bool) -> dict[str, Any]:
        """The state of the demo, with the tiles that the canvas lacks and, if `sent`, now gets."""
        tiles = {k: v for k, v in self.picture.tiles.items() if v != self._sent.get(k)}
        if sent:
            self._sent |= tiles
        plain = error is None or isinstance(error, ValueError | OSError)
        return {
            "tiles": list(tiles),
            "images": list(tiles.values()),
            "controls": [control.state() for _, control in self.inputs],
            "caption": self._caption if self.error is None else "",
            "busy": self._busy,
            "error": str(error or "") if plain else f"{type(error).__name__}: {error}",
        }

    def _send(self, message: dict[str, Any]) -> None:
        images = message.pop("images", [])
        self.canvas.send(message, images)

    def __repr__(self) -> str:
        problem = "" if self.error is None else f": {self.error}"
        return f"<{type(self).__name__} demo{problem}>"

    def _ipython_display_(self) -> None:
        with DRAWING:
            if self._closed:
                print(f"{self!r} is closed. Run its cell again.")
                return
            self._draw()
            self._sent = {}
            self.canvas.first = self._frame(self.error, sent=False)
            shown = [f"{c.label}: {c.text(c.value)}" for _, c in self.inputs if c.kind != "button"]
            still = self.picture.still("     ".join(shown), str(self.error or self._caption))
            self.canvas.show(repr(self), still, self._live)


def _each(part: Control | tuple[Control, ...]) -> tuple[Control, ...]:
    return part if isinstance(part, tuple) else (part,)
