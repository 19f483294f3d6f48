"""The base class of every demo: it joins controls, steps, panels, the worker and the canvas."""

import os
import threading
from concurrent.futures import CancelledError
from copy import deepcopy
from functools import partial
from typing import Any, ClassVar, Self

from ..runtime import computing
from .canvas import Canvas
from .picture import DRAWING, Picture
from .steps import Steps
from .worker import Worker, replace_earlier_run

KEPT = 20  # slow results: enough for every place of a slider


class Demo:
    """Controls above a picture that follows them.

    A subclass names its panels in `layout` and its settings in `controls`, and has a method for
    each panel and each step. A method's parameters name the settings and steps that it needs, and
    it runs again only when one of them has changed.

    - A step, `def fit(self, data, missing)`, returns a value. One marked `@slow` runs on the
      worker, and its latest results are kept. The step or string `caption` is the text below.
    - A panel, `def curve(self, ax, fit)`, draws on blank axes. It may return a function such as
      `update(gamma)`, which changes artists and returns them, or adds new ones that last until its
      next call. Only those and the title are then redrawn, which is many times faster.
    - `hover_<panel>(x, y)` returns a tooltip. `click_<panel>(x, y)` and `drag_<panel>(x, y)`
      usually call `set`. All get data coordinates.

    Keywords give the starting values of settings, and `demo[name]` reads a setting or a step.
    With COMANIFOLD_STILLS=1 in the environment, a demo is a plain picture at its telling setting.
    """

    layout: ClassVar[list[str]]  # panel names from the left; a repeated name makes one wider
    controls: ClassVar[dict[str, Any]]  # a tuple of controls makes a setting that is a tuple
    three_d: ClassVar[tuple[str, ...]] = ()  # panels with 3-D axes, which turn when dragged
    height: ClassVar[float] = 3.6  # in inches, where the whole width is 11

    def __init__(self, **settings: Any) -> None:
        self._controls = deepcopy(self.controls)
        self.inputs = [(name, c) for name, part in self._controls.items() for c in _each(part)]
        self._live = os.environ.get("COMANIFOLD_STILLS") != "1"
        for _, control in self.inputs:
            if not self._live and control.telling is not None:
                control.value = control.telling
        self._assign(settings)
        self.error: Exception | None = None
        self._busy, self._closed, self._caption, self._sent = False, False, "", dict[str, bytes]()
        self._worker, self._steps = Worker(), Steps(self, self._asked())
        self._slow = [name for name in dir(self) if hasattr(getattr(self, name), "slow")]
        self._behind_slow = set().union(*map(self._steps.upstream, self._slow))
        self._kept: dict[tuple, tuple[Steps, Exception | None]] = {}
        self._ready: tuple[Steps, Exception | None] = self._steps, None
        self._sought: tuple | None = None
        self.picture = Picture(self.layout, self.three_d, self.height)
        controls = [c.describe() | {"slow": name in self._behind_slow} for name, c in self.inputs]
        self.canvas = Canvas(plan=self.picture.describe(self) | {"controls": controls})
        self.canvas.on_msg(lambda _, request, buffers: self.receive(request))
        replace_earlier_run(self)
        self._solve(self._asked())
        self._changed()

    def __getitem__(self, name: str) -> Any:
        with DRAWING:
            return self._steps[name]

    def set(self, **settings: Any) -> Self:
        """Change settings, as the controls would."""
        with DRAWING:
            self._assign(settings)
            self._changed()
        return self

    def wait(self, timeout: float | None = None) -> Self:
        """Block until the picture shows the settings, and raise the error on show, if any."""
        self._worker.wait(timeout)
        if self.error is not None:
            raise self.error
        return self

    def close(self) -> None:
        """Stop the worker, and release the figures and data, which Out[n] would keep alive."""
        with DRAWING:
            self._closed = True
            self._worker.cancel()
            self._kept.clear()
            self._ready[0].results.clear()
            self._steps.results.clear()
            self.picture.panels.clear()
            self.canvas.close()
            self.canvas.layout.close()
            for name in vars(self).keys() - {"error", "picture", "canvas"}:
                if not name.startswith("_"):
                    setattr(self, name, {})

    def receive(self, request: dict[str, Any]) -> None:
        """Do as the canvas asks, and then say so, since it waits for that to ask again."""
        with DRAWING:
            if self._closed:
                return
            tip = None
            try:
                tip = self._act(request)
            except Exception as error:
                self._draw()
                self._send(error=str(error))
            self.canvas.send({"tip": tip or ""})

    def _act(self, request: dict[str, Any]) -> str | None:
        if "pixels" in request:
            self.picture.resize(request["pixels"])
            self._sent = {}  # the canvas may be a new one
            self._changed()
        elif "foresee" in request:  # the next _draw puts the panels back
            name, control = self.inputs[request["foresee"]]
            settings = self._asked() | {name: control.values[request["index"]]}
            if self._key(settings) not in self._kept:
                self._solve(settings)
            self._draw(settings)
            self._send(**request)
            self._adopt(self._asked())
        elif "control" in request:
            control, typed = self.inputs[request["control"]][1], request.get("typed")
            if control.kind == "button":
                return getattr(self, control.value)()
            control.value = (
                control.values[request["index"]] if typed is None else control.read(typed)
            )
            self._changed()
        else:
            self._draw()
            tip = None if self.error else self.picture.gesture(self, **request)
            if request["gesture"] == "turn":
                self._changed()
            return tip
        return None

    def _assign(self, settings: dict[str, Any]) -> None:
        """Move the controls: all of them, or none if a name or a value is wrong."""
        if unknown := settings.keys() - self.controls.keys():
            raise TypeError(f"No setting {min(unknown)!r}. There are: {', '.join(self.controls)}.")
        accepted = []
        for name, value in settings.items():
            part = self._controls[name]
            pairs = zip(part, value, strict=True) if isinstance(part, tuple) else [(part, value)]
            accepted += [(control, control.accept(value)) for control, value in pairs]
        for control, value in accepted:
            control.value = value

    def _asked(self) -> dict[str, Any]:
        return {
            name: tuple(c.value for c in part) if isinstance(part, tuple) else part.value
            for name, part in self._controls.items()
        }

    def _changed(self) -> None:
        with DRAWING:
            if not self._closed:
                self._draw()
                self._send()

    def _key(self, settings: dict[str, Any]) -> tuple:
        return tuple(item for item in settings.items() if item[0] in self._behind_slow)

    def _solve(self, settings: dict[str, Any], stop: threading.Event | None = None) -> None:
        """Run the slow steps aside, and keep their results or their error."""
        aside, failure = Steps(self, settings), None
        aside.results = dict(self._ready[0].results)
        try:
            with computing(stop):
                for name in self._slow:
                    aside[name]
        except Exception as error:
            failure = error
        with DRAWING:
            if not (self._closed or isinstance(failure, CancelledError)):
                self._kept[self._key(settings)] = aside, failure
                self._kept = dict([*self._kept.items()][-KEPT:])
        if stop:
            self._changed()

    def _adopt(self, settings: dict[str, Any]) -> None:
        """Put settings in force. Those behind a slow step wait for the worker, if it is needed."""
        key = self._key(settings)
        self._busy = key not in self._kept
        if not self._busy:
            self._ready, self._sought = self._kept[key], None
            self._worker.cancel()
        elif key != self._sought:
            self._sought = key
            self._worker.submit(partial(self._solve, settings))
        aside, self.error = self._ready
        self._steps.settings = settings | dict(self._key(aside.settings))
        self._steps.results |= aside.results

    def _draw(self, settings: dict[str, Any] | None = None) -> None:
        """Draw the panels whose inputs changed."""
        self._adopt(settings or self._asked())
        try:
            if self.error is None:
                with computing():
                    self._caption = self._steps["caption"] if hasattr(self, "caption") else ""
                    self.picture.draw(self, self._steps)
        except Exception as error:
            self.error = error

    def _frame(self) -> dict[str, Any]:
        """The state of the demo, with the tiles that the canvas lacks."""
        tiles = {k: v for k, v in self.picture.tiles.items() if v != self._sent.get(k)}
        plain = isinstance(self.error, ValueError | None)
        return {
            "tiles": tiles,
            "controls": [control.state() for _, control in self.inputs],
            "caption": "" if self.error else self._caption,
            "busy": self._busy,
            "error": str(self.error or "") if plain else repr(self.error),
        }

    def _send(self, **more: Any) -> None:
        tiles = (frame := self._frame() | more).pop("tiles")
        self._sent |= {} if "foresee" in more else tiles
        self.canvas.send(frame | {"names": list(tiles)}, list(tiles.values()))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} demo{f': {self.error}' if self.error else ''}>"

    def _ipython_display_(self) -> None:
        with DRAWING:
            if self._closed:
                return print(f"{self!r} is closed. Run its cell again.")
            self._draw()
            self._sent = {}
            shown = [f"{c.label}: {c.text(c.value)}" for _, c in self.inputs if c.kind != "button"]
            still = self.picture.still("     ".join(shown), str(self.error or self._caption))
            self.canvas.show(repr(self), still, self._frame() if self._live else None)


def _each(part: Any) -> tuple:
    return part if isinstance(part, tuple) else (part,)
