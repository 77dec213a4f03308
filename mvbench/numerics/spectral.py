"""Embeddings of a graph by the eigenvectors of its normalised affinity or of its Laplacian."""

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix, Sparse
from mvbench.numerics.eigen import top_eigenpairs
from mvbench.numerics.graphs import normalized
from mvbench.numerics.scaling import unit_rows

_SPARSE_BELOW = 0.15
"""A graph with less than this share of its entries non-zero multiplies faster as a sparse matrix."""


def normalized_eigenpairs(W: Matrix, c: int, tol: float | None = None) -> tuple[Array, Array]:
    """Return the top c eigenpairs of D^-1/2 W D^-1/2 for a symmetric W.

    Of more than c connected components, the largest c get an eigenvector each.
    """
    if not sparse.issparse(W) and np.count_nonzero(W) < _SPARSE_BELOW * W.size:
        W = sparse.csr_array(W)
    perron = None
    if sparse.issparse(W) and W.data.min(initial=0) >= 0:
        degrees = W.sum(axis=1)
        perron = np.sqrt(np.where(degrees > 0, degrees, 1))
    return top_eigenpairs(normalized(W), c, perron=perron, tol=tol)


def spectral_embedding(W: Matrix, c: int) -> Array:
    """Return `normalized_eigenpairs` with rows scaled to length 1 (Ng, Jordan and Weiss, NIPS 2002)."""
    return unit_rows(normalized_eigenpairs(W, c)[1])


def laplacian_embedding(W: Sparse, c: int, start: Array | None = None) -> Array:
    """Return the eigenvectors of the c smallest eigenvalues of the Laplacian of a symmetric graph."""
    ones = np.ones(W.shape[0])
    return top_eigenpairs(W - sparse.diags_array(W @ ones), c, start, perron=ones)[1]
