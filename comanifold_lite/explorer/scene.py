"""All that the browser draws, worked out here and packed as JSON."""

import base64
import itertools
import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from .. import plots
from ..plots.colors import ramp, shades
from .sides import GRAYS, Side, coordinates_of

_SMOOTHED_CELLS = 16e6  # over all the scales that are sent, at a byte each


def source(*names: str) -> str:
    """The viewer's script, with its markup, followed by more files of this folder."""
    files = "viewer.html", "surface.js", "heatmap.js", "map.js", "answers.js", "viewer.js", *names
    markup, *scripts = (Path(__file__).with_name(name).read_text("utf-8") for name in files)
    return "\n".join([f"const MARKUP = `{markup}`;", *scripts])


def facts(model: Any) -> list[str]:
    return [line for line in model.summary().splitlines() if "hold_out()" not in line]


def levels(model: Any, asked: Any) -> tuple[list[list[int]], list[int]]:
    """For each axis, the levels that its γ slider stops at, and the one that it starts at."""
    most = int(np.clip(np.sqrt(_SMOOTHED_CELLS / np.size(model.data_)), 2, 8))
    stops, firsts = [], []
    for solved, level in zip(
        map(np.unique, np.transpose([*model.sweep_.scales])), asked, strict=True
    ):
        some = solved[plots.spread(len(solved), most)].tolist()
        firsts.append(some[len(some) // 3] if level is None else min(level, some[-1]))
        stops.append(sorted({*some, firsts[-1]}))
    return stops, firsts


def table_part(both: list[Side], asked: Any) -> str:
    """What does not depend on α: the values, the labels, the annotations and some scales."""
    model, parts = both[0].model, []
    X, Z, sweep = np.asarray(model.data_), np.asarray(model.standardized_), model.sweep_
    trusted = np.ma.masked_invalid(model._trusted(0))  # profiles leave out absurd cells
    style, (stops, firsts) = plots.color_scale(Z), levels(model, asked)
    limits = [float(style["vmin"]), float(style["vmax"])]
    for axis, (side, gammas) in enumerate(zip(both, (sweep.gamma_r, sweep.gamma_c), strict=True)):
        notes = {
            k: plots.coloring(v)._asdict() | {"texts": _texts(v)} for k, v in side.notes.items()
        }
        slider = {"levels": stops[axis], "first": firsts[axis], "gammas": gammas}
        lines = trusted.T if axis else trusted
        totals = {"means": lines.mean(1).filled(np.nan), "spreads": lines.std(1).filled(np.nan)}
        slider |= totals | {"counts": lines.count(1).astype(np.int32)}
        parts.append({"labels": side.texts, "notes": notes, "usual": side.usual, **slider})
    scales = {}
    for l, k in itertools.product(*stops):
        scale = sweep.at(l, k)
        fused = [plots.coloring(side.fused(scale))._asdict() for side in both]
        scales[f"{l},{k}"] = {"shades": shades(scale.U, *limits), "fused": fused}
    colors = {"shades": shades(Z, *limits), "limits": limits, "grays": GRAYS}
    colors |= {"ramp": ramp(style["cmap"]), "units": model.standardize_}
    absurd = np.flatnonzero(trusted.mask & ~np.isnan(X)).astype(np.int32)
    return _packed({"values": X, "absurd": absurd, "sides": parts, "scales": scales, **colors})


def maps_part(*views: list[Side]) -> str:
    """What does depend on α, for the two sides of each of several models."""
    return _packed([{"alpha": v[0].model.alpha, "sides": [*map(_map, v)]} for v in views])


def _map(side: Side) -> dict[str, Any]:
    neighbors, distances = (part[:, :10] for part in getattr(side.model, f"{side.name}_graph_"))
    counts = dict.fromkeys(["auto", *range(2, 13), side.count])
    return {
        "order": side["order_"].astype(np.int32),
        "points": [*coordinates_of(side).T.astype(np.float32)],
        "neighbors": neighbors.astype(np.int32),
        "typical": float(np.nanmedian(distances)),
        "distances": distances.astype(np.float32),
        "clusters": {n: plots.coloring(side.clusters(n))._asdict() for n in counts},
    }


def _texts(values: Any) -> list[str]:
    if values.name == "share observed":
        return [f"{share:.1%}" for share in values]
    return values.astype(object).map(str).where(values.notna(), "").tolist()


def _packed(part: Any) -> str:
    def deflated(array: np.ndarray) -> dict[str, str]:
        data = base64.b64encode(zlib.compress(array.tobytes(), 1)).decode()
        return {"array": f"{array.dtype.name.title()}Array", "data": data}

    return json.dumps(part, default=deflated, allow_nan=False).replace("<", "\\u003c")
