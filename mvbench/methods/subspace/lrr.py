"""Low-rank representation (Liu et al., TPAMI 2013). With samples in columns,

    min ||Z||_* + lambda_e ||E||_2,1   subject to   X = X Z + E,

by the inexact augmented Lagrangian method of the authors' solver, with the split J = Z.

With X = U diag(s) Vt of rank r, the solver holds Vt Z, and all steps but the thresholding are row scalings. Until E
first leaves zero, every iterate is a diagonal matrix times Vt, and an iteration costs O(n r); then O(n r^2).

Departure: the affinity is |Z| + |Z|^T, without the post-processing of the authors' segmentation demo.
"""

import math
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from mvbench.methods.base import ClusteringWarning, Count, Info, Positive, SingleViewClusterer, Solution
from mvbench.methods.subspace._base import SubspaceClusterer, absolute_symmetric, penalties
from mvbench.numerics.device import Tensor, namespace, zeros
from mvbench.numerics.proximal import frobenius, max_abs, shrink_columns, soft, svt
from mvbench.numerics.svd import ThinSVD, to_features, view_svd
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

MU_START, GROWTH, MU_LIMIT = 1e-6, 1.1, 1e10


def solve(
    view: ThinSVD,
    times_U: Callable[[Tensor], Iterable[Tensor]],
    *,
    lambda_e: float,
    max_iter: int,
    tol: float,
) -> tuple[Tensor, Trace]:
    """Return Vt Z (r, n) and the history. ``times_U`` multiplies by U, for the entrywise stopping test."""
    s, Vt, xp = view.s[:, None], view.Vt, namespace(view.s)
    squares, root_size = Vt**2, math.sqrt(math.prod(Vt.shape))
    diagonal = True  # an iterate (r, 1) stands for diag(iterate) Vt
    X = s
    Z, E, Y1, Y2 = (zeros(s.shape, s) for _ in range(4))  # the multipliers are held divided by mu
    trace, last_mu = Trace("residual"), MU_START
    for mu in penalties(MU_START, GROWTH, MU_LIMIT, max_iter):
        Y1 *= last_mu / mu
        Y2 *= last_mu / mu
        last_mu, target = mu, X + Y1

        J = (soft if diagonal else svt)(Z + Y2, 1 / mu)
        Z = target - E
        Z *= s
        Z += J
        Z -= Y2
        Z *= 1 / (1 + s**2)
        target -= s * Z
        if diagonal and float(xp.max(target.T**2 @ squares)) > (lambda_e / mu) ** 2:
            X, Z, J, Y1, Y2, target = (part * Vt for part in (X, Z, J, Y1, Y2, target))
            diagonal = False
        if not diagonal:
            E = shrink_columns(target, lambda_e / mu)
            target -= E

        R1, R2 = target - Y1, Z - J
        Y1 = target
        Y2 += R2
        rows, gap = Vt if diagonal else 1, frobenius(R2)
        done = (
            gap < tol * root_size
            and max_abs(R2 * rows) < tol
            and all(max_abs(block) < tol for block in times_U(R1 * rows))
        )
        if trace.record(max(frobenius(R1), gap), converged=done):
            break
    return (Z * Vt if diagonal else Z), trace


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
        )
        solution = self._cluster(absolute_symmetric(view.Vt.T @ Z), trace)
        linked = self.affinity_ > 1e-6
        if trace.converged and linked.sum() == linked.diagonal().sum():
            cause = "the identity; lower" if linked.any() else "zero; raise"
            message = f"LRR links no two samples, so its clusters are arbitrary: Z is {cause} lambda_e"
            warnings.warn(message, ClusteringWarning, stacklevel=4)
        return solution
