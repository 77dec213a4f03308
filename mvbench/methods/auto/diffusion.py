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
"""From this isolation on, clusters count as islands."""
LARGE = 5000
"""Beyond this many samples, eigenvectors are fewer and less exact."""


def sample_size(c: int) -> int:
    """Return how many top rows stand for all when c clusters are formed; the rest then join the nearest."""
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
        """Solve only as exactly as the eigenvalues' distance from 1 calls for; most of them are in the bulk."""
        degrees = W.sum(axis=1)
        W = W + sparse.diags_array(1.0 * (degrees == 0))  # an isolated sample is a component like any other
        N, perron = normalized(W), np.sqrt(W.sum(axis=1))
        tol, vectors = 0.02 if len(degrees) > LARGE else 1e-6, None
        while True:
            values, vectors = top_eigenpairs(N, count, vectors, perron=perron, tol=tol)
            needed = max((1 - values[len(values) * 2 // 3]) / 10, 1e-6)
            if tol <= needed:
                return cls(values, vectors * (degrees > 0)[:, None])
            tol = needed / 2

    def map(self, c: int, remainder: float) -> Array:
        """Return unit-length coordinates after a walk that has shrunk eigenvector c + 1 to ``remainder``."""
        rates = np.log(self.values.clip(1e-9, 1 - 1e-9))
        return unit_rows(self.vectors * remainder ** (rates / rates[min(c, len(rates) - 1)]))

    def islands(self, W: Sparse, c: int) -> tuple[float, Array | None]:
        """Return how isolated the c clusters of the first c eigenvectors are, and those clusters if at all.

        Isolation is the log of the ratio of the Laplacian's eigenvalue c + 1 to the clusters' worst conductance:
        how much better they are sealed than they could be split further. It tells islands from pieces of a curve
        or a sheet, whose eigenvalues are all near 1, and it does not care how unequal they are.
        """
        leaks = 1.001 - self.values[c - 1 : c + 1]
        if len(leaks) < 2 or leaks[1] < 1.5 * leaks[0]:  # no conductance is much below its own eigenvalue
            return 0, None
        labels = partition(unit_rows(self.vectors[:, :c]), c, n_init=4)
        links = links_between(W, labels)
        conductance = 1 - (links.diagonal() / (links.sum(axis=1) + 1e-100)).min()
        return max(np.log(leaks[1] / (conductance + 0.001)), 0), labels


def partition(E: Array, c: int, n_init: int) -> Array:
    """Return labels from k-means on an embedding, numbered without gaps."""
    top = E[: sample_size(c)]
    Y = indicator(_renumbered(kmeans(top, min(c, len(top)), n_init=n_init, seed=0)))
    return _renumbered(sq_distances(E, Y.T @ top / Y.sum(axis=0)[:, None]).argmin(axis=1))


def _renumbered(labels: Array) -> Array:
    return np.unique(labels, return_inverse=True)[1]
