"""Diversity-induced multi-view subspace clustering (Cao et al., CVPR 2015). With samples in columns, the
Laplacian L_v of the inner products, and K_v = H Z_v^T Z_v H for the centring matrix H,

    min sum_v ||X_v - X_v Z_v||_F^2 + lambda_s sum_v tr(Z_v L_v Z_v^T) + lambda_v sum_{v<w} tr(K_v K_w),

by ten sweeps over the views, each solving G_v Z + Z (lambda_s L_v + lambda_v sum_{w != v} K_w) = G_v.

With X_v = U diag(s) Vt, the solver holds T_v = Vt Z_v H. Its rows are independent systems with a dominant
diagonal, solved by conjugate gradients in O(n r min(R, n)) a step, for the sum R of the ranks. Where the steps
would cost more than O(n^3), an eigendecomposition solves them instead.

Departures: the equation is singular if rank X_v < n, and the authors' program returns whichever solution
rounding error gives; this returns the one of least norm. L_v is built from absolute inner products, so that it is
positive semidefinite on signed features too.
"""

import functools
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from mvbench.arrays import dense
from mvbench.methods.base import Info, NonNegative, Solution
from mvbench.methods.subspace._base import SubspaceClusterer, absolute_symmetric
from mvbench.numerics.device import Tensor, eye, namespace, to_device, zeros
from mvbench.numerics.krylov import conjugate_gradients
from mvbench.numerics.precision import eigh, is_single, like
from mvbench.numerics.proximal import frobenius
from mvbench.numerics.svd import ThinSVD, view_svd
from mvbench.numerics.sylvester import solve_diagonalized
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

SWEEPS = 10
TOL, SINGLE_TOL = 1e-8, 1e-5
"""The relative errors at which conjugate gradients stop."""
EIGH_COST, ELEMENTWISE_COST = 4, 150
"""In multiplications: an eigendecomposition over n^3, and a step's elementwise work over r n."""
SMOOTH = 3
"""Single precision needs lambda_s ||G_v|| above this. With less smoothing the sweeps magnify rounding errors."""


class Coefficient(NamedTuple):
    """The n x n matrix diag(degrees) + whole + F^T diag(factors) F. ``whole`` may be None."""

    degrees: Tensor
    whole: Tensor | None
    F: Tensor
    factors: Tensor

    @classmethod
    def gram(cls, F: Tensor, factor: float, thin: bool) -> "Coefficient":
        """Return factor F^T F, which is multiplied out unless it is to stay thin."""
        degrees = zeros(F.shape[1], F)
        if thin:
            return cls(degrees, None, F, zeros(len(F), F) + factor)
        whole = F.T @ F
        whole *= factor
        return cls(degrees, whole, F[:0], degrees[:0])

    @classmethod
    def sum(cls, terms: Sequence["Coefficient"]) -> "Coefficient":
        degrees, wholes, F, factors = zip(*terms)
        xp, wholes = namespace(F[0]), tuple(part for part in wholes if part is not None)
        whole = functools.reduce(operator.add, wholes) if wholes else None
        return cls(sum(degrees), whole, xp.concat(F), xp.concat(factors))

    def diagonal(self) -> Tensor:
        loops = 0 if self.whole is None else namespace(self.F).linalg.diagonal(self.whole)
        return self.degrees + loops + self.factors @ self.F**2

    def premultiplied(self, T: Tensor, shifts: Tensor) -> Tensor:
        """Return T times this matrix, plus T with its rows scaled by the shifts (r, 1)."""
        result = shifts + self.degrees
        result *= T
        if len(self.F):
            result += (T @ self.F.T * self.factors) @ self.F
        if self.whole is not None:
            result += T @ self.whole
        return result

    def dense(self) -> Tensor:
        result = (self.F.T * self.factors) @ self.F + eye(len(self.degrees), self.F) * self.degrees
        return result if self.whole is None else result + self.whole


def smoothness(view: Views, X: Tensor, device: str, lambda_s: float, thin: bool) -> Coefficient:
    """Return lambda_s L, given U^T X. Without negative inner products, the graph is G and has the view's rank."""
    xp = namespace(X)
    if view[0].min() >= 0:
        return Coefficient.gram(X, -lambda_s, thin)._replace(degrees=lambda_s * xp.sum(X, axis=1) @ X)
    weights = like(lambda_s * abs(to_device(dense(view[0] @ view[0].T), device)), X)
    return Coefficient(xp.sum(weights, axis=1), -weights, X[:0], X[:0, 0])


def centered(T: Tensor) -> Tensor:
    """Return T H."""
    return T - namespace(T).mean(T, axis=1, keepdims=True)


class Update:
    """Solves diag(s^2) T + T B = diag(s^2) Vt H for one view. B annihilates constants, so T's rows stay centred."""

    def __init__(self, view: ThinSVD) -> None:
        self.a = view.s[:, None] ** 2
        self.R = self.a * centered(view.Vt)
        self.iterates = True

    def __call__(self, B: Coefficient, start: Tensor) -> Tensor:
        """Return T."""
        if self.iterates and (T := self._iterated(B, start)) is not None:
            return T
        self.iterates = False  # a view's systems are much alike
        b, Q = eigh(B.dense())
        return centered(solve_diagonalized(self.a[:, 0], self.R, abs(b), Q))

    def _iterated(self, B: Coefficient, start: Tensor) -> Tensor | None:
        """Return T, unless conjugate gradients would cost more than an eigendecomposition."""
        (r, n), tol = start.shape, SINGLE_TOL if is_single(start) else TOL
        step_cost = r * n * (2 * len(B.F) + (0 if B.whole is None else n) + ELEMENTWISE_COST)
        affordable = (EIGH_COST * n + 2 * r) * n**2 // step_cost
        inverse = 1 / (self.a + abs(B.diagonal()))
        steps = conjugate_gradients(
            lambda T: B.premultiplied(T, self.a),
            lambda E: centered(E * inverse),
            self.R - B.premultiplied(start, self.a),
        )
        for correction, error in islice(steps, affordable + 1):
            T = start + correction
            T += error
            if frobenius(error) <= tol * frobenius(T):
                return T
        return None


def solve(
    views: list[ThinSVD], smooth: list[Coefficient], lambda_v: float, thin: bool
) -> tuple[list[Tensor], Trace]:
    """Return each Vt Z_v (r, n), and how much each sweep changed them."""
    updates = [Update(view) for view in views]
    T = [update(B, 0 * update.R) for update, B in zip(updates, smooth)]
    grams = [Coefficient.gram(part, lambda_v, thin) for part in T]  # lambda_v K_v, where K_v = T_v^T T_v
    trace = Trace("change")
    for sweep in range(1, SWEEPS + 1):
        change = 0.0
        for v, update in enumerate(updates):
            # G_v Z_v + Z_v (lambda_s L_v + lambda_v sum_{w != v} K_w) = G_v
            last, T[v] = T[v], update(Coefficient.sum([smooth[v], *grams[:v], *grams[v + 1 :]]), T[v])
            grams[v] = Coefficient.gram(T[v], lambda_v, thin)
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
        is_smooth = self.lambda_s * min(float(svd.s[0]) for svd in svds) ** 2 > SMOOTH
        svds = [svd.with_precision(self._is_single(views) and is_smooth) for svd in svds]
        thin = 2 * sum(len(svd.s) for svd in svds) < views.n_samples
        smooth = [
            smoothness(view, svd.X, self.device, self.lambda_s, thin) for view, svd in zip(views.each(), svds)
        ]
        T, trace = solve(svds, smooth, self.lambda_v, thin)
        return self._cluster(
            absolute_symmetric(sum(abs(view.Vt.T @ part) for view, part in zip(svds, T))), trace, n_init=10
        )
