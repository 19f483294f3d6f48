"""All that the browser draws, worked out here and packed as JSON. See browser/types.d.ts."""

import base64
import itertools
import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from ..plots.colors import color_scale, coloring, ramp, shades
from .sides import OBSERVED, Side, as_compared, verdicts

_FOLDER = Path(__file__).with_name("browser")
_SHARED = "helpers", "markup", "surface", "heatmap", "map", "legends", "answers", "viewer"
STYLE = (_FOLDER / "viewer.css").read_text("utf-8")
COUNTS = "auto", *range(2, 13)  # of clusters, in the menu
_HIDDEN, _DISTRUSTED = 1, 2


def script(*more: str) -> str:
    """The viewer's scripts as one, followed by more."""
    return "\n".join((_FOLDER / f"{name}.js").read_text("utf-8") for name in (*_SHARED, *more))


def facts(model: Any, *without: str) -> list[str]:
    """The summary, less these kinds of finding, and those that the viewer shows in its own way."""
    return [f.text for f in model.findings() if f.kind not in ("alpha", "clusters", *without)]


def table_part(both: list[Side], whole: Any = None) -> str:
    """What does not depend on α. `whole` is the table, if some of it was hidden from the model."""
    model, (scaling, units) = both[0].model, as_compared(both[0].model)
    given, Z = np.asarray(model.data_), scaling.apply(np.asarray(model.standardized_))
    values = given if whole is None else np.asarray(whole)
    unused = np.zeros(values.shape, np.uint8)
    unused[np.isnan(given) & ~np.isnan(values)] = _HIDDEN
    unused[np.asarray(model.distrusted_)] = _DISTRUSTED
    trusted, style = np.ma.array(given, mask=np.isnan(given) | (unused > 0)), color_scale(Z)
    limits = [float(style["vmin"]), float(style["vmax"])]
    scales = {}
    for l, k in itertools.product(*(side.levels[0] for side in both)):
        scale = model.sweep_.at(l, k)
        fused = [coloring(side.fused(scale), axis=side.axis)._asdict() for side in both]
        scales[f"{l},{k}"] = {"shades": shades(scaling.apply(scale.U), *limits), "fused": fused}
    part = {"values": values, "unused": unused, "scales": scales, "units": units}
    part |= {"shades": shades(Z, *limits), "limits": limits, "ramp": ramp(style["cmap"])}
    part["sides"] = [_items(both[0], trusted), _items(both[1], trusted.T)]
    return packed(part | {"alphaMatters": bool(model.alpha_matters_)})


def _items(side: Side, trusted: np.ma.MaskedArray) -> dict[str, Any]:
    notes = {name: coloring(note, axis=side.axis)._asdict() for name, note in side.notes.items()}
    for name, note in side.notes.items():
        texts = note.astype(object).map("{:.1%}".format if name == OBSERVED else str)
        notes[name]["texts"] = texts.where(note.notna(), "").tolist()
    gamma = getattr(side.model.sweep_.at(0, 0), f"gamma_{side.name[0]}")
    return {
        "labels": side.texts,
        "notes": notes,
        "usualColor": side.usual,
        "thin": side["thin_"].astype(np.uint8),
        "levels": side.levels[0],
        "usualLevel": side.levels[1],
        "gammas": gamma * 2.0 ** np.arange(side.levels[0][-1] + 1),
        "counts": trusted.count(1).astype(np.int32),
        "means": trusted.mean(1).filled(np.nan),
        "spreads": trusted.std(1).filled(np.nan),
    }


def maps_part(both: list[Side], judged: Any = COUNTS) -> dict[str, Any]:
    """What does depend on α. Verdicts are slow, so only the cuts on show and `judged` get one."""
    said = {n: verdicts(both, n, n) for n in {*judged, *(side.count for side in both)}}
    return {"alpha": both[0].model.alpha, "sides": [_map(side, said) for side in both]}


def _map(side: Side, said: dict[Any, dict[str, str]]) -> dict[str, Any]:
    neighbors, distances = (part[:, :10] for part in getattr(side.model, f"{side.name}_graph_"))
    return {
        "order": side["order_"].astype(np.int32),
        "points": [*side.points.T.astype(np.float32)],
        "neighbors": neighbors.astype(np.int32),
        "typical": float(np.nanmedian(distances)),
        "distances": distances.astype(np.float32),
        "clusters": {n: side.clusters(n)._asdict() for n in (*COUNTS, side.count)},
        "verdicts": {n: lines[side.name] for n, lines in said.items()},
    }


def packed(part: Any) -> str:
    """JSON that is safe inside a <script>, with its arrays deflated."""

    def deflated(array: np.ndarray) -> dict[str, str]:
        data = base64.b64encode(zlib.compress(array.tobytes(), 1)).decode()
        return {"array": f"{array.dtype.name.title()}Array", "data": data}

    return json.dumps(part, default=deflated, allow_nan=False).replace("<", "\\u003c")
