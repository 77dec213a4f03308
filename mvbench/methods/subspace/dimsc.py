"""Diversity-induced multi-view subspace clustering (Cao et al., CVPR 2015). With samples in columns, the
Laplacian L_v of the inner products, and K_v = H Z_v^T Z_v H for the centring matrix H,

    min sum_v ||X_v - X_v Z_v||_F^2 + lambda_s sum_v tr(Z_v L_v Z_v^T) + lambda_v sum_{v<w} tr(K_v K_w),

by ten sweeps over the views, each solving G_v Z + Z (lambda_s L_v + lambda_v sum_{w != v} K_w) = G_v.

With X_v = U diag(s) Vt, the solver holds T_v = Vt Z_v H. Its rows are independent systems with a dominant
diagonal, solved by conjugate gradients in O(n r R) a step, for the sum R of the ranks. Where R is near n, or the
steps would cost more than O(n^3), an eigendecomposition solves them instead.

Departures: the equation is singular if rank X_v < n, and the authors' program returns whichever solution
rounding error gives; this returns the one of least norm. L_v is built from absolute inner products, so that it is
positive semidefinite on signed features too.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from mvbench.arrays import dense
from mvbench.methods.base import Info, NonNegative, Solution
from mvbench.methods.subspace._base import SubspaceClusterer, absolute_symmetric
from mvbench.numerics.device import Tensor, eye, namespace, to_device
from mvbench.numerics.krylov import conjugate_gradients
from mvbench.numerics.proximal import frobenius
from mvbench.numerics.svd import ThinSVD, view_svd
from mvbench.numerics.sylvester import solve_diagonalized
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

SWEEPS = 10
TOL = 1e-8
"""The relative error at which conjugate gradients stop."""
USUAL_STEPS = 15
"""Conjugate gradients are tried only if this many steps cost less than the eigendecomposition."""


class Coefficient(NamedTuple):
    """The n x n matrix diag(degrees) - weights + F^T diag(signs) F. ``weights`` may be None."""

    degrees: Tensor
    weights: Tensor | None
    F: Tensor
    signs: Tensor

    def plus_gram(self, F: Tensor, weight: float) -> "Coefficient":
        """Add weight F^T F."""
        xp = namespace(F)
        signs = xp.concat([self.signs, weight * xp.ones_like(F[:, 0])])
        return self._replace(F=xp.concat([self.F, F]), signs=signs)

    def diagonal(self) -> Tensor:
        loops = 0 if self.weights is None else namespace(self.F).linalg.diagonal(self.weights)
        return self.degrees - loops + self.signs @ self.F**2

    def premultiplied(self, T: Tensor) -> Tensor:
        """Return T times this matrix."""
        result = (T @ self.F.T * self.signs) @ self.F
        result += T * self.degrees
        return result if self.weights is None else result - T @ self.weights

    def dense(self) -> Tensor:
        result = (self.F.T * self.signs) @ self.F + eye(len(self.degrees), self.F) * self.degrees
        return result if self.weights is None else result - self.weights


def smoothness(view: Views, device: str, lambda_s: float) -> Coefficient:
    """Return lambda_s L. Without negative inner products, the graph is G and has the view's rank."""
    X = view_svd(view, device).X
    zero = Coefficient(0 * X[0], None, X[:0], X[:0, 0])
    if view[0].min() >= 0:
        degrees = namespace(X).sum(X, axis=1) @ X
        return zero._replace(degrees=lambda_s * degrees).plus_gram(X, -lambda_s)
    weights = lambda_s * abs(to_device(dense(view[0] @ view[0].T), device))
    return zero._replace(degrees=namespace(X).sum(weights, axis=1), weights=weights)


def centered(T: Tensor) -> Tensor:
    """Return T H."""
    return T - namespace(T).mean(T, axis=1, keepdims=True)


def update(view: ThinSVD, B: Coefficient, start: Tensor) -> Tensor:
    """Solve diag(s^2) T + T B = diag(s^2) Vt H. B annihilates constants, so the rows of T stay centred."""
    xp, (r, n) = namespace(start), start.shape
    a = view.s[:, None] ** 2
    R = a * centered(view.Vt)

    def apply(T: Tensor) -> Tensor:
        return a * T + B.premultiplied(T)

    # In multiplications, an eigendecomposition costs about 4 n^3, and a step's elementwise work 150 r n.
    step_cost = r * n * (2 * len(B.F) + (0 if B.weights is None else n) + 150)
    if (affordable := 4 * n**3 // step_cost) >= USUAL_STEPS:
        inverse = 1 / (a + xp.abs(B.diagonal()))
        steps = conjugate_gradients(apply, lambda E: centered(E * inverse), R - apply(start))
        for correction, error in islice(steps, affordable):
            T = start + correction
            if frobenius(error) <= TOL * frobenius(T):
                return T
    b, Q = xp.linalg.eigh(B.dense())
    return centered(solve_diagonalized(view.s**2, R, xp.abs(b), Q))


def solve(views: list[ThinSVD], smooth: list[Coefficient], lambda_v: float) -> tuple[list[Tensor], Trace]:
    """Return each Vt Z_v (r, n), and how much each sweep changed them."""
    T = [update(view, B, 0 * view.Vt) for view, B in zip(views, smooth)]
    trace = Trace("change")
    for sweep in range(1, SWEEPS + 1):
        change = 0.0
        for v, (view, B) in enumerate(zip(views, smooth)):
            # G_v Z_v + Z_v (lambda_s L_v + lambda_v sum_{w != v} K_w) = G_v, where K_w = T_w^T T_w
            for other in T[:v] + T[v + 1 :]:
                B = B.plus_gram(other, lambda_v)
            last, T[v] = T[v], update(view, B, T[v])
            change += frobenius(T[v] - last) ** 2
        trace.record(change**0.5, converged=sweep == SWEEPS)
    return [part + view.Vt - centered(view.Vt) for view, part in zip(views, T)], trace


@dataclass(repr=False, eq=False, kw_only=True)
class DiMSC(SubspaceClusterer):
    """Smooth representations of each view, pushed to be independent of one another.

    The grid joins the values of the authors' demo to the ranges that later papers search.

    Parameters
    ----------
    lambda_s : float
        How alike the representations of similar samples must be.
    lambda_v : float
        The price of dependence (HSIC) between the representations of two views.

    References
    ----------
    Cao, Zhang, Fu, Liu and Zhang, "Diversity-induced multi-view subspace clustering", CVPR 2015.
    """

    info = Info(
        label="DiMSC",
        source="Cao et al., CVPR 2015",
        seeded=False,
        grid={"lambda_s": (0.01, 0.02, 0.03, 1.0), "lambda_v": (20.0, 60.0, 100.0, 140.0, 180.0)},
        dense_arrays=5,
        dense_arrays_per_view=1,
    )

    lambda_s: NonNegative = 1.0
    lambda_v: NonNegative = 100.0

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        return super()._dense_arrays(n_samples, dims) + 4 * sum(min(d / n_samples, 1) for d in dims)

    def _solve(self, views: Views) -> Solution:
        svds = [view_svd(view, self.device) for view in views.each()]
        smooth = [smoothness(view, self.device, self.lambda_s) for view in views.each()]
        T, trace = solve(svds, smooth, self.lambda_v)
        return self._cluster(
            absolute_symmetric(sum(abs(view.Vt.T @ part) for view, part in zip(svds, T))), trace, n_init=10
        )
