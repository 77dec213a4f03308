"""The update of the shared representation in MR-AWMSC and ARMSC: in the coordinates of `_stack`, it solves

    (I + X^T X) Z + Z (2 / mu) sum_v g_v L_v = R

for the views' graph Laplacians L_v. In MR-AWMSC every g_v is 1; in ARMSC they change in each iteration.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from mvbench.arrays import Array, Sparse, dense
from mvbench.numerics.device import Tensor, eye, namespace, row_major, to_device
from mvbench.numerics.eigen import top_eigenpairs
from mvbench.numerics.graphs import adaptive_graph, from_neighbors, laplacian
from mvbench.numerics.neighbors import nearest
from mvbench.numerics.sylvester import SparseSylvester, solve_diagonalized
from mvbench.numerics.views import Views, cached

DIAGONALIZE_ONCE_UP_TO = 1000
DIAGONALIZE_ALWAYS_UP_TO = 250
"""Beyond these numbers of samples, a CPU is faster with conjugate gradients on the sparse Laplacian."""
SMOOTH_MODES, MODES_TOL = 48, 1e-3
"""The eigenvectors of the Laplacian that precondition those gradients. Rough ones serve as well as exact ones."""
FIXED_TOL = 1e-9
"""Over min(mu, 0.1), this tolerance keeps MR-AWMSC's affinity within 1e-8 of that of exact solves."""
LEARNED_TOL = 3e-6
"""This tolerance keeps ARMSC's affinity within 1e-4."""

EdgeWeights = Literal["adaptive", "binary"]


class NeighborGraph(NamedTuple):
    """How each view's neighbour graph is made."""

    kind: EdgeWeights
    n_neighbors: int


@cached
def laplacians(views: Views, graph: NeighborGraph) -> list[Sparse]:
    """Return each view's Laplacian."""
    if graph.kind == "adaptive":
        return [laplacian(adaptive_graph(view, graph.n_neighbors)) for view in views.each()]
    indices = [nearest(view, graph.n_neighbors)[0] for view in views.each()]
    links = [from_neighbors(near, np.ones(near.shape)) for near in indices]
    return [laplacian(S.maximum(S.T)) for S in links]


@cached
def _laplacians_on(views: Views, graph: NeighborGraph, device: str) -> list[Tensor]:
    return [to_device(L, device) for L in laplacians(views, graph)]


@cached
def _spectrum(views: Views, graph: NeighborGraph, device: str) -> tuple[Tensor, Tensor]:
    L = to_device(dense(sum(laplacians(views, graph))), device)
    return tuple(namespace(L).linalg.eigh(L))


@cached
def _sparse_solver(views: Views, graph: NeighborGraph) -> SparseSylvester:
    L = sum(laplacians(views, graph))
    return SparseSylvester.of(
        L, top_eigenpairs(-L, SMOOTH_MODES, perron=np.ones(views.n_samples), tol=MODES_TOL)[1]
    )


class GraphStep:
    """Picks the cheapest way to solve the equation. Call `solve` with (R, mu, g, a guess at Z).

    ``tol_factor``, at most 1, scales the tolerance of iterative solves.
    """

    def __init__(
        self,
        views: Views,
        graph: NeighborGraph,
        gram: Tensor,
        device: str,
        *,
        learned: bool,
        tol_factor: float,
    ) -> None:
        self.a, self.tol_factor = 1 + gram, tol_factor
        self.Ls = _laplacians_on(views, graph, device)
        limit = DIAGONALIZE_ALWAYS_UP_TO if learned else DIAGONALIZE_ONCE_UP_TO
        if device == "cpu" and views.n_samples > limit:
            self.sparse = _sparse_solver(views, graph)
            self.solve = self._iterate_learned if learned else self._iterate_fixed
        elif learned:
            self.dense_Ls = [L @ eye(views.n_samples, gram) for L in self.Ls]
            self.solve = self._diagonalize_learned
        else:
            self.b, self.Q = _spectrum(views, graph, device)
            self.solve = self._diagonalize_fixed

    def roughness(self, Z: Tensor) -> Array:
        """Return tr(Z L_v Z^T) for each view."""
        xp, F = namespace(Z), row_major(Z.T)
        return np.array([float(xp.einsum("ij,ij->", F, L @ F)) for L in self.Ls])

    def _diagonalize_fixed(self, R: Tensor, mu: float, g: Sequence[float], guess: Tensor) -> Tensor:
        return solve_diagonalized(self.a, R, 2 / mu * self.b, self.Q)

    def _diagonalize_learned(self, R: Tensor, mu: float, g: Sequence[float], guess: Tensor) -> Tensor:
        b, Q = namespace(R).linalg.eigh(sum(factor * L for factor, L in zip(g, self.dense_Ls)))
        return solve_diagonalized(self.a, R, 2 / mu * b, Q)

    def _iterate_fixed(self, R: Tensor, mu: float, g: Sequence[float], guess: Tensor) -> Tensor:
        # An error in Z lasts only through the multipliers, which take mu times it, so early solves can be rough.
        return self.sparse.solve(self.a, 2 / mu, R, guess, FIXED_TOL * self.tol_factor / min(mu, 0.1))

    def _iterate_learned(self, R: Tensor, mu: float, g: Sequence[float], guess: Tensor) -> Tensor:
        # Here early errors reach the weights too, so the tolerance is the same throughout.
        solver = SparseSylvester.of(sum(factor * L for factor, L in zip(g, self.Ls)), self.sparse.modes)
        return solver.solve(self.a, 2 / mu, R, guess, LEARNED_TOL * self.tol_factor)
