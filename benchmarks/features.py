"""Each feature at a usual size and at ten times the rows, with 30% missing. Each is timed once.

First come the results from Python, asked for in this order, so that none pays for those above it.
Then three kinds of file go through each interface. Python reads, fits and summarizes, `embed` is a
new process that writes every result, and the explorer runs until it has its maps and summary. All
three report the clusters' separation.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import comanifold_lite as cl

from .timing import Row, seconds, surface

SIZES = 50, 500, 5000  # the first only warms up
AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def results(n: int, folder: Path) -> dict[str, float]:
    X, model = cl.hide(surface(n + 100, 40), 0.3), cl.CoManifold(progress=False)
    X, new = X[:n], X[n:]
    calls = {
        "fit, with the fill": lambda: model.fit(X),
        "both layouts": lambda: (model.row_layout_, model.column_layout_),
        "both clusterings": lambda: (model.row_labels_, model.column_labels_),
        "profiles, drivers, neighbors": lambda: (
            model.row_profiles(),
            model.row_drivers(),
            model.row_neighbors(0),
        ),
        "row_separation": lambda: model.row_separation(4),
        "fill_interval": model.fill_interval,
        "transform, 100 rows": lambda: model.transform(new),
        "row_stability": model.row_stability,
        "a new α, with its layout": lambda: model.reembed(alpha=0).row_layout_,
        "export": lambda: cl.export(model, folder / str(n)),
    }
    return {name: seconds(call) for name, call in calls.items()}


def tables(n: int) -> Iterator[tuple[str, pd.DataFrame, list[str]]]:
    """Each kind of table, with the order of its answers if they are words."""
    days = pd.date_range("2000-01-01", periods=n, name="day")
    walks = pd.DataFrame(surface(n, 40).cumsum(axis=0).round(2), days)
    yield "days by sensors", cl.hide(walks, 0.3), []
    levels = cl.hide(pd.DataFrame(np.digitize(surface(n, 40), [-1, -0.3, 0.3, 1])), 0.3)
    words = levels.map(lambda level: AGREEMENT[int(level)], na_action="ignore")
    yield "a survey in words", words.add_prefix("r", axis=0), AGREEMENT
    groups = cl.datasets.checkerboard(n, 40).data.round(2)
    yield "four groups", cl.hide(groups, 0.3).add_prefix("r", axis=0), []


def from_python(file: Path, answers: list[str]) -> None:
    cl.CoManifold(progress=False).fit(cl.read_table(file, answers=answers or None)).summary()


def from_embed(file: Path, answers: list[str]) -> None:
    command = [sys.executable, "-m", "comanifold_lite", "embed", file, "--out", f"{file}.out"]
    flags = ["--answers", *answers] if answers else []
    subprocess.run([*command, *flags], check=True, stdout=subprocess.DEVNULL)


def from_explorer(file: Path, answers: list[str]) -> None:
    cl.explore(file, answers=answers or None).wait()


def interfaces(n: int, folder: Path) -> dict[str, float]:
    times = {}
    for kind, table, answers in tables(n):
        table.add_prefix("c").to_csv(file := folder / f"{kind} {n}.csv")
        for name, call in (
            ("Python", from_python),
            ("`embed`", from_embed),
            ("explorer", from_explorer),
        ):
            times[f"{kind}, {name}"] = seconds(partial(call, file, answers))
    return times


def run() -> Iterator[Row]:
    for measure in results, interfaces:
        with tempfile.TemporaryDirectory() as folder:
            _, usual, large = (measure(n, Path(folder)) for n in SIZES)
        for name in usual:
            yield Row(f"{name}, {SIZES[1]} × 40", usual[name], f"{SIZES[2]:,} × 40", large[name])
