"""From a source and the controls' settings to what the browser gets, for `Steps` to run."""

import warnings
from collections.abc import Callable
from typing import Any

from ..model.estimator import CoManifold
from ..model.prepare.inputs import hide as hidden
from ..tables import describe
from ..tables.options import listed
from ..widgets.steps import Steps
from . import scene
from .loading import Table, load
from .sides import Side, sides


class Stages:
    """A stage runs again only when a setting or a stage that its parameters name has changed."""

    def __init__(self, annotations: Any, reading: Any, params: Any, tell: Callable) -> None:
        self._annotations, self._reading, self._params = annotations, reading, params
        self._tell, self.steps = tell, Steps(self, {})

    def table(self, source: list[Any], reading: dict[str, Any], gap: str) -> Table:
        self._tell("Reading the table (stage 1 of 4)")
        options = self._reading | reading
        if gap:
            options["missing"] = [*listed(options.get("missing")), gap]
        return load(source[0], self._annotations, options)

    def fit(self, table: Table, standardize: str, hide: float) -> CoManifold:
        self._tell("Filling the gaps (stage 2 of 4)")
        table = table._replace(data=hidden(table.data, hide)) if hide else table
        # α and compare are not parameters here, since a change of theirs needs no new fit.
        return self.whole(table, standardize, self.steps["alpha"], self.steps["compare"])

    def whole(self, table: Table, standardize: str, alpha: float, compare: Any) -> CoManifold:
        units = None if standardize == "none" else standardize
        model = CoManifold(standardize=units, alpha=alpha, compare=compare, progress=False)
        warnings.filterwarnings("ignore", "Nothing is observed", module=__name__)  # see facts
        return model.set_params(**self._params).fit(table.data)

    def model(self, fit: CoManifold, alpha: float, compare: Any) -> CoManifold:
        self._tell("Making the maps (stage 3 of 4)")
        same = (fit.alpha, fit.compare) == (alpha, compare)
        return fit if same else fit.reembed(alpha=alpha, compare=compare)

    def maps(self, model: CoManifold, row_clusters: Any, column_clusters: Any) -> str:
        both = sides(model, row_clusters=row_clusters, column_clusters=column_clusters)
        return scene.packed([scene.maps_part(both, judged=())])

    def both(self, table: Table, model: CoManifold, row_level: Any, column_level: Any) -> Any:
        (rows, columns), levels = table.notes, (row_level, column_level)
        return sides(model, annotations=rows, column_annotations=columns, levels=levels)

    def stops(self, both: list[Side]) -> tuple[tuple[int, ...], ...]:
        return tuple(tuple(side.levels[0]) for side in both)

    def cells(self, table: Table, fit: CoManifold, compare: Any, stops: Any) -> str:
        self._tell("Smoothing (stage 4 of 4)")  # a move of α changes `both`, but nothing in here
        return scene.table_part(self.steps["both"], table.data)

    def facts(self, table: Table, model: CoManifold, hide: float, hold_out: bool) -> list[str]:
        share = f". A further {hide:.0%} of the values is hidden from the method" if hide else ""
        found = scene.facts(model, "size", *([] if hold_out else ["error"]))
        return [describe(table.whole) + share, *found]
