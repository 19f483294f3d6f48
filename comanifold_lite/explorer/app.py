"""The explorer in a notebook: its controls, and what Python can read from it."""

import copy
import inspect
import io
import itertools
import os
import threading
import warnings
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path
from typing import Any, Self

import anywidget
import pandas as pd
import traitlets as tr
from IPython.display import display

from ..exporting import export
from ..exporting.folder import FILES
from ..model.estimator import CoManifold
from ..model.prepare.inputs import AXES
from ..model.prepare.matching import positions
from ..runtime import computing
from ..tables import read_table
from ..widgets.canvas import still
from ..widgets.worker import Worker, replace_earlier_run, this_run
from . import page, scene
from .figure import overview
from .sides import CLUSTER, FUSED
from .stages import Stages

_READING = inspect.signature(read_table).parameters.keys() - {"source", "quiet"}
_PARAMS = "n_components", "n_neighbors", "metric", "bandwidth"
_NONE = {"standardize": "none", "row_clusters": "auto", "column_clusters": "auto"}
_FOLDER, _NAME = "comanifold-results", "<Explorer>"


def _control(trait: Any, refit: bool = False) -> Any:
    return trait.tag(sync=True, control=True, refit=refit)


class Explorer(anywidget.AnyWidget):
    """What `explore` returns. `set` moves the controls below, which docs/explorer.md describes."""

    _esm = scene.script("upload", "notebook") + "export default { render };"
    _css = scene.STYLE
    row_level, column_level = (_control(tr.CInt(None, min=0, allow_none=True), True) for _ in AXES)
    row_color, column_color = (_control(tr.Unicode(None, allow_none=True)) for _ in AXES)
    row_clusters, column_clusters = (_control(tr.Enum(scene.COUNTS, "auto"), True) for _ in AXES)
    plane = _control(tr.Enum(["layout", "1, 2", "1, 3", "2, 3"], "layout"))
    search, picked = _control(tr.Unicode()), _control(tr.List(default_value=[[], []]))
    folder, hold_out = _control(tr.CUnicode(_FOLDER).tag(typed=True)), _control(tr.Bool(True), True)
    alpha = _control(tr.CFloat(CoManifold().alpha), True)
    hide, compare = _control(tr.CFloat(0, min=0, max=0.9), True), _control(tr.Any("values"), True)
    standardize = _control(tr.Enum(["auto", "none", "columns", "rows"], "auto"), True)
    reading, gap = _control(tr.Dict(), True), _control(tr.Unicode().tag(typed=True), True)
    table, maps, busy, problem, note = (tr.Unicode().tag(sync=True) for _ in range(5))
    facts, choices, uploads = (tr.Any([]).tag(sync=True) for _ in range(3))

    def __init__(self, source: Any, annotations: tuple[Any, Any], **options: Any) -> None:
        reading, params, colors = (
            {name: options.pop(name) for name in names if name in options}
            for names in (_READING, _PARAMS, ("row_color", "column_color"))
        )
        if isinstance(word := reading.get("missing"), float) and 0 < word < 1:
            raise ValueError(f"To hide that share, pass hide={word}. For a gap, missing='{word}'.")
        super().__init__(uploads=source is None)
        self.error: Exception | None = None
        self._source, self._run = [source], this_run()  # in a new list each time it is opened
        self._steps = Stages(annotations, reading, params, partial(setattr, self, "busy")).steps
        self._worker, self._exporter = Worker(), Worker()
        self._shown: dict[str, Any] = {}
        self._pieces: list[memoryview] = []
        self.set(**options)
        self._first = self.trait_values(control=True, typed=None)  # typed text outlasts a table
        replace_earlier_run(self)
        self.on_msg(self._heard)
        self.observe(lambda _: self._worker.submit(self._update), self.trait_names(refit=True))
        live = not os.environ.get("COMANIFOLD_STILLS")
        if self._run and live:  # so that `e = explore(…)` shows it too, and its progress
            self._display()
        self._update(threading.Event())
        png = io.BytesIO()  # for wherever the notebook is read without a kernel
        if self.table:
            self.set(**colors)
            if self._run:
                with warnings.catch_warnings(action="ignore"):
                    self.figure().savefig(png, format="png", dpi=70)
        if self._run:
            plain = {"image/png": png.getvalue(), "text/plain": _NAME}
            display(still(png.getvalue(), _NAME) if live or not self.table else plain, raw=True)

    def set(self, **settings: Any) -> Self:
        """Move controls. `source=` opens another table, with the controls as they were at first."""
        if "source" in settings:
            self._source = [settings.pop("source")]
            for name, value in self._first.items():
                setattr(self, name, value)
            self._worker.submit(self._update)
        if unknown := settings.keys() - (known := self.trait_names(control=True)):
            raise TypeError(f"No setting {min(unknown)!r}. There are: {', '.join(known)}.")
        for name, value in settings.items():
            if name.endswith("color") and value is not None:
                choices = [CLUSTER, FUSED, *self._ready("both")[name == "column_color"].notes]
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
        return self._ready("table").data.index[self._chosen()[0]]

    @property
    def selected_columns(self) -> pd.Index:
        """Like `selected_rows`, for the columns."""
        return self._ready("table").data.columns[self._chosen()[1]]

    @property
    def selection(self) -> pd.DataFrame:
        """The selected part of the table: whole rows if no column is selected, and the reverse."""
        (rows, columns), every = self._chosen(), slice(None)
        return self._ready("table").data.iloc[rows or (every if columns else []), columns or every]

    def select(self, rows: Any = (), columns: Any = ()) -> Self:
        """Select by labels, or by a boolean for each item. With no argument, select nothing."""
        wanted = (each if pd.api.types.is_list_like(each) else [each] for each in (rows, columns))
        found = map(positions, wanted, self._ready("table").data.axes, AXES, strict=True)
        return self.set(picked=[each.tolist() for each in found], search="")

    @property
    def model(self) -> CoManifold:
        """The fit at the controls' settings, on every value, whatever `hide` is."""
        shown = self._ready("model")
        return copy.copy(self._steps["whole"] if self.hide else shown)

    def figure(self) -> Any:
        """What is on the screen, as a matplotlib figure. Its `savefig` writes PNG, PDF or SVG."""
        return overview(self._ready("model"), **self._view())

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write what is on the screen as one HTML file. It holds the table's values."""
        model, view, whole = self._ready("model"), self._view(), self._ready("table").data
        start = {"search": self.search, "facts": self.facts}
        return page.save(model, path, whole=whole, start=start, **view)

    def export(self, folder: str | os.PathLike[str] | None = None) -> Path:
        """Write the files of `embed`, into the first free one of folder, folder-2, folder-3, …

        They are made from every value and they match the screen, so `hide` goes back to 0.
        """
        model, view = self.set(hide=0)._ready("model"), self._view()
        path = Path(str(folder or "").strip() or self.folder.strip()).expanduser()
        path = first = path / _FOLDER if path.name in ("", "..") else path
        numbers = itertools.count(2)
        while any((path / name).exists() for name in (*FILES, "figure.png")):
            path = first.with_name(f"{first.name}-{next(numbers)}")
        export(model, path, table=self._ready("table").whole, **view)
        self.note = f"Exported to {path}"
        return path.absolute()

    def close(self) -> None:
        """Stop the worker, and release the table and the widget."""
        if self.comm is not None and hasattr(self, "_worker"):
            self._worker.cancel()
            self.error = ValueError("This explorer is closed, as its cell has run again.")
            self._shown, self._source, self.table, self.maps = {}, [None], "", ""
            self._steps.results, self._steps.settings = {}, {}
            self.layout.close()
        super().close()

    def __repr__(self) -> str:
        return f"<Explorer: {self.error or next(iter(self.facts), 'no table')}>"

    def _ipython_display_(self) -> None:
        if not self._run or self._run != this_run():  # or else it is on show already
            self._display()
            display(still(None, _NAME), raw=True)

    def _display(self) -> None:
        display((self._repr_mimebundle_() or [{}])[0] | {"text/plain": _NAME}, raw=True)

    def _ready(self, stage: str) -> Any:
        self._worker.wait()
        if self.error is not None or not self._shown:
            raise self.error or ValueError("There is no table yet. Upload one, or pass one.")
        return self._shown[stage]

    def _chosen(self) -> list[list[int]]:
        """Positions on both axes. A label that is the search's text beats those that contain it."""
        if not (text := self.search.strip().lower()):
            return self.picked
        both = [[label.strip().lower() for label in side.texts] for side in self._ready("both")]
        fits = str.__eq__ if any(text in labels for labels in both) else str.__contains__
        return [[i for i, label in enumerate(labels) if fits(label, text)] for labels in both]

    def _view(self) -> dict[str, Any]:
        """The controls as keywords for the figure, the page and the export."""
        both, notes = self._ready("both"), list(self._ready("table").notes)
        colors = [getattr(self, f"{side.name}_color") or side.usual for side in both]
        levels = [side.levels[2] for side in both]
        for axis in (axis for axis in (0, 1) if colors[axis] == FUSED):
            colors[axis] = "fused at levels {}, {}".format(*levels)
            groups = both[axis].fused(both[0].model.sweep_.at(*levels))
            notes[axis] = notes[axis].assign(**{colors[axis]: groups.array})
        view = {f"{s.name}_clusters": s.possible(getattr(self, f"{s.name}_clusters")) for s in both}
        plane = None if self.plane == "layout" else tuple(map(int, self.plane.split(",")))
        view |= {"annotations": notes[0], "column_annotations": notes[1], "coordinates": plane}
        return view | {"color": colors, "selected": self._chosen(), "levels": levels}

    def _update(self, stop: threading.Event) -> None:
        """Bring the screen up to date with the controls, or else show the error alone."""
        if self._source[0] is None:
            return
        self._steps.settings = self.trait_values(refit=True) | {"source": self._source}
        try:
            with computing(stop):
                wanted = "table", "model", "both", "maps", "cells", "facts"
                self._shown, self.error = {name: self._steps[name] for name in wanted}, None
        except CancelledError:
            return
        except Exception as error:
            self._shown, self.error = {}, error
        finally:
            self.busy = ""
        with self.hold_sync():
            self.table, self.maps = self._shown.get("cells", ""), self._shown.get("maps", "")
            self.facts, self.note = self._shown.get("facts", []), ""
            self.problem = str(getattr(self.error, "cause", self.error or ""))
            self.choices = getattr(self.error, "choices", [])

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
