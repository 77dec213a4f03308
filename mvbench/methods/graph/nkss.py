"""Neighbour-kernel subspace segmentation (Zhou et al., TNNLS 2020): minimise over Z of rank r and the simplex

    ||K_mu - K_mu Z||^2 + alpha ||Z||^2 + beta mu' M mu,    K_mu = sum_v mu_v K_v,  M_uv = <K_u, K_v>,

where K_v is view v's centred kernel, weighted by how often two samples share a neighbourhood. Z follows from
r eigenpairs of K_mu, so a round costs O(m n^2 r). Departures: the authors load ready-made kernels, and ours
are Gaussian with the median width; a sample in nobody's neighbourhood is embedded at 0, and gives no NaN.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy import linalg
from scipy.linalg import blas
from scipy.sparse.linalg import LinearOperator, eigsh

from mvbench.arrays import Array
from mvbench.methods.base import Count, Info, NonNegative, Positive, Solution
from mvbench.methods.graph._base import GraphClusterer
from mvbench.numerics.kernels import centered_kernel
from mvbench.numerics.neighbors import smallest
from mvbench.numerics.simplex import simplex_qp
from mvbench.numerics.spectral import spectral_embedding
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

ALPHA_RATE, ALPHA_SHARE = 0.05, 1e-4
"""alpha is this share of the squared norm of the mean neighbour kernel at that rate."""
RANK_RATE = 0.05
"""The rank of Z as a share of n, unless 2 c is more."""
COUNT_FLOOR, KERNEL_RIDGE, WEIGHT_RIDGE = 1e-6, 1e-8, 1e-9
"""Added to the neighbourhood counts and to the diagonals of the kernels and of H, so that none is singular."""
TOL = 1e-5
"""The relative change of the objective at which the schedule ends."""
DIRECT_BELOW, DIRECT_PER_VECTOR = 400, 12
"""With fewer samples, in all or for each eigenvector, a full decomposition is faster than ARPACK."""


def share_of(n: int, rate: float) -> int:
    """Return rate * n, with halves rounded up."""
    return math.floor(rate * n + 0.5)


def neighbor_weights(similarity: Array, rate: float) -> Array:
    """Return, for each pair, the mean share of one sample's neighbourhoods that hold the other too."""
    n = len(similarity)
    costs = -similarity
    np.fill_diagonal(costs, np.inf)
    B = np.zeros((n, n), dtype=np.float32)  # counts are exact in single precision
    np.put_along_axis(B, smallest(costs, max(min(share_of(n, rate), n - 1), 1)), 1, axis=1)
    counts = B.T @ B
    inverse = 0.5 / (counts.diagonal().astype(float) + COUNT_FLOOR)
    return counts * np.add.outer(inverse, inverse)


def neighbor_kernels(views: Views, rate: float) -> tuple[Array, float]:
    """Return the neighbour kernels (m, n, n), and alpha, which comes from those at `ALPHA_RATE`."""
    n = views.n_samples
    K = np.empty((len(views), n, n))
    for v, view in enumerate(views.each()):
        K[v] = centered_kernel(view)
    mean = K.mean(axis=0)
    K *= neighbor_weights(mean, rate)
    mean *= neighbor_weights(mean, ALPHA_RATE)
    for kernel in (*K, mean):
        kernel.flat[:: n + 1] += KERNEL_RIDGE
    return K, ALPHA_SHARE * float(np.vdot(mean, mean))


def dominant_eigenpairs(K: Array, r: int) -> tuple[Array, Array]:
    """Return the r eigenpairs of largest magnitude, in any order."""
    n = len(K)
    if n < max(DIRECT_BELOW, DIRECT_PER_VECTOR * r):
        values, vectors = linalg.eigh(K, driver="evd")
        kept = np.argsort(np.abs(values))[-r:]
        return values[kept], vectors[:, kept]
    product = LinearOperator(K.shape, lambda x: blas.dsymv(1, K.T, x), dtype=float)
    return eigsh(product, r, which="LM", v0=np.random.default_rng(0).normal(size=n), tol=1e-10)


def solve(K: Array, *, alpha: float, beta: float, r: int, rounds: int) -> tuple[Array, Array, Trace]:
    """Return Z, mu and the history of the objective, for neighbour kernels K (m, n, n)."""
    m, n, _ = K.shape
    M = K.reshape(m, -1) @ K.reshape(m, -1).T
    mu, trace = np.full(m, 1 / m), Trace()
    for t in range(rounds):
        # Z = V diag(z) V', from the dominant eigenpairs (kappa, V) of K_mu
        kappa, V = dominant_eigenpairs(np.tensordot(mu, K, 1), r)
        z = kappa**2 / (kappa**2 + alpha)
        # mu minimises mu' H mu, where H_uv = <K_u - K_u Z, K_v - K_v Z> + beta M_uv
        explained = (K.reshape(-1, n) @ (V * np.sqrt(z * (2 - z)))).reshape(m, -1)
        H = (1 + beta) * M - explained @ explained.T
        mu = simplex_qp(H + WEIGHT_RIDGE * np.eye(m), np.zeros(m))
        objective = mu @ H @ mu + alpha * z @ z
        trace.record(objective, converged=True)
        if t >= 1 and abs(objective - trace.history[-2]) < TOL * objective:
            break
    V *= np.sqrt(z)
    return V @ V.T, mu, trace


@dataclass(repr=False, eq=False, kw_only=True)
class NKSS(GraphClusterer):
    """Subspace segmentation on a learnt mix of kernels restricted to shared neighbourhoods.

    Parameters
    ----------
    neighbor_rate : float
        The share of all samples in each neighbourhood, up to 1.
    beta : float
        The penalty on giving weight to kernels that resemble each other.
    limit_rank : bool
        Hold Z to the rank max(2 c, 0.05 n), as in the paper. The authors' demo reports False.
    n_rounds : int
        The length of the schedule, which ends early once the objective changes by less than 1e-5 of itself.

    Attributes
    ----------
    affinity_ : ndarray of shape (n_samples, n_samples)
    view_weights_ : ndarray of shape (n_views,)

    References
    ----------
    Zhou, Liu, Li, Zhu, Liu, Zhang and Yin, "Multiple kernel clustering with neighbor-kernel subspace
    segmentation", IEEE TNNLS 31(4), 2020.
    """

    info = Info(
        label="NKSS",
        source="Zhou, Liu, Li, Zhu, Liu, Zhang and Yin, IEEE TNNLS 2020",
        seeded=False,
        grid={"neighbor_rate": (0.01, 0.03, 0.09, 0.11), "beta": (2.0**-8, 0.25, 4.0, 64.0)},
        dense_arrays=5,
        dense_arrays_per_view=2,
        note="NKSS gets one Gaussian kernel per view; its authors load ready-made kernels.",
    )

    neighbor_rate: Annotated[Positive, Field(le=1)] = 0.09
    beta: NonNegative = 0.25
    limit_rank: bool = True
    n_rounds: Count = 15

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        return super()._dense_arrays(n_samples, dims) + (0 if self.limit_rank else 2 * len(dims))

    def _solve(self, views: Views) -> Solution:
        n, c = views.n_samples, self.n_clusters
        K, alpha = neighbor_kernels(views, self.neighbor_rate)
        r = min(max(2 * c, share_of(n, RANK_RATE)), n) if self.limit_rank else n
        Z, self.view_weights_, trace = solve(K, alpha=alpha, beta=self.beta, r=r, rounds=self.n_rounds)
        self.affinity_ = np.maximum(Z, 0, out=Z)
        # A sample in nobody's neighbourhood has only rounding error in Z, which normalising would blow up.
        linked = K.diagonal(axis1=1, axis2=2).max(axis=0) > KERNEL_RIDGE
        if linked.all() or linked.sum() <= c:
            embedding = spectral_embedding(Z, c)
        else:
            Z[~linked], Z[:, ~linked], embedding = 0, 0, np.zeros((n, c))
            embedding[linked] = spectral_embedding(Z[np.ix_(linked, linked)], c)
        return Solution(embedding=embedding, n_init=30, trace=trace)
