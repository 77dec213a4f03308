"""MCGC (Zhan, Nie, Wang and Yang, IEEE TIP 2019). Each view first gets a graph A_v with c components. Then

    maximise  sum_v tr(U_v' (A_v + beta S) U_v) - |S|^2 / 2 - gamma tr(H' L(S) H)

over orthonormal U_v and H, and a consensus graph S with rows on the simplex. The clusters are the connected
components of S or, in the variant of Liang's baseline package, its spectral clustering.

The A_v are sparse and serve every beta. The rows of S are formed in blocks from factors of rank (m + 1) c + 2,
at O(n^2 m c) a step; S keeps about n^2 / c entries.

As in the authors' program, the copy of an earlier sample is its own neighbour.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator

from mvbench.arrays import Array, Matrix, Sparse, row_blocks
from mvbench.methods.base import Count, Info, Positive, Solution
from mvbench.methods.graph._components import ComponentClusterer, ranked_after_first
from mvbench.numerics.edges import Edges
from mvbench.numerics.eigen import bottom_eigenpairs, top_eigenpairs
from mvbench.numerics.graphs import adaptive_weights, from_neighbors, symmetrize
from mvbench.numerics.neighbors import Metric, distance_factors
from mvbench.numerics.rank import RankPenalty
from mvbench.numerics.simplex import project_to_sparse
from mvbench.numerics.spectral import laplacian_embedding, spectral_embedding
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views, cached

ROUNDS, VIEW_STEPS, CONSENSUS_STEPS = 5, 30, 50
"""The schedule of the authors' program: rounds, and the most steps towards c components for A_v and for S."""


@cached
def view_graph(view: Views, c: int, k: int, metric: Metric) -> tuple[Sparse, Array]:
    """Return A_v and its top c eigenvectors. Distances decide only its edges and the first embedding."""
    indices, distances = ranked_after_first(view, k + 1, metric)
    weights = adaptive_weights(distances)
    indices = indices[:, : weights.shape[1]]
    edges = Edges.of([from_neighbors(indices, np.ones(indices.shape))])
    rank = RankPenalty(laplacian_embedding(symmetrize(from_neighbors(indices, weights)), c))
    for _ in range(VIEW_STEPS):
        A = symmetrize(edges.graph(edges.project(-rank.weight / 2 * edges.sq_distances(rank.F))))
        if rank.adjust(A):
            break
    return A, top_eigenpairs(A, c)[1]


def update_U(graphs: Sequence[Sparse], pull: Matrix, U: Sequence[Array]) -> list[Array]:
    """Return the top eigenvectors of each A_v + pull, starting from the last ones. ``pull`` may be an operator."""
    operands = graphs if sparse.issparse(pull) else map(aslinearoperator, graphs)
    return [top_eigenpairs(A + pull, V.shape[1], V)[1] for A, V in zip(operands, U)]


def update_S(B: Array, beta: float, rank: RankPenalty) -> Sparse:
    """Return the symmetrised S for the U_v side by side in B. Its rows are formed in blocks, from thin factors."""
    P, Q = distance_factors(rank.F)
    P, Q = np.hstack([beta * B, -rank.weight / 2 * P]), np.hstack([B, Q])
    blocks = [project_to_sparse(P[rows] @ Q.T) for rows in row_blocks(len(B), len(B))]
    return symmetrize(sparse.vstack(blocks, format="csr"))


def solve(graphs: Sequence[Sparse], U: Sequence[Array], *, beta: float) -> tuple[Sparse, RankPenalty, Trace]:
    """Return S, its components and the history, from the graphs A_v and their top eigenvectors."""
    n, c = U[0].shape
    B = np.hstack(U)
    # The first S is beta BB'. It is dense, so it stays an operator.
    S: Matrix = aslinearoperator(beta * B) @ aslinearoperator(B.T)
    degrees = aslinearoperator(sparse.diags_array(S @ np.ones(n)))
    rank = RankPenalty(bottom_eigenpairs(degrees - S, c)[1])
    trace = Trace("objective without the rank penalty")
    for _ in range(ROUNDS):
        # U_v = the top c eigenvectors of A_v + beta S
        U = update_U(graphs, beta * S, U)
        B = np.hstack(U)
        for _ in range(CONSENSUS_STEPS):
            # S = project(beta sum_v U_v U_v' - gamma |h_i - h_j|^2 / 2)
            S = update_S(B, beta, rank)
            # H = the bottom eigenvectors of L(S); gamma is doubled or halved
            if met := rank.adjust(S):
                break
        agreement = sum(np.vdot(V, A @ V) for A, V in zip(graphs, U)) + beta * np.vdot(B, S @ B)
        trace.record(agreement - S.data @ S.data / 2, converged=met)
    return S, rank, trace


@dataclass(repr=False, eq=False, kw_only=True)
class MCGC(ComponentClusterer):
    """Multiview consensus graph clustering: a graph with c components that agrees with each view's embedding.

    Parameters
    ----------
    beta : float
        The weight of the agreement between the views' embeddings and the consensus graph.
    n_neighbors : int
        The neighbours of each sample in each view.
    metric : {"euclidean", "cosine", "correlation"}
        How neighbours are found.
    assign : {"components", "spectral"}
        The clusters are the components of the graph, as in the paper, even if their number is wrong; or they
        come from spectral clustering of it, as in Liang's baseline package (there with beta=0.1, n_neighbors=10).

    Attributes
    ----------
    affinity_ : sparse matrix of shape (n_samples, n_samples)
        The consensus graph.
    n_components_ : int
        The number of its connected components.

    References
    ----------
    Zhan, Nie, Wang and Yang, "Multiview consensus graph clustering", IEEE TIP 28(3), 2019.
    """

    info = Info(
        label="MCGC",
        source="Zhan, Nie, Wang and Yang, IEEE TIP 2019",
        seeded=False,
        grid={"beta": [round(0.6 + 5 * step, 1) for step in range(20)]},
        dense_arrays=3,
    )

    metric: Metric = "euclidean"
    beta: Positive = 0.6
    n_neighbors: Count = 15
    assign: Literal["components", "spectral"] = "components"

    def _solve(self, views: Views) -> Solution:
        c = self.n_clusters
        graphs, U = zip(*(view_graph(view, c, self.n_neighbors, self.metric) for view in views.each()))
        S, rank, trace = solve(graphs, U, beta=self.beta)
        self.affinity_, self.n_components_ = S, rank.count
        if self.assign == "spectral":
            return Solution(embedding=spectral_embedding(S, c), n_init=30, trace=trace)
        return Solution(labels=rank.labels, trace=trace)
