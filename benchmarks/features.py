"""Each result from Python, at a usual size and at ten times the rows, with 30% missing.

They are asked for in this order, once each, so a result does not pay for those above it.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import comanifold_lite as cl

from .timing import Row, seconds, surface


def times(n: int, folder: Path) -> dict[str, float]:
    X, model = cl.hide(surface(n + 100, 40), 0.3), cl.CoManifold(progress=False)
    X, new = X[:n], X[n:]
    calls = {
        "fit": lambda: model.fit(X),
        "filled_": lambda: model.filled_,
        "both layouts": lambda: (model.row_layout_, model.column_layout_),
        "both clusterings": lambda: (model.row_labels_, model.column_labels_),
        "profiles, drivers, neighbors": lambda: (
            model.row_profiles(),
            model.row_drivers(),
            model.row_neighbors(0),
        ),
        "fill_interval": model.fill_interval,
        "transform, 100 rows": lambda: model.transform(new),
        "row_stability": model.row_stability,
        "a new α, with its layout": lambda: model.reembed(alpha=0).row_layout_,
        "export": lambda: cl.export(model, folder / str(n)),
        "explore, from the table": lambda: cl.explore(X).wait(),
    }
    return {name: seconds(call) for name, call in calls.items()}


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        _, usual, large = (times(n, Path(folder)) for n in (50, 500, 5000))  # the first warms up
    for name in usual:
        yield Row(f"{name}, 500 × 40", usual[name], "5,000 × 40", large[name])
