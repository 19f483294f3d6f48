"""Real matrices that come with the package. ``data/README.md`` gives sources and terms."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.utils import Bunch

from ._bunch import bunch, lung
from .resources import DATA


def factbook() -> Bunch:
    """Ten measures of 259 countries and territories (rows) in 2014, in mixed units, with gaps.

    Area is in km²; population and internet users are counts; births, deaths and net migration are
    per 1,000 people a year; growth is in percent a year; life expectancy is in years; infant deaths
    are per 1,000 births, and maternal deaths per 100,000. Rows are annotated with ``continent``.
    """
    table = pd.read_csv(DATA / "factbook.csv", index_col=0)
    return bunch(
        table.iloc[:, 1:].rename_axis(columns="measure"),
        "Size, growth and health of 259 countries and territories, from The World Factbook of "
        "2014, through OpenIntro. Continents from GeoNames, CC BY 4.0.",
        rows=table.iloc[:, :1],
    )


def lung100() -> Bunch:
    """Expression of 100 genes (rows) in 56 lung tissue samples, with no gaps.

    Columns are annotated with ``subtype``: Carcinoid, Colon, Normal or SmallCell.
    """
    return lung(pd.read_csv(DATA / "lung100.csv", index_col=0))


def photograph() -> Bunch:
    """A portrait of Grace Hopper, 300 × 256 pixels from 0 (black) to 1 (white), with no gaps.

    It is matplotlib's sample photograph, at half its size. Rows and columns are in the picture's
    order, and labeled "y0", "y1", … and "x0", "x1", …, from which a model reads no order.
    """
    from matplotlib import get_data_path
    from PIL import Image

    with Image.open(Path(get_data_path(), "sample_data", "grace_hopper.jpg")) as image:
        pixels = pd.DataFrame(np.asarray(image.convert("L").reduce(2)) / 255)
    return bunch(
        pixels.add_prefix("y", axis=0).add_prefix("x", axis=1),
        "The brightness of each pixel in a portrait of Grace Hopper (US Navy, public domain).",
    )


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
