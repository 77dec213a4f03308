"""SMVSC and FPMVS-CAG, which are one program with two settings. It addresses

    sum_v a_v^2 ||X_v - Z A' W_v'||^2 + ridge ||Z||^2,

with W_v (d_v x c) and A (c x r) orthonormal, and the rows of Z and the weights a on the simplex. SMVSC has
ridge = 1, and FPMVS-CAG has ridge = 0 and r = c. k-means on the left singular vectors of Z gives the labels. A round
costs O(n r sum_v d_v).

The programs depart from that model, and so does this: the step for Z leaves a_v^2 out of its numerator, and takes
A' W_v' W_v A for the identity. FPMVS-CAG's weights go with the root of the error, and not with the error.

Departures from the programs: of 50 k-means starts the one of least inertia is kept, where they keep the best score
against the labels. An unused anchor adds no column to the embedding, where they add an arbitrary one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from mvbench.arrays import Array
from mvbench.methods.anchor._base import OLDER_PROGRAM, LearnedAnchorClusterer
from mvbench.methods.anchor._rounds import (
    SharedAnchors,
    State,
    alternate,
    first_samples,
    ridge_graph,
    similarities,
)
from mvbench.methods.anchor._view import View
from mvbench.methods.base import Count, Info, NonNegative, PerCluster, Solution
from mvbench.numerics.scaling import Scaling
from mvbench.numerics.views import Views

KMEANS_STARTS = 50
"""As in both demos."""


def graph_step(views: Sequence[View], P: Sequence[Array], a: Array, *, ridge: float) -> tuple[Array, float]:
    """Z = the projection of sum_v X_v P_v / (sum_v a_v^2 + ridge) on the simplex."""
    return ridge_graph(similarities(views, P, np.ones(len(views))), a @ a, ridge)


def solve_smvsc(views: Sequence[View], c: int, r: int, *, max_iter: int, tol: float) -> State:
    """Run SMVSC with r anchors, from the first r samples."""
    start, steps = first_samples(r, len(views)), (SharedAnchors(c), partial(graph_step, views, ridge=1))
    return alternate(views, start, *steps, power=1, max_iter=max_iter, tol=tol, min_iter=10)


def solve_fpmvs_cag(views: Sequence[View], c: int, *, max_iter: int) -> State:
    """Run FPMVS-CAG from the first c samples."""
    start, steps = first_samples(c, len(views)), (SharedAnchors(c), partial(graph_step, views, ridge=0))
    return alternate(views, start, *steps, power=0.5, max_iter=max_iter, tol=None)


@dataclass(repr=False, eq=False, kw_only=True)
class SMVSC(LearnedAnchorClusterer):
    """Scalable multi-view subspace clustering: one set of anchors and one graph, learned for all views.

    Parameters
    ----------
    n_anchors : int or str
        A number, or a multiple of the number of clusters such as "2c". At most one for each sample is used.
    max_iter : int
        The limit on rounds.
    tol : float
        From round 10, stop when the objective changes by less than this share.

    References
    ----------
    Sun et al., "Scalable multi-view subspace clustering with unified anchors", ACM MM 2021.
    """

    info = Info(
        label="SMVSC",
        source="Sun et al., ACM MM 2021",
        grid={"n_anchors": ["1c", "2c", "3c"]},
        seeded=False,
        single_precision=True,
    )

    scaling: Scaling = "zscore"
    n_anchors: PerCluster = "1c"
    max_iter: Count = 51
    tol: NonNegative = 1e-3

    def _solve(self, views: Views) -> Solution:
        r = self._anchors(views.n_samples)
        state = solve_smvsc(self._operands(views), self.n_clusters, r, max_iter=self.max_iter, tol=self.tol)
        return self._embedded(state, r, KMEANS_STARTS)


@dataclass(repr=False, eq=False, kw_only=True)
class FPMVSCAG(LearnedAnchorClusterer):
    """Fast parameter-free multi-view subspace clustering: SMVSC without its ridge, and with an anchor per cluster.

    Parameters
    ----------
    max_iter : int
        The number of rounds, all of which are run.

    References
    ----------
    Wang et al., "Fast parameter-free multi-view subspace clustering with consensus anchor guidance",
    IEEE TIP 2022.
    """

    info = Info(
        label="FPMVS-CAG",
        source="Wang et al., IEEE TIP 2022",
        seeded=False,
        single_precision=True,
        note=OLDER_PROGRAM.format("July 2021"),
    )

    scaling: Scaling = "zscore"
    max_iter: Count = 20

    def _solve(self, views: Views) -> Solution:
        state = solve_fpmvs_cag(self._operands(views), self.n_clusters, max_iter=self.max_iter)
        return self._embedded(state, self.n_clusters, KMEANS_STARTS)
