"""MVCTM (Huang et al., AAAI 2022, and their patent). From each view's neighbour graph G_v, with normalised
Laplacian N_v, minimise over relevance matrices Z_v, a consensus graph S, weights mu and an embedding F

    sum_v [ sum_i z_vi' N_v z_vi + alpha |Z_v - I|^2 + beta |S - mu_v Z_v|^2 ] + 2 lambda tr(F' L(S) F),

with mu and the rows of Z_v and S on the simplex, and F'F = I. The clusters are the c connected components of S.

With rows confined to neighbours, a step on Z_v costs one pass over the triangles of G_v; with full rows, O(n^2 k).

As in the authors' program, the step on S does not divide by the number of views; a negative weight is clipped
without rescaling the others, so mu can sum to more than 1; and the loop stops at c components, where the patent
waits for the objective to settle. Unlike that program, and as in the patent, Z_v is smoothed by N_v and not by
L(S), its problem is solved to convergence, and no sample is its own neighbour.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mvbench.arrays import Array, Matrix, Sparse
from mvbench.methods.base import ClusteringWarning, Count, Info, Positive, Solution
from mvbench.methods.graph._components import ComponentClusterer
from mvbench.methods.graph._relevance import FullRelevance, NeighborRelevance
from mvbench.methods.graph._support import FullSupport, NeighborSupport
from mvbench.numerics.constants import EPS
from mvbench.numerics.graphs import adaptive_graph, symmetrize
from mvbench.numerics.kmeans import kmeans
from mvbench.numerics.neighbors import Metric
from mvbench.numerics.rank import RankPenalty
from mvbench.numerics.scaling import Scaling
from mvbench.numerics.spectral import laplacian_embedding, spectral_embedding
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views, cached

Support = Literal["neighbors", "full"]
_GRID = [0.05, 0.1, 0.5, 1, 2, 5, 10]


@cached
def view_problem(view: Views, k: int, metric: Metric, support: Support) -> NeighborRelevance | FullRelevance:
    """Return G_v, prepared for the step on Z_v."""
    G = symmetrize(adaptive_graph(view, k, metric))
    return NeighborRelevance.of(G) if support == "neighbors" else FullRelevance.of(G)


def view_weights(sizes: Array, overlaps: Array) -> Array:
    """Return the mu that sums to 1 and best fits S, from |Z_v|^2 and <S, Z_v>; then make it positive."""
    gamma = (np.sum(overlaps / sizes) - 1) / np.sum(1 / sizes)
    return np.maximum((overlaps - gamma) / sizes, EPS)


def solve(
    support: NeighborSupport | FullSupport, c: int, *, alpha: float, beta: float, max_iter: int
) -> tuple[Sparse, list[Sparse], Array, RankPenalty, Trace]:
    """Return S, the Z_v, mu, the components and the history of the objective."""
    Z: list[Matrix] = support.graphs()
    m = len(Z)
    S, mu = support.mixture(np.ones(m), Z) / m, np.full(m, 1 / m)
    rank, trace = RankPenalty(laplacian_embedding(support.matrix(S), c)), Trace()
    n = len(rank.F)
    for _ in range(max_iter):
        zAz = np.empty(m)
        for v in range(m):
            # Each row z of Z_v minimises z'(N_v + (alpha + beta mu_v^2) I)z - 2 z'(alpha e_i + beta mu_v s_i)
            Z[v], zAz[v] = support.relevance(v, S, alpha, beta * mu[v], alpha + beta * mu[v] ** 2, Z[v])
        # S = project(sum_v mu_v Z_v - lambda |f_i - f_j|^2 / (2 beta))
        S = support.consensus(support.mixture(mu, Z), rank.F, rank.weight / (2 * beta))
        # mu minimises sum_v |S - mu_v Z_v|^2
        sizes, overlaps = np.array([support.sq_norm(Zv) for Zv in Z]), support.overlaps(S, Z)
        mu = view_weights(sizes, overlaps)
        objective = (
            np.sum(sizes - zAz)
            + alpha * np.sum(sizes - 2 * np.array([support.trace(Zv) for Zv in Z]) + n)
            + beta * np.sum(support.sq_norm(S) - 2 * mu * overlaps + mu**2 * sizes)
        )
        # F = the bottom eigenvectors of L(S); lambda is doubled or halved
        S = support.symmetrize(S)
        W, weight = support.matrix(S), rank.weight
        met = rank.adjust(W)
        objective += 2 * weight * (np.vdot(rank.F, W.sum(axis=1)[:, None] * rank.F - W @ rank.F))
        if trace.record(objective, converged=met):
            break
    return W, [support.matrix(Zv, v) for v, Zv in enumerate(Z)], mu, rank, trace


@dataclass(repr=False, eq=False, kw_only=True)
class MVCTM(ComponentClusterer):
    """Multi-view clustering on a topological manifold: a consensus of relevance spread along each view's graph.

    If the graph does not reach c components, its sum with the views' mean graph is cut into c clusters by spectral
    clustering with a fixed seed, and a warning says so.

    Parameters
    ----------
    alpha : float
        How strongly relevance stays at the sample itself, rather than spreading.
    beta : float
        The weight of the agreement between each view's relevance and the consensus graph.
    n_neighbors : int
        The neighbours of each sample in each view's graph.
    support : {"neighbors", "full"}
        Relevance reaches a sample's neighbours, as in the authors' program, or all samples, as in the patent.
    metric : {"correlation", "euclidean", "cosine"}
        How neighbours are found. "correlation" standardises each sample, as the authors do.
    max_iter : int
        The most rounds.

    Attributes
    ----------
    graphs_ : list of sparse matrices of shape (n_samples, n_samples)
        Each view's neighbour graph G.
    relevance_ : list of sparse matrices of shape (n_samples, n_samples)
        Each view's topological relevance Z.
    affinity_ : sparse matrix of shape (n_samples, n_samples)
        The consensus graph S.
    view_weights_ : ndarray of shape (n_views,)
        The weights mu. They sum to more than 1 once one has been clipped.
    history_ : ndarray of shape (n_iter_,)
        The objective after each round. It need not fall, as lambda changes.
    n_components_ : int
        The number of connected components of the consensus graph.
    rank_constraint_met_ : bool
        Whether that number is ``n_clusters``.

    References
    ----------
    Huang et al., AAAI 2022, and the patent "A multi-view clustering method and system based on topological
    manifold" (in Chinese).

    Examples
    --------
    >>> import numpy as np
    >>> rng, truth = np.random.default_rng(0), np.arange(90) % 3
    >>> views = [rng.normal(size=(3, d))[truth] + 0.2 * rng.normal(size=(90, d)) for d in (8, 12)]
    >>> model = MVCTM(n_clusters=3).fit(views)
    >>> np.bincount(model.labels_).tolist(), model.rank_constraint_met_
    ([30, 30, 30], True)
    """

    info = Info(
        label="MVCTM", source="Huang et al., AAAI 2022", seeded=False, grid={"alpha": _GRID, "beta": _GRID}
    )

    scaling: Scaling = "none"
    alpha: Positive = 1.0
    beta: Positive = 1.0
    n_neighbors: Count = 20
    support: Support = "neighbors"
    max_iter: Count = 30

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        # Full rows are stored sparsely, but can fill up; an entry then takes 12 bytes.
        return 1.5 * (len(dims) + 5) if self.support == "full" else 0

    def _values_per_sample(self, n_views: int, n_features: int) -> float:
        return super()._values_per_sample(n_views, n_features) + 25 * self.n_neighbors * n_views

    def _solve(self, views: Views) -> Solution:
        c = self.n_clusters
        problems: list[Any] = [
            view_problem(view, self.n_neighbors, self.metric, self.support) for view in views.each()
        ]
        support = NeighborSupport(problems) if self.support == "neighbors" else FullSupport(problems)
        S, Z, mu, rank, trace = solve(support, c, alpha=self.alpha, beta=self.beta, max_iter=self.max_iter)
        self.graphs_ = [problem.G.copy() for problem in problems]
        self.relevance_, self.affinity_, self.view_weights_ = Z, S, mu
        self.n_components_, self.rank_constraint_met_ = rank.count, trace.converged
        if trace.converged:
            return Solution(labels=rank.labels, trace=trace)
        message = (
            f"MVCTM did not meet its rank constraint: the graph has {rank.count} components, not {c}, "
            "so spectral clustering made the clusters"
        )
        warnings.warn(message, ClusteringWarning, stacklevel=4)
        embedding = spectral_embedding(sum((G / len(views) for G in self.graphs_), S), c)
        return Solution(labels=kmeans(embedding, c, n_init=20, seed=0), trace=trace)
