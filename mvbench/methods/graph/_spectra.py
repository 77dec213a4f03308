"""What the spectral baselines start from: each view's graph, its top eigenvectors, and their signs."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mvbench.arrays import Array, Matrix
from mvbench.numerics.eigen import top_eigenpairs
from mvbench.numerics.graphs import knn_gaussian_graph, normalized
from mvbench.numerics.kernels import gaussian_kernel, normalized_operator
from mvbench.numerics.spectral import normalized_eigenpairs
from mvbench.numerics.views import Views, cached

GraphKind = Literal["gaussian", "knn"]
Distance = Literal["euclidean", "cosine"]
Signs = Literal["random", "fixed"]


@dataclass(frozen=True)
class GraphSettings:
    """How a view becomes a graph. The Gaussian kernel has no settings."""

    kind: GraphKind
    n_neighbors: int = 10
    metric: Distance = "euclidean"

    def of(self, view: Views) -> Matrix:
        """Return the (n, n) graph of one view."""
        if self.kind == "gaussian":
            return gaussian_kernel(view)
        return knn_gaussian_graph(view, self.n_neighbors, self.metric)

    def normalized(self, view: Views) -> Matrix:
        """Return D^-1/2 W D^-1/2 for that graph W: an operator for the kernel, which spares a copy."""
        return (normalized_operator if self.kind == "gaussian" else normalized)(self.of(view))


@cached
def spectrum(view: Views, graph: GraphSettings, k: int) -> tuple[Array, Array]:
    """Return the k largest eigenvalues of a view's degree-normalised graph, and their eigenvectors."""
    if graph.kind == "gaussian":
        return top_eigenpairs(graph.normalized(view), k)
    return normalized_eigenpairs(graph.of(view), k)


def with_signs(F: Array, signs: Signs, seed: int | None) -> Array:
    """Return eigenvectors (..., n, c) with signs drawn from the seed, or as they are if "fixed".

    The indicator of a connected component stays positive: negated, it would mark every cluster but its own.
    """
    if signs == "fixed":
        return F
    indicator = F.min(axis=-2, keepdims=True) == 0
    return F * np.where(indicator, 1, np.random.default_rng(seed).choice([-1, 1], size=indicator.shape))


def one_hot(labels: Array, n_clusters: int) -> Array:
    """Return the (n, c) indicator matrix of a labelling."""
    return np.eye(n_clusters)[labels]
