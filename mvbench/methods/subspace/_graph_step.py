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
from mvbench.numerics.precision import double, eigh, like
from mvbench.numerics.sylvester import SparseSylvester, solve_diagonalized
from mvbench.numerics.views import Views, cached

SMOOTH_MODES, MODES_TOL = 48, 1e-3
"""The eigenvectors of the Laplacian that precondition conjugate gradients. Rough ones serve as well as exact ones."""
FIXED_TOL, LEARNED_TOL = 5e-5, 1e-4
"""The errors of iterative solves that keep the affinities of MR-AWMSC and of ARMSC within 1e-4."""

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
    """Solves the equation for the change of Z: by conjugate gradients if ``iterative``, or else by eigenvectors.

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
        iterative: bool,
        tol_factor: float,
    ) -> None:
        self.a, self.learned, self.tol_factor = 1 + gram, learned, tol_factor
        self.Ls = _laplacians_on(views, graph, device)
        self.sparse = _sparse_solver(views, graph) if iterative else None
        if not iterative and learned:
            self.dense_Ls = [L @ eye(views.n_samples, double(gram)) for L in self.Ls]
        elif not iterative:
            self.eigenpairs = _spectrum(views, graph, device)

    def roughness(self, Z: Tensor) -> Array:
        """Return tr(Z L_v Z^T) for each view. For a smooth Z it is all cancellation, and needs double precision."""
        xp, F = namespace(Z), double(row_major(Z.T))
        return np.array([float(xp.einsum("ij,ij->", F, L @ F)) for L in self.Ls])

    def solve(self, R: Tensor, Z: Tensor, mu: float, g: Sequence[float], guess: Tensor) -> Tensor:
        """Return the change of Z, which may be its leading rows, given R less (I + X^T X) Z."""
        a, c = self.a[: len(Z)], 2 / mu
        if solver := self.sparse:
            if self.learned:
                solver = SparseSylvester.of(_weighted(g, self.Ls), solver.modes)
            return solver.solve(a, c, R, Z, guess, self._tolerance(mu))
        b, Q = eigh(_weighted(g, self.dense_Ls)) if self.learned else self.eigenpairs
        F = double(row_major(Z.T))
        R = like(double(R) - c * _weighted(g, [L @ F for L in self.Ls]).T, R)
        return solve_diagonalized(a, R, like(c * b, R), like(Q, R))

    def _tolerance(self, mu: float) -> float:
        # An error in Z lasts only through the multipliers, which take mu times it, so early solves can be rough.
        # Learned weights remember more. The last solves must be as exact as the residuals, which fall as 1 / mu.
        early = min(mu, 1)
        tol = LEARNED_TOL / early**0.25 if self.learned else FIXED_TOL / early
        return min(self.tol_factor * tol, 1 / mu)


def _weighted(g: Sequence[float], terms: Sequence[Tensor]) -> Tensor:
    return sum(factor * term for factor, term in zip(g, terms))
