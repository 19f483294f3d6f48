"""The explorer's controls, and what Python can read from it: selection, model and export."""

import copy
import inspect
import itertools
import os
import threading
from pathlib import Path
from typing import Any, Self

import ipywidgets as ipw
import numpy as np
import pandas as pd

from ...model.estimator import CoManifold
from ...tables import read_table
from ..controls import checkbox, look, menu, slider
from ..picture import DRAWING
from ..views import Pair
from ..worker import Worker
from .coloring import BUILT_IN
from .linked import LinkedViews, fit_model
from .loading import AXES
from .upload import Upload

_READING = list(inspect.signature(read_table).parameters)[1:]
_PARAMS = "n_components", "n_neighbors", "metric", "bandwidth"
_NONE = {"standardize": "none", "row_clusters": "auto", "column_clusters": "auto"}
_GRID = (
    *("row_level", "row_color", "row_clusters", "search"),
    *("column_level", "column_color", "column_clusters", "standardize"),
    *("alpha", "hide", "plane", "hold_out"),
)


class Explorer(LinkedViews):
    """What `explore` returns. `set` moves its controls.

    - `row_level`, `column_level`: the scale of U. Each step doubles γ.
    - `alpha`, `standardize`: as in `CoManifold`.
    - `hide`: the share of the observed values to hide from the method.
    - `row_color`, `column_color`: an annotation, "cluster", "fused at γ" or "share observed".
    - `row_clusters`, `column_clusters`: 2 to 12, or "auto".
    - `search`: selects the labels that contain this text, in upper or lower case.
    - `plane`: the coordinates on show, "1, 2", "1, 3" or "2, 3".
    - `hold_out`: whether to measure the held-out error.
    - `folder`: where `export` writes.
    """

    def __init__(self, source: Any, annotations: Pair, **options: Any) -> None:
        reading, params, colors = (
            {name: options.pop(name) for name in names if name in options}
            for names in (_READING, _PARAMS, ("row_color", "column_color"))
        )
        if isinstance(word := reading.get("missing"), float) and 0 < word < 1:
            raise ValueError(
                f"To hide that share of the values, pass hide={word}. "
                f"If the file marks its gaps with that number, pass missing='{word}'."
            )
        self._given = {"source": source, "annotations": annotations}
        self._given |= {"reading": reading, "params": params}
        self._planes, self._exporter = {}, Worker()
        self._whole_fit: tuple[Any, ...] = None, None, None
        super().__init__(**options)
        if self.error is None:  # only now do the menus know the annotations
            self.set(**colors)

    def controls(self) -> dict[str, Any]:
        views, counts = super().controls(), ["auto", *range(2, 13)]
        return self._given | {
            "row_level": slider("γ rows", 0, 20, 2),
            "column_level": slider("γ columns", 0, 20, 2),
            "alpha": views["alpha"],
            "hide": slider("missing +", 0.0, 0.9, 0.0, 0.05, ".0%"),
            "standardize": menu("standardize", ["none", "columns", "rows"]),
            "row_color": menu("color rows", BUILT_IN),
            "column_color": menu("color columns", BUILT_IN),
            "row_clusters": menu("row clusters", counts),
            "column_clusters": menu("column clusters", counts),
            "search": ipw.Text(placeholder="part of a label", **look("search")),
            "plane": menu("coordinates", ["1, 2", "1, 3", "2, 3"]),
            "hold_out": checkbox("held-out error"),
            "folder": ipw.Text("comanifold-results", **look("folder")),
            "picked": (None, None),
            "note": "",
        }

    def arrange(self) -> list[ipw.Widget]:
        for name in _GRID:
            control = self.widgets[name]
            control.layout.width = "auto"
            control.style.description_width = "70px" if hasattr(control, "step") else "110px"
        self.widgets["hold_out"].style.description_width = "initial"
        self.widgets["hide"].style.description_width = "70px"
        columns = "repeat(auto-fit, minmax(max(210px, 21%), 1fr))"
        grid = ipw.GridBox(
            [self.widgets[name] for name in _GRID],
            layout={"grid_template_columns": columns, "max_width": "1100px"},
        )
        self.button = ipw.Button(description="Export", icon="download")
        self.button.on_click(self._clicked)
        self.widgets["folder"].style.description_width = "initial"
        self.body = ipw.VBox([grid, self.canvas, ipw.HBox([self.widgets["folder"], self.button])])
        if self._given["source"] is not None:
            return [self.body]
        self.body.layout.display = "none"
        self.upload = Upload(lambda content: self.set(source=content))
        return [self.upload, self.body]

    def set(self, **settings: Any) -> Self:
        """Move controls. `source=` opens another table."""
        for name, value in settings.items():
            if value is None:
                settings[name] = value = _NONE.get(name)
            if name == "folder":
                settings[name] = os.fspath(value)
            options = getattr(self.widgets.get(name), "options", [value])
            if isinstance(options, tuple) and value not in options:
                raise ValueError(f"{name} must be one of {list(options)}, not {value!r}.")
        if "source" in settings:
            self.body.layout.display = None
            settings["note"] = ""
        return super().set(**settings)

    def wait(self, timeout: float | None = None) -> Self:
        """Block until the picture and any export are done, and raise the error on show, if any."""
        self._exporter.wait(timeout)
        return super().wait(timeout)

    @property
    def selected_rows(self) -> pd.Index:
        """The labels of the rows that a lasso, a click, the search or `select` has chosen."""
        table, chosen = self._read("table", "chosen")
        return table.data.index[chosen[0]]

    @property
    def selected_columns(self) -> pd.Index:
        """Like `selected_rows`, for the columns."""
        table, chosen = self._read("table", "chosen")
        return table.data.columns[chosen[1]]

    @property
    def selection(self) -> pd.DataFrame:
        """The selected part of the table. If only rows are selected it has all the columns, and
        the reverse. It goes by position, so it tells apart items that share a label."""
        table, (rows, columns) = self._read("table", "chosen")
        return table.data.loc[
            rows | (columns.any() and not rows.any()), columns | (not columns.any())
        ].copy()

    def select(self, rows: Any = (), columns: Any = ()) -> Self:
        """Select by labels, or by a boolean for each item. With no argument, select nothing."""
        (table,) = self._read("table")
        for axis, mask in enumerate(list(map(_mask, (rows, columns), table.data.axes, AXES))):
            self._pick(axis, mask)
        return self

    @property
    def model(self) -> CoManifold:
        """The fit at the controls' α and standardization, on every value, whatever `hide` is."""
        return self._whole_model(*self._read("table", "method", "hide", "shown"))

    def export(self, folder: str | os.PathLike[str] | None = None) -> Path:
        """Write `model` as `comanifold-lite embed` does, and return the folder.

        If the folder holds earlier results, the first free one of folder-2, folder-3, … is used.
        """
        from ...tables import results

        *fit, counts, chosen, typed = self._read(
            "table", "method", "hide", "shown", "counts", "chosen", "folder"
        )
        first = Path(typed.strip() if folder is None else folder).expanduser().absolute()
        model, notes = self._whole_model(*fit), fit[0].row_annotations
        if chosen[0].any():
            notes = pd.concat([notes, pd.Series(chosen[0], name="selected")], axis=1)
        path = first
        for copies in itertools.count(2):
            try:
                results.export(
                    model,
                    path,
                    row_clusters=counts[0],
                    column_clusters=counts[1],
                    annotations=notes,
                )
                break
            except FileExistsError:
                if not path.exists():  # the obstacle is higher up
                    raise
                path = first.with_name(f"{first.name}-{copies}")
        self.set(note=f"Exported to {path}")
        return path

    def __repr__(self) -> str:
        if self.error is not None:
            return f"<Explorer: {self.error}>"
        return f"<Explorer: {'closed' if self._closed else self['table'].summary}>"

    def _read(self, *names: str) -> list[Any]:
        """Steps and settings of one moment, once the picture has caught up with the controls."""
        if self._closed:
            raise ValueError("This explorer is closed, as its cell has run again.")
        super().wait()
        with DRAWING:
            return [self[name] for name in names]

    def _whole_model(self, table: Any, method: Any, hide: float, shown: CoManifold) -> CoManifold:
        if not hide:
            return copy.copy(shown)
        kept_table, kept_method, fit = self._whole_fit
        if kept_table is not table or kept_method != method:
            fit = fit_model(table.data, method)
            self._whole_fit = table, method, fit
        return fit.reembed(alpha=shown.alpha)

    def _clicked(self, button: ipw.Button) -> None:
        def job(stop: threading.Event) -> None:
            try:
                self.export()
            except Exception as error:
                self.set(note=f"Nothing was exported: {error}")
            finally:
                button.description, button.disabled = "Export", False

        button.description, button.disabled = "Exporting…", True
        self._exporter.submit(job)


def _mask(wanted: Any, labels: pd.Index, axis: str) -> np.ndarray:
    """One boolean for each label, from labels or from booleans."""
    items = list(wanted) if pd.api.types.is_list_like(wanted) else [wanted]
    if items and all(isinstance(item, bool | np.bool_) for item in items):
        if len(items) != len(labels):
            raise ValueError(f"There are {len(labels):,} {axis}s, but {len(items):,} booleans.")
        if isinstance(wanted, pd.Series) and labels.is_unique and wanted.index.isin(labels).all():
            return wanted.reindex(labels).to_numpy(bool)
        return np.array(items)
    if unknown := [item for item in items if item not in labels]:
        raise ValueError(f"There is no {axis} {unknown[0]!r}.")
    return labels.isin(items)
