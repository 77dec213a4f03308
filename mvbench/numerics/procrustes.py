"""The orthogonal Procrustes problem."""

import numpy as np

from mvbench.arrays import Array
from mvbench.numerics.device import Tensor, namespace

_NULL = 1e-8
"""A singular value below this share of the largest is a zero: eigenvectors that enter A are little more exact."""


def polar(A: Tensor) -> Tensor:
    """Return the Q with orthonormal columns that maximises tr(Q'A), for a matrix or each of a stack.

    It runs on any device. If A lacks full rank, many Q do so and rounding errors choose one: see `nearest_polar`.
    """
    P, _, Qt = namespace(A).linalg.svd(A, full_matrices=False)
    return P @ Qt


def nearest_polar(A: Array, reference: Array) -> Array:
    """Return, of the Q with orthonormal columns that maximise tr(Q'A), the one nearest to ``reference``.

    A is a square or tall matrix, or a stack of them. The reference has its shape, and entries of the order of 1.
    """
    P, values, Qt = np.linalg.svd(A, full_matrices=False)
    null = values <= _NULL * values[..., :1]
    if not null.any():
        return P @ Qt
    # The null space of A may go to any directions that its range leaves free: a second Procrustes problem.
    P, null_space = P * ~null[..., None, :], Qt * null[..., None]
    wanted = reference @ (null_space.mT @ null_space)
    return polar(P @ Qt + wanted - P @ (P.mT @ wanted))


def fixed_polar(A: Array) -> Array:
    """Return a polar factor of a tall or wide A that rounding errors do not choose, whatever the rank of A."""
    if len(A) < A.shape[1]:
        return fixed_polar(A.T).T
    # A reference in general position has only one nearest factor.
    return nearest_polar(A, np.random.default_rng(0).standard_normal(A.shape))
