"""What a DataFrame holds: its numbers, its annotations, and one line about both."""

import pandas as pd

from .options import preview


def split(frame: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Separate the columns of numbers from the others, by position.

    Returns
    -------
    numeric, annotations : DataFrame
        Both keep the row labels. Booleans count as numbers; dates and categories do not.
    """
    kinds = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}
    numeric = [
        dtype.kind in "biuf"
        or (str(dtype) == "object" and pd.api.types.infer_dtype(frame.iloc[:, j]) in kinds)
        for j, dtype in enumerate(frame.dtypes)
    ]
    return frame.loc[:, numeric], frame.loc[:, [not flag for flag in numeric]]


def describe(frame: pd.DataFrame) -> str:
    """Say in one line of plain text how a table was understood.

    Examples
    --------
    >>> describe(pd.DataFrame({"a": [1, None], "kind": ["x", "y"]}))
    "2 rows × 1 column, 50% missing; no row labels; set aside as text: 'kind'"
    """
    numeric, annotations = split(frame)
    n, p = numeric.shape
    gaps = numeric.isna().to_numpy().sum()
    share = f"{gaps / max(n * p, 1):.0%}"
    if 0 < gaps < n * p:
        share = {"0%": "under 1%", "100%": "over 99%"}.get(share, share)
    parts = [f"{n:,} row{'s' * (n != 1)} × {p:,} column{'s' * (p != 1)}, {share} missing"]
    if names := [name for name in frame.index.names if name is not None]:
        parts.append(f"row labels from {preview(names)}")
    elif isinstance(frame.index, pd.RangeIndex):
        parts.append("no row labels")
    else:
        parts.append("row labels from an unnamed column")
    if len(annotations.columns):
        parts.append(f"set aside as text: {preview(list(annotations.columns), 8)}")
    if sheet := frame.attrs.get("sheet"):
        parts.append(f"sheet {sheet!r}")
    if skipped := frame.attrs.get("skipped"):
        parts.append(f"skipped as titles, notes or totals: {preview(skipped, 3)}")
    if p == 1 and len(annotations.columns) and frame.index.has_duplicates:
        parts.append("if each line holds one value, read it with long= (--long)")
    return "; ".join(parts)
