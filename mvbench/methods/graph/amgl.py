"""AMGL: minimise over F with orthonormal columns

    sum_v sqrt(tr(F' L_v F)),

where L_v is the normalised Laplacian of view v's adaptive-neighbour graph. The square roots act as weights
a_v = 1 / (2 sqrt(tr(F' L_v F))), so each round is one sparse eigenproblem, that of sum_v a_v L_v.

Departure: a trace has a floor, as it is zero once a view's graph has a component for every cluster.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mvbench.arrays import Array, Sparse
from mvbench.methods.base import Count, Info, NonNegative, Solution
from mvbench.methods.graph._base import GraphClusterer
from mvbench.numerics.eigen import top_eigenpairs
from mvbench.numerics.graphs import adaptive_graph, normalized, symmetrize
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

SMALLEST_TRACE = 1e-10
"""The floor of tr(F' L_v F), which keeps every weight finite."""


def solve(graphs: Sequence[Sparse], c: int, *, max_iter: int, tol: float) -> tuple[Array, Array, Trace]:
    """Return F, the weights a and the objective's history, given each view's N_v = I - L_v."""
    a, F, trace = np.ones(len(graphs)), None, Trace()
    while True:
        # F = the top c eigenvectors of sum_v a_v N_v
        _, F = top_eigenpairs(sum(weight * N for weight, N in zip(a / a.sum(), graphs)), c, start=F)
        # a_v = 1 / (2 sqrt(tr(F' L_v F)))
        roots = np.sqrt([max(np.vdot(F, F - N @ F), SMALLEST_TRACE) for N in graphs])
        a, objective = 1 / (2 * roots), roots.sum()
        settled = len(trace.history) >= 2 and trace.history[-1] - objective <= tol * objective
        if trace.record(objective, converged=settled) or len(trace.history) == max_iter:
            return F, a, trace


@dataclass(repr=False, eq=False, kw_only=True)
class AMGL(GraphClusterer):
    """Auto-weighted multiple graph learning: spectral clustering in which smooth views gain weight.

    Parameters
    ----------
    n_neighbors : int
        Neighbours of each sample in each view's graph.
    max_iter : int
        The limit on rounds.
    tol : float
        Stop when the objective falls by less than this share.

    Attributes
    ----------
    affinity_ : sparse array of shape (n_samples, n_samples)
        The weighted mean of the normalised graphs.
    view_weights_ : ndarray of shape (n_views,)
        The weights a, scaled to sum to 1.

    References
    ----------
    Nie, Li and Li, "Parameter-free auto-weighted multiple graph learning", IJCAI 2016.
    """

    info = Info(label="AMGL", source="Nie, Li and Li, IJCAI 2016", seeded=False)

    n_neighbors: Count = 5
    max_iter: Count = 100
    tol: NonNegative = 1e-8

    def _solve(self, views: Views) -> Solution:
        graphs = [normalized(symmetrize(adaptive_graph(view, self.n_neighbors))) for view in views.each()]
        F, a, trace = solve(graphs, self.n_clusters, max_iter=self.max_iter, tol=self.tol)
        self.view_weights_ = a / a.sum()
        self.affinity_ = sum(weight * N for weight, N in zip(self.view_weights_, graphs))
        return Solution(embedding=F, n_init=1, trace=trace)
