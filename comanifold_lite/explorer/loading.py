"""Whatever a user passes, as one table of numbers with annotations on both axes."""

import os
from typing import Any, NamedTuple

import pandas as pd

from .. import tables
from ..model.annotated import as_frame, is_anndata
from ..model.inputs import check_size
from ..plots import matched
from .sides import AXES


class Table(NamedTuple):
    data: pd.DataFrame
    notes: list[pd.DataFrame]  # for the rows and for the columns
    summary: str


def load(source: Any, annotations: tuple[Any, Any], reading: dict[str, Any]) -> Table:
    if isinstance(source, str | bytes | os.PathLike) or hasattr(source, "read"):
        source = tables.read_table(source, **reading)
    elif reading:
        raise ValueError(f"{min(reading)}= tells how to read a file, but this is a table already.")
    own: list[list[pd.DataFrame]] = [[], []]
    if isinstance(source, dict) and "row_annotations" in source:
        source, own = source["data"], [[source[f"{axis}_annotations"]] for axis in AXES]
    elif is_anndata(source):
        own = [[source.obs], [source.var]]
    if isinstance(source, pd.DataFrame):
        check_size(len(source), sum(dtype.kind in "biuf" for dtype in source.dtypes))
        numbers, text = tables.split(source)
        data, summary = as_frame(numbers), tables.describe(source)
        own[0].append(text)
    else:
        summary = tables.describe(data := as_frame(source))
    notes = []
    for axis, labels, parts, given in zip(AXES, data.axes, own, annotations, strict=True):
        if given is not None:
            given = matched(given, labels, f"{axis}_annotations")
            parts.insert(0, pd.DataFrame(given).rename(columns={0: "annotation"}))
        parts = [pd.DataFrame(index=labels), *(part.set_axis(labels) for part in parts)]
        notes.append(pd.concat(parts, axis=1))
    return Table(data, notes, summary)
