"""Real matrices that come with the package. ``data/README.md`` gives sources and terms."""

import pandas as pd
from sklearn.utils import Bunch

from ._bunch import bunch, lung
from .resources import DATA


def lung100() -> Bunch:
    """Expression of 100 genes (rows) in 56 lung tissue samples, with no gaps.

    Columns are annotated with ``subtype``: Carcinoid, Colon, Normal or SmallCell.
    """
    return lung(pd.read_csv(DATA / "lung100.csv", index_col=0))


def speeches() -> Bunch:
    """Use of 100 words (columns) by 43 presidents in their State of the Union addresses.

    An entry is log(1 + uses per 100,000 words); there are no gaps. Rows are in order of time,
    annotated with the ``year`` of the first address and the ``party``.
    """
    table = pd.read_csv(DATA / "speeches.csv", index_col=0)
    return bunch(
        table.iloc[:, 2:].rename_axis(columns="word"),
        "How often 43 US presidents used 100 words in their State of the Union addresses, as "
        "log(1 + uses per 100,000 words). Texts from the American Presidency Project.",
        rows=table.iloc[:, :2],
    )


def senate() -> Bunch:
    """Votes of 101 senators (rows) on the 645 roll calls of the 109th US Senate, 2005–2006.

    Yea is 1, nay is −1, and anything else is a gap. Rows are annotated with ``party``
    (Democrat, Republican or Independent) and ``state``; columns with ``session``.
    """
    table = pd.read_csv(DATA / "senate.csv", index_col=0)
    votes = table.iloc[:, 2:].rename_axis(columns="roll call")
    return bunch(
        votes,
        "Votes of 101 senators on the 645 roll calls of the 109th US Senate (2005–2006): 1 is yea, "
        "−1 is nay, and a gap is no vote. Compiled by Keith Poole and Jeffrey Lewis, Voteview.",
        rows=table.iloc[:, :2],
        columns={"session": [int(label.partition("-")[0]) for label in votes.columns]},
    )
