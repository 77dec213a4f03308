"""How MVCTM holds its graphs, and the operations on them: as vectors on fixed edges, or as sparse matrices."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Sparse, row_blocks
from mvbench.methods.graph._relevance import FullRelevance, NeighborRelevance
from mvbench.numerics.edges import Edges
from mvbench.numerics.graphs import symmetrize
from mvbench.numerics.neighbors import distance_factors
from mvbench.numerics.simplex import project_to_sparse


class NeighborSupport:
    """Z_v is a vector on the edges of G_v, and S a vector on their union."""

    def __init__(self, problems: Sequence[NeighborRelevance]) -> None:
        self._problems, self._edges = problems, Edges.of([problem.G for problem in problems])
        self._places = [self._edges.find(problem.edges.rows, problem.edges.columns) for problem in problems]
        self._upper = np.flatnonzero(self._edges.rows < self._edges.columns)
        self._lower = self._edges.reverse()[self._upper].astype(np.intp)
        self._pairs = np.empty(len(self._edges), dtype=np.intp)  # each edge's place among the upper ones
        self._pairs[self._upper] = self._pairs[self._lower] = np.arange(len(self._upper))

    def graphs(self) -> list[Array]:
        """Return the G_v, in the form of the Z_v."""
        return [problem.edges.weights(problem.G) for problem in self._problems]

    def relevance(
        self, v: int, S: Array, alpha: float, pull: float, rho: float, Z: Array
    ) -> tuple[Array, float]:
        """Return the next Z_v, and the sum of z'Az over its rows."""
        return self._problems[v].solve(pull * S.take(self._places[v]), rho, Z)

    def mixture(self, mu: Array, Z: list[Array]) -> Array:
        """Return sum_v mu_v Z_v, in the form of S."""
        M = np.zeros(len(self._edges))
        for weight, Zv, places in zip(mu, Z, self._places):
            np.add.at(M, places, weight * Zv)
        return M

    def consensus(self, M: Array, F: Array, weight: float) -> Array:
        """Project the rows of M - weight |f_i - f_j|^2 on the simplex. M is overwritten."""
        M -= (weight * self._edges.sq_distances(F, self._upper)).take(self._pairs)
        return self._edges.project(M)

    def overlaps(self, S: Array, Z: list[Array]) -> Array:
        """Return the <S, Z_v>."""
        return np.array([S.take(places) @ Zv for Zv, places in zip(Z, self._places)])

    def sq_norm(self, graph: Array) -> float:
        return float(graph @ graph)

    def trace(self, Zv: Array) -> float:
        return 0.0  # no sample is its own neighbour

    def symmetrize(self, S: Array) -> Array:
        return ((S.take(self._upper) + S.take(self._lower)) / 2).take(self._pairs)

    def matrix(self, graph: Array, v: int | None = None) -> Sparse:
        """Return S, or else Z_v, as a matrix."""
        return (self._edges if v is None else self._problems[v].edges).graph(graph)


class FullSupport:
    """Every graph is a sparse matrix, and a row can reach any sample. The methods are those above."""

    def __init__(self, problems: Sequence[FullRelevance]) -> None:
        self._problems = problems

    def graphs(self) -> list[Sparse]:
        return [problem.G for problem in self._problems]

    def relevance(
        self, v: int, S: Sparse, alpha: float, pull: float, rho: float, Z: Sparse
    ) -> tuple[Sparse, float]:
        return self._problems[v].solve(S, alpha, pull, rho, Z)

    def mixture(self, mu: Array, Z: list[Sparse]) -> Sparse:
        return sum((weight * Zv for weight, Zv in zip(mu[1:], Z[1:])), mu[0] * Z[0])

    def consensus(self, M: Sparse, F: Array, weight: float) -> Sparse:
        P, Q = distance_factors(F)
        blocks = [
            project_to_sparse(M[rows].toarray() - weight * P[rows] @ Q.T) for rows in row_blocks(*M.shape)
        ]
        return sparse.vstack(blocks, format="csr")

    def overlaps(self, S: Sparse, Z: list[Sparse]) -> Array:
        return np.array([S.multiply(Zv).data.sum() for Zv in Z])

    def sq_norm(self, graph: Sparse) -> float:
        return float(graph.data @ graph.data)

    def trace(self, Zv: Sparse) -> float:
        return float(Zv.trace())

    def symmetrize(self, S: Sparse) -> Sparse:
        return symmetrize(S)

    def matrix(self, graph: Sparse, v: int | None = None) -> Sparse:
        return graph
