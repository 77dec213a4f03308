"""The optional attributes of a fitted method, checked. A bad one is left out, with a warning."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix
from mvbench.methods.base import Clusterer, ClusteringWarning
from mvbench.plugins.adapter import as_array

_ALIASES = {"affinity_": ("affinity_", "affinity_matrix_")}
"""scikit-learn's names for our attributes."""


def read(model: Clusterer, names: list[str], n_samples: int) -> dict[str, Any]:
    """Return those of the named attributes that a fitted method has, as arrays. ``history_`` becomes a dict."""
    owner, found = getattr(model, "estimator_", model), {}
    for name in names:
        try:
            values = (getattr(owner, alias, None) for alias in _ALIASES.get(name, [name]))
            if (value := next((value for value in values if value is not None), None)) is not None:
                found[name] = _READERS[name](value, n_samples)
        except Exception as error:
            warnings.warn(f"{name} is not shown: {error}", ClusteringWarning, stacklevel=2)
    return found


def _shaped(*shape: str) -> Callable[[Any, int], Matrix]:
    """Return a reader of finite arrays. Of the sizes in ``shape``, only n_samples is known."""

    def reader(value: Any, n_samples: int) -> Matrix:
        keep_sparse = sparse.issparse(value) and len(set(shape)) < len(shape)
        array = (
            sparse.csr_array(value, dtype=float) if keep_sparse else np.asarray(as_array(value), dtype=float)
        )
        array = array.ravel() if len(shape) == 1 and array.size in array.shape else array
        sizes = [size for name, size in zip(shape, array.shape) if name == "n_samples"]
        if array.ndim != len(shape) or 0 in array.shape or any(size != n_samples for size in sizes):
            raise ValueError(f"its shape is {array.shape}, not ({', '.join(shape)})")
        if not np.isfinite(array.data if keep_sparse else array).all():
            raise ValueError("it holds NaN or infinity")
        return array

    return reader


def _curves(value: Any, n_samples: int) -> dict[str, Array]:
    """Return each curve by its name, which is "" for a single one."""
    named = value if isinstance(value, Mapping) else {"": value}
    curves = {str(name): [as_array(step).item() for step in _steps(curve)] for name, curve in named.items()}
    return {name: np.array(curve, dtype=float) for name, curve in curves.items() if curve}


def _steps(curve: Any) -> Any:
    """Return a curve that is a matrix of one row, as in MATLAB, as that row."""
    return curve[0] if isinstance(curve, np.ndarray) and curve.ndim == 2 and len(curve) == 1 else curve


_READERS: dict[str, Callable[[Any, int], Any]] = {
    "affinity_": _shaped("n_samples", "n_samples"),
    "cluster_centers_": _shaped("n_clusters", "n_features"),
    "confidence_": _shaped("n_samples"),
    "embedding_": _shaped("n_samples", "n_components"),
    "history_": _curves,
    "membership_": _shaped("n_samples", "n_clusters"),
    "view_weights_": _shaped("n_views"),
}
OPTIONAL = list(_READERS)
