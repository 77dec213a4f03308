"""Sparse subspace clustering (Elhamifar and Vidal, TPAMI 2013). With samples in columns,

    min ||C||_1 + (lambda / 2) ||X - X C||_F^2   subject to   diag(C) = 0,

where lambda = alpha / min_j max_{i != j} |x_i . x_j|, by the authors' ADMM with the split A = C and the fixed
penalty alpha. Write P = lambda G (lambda G + alpha I)^-1 = B B^T, and L for the multiplier over alpha. Then

    S = off(C + P (I - C + L)),   C = soft_{1/alpha}(S),   L = S - C,

so only B^T L is kept. An iteration costs at most O(n^2 r), and less as C is sparse (see `_sparse`).

Departures: as in the authors' program, but not their paper, the diagonal of A is zeroed after its solve. A
sample orthogonal to all others, which would make lambda infinite, is left out of lambda.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mvbench.methods.base import Count, Info, Positive, SingleViewClusterer, Solution
from mvbench.methods.subspace._base import SubspaceClusterer
from mvbench.methods.subspace._sparse import (
    Block,
    Rows,
    Screen,
    column_groups,
    least_coherence,
    magnitudes,
    run,
    times_transposed,
)
from mvbench.numerics.constants import EPS
from mvbench.numerics.device import Tensor, namespace, row_major, zeros
from mvbench.numerics.precision import with_precision
from mvbench.numerics.proximal import column_norms, frobenius, max_abs
from mvbench.numerics.svd import ThinSVD, view_svd
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

TOL = 2e-4
"""The authors' bound on the entries of A - C."""
COHERENT = 0.05
"""Single precision needs each sample to have this inner product with another. Less makes lambda too large for it."""
BLOCK = 64
"""Columns solved together, so that their arrays fit the CPU's cache."""


class _Columns(Block):
    """SSC's iteration, given B^T B = diag(w) and X = U diag(gain) B^T."""

    def __init__(self, B: Tensor, columns: Tensor, w: Tensor, gain: Tensor, alpha: float) -> None:
        super().__init__(columns, zeros((len(B), len(columns)), B) + 1 / alpha)
        self.B, self.w, self.gain = B, w, gain
        self.screen = Screen(B, self.Omega, column_norms(B.T))
        self.own = row_major(B[columns].T)  # B^T I for these columns
        self.c = self.l = self.u = zeros(self.own.shape, B)  # B^T C, B^T L and the last u
        self.earlier = self.Z

    def step(self, tol: float | None) -> tuple[float, bool]:
        last_C = self.Z
        # S = off(C + B u), where u = B^T (I - C + L). Only s = B^T S is formed.
        u = self.own - self.c
        u += self.l
        s = self.w * u
        s += self.c
        s -= self.own * self.xp.einsum("ij,ij->j", self.own, u)
        # C = soft(S, 1 / alpha)
        change, self.u = u - self.u, u
        self.Z = self.screen.threshold(last_C, u, column_norms(change))
        self.c = times_transposed(self.B, self.Z)
        # L = S - C
        s -= self.c
        self.l = s

        done = tol is not None and self._residual(change, last_C) <= tol
        self.earlier = last_C
        return frobenius(self.gain * (self.own - self.c)) ** 2, done

    def _residual(self, u_change: Tensor, last_C: Rows) -> float:
        """Return the largest entry of A - C. That is the change of L, which the last three C and two u give."""
        change = self.B @ u_change
        change[self.diagonal] = 0
        for weight, C in ((-1, self.earlier), (2, last_C), (-1, self.Z)):
            change[C.index] += weight * C.values
        return max_abs(change)


def solve(
    view: ThinSVD, groups: list[Tensor], coherence: float, *, alpha: float, max_iter: int, single: bool
) -> tuple[Tensor, Trace]:
    """Return |C|^T and the history."""
    s = view.s[:, None]
    gain = (s**2 + coherence) ** 0.5
    B, w, gain = (with_precision(part, single) for part in ((s / gain * view.Vt).T, (s / gain) ** 2, gain))
    B = row_major(B)
    blocks = [_Columns(B, columns, w, gain, alpha) for columns in groups]
    trace = run(blocks, max_iter=max_iter, tol=TOL)
    return magnitudes(blocks), trace


@dataclass(repr=False, eq=False, kw_only=True)
class SSC(SubspaceClusterer, SingleViewClusterer):
    """Sparse subspace clustering of one view.

    The authors publish no grid; this one is ours, and holds their values for faces and for motion.

    Parameters
    ----------
    alpha : float
        The weight of the fit, above 1, in units of the least weight at which every sample is represented.
    max_iter : int
        The most iterations.

    References
    ----------
    Elhamifar and Vidal, "Sparse subspace clustering: algorithm, theory, and applications", TPAMI 2013.
    """

    info = Info(
        label="SSC",
        source="Elhamifar and Vidal, TPAMI 2013",
        seeded=False,
        grid={"alpha": (5.0, 20.0, 100.0, 800.0)},
        dense_arrays=4,
    )

    alpha: Annotated[Positive, Field(gt=1)] = 20.0
    max_iter: Count = 199

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        return super()._dense_arrays(n_samples, dims) + 7 * min(sum(dims) / n_samples, 1)

    def _unscaled(self, views: Views) -> Views:
        return views.in_ordinary_units(together=self._joins_views())  # lambda follows the data's scale

    def _solve(self, views: Views) -> Solution:
        C, trace = solve(
            view_svd(views, self.device),
            column_groups(views, self.device, BLOCK),
            least_coherence(views),
            alpha=self.alpha,
            max_iter=self.max_iter,
            single=self._is_single(views) and least_coherence(views) >= COHERENT,
        )
        C /= namespace(C).max(C, axis=1, keepdims=True) + EPS
        return self._cluster(C + C.T, trace)
