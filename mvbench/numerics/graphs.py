"""Neighbour graphs, and the matrices that spectral methods make of a graph."""

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix, Sparse
from mvbench.numerics.constants import EPS
from mvbench.numerics.neighbors import Metric, nearest
from mvbench.numerics.views import Views, cached


def from_neighbors(indices: Array, weights: Array) -> Sparse:
    """Return the n x n graph with ``weights[i, j]`` at ``(i, indices[i, j])``, and no stored zeros."""
    n, k = indices.shape
    W = sparse.csr_array(
        (weights.flatten(), indices.astype(np.int32).ravel(), k * np.arange(n + 1, dtype=np.int32)), (n, n)
    )
    W.eliminate_zeros()
    W.sort_indices()
    return W


def adaptive_weights(costs: Array) -> Array:
    """Return the adaptive-neighbour weights (Nie et al., KDD 2014) of k neighbours, from the costs of k + 1.

    A neighbour's weight is proportional to how much cheaper it is than the last one. Where all cost the
    same, or there is no other, they weigh the same.
    """
    if costs.shape[1] == 1:
        return np.ones_like(costs)
    margins = costs[:, -1:] - costs[:, :-1]
    margins[margins.sum(axis=1) == 0] = 1
    return margins / margins.sum(axis=1, keepdims=True)


@cached
def adaptive_graph(view: Views, k: int, metric: Metric = "euclidean") -> Sparse:
    """Return the adaptive-neighbour graph. Its rows sum to 1, and it is not symmetric."""
    indices, distances = nearest(view, k + 1, metric)
    weights = adaptive_weights(distances)
    return from_neighbors(indices[:, : weights.shape[1]], weights)


@cached
def knn_gaussian_graph(view: Views, k: int, metric: Metric = "euclidean") -> Sparse:
    """Return the symmetric graph of Gaussian weights on k neighbours; the width is their mean distance."""
    indices, distances = nearest(view, k, metric)
    width = np.sqrt(distances).mean() or 1
    return symmetrize(from_neighbors(indices, np.exp(-distances / (2 * width**2))))


def symmetrize(W: Matrix) -> Matrix:
    """Return (W + W')/2."""
    return (W + W.T) / 2


def laplacian(W: Matrix) -> Matrix:
    """Return D - W for the symmetrised W, where D holds its row sums."""
    W = symmetrize(W)
    degrees = W.sum(axis=1)
    return sparse.csr_array(sparse.diags_array(degrees) - W) if sparse.issparse(W) else np.diag(degrees) - W


def normalized(W: Matrix) -> Matrix:
    """Return D^-1/2 W D^-1/2, where D holds the absolute row sums, and machine epsilon for a zero."""
    degrees = np.abs(W.sum(axis=1))
    scale = np.where(degrees > 0, degrees, EPS) ** -0.5
    if sparse.issparse(W):
        N = sparse.csr_array(W, dtype=float, copy=True)
        N.data *= np.repeat(scale, np.diff(N.indptr)) * scale[N.indices]
        return N
    N = W * scale
    N *= scale[:, None]
    return N
