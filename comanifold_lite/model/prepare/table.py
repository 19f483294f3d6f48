"""The first stage: a user's table, made ready for the fill."""

from typing import Any

import numpy as np

from .inputs import as_matrix, check_observed, labeled, labels_of
from .order import arranged, restore
from .outliers import distrusted, distrusted_among
from .times import times_of
from .units import Units


class Table:
    """`given` is the user's matrix. X is its arrangement, with distrusted cells made gaps."""

    def __init__(self, data: Any, standardize: Any) -> None:
        if standardize not in ["auto", None, "columns", "rows"]:
            raise ValueError(
                f'standardize must be "auto", None, "columns" or "rows", not {standardize!r}.'
            )
        self.given, self.labels, self.standardize = as_matrix(data), labels_of(data), standardize
        check_observed(self.given)
        self.axes = self.labels or labeled(self.given, None, None).axes  # positions, if no labels
        self.times = [times_of(labels) for labels in self.labels or (None, None)]
        self.distrusted = distrusted(self.given)
        self.X, *self.orders = arranged(self.trusted(0), standardize == "rows", self.times)
        self.cells = np.ix_(*(order.taken for order in self.orders))  # X's, in `given`
        self.units = Units.of_maps(self.X, standardize)
        if not np.nanmax(np.abs(self.units.scaling.apply(self.X))):
            raise ValueError(
                f"Each of the {standardize} is constant, so standardizing leaves nothing. "
                "Pass standardize=None."
            )

    def trusted(self, axis: int) -> np.ndarray:
        """`given` without its distrusted cells, with this axis's items as rows."""
        X = np.where(self.distrusted, np.nan, self.given)
        return X.T if axis else X

    def arrange(self, new: np.ndarray) -> np.ndarray:
        """New rows as X would hold them."""
        new = new[:, self.orders[1].taken]
        return np.where(distrusted_among(new, self.X), np.nan, new)

    def restore(self, M: np.ndarray) -> np.ndarray:
        return restore(M, *self.orders)

    def label(self, M: np.ndarray) -> Any:
        """A matrix shaped like `given`, with the user's labels if there were any."""
        return labeled(M, *self.labels) if self.labels else M
