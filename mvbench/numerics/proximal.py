"""Norms and their proximal maps, on any device. No function changes its input."""

from mvbench.numerics.device import Tensor, eye, namespace


def frobenius(A: Tensor) -> float:
    """Return the Frobenius norm."""
    return float(namespace(A).linalg.norm(A))


def max_abs(A: Tensor) -> float:
    """Return the largest absolute entry."""
    xp = namespace(A)
    return max(float(xp.max(A)), -float(xp.min(A)))


def max_row_sum(A: Tensor) -> float:
    """Return the largest sum of the absolute entries of a row."""
    xp = namespace(A)
    return float(xp.max(xp.sum(xp.abs(A), axis=1)))


def column_norms(A: Tensor) -> Tensor:
    """Return the Euclidean length of each column."""
    xp = namespace(A)
    return xp.sqrt(xp.einsum("ij,ij->j", A, A))


def soft(A: Tensor, tau: float | Tensor) -> Tensor:
    """Return sign(A) max(|A| - tau, 0), the proximal map of tau ||A||_1. An array tau weights each entry."""
    return A - namespace(A).clip(A, -tau, tau)


def shrinkage(lengths: Tensor, tau: float) -> Tensor:
    """Return max(1 - tau / length, 0) for each length, where tau > 0."""
    return 1 - tau / namespace(lengths).clip(lengths, tau, None)


def shrink_columns(A: Tensor, tau: float) -> Tensor:
    """Shorten each column by tau > 0: the proximal map of tau ||A||_2,1."""
    return A * shrinkage(column_norms(A), tau)


def _spectrum_below(G: Tensor, limit: float) -> bool:
    """Tell whether all eigenvalues of the symmetric G are below the limit: limit I - G has a Cholesky factor."""
    xp = namespace(G)
    if float(xp.max(xp.linalg.diagonal(G))) >= limit:
        return False
    try:
        xp.linalg.cholesky(limit * eye(len(G), G) - G)
    except xp.linalg.LinAlgError:
        return False
    return True


def _vectors_above(A: Tensor, tau: float) -> tuple[Tensor, Tensor]:
    """Return the left singular vectors U of the values above tau, and U with each scaled by 1 - tau / value."""
    xp = namespace(A)
    # Two tests that no singular value exceeds tau, each about twenty times cheaper than the next step.
    if frobenius(A) <= tau or _spectrum_below(gram := A @ A.T, tau**2):
        return A[:, :0], A[:, :0]
    squares, U = xp.linalg.eigh(gram)
    first = int(xp.sum(squares <= tau**2))
    U = U[:, first:]
    return U, U * (1 - tau / xp.sqrt(squares[first:]))


def svt_factors(A: Tensor, tau: float) -> tuple[Tensor, Tensor]:
    """Return (O, F) with O F = `svt` (A, tau), where O has one orthonormal column per singular value above tau.

    It diagonalises A A^T, so A should have no more rows than columns. O may have no columns.
    """
    U, scaled = _vectors_above(A, tau)
    return U, scaled.T @ A


def svt(A: Tensor, tau: float) -> Tensor:
    """Lower each singular value by tau > 0: the proximal map of tau ||A||_*."""
    r, n = A.shape
    if r > n:
        return svt(A.T, tau).T
    U, scaled = _vectors_above(A, tau)
    rank = U.shape[1]
    return U @ (scaled.T @ A) if 2 * rank * n <= r * (rank + n) else (U @ scaled.T) @ A
