"""GMC (Wang, Yang and Liu, IEEE TKDE 2020): minimise over view graphs S_v, a unified graph U and F

    sum_v [ sum_ij d_vij S_vij + sum_i b_vi |S_vi|^2 + w_v |U - S_v|^2 ] + 2 lambda tr(F' L(U) F),

with the rows of S_v and U on the simplex and F'F = I. Keeping k neighbours implies b. The clusters are the
connected components of U.

Every graph lives on the union of the neighbour lists, so a round costs O(m n k c) and one sparse eigenproblem.

As in the authors' program, whose scores other papers print, the rows of S_v are neither sorted again nor
renormalised after clipping, and U averages the views equally where the exact minimiser would weight them by w.
The program also skips the first-ranked sample where it means to skip the sample itself, so the copy of an
earlier sample is its own neighbour. That is kept too.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mvbench.arrays import Array, Sparse
from mvbench.methods.base import Count, Info, Solution
from mvbench.methods.graph._components import ComponentClusterer, ranked_after_first
from mvbench.numerics.constants import EPS
from mvbench.numerics.edges import Edges
from mvbench.numerics.graphs import adaptive_weights, from_neighbors, symmetrize
from mvbench.numerics.rank import RankPenalty
from mvbench.numerics.scaling import Scaling
from mvbench.numerics.spectral import laplacian_embedding
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views


def solve(
    neighbors: Sequence[tuple[Array, Array]], c: int, *, max_iter: int
) -> tuple[Sparse, Array, RankPenalty, Trace]:
    """Return U symmetrised, w, the components and the history, from each view's k + 1 neighbours."""
    m = len(neighbors)
    edges = Edges.of([from_neighbors(indices, np.ones(indices.shape)) for indices, _ in neighbors])
    places = [edges.find(np.arange(edges.n)[:, None], indices) for indices, _ in neighbors]

    def update_S(v: int, pull: Array | float) -> Array:
        """Return S_v on the edges: adaptive weights for the distances less ``pull``."""
        weights = np.maximum(adaptive_weights(neighbors[v][1] - pull), 0)
        S = np.zeros(len(edges))
        S[places[v][:, : weights.shape[1]]] = weights
        return S

    U, w = np.sum([update_S(v, 0) for v in range(m)], axis=0) / m, np.full(m, 1 / m)
    rank = RankPenalty(laplacian_embedding(symmetrize(edges.graph(U)), c))
    trace = Trace("sum of distances to the views' graphs")
    for _ in range(max_iter):
        mean = np.zeros(len(edges))
        for v in range(m):
            # S_v = adaptive_weights(d_v - 2 w_v U)
            S = update_S(v, 2 * w[v] * U[places[v]])
            # w_v = 1 / (2 |U - S_v|)
            w[v] = 0.5 / max(float(np.linalg.norm(U - S)), EPS)
            mean += S / m
        # U = project(mean_v S_v - lambda sum_v (1 / w_v) |f_i - f_j|^2 / (2 m^2)), on the edges of the S_v
        target = mean - rank.weight / (2 * m**2) * np.sum(1 / w) * edges.sq_distances(rank.F)
        U = edges.project(np.where(mean > 0, target, -np.inf))
        # F = the bottom eigenvectors of L(U); lambda is doubled or halved
        W = symmetrize(edges.graph(U))
        if trace.record(np.sum(0.5 / w), converged=rank.adjust(W)):
            break
    return W, w, rank, trace


@dataclass(repr=False, eq=False, kw_only=True)
class GMC(ComponentClusterer):
    """Graph-based multi-view clustering: one graph, fused from the views', whose components are the clusters.

    Parameters
    ----------
    n_neighbors : int
        The neighbours of each sample in each view.
    metric : {"correlation", "euclidean", "cosine"}
        How neighbours are found. "correlation" standardises each sample, as the authors do.
    max_iter : int
        The most rounds. If the last has the wrong number of components, those are returned with a warning.

    Attributes
    ----------
    affinity_ : sparse matrix of shape (n_samples, n_samples)
        The unified graph, averaged with its transpose.
    view_weights_ : ndarray of shape (n_views,)
        The weights w, scaled to sum to 1.
    n_components_ : int
        The number of connected components of the graph.

    References
    ----------
    Wang, Yang and Liu, "GMC: graph-based multi-view clustering", IEEE TKDE 32(6), 2020.
    """

    info = Info(label="GMC", source="Wang, Yang and Liu, IEEE TKDE 2020", seeded=False)

    scaling: Scaling = "none"
    n_neighbors: Count = 15
    max_iter: Count = 20

    def _solve(self, views: Views) -> Solution:
        neighbors = [ranked_after_first(view, self.n_neighbors + 1, self.metric) for view in views.each()]
        U, w, rank, trace = solve(neighbors, self.n_clusters, max_iter=self.max_iter)
        self.affinity_, self.view_weights_, self.n_components_ = U, w / w.sum(), rank.count
        return Solution(labels=rank.labels, trace=trace)
