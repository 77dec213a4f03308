"""Feature concatenation multi-view subspace clustering (Zheng et al., Neurocomputing 2020). With the views
stacked in X and samples in columns,

    min ||E_x||_2,1 + lambda_e ||E_z||_2,1 + lambda_c ||C||_*   subject to   X = X Z + E_x,   Z = Z C + E_z,

by the authors' augmented Lagrangian method with the split J = C, from a random Z.

With X = U diag(s) Vt, the solver holds Vt Z. C and its multiplier soon have a low numerical rank k, and are held
in truncated factors, so that after two dense iterations one costs O(n r (r + k)). The iterations before any
threshold is reached do not depend on the parameters, and a grid shares them.

Departures: the start hardly matters, so it is fixed and one solve serves every seed. The step for Z is singular
if rank X < n, and takes the solution of least norm. Samples are divided by their length, not by length + 1e-8.
"""

import math
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mvbench.errors import InputError
from mvbench.methods.base import ClusteringWarning, Count, Info, Positive, Solution
from mvbench.methods.subspace._base import SubspaceClusterer, absolute_symmetric
from mvbench.numerics.device import Tensor, eye, namespace, to_device
from mvbench.numerics.factored import Factored
from mvbench.numerics.precision import eigh, is_single, like, solve_definite, with_precision
from mvbench.numerics.proximal import column_norms, frobenius, max_row_sum, shrink_columns, shrinkage
from mvbench.numerics.svd import ThinSVD, row_basis, to_features, view_svd
from mvbench.numerics.sylvester import solve_diagonalized
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views, cached

MU_START, GROWTH, MU_LIMIT, TOL = 1e-4, 1.9, 1e6, 1e-6
NEGLIGIBLE = 1e-5
"""Singular values below this share of a matrix's size are dropped. The affinity moves by about as much."""
MULTIPLIER_SHARE, THRESHOLD_SHARE = 4, 30
"""The multiplier of J = C and the threshold are small beside C, and may lose so many times that share."""
FULL_RANK_BELOW = 100
"""Below this mu, a multiplier of full rank keeps it."""
SINGLE_ABOVE = 1000 * TOL
"""Below this residual, iterations are in double precision. Single precision's errors would never pass the test."""
EXTRA_PROBES, SPARE_PROBES = 20, 5
"""Probes tried beyond 5/4 of the last rank, and the number beyond a tenth that must find nothing new."""
THIN_BELOW = 2.5
"""The step for Z works in the span of C's two factors while this many times their width is less than n."""
SAMPLE = 32
"""The rows of the residual of Z = Z C + E_z that the history records. The rest are formed once these pass."""
GRID = (1.0, 10.0, 100.0, 1000.0, 10000.0)


class State(NamedTuple):
    """The variables after some iterations. Multipliers are held divided by the last mu."""

    mu: float
    Z: Tensor
    ZC: Tensor
    Y1: Tensor
    Y2: Tensor
    Y3: Factored
    C: Factored
    """Its final summand is Y3."""
    residuals: tuple[float, ...]
    rank: int = 0
    """That of J."""
    has_error: bool = False
    """Whether E_z is non-zero."""
    converged: bool = False
    leading: Tensor | None = None
    """The singular vectors from which the next thresholding starts."""

    @property
    def vanishing(self) -> bool:
        """Whether C tends to zero. It is then a tiny difference of two multipliers, which need all their digits."""
        return self.has_error and not self.rank

    def with_precision(self, single: bool) -> "State":
        arrays = {name: with_precision(getattr(self, name), single) for name in ("Z", "ZC", "Y1", "Y2")}
        return self._replace(**arrays, Y3=self.Y3.with_precision(single), C=self.C.with_precision(single))


def first_iteration(view: ThinSVD, Z: Tensor) -> State:
    """Iterate once from any n x n Z. Then J = E_z = 0 and I - C = (I + Z^T Z)^-1."""
    xp, s, X = namespace(Z), view.s[:, None], view.X
    target = X - shrink_columns(X - X @ Z, 1 / MU_START)
    squares, Q = xp.linalg.eigh(Z.T @ Z)
    squares = xp.abs(squares)
    half = Q * xp.sqrt(squares / (1 + squares))
    C = Factored(None, half @ half.T)
    Z = solve_diagonalized(view.s**2, s * target, (1 + squares) ** -2, Q)
    ZC, Y1 = C.premultiplied(Z), target - s * Z
    return State(MU_START, Z, ZC, Y1, Z - ZC, C, C, (max_row_sum(view.Vt[:, :SAMPLE].T @ (Z - ZC)),))


def multiplier(Z: Tensor, W: Tensor, probes: Tensor, last: State) -> Factored:
    """Return Z^T (I + Z Z^T)^-1 W, truncated if random probes show that its rank is low."""
    gram = Z @ Z.T + eye(len(Z), Z)
    share = NEGLIGIBLE * (10 if last.mu == MU_LIMIT else 1)  # by then it is a small part of C
    is_full = last.C.left is None and last.Y3.width == len(Z) and last.mu < FULL_RANK_BELOW
    counts = {min(last.Y3.width * 5 // 4 + EXTRA_PROBES, len(probes)), len(probes)}
    for count in [] if last.vanishing or is_full else sorted(counts):
        sketch = probes[:count] @ Z.T @ W
        basis = row_basis(
            sketch, share * min(MULTIPLIER_SHARE * frobenius(sketch), last.C.norm * math.sqrt(count))
        )
        if len(basis) <= count * 9 // 10 - SPARE_PROBES:  # probes to spare, so they missed nothing
            return Factored(solve_definite(gram, W @ basis.T).T @ Z, basis)
    return Factored(Z, solve_definite(gram, W))


def update_Z(s: Tensor, A: Tensor, D: Tensor, C: Factored) -> Tensor:
    """Solve diag(s^2) Z + Z N N^T = A + D N^T for N = I - C, where C's left factor is orthonormal."""
    xp, a = namespace(A), s**2
    R = A + D
    R -= C.transpose_premultiplied(D)
    if C.left is None or THIN_BELOW * C.width >= C.order:
        N = eye(C.order, A) - C.dense
        b, Q = eigh(N @ N.T)
        return solve_diagonalized(a, R, xp.abs(b), Q)
    # N is the identity outside the span of C's two factors.
    rest = C.right
    for _ in range(2 if is_single(rest) else 1):  # the first leaves rounding errors along the left factor
        rest = rest - rest @ C.left.T @ C.left
    basis = xp.concat([C.left, row_basis(rest, NEGLIGIBLE / 10 * min(frobenius(C.right), 1))])
    N = eye(len(basis), A)
    N[: C.width] -= C.right @ basis.T
    b, Q = eigh(N @ N.T)
    basis, outside = Q.T @ basis, 1 / (a[:, None] + 1)
    Z = (R @ basis.T * (1 / (a[:, None] + xp.abs(b)) - outside)) @ basis
    R *= outside
    Z += R
    return Z


def update_Ex(X: Tensor, XZ: Tensor, Y1: Tensor, threshold: float) -> Tensor:
    """Return X - E_x + Y1, which is all that later steps need of E_x."""
    result = X - XZ
    result += Y1
    result *= 1 - shrinkage(column_norms(result), threshold)
    result += XZ
    return result


def update_Ez(Z: Tensor, ZC: Tensor, Y2: Tensor, threshold: float) -> tuple[Tensor, bool]:
    """Return E_z - Y2, and whether E_z is non-zero."""
    result = Z - ZC
    result += Y2
    kept = shrinkage(column_norms(result), threshold)
    result *= kept
    result -= Y2
    return result, float(namespace(Z).max(kept)) > 0


def update_C(J: Factored, D: Tensor, decay: float, probes: Tensor, last: State) -> tuple[Factored, Factored]:
    """Return C and the next Y3, given D = E_z - Y2.

    With B = J - Y3, Woodbury's identity gives C = B + Z^T (I + Z Z^T)^-1 (Z - D - Z B). The second term is the
    next Y3.
    """
    B = J + last.Y3 * -decay
    W = last.Z - D
    W -= B.premultiplied(last.Z)
    Y3 = multiplier(last.Z, W, probes, last)
    return B + Y3, Y3


class Problem(NamedTuple):
    """The stacked views as their thin SVD and as U^T X, a function that multiplies by U, and random rows (k, n)."""

    view: ThinSVD
    X: Tensor
    times_U: Callable[[Tensor], Iterable[Tensor]]
    probes: Tensor
    single: bool
    """Whether steps may be inexact, and in single precision."""

    def iterate(self, last: State, lambda_e: float, lambda_c: float) -> State:
        """Return the state one iteration on. Y1, Y2 and Y3 stand for the multipliers divided by mu."""
        single = self.single and last.residuals[-1] > SINGLE_ABOVE and not last.vanishing
        last = last.with_precision(single)
        X, probes = with_precision(self.X, single), with_precision(self.probes, single)
        s, mu = like(self.view.s[:, None], X), min(GROWTH * last.mu, MU_LIMIT)
        decay = last.mu / mu
        Y1, Y2 = (Y if decay == 1 else decay * Y for Y in (last.Y1, last.Y2))

        # E_x = shrink_columns(X - X Z + Y1, 1 / mu)
        target = update_Ex(X, s * last.Z, Y1, 1 / mu)
        # E_z = shrink_columns(Z - Z C + Y2, lambda_e / mu)
        D, has_error = update_Ez(last.Z, last.ZC, Y2, lambda_e / mu)
        # J = svt(C + Y3, lambda_c / mu)
        tol = NEGLIGIBLE * min(last.C.norm, THRESHOLD_SHARE * lambda_c / mu) if self.single else 0
        J, leading = last.C.extended(last.Y3, decay).svt(lambda_c / mu, last.leading, tol)
        # C = (I + Z^T Z)^-1 (J - Y3 + Z^T (Z - E_z + Y2)),   Y3 += C - J
        C, Y3 = update_C(J, D, decay, probes, last)
        # X^T X Z + Z N N^T = X^T (X - E_x + Y1) + (E_z - Y2) N^T, where N = I - C
        truncated = C.truncated(NEGLIGIBLE * min(C.norm, 1))
        Z = update_Z(s[:, 0], s * target, D, truncated)
        ZC = truncated.premultiplied(Z)
        # Y1 += X - X Z - E_x,   Y2 += Z - Z C - E_z
        next_Y1, next_Y2 = target, Z - ZC
        next_Y1 -= s * Z
        next_Y2 -= D

        change, Vt = next_Y2 - Y2, self.view.Vt
        sums = (
            max_row_sum(like(Vt[:, first : first + SAMPLE], X).T @ change)
            for first in range(0, Vt.shape[1], SAMPLE)
        )
        residual = next(sums)
        done = (
            residual < TOL
            and all(largest < TOL for largest in sums)
            and max_row_sum((Y3 + last.Y3 * -decay).dense) < TOL
            and all(max_row_sum(block) < TOL for block in self.times_U(next_Y1 - Y1))
        )
        residuals = (*last.residuals, residual)
        return State(mu, Z, ZC, next_Y1, next_Y2, Y3, C, residuals, J.width, has_error, done, leading)


def problem(joined: Views, device: str, single: bool) -> Problem:
    """Prepare the stacked views. There are as many probes as could still save work."""
    view = view_svd(joined, device)
    r, n = view.Vt.shape
    probes = np.random.default_rng(0).standard_normal((min(r * 3 // 4, n // 3), n))
    return Problem(view, view.X, lambda R: to_features(joined, device, R), to_device(probes, device), single)


@cached
def warm_start(
    joined: Views, device: str, lambda_e: float, lambda_c: float, max_iter: int, single: bool
) -> State:
    """Return the last state before a threshold is reached, which is the same for all larger parameters."""
    n, data = joined.n_samples, problem(joined, device, single)
    state = first_iteration(data.view, to_device(np.random.RandomState(0).random_sample((n, n)), device))
    while len(state.residuals) < max_iter and not state.converged:
        following = data.iterate(state, lambda_e, lambda_c)
        if following.rank or following.has_error:
            break
        state = following
    return state


@dataclass(repr=False, eq=False, kw_only=True)
class FCMSC(SubspaceClusterer):
    """A representation of the concatenated views, cleaned by a second, low-rank representation of itself.

    Parameters
    ----------
    lambda_e : float
        The price of the error of the second representation (the paper's lambda_1).
    lambda_c : float
        The price of its nuclear norm (the paper's lambda_2).
    max_iter : int
        The most iterations. The authors' 100 are seldom enough to meet their stopping rule.

    References
    ----------
    Zheng, Zhu, Li, Pang, Wang and Li, "Feature concatenation multi-view subspace clustering", Neurocomputing
    379, 2020.
    """

    info = Info(
        label="FCMSC",
        source="Zheng et al., Neurocomputing 2020",
        seeded=False,
        grid={"lambda_e": GRID, "lambda_c": GRID},
        dense_arrays=7,
    )

    lambda_e: Positive = 100.0
    lambda_c: Positive = 100.0
    max_iter: Count = 100

    def check_shape(self, n_samples: int, dims: Sequence[int]) -> None:
        super().check_shape(n_samples, dims)
        if self.lambda_e < (least := MU_START * math.sqrt(n_samples)):
            raise InputError(
                f"FCMSC: lambda_e={self.lambda_e} is so small that the error would absorb the random start; "
                f"with {n_samples} samples it must be at least {least:.2g}"
            )

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        return super()._dense_arrays(n_samples, dims) + 30 * min(sum(dims) / n_samples, 1)

    def _joins_views(self) -> bool:
        return True

    def _solve(self, views: Views) -> Solution:
        # With a larger lambda_c, C may collapse, and leave little but the rounding errors of its early iterations.
        single = self._is_single(views) and self.lambda_c <= self.lambda_e
        shared = min(self.lambda_e, GRID[0]), min(self.lambda_c, GRID[0])
        state = warm_start(views, self.device, *shared, self.max_iter, single)
        data = problem(views, self.device, single)
        while len(state.residuals) < self.max_iter and not state.converged:
            state = data.iterate(state, self.lambda_e, self.lambda_c)
        trace = Trace("residual", list(state.residuals), state.converged)
        if state.converged and not state.rank:
            message = "FCMSC's representation is zero up to its tolerance; lower lambda_c or raise lambda_e"
            warnings.warn(message, ClusteringWarning, stacklevel=2)
        return self._cluster(absolute_symmetric(state.C.dense), trace)
