"""`explore`: from a table with gaps to linked pictures of its rows and columns."""

from typing import Any

from .app import Explorer

__all__ = ["Explorer", "explore"]


def explore(
    source: Any = None,
    *,
    row_annotations: Any = None,
    column_annotations: Any = None,
    **options: Any,
) -> Explorer:
    """Show a table's ordered heatmap, linked to the embeddings of its rows and columns.

    Parameters
    ----------
    source : path, DataFrame, array, AnnData or a data set of `datasets`, optional
        Text columns become annotations. With no source, the explorer offers an upload.
    row_annotations, column_annotations : DataFrame, Series, dict or list, optional
        More to color by. A DataFrame or Series is matched by label, and the others by position.
    **options
        - For a file, those of `read_table`. So `missing` names the words that mean a gap.
        - `n_components`, `n_neighbors`, `metric` and `bandwidth`, for `CoManifold`.
        - The starting values of the controls. See `Explorer`.

    Returns
    -------
    Explorer
        A fault in the table is shown in the widget. `wait` raises it.

    Examples
    --------
    >>> from comanifold_lite import datasets
    >>> explorer = explore(datasets.speeches(), search="roosevelt")
    >>> len(explorer.selected_rows)
    2
    """
    return Explorer(source, (row_annotations, column_annotations), **options)
