"""SNF, as the authors' SNFtool has it: each view's affinity P_v is replaced, round after round, by

    P_v = half(S_v Q_v S_v'),   Q_v = the mean of the other views' P,

where S_v is the fixed neighbour graph of the first P_v, and `half` gives each sample half of its own row. There
is no objective and nothing random. The mean of the P_v is clustered by Yu and Shi's rotation of its leading
eigenvectors. A round costs O(m k n^2).

Departures: one view is clustered without fusion, where the program refuses it; the floor on the kernel's width
is relative to the view's distances; values that differ only by rounding error count as ties.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from mvbench.arrays import Array, Matrix, Sparse, row_blocks
from mvbench.methods.base import Count, Info, Positive, Solution
from mvbench.methods.graph._base import GraphClusterer
from mvbench.methods.graph._sandwich import PANEL, Sandwich, mirror
from mvbench.methods.graph._spectra import one_hot
from mvbench.numerics.constants import EPS
from mvbench.numerics.graphs import from_neighbors
from mvbench.numerics.kernels import all_sq_distances
from mvbench.numerics.neighbors import smallest
from mvbench.numerics.procrustes import nearest_polar
from mvbench.numerics.scaling import Scaling
from mvbench.numerics.spectral import spectral_embedding
from mvbench.numerics.ties import first_largest, rounded
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

SINGLE_FROM = 500
"""From so many samples the rounds run in single precision, which moves the result by about 1e-7."""
ROTATIONS = 20
"""The program's limit on the steps from eigenvectors to labels."""
DUPLICATE = 1e-12
"""A squared distance below this share of the mean is the rounding error of a zero."""


def density_kernel(X: Matrix, k: int, mu: float) -> Array:
    """Return the normal density at each distance d_ij, for the deviation mu (t_i + t_j + d_ij) / 3.

    Here t_i is the mean distance to the k nearest other samples. A constant factor is left out.
    """
    D = all_sq_distances(X)
    n, unit = len(D), abs(D.mean()) or 1
    blocks, t = list(row_blocks(n, n, entries=2**16)), np.empty(n)
    for rows in blocks:
        d = D[rows]
        d /= unit
        d[d < DUPLICATE] = 0
        np.sqrt(d, out=d)
        t[rows] = np.partition(d, k, axis=1)[:, : k + 1].sum(axis=1) / k
    for rows in blocks:
        deviation = np.maximum(mu / 3 * (D[rows] + t + t[rows, None]), EPS)
        np.divide(np.exp(-0.5 * np.square(D[rows] / deviation)), deviation, out=D[rows])
    return D


def half(W: Array) -> Array:
    """Overwrite a symmetric W: scale each row to 1/2 off the diagonal and 1/2 on it, and symmetrise."""
    np.fill_diagonal(W, 0)
    sums = W.sum(axis=1)
    # A row that underflows, under a tiny mu, stays empty.
    scale = np.divide(0.25, sums, out=np.zeros_like(sums), where=sums > np.finfo(W.dtype).tiny)
    for i in range(0, len(W), PANEL):
        W[i : i + PANEL] *= scale[i : i + PANEL, None] + scale
    np.fill_diagonal(W, 0.5)
    return W


def strongest(P: Array, k: int) -> Sparse:
    """Return the k largest entries of each row of P, scaled to sum to 1. Ties go to the higher index."""
    n = len(P)
    columns = n - 1 - np.vstack([smallest(rounded(-P[rows, ::-1]), k) for rows in row_blocks(n, n, 2**16)])
    weights = np.take_along_axis(P, columns, axis=1)
    return from_neighbors(columns, weights / weights.sum(axis=1, keepdims=True))


def fuse(views: Sequence[Matrix], *, k: int, mu: float, rounds: int, single: bool) -> tuple[Array, Trace]:
    """Return the fused graph, and by how much each round changed the mean of the P_v."""
    n, m, trace = views[0].shape[0], len(views), Trace("change", converged=True)
    P = np.empty((m, n, n), np.float32 if single else float)
    sandwiches = [_start(X, min(k, n - 1), mu, out) for X, out in zip(views, P)]
    total, others = P.sum(axis=0), np.empty_like(P[0])
    for _ in range(rounds if m > 1 else 0):
        for P_v, sandwich in zip(P, sandwiches):
            # P_v = half(S_v Q_v S_v'), for which the sum of the others serves as well as their mean
            np.subtract(total, P_v, out=others)
            P_v.fill(0)
            sandwich.add(others, P_v, P.dtype.type(1))
            mirror(P_v)
            half(P_v)
        total, others = P.sum(axis=0, out=others), total
        others -= total
        trace.record(np.linalg.norm(others) / m, converged=True)
    return half(np.maximum(total, 0, dtype=float)), trace


def _start(X: Matrix, k: int, mu: float, out: Array) -> Sandwich:
    """Write a view's first P_v to ``out``, and return the product with its S_v."""
    out[:] = P = half(density_kernel(X, k, mu))
    return Sandwich(strongest(P, k).astype(out.dtype))


def discretize(U: Array) -> Array:
    """Return the labels whose indicator matrix is nearest to a rotation U R (Yu and Shi, ICCV 2003)."""
    n, c = U.shape
    # R starts as the middle row of U, and then those most nearly orthogonal to the ones chosen.
    R, overlap = np.empty((c, c)), np.zeros(n)
    R[:, 0] = U[round(n / 2) - 1]
    for j in range(1, c):
        overlap += np.abs(U @ R[:, j - 1])
        R[:, j] = U[first_largest(-overlap, axis=0)]
    labels = np.full(n, -1)
    for _ in range(ROTATIONS):
        previous, labels = labels, first_largest(U @ R, axis=1)
        if np.array_equal(labels, previous):
            break
        R = nearest_polar(U.T @ one_hot(labels, c), R)  # R = polar(U'Y)
    return labels


@dataclass(repr=False, eq=False, kw_only=True)
class SNF(GraphClusterer):
    """Similarity network fusion: each view's neighbour graph diffuses the other views' affinities.

    Parameters
    ----------
    n_neighbors : int
        The neighbours that set a sample's kernel width, and the entries in each row of a view's graph, the
        sample itself among them; at least 2.
    mu : float
        The kernel's width, as a share of the local distances.
    n_rounds : int
        Rounds of diffusion.

    Attributes
    ----------
    affinity_ : ndarray of shape (n_samples, n_samples)
        The fused graph.

    References
    ----------
    Wang, Mezlini, Demir, Fiume, Tu, Brudno, Haibe-Kains and Goldenberg, "Similarity network fusion for
    aggregating data types on a genomic scale", Nature Methods 2014.
    """

    info = Info(
        label="SNF",
        source="Wang et al., Nature Methods 2014",
        grid={"n_neighbors": (10, 20, 30), "mu": (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)},
        seeded=False,
        dense_arrays=2.2,
        dense_arrays_per_view=0.6,
    )

    scaling: Scaling = "zscore"
    n_neighbors: Annotated[Count, Field(ge=2)] = 20
    mu: Positive = 0.5
    n_rounds: Count = 20

    def _centers_sparse_views(self) -> bool:
        return True  # only distances count

    def _solve(self, views: Views) -> Solution:
        single = max(views.n_samples, self.stands_for) >= SINGLE_FROM
        self.affinity_, trace = fuse(
            views, k=self.n_neighbors, mu=self.mu, rounds=self.n_rounds, single=single
        )
        U = spectral_embedding(self.affinity_, self.n_clusters)
        return Solution(labels=discretize(U), embedding=U, trace=trace)
