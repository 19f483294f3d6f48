"""Assemble the DataFrame from the columns of a wide or a long table."""

from typing import Any

import numpy as np
import pandas as pd

from ..model.inputs import check_size
from .cells import Notation
from .columns import Converter, as_text, gives_labels
from .layout import Layout, is_identifier
from .options import listed, spell


def wide_frame(
    columns: dict[int, np.ndarray],
    layout: Layout,
    labels: int | None,
    find_labels: bool,
    text: set[int],
    notation: Notation,
    missing: set[str],
) -> pd.DataFrame:
    """One line a row."""
    names = layout.column_names
    columns = {j: columns[j] for j in _used(columns, layout, keep={labels, *text})}
    if not columns:
        raise ValueError("The file has no values.")
    blank = np.ones(len(next(iter(columns.values()))), bool)
    for column in columns.values():
        blank &= _empty(column)
        if not blank.any():
            break

    converter = Converter(notation, layout.sep, missing, lambda i: str(i + 1))
    first = min(columns)
    if find_labels and first not in text:
        name = names[first] if layout.names else None
        if columns[first].dtype == object and gives_labels(columns[first][~blank], name):
            labels = first
    typed = [j for j, column in columns.items() if column.dtype == object and j != labels]
    guessed = [j for j in typed if j not in text and converter.is_text(columns[j])]

    serials = [
        j
        for j, column in columns.items()
        if layout.names and j != labels and is_identifier(names[j]) and _is_serial(column[~blank])
    ]
    for j in serials:  # numbers that name the rows are no measurement
        columns[j] = np.array([f"{x:.0f}".replace("nan", "") for x in columns[j]], object)
    guessed += serials
    if find_labels and (labels is None or _is_category(columns[labels][~blank])):
        better = (j for j in guessed if _names_every_row(columns[j][~blank]))
        guessed, labels = [*guessed, *listed(labels)], next(better, labels)

    index = None
    if labels is not None:  # without labels, position identifies a row, so an empty one stays
        if blank.any():
            columns = {j: column[~blank] for j, column in columns.items()}
        name = (names[labels] or None) if layout.names else None
        index = pd.Index(as_text(columns.pop(labels)), name=name)
        converter.row_name = lambda i: repr(index[i]) if index[i] else str(i + 1)
    aside = {*text, *guessed} - {labels}
    numeric = {j: column for j, column in columns.items() if j not in aside}
    if not numeric:
        raise ValueError(
            f"The file has no column of numbers. Recode words such as yes and no as 1 and 0, check "
            f"{spell('sep')}, or give the words that mean a gap with {spell('missing')}."
        )
    check_size(len(next(iter(numeric.values()))), len(numeric))
    numeric = converter.convert(numeric, names)
    frame = pd.DataFrame(np.array(list(numeric.values())).T, columns=list(numeric), copy=False)
    if aside:
        words = pd.DataFrame({j: as_text(columns[j]) for j in aside})
        frame = pd.concat([frame, words.mask(words.isin(["", *missing]))], axis=1)[list(columns)]
    heads: Any = [names[j] for j in columns] if layout.names else range(len(columns))
    frame.columns = pd.Index(heads)
    if index is not None:
        frame.index = index
    return frame


def _empty(column: np.ndarray) -> np.ndarray:
    return as_text(column) == "" if column.dtype == object else np.isnan(column)


def _names_every_row(column: np.ndarray) -> bool:
    return len(set(as_text(column)) - {""}) == len(column)


def _is_category(column: np.ndarray) -> bool:
    return 2 * len(set(column)) <= len(column)


def _is_serial(column: np.ndarray) -> bool:
    """Whole numbers, no two alike."""
    return column.dtype != object and (column % 1 == 0).all() and len(set(column)) == len(column)


def _used(columns: dict[int, np.ndarray], layout: Layout, keep: set[int | None]) -> list[int]:
    """Leave out the columns with neither name nor content; with no header, only at the edges."""
    used = [
        j
        for j in range(layout.width)
        if j in keep or layout.is_used(j) or not _empty(columns[j]).all()
    ]
    return used if layout.names or not used else list(range(used[0], used[-1] + 1))


def long_frame(
    columns: dict[int, np.ndarray],
    layout: Layout,
    long: list[int],
    notation: Notation,
    missing: set[str],
) -> pd.DataFrame:
    """One line a value. Rows and columns come in order of first appearance."""
    names = layout.column_names
    keys = [as_text(columns[j]) for j in long[:2]]
    used = (keys[0] != "") | (keys[1] != "") | ~_empty(columns[long[2]])
    rows, heads, values = keys[0][used], keys[1][used], columns[long[2]][used]
    for j, key in zip(long, (rows, heads), strict=False):
        if (key == "").any():
            k = int(np.argmax(key == ""))
            raise ValueError(
                f"Row {k + 1} ({rows[k]!r}, {heads[k]!r}) has no {names[j]!r}. Fill it in, or "
                f"leave its line out with {spell('drop')}."
            )
    (i, index), (j_, header) = pd.factorize(rows), pd.factorize(heads)
    check_size(len(index), len(header))
    repeats = pd.Index(i * len(header) + j_).duplicated()
    if repeats.any():
        k = int(repeats.argmax())
        raise ValueError(
            f"The pair {rows[k]!r}, {heads[k]!r} is given more than once. "
            "Keep one value for each pair, or average them first."
        )
    converter = Converter(notation, layout.sep, missing, lambda k: f"{rows[k]!r}, {heads[k]!r}")
    X = np.full((len(index), len(header)), np.nan)
    X[i, j_] = converter.convert({long[2]: values}, names)[long[2]]
    return pd.DataFrame(
        X, pd.Index(index, name=names[long[0]]), pd.Index(header, name=names[long[1]]), copy=False
    )
