"""What is on show for each axis. Screen, page and figure all read it from here."""

from typing import Any

import numpy as np
import pandas as pd

from ..model.maps.tree import by_size
from ..model.prepare.inputs import AXES
from ..plots import PALETTE, matched

CLUSTER, FUSED, OBSERVED = "cluster", "fused at γ", "share observed"
GRAYS = "#404040", "#787878"  # in turn along the strip of clusters, when colors mean something else


class Side:
    """The rows or the columns of a model. `side["order_"]` is its `row_order_`, say."""

    def __init__(self, model: Any, axis: int, annotations: Any, count: Any) -> None:
        self.model, self.name, self.count = model, AXES[axis], count
        observed = getattr(model, f"{self.name}_observed_")
        self.labels = pd.Series(observed).index
        self.texts = [str(label) for label in self.labels]
        self.notes = {OBSERVED: pd.Series(np.asarray(observed), name=OBSERVED)}
        if annotations is not None:
            labels = self.labels if isinstance(observed, pd.Series) else len(self.labels)
            for label, values in pd.DataFrame(matched(annotations, labels)).items():
                name = str(label)
                while name in (CLUSTER, FUSED, *self.notes):
                    name += " (yours)"
                self.notes[name] = values.reset_index(drop=True).rename(name)
        most = min(len(PALETTE), len(self.labels) / 2)
        kinds = {name: values for name, values in self.notes.items() if values.dtype.kind != "f"}
        few = (name for name, values in kinds.items() if 1 < values.astype(str).nunique() <= most)
        self.usual = next(few, CLUSTER)  # the first annotation that has a few categories
        self.color = self.usual if count == "auto" else CLUSTER
        self.chosen = np.zeros(len(self.labels), bool)

    def __getitem__(self, result: str) -> np.ndarray:
        return np.asarray(getattr(self.model, f"{self.name}_{result}"))

    def possible(self, count: Any) -> Any:
        """A number of clusters, lowered to that of the items that hold a value."""
        return (
            count if count in ("auto", None) else min(count, np.count_nonzero(self.notes[OBSERVED]))
        )

    def clusters(self, count: Any) -> pd.Series:
        return _groups(getattr(self.model, f"{self.name}_clusters")(self.possible(count)), CLUSTER)

    def fused(self, scale: Any) -> pd.Series:
        return _groups(by_size(getattr(scale, f"{self.name}_labels")), FUSED)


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
    """Both sides. `color` and `names` apply wherever they fit, or are pairs for (rows, columns)."""
    both = [Side(model, 0, annotations, row_clusters)]
    both.append(Side(model, 1, column_annotations, column_clusters))
    plane_of(model, coordinates)
    colors = color if isinstance(color, tuple | list) else (color, color)
    names = [] if names is None else [names] if isinstance(names, str) else list(names)
    wanted = names if names and not np.isscalar(names[0]) else [names, names]
    for side, name, labels, places in zip(both, colors, wanted, selected, strict=True):
        side.color = name if name in (CLUSTER, *side.notes) else side.color
        side.chosen = pd.Index(side.texts).isin([str(label) for label in labels])
        side.chosen[list(places)] = True
    if unknown := set(colors) - {None, both[0].color, both[1].color}:
        choices = [CLUSTER, *both[0].notes | both[1].notes]
        raise ValueError(f"There is no {unknown.pop()!r} to color by. There are {choices}.")
    if unknown := {*map(str, [*wanted[0], *wanted[1]])} - {*both[0].texts, *both[1].texts}:
        raise ValueError(f"There is no row or column {min(unknown)!r}.")
    return both


def plane_of(model: Any, coordinates: Any) -> str:
    """ "layout" for None, and "1, 3" for the diffusion coordinates (1, 3)."""
    if coordinates is None:
        return "layout"
    most = np.shape(model.row_embedding_)[1]
    if np.shape(coordinates) != (2,) or not set(coordinates) <= set(range(1, max(most, 3) + 1)):
        raise ValueError(f"coordinates takes two numbers from 1 to {most}, not {coordinates!r}.")
    return "{}, {}".format(*coordinates)


def coordinates_of(side: Side) -> np.ndarray:
    """The layout and then the diffusion coordinates. Those that a tiny table lacks are zero."""
    points = np.hstack([side["layout_"], side["embedding_"]])
    return np.hstack([points, *[0 * points[:, :1]] * (5 - points.shape[1])])
