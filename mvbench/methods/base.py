"""The method contract: checked parameters, and `fit` as a solve followed by a seeded assignment of labels."""

import dataclasses
import functools
import inspect
import typing
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import ConvergenceWarning

from mvbench.arrays import Array
from mvbench.errors import InputError, refusal, unknown
from mvbench.numerics.kmeans import kmeans
from mvbench.numerics.scaling import Scaling
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("Input should be a number")
    return value


def _as_seed(value: Any) -> Any:
    """Draw a seed from a NumPy generator, which scikit-learn's estimators accept as ``random_state``."""
    if isinstance(value, np.random.RandomState | np.random.Generator):
        return int.from_bytes(value.bytes(4))
    return value


_NUMBER = BeforeValidator(_not_boolean)
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False), _NUMBER]
NonNegative = Annotated[float, Field(ge=0, allow_inf_nan=False), _NUMBER]
Count = Annotated[int, Field(ge=1), _NUMBER]
Index = Annotated[int, Field(ge=0), _NUMBER]


class ClusteringWarning(UserWarning):
    """A result has a flaw, which reports list."""

    flag: ClassVar[str] = ""
    """The name under which tables mark the flaw, if they do."""


class FewerClustersWarning(ClusteringWarning):
    """A result has fewer clusters than were asked for."""

    flag = "fewer clusters"


class MoreClustersWarning(ClusteringWarning):
    """A result has more clusters than were asked for, which flatters purity and precision."""

    flag = "more clusters"


@dataclass(frozen=True, kw_only=True)
class Info:
    """What the runner and the tables need to know about a method."""

    label: str
    """The name that tables print."""
    source: str = ""
    """Authors, venue and year."""
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """The published grid, which ``grid: paper`` searches."""
    seeded: bool = True
    """Each run solves again. Set it to False if the solve ignores ``random_state``: one then serves every run."""
    dense_arrays: float = 0
    """Roughly how many n x n float64 arrays are alive at the peak, apart from those per view."""
    dense_arrays_per_view: float = 0
    requires: Sequence[str] = ()
    """Packages, by the name that imports them, and programs. Without one, the method's cells are not run."""
    reconstruction: bool = False
    """Rebuilt without the authors' equations or code."""
    default_used_labels: bool = False
    """We chose the default parameters with benchmark labels in view."""
    incomplete: bool = False
    """Uses samples that lack whole views, which ``views.present`` marks."""
    note: str = ""
    """A sentence for the caption of every table that shows the method."""

    def updated(self, attributes: Mapping[str, Any]) -> "Info":
        """Return a copy with what a class or function declares through plain attributes."""
        stated = {name: attributes[name] for name in DECLARABLE if name in attributes}
        if isinstance(stated.get("requires"), str):
            stated["requires"] = [stated["requires"]]
        return dataclasses.replace(self, **stated)


DECLARABLE = ("grid", "seeded", "dense_arrays", "requires")
"""The fields of `Info` that a method can also set as attributes of its own."""


@dataclass(frozen=True, kw_only=True)
class Solution:
    """What a solver returns: final labels, or an embedding for the best of ``n_init`` k-means starts."""

    labels: Array | None = None
    embedding: Array | None = None
    n_init: int = 20
    trace: Trace | None = None


@functools.cache
def _adapters(cls: type) -> dict[str, TypeAdapter]:
    """Return a validator for each parameter. One that only ``__init__`` declares takes any value."""
    hints = typing.get_type_hints(cls, include_extras=True)
    named = [p.name for p in inspect.signature(cls).parameters.values() if p.kind is not p.VAR_KEYWORD]
    return {name: TypeAdapter(hints.get(name, Any)) for name in named}


def as_views(data: Any) -> Views:
    """Check and wrap a list of arrays, sparse matrices or DataFrames, or one of them."""
    if isinstance(data, Views):
        return data
    from mvbench.data import check_views  # not at the top: a stored run would then depend on the readers

    return Views.of(*check_views(data))


@dataclass(repr=False, eq=False, kw_only=True)
class Clusterer(ClusterMixin, BaseEstimator):
    """Base of every method. A subclass is a dataclass with a field for each parameter, an `info` and `_solve`.

    Parameters
    ----------
    n_clusters : int
        The number of clusters.
    scaling : {"none", "unit", "zscore", "minmax"}
        Applied to each view first: nothing, samples of unit length, or a scaling of each feature.
    random_state : int, RandomState or None
        Seeds k-means and any random start.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
    embedding_ : ndarray of shape (n_samples, n_components)
        The input to k-means, for methods that end with it.
    n_features_in_ : int
        The features of all views together.
    n_iter_ : int
    history_ : ndarray of shape (n_iter_,)
        The objective or error after each iteration.
    """

    info: ClassVar[Info]

    n_clusters: Count = 8
    scaling: Scaling = "unit"
    random_state: Annotated[Index | None, BeforeValidator(_as_seed)] = None

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        own, parameters = vars(cls), inspect.get_annotations(cls)
        # What an ancestor says of its own solver does not hold for a new one.
        info = (
            Info(label=cls.__name__) if "_solve" in own and "info" not in own else getattr(cls, "info", None)
        )
        attributes = {name: value for name, value in own.items() if name not in parameters}
        cls.info = (info or Info(label=cls.__name__)).updated(attributes)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    @classmethod
    def check_params(cls, params: Mapping[str, Any]) -> dict[str, Any]:
        """Return the parameters in their declared types, or raise an InputError that names the bad one."""
        adapters, checked = _adapters(cls), {}  # type: ignore[arg-type]
        for name, value in params.items():
            if name not in adapters:
                raise InputError(f"{cls.info.label}: {unknown('parameter', name, adapters)}")
            try:
                checked[name] = adapters[name].validate_python(value)
            except ValidationError as error:
                cause = refusal(error.errors()[0]["msg"])
                raise InputError(f"{cls.info.label}: {name}={value!r} is not allowed: {cause}") from None
        return checked

    def check_shape(self, n_samples: int, dims: Sequence[int]) -> None:
        """Raise an InputError if data of this shape cannot be clustered. The runner asks before any work."""
        if n_samples < 2:
            raise InputError("clustering needs at least 2 samples")
        if self.n_clusters > n_samples:
            raise InputError(
                f"{self.n_clusters} clusters were asked for, but there are only {n_samples} samples"
            )

    def memory_bytes(self, n_samples: int, dims: Sequence[int]) -> float:
        """Return roughly the bytes that a fit needs beyond its views, so that the runner can make room for it."""
        return self._dense_arrays(n_samples, dims) * 8 * n_samples**2

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        """Return roughly how many n x n arrays a fit holds at once. Override it where parameters matter."""
        return self.info.dense_arrays + self.info.dense_arrays_per_view * len(dims)

    def fit(self, views: Any, y: None = None) -> Self:
        """Cluster a list of arrays, sparse matrices or DataFrames with samples in rows, or one of them."""
        self.labels_ = self.solve(views).assign_labels(self._seed)
        return self

    def solve(self, views: Any) -> Self:
        """Do all of `fit` but the final assignment of labels."""
        checked = self.check_params(self.get_params(deep=False))
        self._seed = checked.pop("random_state", self.random_state)
        for name, value in checked.items():
            if value is not getattr(self, name) and value != getattr(self, name):
                setattr(self, name, value)
        views = as_views(views)
        self.check_shape(views.n_samples, views.dims)
        if views.present is not None and not self.info.incomplete:
            absent = int((~views.present.all(axis=1)).sum())
            raise InputError(
                f"{absent} samples lack a whole view (rows of NaN), which {self.info.label} cannot use; "
                "drop or impute them, or use the method 'auto'"
            )
        self.n_features_in_ = sum(views.dims)
        self.history_: Any = None
        given, self.random_state = self.random_state, self._seed  # a solver sees a number, never a generator
        try:
            self._solution = solution = self._solve(self._prepare(views))
        finally:
            self.random_state = given
        if not isinstance(solution, Solution):
            raise TypeError("_solve must return Solution(labels=...) or Solution(embedding=...)")
        if solution.embedding is not None:
            self.embedding_ = solution.embedding
        self.trace_ = trace = solution.trace or Trace(converged=True)
        self.n_iter_ = max(len(trace.history), 1)
        if self.history_ is None:
            self.history_ = np.array(trace.history)
        if not trace.converged:
            message = f"{self.info.label} did not converge in {self.n_iter_} iterations"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return self

    def assign_labels(self, seed: int | None) -> Array:
        """Return the labels that the last solve gives under a seed."""
        solution = self._solution
        labels = solution.labels
        if labels is None:
            assert solution.embedding is not None
            labels = kmeans(solution.embedding, self._clusters(), n_init=solution.n_init, seed=seed)
        found, wanted = len(np.unique(labels)), self._clusters()
        if found < wanted:
            message = f"{self.info.label} found {found} of {wanted} clusters"
            warnings.warn(message, FewerClustersWarning, stacklevel=3)
        elif found > wanted:
            message = f"{self.info.label} found {found} clusters, and {wanted} were asked for"
            warnings.warn(message, MoreClustersWarning, stacklevel=3)
        return labels

    def _clusters(self) -> int:
        """The number of clusters that the last solve aimed at."""
        return self.n_clusters

    def _prepare(self, views: Views) -> Views:
        """Return the views as `_solve` gets them: scaled, and side by side if the method joins them."""
        views = self._unscaled(views) if self.scaling == "none" else views.scaled(self.scaling)
        return views.joined() if self._joins_views() else views

    def _unscaled(self, views: Views) -> Views:
        """Return the views under ``scaling="none"``. Override it to convert or refuse extreme units."""
        return views

    def _joins_views(self) -> bool:
        """Tell whether `_solve` takes the views side by side, as one."""
        return False

    def _solve(self, views: Views) -> Solution:
        """Solve on the scaled views. Set ``affinity_``, ``view_weights_`` and the like here."""
        raise NotImplementedError


@dataclass(repr=False, eq=False, kw_only=True)
class SingleViewClusterer(Clusterer):
    """Base of the methods that know one view: `_solve` gets a `Views` of length 1.

    Parameters
    ----------
    view : int or None
        The view to cluster, counted from 0. By default, the scaled views side by side.
    """

    view: Index | None = None

    def check_shape(self, n_samples: int, dims: Sequence[int]) -> None:
        super().check_shape(n_samples, dims)
        if self.view is not None and self.view >= len(dims):
            raise InputError(f"view={self.view}, but the views are numbered from 0 to {len(dims) - 1}")

    def _prepare(self, views: Views) -> Views:
        views = super()._prepare(views)
        return views if self.view is None else views.single(self.view)

    def _joins_views(self) -> bool:
        return self.view is None
