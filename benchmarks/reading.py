"""`read_table` on clean 50 MB CSV files, beside `pandas.read_csv`."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd

import comanifold_lite as cl

from .timing import Row, side_by_side, surface


def run() -> Iterator[Row]:
    for n, p, digits in (20_000, 370, 5), (1500, 2150, 15):
        table = pd.DataFrame(cl.hide(surface(n, p), 0.2)).round(digits)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "table.csv")
            table.add_prefix("c").add_prefix("r", axis=0).to_csv(path)
            case = f"read_table, {n:,} × {p:,}, {path.stat().st_size / 1e6:.0f} MB"
            calls = partial(cl.read_table, path), partial(pd.read_csv, path, index_col=0)
            ours, theirs = side_by_side(*calls, budget=5)
        yield Row(case, ours, "pandas.read_csv", theirs)
