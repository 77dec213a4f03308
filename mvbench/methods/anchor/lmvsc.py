"""LMVSC: take the k-means centres H_v (r x d_v) of each view as its anchors, and for every sample x of it minimise

    ||x - H_v' z||^2 + alpha ||z||^2

over z on the simplex. These z are the rows of Z_v, and k-means on c left singular vectors of [Z_1 ... Z_m] gives the
labels. Beside k-means, that costs O(n r sum_v d_v) and n m quadratic programs of size r.

As in the authors' program, the columns of Z_v are not divided by the roots of their sums, and the rows of the
embedding are not scaled.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from mvbench.arrays import Array, Matrix, row_blocks
from mvbench.methods.anchor._base import AnchorClusterer, left_singular_vectors
from mvbench.methods.base import Info, PerCluster, Positive, Solution
from mvbench.numerics.active_set import simplex_qps
from mvbench.numerics.lloyd import lloyd
from mvbench.numerics.scaling import Scaling
from mvbench.numerics.views import Views, cached

_kmeans = partial(lloyd, max_iter=100, n_init=10)
"""The program's k-means, for the anchors and for the labels."""


@cached
def find_anchors(views: Views, r: int, seed: int) -> tuple[Array, ...]:
    """Return each view's anchors H_v, which all values of alpha share."""
    rng = np.random.default_rng(seed)
    return tuple(_kmeans(X, r, rng=rng).centers for X in views)


def link(X: Matrix, H: Array, alpha: float, Z: Array) -> None:
    """Set each row of Z to the z on the simplex that minimises ||x - H'z||^2 + alpha ||z||^2."""
    # As z sums to 1, any point may be the origin. The anchors' mean keeps a large offset out of the products.
    origin = H.mean(axis=0)
    H = H - origin
    quadratic, offset, Ht = H @ H.T + alpha * np.eye(len(H)), H @ origin, np.ascontiguousarray(H.T)
    for rows in row_blocks(len(Z), len(H), entries=2**17):
        part = X[rows]  # one in single precision is converted a few rows at a time
        linear = np.vstack([part[few] @ Ht for few in row_blocks(*part.shape)])
        Z[rows] = simplex_qps(quadratic, linear - offset)


def solve(views: Sequence[Matrix], anchors: Sequence[Array], c: int, alpha: float) -> tuple[Array, Array]:
    """Return [Z_1 ... Z_m] and its c leading left singular vectors."""
    Z = np.empty((views[0].shape[0], len(views) * len(anchors[0])))
    for X, H, Z_v in zip(views, anchors, np.hsplit(Z, len(views))):
        link(X, H, alpha, Z_v)
    return Z, left_singular_vectors(Z, c)


@dataclass(repr=False, eq=False, kw_only=True)
class LMVSC(AnchorClusterer):
    """Large-scale multi-view subspace clustering: each sample is a convex mixture of each view's k-means centres.

    Parameters
    ----------
    n_anchors : int or str
        In each view: a number, or a multiple of the number of clusters such as "2c". At most one for each sample
        is used.
    alpha : float
        The weight of the graphs' squared norm. More spreads a sample over more anchors, and its effect depends on
        the units of the features.

    Attributes
    ----------
    anchor_graph_ : ndarray of shape (n_samples, n_views * n_anchors)
        The views' graphs Z_v, side by side.

    References
    ----------
    Kang et al., "Large-scale multi-view subspace clustering in linear time", AAAI 2020.
    """

    info = Info(
        label="LMVSC",
        source="Kang et al., AAAI 2020",
        grid={"n_anchors": ["1c", 50, 100], "alpha": [0.01, 1, 100]},
        single_precision=True,
    )

    scaling: Scaling = "none"
    n_anchors: PerCluster = "1c"
    alpha: Positive = 1.0

    def _graphs(self, n_views: int) -> int:
        return n_views + 1

    def _solve(self, views: Views) -> Solution:
        rng = np.random.default_rng(self.random_state)
        anchors = find_anchors(views, self._anchors(views.n_samples), int(rng.integers(2**63)))
        self.anchor_graph_, U = solve(views, anchors, self.n_clusters, self.alpha)
        return Solution(labels=_kmeans(U, self.n_clusters, rng=rng).labels, embedding=U)
