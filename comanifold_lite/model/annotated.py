"""Read from and write to AnnData, without importing it."""

import sys
from typing import Any

import numpy as np
import pandas as pd

from .inputs import as_matrix, check_size


def is_anndata(X: Any) -> bool:
    # Whoever holds an AnnData has imported the package already.
    return isinstance(X, getattr(sys.modules.get("anndata"), "AnnData", ()))


def as_frame(X: Any) -> pd.DataFrame:
    """Return a checked copy of an array, DataFrame or AnnData: floats, with NaN for gaps."""
    if not is_anndata(X):
        labels = X.axes if isinstance(X, pd.DataFrame) else ()
        return pd.DataFrame(as_matrix(X), *labels, copy=False)
    check_size(*X.shape)
    if X.X is None:
        raise ValueError("This AnnData has no X. To fit a layer, pass adata.to_df(layer).")
    values = X.X[:] if X.isbacked else X.X
    return pd.DataFrame(as_matrix(values), X.obs_names, X.var_names, copy=False)


def annotate(adata: Any, row_embedding: Any, column_embedding: Any) -> None:
    """Store copies of both embeddings, where ``scanpy.pl.embedding`` looks for a basis."""
    adata.obsm["X_comanifold"] = np.array(row_embedding)
    adata.varm["X_comanifold"] = np.array(column_embedding)
