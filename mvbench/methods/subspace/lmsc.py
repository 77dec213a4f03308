"""Latent multi-view subspace clustering (Zhang et al., CVPR 2017). With the views stacked in M, samples in
columns, and a latent representation H (K, n),

    min ||[E_h; E_r]||_2,1 + lambda_z ||Z||_*   subject to   M = P H + E_h,   H = H Z + E_r,   P^T P = I,

by the authors' augmented Lagrangian method with the split J = Z, from a random H.

Z is J plus two terms of rank K, and is held in factors: an iteration costs O(n k^2) for k = rank J + 2 K.

Departures: the authors' program negates H in its update, against their own objective. That is the default here
too, as published scores come from it; ``sign=1`` follows the paper. The program adds 1e-8 I before it thresholds,
which is left out. K is lowered to the rank of M, beyond which it changes nothing.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mvbench.methods.base import Count, Info, Positive, Solution
from mvbench.methods.subspace._base import SubspaceClusterer, absolute_symmetric, penalties
from mvbench.numerics.device import Tensor, eye, namespace, to_device, zeros
from mvbench.numerics.factored import Factored
from mvbench.numerics.precision import solve_definite
from mvbench.numerics.procrustes import polar
from mvbench.numerics.proximal import column_norms, max_row_sum, shrinkage
from mvbench.numerics.svd import to_features, view_svd
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

MU_START, GROWTH, MU_LIMIT, TOL = 1e-4, 1.2, 1e6, 1e-6
RIDGE = 1e-6
"""The authors' program adds this multiple of the identity to the system for H."""


def update_H(A: Tensor, D: Tensor, Z: Factored, shift: float) -> Tensor:
    """Return (A + D N^T) (N N^T + shift I)^-1 for N = I - Z."""
    xp, k = namespace(A), Z.width
    if Z.left is None or 2 * k >= Z.order:
        identity = eye(Z.order, A)
        N = identity - Z.dense
        return solve_definite(N @ N.T + shift * identity, A.T + N @ D.T).T
    # Woodbury's identity: for Z = L^T R and S = [L; R], N N^T - I = S^T [[R R^T, -I], [-I, 0]] S.
    L, R, (LL, RR), total = Z.left, Z.right, Z.grams, A + D
    LR, RD = L @ R.T, R @ D.T
    cross = LR - (1 + shift) * eye(k, A)
    core = xp.concat([xp.concat([LL, cross], axis=1), xp.concat([cross.T, -shift * RR], axis=1)])
    W = xp.linalg.solve(core, xp.concat([L @ total.T - LL @ RD, R @ total.T - LR.T @ RD]))
    return (total - (W[:k] + RD).T @ L - W[k:].T @ R) / (1 + shift)


def update_Z(H: Tensor, D: Tensor, B: Factored) -> tuple[Factored, Tensor]:
    """Solve (I + H^T H) Z = B + H^T (H - D). Return Z - B, and T = H - D - H Z.

    By Woodbury's identity Z - B = H^T T, with T = (I + H H^T)^-1 (H - D - H B).
    """
    xp = namespace(H)
    squares, U = xp.linalg.eigh(H @ H.T)
    root = U / xp.sqrt(1 + xp.abs(squares))  # root root^T = (I + H H^T)^-1
    half = root.T @ (H - D - B.premultiplied(H))
    return Factored(root.T @ H, half), root @ half


def solve(
    M: Tensor,
    H: Tensor,
    times_U: Callable[[Tensor], Iterable[Tensor]],
    *,
    lambda_z: float,
    sign: int,
    max_iter: int,
) -> tuple[Factored, Trace]:
    """Return Z and the history, from U^T M and the start H. ``times_U`` multiplies by U, for the stopping test."""
    xp = namespace(M)
    # E_h and Y1 are the parts of each column of Ah that the shrinking kept and removed.
    Ah, scratch, kept = zeros(M.shape, M), zeros(M.shape, M), zeros(M.shape[1], M)
    Er, Y2 = zeros(H.shape, M), zeros(H.shape, M)
    Z = Y3 = Factored.zero(M)
    trace = Trace("residual")
    for mu, decay in penalties(MU_START, GROWTH, MU_LIMIT, max_iter):
        Y2 *= decay  # Y1, Y2 and Y3 stand for the multipliers divided by mu
        # J = svt(Z + Y3, lambda_z / mu)
        J = Z.extended(Y3, decay).svt(lambda_z / mu)[0]
        # P = polar(Q H^T), where Q = M + Y1 - E_h
        Q = Ah
        if float(xp.max(kept)) > 0:
            Q = xp.multiply(Ah, decay * (1 - kept) - kept, out=scratch)
            Q += M
        Ah *= decay * (1 - kept)
        Ah += M
        P = polar((H @ Q.T).T)
        # H = (P^T Q + (E_r - Y2) N^T) (N N^T + I)^-1, where N = I - Z
        D = Er - Y2
        H = sign * update_H(P.T @ Q, D, Z, 1 + RIDGE / mu)
        # Z = (I + H^T H)^-1 (J - Y3 + H^T (H - E_r + Y2)),   Y3 += Z - J
        B = J + Y3 * -decay
        Y3, T = update_Z(H, D, B)
        Z = B + Y3
        # [E_h; E_r] = shrink_columns([M - P H + Y1; H - H Z + Y2], 1 / mu),   Y1 += M - P H - E_h
        PH = xp.matmul(P, H, out=scratch)
        Ah -= PH
        Ar = Er + T
        kept = shrinkage(xp.hypot(column_norms(Ah), column_norms(Ar)), 1 / mu)
        Er = Ar * kept
        # Y2 += R2 = H - H Z - E_r
        R2 = Ar - Er - Y2
        Y2 += R2

        residual = max_row_sum(R2)
        done = (
            residual < TOL
            and all(max_row_sum(block) < TOL for block in times_U(M - PH - Ah * kept))
            and max_row_sum(J.dense - Z.dense) < TOL
        )
        if trace.record(residual, converged=done):
            break
    return Z, trace


@dataclass(repr=False, eq=False, kw_only=True)
class LMSC(SubspaceClusterer):
    """A low-rank representation of latent features that all views share.

    The result depends on the random start, so every run solves again.

    Parameters
    ----------
    lambda_z : float
        The price of the nuclear norm of the representation.
    n_components : int
        The number K of latent features.
    sign : {-1, 1}
        The sign of the update of the latent features: -1 as in the authors' program, 1 as in their paper.
    max_iter : int
        The most iterations. The authors' 100 are seldom enough to meet their stopping rule.

    References
    ----------
    Zhang, Hu, Fu, Zhu and Cao, "Latent multi-view subspace clustering", CVPR 2017.
    """

    info = Info(
        label="LMSC",
        source="Zhang et al., CVPR 2017",
        grid={"lambda_z": (0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)},
        dense_arrays=4,
    )

    lambda_z: Positive = 0.1
    n_components: Count = 100
    sign: Literal[-1, 1] = -1
    max_iter: Count = 100

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        return super()._dense_arrays(n_samples, dims) + min(
            (8 * sum(dims) + 20 * self.n_components) / n_samples, 15
        )

    def _joins_views(self) -> bool:
        return True

    def _solve(self, views: Views) -> Solution:
        M = view_svd(views, self.device).X
        shape = min(self.n_components, len(M)), views.n_samples
        Z, trace = solve(
            M,
            to_device(np.random.RandomState(self.random_state).random_sample(shape), self.device),
            lambda R: to_features(views, self.device, R),
            lambda_z=self.lambda_z,
            sign=self.sign,
            max_iter=self.max_iter,
        )
        return self._cluster(absolute_symmetric(Z.dense), trace)
