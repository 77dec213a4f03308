"""A few extreme eigenpairs of a symmetric array, sparse matrix or operator. The results are deterministic."""

import warnings

import numpy as np
from scipy import linalg, sparse
from scipy.linalg.blas import dsymv
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee
from scipy.sparse.linalg import splu
from sklearn.exceptions import ConvergenceWarning

from mvbench.arrays import Array, Matrix, Sparse, dense
from mvbench.numerics import lanczos
from mvbench.numerics.ties import first_largest
from mvbench.numerics.warm_start import refine

_DIRECT_BELOW, _DIRECT_PER_VECTOR = 260, 8
"""Below this order, in all or for each wanted vector, LAPACK is faster than iterating."""
_LARGE = 5000
"""Above this order a dense decomposition is no fallback, and the default tolerance is looser."""
_REFINE_ABOVE = 20_000
"""Above this order a sparse matrix outgrows the CPU's cache, and refining a start as a block saves much time."""
_TOL, _LARGE_TOL, _INVERSE_TOL = 1e-10, 1e-5, 1e-12
"""Relative residuals. That of an inverse is measured against its far larger norm."""
_TIED = 1e-11
"""Eigenvalues that differ by less than this share of the largest entry are equal."""
_SHIFT = 1e-7
"""The share of the norm by which a shift passes the top eigenvalue, so that the shifted matrix is definite."""
_MAX_STEPS = 20_000


def fix_signs(vectors: Array) -> Array:
    """Flip each column so that its first entry of largest magnitude is positive."""
    largest = vectors[first_largest(np.abs(vectors), axis=0), np.arange(vectors.shape[1])]
    return np.ascontiguousarray(vectors * np.where(largest < 0, -1, 1))


def components(W: Sparse) -> tuple[int, Array]:
    """Return the number of connected components of a symmetric W, and each sample's component."""
    # Asking for strong components spares a transposition, but does not number them by their first sample.
    count, labels = connected_components(W if W.data.all() else W != 0, connection="strong")
    return count, np.argsort(np.argsort(np.unique(labels, return_index=True)[1]))[labels]


def top_eigenpairs(
    A: Matrix, k: int, start: Array | None = None, *, perron: Array | None = None, tol: float | None = None
) -> tuple[Array, Array]:
    """Return the k largest eigenvalues, descending, and their eigenvectors as columns under `fix_signs`.

    Parameters
    ----------
    A : array, sparse matrix or LinearOperator
    start : array of shape (n, r), optional
        Vectors near the wanted ones.
    perron : array of shape (n,), optional
        For a sparse A, a positive eigenvector of the largest eigenvalue: ones for minus a Laplacian, the
        roots of the degrees for a normalised graph. Its pieces on the components are eigenvectors too, and
        cost nothing. If there are more than k, those of the largest components are returned.
    tol : float, optional
        The residual, relative to the norm of A. By default 1e-10, or 1e-5 above 5,000 samples.
    """
    n = A.shape[0]
    k, tol = min(k, n), tol or (_TOL if n <= _LARGE else _LARGE_TOL)
    if sparse.issparse(A):
        values, vectors = _by_component(sparse.csr_array(A, dtype=float), k, start, perron, tol)
    else:
        values, vectors = _solve(A, k, np.empty((0, n)), start, tol)
    return values, fix_signs(vectors.T)


def bottom_eigenpairs(A: Matrix, k: int, start: Array | None = None) -> tuple[Array, Array]:
    """Return the k smallest eigenvalues, ascending, and their eigenvectors."""
    values, vectors = top_eigenpairs(-A, k, start)
    return -values, vectors


def _by_component(
    A: Sparse, k: int, start: Array | None, perron: Array | None, tol: float
) -> tuple[Array, Array]:
    """Return the k largest pairs of a sparse A, vectors in rows, using its connected components.

    A Laplacian or a normalised graph has its top eigenvalue once for each component, so those pairs are taken
    directly. For the others, LAPACK solves each small component, and one iteration all the large ones.
    """
    n = A.shape[0]
    count, labels = components(A)
    if count == 1 and perron is None:
        return _solve(A, k, np.empty((0, n)), start, tol)
    sizes = np.bincount(labels)
    members = np.split(np.argsort(labels, kind="stable"), np.cumsum(sizes)[:-1])
    if perron is None:
        perron = np.ones(n)
        for rows in (rows for rows in members if len(rows) > 1):
            perron[rows] = _solve(_block(A, rows), 1, np.empty((0, len(rows))), None, tol)[1][0]
    perron = perron / np.sqrt(np.bincount(labels, perron**2))[labels]
    tops = np.bincount(labels, perron * (A @ perron))
    tied = np.flatnonzero(tops >= tops.max() - _TIED * np.abs(A.data).max(initial=0))
    leading = np.sort(tied[np.argsort(-sizes[tied], kind="stable")][:k])
    known = perron * (labels == leading[:, None])
    if (missing := k - len(leading)) == 0:
        return tops[leading], known

    small = sizes < max(_DIRECT_BELOW, 4 * missing)
    parts = [members[i] for i in np.flatnonzero(small)] + [np.flatnonzero(~small[labels])]
    found = []
    for rows in parts:
        inside = known[:, rows][known[:, rows].any(axis=1)]
        if (wanted := min(missing, len(rows) - len(inside))) > 0:
            pairs = _solve(_block(A, rows), wanted, inside, None if start is None else start[rows], tol)
            found += [(value, rows, vector) for value, vector in zip(*pairs)]
    found = sorted(found, key=lambda pair: -pair[0])[:missing]
    vectors = np.zeros((missing, n))
    for row, (_, rows, vector) in zip(vectors, found):
        row[rows] = vector
    return np.append(tops[leading], [pair[0] for pair in found]), np.vstack([known, vectors])


def _block(A: Sparse, rows: Array) -> Sparse:
    return A if len(rows) == A.shape[0] else A[rows][:, rows]


def _is_small(n: int, k: int, known: Array) -> bool:
    """Tell whether LAPACK is the faster way to k further pairs of order n."""
    return n < max(_DIRECT_BELOW, _DIRECT_PER_VECTOR * k, 4 * len(known))


def _solve(A: Matrix, k: int, known: Array, start: Array | None, tol: float) -> tuple[Array, Array]:
    """Return the k largest pairs, vectors in rows, after the ``known`` eigenvectors of the largest eigenvalue."""
    n = A.shape[0]
    is_array = isinstance(A, np.ndarray)
    if _is_small(n, k, known):
        return _direct(A, k, known)
    if is_array:
        A = np.asfortranarray(A if A.flags.f_contiguous else A.T, dtype=float)
        ritz = lanczos.largest(lambda v: dsymv(1, A, v), k, known, start, tol, n // 2)
    elif sparse.issparse(A) and len(known):
        refined = refine(A, k, known, start, tol) if start is not None and n > _REFINE_ABOVE else None
        ritz = refined or _with_inversion(A, k, known, start, tol)
    else:
        ritz = lanczos.largest(A.__matmul__, k, known, start, tol, 2 * n if n <= _LARGE else _MAX_STEPS)
    if not ritz.converged:
        if is_array or n <= _LARGE:
            return _direct(A, k, known)
        warnings.warn(f"{k} eigenvectors of order {n} did not converge", ConvergenceWarning, stacklevel=2)
    return ritz.values, ritz.vectors


def _direct(A: Matrix, k: int, known: Array) -> tuple[Array, Array]:
    """Do the same with LAPACK, after shifting the known eigenvalues below all others."""
    n = A.shape[0]
    A = np.asarray(
        dense(A) if sparse.issparse(A) or isinstance(A, np.ndarray) else A @ np.eye(n), dtype=float
    )
    if len(known):
        A = A - (3 * np.abs(A).sum(axis=1).max() * known.T) @ known
    values = np.empty(0)
    if _DIRECT_PER_VECTOR * k < n:
        values, vectors = linalg.eigh(A, subset_by_index=(n - k, n - 1), driver="evx")
    if len(values) < k:  # LAPACK's search for a subset can come back short inside a cluster of eigenvalues
        values, vectors = np.linalg.eigh(A)
    return values[::-1][:k], vectors.T[::-1][:k]


def _with_inversion(A: Sparse, k: int, known: Array, start: Array | None, tol: float) -> lanczos.Ritz:
    """Iterate on A, or on the inverse of a shifted A once the factorisation is the cheaper way.

    Graphs of curves and surfaces have tiny gaps but sparse factors; graphs in many dimensions, the reverse.
    """
    n = A.shape[0]
    usual_steps = 300 + 10 * k
    ritz = lanczos.largest(A.__matmul__, k, known, start, tol, usual_steps)
    if ritz.converged:
        return ritz
    position = np.argsort(reverse_cuthill_mckee(A, symmetric_mode=True))
    identity = sparse.eye_array(n, format="csr")
    shifted = (known[0] @ (A @ known[0]) + _SHIFT * ritz.scale) * identity - A
    # A banded factorisation costs the sum of its squared row widths. Express that in Lanczos steps.
    widths = position - np.minimum.reduceat(position[shifted.indices], shifted.indptr[:-1])
    steps = int(np.square(widths, dtype=float).sum() / (10 * (A.nnz + 30 * n)))
    if steps > ritz.steps:
        ritz = lanczos.largest(A.__matmul__, k, known, ritz.vectors.T, tol, min(steps, _MAX_STEPS))
        if ritz.converged or steps > _MAX_STEPS:
            return ritz
    factors = splu(shifted.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    ritz = lanczos.largest(factors.solve, k, known, None, _INVERSE_TOL, usual_steps)
    ritz.values = np.einsum("ij,ji->i", ritz.vectors, A @ ritz.vectors.T)
    return ritz
