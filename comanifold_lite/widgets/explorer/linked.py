"""The explorer's steps, from the source to four linked panels and their caption."""

import threading
import warnings
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.path import Path

from ...model.clusters import by_size
from ...model.estimator import CoManifold, usual_components
from ...model.inputs import hide as hidden
from ...model.standardize import Scaling, advice
from ...plots import tree_order
from ...tables.options import preview
from ..steps import slow
from ..views import Pair, Update, Views
from . import coloring, drawing
from .loading import AXES, load


def fit_model(
    data: pd.DataFrame, params: dict[str, Any], stop: threading.Event | None = None
) -> CoManifold:
    """Fit three coordinates, or as many as a tiny table allows."""
    in_cell = threading.current_thread() is threading.main_thread()
    model = CoManifold(usual_components(data), progress=in_cell).set_params(**params)
    warnings.filterwarnings("ignore", "Nothing is observed", module=__name__)  # the caption tells
    return model.fit(data, stop=stop).set_params(progress=False)


class LinkedViews(Views):
    """X and U beside both embeddings, with one coloring and one selection for each axis.

    The setting `picked` holds a (table, search, mask) for each axis. A mask gives way to another
    search, and to another table.
    """

    layout = [["matrix"] * 7 + ["smooth"] * 6 + [name] * 8 for name in ("rows", "columns")]
    row_height = 3.1
    _planes: dict[str, tuple[int, str]]  # which table and plane each embedding last showed

    # The fit

    def table(self, source: Any, annotations: Pair, reading: dict[str, Any]) -> Any:
        return load(source, annotations, reading)

    def method(self, params: dict[str, Any], standardize: str) -> dict[str, Any]:
        return params | {"standardize": None if standardize == "none" else standardize}

    @slow
    def fit(self, table: Any, hide: float, method: dict[str, Any]) -> CoManifold:
        return fit_model(hidden(table.data, hide) if hide else table.data, method, self.stop)

    @slow
    def shown(self, fit: CoManifold, alpha: float) -> CoManifold:
        return fit if alpha == fit.alpha else fit.reembed(alpha=alpha)

    @slow
    def sweep(self, fit: CoManifold) -> Any:
        return fit.scales(self.stop)

    def X(self, fit: CoManifold) -> np.ndarray:
        return np.asarray(fit.standardized_)

    def whole(self, table: Any, method: dict[str, Any]) -> np.ndarray:
        values = table.data.to_numpy()
        return Scaling.of(values, method["standardize"]).apply(values)

    def embeddings(self, shown: CoManifold) -> Pair:
        return np.asarray(shown.row_embedding_), np.asarray(shown.column_embedding_)

    @slow
    def orders(self, shown: CoManifold, embeddings: Pair) -> Pair:  # type: ignore[override]
        """The order of the trees that the clusters are cut from, so that each is one block."""
        return (
            tree_order(shown.row_linkage_, embeddings[0][:, 0]),
            tree_order(shown.column_linkage_, embeddings[1][:, 0]),
        )

    def counts(self, observed: Pair, row_clusters: Any, column_clusters: Any) -> tuple[Any, ...]:
        """How many clusters to cut on each axis."""
        pairs = zip((row_clusters, column_clusters), observed, strict=True)
        return tuple(n if n == "auto" else min(n, int((s > 0).sum())) for n, s in pairs)

    @slow
    def held_out(self, fit: CoManifold, hold_out: bool) -> Any:
        return fit.hold_out(self.stop) if hold_out else None

    @slow
    def clusters(self, shown: CoManifold, counts: Pair) -> Pair:
        rows, columns = shown.row_clusters(counts[0]), shown.column_clusters(counts[1])
        return np.asarray(rows), np.asarray(columns)

    def observed(self, fit: CoManifold) -> Pair:
        return np.asarray(fit.row_observed_), np.asarray(fit.column_observed_)

    # Colors and the selection

    def menus(self, table: Any) -> tuple[dict[str, pd.Series], ...]:
        """The annotations of each axis, which this also puts in the color menus."""
        named = tuple(coloring.choices(table[f"{axis}_annotations"]) for axis in AXES)
        for axis, annotations in zip(AXES, named, strict=True):
            menu = self.widgets[f"{axis}_color"]
            menu.options = [*coloring.BUILT_IN, *annotations]
            menu.value = coloring.default(annotations)
        return named

    def color_names(self, menus: Pair, row_color: str, column_color: str) -> Pair:
        """The menus' own values, which are ahead of the settings when a table is new."""
        return self.widgets["row_color"].value, self.widgets["column_color"].value

    def fixed_colorings(
        self, color_names: Pair, menus: Pair, clusters: Pair, observed: Pair
    ) -> list[coloring.Coloring]:
        return [
            coloring.by_cluster(name, clusters[axis])
            if name in (coloring.CLUSTER, coloring.FUSED)
            else coloring.by_value(name, menus[axis].get(name, pd.Series(observed[axis])))
            for axis, name in enumerate(color_names)
        ]

    def colorings(self, color_names: Pair, fixed_colorings: Pair, scale: Any) -> tuple[Any, ...]:
        fused = scale.row_labels, scale.column_labels
        return tuple(
            coloring.by_cluster(name, by_size(labels)) if name == coloring.FUSED else fixed
            for name, labels, fixed in zip(color_names, fused, fixed_colorings, strict=True)
        )

    def colors(self, colorings: Pair) -> Pair:
        return colorings[0].colors, colorings[1].colors

    def row_key(self, colorings: Pair) -> coloring.Key:
        return colorings[0].key

    def column_key(self, colorings: Pair) -> coloring.Key:
        return colorings[1].key

    def found(self, table: Any, search: str) -> tuple[np.ndarray, ...]:
        text = search.strip().casefold()
        return tuple(
            np.array([bool(text) and text in str(label).casefold() for label in labels])
            for labels in table.data.axes
        )

    def chosen(self, table: Any, search: str, found: Pair, picked: Pair) -> tuple[np.ndarray, ...]:
        return tuple(
            pick[2] if pick and pick[0] is table and pick[1] == search else mask
            for pick, mask in zip(picked, found, strict=True)
        )

    def _pick(self, axis: int, mask: np.ndarray) -> None:
        picked = list(self["picked"])
        picked[axis] = self["table"], self["search"], mask
        self.set(picked=tuple(picked))

    def lasso_rows(self, polygon: np.ndarray) -> None:
        self._pick(0, Path(polygon).contains_points(self.dots["rows"].points))

    def lasso_columns(self, polygon: np.ndarray) -> None:
        self._pick(1, Path(polygon).contains_points(self.dots["columns"].points))

    def click_rows(self, x: float, y: float) -> None:
        points = self.dots["rows"].points
        self._pick(0, np.arange(len(points)) == self.nearest("rows", points, x, y))

    def click_columns(self, x: float, y: float) -> None:
        points = self.dots["columns"].points
        self._pick(1, np.arange(len(points)) == self.nearest("columns", points, x, y))

    def click_matrix(self, x: float, y: float) -> None:
        """Select the row and the column of a cell. A second click lets them go."""
        pairs = zip(self["chosen"], self.maps["matrix"].cell(x, y), strict=True)
        masks = [np.arange(len(old)) == i for old, i in pairs]
        again = all(map(np.array_equal, masks, self["chosen"]))
        for axis, mask in enumerate(masks):
            self._pick(axis, mask & (not again))

    click_smooth = click_matrix

    # The panels

    def ticks(self, table: Any, orders: Pair) -> drawing.Ticks:
        return tuple(
            tuple(drawing.short_labels(labels[order], 15)) if len(labels) <= most else ()
            for labels, order, most in zip(table.data.axes, orders, drawing.MOST_TICKS, strict=True)
        )

    def matrix(self, ax: Axes, whole: Any, ticks: Any, standardize: str) -> Update:  # type: ignore[override]
        title = "X, with its gaps in gray" if standardize == "none" else "X, standardized"
        cells = self.maps["matrix"] = drawing.heatmap(ax, whole, ticks, title, first=True)
        marks = drawing.Marks(ax)
        return lambda X, orders, colors, chosen: (
            cells.show(X, *orders),
            marks.show(orders, colors, chosen),
        )

    def smooth(self, ax: Axes, whole: Any, ticks: Any) -> Update:  # type: ignore[override]
        cells = self.maps["smooth"] = drawing.heatmap(ax, whole, ticks, "U, smoothed", first=False)
        marks = drawing.Marks(ax)
        return lambda U, orders, colors, chosen: (
            cells.show(U, *orders),
            marks.show(orders, colors, chosen),
        )

    def U(self, scale: Any) -> np.ndarray:
        return scale.U

    def coordinates(self, embeddings: Pair, plane: str) -> tuple[np.ndarray, ...]:
        """The two on show. One that the model lacks is zero."""
        pair = [int(number) - 1 for number in plane.split(", ")]
        return tuple(
            np.pad(each, [(0, 0), (0, 2)])[:, pair] + 0 * each[:, :1] for each in embeddings
        )

    def rows(self, ax: Axes, table: Any, row_key: Any, plane: str) -> Update:  # type: ignore[override]
        return self._embedding(ax, 0, table, row_key, plane)

    def columns(self, ax: Axes, table: Any, column_key: Any, plane: str) -> Update:  # type: ignore[override]
        return self._embedding(ax, 1, table, column_key, plane)

    def _embedding(self, ax: Axes, axis: int, table: Any, key: Any, plane: str) -> Update:
        panel = f"{AXES[axis]}s"
        dots = drawing.Dots(ax, table.data.axes[axis], key, plane, panel)
        if panel in self.dots and self._planes.get(panel) == (id(table), plane):
            dots.embedding.points = self.dots[panel].points  # another key turns nothing
        self.dots[panel], self._planes[panel] = dots.embedding, (id(table), plane)
        return lambda coordinates, colors, chosen: dots.show(
            coordinates[axis], colors[axis], chosen[axis]
        )

    def _about_point(self, panel: str, x: float, y: float) -> str | None:
        if (text := super()._about_point(panel, x, y)) is None:
            return None
        i = self.nearest(panel, self.dots[panel].points, x, y)
        return f"{text}\ncluster {self['clusters'][panel == 'columns'][i]}"

    # The caption

    def facts(self, table: Any, hide: float, standardize: str, observed: Pair) -> str:
        lines = [f"{table.summary}."]
        if hide:
            lines.append(
                f"A random {hide:.0%} of the values is hidden from the method, so "
                f"{1 - observed[0].mean():.0%} is missing. An export still uses every value."
            )
        for axis, labels, share in zip(AXES, table.data.axes, observed, strict=True):
            if len(empty := labels[share == 0]):
                lines.append(f"No value, so no dot, for {_listing(empty, axis)}.")
        if standardize == "none" and (line := advice(table.data)):
            lines.append(f"{line}.")
        return "\n".join(lines)

    def caption(
        self,
        table: Any,
        facts: str,
        fusion: str,
        held_out: Any,
        chosen: Pair,
        search: str,
        note: str,
    ) -> str:
        lines = [facts, fusion]
        if held_out is not None:
            lines.append(
                f"Held-out error: {held_out.error:.3g}, against {held_out.baseline_error:.3g} for "
                "column means. It is least with the γ sliders at {} and {}.".format(*held_out.scale)
            )
        triples = zip(AXES, table.data.axes, chosen, strict=True)
        if parts := [_listing(labels[mask], axis) for axis, labels, mask in triples if mask.any()]:
            lines.append(f"Selected {'; '.join(parts)}.")
        elif search.strip():
            lines.append(f"Nothing is selected by the search for {search!r}.")
        else:
            lines.append("Hover to read a cell or a dot. Draw around dots to select them.")
        return "\n".join([*lines, note]).strip()


def _listing(labels: pd.Index, axis: str) -> str:
    return f"{len(labels):,} {axis}{'s' * (len(labels) > 1)}: {preview(list(labels), 4)}"
