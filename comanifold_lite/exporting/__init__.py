"""A fitted model's results as files that can be passed on."""

import csv
import os
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import batched, chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..explorer import figure, page
from ..explorer.sides import OBSERVED, Side, sides, unused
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
    paths, X = check_folder(folder, overwrite, listed(formats)), pd.DataFrame(model.data_)
    if table is not None:
        numbers, notes = split(table)
        if not numbers.index.equals(X.index) or not numbers.columns.equals(X.columns):
            raise ValueError("table= must be the table whose numbers were fitted, in its order.")
        view = {"annotations": notes} | view
    with progress("writing the results", 4, model.progress):
        advance("clustering")
        rows, columns = (_items(side, stability) for side in sides(model, **view))
        profiles = model.row_profiles(view.get("row_clusters", "auto"))
        apart = rows.groupby("cluster")["separation"].first()
        profiles = profiles.assign(separation=profiles["cluster"].map(apart))
        with draft_in(paths[0].parent) as draft:
            advance("writing the tables")
            for name, frame in ("rows", rows), ("columns", columns), ("profiles", profiles):
                _write(draft / f"{name}.csv", _lines(frame))
            _write_fills(draft, model, X if table is None else table, rows, columns)
            advance("writing the page")
            page.save(model, draft / "explorer.html", **view)
            advance("drawing the figure")
            drawn = figure.overview(model, **view)
            for name in (path.name for path in paths if path.stem == "figure"):
                drawn.savefig(draft / name, dpi=150)
            publish(draft, check_folder(folder, overwrite, listed(formats)))
    return paths[0].parent


def _write_fills(
    folder: Path, model: Any, table: pd.DataFrame, rows: pd.DataFrame, columns: pd.DataFrame
) -> None:
    i, j, values = rounded_fills(model)
    fills = pd.DataFrame(values, columns=["fill", "low", "high"])
    fills.insert(0, "row", rows["label"].array[i])
    fills.insert(1, "column", columns["label"].array[j])
    _write(folder / "fills.csv", _lines(fills))
    lines, sep = filled_lines(table, i, j, values[:, 0].tolist())
    _write(folder / "filled.csv", (map(_as_text, line) for line in lines), sep)


def _items(side: Side, stability: bool) -> pd.DataFrame:
    """A line for each row or column."""

    def answer(question: str) -> Any:
        return getattr(side.model, f"{side.name}_{question}")(side.count)

    first = {"label": side.labels.to_flat_index()}
    first |= {f"coordinate_{k}": x for k, x in enumerate(_short(side["embedding_"]).T, 1)}
    first |= {"cluster": answer("clusters"), "observed": _short(side["observed_"])}
    last = {f"layout_{k}": x for k, x in enumerate(_short(side["layout_"]).T, 1)}
    last["heatmap_order"] = np.argsort(side["order_"])
    last["n_observed"] = pd.DataFrame(side.model.data_).count(axis=1 - side.axis)
    last["separation"] = _short(answer("separation").reindex(first["cluster"]))
    last["thin"] = side["thin_"]
    if stability:
        last["stability"] = _short(answer("stability"))
    if side.selected:
        last["selected"] = np.isin(np.arange(len(side.labels)), side.selected)
    for name, values in side.notes.items():
        if name != OBSERVED:
            first[unused(name, first | last)] = values
    return pd.DataFrame({name: pd.Series(x).array for name, x in (first | last).items()})


def _short(values: Any) -> np.ndarray:
    """Six significant digits."""
    return np.strings.mod("%.6g", np.asarray(values)).astype(float)


@lru_cache(1 << 16)
def _as_text(cell: str) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    return f"'{cell}" if _is_formula(cell) else cell


def _lines(frame: pd.DataFrame) -> Iterable[Any]:
    def cells(column: pd.Series) -> Any:
        values = column.astype(object).where(column.notna(), "").tolist()
        return values if column.dtype.kind in "biuf" else map(_as_text, map(str, values))

    columns = (cells(column) for _, column in frame.items())
    return chain([map(_as_text, map(str, frame.columns))], zip(*columns, strict=True))


def _write(path: Path, lines: Iterable[Any], sep: str = ",") -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # the mark is for Excel
        for some in batched(lines, 100, strict=False):
            check_stop()
            csv.writer(file, delimiter=sep).writerows(some)
