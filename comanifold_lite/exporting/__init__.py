"""A fitted model's results as files that can be passed on."""

import csv
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..model.prepare.inputs import AXES
from ..runtime import advance, check_stop, progress
from ..tables.options import listed
from ..tables.summary import split
from .filled import filled_lines, rounded_fills
from .folder import check_folder, draft_in, publish

_is_formula = re.compile(r"(?![-+][\d.,' %$€£¥₹]*([eE][-+]?\d+)?\Z)(\s*[-+=@]|[\t\r])").match


def export(
    model: Any,
    folder: str | os.PathLike[str],
    *,
    table: pd.DataFrame | None = None,
    stability: bool = False,
    formats: str | Sequence[str] = (),
    overwrite: bool = False,
    **view: Any,
) -> Path:
    """Write the files of docs/results.md, all or none, and return the folder.

    Parameters
    ----------
    table : DataFrame, optional
        The table before `tables.split`, for filled.csv. Its text columns are the rows'
        annotations, unless others are given.
    stability : bool
        Add each item's `row_stability`, which refits.
    formats : "pdf", "svg" or both
        For the figure, besides PNG.
    overwrite : bool
        Without it, earlier results raise `FileExistsError`.
    **view
        `row_clusters` and `column_clusters`, as for `CoManifold.row_clusters`; `annotations` and
        `column_annotations`, matched by label; `selected`, the positions of rows and of columns to
        mark; the figure's `color`, `coordinates` and `names`; and the page's `levels` of γ.
    """
    from ..explorer import figure, page, sides

    paths, X = check_folder(folder, overwrite, listed(formats)), pd.DataFrame(model.data_)
    if table is not None:
        numbers, notes = split(table)
        if not numbers.index.equals(X.index) or not numbers.columns.equals(X.columns):
            raise ValueError("table= must be the table whose numbers were fitted, in its order.")
        view = {"annotations": notes} | view
    with progress("writing the results", 4, model.progress):
        advance("clustering")
        sides.sides(model, **view)  # a fault in the view comes before anything is written
        rows, columns = (_items(model, axis, view, stability) for axis in (0, 1))
        profiles = model.row_profiles(view.get("row_clusters", "auto"))
        apart = rows.groupby("cluster")["separation"].first()
        profiles = profiles.assign(separation=profiles["cluster"].map(apart))
        with draft_in(paths[0].parent) as draft:
            advance("writing the tables")
            i, j, values = rounded_fills(model)
            fills = pd.DataFrame(values, columns=["fill", "low", "high"])
            fills.insert(0, "row", rows["label"].array[i])
            fills.insert(1, "column", columns["label"].array[j])
            frames = {"rows": rows, "columns": columns, "fills": fills, "profiles": profiles}
            for name, frame in frames.items():
                _write(draft / f"{name}.csv", _lines(frame))
            own = X if table is None else table
            _write(draft / "filled.csv", *filled_lines(own, i, j, values[:, 0].tolist()))
            advance("writing the page")
            page.save(model, draft / "explorer.html", **view)
            advance("drawing the figure")
            drawn = figure.overview(model, **view)
            for name in (path.name for path in paths if path.stem == "figure"):
                drawn.savefig(draft / name, dpi=150)
            publish(draft, check_folder(folder, overwrite, listed(formats)))
    return paths[0].parent


def _items(model: Any, axis: int, view: dict[str, Any], stability: bool) -> pd.DataFrame:
    """A line for each row or column. An annotation with one of our names gains "(yours)"."""
    from ..plots import matched

    def result(name: str) -> Any:
        return getattr(model, f"{AXES[axis]}_{name}")

    count, labels = view.get(f"{AXES[axis]}_clusters", "auto"), pd.DataFrame(model.data_).axes[axis]
    first = {"label": labels.to_flat_index()}
    first |= {f"coordinate_{k}": x for k, x in enumerate(_short(result("embedding_")).T, 1)}
    first |= {"cluster": result("clusters")(count), "observed": _short(result("observed_"))}
    last = {f"layout_{k}": x for k, x in enumerate(_short(result("layout_")).T, 1)}
    last["heatmap_order"] = np.argsort(result("order_"))
    last["n_observed"] = pd.DataFrame(model.data_).count(axis=1 - axis)
    last["separation"] = _short(result("separation")(count).reindex(first["cluster"]))
    last["thin"] = result("thin_")
    if stability:
        last["stability"] = _short(result("stability")(count))
    if len(places := view.get("selected", [(), ()])[axis]):
        last["selected"] = np.isin(np.arange(len(labels)), places)
    given = view.get(("annotations", "column_annotations")[axis])
    if (notes := model.annotations_[axis] if given is None else given) is not None:
        key = labels if isinstance(model.data_, pd.DataFrame) else len(labels)
        for name, values in pd.DataFrame(matched(notes, key)).items():
            while name in first or name in last:
                name = f"{name} (yours)"
            first[name] = values
    return pd.DataFrame({name: pd.Series(x).array for name, x in (first | last).items()})


def _short(values: Any) -> np.ndarray:
    """Six significant digits."""
    return np.strings.mod("%.6g", np.asarray(values)).astype(float)


def _lines(frame: pd.DataFrame) -> Iterable[Any]:
    yield map(str, frame.columns)
    for row in frame.itertuples(index=False, name=None):
        yield ["" if pd.isna(cell) is True else str(cell) for cell in row]


def _write(path: Path, lines: Iterable[Any], sep: str = ",") -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # the mark is for Excel
        writer = csv.writer(file, delimiter=sep)
        for line in lines:
            check_stop()
            writer.writerow([f"'{cell}" if _is_formula(cell) else cell for cell in line])
