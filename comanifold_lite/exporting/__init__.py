"""A fitted model's results as files that can be passed on."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..runtime import check_stop, progress
from ..tables.options import listed
from ..tables.summary import numeric_columns
from .folder import check_folder, draft_in, publish

_is_formula = re.compile(r"(?![-+]\d*\.?\d+\Z)(\s*[-+=@]|[\t\r])").match


def export(
    model: Any,
    folder: str | os.PathLike[str],
    *,
    table: pd.DataFrame | None = None,
    stability: bool = False,
    formats: str | Sequence[str] = (),
    overwrite: bool = False,
    settings: dict[str, Any] | None = None,
    **view: Any,
) -> Path:
    """Write the files of docs/results.md, all or none, and return the folder.

    Parameters
    ----------
    table : DataFrame, optional
        The table before `tables.split`. Its text columns return to their places in filled.csv,
        and are the rows' annotations unless others are given.
    stability : bool
        Add each item's `row_stability`, which refits.
    formats : "pdf", "svg" or both
        For the figure, besides PNG.
    overwrite : bool
        Without it, earlier results raise `FileExistsError`.
    settings : dict, optional
        The first values of the page's controls, such as `row_level`.
    **view
        `row_clusters` and `column_clusters`, as for `CoManifold.row_clusters`; `annotations` and
        `column_annotations`, matched by label; and the figure's `color`, `coordinates` and `names`.
    """
    from ..explorer import figure, page
    from ..explorer.sides import plane_of, sides

    paths, X = check_folder(folder, overwrite, listed(formats)), pd.DataFrame(model.data_)
    numeric = np.ones(X.shape[1], bool) if table is None else numeric_columns(table)
    if table is not None:
        if not table.index.equals(X.index) or not table.columns[numeric].equals(X.columns):
            raise ValueError("table= must be the table whose numbers were fitted, in its order.")
        view = {"annotations": table.loc[:, ~numeric]} | view
    with progress("writing the results", 1, model.progress):
        plane_of(model, view.get("coordinates"))  # a fault in the view comes before the long work
        sides(model, **{key: view[key] for key in view if key != "coordinates"})
        filled, fills = _fills(model, X)
        if table is not None:
            places = np.argsort(np.argsort(~numeric, kind="stable"))
            filled = pd.concat([filled, table.loc[:, ~numeric]], axis=1).iloc[:, places]
        rows = _items(model, "row", view.get("annotations"), view, stability)
        columns = _items(model, "column", view.get("column_annotations"), view, stability)
        profiles = model.row_profiles(view.get("row_clusters", "auto")).set_index("cluster")
        frames = [*map(_as_text, (rows, columns, filled)), fills, _as_text(profiles)]
        with draft_in(paths[0].parent) as draft:
            for path, frame in zip(paths, frames, strict=False):
                _write(frame, draft / path.name)
            page.save(model, draft / "explorer.html", settings=settings, **view)
            drawn = figure.overview(model, **view)
            for name in (path.name for path in paths if path.stem == "figure"):
                drawn.savefig(draft / name, dpi=150)
            publish(draft, check_folder(folder, overwrite, listed(formats)))
    return paths[0].parent


def _items(
    model: Any, axis: str, notes: Any, view: dict[str, Any], stability: bool
) -> pd.DataFrame:
    from ..plots import matched

    def result(name: str) -> Any:
        return getattr(model, f"{axis}_{name}")

    count, points = view.get(f"{axis}_clusters", "auto"), pd.DataFrame(result("embedding_"))
    first = points.set_axis([f"coordinate_{i + 1}" for i in range(points.shape[1])], axis=1)
    first = first.assign(cluster=result("clusters")(count), observed=result("observed_"))
    last = pd.DataFrame(np.asarray(result("layout_")), points.index, ["layout_1", "layout_2"])
    last["heatmap_order"] = np.argsort(result("order_"))
    last["n_observed"] = pd.DataFrame(model.data_).count(axis=int(axis == "row")).to_numpy()
    if stability:
        last["stability"] = np.asarray(result("stability")(count))
    if notes is not None:
        labels = points.index if isinstance(result("observed_"), pd.Series) else len(points)
        notes, own = pd.DataFrame(matched(notes, labels)), {*first, *last, "label"}
        notes = notes.rename(columns=lambda name: f"{name} (yours)" if name in own else name)
    return pd.concat([first, notes, last], axis=1).set_axis(
        points.index.to_flat_index().rename("label")
    )


def _fills(model: Any, X: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table with its fills rounded, and a line for each fill with its 90% bounds."""
    given, filled = X.to_numpy(), np.array(model.filled_)
    i, j = np.nonzero(np.isnan(given) & ~np.isnan(filled))
    bounds = model.fill_interval(0.9) if len(i) else (filled, filled)
    values = np.array([np.asarray(M)[i, j] for M in (filled, *bounds)]).T
    left = np.arange(X.shape[1])
    for decimals in range(16):  # each column takes the fewest that its observed values need
        exact = ~(abs(given[:, left].round(decimals) - given[:, left]) > 0).any(axis=0)
        chosen, left = np.isin(j, left[exact]), left[~exact]
        outward = np.array([0, -0.499, 0.499]) / 10**decimals  # rounding must not narrow the bounds
        values[chosen] = (values[chosen] + outward).round(decimals) + 0.0  # never -0.0
    filled[i, j] = values[:, 0]
    rows, columns = (pd.Index([*map(_inert, axis)], tupleize_cols=False) for axis in X.axes)
    values[np.isinf(values)] = np.nan  # too few values to bound a fill
    fills = pd.DataFrame(values, rows[i].rename("row"), ["fill", "low", "high"])
    fills.insert(0, "column", columns[j])
    names = [name or "label" for name in X.index.names]
    return pd.DataFrame(filled, *X.axes, copy=False).rename_axis(names), fills


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    table = table.rename(index=_inert, columns=_inert)
    table.index.names, table.columns.names = ([*map(_inert, axis.names)] for axis in table.axes)
    for j in np.flatnonzero([dtype.kind not in "biuf" for dtype in table.dtypes]):
        table.isetitem(int(j), table.iloc[:, j].astype(object).map(_inert))
    return table


def _write(table: pd.DataFrame, path: Path) -> None:
    step = 10 + 200_000 // table.shape[1]
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # the mark is for Excel
        for start in range(0, max(len(table), 1), step):
            check_stop()
            table.iloc[start : start + step].to_csv(file, header=start == 0, chunksize=step)


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _is_formula(cell) else cell
