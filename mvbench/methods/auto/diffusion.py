"""Diffusion maps of a graph, and the partitions that k-means makes of them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Sparse
from mvbench.numerics.eigen import top_eigenpairs
from mvbench.numerics.graphs import normalized
from mvbench.numerics.kmeans import indicator, kmeans
from mvbench.numerics.neighbors import sq_distances
from mvbench.numerics.scaling import unit_rows

ISLANDS = 0.6
"""From this isolation on, clusters count as islands: nearly disconnected parts of the graph."""
REMAINDER = 0.3
"""The usual length of a walk, as the weight that it leaves to the first unwanted eigenvector."""
LARGE = 5000
"""Beyond this many samples, eigenvectors are fewer and less exact."""
_ROUGH_TOL, _FINE_TOL = 0.02, 1e-6
"""The residual at which large problems are first solved, and the least that any is solved to."""
_LEAST_GAP = 1.5
"""Clusters are no islands unless the next Laplacian eigenvalue is this many times their last."""


def sample_size(c: int) -> int:
    """Return how many of the first rows are used to form c clusters. The rest then join the nearest."""
    return max(3000, 30 * c)


def links_between(W: Sparse, labels: Array) -> Array:
    """Return the (c, c) total weight of the links between clusters."""
    Y = indicator(labels)
    return (Y.T @ (W @ Y)).toarray()


@dataclass(frozen=True)
class Diffusion:
    """The leading eigenpairs of a normalised graph."""

    values: Array
    vectors: Array

    @classmethod
    def of(cls, W: Sparse, count: int) -> "Diffusion":
        """Find ``count`` eigenpairs of W, to a tenth of the typical distance of their eigenvalues from 1."""
        degrees = W.sum(axis=1)
        W = W + sparse.diags_array(1.0 * (degrees == 0))  # an isolated sample is a component like any other
        N, perron = normalized(W), np.sqrt(W.sum(axis=1))
        tol, vectors = _ROUGH_TOL if len(degrees) > LARGE else _FINE_TOL, None
        while True:
            values, vectors = top_eigenpairs(N, count, vectors, perron=perron, tol=tol)
            needed = max((1 - values[len(values) * 2 // 3]) / 10, _FINE_TOL)
            if tol <= needed:
                return cls(values, vectors * (degrees > 0)[:, None])
            tol = needed / 2

    def map(self, c: int, remainder: float) -> Array:
        """Return unit-length coordinates after a walk that has shrunk eigenvector c + 1 to ``remainder``."""
        rates = np.log(self.values.clip(1e-9, 1 - 1e-9))
        return unit_rows(self.vectors * remainder ** (rates / rates[min(c, len(rates) - 1)]))

    def islands(self, W: Sparse, c: int) -> tuple[float, Array | None]:
        """Return how isolated the c clusters of the first c eigenvectors are, and those clusters if at all.

        Isolation is the log of the ratio of the Laplacian's eigenvalue c + 1 to the clusters' worst conductance.
        It is large if cutting the clusters apart is much cheaper than any further cut. Unlike the eigenvalues
        alone, it tells islands of any sizes from the pieces of a curve or a surface.
        """
        laplacian = 1.001 - self.values[c - 1 : c + 1]
        # No conductance is much below its own eigenvalue, so a small gap settles it without k-means.
        if len(laplacian) < 2 or laplacian[1] < _LEAST_GAP * laplacian[0]:
            return 0, None
        labels = partition(unit_rows(self.vectors[:, :c]), c, n_init=4)
        links = links_between(W, labels)
        conductance = 1 - (links.diagonal() / (links.sum(axis=1) + 1e-100)).min()
        return max(np.log(laplacian[1] / (conductance + 0.001)), 0), labels


def partition(E: Array, c: int, n_init: int) -> Array:
    """Return labels from k-means on an embedding, numbered without gaps."""
    top = E[: sample_size(c)]
    Y = indicator(_renumbered(kmeans(top, min(c, len(top)), n_init=n_init, seed=0)))
    return _renumbered(sq_distances(E, Y.T @ top / Y.sum(axis=0)[:, None]).argmin(axis=1))


def _renumbered(labels: Array) -> Array:
    return np.unique(labels, return_inverse=True)[1]
