"""The method contract: checked parameters, and `fit` as a solve followed by a seeded assignment of labels."""

import dataclasses
import functools
import inspect
import re
import typing
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import BeforeValidator, Field, GetPydanticSchema, TypeAdapter, ValidationError, WrapValidator
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import ConvergenceWarning

from mvbench.arrays import Array
from mvbench.errors import InputError, refusal, unknown
from mvbench.methods._docstrings import completed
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
"""A parameter that is a finite number above 0."""
NonNegative = Annotated[float, Field(ge=0, allow_inf_nan=False), _NUMBER]
"""A parameter that is a finite number of at least 0."""
Count = Annotated[int, Field(ge=1), _NUMBER]
"""A parameter that is a whole number of at least 1."""
Index = Annotated[int, Field(ge=0), _NUMBER]
"""A parameter that is a whole number of at least 0."""
_MULTIPLE = re.compile(r"([1-9][0-9]{0,5})c")
DENSE_WIDTH = 1000
"""In estimates of memory, a wider view counts as this wide: a large one is then most likely sparse."""
SINGLE_FROM = 2**27
"""From so many values on, a method that can work in single precision gets its scaled views so."""


def is_multiple(value: Any) -> bool:
    """Tell whether a value is a multiple of the number of clusters, such as "2c"."""
    return isinstance(value, str) and bool(_MULTIPLE.fullmatch(value))


def multiplied_out(value: Any, n_clusters: int) -> Any:
    """Return the number that a multiple such as "2c" stands for, and any other value as it is."""
    return int(value[:-1]) * n_clusters if is_multiple(value) else value


def _unless_multiple(value: Any, as_count: Callable[[Any], int]) -> Any:
    return value if is_multiple(value) else as_count(value)


PerCluster = Annotated[int | str, GetPydanticSchema(lambda _, of: of(Count)), WrapValidator(_unless_multiple)]
"""A parameter that is a `Count`, or a multiple of the number of clusters such as "2c": see `multiplied_out`."""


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
    """What the runner and the tables need to know about a method.

    Attributes
    ----------
    label : str
        The name that tables print.
    source : str
        Authors, venue and year.
    grid : mapping of str to sequence
        The published grid, which ``grid: paper`` searches.
    seeded : bool
        Each run solves again. Set it to False if the solve ignores ``random_state``: one then serves every run.
    dense_arrays : float
        Roughly how many n x n float64 arrays are alive at the peak, apart from those per view.
    dense_arrays_per_view : float
        How many more are alive for each view.
    requires : sequence of str
        Packages, by the name that imports them, and programs. Without one, the method's cells are not run.
    reconstruction : bool
        The method was rebuilt without the authors' equations or code.
    default_used_labels : bool
        Its default parameters were chosen with benchmark labels in view.
    incomplete : bool
        It uses samples that lack whole views, which ``views.present`` marks.
    single_precision : bool
        It can work on float32 arrays. It then gets such input as it is, and very large views in float32 once scaled.
    note : str
        A sentence for the caption of every table that shows the method.
    """

    label: str
    source: str = ""
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    seeded: bool = True
    dense_arrays: float = 0
    dense_arrays_per_view: float = 0
    requires: Sequence[str] = ()
    reconstruction: bool = False
    default_used_labels: bool = False
    incomplete: bool = False
    single_precision: bool = False
    note: str = ""

    def updated(self, attributes: Mapping[str, Any]) -> "Info":
        """Return a copy with what a class or function declares through plain attributes.

        Parameters
        ----------
        attributes : mapping of str to object
            Those named in `DECLARABLE` are taken, and the rest ignored.

        Returns
        -------
        Info
        """
        stated = {name: attributes[name] for name in DECLARABLE if name in attributes}
        if isinstance(stated.get("requires"), str):
            stated["requires"] = [stated["requires"]]
        return dataclasses.replace(self, **stated)


DECLARABLE = ("grid", "seeded", "dense_arrays", "requires")
"""The fields of `Info` that a method can also set as attributes of its own."""


@dataclass(frozen=True, kw_only=True)
class Solution:
    """What `Clusterer._solve` returns: final labels, or an embedding for k-means.

    Attributes
    ----------
    labels : ndarray of shape (n_samples,), optional
        The clusters, numbered from 0.
    embedding : ndarray of shape (n_samples, n_components), optional
        Without labels, k-means on these rows gives them.
    n_init : int
        The number of k-means starts, of which the best is kept.
    trace : Trace, optional
        The solver's history. If it has not converged, the fit warns.
    """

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
    """Check a user's data, and wrap it.

    Parameters
    ----------
    data : list of array-like of shape (n_samples, n_features_v), or one of them
        Arrays, sparse matrices or DataFrames, or a `Views`. DataFrames are joined by their index. A row of NaN
        is a sample that lacks the view.

    Returns
    -------
    Views

    Raises
    ------
    InputError
        If the views are not numeric, differ in length, or have single values missing.
    """
    if isinstance(data, Views):
        return data
    from mvbench.data import check_views  # not at the top: a stored run would then depend on the readers

    return Views.of(*check_views(data), keep_single=True)


@dataclass(repr=False, eq=False, kw_only=True)
class Clusterer(ClusterMixin, BaseEstimator):
    """Base of every method. A subclass is a dataclass with a field for each parameter, an `info` and `_solve`.

    Parameters
    ----------
    n_clusters : int
        The number of clusters.
    scaling : {"none", "unit", "zscore", "minmax"}
        Applied to each view first: nothing, samples of unit length, or a scaling of each feature. Under "unit",
        a view whose samples lie on one line is bent into an arc on the unit sphere, so that it is not erased.
    random_state : int, RandomState or None
        Seeds k-means and any random start.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        Each sample's cluster, numbered from 0.
    embedding_ : ndarray of shape (n_samples, n_components)
        The input to k-means, for methods that end with it.
    n_features_in_ : int
        The features of all views together.
    n_iter_ : int
        The solver's iterations; 1 if it has none.
    history_ : ndarray of shape (n_iter_,)
        The objective or error after each iteration.
    trace_ : Trace
        That history, what it measures, and whether the solver converged.

    Examples
    --------
    >>> from dataclasses import dataclass
    >>> import numpy as np
    >>> @dataclass(kw_only=True)
    ... class Joined(Clusterer):
    ...     info = Info(label="k-means on the joined views", seeded=False)
    ...
    ...     def _solve(self, views):
    ...         return Solution(embedding=views.joined()[0])
    >>> X = np.array([[0.0, 1], [0, 2], [9, 1], [9, 2], [9, 3]])
    >>> sorted(np.bincount(Joined(n_clusters=2, scaling="none").fit_predict([X, X])).tolist())
    [2, 3]
    """

    info: ClassVar[Info]
    # When a subsample is fitted to time the whole: the whole's number of samples, by which to choose the algorithm.
    stands_for = 0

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
        if cls.__doc__ and cls.__module__.startswith("mvbench.methods."):
            cls.__doc__ = completed(cls)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    @classmethod
    def check_params(cls, params: Mapping[str, Any]) -> dict[str, Any]:
        """Check parameters against the annotations of their fields.

        Parameters
        ----------
        params : mapping of str to object
            Any of the method's parameters.

        Returns
        -------
        dict
            The same parameters, in their declared types.

        Raises
        ------
        InputError
            If one is unknown or has a value that is not allowed. The message names it.
        """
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
        """Check that data of this shape can be clustered. The runner asks before any work.

        Parameters
        ----------
        n_samples : int
        dims : sequence of int
            The number of features of each view.

        Raises
        ------
        InputError
            If it cannot.
        """
        if n_samples < 2:
            raise InputError("clustering needs at least 2 samples")
        if self.n_clusters > n_samples:
            raise InputError(
                f"{self.n_clusters} clusters were asked for, but there are only {n_samples} samples"
            )

    def memory_bytes(self, n_samples: int, dims: Sequence[int]) -> float:
        """Estimate the memory of a fit, so that the runner can make room for it.

        Parameters
        ----------
        n_samples : int
        dims : sequence of int
            The number of features of each view.

        Returns
        -------
        float
            Roughly the bytes that a fit needs beyond its views and their scaled copy.
        """
        per_sample = self._values_per_sample(len(dims), sum(min(d, DENSE_WIDTH) for d in dims))
        return 8 * n_samples * (self._dense_arrays(n_samples, dims) * n_samples + per_sample)

    def _values_per_sample(self, n_views: int, n_features: int) -> float:
        """Return roughly how many float64 values a fit holds for each sample, apart from n x n arrays."""
        return 0

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        """Return roughly how many n x n arrays a fit holds at once. Override it where parameters matter."""
        return self.info.dense_arrays + self.info.dense_arrays_per_view * len(dims)

    def fit(self, views: Any, y: None = None) -> Self:
        """Cluster the samples, and set ``labels_``.

        Parameters
        ----------
        views : list of array-like of shape (n_samples, n_features_v), or one of them
            Arrays, sparse matrices or DataFrames, or a `Views`. DataFrames are joined by their index. A row of NaN
            is a sample that lacks the view.
        y : None
            Ignored: a method never sees the true classes.

        Returns
        -------
        self

        Raises
        ------
        InputError
            If a parameter or the data is not allowed. The message says what to do.
        """
        self.labels_ = self.solve(views).assign_labels(self._seed)
        return self

    def solve(self, views: Any) -> Self:
        """Do all of `fit` but the final assignment of labels, so that one solve can serve many seeds.

        Parameters
        ----------
        views : list of array-like of shape (n_samples, n_features_v), or one of them
            Arrays, sparse matrices or DataFrames, or a `Views`. DataFrames are joined by their index. A row of NaN
            is a sample that lacks the view.

        Returns
        -------
        self
            With every fitted attribute but ``labels_``.
        """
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
            views = views if self.info.single_precision else views.double()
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
        """Return the labels that the last solve gives under a seed.

        Parameters
        ----------
        seed : int or None
            Seeds k-means. It has no effect if the solver returned labels.

        Returns
        -------
        ndarray of shape (n_samples,)

        Warns
        -----
        FewerClustersWarning, MoreClustersWarning
            If the number of clusters is not the one asked for.
        """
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
        views = self._unscaled(views) if self.scaling == "none" else self._scaled(views)
        return views.joined() if self._joins_views() else views

    def _scaled(self, views: Views) -> Views:
        single = self.info.single_precision and views.n_samples * sum(views.dims) >= SINGLE_FROM
        return views.scaled(self.scaling, keep_sparse=self._centers_sparse_views(), single=single)

    def _centers_sparse_views(self) -> bool:
        """Tell whether the solver ignores or removes the means of sparse views, so that a scaling need not."""
        return False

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
