"""Whatever a user passes, as one table of numbers with annotations on both axes."""

import os
from typing import Any, NamedTuple

import pandas as pd

from .. import tables
from ..model.prepare.inputs import AXES, as_matrix, check_size, is_a, labels_of
from ..plots import matched


class Table(NamedTuple):
    data: pd.DataFrame
    notes: list[pd.DataFrame]  # for the rows and for the columns
    whole: pd.DataFrame  # with its text columns in their places


def load(source: Any, annotations: tuple[Any, Any], reading: dict[str, Any]) -> Table:
    if isinstance(source, str | bytes | os.PathLike) or hasattr(source, "read"):
        source = tables.read_table(source, quiet=True, **reading)
    elif reading:
        raise ValueError(f"{min(reading)}= tells how to read a file, but this is a table already.")
    if is_a(source, "polars", "DataFrame"):
        source = pd.DataFrame({column.name: column.to_numpy() for column in source})
    own: list[list[pd.DataFrame]] = [[], []]
    if isinstance(source, dict) and "row_annotations" in source:
        source, own = source["data"], [[source[f"{axis}_annotations"]] for axis in AXES]
    elif is_a(source, "anndata", "AnnData"):
        own = [[source.obs], [source.var]]
    if isinstance(whole := source, pd.DataFrame):
        check_size(len(source), sum(dtype.kind in "biuf" for dtype in source.dtypes))
        source, text = tables.split(source)
        own[0].append(text)
    data = pd.DataFrame(as_matrix(source), *labels_of(source) or (), copy=False)
    notes = []
    for axis, labels, parts, given in zip(AXES, data.axes, own, annotations, strict=True):
        if given is not None:
            given = matched(given, labels, f"{axis}_annotations")
            parts.insert(0, pd.DataFrame(given).rename(columns={0: "annotation"}))
        parts = [pd.DataFrame(index=labels), *(part.set_axis(labels) for part in parts)]
        notes.append(pd.concat(parts, axis=1))
    return Table(data, notes, whole if isinstance(whole, pd.DataFrame) else data)
