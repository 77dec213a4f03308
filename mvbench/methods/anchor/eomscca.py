"""EOMSC-CA: minimise

    sum_v a_v^2 ||X_v - Z A' W_v'||^2,

with W_v (d_v x l) and A (l x r) orthonormal, over the graphs Z between samples and anchors that have c connected
components. Those are the clusters. In every round the weight gamma of a spectral penalty is searched for, at
O(n r (r + c)) a pass, until Z has c components.

As in the program, Z is the mean of a projection of the rows and one of the columns, so its rows do not sum to 1, and
a sample with no positive similarity to any anchor becomes a cluster of its own.

Departure: when Z has more than c components, the penalty keeps its previous eigenvectors. The program means to
do so, but goes on from an arbitrary c of the new ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from mvbench.arrays import Array
from mvbench.methods.anchor._base import OLDER_PROGRAM, LearnedAnchorClusterer
from mvbench.methods.anchor._bipartite import FIRST_GAMMA, search
from mvbench.methods.anchor._rounds import SharedAnchors, State, alternate, first_samples, similarities
from mvbench.methods.anchor._view import View
from mvbench.methods.base import Count, Info, NonNegative, PerCluster, Solution, multiplied_out
from mvbench.numerics.eigen import components
from mvbench.numerics.scaling import Scaling
from mvbench.numerics.views import Views


def graph_step(views: Sequence[View], P: Sequence[Array], a: Array, *, c: int) -> tuple[Array, float]:
    """Z = the graph with c components that is searched for from B = sum_v a_v^2 X_v P_v."""
    Z, theta = search(similarities(views, P, a**2), float(a @ a), c)
    return Z, FIRST_GAMMA * (c - np.sqrt(theta[:c]).sum() / 2)


def solve(views: Sequence[View], c: int, r: int, l: int, *, max_iter: int, tol: float) -> State:
    """Run the rounds with r anchors in l dimensions, from the first r samples."""
    steps = SharedAnchors(l), partial(graph_step, views, c=c)
    return alternate(views, first_samples(r, len(views)), *steps, power=0.5, max_iter=max_iter, tol=tol)


def clusters(Z: Array) -> Array:
    """Return each sample's connected component. Samples without an anchor come last, one to a cluster."""
    count, of_anchor = components(sparse.csr_array(Z.T @ Z))
    labels = of_anchor[Z.argmax(axis=1)]
    alone = ~Z.any(axis=1)
    labels[alone] = count + np.arange(alone.sum())
    return np.unique(labels, return_inverse=True)[1]


@dataclass(repr=False, eq=False, kw_only=True)
class EOMSCCA(LearnedAnchorClusterer):
    """Efficient one-pass multi-view subspace clustering: the clusters are the components of a learned anchor graph.

    Parameters
    ----------
    n_anchors : int or str
        A number, or a multiple of the number of clusters such as "2c". At least one for each cluster is used, and
        at most one for each sample.
    n_components : int or str
        The dimension of the anchors, given in the same way.
    max_iter : int
        The limit on rounds.
    tol : float
        Stop when the objective changes by less than this share.

    References
    ----------
    Liu et al., "Efficient one-pass multi-view subspace clustering with consensus anchors", AAAI 2022.
    """

    info = Info(
        label="EOMSC-CA",
        source="Liu et al., AAAI 2022",
        grid={name: [f"{k}c" for k in range(1, 8)] for name in ("n_anchors", "n_components")},
        seeded=False,
        single_precision=True,
        note=OLDER_PROGRAM.format("December 2021"),
    )

    scaling: Scaling = "zscore"
    n_anchors: PerCluster = "1c"
    n_components: PerCluster = "1c"
    max_iter: Count = 51
    tol: NonNegative = 1e-4

    def _anchors(self, n_samples: int) -> int:
        return max(super()._anchors(n_samples), self.n_clusters)  # every component holds an anchor

    def _solve(self, views: Views) -> Solution:
        r = self._anchors(views.n_samples)
        # Further dimensions would hold only zeros.
        l = min(multiplied_out(self.n_components, self.n_clusters), max(r, *views.dims))
        self.anchor_graph_, self.view_weights_, trace = solve(
            self._operands(views), self.n_clusters, r, l, max_iter=self.max_iter, tol=self.tol
        )
        return Solution(labels=clusters(self.anchor_graph_), trace=trace)
