"""Low-rank representation (Liu et al., TPAMI 2013). With samples in columns,

    min ||Z||_* + lambda_e ||E||_2,1   subject to   X = X Z + E,

by the inexact augmented Lagrangian method of the authors' solver, with the split J = Z.

With X = U diag(s) Vt of rank r, the solver holds Vt Z, and all steps but the thresholding are row scalings. Until E
first leaves zero, every iterate is a diagonal matrix times Vt, and an iteration costs O(n r); then O(n r k)
for the rank k of J.

Departure: the affinity is |Z| + |Z|^T, without the post-processing of the authors' segmentation demo.
"""

import math
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from mvbench.methods.base import ClusteringWarning, Count, Info, Positive, SingleViewClusterer, Solution
from mvbench.methods.subspace._base import SubspaceClusterer, absolute_symmetric, penalties
from mvbench.numerics.device import Tensor, namespace, zeros
from mvbench.numerics.proximal import frobenius, max_abs, shrink_columns, soft
from mvbench.numerics.svd import ThinSVD, to_features, view_svd
from mvbench.numerics.svt import svt
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

MU_START, GROWTH, MU_LIMIT = 1e-6, 1.1, 1e10
SVT_TOL, SVT_SHARE = 2e-4, 0.3
"""The error of an inexact thresholding is below the first, and below that share of the last ||Z - J||_F."""
LEAST_LINK = 1e-6
"""Smaller entries of the affinity are the solver's error, not links between samples."""


def solve(
    view: ThinSVD,
    times_U: Callable[[Tensor], Iterable[Tensor]],
    *,
    lambda_e: float,
    max_iter: int,
    tol: float,
    inexact: bool,
) -> tuple[Tensor, Trace]:
    """Return Vt Z (r, n) and the history. ``times_U`` multiplies by U, for the entrywise stopping test."""
    state, trace, gap = _Iterates(view), Trace("residual"), math.inf
    for mu, decay in penalties(MU_START, GROWTH, MU_LIMIT, max_iter):
        state.rescale_multipliers(decay)  # Y1 and Y2 stand for the multipliers divided by mu
        error = min(SVT_TOL, SVT_SHARE * gap) if inexact else 0
        state.update_J(1 / mu, error)  # J = svt(Z + Y2, 1 / mu)
        state.update_Z()  # Z = (I + X^T X)^-1 (X^T (X + Y1 - E) + J - Y2)
        state.update_E(lambda_e / mu)  # E = shrink_columns(X + Y1 - X Z, lambda_e / mu)
        R1, R2 = state.update_multipliers()  # Y1 += R1 = X - X Z - E,   Y2 += R2 = Z - J

        gap = frobenius(R2)
        done = (
            gap < tol * math.sqrt(math.prod(view.Vt.shape))  # a cheap condition for the next
            and max_abs(state.expanded(R2)) < tol
            and all(max_abs(block) < tol for block in times_U(state.expanded(R1)))
        )
        if trace.record(max(frobenius(R1), gap), converged=done):
            break
    return state.expanded(state.Z), trace


class _Iterates:
    """LRR's variables in the coordinates of the thin SVD, where multiplying by X scales the rows by s.

    While `diagonal` holds, each is a column (r, 1) that stands for diag(column) Vt.
    """

    def __init__(self, view: ThinSVD) -> None:
        self.s, self.Vt, self.Vt_squared = view.s[:, None], view.Vt, view.Vt**2
        self.diagonal, self.X = True, self.s
        self.Z, self.J, self.E, self.Y1, self.Y2 = (zeros(self.s.shape, self.s) for _ in range(5))
        self.leading: Tensor | None = self.Vt[:0, : len(self.s)]

    def expanded(self, A: Tensor) -> Tensor:
        """Return the (r, n) matrix that a variable stands for."""
        return A * self.Vt if self.diagonal else A

    def rescale_multipliers(self, decay: float) -> None:
        self.Y1 *= decay
        self.Y2 *= decay

    def update_J(self, threshold: float, tol: float) -> None:
        if self.diagonal:
            self.J = soft(self.Z + self.Y2, threshold)
            return
        found = svt(self.Z + self.Y2, threshold, self.leading, tol)
        self.J, self.leading = found.dense(), found.start

    def update_Z(self) -> None:
        self.R = self.X + self.Y1  # each update subtracts its own term, which leaves the next Y1
        self.Z = self.R - self.E
        self.Z *= self.s
        self.Z += self.J
        self.Z -= self.Y2
        self.Z *= 1 / (1 + self.s**2)
        self.R -= self.s * self.Z

    def update_E(self, threshold: float) -> None:
        if self.diagonal:
            if float(namespace(self.R).max(self.R.T**2 @ self.Vt_squared)) <= threshold**2:
                return  # no column is long enough to leave zero
            variables = self.X, self.Z, self.J, self.Y1, self.Y2, self.R
            self.X, self.Z, self.J, self.Y1, self.Y2, self.R = map(self.expanded, variables)
            self.diagonal = False
        self.E = shrink_columns(self.R, threshold)
        self.R -= self.E

    def update_multipliers(self) -> tuple[Tensor, Tensor]:
        """Return the residuals of the two constraints."""
        R1, R2 = self.R - self.Y1, self.Z - self.J
        self.Y1 = self.R
        self.Y2 += R2
        return R1, R2


@dataclass(repr=False, eq=False, kw_only=True)
class LRR(SubspaceClusterer, SingleViewClusterer):
    """Low-rank representation of one view.

    The authors publish no grid; this one is ours, and holds their values for faces and for motion.

    Parameters
    ----------
    lambda_e : float
        The price of the sample-wise error. If it is large and the samples are linearly independent, as in
        text, Z is the identity and says nothing.
    max_iter : int
        The most iterations.
    tol : float
        Stop once every entry of both constraints' residuals is below this.

    References
    ----------
    Liu, Lin, Yan, Sun, Yu and Ma, "Robust recovery of subspace structures by low-rank representation", TPAMI
    2013.
    """

    info = Info(
        label="LRR",
        source="Liu et al., TPAMI 2013",
        seeded=False,
        grid={"lambda_e": (0.01, 0.05, 0.1, 0.18, 0.5, 1.0, 2.0, 4.0)},
        dense_arrays=2,
    )

    lambda_e: Positive = 0.18
    max_iter: Count = 1000
    tol: Positive = 1e-8

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        d = sum(dims) if self.view is None else dims[self.view]
        return super()._dense_arrays(n_samples, dims) + 14 * min(d / n_samples, 1)

    def _solve(self, views: Views) -> Solution:
        view = view_svd(views, self.device)
        Z, trace = solve(
            view,
            lambda R: to_features(views, self.device, R),
            lambda_e=self.lambda_e,
            max_iter=self.max_iter,
            tol=self.tol,
            inexact=self._is_large(views),
        )
        solution = self._cluster(absolute_symmetric(view.Vt.T @ Z), trace)
        linked = self.affinity_ > LEAST_LINK
        if trace.converged and linked.sum() == linked.diagonal().sum():
            cause = "the identity; lower" if linked.any() else "zero; raise"
            message = f"LRR links no two samples, so its clusters are arbitrary: Z is {cause} lambda_e"
            warnings.warn(message, ClusteringWarning, stacklevel=4)
        return solution
