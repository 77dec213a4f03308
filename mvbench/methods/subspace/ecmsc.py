"""Exclusivity-consistency regularised multi-view subspace clustering (Wang et al., CVPR 2017), reconstructed
without the authors' code. With samples in columns, and Theta_ij = ||f_i - f_j||^2 / 2 for a spectral embedding F,

    min sum_v ||E_v||_1 + l1 ||Z_v||_1 + l2 sum_{w != v} ||Z_v * Z_w||_1 + l3 ||Z_v * Theta||_1
    subject to   X_v = X_v Z_v + E_v,   diag(Z_v) = 0.

Round t = 0, 1, 2 sets l1 = eta^-t, l2 = alpha and l3 = beta eta^t, solves each view's weighted l1 problem by ADMM
with the split C = Z, and renews F. With B B^T = G (I + G)^-1, the multiplier of C = Z is B p for some p (r, n),
so neither it nor C is formed. An iteration costs at most O(n^2 r + n d r), and less as Z is sparse (see `_sparse`).

Ours, not the paper's: three rounds, the row-normalised embedding, the penalty's schedule and the stopping rule.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mvbench.methods.base import Info, NonNegative, Positive, Solution
from mvbench.methods.subspace._base import SubspaceClusterer, penalties
from mvbench.methods.subspace._sparse import Block, column_groups, least_coherence, magnitudes, run, whitened
from mvbench.numerics.device import Tensor, eye, namespace, row_major, to_device, to_numpy, zeros
from mvbench.numerics.proximal import frobenius, max_abs
from mvbench.numerics.spectral import spectral_embedding
from mvbench.numerics.svd import to_features, view_svd
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views, cached

ROUNDS = 3
GROWTH, MU_LIMIT, MAX_ITER, TOL = 1.2, 1e8, 150, 2e-4
BLOCK = 128
"""Columns solved together, so that their arrays fit the CPU's cache."""


class WhitenedView(NamedTuple):
    """One view as X = U diag(gain) B^T, where B^T B = diag(w)."""

    B: Tensor
    gain: Tensor
    w: Tensor
    times_U: Callable[[Tensor], Tensor]
    times_Ut: Callable[[Tensor], Tensor]
    groups: list[Tensor]
    mu_start: float


def prepare(view: Views, device: str) -> WhitenedView:
    """Prepare a view. For a wide sparse one, U = X V / s is applied but never formed."""
    svd, X = view_svd(view, device), view[0]
    s, Vt = svd.s[:, None], svd.Vt
    if sparse.issparse(X) and X.shape[1] > X.shape[0]:
        X = X[:, np.unique(X.indices)]  # a feature that no sample has keeps a zero multiplier
        samples, features, inverse = to_device(X, device), to_device(X.T.tocsr(), device), Vt / s
        maps = (lambda R: features @ (inverse.T @ R), lambda Q: inverse @ (samples @ Q))
    else:
        U = namespace(s).concat(list(to_features(view, device, eye(len(s), s))))
        maps = (lambda R: U @ R, lambda Q: U.T @ Q)
    B, w, gain = whitened(svd, 1)
    return WhitenedView(B, gain, w, *maps, column_groups(view, device, BLOCK), 1 / least_coherence(view))


class _Columns(Block):
    """The ADMM of one view. The block's Z is mu Z, so that the thresholds stay fixed."""

    def __init__(self, view: WhitenedView, columns: Tensor, Omega: Tensor) -> None:
        super().__init__(view.B, columns, Omega)
        self.view, self.schedule = view, penalties(view.mu_start, GROWTH, MU_LIMIT, MAX_ITER)
        self.mu = view.mu_start
        self.Q: Tensor = 0.0  # the multiplier of X = X C + E, from which E follows
        self.c = self.own  # B^T C, standing for X - E, which starts at X
        # The multipliers' coordinates, U^T Q / gain and p, and their last changes.
        self.q = self.p = self.dq = self.dp = self.u

    def step(self, tol: float | None) -> tuple[float, bool]:
        view, (mu, _) = self.view, next(self.schedule)
        growth, self.mu = mu / self.mu, mu
        # Z = off(soft(C + Y / mu, Omega / mu)), where Y = B p is the multiplier of C = Z
        z = self.threshold(self.p + growth * self.dp, growth)
        # C = (I + G)^-1 (X^T (X - E + Q / mu) + Z - Y / mu),   Y += mu (C - Z)
        b = z - view.w * self.p  # mu B^T (Z - B p / mu)
        p = mu * self.c + self.q + growth * self.dq - b
        self.c = (b + view.w * p) / mu
        # E = soft(X - X C + Q / mu, 1 / mu),   Q += mu (X - X C - E), which together clip Q
        misfit = view.gain * (self.own - self.c)
        Q = view.times_U(mu * misfit)
        Q += self.Q
        Q = self.xp.clip(Q, -1.0, 1.0)
        q = view.times_Ut(Q) / view.gain
        self.dp, self.dq = p - self.p, q - self.q
        # Each constraint's residual is the change of its multiplier, over mu.
        done = tol is not None and max_abs(Q - self.Q) < mu * tol and max_abs(self.B @ self.dp) < mu * tol
        self.Q, self.q, self.p = Q, q, p
        return frobenius(misfit) ** 2, done


def represent(view: WhitenedView, Omega: Tensor) -> tuple[Tensor, Trace]:
    """Minimise ||X - X Z||_1 + ||Omega^T * Z||_1 with diag(Z) = 0. Return |Z|^T and the history."""
    blocks = [_Columns(view, columns, row_major(Omega[columns].T)) for columns in view.groups]
    trace = run(blocks, max_iter=MAX_ITER, tol=TOL)
    Z = magnitudes(blocks)
    Z /= blocks[0].mu
    return Z, trace


@cached
def first_representation(view: Views, device: str) -> tuple[Tensor, Trace]:
    """Represent the first view in the first round, where every weight is 1 whatever the parameters."""
    first = prepare(view, device)
    return represent(first, zeros((view.n_samples, view.n_samples), first.B) + 1)


def solve(
    views: list[WhitenedView],
    first: tuple[Tensor, Trace],
    embed: Callable[[Tensor], Tensor],
    *,
    alpha: float,
    beta: float,
    eta: float,
) -> tuple[Tensor, Trace]:
    """Return the affinity and the history of all the inner iterations.

    ``first`` is the result of `first_representation`, and ``embed`` maps an affinity to F.
    """
    n = len(views[0].B)
    total = zeros((n, n), views[0].B)  # sum_v |Z_v|^T
    Z: list[Tensor] = [0.0] * len(views)
    trace = Trace("reconstruction error", converged=True)
    for t in range(ROUNDS):
        # Omega_v = l1 + l3 Theta + l2 sum_{w != v} |Z_w|, where Theta = 1 - F F^T for rows of length 1
        shared: Tensor = eta**-t
        if t > 0:
            F = embed((total + total.T) / 2)
            shared = shared + beta * eta**t * (1 - F @ F.T)
        for v, view in enumerate(views):
            total -= Z[v]
            Z[v], inner = first if t == v == 0 else represent(view, shared + alpha * total)
            total += Z[v]
            trace.history += inner.history
            trace.converged &= inner.converged
        total = sum(Z)  # summed again, as subtraction leaves rounding errors where zeros belong
    return (total + total.T) / 2, trace


@dataclass(repr=False, eq=False, kw_only=True)
class ECMSC(SubspaceClusterer):
    """Sparse representations that differ between the views but agree on one clustering (a reconstruction).

    It collapses on sparse text, where paying the l1 error is cheaper than any reconstruction.

    Parameters
    ----------
    alpha : float
        The price of a coefficient that another view uses too.
    beta : float
        The price of a coefficient between samples that the current embedding sets apart.
    eta : float
        Each round divides the price of all coefficients by this, and multiplies beta by it.

    References
    ----------
    Wang, Guo, Lei, Zhang and Li, "Exclusivity-consistency regularized multi-view subspace clustering", CVPR
    2017.
    """

    info = Info(
        label="ECMSC",
        source="Wang et al., CVPR 2017",
        seeded=False,
        grid={name: tuple(step / 10 for step in range(1, 11)) for name in ("alpha", "beta")},
        dense_arrays=8,
        dense_arrays_per_view=1,
        reconstruction=True,
    )

    alpha: NonNegative = 0.3
    beta: NonNegative = 0.5
    eta: Positive = 1.2

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        # The l1 error has a multiplier for each entry of a view, even of a sparse one.
        return (
            super()._dense_arrays(n_samples, dims) + (max(dims) + 14 * min(max(dims), n_samples)) / n_samples
        )

    def _solve(self, views: Views) -> Solution:
        W, trace = solve(
            [prepare(view, self.device) for view in views.each()],
            first_representation(views.single(0), self.device),
            lambda W: to_device(spectral_embedding(to_numpy(W), self.n_clusters), self.device),
            alpha=self.alpha,
            beta=self.beta,
            eta=self.eta,
        )
        return self._cluster(W, trace)
