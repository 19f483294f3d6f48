"""What a fit should tell its user: what it decided, and where the picture may mislead."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from .explain import APART
from .fill.blend import Fill
from .prepare.order import sample
from .prepare.outliers import CODES
from .prepare.table import Table
from .prepare.units import Scaling, Units
from .side import Side

FEWEST = 20  # items; with fewer, chance alone gives high correlations and hides valleys
CLOSELY = 0.9  # a coordinate with this correlation follows the items' means, or their gaps
LITTLE_BETTER = 0.95  # than the baseline's error
SOME_GAPS = 0.1  # a smaller share of gaps cannot shape a map
SIMILAR = 1 / 3  # neighbors' gaps are similar if they differ this share as much as any two items'
UNLIKELY = 1.5  # standard errors past the largest correlation that chance would give
MOST_SUSPECTS = 100  # columns tried as identifiers, which keeps the work linear
NAMED = 5  # a line names this many items, and counts the rest


class Finding(NamedTuple):
    """One line of the summary. `axis` is "row" or "column", or None for the whole table."""

    kind: str
    axis: str | None
    text: str


def of_table(table: Table) -> Iterator[Finding]:
    (n, p), gaps = table.given.shape, np.isnan(table.given).sum()
    yield Finding("size", None, f"{n:,} rows × {p:,} columns; {gaps:,} of {n * p:,} values missing")
    yield Finding("units", None, _units(table))
    if len(cells := np.argwhere(table.distrusted)):
        rows, columns = table.axes
        named = [f"{table.given[i, j]:g} at {rows[i]}, {columns[j]}" for i, j in cells[:NAMED]]
        text = f"Too far out to trust, so ignored by the fit: {listed(named, len(cells), '; ')}"
        yield Finding("distrusted", None, text)
    for code in np.intersect1d(table.given[table.distrusted], CODES):
        text = f"If {code:g} marks a gap, read the file with missing={code:g} (--missing={code:g})"
        yield Finding("codes", None, text)
    for name in table.axes[1][_identifiers(table)][:NAMED]:
        yield Finding(
            "identifier",
            "column",
            f"Column {name} holds distinct whole numbers that no other column predicts. If it is "
            f"an identifier, set it aside with text={str(name)!r} (--text), or drop it",
        )


def of_side(side: Side) -> Iterator[Finding]:
    name = side.name
    if len(thin := side.names[np.asarray(side.thin)]):
        text = f"Too thinly observed to shape the map, so placed afterwards: {items(name, thin)}"
        yield Finding("thin", name, text)
    if side.ordered:
        text = f"The order of the {name} labels helps the fill, so the heatmap keeps it"
        yield Finding("ordered", name, text)
    if side.chart.n >= FEWEST:
        yield from _of_map(side)


def of_cut(side: Side, n_clusters: Any) -> Iterator[Finding]:
    """Which clusters stand apart. A small one may have too few items to show a valley."""
    if n_clusters is None or side.chart.n < FEWEST:
        return
    labels, depth = np.asarray(side.clusters(n_clusters)), side.separation(n_clusters)
    apart, large = depth > APART, np.bincount(labels[labels >= 0]) >= FEWEST
    verdicts = {"stand apart": apart, "are slices of a continuum": (depth <= APART) & large}
    verdicts["are too small to tell"] = ~apart & ~large
    parts = [
        f"that {verdict}: {', '.join(map(str, np.flatnonzero(which)))}"
        for verdict, which in verdicts.items()
        if which.any()
    ]
    text = f"clusters {'; '.join(parts)}" if len(apart) > 1 else "clusters: one"
    yield Finding("clusters", side.name, f"{side.name.capitalize()} {text}")


def of_fill(fill: Fill) -> Iterator[Finding]:
    if not fill.alpha_matters:
        why = "there is no gap to fill" if fill.complete else "the fill does not mix scales"
        yield Finding("alpha", None, f"α changes nothing here, because {why}")
    if not fill.complete and (held := fill.trial.result).n_entries:
        verdict = ", which do about as well" * (held.error > LITTLE_BETTER * held.baseline_error)
        yield Finding(
            "error",
            None,
            f"Held-out error on {held.n_entries:,} values: {held.error:.2g} standard deviations, "
            f"against {held.baseline_error:.2g} for row and column means{verdict}",
        )


def items(kind: str, labels: Sequence[Any]) -> str:
    """Such as "rows Bern, Oslo and 3 more"."""
    return f"{kind}{'s' * (len(labels) > 1)} {listed([*map(str, labels[:NAMED])], len(labels))}"


def listed(names: list[str], count: int, separator: str = ", ") -> str:
    return separator.join(names) + f" and {count - len(names):,} more" * (count > len(names))


def _units(table: Table) -> str:
    units, found = table.units, Units.of_fill(table.X, "auto")
    if units.degree:
        done = "standardized" if units.degree == 1 else "partly standardized"
        why = "as asked" if units.asked else "because their spreads differ"
        text = f"Units: the {units.along} were {done}, {why}"
    elif not units.asked:
        text = "Units: left alone, as no few columns outweigh the rest"
    else:
        differ = ", though the columns' spreads differ widely" * (found.along == "columns")
        text = f"Units: left alone in the maps, as asked{differ}"
    if found.along == "rows" and not units.by_row:
        text += (
            ". The rows' spreads differ widely: to give each row the same say, pass "
            'standardize="rows" (--standardize rows)'
        )
    return text


def _identifiers(table: Table) -> np.ndarray:
    """The columns of distinct whole numbers whose correlations with the others are all chance."""
    X, observed = table.given, ~np.isnan(table.given)
    distinct = (np.diff(np.sort(X, axis=0), axis=0) != 0).all(axis=0)
    whole = ~(X % 1 > 0).any(axis=0)
    suspects = np.flatnonzero(distinct & whole & (observed.sum(axis=0) >= FEWEST))
    suspects = suspects[:MOST_SUSPECTS]
    Z = np.nan_to_num(Scaling.of(X, "columns").apply(X))
    errors = np.sqrt(np.maximum(np.square(Z[:, suspects]).T @ observed, 1))
    z = np.abs(Z[:, suspects].T @ Z) / errors
    z[np.arange(len(suspects)), suspects] = 0
    return suspects[z.max(axis=1) < np.sqrt(2 * np.log(X.shape[1])) + UNLIKELY]


def _of_map(side: Side) -> Iterator[Finding]:
    chart, name = side.chart, side.name
    first, means = chart.coordinates[: chart.n, 0], chart.metric.points[: chart.n].mean(axis=1)
    if chart.metric.compare == "values" and _correlation(means, first) > CLOSELY:
        yield Finding(
            "means",
            name,
            f"Diffusion coordinate 1 of the {name}s follows each {name}'s mean. To look past "
            'that, pass compare="pattern" (--compare pattern)',
        )
    gaps, some = np.isnan(side.table.X.swapaxes(0, side.axis))[: chart.n], sample(chart.n, 1000)
    near = np.mean([(gaps[some] != gaps[nth]).mean() for nth in chart.graph[0][some, :5].T])
    alike = near < SIMILAR * 2 * gaps.var(axis=0).mean()
    follows = _correlation(gaps.sum(axis=1), first) > CLOSELY**2
    if gaps.mean() > SOME_GAPS and (alike or follows) and chart.order.times is None:
        yield Finding(
            "gaps",
            name,
            f"On the {name} map, neighbors also have similar gaps. To check that the gaps did not "
            f"cause it, keep only what most {name}s observe, and see whether the picture stays",
        )


def _correlation(a: np.ndarray, b: np.ndarray) -> float:
    return abs(np.corrcoef(a, b)[0, 1]) if np.ptp(a) and np.ptp(b) else 0.0
