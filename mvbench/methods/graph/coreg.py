"""Co-regularised spectral clustering (Kumar, Rai and Daumé III, NIPS 2011): maximise over orthonormal U

    centroid:  sum_v tr(U_v' N_v U_v) + lambda sum_v ||U_v' U*||^2,
    pairwise:  sum_v tr(U_v' N_v U_v) + lambda sum_{u<v} ||U_u' U_v||^2,

where N_v is view v's degree-normalised graph. Every step is an eigenproblem of N_v plus a low-rank term,
which is never formed, and which Lanczos iteration solves from the last round's eigenvectors.
Departure: k-means gets 10 starts on either graph; the authors' program makes one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np
from scipy.sparse.linalg import LinearOperator

from mvbench.arrays import Array, Matrix
from mvbench.methods.base import Count, Info, NonNegative, Solution
from mvbench.methods.graph._base import GraphClusterer
from mvbench.methods.graph._spectra import Distance, GraphKind, GraphSettings, spectrum
from mvbench.numerics.eigen import top_eigenpairs
from mvbench.numerics.scaling import unit_rows
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

Rounds = Iterator[tuple[Array, float]]
TOL = 1e-8
"""The relative residual of each eigenproblem. It keeps the embedding within 1e-5 of that of exact solves."""


def updated_eigenpairs(N: Matrix, B: Array, start: Array) -> tuple[Array, Array]:
    """Return the top eigenpairs of N + BB', as many as ``start`` has columns. N may be an operator."""
    Bt = np.ascontiguousarray(B.T)

    def product(X: Array) -> Array:
        return N @ X + Bt.T @ (Bt @ X)

    return top_eigenpairs(
        LinearOperator(N.shape, product, matmat=product, dtype=float), start.shape[1], start, tol=TOL
    )


def centroid_rounds(N: list[Matrix], U: list[Array], weight: float) -> Rounds:
    """Yield U* and the objective after each round."""
    while True:
        # U* = the top eigenvectors of sum_v U_v U_v', from the small Gram matrix
        stacked = np.hstack(U)
        squares, directions = top_eigenpairs(stacked.T @ stacked, U[0].shape[1])
        centroid = stacked @ directions / np.sqrt(squares)
        # U_v = the top eigenvectors of N_v + lambda U* U*'
        found = [updated_eigenpairs(N_v, np.sqrt(weight) * centroid, U_v) for N_v, U_v in zip(N, U)]
        U = [vectors for _, vectors in found]
        yield centroid, sum(values.sum() for values, _ in found)


def pairwise_rounds(N: list[Matrix], U: list[Array], weight: float) -> Rounds:
    """Yield the first view's U and the objective after each round, in which that view comes last."""
    U, fit = list(U), np.zeros(len(U))
    while True:
        for v in np.roll(range(len(U)), -1):
            # U_v = the top eigenvectors of N_v + lambda sum_{u != v} U_u U_u'
            B = np.sqrt(weight) * np.hstack(U[:v] + U[v + 1 :])
            values, U[v] = updated_eigenpairs(N[v], B, U[v])
            fit[v] = values.sum() - np.sum((B.T @ U[v]) ** 2)  # tr(U_v' N_v U_v)
        yield U[0], fit.sum() + weight * sum(np.sum((A.T @ B) ** 2) for A, B in combinations(U, 2))


@dataclass(repr=False, eq=False, kw_only=True)
class CoReg(GraphClusterer):
    """Co-regularised spectral clustering: the views' eigenvectors are drawn towards each other.

    Parameters
    ----------
    variant : {"centroid", "pairwise"}
        Draw every view to a consensus and cluster that, or draw each pair together and cluster the first
        view. Only "pairwise" depends on the order of the views.
    lambda_c : float
        The weight of agreement between views.
    graph : {"gaussian", "knn"}
        A Gaussian kernel whose width is the median distance, or Gaussian weights on nearest neighbours.
    n_neighbors : int
        Neighbours per sample, for ``graph="knn"``.
    metric : {"euclidean", "cosine"}
        The distance between neighbours, for ``graph="knn"``.
    n_rounds : int
        The length of the schedule.
    tol : float
        From round 3, end the schedule once the objective changes by less than this.

    References
    ----------
    Kumar, Rai and Daumé III, "Co-regularized multi-view spectral clustering", NIPS 2011.
    """

    info = Info(
        label="Co-reg",
        source="Kumar, Rai and Daumé III, NIPS 2011",
        seeded=False,
        grid={"lambda_c": (0.01, 0.02, 0.03, 0.04, 0.05, 0.5)},
        dense_arrays=1.5,
        dense_arrays_per_view=1,
    )

    variant: Literal["centroid", "pairwise"] = "centroid"
    lambda_c: NonNegative = 0.01
    graph: GraphKind = "gaussian"
    n_neighbors: Count = 10
    metric: Distance = "euclidean"
    n_rounds: Count = 5
    tol: NonNegative = 0.0

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        return super()._dense_arrays(n_samples, dims) if self.graph == "gaussian" else 0

    def _solve(self, views: Views) -> Solution:
        graph = GraphSettings(self.graph, self.n_neighbors, self.metric)
        U = [spectrum(view, graph, self.n_clusters)[1] for view in views.each()]
        if len(U) == 1:
            return Solution(embedding=unit_rows(U[0]), n_init=10)
        variant = centroid_rounds if self.variant == "centroid" else pairwise_rounds
        rounds = variant([graph.normalized(view) for view in views.each()], U, self.lambda_c)
        trace = Trace()
        for t in range(self.n_rounds):
            embedding, objective = next(rounds)
            trace.record(objective, converged=True)
            if t >= 2 and abs(objective - trace.history[-2]) < self.tol:
                break
        return Solution(embedding=unit_rows(embedding), n_init=10, trace=trace)
