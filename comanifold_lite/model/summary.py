"""What a fit should tell its user: what it decided, and where the picture may mislead."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .chart import Chart
from .order import sample
from .prepare.inputs import AXES
from .table import Table


def lines(table: Table, charts: Sequence[Chart], labels: Any) -> Iterator[str]:
    (n, p), gaps = table.given.shape, np.isnan(table.given)
    yield f"{n:,} rows × {p:,} columns; {gaps.sum():,} of {n * p:,} values missing"
    yield _units(table)
    if len(cells := np.argwhere(table.absurd)):
        named = [f"{table.given[i, j]:g} at {labels[0][i]}, {labels[1][j]}" for i, j in cells[:3]]
        yield f"Too far out to trust, so fitted as gaps: {listed(named, len(cells), '; ')}"
    yield from _codes(table.X)
    for axis, name in enumerate(AXES):
        counts, length = (~gaps).sum(axis=1 - axis), gaps.shape[1 - axis]
        if counts.min() < length:
            least = labels[axis][counts.argmin()]
            yield f"Least observed {name}: {least} ({counts.min():,} of {length:,} values)"
        if len(thin := np.flatnonzero(counts < min(5, length / 3))):
            which = listed([str(labels[axis][i]) for i in thin[:5]], len(thin))
            yield f"Too thinly observed to place: {name}{'s' * (len(thin) > 1)} {which}"
        yield from _warnings(charts[axis], np.isnan(table.X.T if axis else table.X), name)
    yield (
        _held_out(table.trial.result)
        if "trial" in vars(table)
        else ("Held-out error: call hold_out() to measure it")
    )


def listed(names: list[str], count: int, separator: str = ", ") -> str:
    """These names, and how many more there are."""
    return separator.join(names) + f" and {count - len(names):,} more" * (count > len(names))


def _units(table: Table) -> str:
    if table.standardize:
        why = "as asked" if table.chosen else "because their spreads differ widely"
        return f"Units: the {table.standardize} were standardized, {why}"
    if table.mixed:
        return "Units: left alone in the maps, as asked, though the columns' spreads differ widely"
    return (
        f"Units: left alone, {'as asked' if table.chosen else 'as the columns seem to share one'}"
    )


def _codes(X: np.ndarray) -> Iterator[str]:
    """A run of nines that recurs, and lies farther from its column than the column is wide."""
    for code in -9999, -999, -99, 99, 999, 9999:
        if (found := np.equal(X, code)).sum() > 2:
            rest = np.where(found, np.nan, X)
            low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
            if (found.any(axis=0) & (np.abs(code - np.clip(code, low, high)) > high - low)).any():
                yield (
                    f"{code} occurs {found.sum():,} times, far from the other values. If it marks "
                    f"a gap, read the file with missing={code} (--missing={code})"
                )


def _warnings(chart: Chart, gaps: np.ndarray, name: str) -> Iterator[str]:
    first, Z = chart.coordinates[:, 0], chart.measure.average
    means = Z.mean(axis=1)
    if len(Z) < 10:
        return
    share = means.var() / max(Z.var(axis=0).mean(), 1e-30)
    if share > 0.25 + 1 / Z.shape[1] and _correlation(means, first) > 0.9:
        yield (
            f"The {name} map mostly shows each {name}'s mean. To look past that, pass "
            'compare="pattern" (--compare pattern)'
        )
    some = sample(len(gaps), 1000)
    near = np.mean([(gaps[some] != gaps[nth]).mean() for nth in chart.graph[0][some, :5].T])
    anywhere = 2 * gaps.var(axis=0).mean()
    if gaps.mean() > 0.1 and (near < anywhere / 3 or _correlation(gaps.sum(axis=1), first) > 0.8):
        yield (
            f"The {name} map mostly shows which values are missing. Drop the thinnest {name}s, or "
            f"keep only what most {name}s observe, and see whether the picture stays"
        )


def _held_out(result: Any) -> str:
    if not result.n_entries:
        return "Held-out error: too few values to hold any out"
    verdict = "" if result.error < 0.95 * result.baseline_error else ": no structure beyond those"
    return (
        f"Held-out error on {result.n_entries:,} values: {result.error:.2g} standard deviations, "
        f"against {result.baseline_error:.2g} for row and column means{verdict}"
    )


def _correlation(a: np.ndarray, b: np.ndarray) -> float:
    return abs(np.corrcoef(a, b)[0, 1]) if np.ptp(a) and np.ptp(b) else 0.0
