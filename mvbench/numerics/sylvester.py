"""The Sylvester equation diag(a) Z + Z B = R for a symmetric B.

Given B's eigenpairs it is a division. Where B is c times a sparse graph Laplacian L, `SparseSylvester` does without
them: row i of Z solves (a_i I + c L) z = r_i, which conjugate gradients do in O(edges) per step. The preconditioner
is the diagonal plus an exact solve on L's smoothest modes: clusters give L small eigenvalues, which would otherwise
set the number of steps.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mvbench.arrays import Array, Sparse
from mvbench.numerics.device import Tensor
from mvbench.numerics.krylov import conjugate_gradients
from mvbench.numerics.precision import is_single, with_precision

BLOCK = 64
"""Rows solved together. A block stays in the CPU's cache, and stops as soon as its own rows are done."""
SINGLE_PRECISION_BELOW = 1e5
"""The condition number up to which single precision serves."""
MAX_STEPS = 1000


def solve_diagonalized(a: Tensor, R: Tensor, b: Tensor, Q: Tensor) -> Tensor:
    """Return Z on any device, where (b, Q) are the eigenpairs of B."""
    return (R @ Q / (a[:, None] + b)) @ Q.T


@dataclass(frozen=True)
class SparseSylvester:
    """A Laplacian with its diagonal, and approximations to its smallest eigenpairs."""

    L: Sparse
    degrees: Array
    values: Array
    modes: Array

    @classmethod
    def of(cls, L: Sparse, span: Array) -> Self:
        """Prepare for L, given orthonormal columns that roughly span its bottom eigenvectors."""
        values, turn = np.linalg.eigh(span.T @ (L @ span))
        return cls(L, L.diagonal()[:, None], values.clip(0)[:, None], span @ turn)

    def solve(self, a: Array, c: float, R: Array, Z: Array, guess: Array, tol: float) -> Array:
        """Return the change X with diag(a) X + c (Z + X) L = R, in R's precision. Best with a sorted.

        Its estimated error ||diag(a)^1/2 (X - exact)||_F is at most tol.
        """
        blocks = [slice(first, first + BLOCK) for first in range(0, len(a), BLOCK)]
        system, change = self._scaled(c, float(a.min()), is_single(R)), np.empty_like(R)
        dtype = system.modes.dtype
        for rows in blocks:
            residual = np.ascontiguousarray((R[rows] - a[rows, None] * guess[rows]).T, dtype=dtype)
            residual -= system.L @ np.ascontiguousarray((Z[rows] + guess[rows]).T, dtype=dtype)
            correction = system._solved(a[rows].astype(dtype), residual, tol / len(blocks) ** 0.5)
            np.add(guess[rows], correction, out=change[rows])
        return change

    def _scaled(self, c: float, shift: float, single: bool) -> "SparseSylvester":
        """Return c L in the precision of the solve, with the modes that the diagonal serves badly."""
        degrees, values = c * self.degrees, c * self.values
        single = single and degrees.max() < SINGLE_PRECISION_BELOW * shift
        slow = shift + values[:, 0] < (shift + degrees.mean()) / 2
        parts = (c * self.L, degrees, values[slow], self.modes[:, slow])
        return SparseSylvester(*(with_precision(part, single) for part in parts))

    def _solved(self, a: Array, B: Array, tol: float) -> Array:
        """Return X^T, where L X + X diag(a) = B. B is overwritten."""
        Q, inverse_diagonal = self.modes, 1 / (a + self.degrees)
        boost = 1 / (a + self.values) - 1 / (a + self.degrees.mean())

        # The systems are rows, but samples stay the slow axis in memory, as the sparse product needs.
        def apply(P: Array) -> Array:
            image = self.L @ P.T
            image += a * P.T
            return image.T

        def precondition(R: Array) -> Array:
            estimate = R.T * inverse_diagonal
            if Q.size:
                estimate += Q @ (boost * (Q.T @ R.T))
            return estimate.T

        steps = conjugate_gradients(apply, precondition, B.T)
        for _ in range(MAX_STEPS):
            X, error = next(steps)
            if a @ np.einsum("ij,ij->i", error, error) <= tol**2:
                break
        X += error
        return X
