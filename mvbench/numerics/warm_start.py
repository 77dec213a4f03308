"""Refine good guesses at the top eigenvectors of a large graph, where a wide gap separates them from the rest.

Lanczos iteration starts from one vector, so it finds k eigenvectors anew however good the guesses are. A block
method needs a few steps. But it is slow without a gap, and cannot see an eigenvector that the guesses lack, so a
short Lanczos run on their complement first shows that nothing there comes near them.
"""

import warnings

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lobpcg

from mvbench.arrays import Array, Sparse
from mvbench.numerics import lanczos
from mvbench.numerics.constants import EPS

_FIRST_PROBE, _LONGEST_PROBE = 22, 80
"""Lanczos steps. A gap that needs more is too narrow for the block method."""
_MISSED = 1e-2
"""A bound on the chance that the probe overlooks an eigenvalue that is as large as the least of the guesses."""
_MAX_STEPS = 25
_SINGLE_TOL, _SINGLE_RANGE = 1e-5, (1e-6, 1e6)
"""Single precision serves down to this tolerance, for a matrix whose norm is in this range."""


def refine(A: Sparse, k: int, known: Array, start: Array, tol: float) -> lanczos.Ritz | None:
    """Return the k largest pairs after the ``known`` top eigenvectors, or None if the start does not give them."""
    X = start - known.T @ (known @ start)
    squares, directions = np.linalg.eigh(X.T @ X)
    if len(squares) < k or squares[-k] <= EPS**0.5 * squares[-1]:
        return None
    X = X @ (directions[:, -k:] / np.sqrt(squares[-k:]))
    top, diagonal = known[0] @ (A @ known[0]), A.diagonal()
    if tol >= _SINGLE_TOL and _SINGLE_RANGE[0] < np.abs(diagonal - top).max() < _SINGLE_RANGE[1]:
        A = sparse.csr_array((A.data.astype(np.float32), A.indices, A.indptr), A.shape)
    X = X.astype(A.dtype)
    least = np.linalg.eigvalsh(X.T @ (A @ X))[0]
    if (found := _gap(A, np.vstack([known, X.T]), least)) is None:
        return None
    gap, scale = found
    jacobi = (1 / np.maximum(top - diagonal, gap)).astype(A.dtype)[:, None]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # the residuals are checked below
        values, X, residuals = lobpcg(
            A,
            X,
            M=lambda R: jacobi * R,
            Y=known.T.astype(A.dtype),
            tol=tol * scale,
            maxiter=_MAX_STEPS,
            retResidualNormsHistory=True,
        )
    if np.max(residuals[-1]) > tol * scale:
        return None
    X = X - known.T @ (known @ X)
    return lanczos.Ritz(
        values.astype(float), np.linalg.inv(np.linalg.cholesky(X.T @ X)) @ X.T, len(residuals), True, scale
    )


def _gap(A: Sparse, guesses: Array, least: float) -> tuple[float, float] | None:
    """Return how far A stays below ``least`` outside the guesses, and its norm; or None if that is in doubt."""
    steps = _FIRST_PROBE
    while steps <= _LONGEST_PROBE:
        beyond, scale = lanczos.probe(lambda v: A @ v.astype(A.dtype), guesses, steps)
        if (gap := least - beyond) <= 0:
            break
        # The steps that find an eigenvalue across this gap (Kuczynski and Wozniakowski, 1992)
        needed = (np.log(1.648 * np.sqrt(A.shape[0]) / _MISSED) * np.sqrt(scale / gap) + 1) / 2
        if needed <= steps:
            return gap, scale
        steps = 2 * int(0.55 * needed + 1)
    return None
