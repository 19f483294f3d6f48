"""How labels are matched, shortened and written beside points."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

_LEAST_ROOM = 7  # points for a label, under which its letters cannot be read
_MAP_LETTERS = 360  # about as many as fit between the points of a map


def matched(given: Any, labels: pd.Index | int, name: str = "annotations") -> Any:
    """`given` as a Series or DataFrame with one entry for each label, in the order of `labels`.

    What carries labels is matched by label. It may hold more labels than the table, or fewer, but
    both at once is taken for a typing error. Lists, arrays and a plain 0, 1, … index go by
    position, as does everything when `labels` is only a count.
    """
    index = pd.RangeIndex(labels) if isinstance(labels, int) else labels
    labeled = isinstance(given, pd.Series | pd.DataFrame) and not isinstance(labels, int)
    if not isinstance(given, pd.Series | pd.DataFrame):
        given = pd.DataFrame(given) if isinstance(given, dict) else pd.Series(given)
    if labeled and not given.index.equals(index):
        # A file's labels are text, even where they look like numbers.
        own, wanted = (each.to_flat_index().map(str) for each in (given.index, index))
        lacking, strays = wanted[~wanted.isin(own)], own[~own.isin(wanted)]
        counted = given.index.equals(pd.RangeIndex(len(given)))
        if not (counted and (len(lacking) or wanted.has_duplicates)):
            if own.has_duplicates:
                raise ValueError(f"{name} has the label {own[own.duplicated()][0]!r} twice.")
            if len(lacking) and len(strays):
                raise ValueError(
                    f"{name} has the label {strays[0]!r}, which the table lacks, and nothing for "
                    f"{lacking[0]!r}. Correct the label, or pass a list to match by position."
                )
            given = given.set_axis(own).reindex(wanted)
    if len(given) != len(index):
        raise ValueError(f"{name} has {len(given):,} entries for {len(index):,} items.")
    return given.set_axis(index)


def shorten(labels: Any, most: int = 24) -> list[str]:
    """Cut long labels in the middle, or as near to it as keeps the most of them distinct."""
    texts = [" ".join(str(label).splitlines()) for label in labels]
    cuts = (
        [t if len(t) <= most else f"{t[:head]}…{t[len(t) + head + 1 - most :]}" for t in texts]
        for head in sorted(range(most), key=lambda head: abs(2 * head + 1 - most))
    )
    return max(cuts, key=lambda cut: len({text.lower() for text in cut}))


def label_axis(axis: Any, labels: pd.Index, pixels: float, angle: int) -> None:
    """Label every item of a heatmap's axis if they have room, and else every so many."""
    room = pixels * 72 / axis.figure.dpi / len(labels)  # in points, for each
    step = 1 if room >= _LEAST_ROOM else int(np.ceil(2 * _LEAST_ROOM / room))
    if isinstance(labels, pd.DatetimeIndex):
        labels = labels.astype(str)  # which drops the time of day if it is always midnight
    style = {"rotation": angle, "size": min(8.5, 0.9 * step * room), "parse_math": False}
    axis.set_ticks(range(step // 2, len(labels), step), shorten(labels[step // 2 :: step]), **style)
    axis.set_tick_params(length=0 if step == 1 else 2)
    axis.label.set_visible(step > 1)  # it gives the count


def name_points(ax: Axes, labels: Any, points: np.ndarray) -> None:
    """Write each label at the nearest place in the axes that is still free, tied to its point."""
    ax.autoscale_view()
    ax.apply_aspect()
    scale, taken = 72 / ax.figure.dpi, np.empty((0, 4))
    dots = ax.transData.transform(ax.collections[0].get_offsets()) * scale
    dots = dots[:: 1 + len(dots) // 500]
    turns = [(1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1)]
    steps = np.concatenate([reach * np.array(turns) for reach in range(3, 200, 6)])
    letters = int(np.clip(_MAP_LETTERS // len(points), 12, 24))
    for label, point in zip(shorten(labels, letters), points, strict=True):
        if np.isfinite(point).all():
            half, spot = np.array([2.9 * len(label) + 2, 6]), ax.transData.transform(point) * scale
            centers = spot + steps + np.sign(steps) * half
            hits = (abs(centers[:, None] - taken[:, :2]) < half + taken[:, 2:]).all(2).any(1)
            low, high = ax.bbox.get_points() * scale
            outside = ((centers - half < low) | (centers + half > high)).any(1)
            covered = (abs(centers[:, None] - dots) < half).all(2).sum(1).clip(max=3)
            best = np.argmin(1000 * hits + 500 * outside + 15 * covered + np.hypot(*steps.T))
            taken = np.vstack([taken, [*centers[best], *half]])
            tie = {"arrowstyle": "-", "lw": 0.4, "shrinkA": 0, "shrinkB": 2}
            style: dict[str, Any] = {"ha": "center", "va": "center", "size": 8, "arrowprops": tie}
            place = ax.transData.inverted().transform(centers[best] / scale)
            ax.annotate(label, point, tuple(place), parse_math=False, **style)
