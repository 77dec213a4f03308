"""The top eigenvectors of A + BB', for one degree-normalised graph A and a succession of thin B."""

import warnings

import numpy as np
from scipy import linalg
from sklearn.exceptions import ConvergenceWarning

from mvbench.arrays import Array, Matrix
from mvbench.numerics.constants import TINY

TOLERANCE = 1e-8
"""The residual, relative to the norm of A + BB'."""
MAX_STEPS = 1000


class UpdatedEigenproblem:
    """A block Davidson solver for A = SWS, with S diagonal, which keeps its search space from one B to the next.

    The space V is held with AV and V'AV, so A multiplies each direction only once, a block at a time.
    Unlike Lanczos from a single vector, it finds repeated eigenvalues.
    """

    def __init__(self, W: Matrix, scale: Array, start: Array) -> None:
        """Prepare to find as many eigenvectors as ``start`` has columns; ``scale`` is the diagonal of S."""
        n, self.k = start.shape
        self.W, self.scale = W, scale
        self.V, self.AV, self.VAV = np.empty((0, n)), np.empty((0, n)), np.empty((0, 0))  # vectors in rows
        self._extend(start.T)

    def top(self, B: Array) -> tuple[Array, Array]:
        """Return the largest eigenvalues of A + BB', descending, and their eigenvectors as columns."""
        k = self.k
        strengths, directions = np.linalg.eigh(B.T @ B)
        tolerance = TOLERANCE * (1 + strengths[-1])
        for step in range(MAX_STEPS):
            VB = self.V @ B
            values, ritz = linalg.eigh(self.VAV + VB @ VB.T, driver="evd", check_finite=False)
            values, ritz = values[: -k - 1 : -1], ritz.T[::-1].copy()
            U = ritz[:k] @ self.V
            residuals = ritz[:k] @ self.AV + ritz[:k] @ VB @ B.T - values[:, None] * U
            if len(ritz) > max(5 * k, 80):  # restart from the best Ritz vectors
                kept = ritz[: max(2 * k, 30)]
                self.V, self.AV, self.VAV = kept @ self.V, kept @ self.AV, kept @ self.VAV @ kept.T
            search = residuals[np.linalg.norm(residuals, axis=1) > tolerance]
            if step == 0:  # residuals cannot lead out of an invariant subspace
                search = np.vstack([search, (B @ directions[:, -k:]).T])
            if not len(search) or not self._extend(search):
                break
        else:
            warnings.warn(
                f"{k} eigenvectors did not converge in {MAX_STEPS} steps", ConvergenceWarning, stacklevel=2
            )
        return values, U.T

    def _extend(self, R: Array) -> int:
        """Add to the space what is new in the rows of R, and return the number of directions gained."""
        R = R / np.maximum(np.linalg.norm(R, axis=1, keepdims=True), TINY)
        # The first pass drops what is rounding error. The second removes the errors of the first, and drops a
        # direction that loses half its length to that.
        for least in (1e-12, 0.25):
            R = R - R @ self.V.T @ self.V
            squares, directions = np.linalg.eigh(R @ R.T)
            new = squares > least
            R = (directions[:, new] / np.sqrt(squares[new])).T @ R
        AR = (self.W @ (R * self.scale).T).T * self.scale
        side = self.V @ AR.T
        self.VAV = np.block([[self.VAV, side], [side.T, R @ AR.T]])
        self.V, self.AV = np.vstack([self.V, R]), np.vstack([self.AV, AR])
        return len(R)
