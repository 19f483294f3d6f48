"""What is on show for each axis. Screen, page and figure all read it from here."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..model.maps.tree import by_size
from ..model.prepare.inputs import AXES
from ..model.prepare.units import Scaling
from ..plots import PALETTE, matched
from ..plots.colors import Coloring, coloring

CLUSTER, FUSED, OBSERVED = "cluster", "fused at γ", "share observed"
# Of γ, the most telling first, since a large table gets only some. The slider starts at the first,
# because a noisy table can be one flat block by the second.
_LEVELS = 3, 6, 9, 0, 12, 15, 18, 21
_SMOOTHED_CELLS = 16e6  # over all the scales that the browser gets, at a byte each
_MOST_CLUSTERS = 48  # bear numbers, so they can share colors. Any more are lumped together


class Side:
    """The rows or the columns of a model. `side["order_"]` is its `row_order_`, say."""

    def __init__(self, model: Any, axis: int, annotations: Any, count: Any, level: Any) -> None:
        self.model, self.axis, self.name = model, axis, AXES[axis]
        self.count, self._level = count, level
        observed = getattr(model, f"{self.name}_observed_")
        self.labels = pd.Series(observed).index
        self.placed = np.asarray(observed) > 0
        self.texts = [str(label) for label in self.labels]
        self.notes = {OBSERVED: pd.Series(np.asarray(observed), name=OBSERVED)}
        annotations = model.annotations_[axis] if annotations is None else annotations
        if annotations is not None:
            labels = self.labels if isinstance(observed, pd.Series) else len(self.labels)
            for label, values in pd.DataFrame(matched(annotations, labels)).items():
                name = unused(str(label), [CLUSTER, FUSED, *self.notes])
                self.notes[name] = values.reset_index(drop=True).rename(name)
        most = min(len(PALETTE), len(self.labels) / 2)
        kinds = {name: values for name, values in self.notes.items() if values.dtype.kind != "f"}
        few = (name for name, values in kinds.items() if 1 < values.astype(str).nunique() <= most)
        self.usual = next(few, CLUSTER)  # the first annotation that has a few categories
        self.color = self.usual if count == "auto" else CLUSTER
        self.selected: list[int] = []
        self.chosen = np.zeros(len(self.labels), bool)  # those selected, and those named

    def __getitem__(self, result: str) -> np.ndarray:
        return np.asarray(getattr(self.model, f"{self.name}_{result}"))

    @cached_property
    def levels(self) -> tuple[list[int], int, int]:
        """The levels that the γ slider stops at, the one that it starts at, and the one on show."""
        stops = sorted(_LEVELS[: max(int(np.sqrt(_SMOOTHED_CELLS / np.size(self.model.data_))), 2)])
        places = ((_LEVELS[0], l) if self.axis else (l, _LEVELS[0]) for l in stops)
        apart = [self.fused(self.model.sweep_.at(*place)).nunique() > 1 for place in places]
        stops = stops[: sum(apart) + 1]  # nothing changes once all have fused
        usual = min(_LEVELS[0], stops[-1])
        shown = usual if self._level is None else self._level
        return sorted({*stops, shown}), usual, shown

    @property
    def points(self) -> np.ndarray:
        """The layout and then the diffusion coordinates. Those that a tiny table lacks are zero."""
        points = np.hstack([self["layout_"], self["embedding_"]])
        return np.hstack([points, *[0 * points[:, :1]] * (5 - points.shape[1])])

    def possible(self, count: Any) -> Any:
        """A number of clusters, lowered to that of the items that hold a value."""
        return count if count in ("auto", None) else min(count, int(self.placed.sum()))

    def clusters(self, count: Any) -> Coloring:
        labels = getattr(self.model, f"{self.name}_clusters")(self.possible(count))
        return coloring(_groups(labels, CLUSTER), axis=self.axis, most=_MOST_CLUSTERS)

    def fused(self, scale: Any) -> pd.Series:
        return _groups(by_size(getattr(scale, f"{self.name}_labels")), FUSED)


def unused(name: str, taken: Any) -> str:
    """An annotation with one of our own names gains "(yours)"."""
    return unused(f"{name} (yours)", taken) if name in taken else name


def _groups(labels: Any, name: str) -> pd.Series:
    return pd.Series(pd.Categorical.from_codes(labels, pd.RangeIndex(labels.max() + 1)), name=name)


def sides(
    model: Any,
    *,
    row_clusters: Any = "auto",
    column_clusters: Any = "auto",
    annotations: Any = None,
    column_annotations: Any = None,
    color: Any = None,
    names: Any = None,
    selected: Any = ((), ()),
    levels: Any = (None, None),
    coordinates: Any = None,
) -> list[Side]:
    """Both sides of a view, with the keywords of `export`. A pair is for (rows, columns)."""
    most = max(np.shape(model.row_embedding_)[1], 3)  # see `Side.points`
    offered = set(range(1, most + 1))
    if coordinates is not None and (np.shape(coordinates) != (2,) or set(coordinates) - offered):
        raise ValueError(f"coordinates takes two numbers from 1 to {most}, not {coordinates!r}.")
    both = [Side(model, 0, annotations, row_clusters, levels[0])]
    both.append(Side(model, 1, column_annotations, column_clusters, levels[1]))
    colors = color if isinstance(color, tuple | list) else (color, color)
    names = [] if names is None else [names] if isinstance(names, str) else [*map(str, names)]
    for side, name, places in zip(both, colors, selected, strict=True):
        side.color = name if name in (CLUSTER, *side.notes) else side.color
        side.selected, side.chosen = list(places), pd.Index(side.texts).isin(names)
        side.chosen[side.selected] = True
    if unknown := set(colors) - {None, both[0].color, both[1].color}:
        choices = [CLUSTER, *both[0].notes | both[1].notes]
        raise ValueError(f"There is no {unknown.pop()!r} to color by. There are {choices}.")
    if unknown := set(names) - {*both[0].texts, *both[1].texts}:
        raise ValueError(f"There is no row or column {min(unknown)!r}.")
    return both


def verdicts(both: list[Side], *counts: Any) -> dict[str, str]:
    """By the name of a side: which of so many clusters stand apart, and which are slices."""
    found = both[0].model.findings(*map(Side.possible, both, counts, strict=True))
    return dict.fromkeys(AXES, "") | {f.axis: f.text for f in found if f.kind == "clusters"}


def as_compared(model: Any) -> tuple[Scaling, str]:
    """From the maps' units to the heatmap's, and words for those. A pattern is standardized."""
    ways = zip(AXES, np.broadcast_to(model.compare, 2), strict=True)
    scaling, patterns = Scaling(0, 1), [f"{axis}s" for axis, way in ways if way != "values"]
    for items in patterns:
        scaling = scaling.then(Scaling.of(scaling.apply(model.sweep_.at(0, 0).filled), items))
    rescaled = " and ".join(patterns) or model.standardize_
    return scaling, f"{rescaled} rescaled" if rescaled else ""
