"""The explorer as one HTML file that needs neither Python nor a network."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np

from ..runtime import computing
from . import scene
from .sides import sides

_PAGE = """<!doctype html>
<html lang="en" class="cx-page"><meta charset="utf-8"><title>Co-manifold explorer</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><style>{style}</style>
<body><script type="application/json">{table}</script>
<script type="application/json">{maps}</script><script type="application/json">{state}</script>
<script type="module">{script}</script></body></html>
"""
# Each further α costs both maps again, so these are offered up to so many rows and columns.
_ALPHAS = {-1: 5000, -0.5: 5000, 0: 600, 0.5: 5000, 1: 600}


@computing()
def save(
    model: Any, path: str | os.PathLike[str], *, whole: Any = None, start: Any = (), **view: Any
) -> Path:
    """Write the page of a view (see `sides`). `start` gives more settings their first values."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"The page's name must end in .html, unlike {path.name!r}.")
    both, pair = sides(model, **view), view.get("coordinates")
    state = {"alpha": model.alpha, "search": "", "facts": scene.facts(model)}
    state["plane"] = "layout" if pair is None else "{}, {}".format(*pair)
    state["picked"] = [np.flatnonzero(side.chosen).tolist() for side in both]
    for side in both:
        own = {"level": side.levels[2], "color": side.color, "clusters": side.count}
        state |= {f"{side.name}_{name}": value for name, value in own.items()}
    items = sum(len(side.labels) for side in both)
    alphas = {alpha for alpha, most in _ALPHAS.items() if items <= most and model.alpha_matters_}
    others = (sides(model.reembed(alpha=alpha), **view) for alpha in alphas - {model.alpha})
    text = _PAGE.format(
        style=scene.STYLE,
        table=scene.table_part(both, whole),
        maps=scene.packed([*map(scene.maps_part, [both, *others])]),
        state=json.dumps(state | dict(start), default=int).replace("<", "\\u003c"),
        script=scene.script("page"),
    )
    path.write_text(text, "utf-8")
    return path
