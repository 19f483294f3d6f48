"""Assemble the DataFrame of a wide table, with one row a line, or of a long one."""

import re

import numpy as np
import pandas as pd

from ..model.prepare.inputs import check_size
from .cells import as_text, is_identifier, is_word, number
from .columns import Columns
from .options import Choice, mention, preview
from .totals import find_summaries, is_total, named_for
from .words import find_scales

_is_time = re.compile(r"(?i)(^|[\W_])(year|month|week|day|time|period)s?($|\W)").search
_is_day = re.compile(r"(1[7-9]|2[01])\d\d((0\d|1[0-2])([0-3]\d)?)?").fullmatch  # 2024, 20240131
_is_code = re.compile(r"(?=.*\d)[\w-]*[^\W\dOoIl][\w-]*").fullmatch  # 101b, but not the slip 1O1
_LEAST_SHUFFLE = 6  # fewer ratings are often all different


def wide_frame(table: Columns) -> pd.DataFrame:
    """The totals that are left out are added to ``layout.skipped``."""
    names, lines, layout, given = table.names, table.lines, table.layout, table.given
    if given.header is None and not any(map(is_word, layout.names[1:] or layout.names)):
        given.guesses.append("a header of numbers" if layout.names else "no header found")
    used = [j for j in range(len(names)) if names[j] or len(table.texts(j, 1))]
    used = used if layout.names else used[table.first :]
    free = [j for j in used if j not in table.text + table.labels]
    text = [j for j in free if j in table.typed and table.holds_text(j)]
    table.scales = find_scales(table, text, table.numbers, len(free) - len(text))
    text = [j for j in text if j not in (*table.numbers, *table.scales)]
    labels = _find_labels(table, used[0], text) if given.labels is None else table.labels
    if layout.names and given.long is None and not table.labels:
        _refuse_long(table, used, table.text + text)
    text = [j for j in table.text + text if j not in labels]
    if not (numeric := [j for j in used if j not in text + labels]):
        raise ValueError(
            "The file has no column of numbers. For answers in words, give their order with "
            "answers= (--answers). Or check sep= (--sep) and missing= (--missing)."
        )
    check_size(len(lines), len(numeric))
    rows = table.texts(labels[0]) if labels else range(1, len(lines) + 1)
    table.convert(numeric, rows)
    frame = pd.DataFrame(table.X, copy=False)
    for j in text:
        frame[j] = pd.Series(table.texts(j)).mask(lambda cells: cells.isin(["", *table.missing]))
    totals = _totals(table, numeric, labels + text) if given.footer is None else [[], []]
    frame = frame.drop(index=totals[0]) if totals[0] else frame
    frame = frame[[j for j in used if j not in labels + totals[1]]]
    places = np.delete(lines, totals[0]).tolist()
    if labels:
        name = layout.names and names[labels[0]] or None
        frame.index = pd.Index(np.delete(rows, totals[0]), name=name)
    else:  # a row is known by its position, so an empty one stays
        kept = sorted(places + [i for i in layout.lines.empty if lines[0] < i < lines[-1]])
        first = int(used[0] in text and given.labels is None)
        frame = frame.set_axis(places).reindex(kept).set_axis(range(first, first + len(kept)))
        places = kept
    table.places = places, list(frame), used
    frame.columns = pd.Index([names[j] for j in frame] if layout.names else range(frame.shape[1]))
    return frame


def _find_labels(table: Columns, first: int, text: list[int]) -> list[int]:
    """The first column if it names the rows, or else any text or years that name every one."""
    cells, name, n = table.texts(first), table.names[first], len(table.lines)
    settled = *table.text, *table.numbers, *table.scales
    free = table.layout.names and first not in settled
    keyed = first in text and (is_identifier(name) or _is_time(name))
    meant = bool(free and (name in ("", "label") or keyed))  # even if it repeats
    if 2 * len({*cells}) > n and (first in text or meant or free and _count_rows(cells, name)):
        return [first]
    timed = [j for j, name in enumerate(table.names) if _is_time(name) and j not in settled]
    others = text + [j for j in timed if all(map(_is_day, table.texts(j, 300)))]
    return next(([j] for j in others if len({*table.texts(j)} - {""}) == n), [first] * meant)


def _count_rows(cells: np.ndarray, name: str) -> bool:
    """Do these distinct numbers rise, fall as times, shuffle a count, or have codes among them?"""
    numbers = [cell for cell in cells if not is_word(cell)]
    values = [*map(number, numbers)]
    whole = all(cell.removeprefix("-").isdecimal() for cell in numbers)
    timed = _is_time(name) or all(map(_is_day, numbers))
    rise, fall = (np.diff(values) > 0).all(), (np.diff(values) < 0).all()
    shuffled = len(values) >= _LEAST_SHUFFLE and (np.diff(sorted(values)) == 1).all()
    coded = any(map(_is_code, cells)) and len({*cells}) == len(cells)
    return len(values) > 1 and bool(whole and (rise or shuffled or coded) or timed and rise | fall)


def _totals(table: Columns, numeric: list[int], text: list[int]) -> list[list]:
    """The rows and the columns that are summaries. The last row's name may be in any `text`."""
    X = pd.DataFrame(table.X, copy=False)[numeric].to_numpy()  # a view, where it can be
    labels = table.texts(text[0]).tolist() if text else ["0"] * len(X)
    last = (as_text(table.typed[j][-1]) for j in text if j in table.typed)
    labels[-1] = next((cell for cell in last if cell and named_for(cell)), labels[-1])
    rows, doubtful = find_summaries(X, labels)
    if doubtful:
        cause = f"Row {labels[doubtful[0]]!r} is named like a summary, but does not match the rows."
        raise Choice(cause, {"drop": [table.lines[i] for i in doubtful]}, {"footer": 0})
    heads = ["0" if j in table.numbers else table.names[j] or "0" for j in numeric]
    columns, doubtful = find_summaries((np.delete(X, rows, 0) if rows else X).T, heads)
    if len(numeric) - 1 in doubtful and is_total(heads[-1]):
        cause = f"Column {heads[-1]!r} is named like a total, but does not add up."
        column = mention(numeric[-1], table.names)
        raise Choice(cause, {"text": [column]}, {"numbers": [column]})
    found = [labels[i] for i in rows] + [heads[j] for j in columns]
    table.layout.skipped[:0] = [name or "an unnamed total" for name in found]
    return [rows, [numeric[j] for j in columns]]


def _refuse_long(table: Columns, used: list[int], text: list[int]) -> None:
    """Two columns that repeat, no pair of theirs twice, and one or two that neither settles."""
    if len(used) >= 10 or (n := len(table.lines)) < 6:
        return
    codes = pd.DataFrame({j: pd.factorize(table.typed.get(j, table.X[:, j]))[0] for j in used})
    kinds, keys, settled = codes.nunique(), list[int](), list[int]()
    for j in used:
        repeats = 1 < kinds[j] <= (n - 1 if is_identifier(table.names[j]) else n / 2)
        whole = j in text or all(map(str.isdecimal, table.texts(j, 300)))
        if any(codes.groupby(key)[j].nunique().max() == 1 for key in keys):
            settled.append(j)
        elif len(keys) < 2 and repeats and whole:
            keys.append(j)
    values = [j for j in used if j > min(keys, default=0) and j not in text + keys]
    values = [j for j in values if "stamp" not in table.names[j].lower()]
    values = [j for j in values if j not in settled] or values
    if len(keys) == 2 and len(values) in (1, 2) and codes[keys].duplicated().mean() < 0.01:
        ways = [{"long": tuple(mention(k, table.names) for k in (*keys, j))} for j in values]
        cause = f"Each line seems to hold one value, for a pair of {preview(ways[0]['long'][:2])}."
        raise Choice(cause, *ways, {"long": False})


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
        raise ValueError(f"The pair {pairs[twice.argmax()]} is given more than once. Keep one.")
    table.scales = find_scales(table, [value] * table.holds_text(value), [value], 0)
    table.convert([value], pairs)
    X = np.full((len(index), len(header)), np.nan)
    X[i, j] = table.X[:, value]
    return pd.DataFrame(X, index, header, copy=False)
