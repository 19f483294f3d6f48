"""The one shape that every loader returns."""

import numpy as np
import pandas as pd
from sklearn.utils import Bunch


def bunch(
    data: pd.DataFrame,
    description: str,
    rows: dict | pd.DataFrame | None = None,
    columns: dict | pd.DataFrame | None = None,
    row_coordinates: np.ndarray | None = None,
    column_coordinates: np.ndarray | None = None,
) -> Bunch:
    """Pack a matrix with the annotations of its ``rows`` and ``columns``."""
    return Bunch(
        data=data.astype(float),
        row_annotations=pd.DataFrame(rows, index=data.index),
        column_annotations=pd.DataFrame(columns, index=data.columns),
        row_coordinates=row_coordinates,
        column_coordinates=column_coordinates,
        description=description,
    )


def lung(data: pd.DataFrame) -> Bunch:
    """Pack genes × samples, whose column labels read ``<subtype>_<number>``."""
    return bunch(
        data.rename_axis(index="gene", columns="sample"),
        f"Expression of {len(data)} genes in 56 lung tissue samples: carcinoid tumors, colon "
        "metastases, normal lung and small cell carcinoma (Bhattacharjee et al., 2001).",
        columns={"subtype": [label.partition("_")[0] for label in data.columns]},
    )
