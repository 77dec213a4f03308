"""Coordinates for wide data. Centres are combinations of the samples, so n coordinates hold them and all distances."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.linalg import lapack, solve_triangular

from mvbench.arrays import Array, Matrix, dense
from mvbench.numerics.scaling import row_norms

MOST_SAMPLES = 4000
"""With more, factorising the inner products would take longer than most fits."""
_DEPENDENT = 1e-12
"""A sample lies in the span of others if less than this share of its squared length is outside it."""
_PER_NONZERO, _PER_FEATURE = 2, 30
"""What a stored entry and a feature of sparse data cost an iteration, in entries of dense data."""


def is_wide(X: Matrix) -> bool:
    """Tell whether an iteration is at least twice as fast in the coordinates of a `Span`."""
    n, d = X.shape
    cost = _PER_NONZERO * X.nnz + _PER_FEATURE * d if sparse.issparse(X) else n * d
    return bool(n <= MOST_SAMPLES and n < d and 2 * n * n <= cost)


@dataclass(frozen=True)
class Span:
    """The orthonormal basis L^-1 B of the samples' span. It is never formed, as it would be dense."""

    B: Matrix
    """(r, d): independent samples, scaled to length 1."""
    L: Array
    """(r, r): the Cholesky factor of BB'."""

    @classmethod
    def of(cls, X: Matrix, lengths: Array) -> tuple[Self, Array]:
        """Return the span of the rows of X, which have these lengths, and their (n, r) coordinates."""
        unit = sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ X
        factor, pivots, rank, _ = lapack.dpstrf(dense(unit @ unit.T), tol=_DEPENDENT, lower=True)
        L, order = np.tril(factor[:, :rank]), pivots - 1
        return cls(unit[order[:rank]], L[:rank]), lengths[:, None] * L[np.argsort(order)]

    def coordinates(self, V: Array) -> Array:
        """Return the (c, r) coordinates of points in the span."""
        return solve_triangular(self.L, self.B @ V.T, lower=True).T

    def points(self, coordinates: Array) -> Array:
        """Return the (c, d) points that have these coordinates."""
        return solve_triangular(self.L, coordinates.T, lower=True, trans="T").T @ self.B


def in_span(X: Matrix) -> Array:
    """Return at most n coordinates of each row, with the same inner products."""
    return Span.of(X, row_norms(X))[1] if abs(X).max() else np.zeros((X.shape[0], 1))
