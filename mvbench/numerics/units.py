"""Features in extreme units, whose squares would overflow or vanish.

Where a result does not depend on the unit, such features are divided by a power of two, which is exact. Features
in ordinary units are never touched.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix, dense
from mvbench.errors import InputError

EXTREME = 1e50
"""A magnitude is extreme above this, or below its reciprocal. Between them, even fourth powers can be summed."""
_FOLD = 128
"""So many short rows are reduced as one long row."""


class Extent(NamedTuple):
    """The least and the greatest value of each feature, both of shape (n_features,)."""

    low: Array
    high: Array

    @classmethod
    def of(cls, X: Matrix) -> "Extent":
        """Measure the columns of X, in float64."""
        return cls(_reduce(np.minimum, X).astype(float), _reduce(np.maximum, X).astype(float))

    @property
    def varies(self) -> Array:
        """Whether each feature takes more than one value."""
        return self.low < self.high

    @property
    def magnitudes(self) -> Array:
        """The largest absolute value of each feature."""
        return np.maximum(self.high, -self.low)


def _reduce(extreme: np.ufunc, X: Matrix) -> Array:
    """Return the minimum or maximum of each column. The built-in ways are slow on sparse or narrow matrices."""
    n, d = X.shape
    if sparse.issparse(X):
        X, result = sparse.csr_array(X), np.zeros(d)
        full = np.bincount(X.indices, minlength=d) == n
        result[full] = dense(X[:1]).ravel()[full]  # only these columns lack a zero
        extreme.at(result, X.indices, X.data)
        return result
    if 0 < d < _FOLD < n and X.flags.c_contiguous:
        folded = extreme.reduce(X[: n - n % _FOLD].reshape(-1, _FOLD * d), axis=0)
        X = np.vstack([folded.reshape(_FOLD, d), X[n - n % _FOLD :]])
    return extreme.reduce(X, axis=0)


def extreme_exponents(magnitudes: Array | float) -> Array:
    """Return floor(log2) of each extreme magnitude, and 0 for an ordinary one or a zero."""
    ordinary = (magnitudes >= 1 / EXTREME) & (magnitudes <= EXTREME)
    return np.where(ordinary | (magnitudes == 0), 0, np.frexp(magnitudes)[1] - 1)


def divide_columns(X: Matrix, exponents: Array) -> Matrix:
    """Return X / 2^exponents, given an exponent for each column or one for all. If all are 0, return X itself."""
    if not exponents.any():
        return X
    if not sparse.issparse(X):
        return np.ldexp(X, -exponents)
    X = sparse.csr_array(X)
    data = np.ldexp(X.data, -np.broadcast_to(exponents, X.shape[1])[X.indices])
    return sparse.csr_array((data, X.indices, X.indptr), X.shape)


def common_magnitude(extents: Mapping[int, Extent]) -> float:
    """Return the largest absolute value among features that are to be measured in one unit.

    Parameters
    ----------
    extents : mapping
        The `Extent` of each view, by the view's number.

    Raises
    ------
    InputError
        If a feature that varies is more than `EXTREME` times smaller than that value, as it would be lost.
    """
    top = max(extents, key=lambda view: extents[view].magnitudes.max())
    largest = extents[top].magnitudes
    for view, extent in extents.items():
        lost = extent.varies & (extent.magnitudes < largest.max() / EXTREME)
        if lost.any():
            raise InputError(
                f"feature {lost.argmax()} of view {view} reaches only {extent.magnitudes[lost][0]:.1e}, and would "
                f"be lost beside feature {largest.argmax()} of view {top}, which reaches {largest.max():.1e} "
                "(all counted from 0); convert them to like units, or set scaling=zscore"
            )
    return float(largest.max())
