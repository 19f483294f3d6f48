"""What the demos of the metric share: a data set, its gaps and its sweep."""

from typing import Any

import numpy as np

from ...model import steps
from ...model.inputs import hide
from ..demo import Demo
from ..steps import slow


class Swept(Demo):
    """A subclass supplies `whole` and `missing`. The sweep is that of the slides."""

    def X(self, whole: np.ndarray, missing: float) -> np.ndarray:
        return hide(whole, missing)

    @slow
    def sweep(self, X: np.ndarray) -> Any:
        return steps.sweep(X, metric="slides", stop=self.stop)
