"""The samples that k-means works on: matrices side by side, which are never joined."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix, dense, row_blocks
from mvbench.numerics.scaling import sq_row_norms

Rows: TypeAlias = slice | Array

_COPY_UP_TO = 2**25
"""A float64 array of up to so many values gets a centred float32 copy, whose products take half the time."""
_SINGLE_RANGE = 1e24
"""Single precision is safe for squared lengths within this factor of 1."""


class Points:
    """The rows of dense or sparse matrices side by side, measured from `origin`.

    The origin is the mean in the columns of dense matrices, which avoids cancellation, and 0 in the others.
    Centres are measured from it too. ``spherical`` points are compared by inner products, and their origin is 0.
    Without ``quick``, all scores are exact and nothing is copied.
    """

    def __init__(self, parts: Sequence[Matrix], *, spherical: bool = False, quick: bool = True) -> None:
        self.parts, self.spherical = list(parts), spherical
        ends = np.cumsum([0, *(X.shape[1] for X in parts)]).tolist()
        self.n, self.d = parts[0].shape[0], ends[-1]
        self.columns = [slice(*pair) for pair in pairwise(ends)]
        self.origin = np.zeros(self.d)
        for X, columns in zip(parts, self.columns):
            if not (spherical or sparse.issparse(X)):
                self.origin[columns] = X.mean(axis=0, dtype=float)
        self.width = max(sum(X.size for X in parts) // self.n, 1)  # the values stored for a row
        self.sq_norms = np.empty(self.n)
        for rows in row_blocks(self.n, self.width, entries=2**16):
            self.sq_norms[rows] = sum(map(sq_row_norms, self.take(rows)))
        self.total = float(self.sq_norms.sum())

        # Quick scores come from these matrices, in which the origin lies at `_offset`.
        self._quick, self._offset = list(parts), self.origin.copy()
        self._has_quick = quick and 1 / _SINGLE_RANGE < self.sq_norms.max() < _SINGLE_RANGE
        for v, (X, columns) in enumerate(zip(parts, self.columns)):
            if self._has_quick and not sparse.issparse(X) and X.dtype != np.float32 and X.size <= _COPY_UP_TO:
                self._quick[v] = np.subtract(X, self.origin[columns], out=np.empty(X.shape, np.float32))
                self._offset[columns] = 0
        single = self._has_quick and any(X.dtype == np.float32 for X in self._quick)
        self.dtype: np.dtype = np.dtype(np.float32 if single else float)
        self.offset_norm = float(np.linalg.norm(self._offset))

    def take(self, rows: Rows) -> list[Matrix]:
        """Return some rows of each matrix, in float64."""
        return [
            X[rows].astype(float, copy=False) if sparse.issparse(X) else _rows(X, rows) - self.origin[columns]
            for X, columns in zip(self.parts, self.columns)
        ]

    def at(self, indices: Array) -> Array:
        """Return the samples at an array of indices as centres, along a further axis."""
        return np.hstack([dense(X) for X in self.take(indices.ravel())]).reshape(*indices.shape, self.d)

    def scorer(self, centers: Array, *, exact: bool) -> Callable[[Rows], Array]:
        """Return a function from rows to their scores, of shape (starts, k, rows), for (starts, k, d) centres.

        A score is the squared distance less the row's squared length, or -2 times the inner product if the
        points are spherical. It is computed in float64 if ``exact``, and else in `dtype`.
        """
        exact = exact or not self._has_quick
        factors, bias = self._linear_form(centers.reshape(-1, self.d), exact)

        def scores(rows: Rows) -> Array:
            blocks = self._blocks(rows, exact)
            total = np.ascontiguousarray(factors[0] @ blocks[0].T, bias.dtype)
            for W, block in zip(factors[1:], blocks[1:]):
                total += W @ block.T
            total += bias[:, None]
            return total.reshape(*centers.shape[:2], -1)

        return scores

    def pair_scores(self, centers: Array, columns: Array, rows: Array) -> Array:
        """Return the score of each of some rows against one of (k, d) centres, in `dtype`. The rows are dense."""
        exact = not self._has_quick
        factors, bias = self._linear_form(centers, exact)
        scores = bias[columns]
        for pairs in row_blocks(len(rows), self.d, entries=2**16):
            for W, block in zip(factors, self._blocks(rows[pairs], exact)):
                scores[pairs] += np.vecdot(W.take(columns[pairs], axis=0), block)
        return scores

    def _blocks(self, rows: Rows, exact: bool) -> list[Matrix]:
        return self.take(rows) if exact else [_rows(X, rows) for X in self._quick]

    def _linear_form(self, C: Array, exact: bool) -> tuple[list[Array], Array]:
        """Return the factor of each of the `_blocks`, and the constant, that give the scores against C."""
        bias = np.zeros(len(C)) if self.spherical else sq_row_norms(C)
        factors = [
            np.multiply(C[:, columns], -2, dtype=float if exact else X.dtype, order=_order(X))
            for X, columns in zip(self._quick, self.columns)
        ]
        return factors, bias if exact else (bias + 2 * (C @ self._offset)).astype(self.dtype)


def copied_bytes(n: int, dims: Sequence[int]) -> int:
    """Return the most memory that the copies inside `Points` take."""
    return sum(4 * n * d for d in dims if n * d <= _COPY_UP_TO)


def _rows(X: Matrix, rows: Rows) -> Matrix:
    """Return ``X[rows]``, by the faster `take` where it applies."""
    gather = isinstance(X, np.ndarray) and X.flags.c_contiguous and not isinstance(rows, slice)
    return X.take(rows, axis=0) if gather else X[rows]


def _order(X: Matrix) -> Literal["C", "F"]:
    """Return the layout of W in which ``W @ X.T`` does not copy it."""
    return "F" if sparse.issparse(X) else "C"
