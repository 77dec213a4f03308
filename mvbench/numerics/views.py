"""`Views`: the read-only data that a method works on, with a bounded cache of what was derived from it."""

import dataclasses
import functools
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix, dense
from mvbench.errors import InputError
from mvbench.numerics.line import Line, with_degrees
from mvbench.numerics.scaling import Scaler, Scaling, apply_in_blocks, fit_scalers
from mvbench.numerics.units import Extent, common_magnitude, divide_columns, extreme_exponents

MEMORY_BYTES = 2**30
"""The size of the cache that a `Views` shares with those derived from it."""
SPARSE_BELOW = 0.1
"""A view is held as a sparse matrix exactly when less than this share of it is non-zero."""

P = ParamSpec("P")
T = TypeVar("T")


def _parts(value: Any) -> Iterator[Any]:
    """Yield the arrays inside a cached value."""
    if sparse.issparse(value):
        yield from (getattr(value, part) for part in ("data", "indices", "indptr") if hasattr(value, part))
    elif getattr(value, "is_sparse_csr", False):  # PyTorch's, whose nbytes is that of a dense one
        yield from (value.values(), value.col_indices(), value.crow_indices())
    elif hasattr(value, "nbytes"):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _parts(item)
    elif dataclasses.is_dataclass(value):
        yield from _parts(list(vars(value).values()))


def _read_only(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        value = value.view()
        value.flags.writeable = False
    elif type(value) is tuple:
        return tuple(map(_read_only, value))
    return value


class _Cache:
    """A least-recently-used cache, bounded in bytes."""

    def __init__(self, limit: int) -> None:
        self.free = self.limit = limit
        self.items: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key in self.items:
            self.items.move_to_end(key)
            return self.items[key][0]
        value = _read_only(compute())
        size = sum(part.nbytes for part in _parts(value))
        if size <= self.limit:
            self.items[key] = value, size
            self.free -= size
            while self.free < 0:
                self.free += self.items.popitem(last=False)[1][1]
        return value


def _stored(X: Matrix, *, keep_single: bool = False) -> Matrix:
    """Choose the format by content alone, so that sparse and dense input give the same result."""
    filled = X.count_nonzero() if sparse.issparse(X) else np.count_nonzero(X)
    if filled >= SPARSE_BELOW * X.shape[0] * X.shape[1]:
        return np.ascontiguousarray(dense(X), np.float32 if keep_single and X.dtype == np.float32 else float)
    X = sparse.csr_array(X, dtype=float)
    if not X.has_canonical_format or filled < X.nnz:
        X = X.copy()
        X.sum_duplicates()
        X.eliminate_zeros()
    return X


class Views(Sequence[Matrix]):
    """A sequence of finite views of the same samples: arrays, or CSR matrices where they are mostly zero.

    A method gets them in float64, unless its `Info` sets ``single_precision``: arrays may then be float32.
    Make one with `of`. Its methods return further `Views` that share its cache, which functions marked `cached`
    fill. Nothing that comes from a `Views` may be changed in place.

    Attributes
    ----------
    present : ndarray of bool of shape (n_samples, n_views), or None
        Which views each sample has, if any lacks one. The rows of absent samples hold zeros.

    Examples
    --------
    >>> views = Views.of([np.array([[3.0, 4], [0, 2], [1, 0]]), np.array([[1.0], [2], [3]])])
    >>> views.n_samples, views.dims
    (3, [2, 1])
    >>> views.scaled("unit")[0].tolist()
    [[0.6, 0.8], [0.0, 1.0], [1.0, 0.0]]
    >>> views.scaled("minmax").joined()[0].shape
    (3, 3)
    """

    def __init__(self, arrays: Sequence[Matrix], present: Array | None, cache: _Cache, key: tuple) -> None:
        self._arrays = [_read_only(X) for X in arrays]
        self._cache, self._key = cache, key
        self.present = present

    @classmethod
    def of(
        cls, arrays: Sequence[Matrix] | Matrix, present: Array | None = None, *, keep_single: bool = False
    ) -> "Views":
        """Wrap matrices without checking them. `mvbench.methods.base.as_views` checks a user's data.

        Parameters
        ----------
        arrays : sequence of array or sparse matrix of shape (n_samples, n_features_v), or one of them
            Finite values.
        present : ndarray of bool of shape (n_samples, n_views), optional
            Which views each sample has.
        keep_single : bool
            Leave float32 arrays as they are. By default everything becomes float64.

        Returns
        -------
        Views
            With an empty cache.
        """
        arrays = [arrays] if getattr(arrays, "ndim", 0) == 2 else arrays
        return cls([_stored(X, keep_single=keep_single) for X in arrays], present, _Cache(MEMORY_BYTES), ())

    def __len__(self) -> int:
        return len(self._arrays)

    def __getitem__(self, index: Any) -> Matrix:
        return self._arrays[index]

    @property
    def n_samples(self) -> int:
        """The number of rows of every view."""
        return int(self._arrays[0].shape[0])

    @property
    def dims(self) -> list[int]:
        """The number of features of each view."""
        return [X.shape[1] for X in self]

    def double(self) -> "Views":
        """Return the views in float64.

        Returns
        -------
        Views
            This one, unless it has a view in float32.
        """
        if all(X.dtype == float for X in self):
            return self
        return self._derived("double", lambda: [X.astype(float, copy=False) for X in self])

    def scalers(self, scaling: Scaling, *, keep_sparse: bool = False) -> list[Scaler]:
        """Return the scaling as fitted to each view, on the samples that have it.

        Parameters
        ----------
        scaling : {"none", "unit", "zscore", "minmax"}
        keep_sparse : bool
            As in `scaled`.

        Returns
        -------
        list of Scaler, of length n_views
        """
        return self._cache.get(
            (self._key, "scalers", scaling, keep_sparse),
            lambda: fit_scalers(scaling, dict(enumerate(self._present_rows())), keep_sparse=keep_sparse),
        )

    def scaled(self, scaling: Scaling, *, keep_sparse: bool = False, single: bool = False) -> "Views":
        """Return the views under a scaling. The rows of absent samples stay zero.

        Parameters
        ----------
        scaling : {"none", "unit", "zscore", "minmax"}
        keep_sparse : bool
            Subtract nothing from a sparse view, which then stays sparse and has the same distances.
        single : bool
            Hold the scaled arrays in float32. By default each keeps its precision.

        Returns
        -------
        Views
            Of the same shapes, except that "unit" bends a view whose samples lie on one line into an arc: of 33
            features if all views are such, and else of 3.

        Raises
        ------
        InputError
            If "unit" would lose a feature beside one that is over 1e50 times as large.
        """
        if scaling == "none":
            return self

        def compute() -> list[Matrix]:
            scalers = self.scalers(scaling, keep_sparse=keep_sparse)
            scaled = [apply_in_blocks(scaler, X, single=single) for scaler, X in zip(scalers, self)]
            return scaled if self.present is None else list(map(zero_absent, scaled, self.present.T))

        keep_sparse = keep_sparse and scaling != "unit" and any(map(sparse.issparse, self))
        return self._derived((scaling, keep_sparse, single), compute)

    def magnitudes(self, *, together: bool) -> list[float]:
        """Return the largest absolute value of each view.

        Parameters
        ----------
        together : bool
            The views are to be joined, so each gets the largest value of them all.

        Returns
        -------
        list of float, of length n_views

        Raises
        ------
        InputError
            If a feature that varies would be lost beside that value.
        """

        def compute() -> list[float]:
            extents = dict(enumerate(map(Extent.of, self)))
            if together:
                return [common_magnitude(extents)] * len(self)
            return [common_magnitude({v: extent}) for v, extent in extents.items()]

        return self._cache.get((self._key, "magnitudes", together), compute)

    def in_ordinary_units(self, *, together: bool) -> "Views":
        """Return the views, with any in extreme units divided by a power of two.

        Parameters
        ----------
        together : bool
            The views are to be joined, so all get the same divisor.

        Returns
        -------
        Views
            This one, unless a view's `magnitudes` lie beyond 1e50 or below 1e-50.
        """
        exponents = [extreme_exponents(largest) for largest in self.magnitudes(together=together)]
        if not any(exponents):
            return self
        step = "common unit" if together else "own units"
        return self._derived(step, lambda: [divide_columns(X, e) for X, e in zip(self, exponents)])

    def with_lines_bent(self) -> "Views":
        """Return complete views, with any whose samples lie on one line bent into an arc, as "unit" does.

        Returns
        -------
        Views
            This one, unless it has such a view.
        """
        lines = self._cache.get((self._key, "lines"), lambda: with_degrees([Line.through(X) for X in self]))
        if not any(lines):
            return self
        return self._derived("bent", lambda: [line.bend(X) if line else X for line, X in zip(lines, self)])

    def filled(self) -> "Views":
        """Return complete views: an absent sample gets the mean of those that are present.

        Returns
        -------
        Views
            Of the same shapes, with ``present`` None.
        """
        if (present := self.present) is None:
            return self

        def compute() -> list[Matrix]:
            return [_stored(mean_filled(X, has), keep_single=True) for X, has in zip(self, present.T)]

        key = (*self._key, "filled")
        return Views(self._cache.get(key, compute), None, self._cache, key)

    def _present_rows(self) -> list[Matrix]:
        return list(self) if self.present is None else [X[has] for X, has in zip(self, self.present.T)]

    def single(self, index: int) -> "Views":
        """Return one view.

        Parameters
        ----------
        index : int
            Counted from 0.

        Returns
        -------
        Views
            Of length 1.
        """
        if not 0 <= index < len(self):
            raise InputError(f"view={index}, but the views are numbered from 0 to {len(self) - 1}")
        present = None if self.present is None else self.present[:, [index]]
        return Views([self[index]], present, self._cache, (*self._key, index))

    def each(self) -> list["Views"]:
        """Return every view as a `Views` of its own.

        Returns
        -------
        list of Views, of length n_views
        """
        return [self.single(index) for index in range(len(self))]

    def joined(self) -> "Views":
        """Return the views side by side, as one view.

        Returns
        -------
        Views
            Of length 1, holding a matrix of shape (n_samples, sum(dims)).
        """
        return self.single(0) if len(self) == 1 else self._derived("joined", lambda: [join(self)])

    def _derived(self, step: Hashable, compute: Callable[[], list[Matrix]]) -> "Views":
        key = (*self._key, step)
        return Views(self._cache.get(key, compute), self.present, self._cache, key)


def zero_absent(X: Matrix, has: Array) -> Matrix:
    """Return X with zeros for the samples that lack it. An array is changed in place."""
    if sparse.issparse(X):
        return sparse.diags_array(has.astype(float)) @ X
    X[~has] = 0
    return X


def mean_filled(X: Matrix, has: Array) -> Matrix:
    """Return a copy of X in which the samples that lack it have the mean of the others."""
    mean = X.sum(axis=0, dtype=float) / max(has.sum(), 1)  # the absent rows are zero
    if sparse.issparse(X):
        return X + sparse.csr_array(~has[:, None], dtype=float) @ sparse.csr_array(mean[None])
    return np.where(has[:, None], X, mean.astype(X.dtype))


def join(arrays: Sequence[Matrix]) -> Matrix:
    """Return matrices side by side.

    Parameters
    ----------
    arrays : sequence of array or sparse matrix of shape (n_samples, n_features_v)

    Returns
    -------
    array or sparse matrix of shape (n_samples, sum of n_features_v)
        Sparse if a part is, and the whole is mostly zero.
    """
    if not any(sparse.issparse(X) for X in arrays):
        return np.hstack(list(arrays))
    return _stored(sparse.hstack([sparse.csr_array(X) for X in arrays], format="csr"))


def cached(function: Callable[Concatenate[Views, P], T]) -> Callable[Concatenate[Views, P], T]:
    """Make a pure function of a `Views` keep its results in that `Views`' cache.

    Parameters
    ----------
    function : callable
        Takes a `Views`, and then hashable arguments.

    Returns
    -------
    callable
        With the same arguments. Its results are shared, and must not be changed.
    """

    @functools.wraps(function)
    def wrapper(views: Views, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (views._key, function, args, tuple(sorted(kwargs.items())))
        return views._cache.get(key, lambda: function(views, *args, **kwargs))

    return wrapper
