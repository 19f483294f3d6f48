"""scikit-learn's protocol for a transformer, for a dataclass.

Inheriting it would double the time that a new process takes to reach its first fit, so
scikit-learn is imported only by the methods that it calls itself.
"""

import sys
from dataclasses import fields
from importlib import import_module
from typing import Any, Self

import numpy as np

from .prepare.inputs import is_a


class Transformer:
    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}  # type: ignore

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - (known := self.get_params()).keys():
            raise ValueError(f"Invalid parameter {min(unknown)!r}. There are: {', '.join(known)}.")
        vars(self).update(params)
        return self

    def set_output(self, *, transform: str | None = None) -> Self:
        """Have `transform` return a "pandas" or a "polars" frame, or its "default"."""
        if transform not in (None, "default", "pandas", "polars"):
            raise ValueError(
                f"transform must be 'default', 'pandas' or 'polars', not {transform!r}."
            )
        if transform:
            self._sklearn_output_config = {"transform": transform}  # `clone` copies this name
        return self

    def __repr__(self) -> str:
        changed = (
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(getattr(type(self), name))
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            None, TargetTags(False), TransformerTags(), input_tags=InputTags(allow_nan=True)
        )

    def _check_fitted(self) -> None:
        if not hasattr(self, "n_features_in_"):
            from sklearn.exceptions import NotFittedError

            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def _output(self, values: np.ndarray, names: Any, X: Any) -> Any:
        """The frame that `set_output` or scikit-learn's `set_config` asks for, or else None."""
        usual = sys.modules["sklearn"].get_config() if "sklearn" in sys.modules else {}
        own = getattr(self, "_sklearn_output_config", {})
        kind = own.get("transform", usual.get("transform_output", "default"))
        if kind == "default":
            return None
        index = {"index": X.index} if kind == "pandas" and is_a(X, "pandas", "DataFrame") else {}
        return import_module(kind).DataFrame(dict(zip(names, values.T, strict=True)), **index)
