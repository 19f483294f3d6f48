"""Example matrices. Each loader returns a scikit-learn ``Bunch`` with these fields.

data : DataFrame
    The matrix, as floats with NaN for gaps.
row_annotations, column_annotations : DataFrame
    What else is known about each row and column, indexed like ``data``.
row_coordinates, column_coordinates : ndarray or None
    The true positions, where the matrix was generated from some.
description : str
    What the numbers are, and whose they are.
"""

# ruff: noqa: F401
from .downloaded import cuisines, lung500
from .generated import band, checkerboard, helix, linkage
from .shipped import factbook, lung100, photograph, senate, speeches
