"""The scalings that a method's `scaling` parameter names. None depends on the unit, or erases a view that varies."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse
from sklearn.utils.sparsefuncs import mean_variance_axis

from mvbench.arrays import Array, Matrix, dense, row_blocks
from mvbench.numerics.line import Line, with_degrees
from mvbench.numerics.units import EXTREME, Extent, common_magnitude, divide_columns, extreme_exponents

Scaling = Literal["none", "unit", "zscore", "minmax"]
"""Nothing; samples of length 1; features of mean 0 and variance 1; features from 0 to 1."""


def sq_row_norms(X: Matrix) -> Array:
    """Return the squared Euclidean length of each row."""
    return X.multiply(X).sum(axis=1) if sparse.issparse(X) else np.einsum("ij,ij->i", X, X)


def row_norms(X: Matrix) -> Array:
    """Return the Euclidean length of each row."""
    return np.sqrt(sq_row_norms(X))


def total_variance(X: Matrix) -> float:
    """Return the sum of the variances of the columns, without making a sparse X dense."""
    return max(np.mean(row_norms(X) ** 2) - np.sum(X.mean(axis=0) ** 2), 0)


def unit_rows(X: Matrix) -> Matrix:
    """Return X with rows of length 1; rows of zeros stay as they are."""
    return _divide_rows(X, row_norms(X))


def _divide_rows(X: Matrix, norms: Array) -> Matrix:
    norms = np.where(norms == 0, 1, norms)
    if sparse.issparse(X):
        return sparse.csr_array((X.data / np.repeat(norms, np.diff(X.indptr)), X.indices, X.indptr), X.shape)
    return X / norms[:, None]


class Scaler:
    """A scaling fitted to one view, so that new samples can be treated alike. This base changes nothing."""

    @staticmethod
    def fit(name: Scaling, X: Matrix, *, view: int = 0, keep_sparse: bool = False) -> "Scaler":
        """Fit a scaling.

        Parameters
        ----------
        name : {"none", "unit", "zscore", "minmax"}
        X : array or sparse matrix of shape (n_samples, n_features)
        view : int
            The view's number, for error messages.
        keep_sparse : bool
            Subtract nothing from a sparse X, which leaves its zeros and gives the same distances.

        Returns
        -------
        Scaler

        Raises
        ------
        InputError
            If unit length would lose a feature beside a vastly larger one.
        """
        if name == "none":
            return Scaler()
        if name != "unit":
            return _FeatureScaler.of(name, X if keep_sparse else dense(X))
        if X.shape[0] == 0:  # no sample has the view
            return _SampleScaler()
        extent = Extent.of(X)
        if line := Line.through(X, extent):
            return _LineScaler(line)
        common_magnitude({view: extent})
        return _SampleScaler()

    def apply(self, X: Matrix) -> Matrix:
        """Return the samples X, scaled."""
        return X

    def undo(self, points: Array) -> Array:
        """Return scaled points in the features' own units. A length that was divided away stays lost."""
        return points


def fit_scalers(name: Scaling, views: Mapping[int, Matrix], *, keep_sparse: bool = False) -> list[Scaler]:
    """Return `Scaler.fit` for each of the views that are used together, given by their numbers."""
    scalers = [Scaler.fit(name, X, view=v, keep_sparse=keep_sparse) for v, X in views.items()]
    lines = with_degrees([scaler.line if isinstance(scaler, _LineScaler) else None for scaler in scalers])
    return [_LineScaler(line) if line else scaler for line, scaler in zip(lines, scalers)]


def apply_in_blocks(scaler: Scaler, X: Matrix, *, single: bool = False) -> Matrix:
    """Return a scaled copy of X. An array is scaled in float64, and held in its own precision or in single."""
    if sparse.issparse(X):
        return scaler.apply(X)
    width = scaler.apply(X[:1].astype(float)).shape[1]
    scaled = np.empty((len(X), width), np.float32 if single else X.dtype)
    for rows in row_blocks(len(X), X.shape[1], entries=2**16):
        scaled[rows] = scaler.apply(X[rows].astype(float, copy=False))
    return scaled


def _mean_and_deviation(X: Array) -> tuple[Array, Array]:
    """Return the mean and the standard deviation of each column in float64, without a copy of X."""
    mean = X.mean(axis=0, dtype=float)
    squares = sum(np.square(X[rows] - mean).sum(axis=0) for rows in row_blocks(*X.shape))
    return mean, np.sqrt(squares / len(X))


class _SampleScaler(Scaler):
    """Gives every sample length 1."""

    def apply(self, X: Matrix) -> Matrix:
        with np.errstate(over="ignore"):
            norms = row_norms(X)
        suspects = np.flatnonzero((norms < 1 / EXTREME) | (norms > EXTREME))  # a zero may be an underflow
        if not (len(suspects) and abs(X[suspects]).max()):
            return _divide_rows(X, norms)
        exponents = extreme_exponents(Extent.of(X.T).magnitudes)
        X = divide_columns(X.T, exponents).T
        return unit_rows(sparse.csr_array(X) if sparse.issparse(X) else X)


@dataclass(frozen=True)
class _LineScaler(Scaler):
    """Gives length 1 to samples that lie on one line, without making them equal."""

    line: Line

    def apply(self, X: Matrix) -> Matrix:
        return self.line.bend(X)

    def undo(self, points: Array) -> Array:
        return self.line.straighten(points)


@dataclass(frozen=True)
class _FeatureScaler(Scaler):
    """Maps each feature x to (x / 2^exponent - offset) / spread. Without offsets, sparse stays sparse."""

    exponents: Array
    offset: Array | None
    spread: Array

    @classmethod
    def of(cls, name: Scaling, X: Matrix) -> "_FeatureScaler":
        extent = Extent.of(X)
        exponents = extreme_exponents(extent.magnitudes)
        X, (low, high) = divide_columns(X, exponents), np.ldexp(extent, -exponents)
        if sparse.issparse(X):
            spread = np.sqrt(mean_variance_axis(X, axis=0)[1]) if name == "zscore" else high - low
            return cls(exponents, None, np.where(extent.varies, spread, 1))
        offset, spread = _mean_and_deviation(X) if name == "zscore" else (low, high - low)
        # A constant feature becomes 0, which is the same as dropping it.
        return cls(exponents, np.where(extent.varies, offset, low), np.where(extent.varies, spread, 1))

    def apply(self, X: Matrix) -> Matrix:
        X = divide_columns(X, self.exponents)
        if self.offset is not None:
            return (dense(X) - self.offset) / self.spread
        return sparse.csr_array(X / self.spread) if sparse.issparse(X) else X / self.spread

    def undo(self, points: Array) -> Array:
        offset = 0 if self.offset is None else self.offset
        return divide_columns(points * self.spread + offset, -self.exponents)
