"""What the items of one axis can be colored by, and the colors themselves."""

from collections.abc import Iterable
from typing import NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba_array

from ...plots import GAP_COLOR, PALETTE

CLUSTER, FUSED, OBSERVED = BUILT_IN = "cluster", "fused at γ", "share observed"
OTHER_COLOR = "#ddd0b4"
RAMP = mpl.colormaps["viridis"].with_extremes(bad=GAP_COLOR)


class Key(NamedTuple):
    """What a legend shows: (name, color) for each category, or else the limits of `RAMP`."""

    title: str
    entries: tuple[tuple[str, str], ...] = ()
    limits: tuple[float, ...] = ()


class Coloring(NamedTuple):
    key: Key
    colors: np.ndarray  # RGBA, one for each item


def choices(annotations: pd.DataFrame) -> dict[str, pd.Series]:
    """The annotations that hold something, each under a name of its own."""
    named: dict[str, pd.Series] = {}
    for label, values in annotations.items():
        name, copies = str(label), 1
        while name in named or name in BUILT_IN:
            copies += 1
            name = f"{label} ({copies})"
        if values.notna().any():
            named[name] = values
    return named


def default(named: dict[str, pd.Series]) -> str:
    """The first annotation with a few categories, or else the clusters."""
    few = (k for k, v in named.items() if 1 < v.astype(str).nunique() <= min(12, len(v) / 2))
    return next(few, CLUSTER)


def by_value(title: str, values: pd.Series) -> Coloring:
    """A ramp for numbers, and the palette for the rest. Rare categories share one color."""
    if values.dtype.kind in "iuf" and (title == OBSERVED or values.nunique() > len(PALETTE)):
        numbers = np.ma.masked_invalid(values.to_numpy(float, na_value=np.nan))
        low, high = (0.0, 1.0) if title == OBSERVED else map(float, (numbers.min(), numbers.max()))
        return Coloring(Key(title, limits=(low, high)), RAMP((numbers - low) / (high - low)))
    if values.dtype == object:
        values = values.map(str, na_action="ignore")
    codes, names = pd.factorize(values, sort=True)
    if len(names) > len(PALETTE):
        order = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")
        codes, names = np.where(codes < 0, -1, np.argsort(order)[codes]), names[order]
    return _categories(title, codes, (f"{x:g}" if isinstance(x, float) else x for x in names))


def by_cluster(title: str, labels: np.ndarray) -> Coloring:
    """Colors for labels 0, 1, … Items that are in no cluster have nothing observed, so no dot."""
    coloring = _categories(title, labels, range(labels.max() + 1))
    entries = tuple(entry for entry in coloring.key.entries if entry[1] != GAP_COLOR)
    return Coloring(Key(title, entries), coloring.colors)


def _categories(title: str, codes: np.ndarray, names: Iterable[object]) -> Coloring:
    texts = list(map(str, names))
    if len(texts) > len(PALETTE):
        texts = texts[: len(PALETTE) - 2]
    entries = list(zip(texts, PALETTE, strict=False))
    if codes.max() >= len(texts):
        entries.append(("others", OTHER_COLOR))
    if codes.min() < 0:
        entries.append(("not given", GAP_COLOR))
    palette = to_rgba_array([*PALETTE[: len(texts)], OTHER_COLOR, GAP_COLOR])
    return Coloring(Key(title, tuple(entries)), palette[np.minimum(codes, len(texts))])
