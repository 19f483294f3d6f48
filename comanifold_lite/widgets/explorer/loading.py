"""Whatever a user passes, as one table of numbers with annotations on both axes."""

import os
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import Bunch

from ... import tables
from ...model.annotated import as_frame, is_anndata
from ...model.inputs import check_size

AXES = "row", "column"


def load(source: Any, annotations: tuple[Any, Any], reading: dict[str, Any]) -> Bunch:
    """Return `data`, `row_annotations`, `column_annotations`, and a one-line `summary`."""
    if source is None:
        raise ValueError("There is no table yet. Upload one, or pass one to explore.")
    if isinstance(source, str | bytes | os.PathLike) or hasattr(source, "read"):
        source = tables.read_table(source, **reading)
    elif reading:
        raise ValueError(f"{min(reading)}= tells how to read a file, but this is a table already.")

    notes: tuple[list[pd.DataFrame], ...] = [], []
    if isinstance(source, Bunch):
        source, notes = source.data, ([source.row_annotations], [source.column_annotations])
    elif is_anndata(source):
        notes = [source.obs], [source.var]
    if isinstance(source, pd.DataFrame):
        check_size(len(source), sum(dtype.kind in "biuf" for dtype in source.dtypes))
        numbers, text = tables.split(source)
        data, summary = as_frame(numbers), tables.describe(source)
        notes[0].append(text)
    else:
        data = as_frame(source)
        summary = tables.describe(data)

    table = Bunch(data=data, summary=summary)
    for axis, labels, own, given in zip(AXES, data.axes, notes, annotations, strict=True):
        name = f"{axis}_annotations"
        parts = own if given is None else [_matched(given, labels, name), *own]
        parts = [part.reset_index(drop=True) for part in parts]
        table[name] = pd.concat([pd.DataFrame(index=range(len(labels))), *parts], axis=1)
    return table


def _matched(given: Any, labels: pd.Index, name: str) -> pd.DataFrame:
    """Annotations in the order of `labels`: by label if they have labels, or else by position."""
    if isinstance(given, pd.Series):
        given = given.to_frame("annotation" if given.name is None else given.name)
    elif not isinstance(given, pd.DataFrame):
        given = pd.DataFrame(given if isinstance(given, dict) else {"annotation": list(given)})
    if given.index.equals(labels):
        return given
    if given.index.equals(pd.RangeIndex(len(given))):
        if len(given) != len(labels):
            raise ValueError(f"{name} has {len(given):,} entries, for {len(labels):,} items.")
        if np.array_equal(np.sort(labels.astype(str)), np.sort(given.index.astype(str))):
            return given.iloc[labels.astype(int)]  # 0, 1, … are the labels of a shuffled table
        return given
    # A file's labels are text, even where they look like numbers.
    given, wanted = given.set_axis(given.index.map(str)), labels.map(str)
    if given.index.has_duplicates:
        twice = given.index[given.index.duplicated()][0]
        raise ValueError(
            f"{name} has the label {twice!r} twice. Pass a list, in the table's order."
        )
    if not wanted.isin(given.index).any():
        raise ValueError(
            f"{name} shares no label with the table: it has {given.index[0]!r}, where the table "
            f"has {wanted[0]!r}. To match by position, pass a list."
        )
    return given.reindex(wanted)
