"""Real matrices that are downloaded on first use, pinned by commit and checksum.

If the environment variable ``COMANIFOLD_DATA`` names a folder that holds the file, that copy is
read and no network is touched. Downloads are kept in the user's cache folder.
"""

import os
from hashlib import sha256
from pathlib import Path

import pandas as pd
from sklearn.utils import Bunch

from ._bunch import bunch, lung

_HOST = "https://raw.githubusercontent.com"
_FILES = {  # name: (folder on the host, SHA-256)
    "lung500.csv": (
        "HaidYi/cvxbiclustr/4672fbb68f0e46f83e2081470d3f4bdfaedf5710/data",
        "1bb2dc23adfd696ec45fed77dc0f869183e48e4b4dd9b39b94f227e5e4e8c23c",
    ),
    "food-world-cup-data.csv": (
        "fivethirtyeight/data/fcf572c4fba05a42f1f34f415bd5e6dc389efd68/food-world-cup",
        "0ada78c5e93576f50fa84954d1c940292c2211ff9f0cfc0ba5f2d46ac232dd98",
    ),
}


def lung500() -> Bunch:
    """Expression of 500 genes (rows) in 56 lung tissue samples, with no gaps. Downloads 0.5 MB.

    Columns are annotated with ``subtype``: Carcinoid, Colon, Normal or SmallCell.
    """
    return lung(pd.read_csv(_fetch("lung500.csv"), index_col=0))


def cuisines() -> Bunch:
    """Ratings of 40 national cuisines (columns) by 1,373 people, from 1 to 5. Downloads 0.3 MB.

    56% of the entries are gaps, and 97 people rated nothing. Rows are annotated with
    ``knowledge``, ``interest``, ``gender``, ``age``, ``income``, ``education`` and ``region``.
    """
    table = pd.read_csv(_fetch("food-world-cup-data.csv"), index_col=0, encoding="mac_roman")
    table = table.rename_axis("respondent")
    ratings = table.iloc[:, 2:42]
    people = table.drop(columns=ratings.columns).apply(lambda answers: answers.str.strip())
    people.columns = ["knowledge", "interest", "gender", "age", "income", "education", "region"]
    countries = ratings.columns.str.extract(r"cuisine of\s(?:the )?(.+)[.:]$", expand=False)
    return bunch(
        ratings.set_axis(countries.rename("cuisine"), axis=1),
        "How much 1,373 Americans like 40 national cuisines, from 1 to 5; a gap is a cuisine that "
        "the person did not rate. FiveThirtyEight's Food World Cup survey (2014), CC BY 4.0.",
        rows=people,
    )


def _fetch(name: str) -> Path:
    """Return the path of a checked copy of the file."""
    source, checksum = _FILES[name]
    url = f"{_HOST}/{source}/{name}"
    folder = os.environ.get("COMANIFOLD_DATA")
    if folder and (path := Path(folder).expanduser() / name).is_file():
        if sha256(path.read_bytes()).hexdigest() != checksum:
            raise ValueError(f"{path} has the wrong checksum. Replace it with {url}")
        return path

    import pooch

    try:
        return Path(pooch.retrieve(url, checksum, name, pooch.os_cache("comanifold-lite")))
    except (OSError, ValueError) as error:  # pooch reports a wrong checksum as a ValueError
        raise OSError(
            f"Could not download {name} ({type(error).__name__}). Check the connection, or save "
            f"{url} in a folder and set COMANIFOLD_DATA to that folder."
        ) from error
