"""DGF and SGF: fuse the parts of the views' graphs that agree.

View v is a vector w_v on one common set of edges: squared distances for DGF, similarities for SGF. It is
split into a consistent part a_v and a rest e_v = w_v - a_v. Minimise

    sum_v |alpha_v a_v - s|^2 + sum_uv B_uv alpha_u alpha_v <e_u, e_v>,   0 <= a_v <= w_v,

with alpha on the simplex, where B has beta on its diagonal and gamma elsewhere. The fused s is cut to each
sample's strongest edges and clustered spectrally. A round costs O(m^2) per edge, and nothing is n x n.

As in the authors' program of 2019, both steps project an unconstrained minimiser, so the objective can rise.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix, Sparse, row_blocks
from mvbench.methods.base import Count, Info, NonNegative, Solution
from mvbench.methods.graph._base import GraphClusterer
from mvbench.numerics.division import reciprocal
from mvbench.numerics.graphs import from_neighbors, symmetrize
from mvbench.numerics.neighbors import nearest
from mvbench.numerics.scaling import row_norms, total_variance
from mvbench.numerics.simplex import project_simplex
from mvbench.numerics.spectral import spectral_embedding
from mvbench.numerics.ties import ranks
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views, cached

MAX_ROUNDS = 40
TOL, LATE_TOL = 1e-4, 1e-2
"""The program's tolerances, for the first and the second half of the rounds."""
SOURCE = "Liang, Huang and Wang, ICDM 2019"


def fuse(w: Array, *, beta: float, gamma: float) -> tuple[Array, Array, Trace]:
    """Return s, alpha and the objective's history. w has a row per view and a column per undirected edge."""
    m = len(w)
    B = np.where(np.eye(m), beta, gamma)
    a, alpha, s, trace = w, np.full(m, 1 / m), w[0], Trace()
    while True:
        e = w - a
        Q = B * (e @ e.T)
        misfit = alpha[:, None] * a - s
        objective = 2 * (np.vdot(misfit, misfit) + alpha @ Q @ alpha)  # each edge has two directions
        # alpha minimises sum_v |alpha_v a_v - s|^2 + alpha' Q alpha, with s at its best
        alpha = _update_alpha(a, Q)
        # s = sum_v alpha_v a_v / m
        s = alpha @ a / m
        if trace.record(objective, converged=_settled(trace.history, objective)):
            break
        if len(trace.history) == MAX_ROUNDS:
            break
        # (alpha alpha' * (B + I)) a = alpha * (s + B (alpha * w)) on every edge, then 0 <= a <= w
        a = _update_a(w, s, alpha, B)
    return s, alpha, trace


def _update_alpha(a: Array, Q: Array) -> Array:
    P = a @ a.T
    return project_simplex(_minimize_on_plane(np.diag(P.diagonal()) - P / len(a) + Q))


def _update_a(w: Array, s: Array, alpha: Array, B: Array) -> Array:
    """Return the consistent parts. A view without weight is left out of the system, and gets 0."""
    system = (B + np.eye(len(w))) * np.outer(alpha > 0, alpha > 0)
    M = reciprocal(alpha)[:, None] * np.linalg.pinv(system)
    return np.clip(np.outer(M.sum(axis=1), s) + (M @ B * alpha) @ w, 0, w)


def _minimize_on_plane(H: Array) -> Array:
    """Return the stationary point of z'Hz under sum(z) = 1; the shortest, if equal views give several.

    The views' scales can differ by many orders, so H is brought to a unit diagonal. A view of zeros gets 0.
    """
    m, scale = len(H), reciprocal(np.sqrt(H.diagonal()))
    scale /= scale.max() or 1
    H = H * np.outer(scale, scale)
    system = np.block([[H / (H.diagonal().max() or 1), scale[:, None]], [scale, 0]])
    return scale * np.linalg.lstsq(system, np.eye(m + 1)[m])[0][:m]


def _settled(history: list[float], objective: float) -> bool:
    """Tell whether the objective equals an earlier value, within a share of its total change."""
    tol = TOL if len(history) < MAX_ROUNDS // 2 else LATE_TOL
    return any(abs(objective - earlier) <= tol * abs(history[0] - objective) for earlier in history)


@cached
def _edges(views: Views, k: int) -> tuple[sparse.coo_array, Array]:
    """Return the votes of all views' neighbour lists for each edge i < j, and its squared length per view."""
    lists = [nearest(view, k)[0] for view in views.each()]
    votes = symmetrize(sum(from_neighbors(indices, np.ones(indices.shape)) for indices in lists))
    votes = sparse.triu(votes, format="coo")
    return votes, np.array([_sq_lengths(X, votes.row, votes.col) for X in views])


def _sq_lengths(X: Matrix, i: Array, j: Array) -> Array:
    width = X.size // X.shape[0]  # the size of a sparse matrix counts its non-zeros
    return np.concatenate(
        [row_norms(X[i[part]] - X[j[part]]) ** 2 for part in row_blocks(len(i), width, 2**15)]
    )


def _mean_sq_distance(X: Matrix) -> float:
    """Return the mean over all n^2 pairs, which is twice the total variance."""
    return 2 * (total_variance(X) if sparse.issparse(X) else X.var(axis=0).sum())  # the latter cannot cancel


def _strongest(edges: sparse.coo_array, weights: Array, k: int) -> Sparse:
    """Keep each sample's k heaviest edges, with ties to the lower index, and symmetrise."""
    W = sparse.csr_array((weights, edges.coords), edges.shape)
    W = (W + W.T).sorted_indices()
    rows = np.repeat(np.arange(W.shape[0]), np.diff(W.indptr))
    order = np.lexsort((-ranks(W.data), rows))
    W.data[order[np.arange(W.nnz) - W.indptr[rows] >= k]] = 0
    return symmetrize(W)


@dataclass(repr=False, eq=False, kw_only=True)
class _GraphFusion(GraphClusterer):
    """Base of DGF and SGF.

    Parameters
    ----------
    n_neighbors : int
        Neighbours of each sample, in each view and in the fused graph.
    beta : float
        The cost of a view's inconsistent part.
    gamma : float
        The cost of inconsistent parts that two views share.

    Attributes
    ----------
    affinity_ : sparse array of shape (n_samples, n_samples)
    view_weights_ : ndarray of shape (n_views,)
        alpha. It brings the views to one scale, so a view with large values gets a small weight.
    """

    n_neighbors: Count = 15
    beta: NonNegative = 1e-6
    gamma: NonNegative = 10.0

    def _solve(self, views: Views) -> Solution:
        edges, w = self._graphs(views)
        s, self.view_weights_, trace = fuse(w, beta=self.beta, gamma=self.gamma)
        self.affinity_ = _strongest(edges, self._similarities(s, views.n_samples), self.n_neighbors)
        return Solution(embedding=spectral_embedding(self.affinity_, self.n_clusters), n_init=30, trace=trace)

    def _graphs(self, views: Views) -> tuple[sparse.coo_array, Array]:
        """Return the common edges, and w."""
        raise NotImplementedError

    def _similarities(self, s: Array, n: int) -> Array:
        return s


@dataclass(repr=False, eq=False, kw_only=True)
class DGF(_GraphFusion):
    """Dissimilarity graph fusion: fuses the views' distances where they agree, then makes one graph.

    References
    ----------
    Liang, Huang and Wang, "Consistency meets inconsistency", ICDM 2019.
    """

    info = Info(label="DGF", source=SOURCE, seeded=False)

    def _graphs(self, views: Views) -> tuple[sparse.coo_array, Array]:
        return _edges(views, max(self.n_neighbors - 1, 1))  # a sample counts as its own first neighbour

    def _similarities(self, s: Array, n: int) -> Array:
        sigma = 2 * s.sum() / n**2 or 1  # the program averages over all pairs, not over the edges
        return np.exp(-s / (2 * sigma))


@dataclass(repr=False, eq=False, kw_only=True)
class SGF(_GraphFusion):
    """Similarity graph fusion: fuses the views' Gaussian neighbour graphs where they agree.

    References
    ----------
    Liang, Huang and Wang, "Consistency meets inconsistency", ICDM 2019.
    """

    info = Info(label="SGF", source=SOURCE, seeded=False)

    def _graphs(self, views: Views) -> tuple[sparse.coo_array, Array]:
        votes, d = _edges(views, self.n_neighbors)
        means = np.array([_mean_sq_distance(X) for X in views])
        return votes, votes.data * np.exp(-d / (2 * np.where(means > 0, means, 1)[:, None]))
