"""Write a fitted model's results into a folder: three CSV files and a figure."""

import os
import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from .. import plots
from ..model.estimator import CoManifold

FILES = "rows.csv", "columns.csv", "filled.csv", "figure.png"
_FORMULA = re.compile(r"\s*[-+=@]|[\t\r]")
_NUMBER = re.compile(r"[-+]\d*\.?\d+")


def export(
    model: CoManifold,
    folder: str | os.PathLike[str],
    *,
    row_clusters: int | str | None = "auto",
    column_clusters: int | str | None = "auto",
    annotations: pd.DataFrame | None = None,
    overwrite: bool = False,
) -> Path:
    """Write rows.csv, columns.csv, filled.csv and figure.png, and return the folder.

    No file appears until all four are complete. Text that a spreadsheet would run as a formula
    gets an apostrophe in front.

    Parameters
    ----------
    model : CoManifold
    folder : path
    row_clusters, column_clusters
        As for `CoManifold.row_clusters`.
    annotations : DataFrame, optional
        More columns for rows.csv, taken by position.
    overwrite : bool
        Without it, earlier results raise `FileExistsError`.
    """
    folder = check_folder(folder, overwrite)
    clusters = model.row_clusters(row_clusters), model.column_clusters(column_clusters)
    rows = _items(model.row_embedding_, clusters[0], model.row_observed_)
    columns = _items(model.column_embedding_, clusters[1], model.column_observed_)
    if annotations is not None:
        if len(annotations) != len(rows):
            raise ValueError(f"annotations has {len(annotations)} rows, but X has {len(rows)}.")
        own = {*rows.columns, "label"}
        notes = annotations.rename(columns=lambda name: f"{name} (yours)" if name in own else name)
        rows = pd.concat([rows, notes.set_axis(rows.index)], axis=1)
    filled = pd.DataFrame(model.filled_)
    filled = filled.rename_axis([name or "label" for name in filled.index.names])
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as draft:
        for name, table in zip(FILES, (rows, columns, filled), strict=False):
            _as_text(table).to_csv(Path(draft, name), encoding="utf-8-sig")  # the mark is for Excel
        overview(model, *clusters).savefig(Path(draft, FILES[-1]), dpi=150)
        check_folder(folder, overwrite)
        for name in FILES:
            Path(draft, name).replace(folder / name)
    return folder


def check_folder(folder: str | os.PathLike[str], overwrite: bool) -> Path:
    """Refuse a folder that cannot take the results, or that holds earlier ones."""
    folder = Path(folder).expanduser()
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise ValueError(f"{nearest} is not a folder that you can write to. Name another.")
    for name in FILES:
        if (folder / name).is_dir():
            raise ValueError(f"{folder / name} is a folder. Name another place for the results.")
        if not overwrite and os.path.lexists(folder / name):
            raise FileExistsError(
                f"{folder} already holds {name}. Name another folder, or replace the results "
                "with overwrite=True (--overwrite)."
            )
    return folder


def overview(model: CoManifold, row_colors: Any = None, column_colors: Any = None) -> Figure:
    """The heatmap with its dendrograms, beside both embeddings."""
    figure = Figure((13, 8), layout="constrained")
    axes = figure.subplot_mosaic("XR;XC", width_ratios=(2, 1))
    title = f"the table{', standardized' * bool(model.standardize)}, with its gaps in gray"
    plots.clustermap(
        model.standardized_, model.row_linkage_, model.column_linkage_, ax=axes["X"], title=title
    )
    for key, title, points, colors in (
        ("R", "rows", model.row_embedding_, row_colors),
        ("C", "columns", model.column_embedding_, column_colors),
    ):
        plane = pd.DataFrame(points).assign(flat=0.0)  # one coordinate is drawn on a line
        colors = None if colors is None else pd.Series(colors).where(lambda c: c != -1)
        colors = None if colors is None else colors.convert_dtypes()
        plots.embedding(plane, colors, ax=axes[key], title=title)
    return figure


def _items(embedding: Any, clusters: Any, observed: Any) -> pd.DataFrame:
    table = pd.DataFrame(embedding)
    table = table.set_axis([f"coordinate_{i + 1}" for i in range(table.shape[1])], axis=1)
    table = table.set_axis(table.index.to_flat_index().rename("label"))
    return table.assign(cluster=np.asarray(clusters), observed=np.asarray(observed))


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    table = table.rename(index=_inert, columns=_inert)
    table.index.names, table.columns.names = ([*map(_inert, axis.names)] for axis in table.axes)
    for j, dtype in enumerate(table.dtypes):
        if dtype.kind not in "biuf":
            table.isetitem(j, table.iloc[:, j].astype(object).map(_inert))
    return table


def _inert(cell: Any) -> Any:
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if risky else cell
