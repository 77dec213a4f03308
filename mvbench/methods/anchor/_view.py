"""A view as the anchor solvers use it: only through its products with thin matrices."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix, row_blocks
from mvbench.numerics.scaling import sq_row_norms


@dataclass(frozen=True)
class View:
    """The matrix X = factor (stored - offset), with zeros in the rows of absent samples. It is never formed.

    So a sparse view stays sparse, and one in single precision is not copied. Sums over samples are in float64.
    """

    stored: Matrix
    """(n, d), and zero in the rows of absent samples."""
    present: Array | None = None
    offset: Array | None = None
    factor: float = 1.0

    def add_product(self, P: Array, B: Array) -> None:
        """Add X P to B."""
        X = self.stored
        P = (self.factor * P).astype(X.dtype, copy=False)
        if sparse.issparse(X):
            B += X @ P
        else:
            for rows in row_blocks(*X.shape):
                B[rows] += X[rows] @ P
        if self.offset is not None:
            B -= self.observed(np.broadcast_to(self.offset @ P, B.shape))

    def transposed_times(self, Z: Array) -> Array:
        """Return X'Z. A short Z counts as if rows of zeros followed."""
        X = self.stored
        if sparse.issparse(X):
            G = (X if len(Z) == X.shape[0] else X[: len(Z)]).T @ Z
        else:
            G = np.zeros((X.shape[1], Z.shape[1]))
            for rows in row_blocks(len(Z), X.shape[1]):
                G += X[rows].T @ Z[rows].astype(X.dtype, copy=False)
        if self.offset is not None:
            G -= np.outer(self.offset, self.observed(Z).sum(axis=0))
        return self.factor * G

    def observed(self, Z: Array) -> Array:
        """Return Z with zeros in the rows of absent samples."""
        return Z if self.present is None else Z * self.present[: len(Z), None]

    def sq_norm(self) -> float:
        """Return the sum of the squares of X."""
        total = sq_row_norms(self.stored).sum(dtype=float)
        if self.offset is not None:
            count = self.stored.shape[0] if self.present is None else self.present.sum()
            total += self.offset @ (count * self.offset - 2 * self.stored.sum(axis=0))
        return float(self.factor**2 * total)
