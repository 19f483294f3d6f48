"""The explorer in a notebook: it fits on a worker, and lets Python read the selection."""

import base64
import copy
import inspect
import io
import itertools
import os
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any, Self

import anywidget
import numpy as np
import pandas as pd
import traitlets as tr
from IPython import get_ipython
from IPython.display import display

from ..model.estimator import CoManifold, usual_components
from ..model.prepare.inputs import AXES, hide
from ..model.prepare.matching import positions
from ..runtime import computing
from ..tables import describe, read_table
from ..widgets.worker import Worker, replace_earlier_run
from . import page, scene
from .figure import overview
from .loading import Table, load
from .sides import CLUSTER, FUSED, Side, sides

_READING = list(inspect.signature(read_table).parameters.keys() - {"source", "quiet"})
_PARAMS = "n_components", "n_neighbors", "metric", "bandwidth"
_NONE = {"standardize": "none", "row_clusters": "auto", "column_clusters": "auto"}
_FOLDER = "comanifold-results"


def _control(trait: Any, refit: bool = False) -> Any:
    return trait.tag(sync=True, control=True, refit=refit)


class Explorer(anywidget.AnyWidget):
    """What `explore` returns. `set` moves the controls below, which docs/explorer.md describes."""

    _esm, _css = scene.source("notebook.js"), Path(__file__).with_name("viewer.css")
    row_level, column_level = (_control(tr.CInt(None, min=0, allow_none=True)) for _ in AXES)
    row_color, column_color = (_control(tr.Unicode(None, allow_none=True)) for _ in AXES)
    row_clusters, column_clusters = (
        _control(tr.Enum(["auto", *range(2, 13)], "auto")) for _ in AXES
    )
    plane = _control(tr.Enum(["layout", "1, 2", "1, 3", "2, 3"], "layout"))
    search, folder = _control(tr.Unicode()), _control(tr.CUnicode(_FOLDER))
    alpha, hide = _control(tr.CFloat(-0.5), True), _control(tr.CFloat(0, min=0, max=0.9), True)
    standardize = _control(tr.Enum(["auto", "none", "columns", "rows"], "auto"), True)
    compare, hold_out = _control(tr.Any("values"), True), _control(tr.Bool(), True)
    reading, picked = _control(tr.Dict(), True), _control(tr.Any([[], []]))
    table, maps, busy, problem, note = (tr.Unicode().tag(sync=True) for _ in range(5))
    facts, choices, uploads = (tr.Any([]).tag(sync=True) for _ in range(3))

    def __init__(self, source: Any, annotations: tuple[Any, Any], **options: Any) -> None:
        reading, self._params, colors = (
            {name: options.pop(name) for name in names if name in options}
            for names in (_READING, _PARAMS, ("row_color", "column_color"))
        )
        if isinstance(word := reading.get("missing"), float) and 0 < word < 1:
            raise ValueError(f"To hide that share, pass hide={word}. For a gap, missing='{word}'.")
        super().__init__(uploads=source is None)
        self.error: Exception | None = None
        self._source, self._annotations, self._reading = source, annotations, reading
        self._kept: dict[str, tuple[Any, Any]] = {}
        self._stops: list[list[int]] = [[], []]  # of the γ sliders
        self._pieces: list[memoryview] = []
        self._opened, self._worker, self._exporter, self._run = 0, Worker(), Worker(), _this_run()
        self.set(**options)
        replace_earlier_run(self)
        self.on_msg(self._heard)
        self.observe(self._moved, self.trait_names(refit=True) + [f"{a}_level" for a in AXES])
        still = bool(os.environ.get("COMANIFOLD_STILLS"))
        bundle = {"text/plain": "<Explorer>"}
        if self._run and not still:  # so that `e = explore(…)` shows it too, and its progress
            bundle = self._bundle()
            shown = display(bundle, raw=True, display_id=True)
        self._update(threading.Event())
        if self.table:
            self.set(**colors)
            if self._run:  # a picture for wherever the notebook is read without a kernel
                with warnings.catch_warnings(action="ignore"):
                    self.figure().savefig(png := io.BytesIO(), format="png", dpi=70)
                bundle["image/png"] = base64.b64encode(png.getvalue()).decode()
                (display if still else shown.update)(bundle, raw=True)

    def set(self, **settings: Any) -> Self:
        """Move controls. `source=` opens another table."""
        if "source" in settings:
            self._source, self._opened = settings.pop("source"), self._opened + 1
            self.set(picked=[[], []], row_color=None, column_color=None, reading={})
            self._moved({"name": "source"})
        if unknown := settings.keys() - (known := self.trait_names(control=True)):
            raise TypeError(f"No setting {min(unknown)!r}. There are: {', '.join(known)}.")
        for name, value in settings.items():
            if name.endswith("color") and value is not None:
                choices = [CLUSTER, FUSED, *self._sides()[name == "column_color"].notes]
                if value not in choices:
                    raise ValueError(f"{name} must be one of {choices}, not {value!r}.")
            try:
                setattr(self, name, _NONE.get(name) if value is None else value)
            except tr.TraitError as error:
                raise ValueError(str(error)) from None
            if name == "search" and "picked" not in settings:
                self.picked = [[], []]
            if name.endswith("clusters") and (color := f"{name[:-8]}color") not in settings:
                setattr(self, color, CLUSTER)
        return self

    def wait(self, timeout: float | None = None) -> Self:
        """Block until the fit and any export are done, and raise the error on show, if any."""
        self._exporter.wait(timeout)
        self._worker.wait(timeout)
        if self.error is not None:
            raise self.error
        return self

    @property
    def selected_rows(self) -> pd.Index:
        """The labels of the rows that a lasso, a click, the search or `select` has chosen."""
        return self._ready("table").data.index[self._chosen(0)]

    @property
    def selected_columns(self) -> pd.Index:
        """Like `selected_rows`, for the columns."""
        return self._ready("table").data.columns[self._chosen(1)]

    @property
    def selection(self) -> pd.DataFrame:
        """The selected part of the table: whole rows if no column is selected, and the reverse."""
        rows, columns = self._chosen(0), self._chosen(1)
        rows, columns = rows | (columns.any() and not rows.any()), columns | (not columns.any())
        return self._ready("table").data.loc[rows, columns].copy()

    def select(self, rows: Any = (), columns: Any = ()) -> Self:
        """Select by labels, or by a boolean for each item. With no argument, select nothing."""
        wanted = (each if pd.api.types.is_list_like(each) else [each] for each in (rows, columns))
        picked = [
            each.tolist() for each in map(positions, wanted, self._ready("table").data.axes, AXES)
        ]
        return self.set(picked=picked, search="")

    @property
    def model(self) -> CoManifold:
        """The fit at the controls' settings, on every value, whatever `hide` is."""
        shown = self._ready("model")
        return copy.copy(self._fit(self._ready("table"), 0, "whole ") if self.hide else shown)

    def figure(self) -> Any:
        """What is on the screen, as a matplotlib figure. Its `savefig` writes PNG, PDF or SVG."""
        return overview(self._ready("model"), **self._view())

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write what is on the screen as one HTML file. It holds the table's values."""
        model, view = self._ready("model"), self._view()
        names = "row_level", "column_level", "search", "picked", "facts"
        return page.save(model, path, **view, settings={k: getattr(self, k) for k in names})

    def export(self, folder: str | os.PathLike[str] | None = None) -> Path:
        """Write the files of `embed`, into the first free one of folder, folder-2, folder-3, …

        They are made from every value and they match the screen, so `hide` goes back to 0.
        """
        from ..tables.results import export

        model, view = self.set(hide=0)._ready("model"), self._view()
        if (chosen := self._chosen(0)).any():
            view["annotations"] = view["annotations"].assign(selected=chosen)
        path = Path(str(folder or "").strip() or self.folder.strip()).expanduser()
        path = first = path / _FOLDER if path.name in ("", "..") else path
        for number in itertools.count(2):
            try:
                export(model, path, table=self._ready("table").whole, **view)
                break
            except FileExistsError:
                if not path.exists():  # the obstacle is higher up
                    raise
                path = first.with_name(f"{first.name}-{number}")
        self.note = f"Exported to {path}"
        return path.absolute()

    def close(self) -> None:
        """Stop the worker, and release the table and the widget."""
        if self.comm is not None and hasattr(self, "_worker"):
            self._worker.cancel()
            self.error = ValueError("This explorer is closed, as its cell has run again.")
            self._kept, self._source, self.table, self.maps = {}, None, "", ""
            self.layout.close()
        super().close()

    def __repr__(self) -> str:
        return f"<Explorer: {self.error or next(iter(self.facts), 'no table')}>"

    def _ipython_display_(self) -> None:
        if not self._run or self._run != _this_run():  # or else it is on show already
            display(self._bundle(), raw=True)

    def _bundle(self) -> dict[str, Any]:
        return (self._repr_mimebundle_() or [{}])[0] | {"text/plain": "<Explorer>"}

    def _ready(self, step: str) -> Any:
        self._worker.wait()
        if self.error is not None or step not in self._kept:
            raise self.error or ValueError("There is no table yet. Upload one, or pass one.")
        return self._kept[step][1]

    def _sides(self) -> list[Side]:
        rows, columns = self._ready("table").notes
        return sides(self._ready("model"), annotations=rows, column_annotations=columns)

    def _chosen(self, axis: int) -> np.ndarray:
        labels = self._ready("table").data.axes[axis]
        if text := self.search.strip().lower():
            return np.array([text in str(label).lower() for label in labels])
        return np.isin(np.arange(len(labels)), self.picked[axis])

    def _view(self) -> dict[str, Any]:
        """The controls as keywords for the figure, the page and the export."""
        both, notes = self._sides(), list(self._ready("table").notes)
        colors = [getattr(self, f"{side.name}_color") or side.usual for side in both]
        for axis in (axis for axis in (0, 1) if colors[axis] == FUSED):
            levels = scene.levels(both[0].model, (self.row_level, self.column_level))[1]
            colors[axis] = "fused at levels {}, {}".format(*levels)
            groups = both[axis].fused(both[0].model.sweep_.at(*levels))
            notes[axis] = notes[axis].assign(**{colors[axis]: groups.array})
        view = {f"{s.name}_clusters": s.possible(getattr(self, f"{s.name}_clusters")) for s in both}
        plane = None if self.plane == "layout" else tuple(map(int, self.plane.split(",")))
        view |= {"annotations": notes[0], "column_annotations": notes[1], "coordinates": plane}
        return view | {"color": colors, "names": [self.selected_rows, self.selected_columns]}

    def _moved(self, change: Any) -> None:
        name = change["name"]
        if name.endswith("level") and change.get("new") in self._stops[name == "column_level"]:
            return  # the browser has that scale
        self._worker.submit(self._update, name in ("source", "reading", "hide", "standardize"))

    def _step(self, name: str, key: Any, busy: str, make: Callable[[], Any]) -> Any:
        """A result that is made again only when its key changes."""
        if name not in self._kept or self._kept[name][0] != key:
            self.busy = busy if not name.startswith("whole") else self.busy
            self._kept[name] = key, make()
        return self._kept[name][1]

    def _fit(self, table: Table, share: float, prefix: str = "") -> CoManifold:
        units = None if self.standardize == "none" else self.standardize
        late = {"alpha": self.alpha, "compare": self.compare}

        def fit() -> CoManifold:
            X = hide(table.data, share) if share else table.data
            model = CoManifold(usual_components(X), standardize=units, progress=False, **late)
            warnings.filterwarnings("ignore", "Nothing is observed", module=__name__)  # see facts
            return model.set_params(**self._params).fit(X)

        key = self._kept["table"][0], share, units
        first = self._step(f"{prefix}fit", key, "Fitting at every scale", fit)
        same = (first.alpha, first.compare) == (self.alpha, self.compare)
        redo = lambda: first if same else first.reembed(**late)  # noqa: E731
        return self._step(f"{prefix}model", (key, late), "Making the maps", redo)

    def _update(self, stop: threading.Event) -> None:
        """Bring the screen up to date with the controls, or else show the error alone."""
        if self._source is None:
            return
        try:
            with computing(stop):
                state = self._state()
            self.error = None
        except CancelledError:
            return
        except Exception as error:
            self.error, state = error, {"table": "", "maps": "", "facts": []}
        finally:
            self.busy = ""
        state |= {"problem": str(getattr(self.error, "cause", self.error or "")), "note": ""}
        state["choices"] = [
            (", ".join(f"{name}={value!r}" for name, value in choice.items()), choice)
            for choice in getattr(self.error, "choices", [])
        ]
        with self.hold_sync():
            for name, value in state.items():
                setattr(self, name, value)

    def _state(self) -> dict[str, Any]:
        opened, reading, share = self._opened, self._reading | self.reading, self.hide
        read = lambda: load(self._source, self._annotations, reading)  # noqa: E731
        table = self._step("table", (opened, self.reading), "Reading the table", read)
        model = self._fit(table, share)
        both = sides(model, annotations=table.notes[0], column_annotations=table.notes[1])
        maps = self._step("maps", model, "Making the maps", lambda: scene.maps_part(both))
        asked = self.row_level, self.column_level
        self._stops, key = scene.levels(model, asked)[0], self._kept["fit"][0]
        cells = self._step(
            "cells", (key, self._stops), "Drawing", lambda: scene.table_part(both, asked)
        )
        if self.hold_out:
            self._step("held out", key, "Measuring the held-out error", model.hold_out)
        hidden = [f"A random {share:.0%} of the values is hidden from the method."] * bool(share)
        facts = [describe(table.whole), *hidden, *scene.facts(model)[1:]]
        return {"table": cells, "maps": maps, "facts": facts}

    def _heard(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        """A click on Export, or a piece of an upload: Jupyter drops any message over 10 MB."""
        if "export" in message:
            return self._exporter.submit(self._export_asked)
        self._pieces = [*([] if message["first"] else self._pieces), *buffers]
        if message["last"]:
            content, self._pieces = b"".join(self._pieces), []
            self.table, self.maps, self.problem, self.choices = "", "", "", []
            self.set(source=content)
        self.send("arrived")

    def _export_asked(self, stop: threading.Event) -> None:
        try:
            self.export()
        except Exception as error:
            self.note = f"Nothing was exported: {error}"
        self.send("exported")


def _this_run() -> str | None:
    """What identifies the current run of a notebook's cell."""
    return getattr(get_ipython(), "parent_header", {}).get("header", {}).get("msg_id")
