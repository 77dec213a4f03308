"""A user's class or function, wrapped so that it runs like a built-in method."""

import inspect
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from mvbench.arrays import Array, dense
from mvbench.methods.base import Clusterer, Info, Solution
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

# The attributes that figures and reports use, and scikit-learn's name for one of them.
_SHOWN = {name: name for name in ("affinity_", "view_weights_", "cluster_centers_", "membership_")}
_SHOWN["affinity_matrix_"] = "affinity_"


def parameters(target: Callable) -> tuple[dict[str, Any], bool]:
    """Return a plug-in's named parameters with their defaults, and whether it takes any others."""
    found = list(inspect.signature(target).parameters.values())[0 if inspect.isclass(target) else 1 :]
    named = {p.name: p.default for p in found if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    return named, any(p.kind is p.VAR_KEYWORD for p in found)


def describe(target: Callable, label: str) -> Info:
    """Return the `Info` of a plug-in, from the attributes that it may declare."""
    grid, dense_arrays = getattr(target, "grid", {}), getattr(target, "dense_arrays", 0)
    return Info(label=label, source="plug-in", grid=grid, seeded=True, dense_arrays=dense_arrays)


def checked_labels(labels: Any, n_samples: int) -> Array:
    """Return what a method gave as clusters numbered from 0, or raise if it cannot be a labelling."""
    found = np.squeeze(labels)
    if found.shape != (n_samples,):
        what = f"an array of shape {np.shape(labels)}" if found.ndim else repr(labels)
        raise ValueError(f"the method must return one label for each of {n_samples} samples, not {what}")
    if found.dtype.kind in "fc" and not (np.isfinite(found) & (found == np.round(found.real))).all():
        raise ValueError("the method returned labels that are NaN or not whole numbers")
    return np.unique(found, return_inverse=True)[1]


@dataclass(repr=False, eq=False, kw_only=True)
class External(Clusterer):
    """Calls ``target(views, **options)``, or ``target(**options).fit_predict(views)`` if it is a class."""

    target: Any = None
    options: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.info = describe(self.target, getattr(self.target, "__name__", "plug-in"))  # type: ignore[misc]

    def _solve(self, views: Views) -> Solution:
        given = {"n_clusters": self.n_clusters, "random_state": self.random_state}
        named, takes_any = parameters(self.target)
        options = {name: value for name, value in given.items() if takes_any or name in named} | self.options
        # Code that draws from the global generators is then repeatable too.
        np.random.seed(self.random_state)  # noqa: NPY002
        random.seed(self.random_state)
        if not inspect.isclass(self.target):
            return Solution(
                labels=checked_labels(self.target(self._copies(views), **options), views.n_samples)
            )

        model: Any = self.target(**options)
        data = self._copies(views.joined())[0] if _takes_one_matrix(model) else self._copies(views)
        wanted = inspect.signature(model.fit_predict).parameters
        labels = model.fit_predict(data, **{name: value for name, value in given.items() if name in wanted})
        for theirs, ours in _SHOWN.items():
            if getattr(model, theirs, None) is not None:
                setattr(self, ours, getattr(model, theirs))
        trace = Trace(history=[float(value) for value in getattr(model, "history_", ())], converged=True)
        return Solution(labels=checked_labels(labels, views.n_samples), trace=trace)

    def _copies(self, views: Views) -> list[Any]:
        keep_sparse = getattr(self.target, "accepts_sparse", False)
        return [X.copy() if keep_sparse or isinstance(X, np.ndarray) else dense(X) for X in views]


def _takes_one_matrix(model: Any) -> bool:
    """Tell a scikit-learn clusterer, whose ``fit`` takes ``X``, from one that takes views."""
    is_estimator = isinstance(model, BaseEstimator) and hasattr(model, "fit")
    return is_estimator and next(iter(inspect.signature(model.fit).parameters), "") == "X"
