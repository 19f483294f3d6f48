"""The explorer as one HTML file that needs neither Python nor a network."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np

from ..runtime import computing
from . import scene
from .sides import plane_of, sides

_PAGE = """<!doctype html>
<html lang="en" class="cx-page"><meta charset="utf-8"><title>Co-manifold explorer</title>
<meta name="viewport" content="width=device-width"><style>{style}</style>
<body><script type="application/json">{table}</script>
<script type="application/json">{maps}</script><script type="application/json">{state}</script>
<script type="module">{script}</script></body></html>
"""


@computing()
def save(
    model: Any,
    path: str | os.PathLike[str],
    *,
    coordinates: Any = None,
    settings: dict[str, Any] | None = None,
    **view: Any,
) -> Path:
    """Write the page, which holds the table's values. The keywords are those of `overview`.

    `settings` gives further controls their first values.
    """
    path = Path(path).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"The page's name must end in .html, unlike {path.name!r}.")
    both = sides(model, **view)
    state = {"alpha": model.alpha, "plane": plane_of(model, coordinates), "search": ""}
    state["picked"] = [np.flatnonzero(side.chosen).tolist() for side in both]
    for side in both:
        state |= {f"{side.name}_color": side.color, f"{side.name}_clusters": side.count}
    state["row_level"], state["column_level"] = view.get("levels", (None, None))
    state |= {"facts": scene.facts(model)} | (settings or {})
    items = sum(len(side.labels) for side in both)  # each further α costs both maps again
    alphas = [-2, -1, -0.5, 0, 1] if items <= 600 else [-1.5, -0.5, 0.5] if items <= 5000 else []
    models = [model if a == model.alpha else model.reembed(alpha=a) for a in {*alphas, model.alpha}]
    text = _PAGE.format(
        style=Path(__file__).with_name("viewer.css").read_text("utf-8"),
        table=scene.table_part(both, (state.get("row_level"), state.get("column_level"))),
        maps=scene.maps_part(*(both if each is model else sides(each, **view) for each in models)),
        state=json.dumps(state, default=int).replace("<", "\\u003c"),
        script=scene.source("page.js"),
    )
    path.write_text(text, "utf-8")
    return path
