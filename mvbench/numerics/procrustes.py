"""The orthogonal Procrustes problem, on any device."""

from mvbench.numerics.device import Tensor, namespace


def polar(A: Tensor) -> Tensor:
    """Return the Q with orthonormal columns that maximises tr(Q'A), for a matrix or each of a stack."""
    P, _, Qt = namespace(A).linalg.svd(A, full_matrices=False)
    return P @ Qt
