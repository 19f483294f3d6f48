"""The fills, rounded, and the user's own table with them in its gaps."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from ..model.prepare.units import typical
from ..tables.cells import as_text
from ..tables.summary import numeric_columns

_DECIMALS = 2, 6  # the fewest and the most, counted from the first digit of a column's spread


def rounded_fills(model: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row and the column of each fill, and its value with its 90% bounds."""
    X, filled = np.asarray(model.data_), np.asarray(model.filled_)
    i, j = np.nonzero(np.isnan(X) & ~np.isnan(filled))
    bounds = model.fill_interval(0.9) if len(i) else (filled, filled)
    values = np.array([np.asarray(M)[i, j] for M in (filled, *bounds)]).T
    low, high = pd.DataFrame(X).quantile([0.25, 0.75]).to_numpy()
    spread = pd.DataFrame(X).std().to_numpy()
    spread = np.where(spread > 0, spread, typical(spread))
    spread = np.fmin(spread, np.where(high > low, high - low, np.inf))  # one cell may be absurd
    scale = np.maximum(10 ** (_DECIMALS[0] - np.floor(np.log10(spread))), 1)
    for _ in range(*_DECIMALS):  # more, where the observed values have more
        scale[(abs(X * scale - (X * scale).round()) > 1e-3).any(axis=0)] *= 10
    outward = [0, -0.499, 0.499]  # rounding must not narrow the bounds
    values = (values * scale[j, None] + outward).round() / scale[j, None] + 0.0  # never -0.0
    return i, j, np.where(np.isinf(values), np.nan, values)  # too few values to bound a fill


def filled_lines(table: pd.DataFrame, i: Any, j: Any, fills: Any) -> tuple[Iterator[list], str]:
    """The lines of filled.csv, and their separator. They are the file's own, if `read_table` gave
    this very `table` and it has not changed since."""
    original, source = vars(table).get("_as_read", (None, None))
    places = np.flatnonzero(numeric_columns(table))
    if source and source.places and table.equals(original):
        layout, (lines, columns, used) = source.layout, source.places
        places, sep = np.take(columns, places), ";" if source.sep == ";" else ","
        heads, blank = layout.heads, [""] * layout.width
        numbers = sorted({*lines, *layout.body})  # with the totals and the empty rows
        rows: Any = (layout.lines.cells(n) if n in layout.lines.raw else [] for n in numbers)
        i = np.searchsorted(numbers, np.take(lines, i))
        decimal = source.sep and source.decimal or ("," if sep == ";" else ".")
        examples = {k: {*map(as_text, set(source.typed[k]))} for k in places if k in source.typed}
        scales = source.scales
    else:
        names = [name or "label" for name in table.index.names]
        frame = table.rename_axis(names).reset_index(allow_duplicates=True)
        heads = [frame.columns.get_level_values(k) for k in range(frame.columns.nlevels)]
        rows, places = frame.itertuples(index=False, name=None), places + len(names)
        used, blank, sep, decimal, scales = range(frame.shape[1]), [], ",", ".", {}
        examples = {k: {"True", "False"} for k in places if frame.dtypes.iloc[k].kind == "b"}
    styles = {k: _style(examples.get(k, set()), scales.get(k, {}), decimal) for k in places}
    starts, j = np.searchsorted(i, np.arange(i.max(initial=0) + 2)).tolist(), places[j].tolist()

    def written() -> Iterator[list]:
        for n, row in enumerate(chain(heads, rows), -len(heads)):
            cells = [*map(as_text, row), *blank]
            for k in range(*starts[n : n + 2]) if 0 <= n < len(starts) - 1 else ():
                cells[j[k]] = styles[j[k]](fills[k])
            yield [cells[k] for k in used]

    return written(), sep


def _style(examples: set[str], scale: dict[str, int], decimal: str) -> Any:
    """How to write a fill among these cells: as the nearest word, a percentage or a number."""
    scale = scale or {"false": 0, "true": 1}
    if words := {scale[cell.lower()]: cell for cell in sorted(examples) if cell.lower() in scale}:
        words = {value: word for word, value in reversed(scale.items())} | words
        return lambda fill: words[min(words, key=lambda value: abs(value - fill))]
    factor, unit = (100, "%") if any(cell.endswith("%") for cell in examples) else (1, "")
    return lambda fill: f"{factor * fill:.15g}{unit}".replace(".", decimal)
