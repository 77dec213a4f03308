"""Norms and their proximal maps, on any device. No function changes its input."""

from mvbench.numerics.device import Tensor, namespace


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
