"""Assemble the DataFrame of a wide table, with one row a line, or of a long one."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..model.prepare.inputs import check_size
from .cells import is_gap, is_identifier, is_word
from .columns import Columns
from .layout import Layout
from .options import Choice, mention, preview
from .totals import find_summaries


def wide_frame(table: Columns, layout: Layout, given: Any) -> pd.DataFrame:
    """The totals that are left out are added to ``layout.skipped``."""
    names, lines = table.names, table.lines
    if given.header is None and not any(map(is_word, layout.names[1:] or layout.names)):
        given.guesses.append("a header of numbers" if layout.names else "no header found")
    used = [j for j in range(len(names)) if names[j] or len(table.texts(j, 1))]
    used = used if layout.names else used[table.first :]
    settled = table.text + table.numbers + table.labels
    guessed = [j for j in table.typed if j in used and j not in settled and table.holds_text(j)]
    labels = table.labels
    if given.labels is None:
        headed = bool(layout.names) and used[0] not in settled
        labels = _find_labels(table, used[0], guessed, headed)
    text = [j for j in table.text + guessed if j not in labels]
    if layout.names and given.long is None and not table.labels:
        _refuse_long(table, used, table.text + guessed)
    if not (numeric := [j for j in used if j not in text + labels]):
        raise ValueError(
            "The file has no column of numbers. Recode words such as yes and no as 1 and 0, or "
            "check sep= (--sep), missing= (--missing) and numbers= (--numbers)."
        )
    check_size(len(lines), len(numeric))
    rows = table.texts(labels[0]) if labels else range(1, len(lines) + 1)
    table.convert(numeric, rows)
    frame = pd.DataFrame(table.X, copy=False)
    for j in text:
        frame[j] = pd.Series(table.texts(j)).mask(lambda cells: cells.isin(["", *table.missing]))
    totals = _totals(table, numeric, rows, layout) if given.footer is None else [[], []]
    frame = frame.drop(index=totals[0]) if totals[0] else frame
    frame = frame[[j for j in used if j not in labels + totals[1]]]
    if labels:
        name = layout.names and names[labels[0]] or None
        frame.index = pd.Index(np.delete(rows, totals[0]), name=name)
    elif empty := [i for i in layout.lines.empty if lines[0] < i < lines[-1]]:
        # With no labels a row is known by its position, so an empty one stays.
        frame = frame.set_axis(lines).reindex(sorted(lines + empty)).reset_index(drop=True)
    frame.columns = pd.Index([names[j] for j in frame] if layout.names else range(frame.shape[1]))
    return frame


def _find_labels(table: Columns, first: int, text: list[int], headed: bool) -> list[int]:
    """The first column if it names the rows, unless it is a category and other text names them."""
    cells = table.texts(first) if first in table.typed else np.array([])
    numbers = [] if first in text else [c for c in cells if is_gap(c) or not c.isalpha()]
    whole = len(numbers) > 1 and all(cell.removeprefix("-").isdecimal() for cell in numbers)
    counts_up = whole and all(a < b for a, b in pairwise(map(int, numbers)))
    unnamed, n = table.names[first] in ("", "label"), len(table.lines)
    labels = [first] if first in text or (headed and (counts_up or unnamed)) else []
    if labels and 2 * len(set(cells)) > n:
        return labels
    return next(([j] for j in text if len({*table.texts(j)} - {""}) == n), labels)


def _totals(table: Columns, numeric: list[int], labels: Any, layout: Layout) -> list[list]:
    """The rows and the columns that are summaries."""
    X = pd.DataFrame(table.X, copy=False)[numeric].to_numpy()  # a view, where it can be
    rows, doubtful = find_summaries(X, [*map(str, labels)])
    if doubtful:
        cause = f"Row {labels[doubtful[0]]!r} is named like a total, but does not add up."
        raise Choice(cause, {"drop": [table.lines[i] for i in doubtful]}, {"footer": 0})
    heads = ["" if j in table.numbers else table.names[j] for j in numeric]
    columns, doubtful = find_summaries((np.delete(X, rows, 0) if rows else X).T, heads)
    if len(numeric) - 1 in doubtful:
        cause = f"Column {heads[-1]!r} is named like a total, but does not add up."
        column = mention(numeric[-1], table.names)
        raise Choice(cause, {"text": [column]}, {"numbers": [column]})
    layout.skipped[:0] = [labels[i] for i in rows] + [heads[j] for j in columns]
    return [rows, [numeric[j] for j in columns]]


def _refuse_long(table: Columns, used: list[int], text: list[int]) -> None:
    """Two columns that repeat, no pair of theirs twice, and one or two values: a long table."""
    keys, n = dict[int, np.ndarray](), len(table.lines)
    for j in used if len(used) < 10 and n > 5 else []:
        codes, cells = pd.factorize(table.typed.get(j, table.X[:, j]), use_na_sentinel=False)
        repeats = 1 < len(cells) <= (n - 1 if is_identifier(table.names[j]) else n / 2)
        if (
            repeats
            and len(keys) < 2
            and (j in text or all(map(str.isdecimal, table.texts(j, 300))))
        ):
            keys[j] = codes
    values = [j for j in used if j not in (*text, *keys) and j > min(keys, default=0)]
    if len(keys) == 2 and len(values) in (1, 2):
        long = tuple(mention(j, table.names) for j in (*keys, values[0]))
        if pd.DataFrame(keys).duplicated().mean() < 0.01:
            cause = f"Each line seems to hold one value, for a pair of {preview(long[:2])}."
            raise Choice(cause, {"long": long}, {"long": False})


def long_frame(table: Columns) -> pd.DataFrame:
    """Rows and columns come in order of first appearance."""
    *keys, value = table.keys
    pairs = pd.MultiIndex.from_arrays([*map(table.texts, keys)])
    (i, index), (j, header) = (pairs.get_level_values(k).factorize() for k in (0, 1))
    for key, codes, labels in (keys[0], i, index), (keys[1], j, header):
        labels.name = table.names[key]
        if "" in labels:
            lines = np.array(table.lines)[codes == labels.get_loc("")].tolist()
            cause = f"Line {lines[0]} {pairs[table.lines.index(lines[0])]} has no {labels.name!r}."
            raise Choice(cause, {"drop": lines[:50]})
    check_size(len(index), len(header))
    if (twice := pairs.duplicated()).any():
        raise ValueError(
            f"The pair {pairs[twice.argmax()]} is given more than once. Keep one value."
        )
    table.convert([value], pairs)
    X = np.full((len(index), len(header)), np.nan)
    X[i, j] = table.X[:, value]
    return pd.DataFrame(X, index, header, copy=False)
