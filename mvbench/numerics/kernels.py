"""The Gaussian kernel whose width is the median distance, and its normalised and centred forms."""

import numpy as np
from scipy import sparse
from scipy.linalg import blas
from scipy.sparse.linalg import LinearOperator

from mvbench.arrays import Array, Matrix
from mvbench.numerics.neighbors import distance_factors, sq_distances
from mvbench.numerics.views import Views, cached

_COINCIDENT = 1e-14
"""A squared distance below this share of the mean is the rounding error of a zero."""
_LEAST_LENGTH = 1e-12
"""Added to a centred sample's squared length, which is zero if all samples are equal."""


def median_distance(D: Array) -> float:
    """Return the median of sqrt(D) over all entries.

    A sample of the entries brackets the median, so that only the few inside the bracket are ordered.
    """
    D = D.ravel()
    middle = np.array([(D.size - 1) // 2, D.size // 2])
    sample = D[np.random.default_rng(0).integers(D.size, size=D.size // 128 + 16)]
    low, high = np.quantile(sample, 0.5 + np.array([-2, 2]) / np.sqrt(len(sample)))  # four standard errors
    below = low > D
    inside, ranks = D.compress(below ^ (high >= D)), middle - np.count_nonzero(below)
    if ranks[0] < 0 or ranks[1] >= len(inside):
        inside, ranks = D, middle
    return float(np.sqrt(np.partition(inside, ranks)[ranks].clip(0)).mean())


def all_sq_distances(X: Matrix) -> Array:
    """Return the squared distances between all rows. Rounding errors may leave a zero slightly negative."""
    if sparse.issparse(X):
        return sq_distances(X)
    P, Q = distance_factors(X - X.mean(axis=0))
    D = P @ Q.T
    np.fill_diagonal(D, 0)
    return D


@cached
def gaussian_kernel(view: Views) -> Array:
    """Return exp(-d / 2 sigma^2), where sigma is the median distance over all n^2 pairs.

    Where most pairs coincide, sigma is the root mean square distance instead.
    """
    D = all_sq_distances(view[0])
    variance, mean = median_distance(D) ** 2, abs(D.mean())
    D *= -0.5 / (variance if variance > _COINCIDENT * mean else mean or 1)
    return np.exp(D, out=D)


def normalized_operator(K: Array) -> LinearOperator:
    """Return D^-1/2 K D^-1/2 for a kernel with positive row sums D, without a copy of K."""
    scale = blas.dsymv(1, K.T, np.ones(len(K))) ** -0.5
    return LinearOperator(
        K.shape,
        matvec=lambda x: scale * blas.dsymv(1, K.T, scale * x.ravel()),
        matmat=lambda X: scale[:, None] * (K @ (scale[:, None] * X)),
        dtype=float,
    )


def centered_kernel(view: Views) -> Array:
    """Return the Gaussian kernel of the samples once centred and scaled to length 1 in its feature space."""
    K = gaussian_kernel(view)
    shift = K.mean(axis=0)
    shift -= shift.mean() / 2
    K = K - shift
    K -= shift[:, None]
    scale = (np.maximum(K.diagonal(), 0) + _LEAST_LENGTH) ** -0.5
    K *= scale
    K *= scale[:, None]
    np.fill_diagonal(K, 1)
    return K
