"""One viewer for the notebook and the saved page, and the same view as a figure for a paper."""

from typing import Any


def explore(
    source: Any = None,
    *,
    row_annotations: Any = None,
    column_annotations: Any = None,
    **options: Any,
) -> Any:
    """Show a table's ordered heatmap, linked to the maps of its rows and columns.

    Parameters
    ----------
    source : path, DataFrame, array, AnnData or a data set of `datasets`, optional
        Text columns become annotations. With no source, the explorer offers an upload.
    row_annotations, column_annotations : DataFrame, Series, dict or list, optional
        More to color by. A DataFrame or Series is matched by label, and the others by position.
    **options
        Those of `read_table` for a file, those of `CoManifold`, and the controls' first values.

    Returns
    -------
    Explorer
        A fault in the table is shown in the widget. `wait` raises it.

    Examples
    --------
    >>> from comanifold_lite import datasets
    >>> len(explore(datasets.speeches(), search="roosevelt").selected_rows)
    2
    """
    from .app import Explorer  # which the figure and the page can do without

    return Explorer(source, (row_annotations, column_annotations), **options)
