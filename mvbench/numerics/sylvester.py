"""The Sylvester equation diag(a) Z + Z B = R for a symmetric B.

Given B's eigenpairs it is a division. Where B is c times a sparse graph Laplacian L, `SparseSylvester` does without
them: row i of Z solves (a_i I + c L) z = r_i, which conjugate gradients do in O(edges) per step. The preconditioner
is the diagonal plus an exact solve on L's smoothest modes: clusters give L small eigenvalues, which would otherwise
set the number of steps. Residuals are formed in float64; the corrections that remove them need fewer digits, and
are found in float32 (iterative refinement).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mvbench.arrays import Array, Sparse
from mvbench.numerics.device import Tensor
from mvbench.numerics.krylov import conjugate_gradients

BLOCK = 64
"""Rows solved together. A block stays in the CPU's cache, and stops as soon as its own rows are done."""
GAIN, GAIN_PER_CONDITION = 3e-7, 1e-8
"""The factor by which one correction is trusted to reduce the error: at best, and given the condition number."""
SINGLE_PRECISION_BELOW = 1e5
"""The condition number up to which corrections are found in float32."""
MAX_CORRECTIONS, MAX_STEPS = 4, 1000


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

    def solve(self, a: Array, c: float, R: Array, start: Array, tol: float) -> Array:
        """Return Z, with an estimated error ||diag(a)^1/2 (Z - exact)||_F of at most tol. Best with a sorted."""
        L, rough = c * self.L, self._scaled(c, a.min())
        blocks = [slice(first, first + BLOCK) for first in range(0, len(a), BLOCK)]
        Z = np.empty_like(R)
        for rows in blocks:
            X, B = start[rows].T.copy(), R[rows].T.copy()
            for _ in range(MAX_CORRECTIONS):
                residual = L @ X
                residual += a[rows] * X
                correction, done = rough._correct(a[rows], B - residual, tol / np.sqrt(len(blocks)))
                X += correction
                if done:
                    break
            Z[rows] = X.T
        return Z

    def _scaled(self, c: float, shift: float) -> "SparseSylvester":
        """Return c L in the precision of the corrections, with the modes that the diagonal serves badly."""
        degrees, values = c * self.degrees, c * self.values
        dtype = np.float32 if degrees.max() < SINGLE_PRECISION_BELOW * shift else np.float64
        slow = shift + values[:, 0] < (shift + degrees.mean()) / 2
        parts = (c * self.L, degrees, values[slow], self.modes[:, slow])
        return SparseSylvester(*(part.astype(dtype) for part in parts))

    def _correct(self, a: Array, residual: Array, tol: float) -> tuple[Array, bool]:
        """Solve L X + X diag(a) = residual by conjugate gradients. Also return whether tol was reached."""
        Q = self.modes
        a, R = a.astype(Q.dtype), residual.astype(Q.dtype)
        inverse_diagonal = 1 / (a + self.degrees)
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

        gain = max(GAIN, GAIN_PER_CONDITION * min(self.degrees.max() / a.min(), SINGLE_PRECISION_BELOW))
        steps = conjugate_gradients(apply, precondition, R.T)
        for step in range(MAX_STEPS):
            X, estimate = next(steps)
            error = float(np.sqrt(a @ np.einsum("ij,ij->i", estimate, estimate)))
            if step == 0:
                goal = max(tol, gain * error)
            if error <= goal:
                return (X + estimate).T, goal == tol
        return X.T, False
