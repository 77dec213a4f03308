"""FIMVC-VIA: with o_iv = 1 if sample i has view v and 0 if not, minimise

    sum_v a_v^2 sum_i o_iv ||x_iv - P_v z_i||^2 + ridge ||Z||^2,

with each view's own anchors P_v (d_v x r) orthonormal, and the rows of Z and the weights a on the simplex. k-means on
c left singular vectors of Z gives the labels. A round costs O(n r sum_v d_v).

As in the program, the step for Z takes P_v' P_v for the identity, also in a view with fewer features than anchors.
Departure: the default is one point of the grid, where the program reports each metric's best over all of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from mvbench.arrays import Array
from mvbench.errors import InputError
from mvbench.methods.anchor._base import LearnedAnchorClusterer
from mvbench.methods.anchor._rounds import State, alternate, first_samples, ridge_graph, similarities
from mvbench.methods.anchor._view import View
from mvbench.methods.base import Count, Info, NonNegative, PerCluster, Positive, Solution
from mvbench.numerics.procrustes import fixed_polar
from mvbench.numerics.views import Views


def anchor_step(G: Sequence[Array], a: Array) -> list[Array]:
    """P_v = polar(X_v' Z)."""
    return [fixed_polar(G_v) for G_v in G]


def graph_step(views: Sequence[View], P: Sequence[Array], a: Array, *, ridge: float) -> tuple[Array, float]:
    """z_i = the projection of sum_v a_v^2 P_v' x_iv / (sum_v a_v^2 o_iv + ridge) on the simplex."""
    fit = sum(a_v**2 * (1 if view.present is None else view.present[:, None]) for a_v, view in zip(a, views))
    return ridge_graph(similarities(views, P, a**2), fit, ridge)


def solve(views: Sequence[View], start: State, *, ridge: float, max_iter: int, tol: float) -> State:
    """Run the rounds from a start, which sets the number of anchors."""
    step = partial(graph_step, views, ridge=ridge)
    return alternate(views, start, anchor_step, step, power=1, max_iter=max_iter, tol=tol)


@dataclass(repr=False, eq=False, kw_only=True)
class FIMVCVIA(LearnedAnchorClusterer):
    """Fast incomplete multi-view clustering: each view has its own anchors, and all share one graph.

    Parameters
    ----------
    n_anchors : int or str
        A number, or a multiple of the number of clusters such as "2c". At most one for each sample is used.
    ridge : float
        The weight of the graph's squared norm. More spreads a sample over more anchors.
    max_iter : int
        The limit on rounds.
    tol : float
        Stop when the objective changes by less than this share.

    References
    ----------
    Liu et al., "Fast incomplete multi-view clustering with view-independent anchors", IEEE TNNLS 2022.
    """

    info = Info(
        label="FIMVC-VIA",
        source="Liu et al., IEEE TNNLS 2022",
        grid={"ridge": [0.001, 0.1, 1, 10, 100, 1000], "n_anchors": ["1c", "2c", "3c", "5c", "7c"]},
        seeded=False,
        incomplete=True,
        single_precision=True,
    )

    n_anchors: PerCluster = "1c"
    ridge: Positive = 1.0
    max_iter: Count = 51
    tol: NonNegative = 1e-3

    def _prepare(self, views: Views) -> Views:
        if views.present is not None and not (used := views.present.any(axis=0)).all():
            raise InputError(  # its error is 0, so it would take all the weight
                f"no sample has view {used.argmin()} (counted from 0), which FIMVC-VIA cannot weigh; leave it out"
            )
        return super()._prepare(views)

    def _solve(self, views: Views) -> Solution:
        start = first_samples(self._anchors(views.n_samples), len(views))
        state = solve(self._operands(views), start, ridge=self.ridge, max_iter=self.max_iter, tol=self.tol)
        return self._embedded(state, self.n_clusters, n_init=20)
