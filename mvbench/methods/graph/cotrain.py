"""Co-trained spectral clustering (Kumar and Daumé III, ICML 2011). There is no objective: in each round

    T_v = K_v sum_{u != v} U_u U_u',    U_v <- top r eigenvectors of the normalised (T_v + T_v') / 2,

for all views at once, from U_v = the top r eigenvectors of the normalised Gaussian kernel K_v.

T_v is never formed. Its symmetric part has rank 2 (m - 1) r at most, so a round costs one thin product with
each kernel, O(n^2 m^2 r) in all. Departures: the authors' program returns the view and round with the best
NMI, which takes the true labels. Here k-means gets 10 starts on the last round's embeddings side by side.
"""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy import linalg
from scipy.linalg import lapack

from mvbench.arrays import Array
from mvbench.methods.base import Count, Info, Positive, Solution
from mvbench.methods.graph._base import GraphClusterer
from mvbench.methods.graph._spectra import GraphSettings, spectrum
from mvbench.numerics.constants import EPS
from mvbench.numerics.kernels import gaussian_kernel
from mvbench.numerics.scaling import unit_rows
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

QR_BLOCK = 32
"""Reflections that LAPACK applies together. It affects only the speed."""


def projected_eigenvectors(K: Array, B: Array, r: int) -> Array:
    """Return the top r eigenvectors of the degree-normalised KBB' + BB'K."""
    n, width = B.shape
    Z = np.empty((n, 2 * width), order="F")
    Z[:, :width] = B
    C = np.matmul(B.T, K, out=Z.T[width:]).T
    degrees = np.abs(C @ B.sum(axis=0) + B @ C.sum(axis=0))
    Z /= np.sqrt(np.where(degrees > 0, degrees, EPS))[:, None]
    # With Z = Q [R_B R_C] the matrix is Q (R_B R_C' + R_C R_B') Q'. Q stays a product of reflections.
    rank = min(Z.shape)
    reflections, blocks, _ = lapack.dgeqrt(min(QR_BLOCK, rank), Z, overwrite_a=True)
    R = np.triu(reflections[:rank])
    core = R[:, :width] @ R[:, width:].T
    U = np.zeros((n, r), order="F")
    U[:rank] = linalg.eigh(core + core.T, driver="evd")[1][:, : -r - 1 : -1]
    return lapack.dgemqrt(reflections[:, :rank], blocks, U, overwrite_c=True)[0]


def solve(kernels: list[Array], U: list[Array], rounds: int) -> tuple[list[Array], Trace]:
    """Return each view's eigenvectors after the rounds, and the mean overlap of the views' subspaces."""
    trace, r = Trace("agreement between views", converged=True), U[0].shape[1]
    for _ in range(rounds if len(U) > 1 else 0):
        U = [projected_eigenvectors(K, np.hstack(U[:v] + U[v + 1 :]), r) for v, K in enumerate(kernels)]
        trace.record(np.mean([np.sum((A.T @ B) ** 2) for A, B in combinations(U, 2)]) / r, converged=True)
    return U, trace


@dataclass(repr=False, eq=False, kw_only=True)
class CoTrain(GraphClusterer):
    """Co-training: each view's kernel is projected onto the other views' eigenvectors.

    Parameters
    ----------
    rank_factor : float
        Eigenvectors exchanged per cluster, at least 1. The paper has 1 and the authors' program 1.5.
    n_rounds : int
        The number of rounds; there is no convergence test.

    Attributes
    ----------
    view_embeddings_ : ndarray of shape (n_views, n_samples, n_clusters)
        Each view's own spectral embedding after the last round.

    References
    ----------
    Kumar and Daumé III, "A co-training approach for multi-view spectral clustering", ICML 2011.
    """

    info = Info(
        label="Co-train",
        source="Kumar and Daumé III, ICML 2011",
        seeded=False,
        dense_arrays=1.5,
        dense_arrays_per_view=1,
        note="Co-train clusters all views' last embeddings; its program picks a view and round by NMI.",
    )

    rank_factor: Annotated[Positive, Field(ge=1)] = 1.5
    n_rounds: Count = 5

    def _solve(self, views: Views) -> Solution:
        c = self.n_clusters
        r = min(math.ceil(self.rank_factor * c), views.n_samples)
        start = [spectrum(view, GraphSettings("gaussian"), r)[1] for view in views.each()]
        U, trace = solve([gaussian_kernel(view) for view in views.each()], start, self.n_rounds)
        self.view_embeddings_ = np.stack([unit_rows(U_v[:, :c]) for U_v in U])
        return Solution(embedding=np.hstack(list(self.view_embeddings_)), n_init=10, trace=trace)
