"""A user's class or function, wrapped so that it keeps the method contract."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator

from mvbench.arrays import Array, dense
from mvbench.errors import InputError
from mvbench.methods.base import DECLARABLE, Clusterer, Info, Solution
from mvbench.numerics.views import Views

SUPPLIED = ("n_clusters", "random_state", "present")
"""The arguments that mvbench passes to a plug-in that accepts them."""
ANY = "**"
"""Stands for ``**kwargs`` among the names of parameters."""


class Outcome(NamedTuple):
    """What an `External` method returns."""

    labels: Any
    attributes: dict[str, Any]
    untimed_seconds: float
    """What went to starting its program and moving the data."""


class External:
    """A method in another language. It is called like a function of the views, and returns an `Outcome`."""

    parameters: dict[str, Any]
    """What `parameters` says of it."""
    seed_names: tuple[str, ...] = ()
    """Its further names for ``random_state``."""


def is_clusterer(target: Any) -> bool:
    return inspect.isclass(target) and issubclass(target, Clusterer)


def parameters(target: Callable, skip: int | None = None) -> dict[str, Any]:
    """Return the default of each parameter after the first ``skip``, which by default are a function's views."""
    if isinstance(target, External):
        return target.parameters
    skip = int(not inspect.isclass(target)) if skip is None else skip
    found = list(inspect.signature(target).parameters.values())[skip:]
    named = {p.name: p.default for p in found if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    return named | ({ANY: None} if any(p.kind is p.VAR_KEYWORD for p in found) else {})


def _taken(target: Any) -> set[str]:
    """Return those of `SUPPLIED` that a function or a constructor takes. ``present`` must be asked for by name."""
    names = set(parameters(target))
    if ANY in names:
        names |= {"n_clusters", "random_state"}
    return names & set(SUPPLIED)


def supplied(target: Any) -> set[str]:
    """Return those of `SUPPLIED` that reach a plug-in, also through its ``fit_predict``."""
    names = _taken(target)
    if hasattr(target, "fit_predict"):
        names |= set(parameters(target.fit_predict, skip=0))
    return names & set(SUPPLIED)


def info_of(target: Any, label: str) -> Info:
    """Return what a method says of itself, through its ``info``, its attributes and its arguments."""
    stated = getattr(target, "info", None)
    info = stated if isinstance(stated, Info) else Info(label=label, incomplete="present" in supplied(target))
    if is_clusterer(target):
        return info
    return info.updated({name: getattr(target, name) for name in DECLARABLE if hasattr(target, name)})


def build(target: Any, params: Mapping[str, Any], label: str) -> Clusterer:
    """Return a method with these parameters, ready to fit."""
    if is_clusterer(target) and not _has_own_fit(target):
        named = parameters(target)
        model = target(**{name: value for name, value in params.items() if name in named})
        for name in params.keys() - named.keys():  # those that an __init__ of its own leaves out
            setattr(model, name, params[name])
        return model
    options = {"scaling": getattr(target, "scaling", "unit")} | dict(params)
    common: dict[str, Any] = {
        name: options.pop(name) for name in ("n_clusters", "scaling", "random_state") if name in options
    }
    if is_clusterer(target) and target._solve is not Clusterer._solve:  # its solve scales the views
        options["scaling"], common["scaling"] = common["scaling"], "none"
    return Adapter(target=target, label=label, options=options, **common)


def _has_own_fit(target: Any) -> bool:
    return target.fit is not Clusterer.fit or target.fit_predict is not Clusterer.fit_predict


def as_array(value: Any) -> Array:
    """Return a list, an array or a PyTorch tensor as a NumPy array."""
    return np.asarray(value.detach().cpu() if hasattr(value, "detach") else value)


def checked_labels(labels: Any, n_samples: int) -> Array:
    """Return what a method gave as clusters numbered from 0, or raise if it cannot be a labelling."""
    if isinstance(labels, tuple) and len(labels) != n_samples and len(labels) > 1:
        raise InputError(f"the method must return its labels alone, not a tuple of {len(labels)} values")
    found = np.squeeze(as_array(labels))
    if found.shape != (n_samples,):
        what = f"an array of shape {found.shape}" if found.ndim else f"{labels!r:.80}"
        raise InputError(f"the method must return one label for each of {n_samples} samples, not {what}")
    if found.dtype.kind in "fc" and not (np.isfinite(found) & (found == np.round(found.real))).all():
        raise InputError("the method returned labels that are NaN or not whole numbers")
    return np.unique(found, return_inverse=True)[1]


@dataclass(repr=False, eq=False, kw_only=True)
class Adapter(Clusterer):
    """Calls ``target(views, **options)``, or ``target(**options).fit_predict(views)`` if it is a class.

    Attributes
    ----------
    estimator_ : object
        The fitted instance, if ``target`` is a class; the optional attributes, if it is `External`.
    untimed_seconds_ : float
        The part of the solve that was not the method's own work, if it is `External`.
    """

    target: Any = None
    label: str = ""
    options: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.info = info_of(self.target, self.label)  # type: ignore[misc]

    def memory_bytes(self, n_samples: int, dims: Sequence[int]) -> float:
        if not hasattr(self.target, "memory_bytes"):
            return super().memory_bytes(n_samples, dims)
        owner = self._instance(self._given()) if inspect.isclass(self.target) else self.target
        return float(owner.memory_bytes(n_samples, dims))

    def _given(self, views: Views | None = None) -> dict[str, Any]:
        present = None
        if views is not None:
            everyone = np.ones((views.n_samples, len(views)), dtype=bool)
            present = everyone if views.present is None else views.present.copy()
        return dict(zip(SUPPLIED, (self.n_clusters, self.random_state, present)))

    def _arguments(self, given: dict[str, Any]) -> dict[str, Any]:
        taken = _taken(self.target)
        return {name: value for name, value in given.items() if name in taken} | self.options

    def _instance(self, given: dict[str, Any]) -> Any:
        return self.target(**self._arguments(given))

    def _solve(self, views: Views) -> Solution:
        given = self._given(views)
        if isinstance(self.target, External):  # it cannot change the views, which need no copy
            outcome = self.target(self._formatted(views), **self._arguments(given))  # type: ignore[operator]
            labels, attributes, self.untimed_seconds_ = outcome
            self.estimator_: Any = SimpleNamespace(**attributes)
        elif not inspect.isclass(self.target):
            labels = self.target(self._copies(views), **self._arguments(given))
        else:
            self.estimator_ = model = self._instance(given)
            data = self._copies(views.joined())[0] if _takes_one_matrix(model) else self._copies(views)
            if isinstance(model, Clusterer) and views.present is not None:
                data = views
            wanted = parameters(model.fit_predict, skip=0)
            labels = model.fit_predict(data, **{name: given[name] for name in given if name in wanted})
        return Solution(labels=checked_labels(labels, views.n_samples))

    def _formatted(self, views: Views) -> list[Any]:
        keep_sparse = getattr(self.target, "accepts_sparse", False)
        return [X if keep_sparse or isinstance(X, np.ndarray) else dense(X) for X in views]

    def _copies(self, views: Views) -> list[Any]:
        return [X.copy() if X is original else X for X, original in zip(self._formatted(views), views)]


def _takes_one_matrix(model: Any) -> bool:
    """Tell a scikit-learn clusterer, whose ``fit`` takes ``X``, from one that takes views."""
    is_estimator = isinstance(model, BaseEstimator) and hasattr(model, "fit")
    return is_estimator and next(iter(inspect.signature(model.fit).parameters), "") == "X"
