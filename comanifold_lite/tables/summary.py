"""What a DataFrame holds: its numbers, its annotations, and one line about both."""

import numpy as np
import pandas as pd

from .options import preview


def numeric_columns(frame: pd.DataFrame) -> np.ndarray:
    """Which columns hold numbers. Booleans do; dates and categories do not."""
    kinds = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}
    numeric = [
        dtype.kind in "biuf"
        or (str(dtype) == "object" and pd.api.types.infer_dtype(frame.iloc[:, j]) in kinds)
        for j, dtype in enumerate(frame.dtypes)
    ]
    return np.array(numeric, bool)


def split(frame: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the columns of numbers, and the others. Both keep the row labels."""
    numeric = numeric_columns(frame)
    return frame.loc[:, numeric], frame.loc[:, ~numeric]


def describe(frame: pd.DataFrame) -> str:
    """Say in one line how a table was understood, with every guess of `read_table`."""
    numeric, annotations = split(frame)
    n, p = numeric.shape
    gaps = numeric.isna().to_numpy().sum()
    share = f"{gaps / max(n * p, 1):.0%}"
    if 0 < gaps < n * p and share in ("0%", "100%"):
        share = f"{gaps:,} of {n * p:,} values"
    parts = [f"{n:,} row{'s' * (n != 1)} × {p:,} column{'s' * (p != 1)}, {share} missing"]
    if names := [name for name in frame.index.names if name is not None]:
        parts.append(f"row labels from {preview(names)}")
    else:
        unlabeled = isinstance(frame.index, pd.RangeIndex)
        parts.append("no row labels" if unlabeled else "row labels from an unnamed column")
    if len(annotations.columns):
        parts.append(f"set aside as text: {preview(list(annotations.columns), 12)}")
    return "; ".join(parts + frame.attrs.get("guesses", []))
