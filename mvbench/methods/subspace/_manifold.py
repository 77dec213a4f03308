"""The ADMM of MR-AWMSC and ARMSC. With graph Laplacians L_v, it minimises

    ||Z||_* + sum_v lambda_d ||D_v||_F^2 + lambda_e ||E_v||_2,1 + g_v tr(Z L_v Z^T),   X_v = X_v (Z + D_v) + E_v

in the coordinates of `_stack`, after the split J = Z. Either every g_v is 1, or they are learned: g_v = (m w_v)^2,
where the m weights w_v are inverse to tr(Z L_v Z^T) and sum to 1. `ADMM.step` lists the updates.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from mvbench.arrays import Array
from mvbench.methods.base import Count, Positive, Solution
from mvbench.methods.subspace._base import SubspaceClusterer
from mvbench.methods.subspace._graph_step import EdgeWeights, GraphStep, NeighborGraph
from mvbench.methods.subspace._stack import stacked, working_arrays
from mvbench.numerics.constants import EPS
from mvbench.numerics.device import Tensor, namespace, zeros
from mvbench.numerics.proximal import column_norms, frobenius
from mvbench.numerics.svt import svt
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views, cached

MU_START, MU_LIMIT = 1e-6, 1e6
TOL = 1e-6
"""The paper's tolerance, and about the least that single precision meets."""
SVT_TOL, SVT_SHARE = 2e-5, 0.3
"""The error of an inexact thresholding is below these shares of ||Z||_F and of the threshold."""
DORMANT, LEAST_ROWS = 2e-3, 16
"""A row of Z is about mu (1 + s^2) of its final size. While that is below this, all but so many stay zero."""
LAMBDAS = (0.001, 0.005, 0.01, 0.05, 0.1, 0.2, 0.4, 0.5, 1.0)
GRID = {"lambda_d": LAMBDAS, "lambda_e": LAMBDAS}
"""In this order, neighbouring points share their `warm_start`."""
CHECKPOINTS = (0.01, 0.1, 1.0)
"""The values of lambda_e for which a `warm_start` is cached."""
LEAST_SPREAD = 0.01
"""Samples count as nearly parallel if all other directions hold less than this share of the first one's squares."""
LEAST_COST = 1e-12
"""A view's cost is raised to this before it is inverted, so that a perfect fit gets a finite weight."""
MAX_MOMENTUM = 2
"""Until the iterates settle they grow with mu, which about doubles in each iteration."""


class Parameters(NamedTuple):
    """All that the ADMM depends on, apart from the views and lambda_e."""

    lambda_d: float
    graph: NeighborGraph
    learned: bool
    growth: float
    max_iter: int
    tol: float
    device: str
    large: bool
    single: bool


class State(NamedTuple):
    """The ADMM between two iterations. Nothing in it is ever changed in place."""

    mu: float
    """The penalty of the next iteration, by which both multipliers are held divided."""
    Z: Tensor
    XD: Tensor
    """X_v D_v."""
    E: Tensor
    Y: Tensor
    """The multiplier of X_v = X_v (Z + D_v) + E_v."""
    Y2: Tensor
    """The multiplier of Z = J."""
    fit: Tensor
    """The residual X_v - X_v (Z + D_v) - E_v."""
    split: Tensor
    """The residual Z - J."""
    g: list[float]
    leading: Tensor | None
    """The singular vectors from which the next thresholding starts."""
    change: Tensor
    """The last change of Z, in the rows that have left zero."""
    momentum: Tensor
    """For each of those rows, the ratio of that change to the one before. It serves only to guess the next."""
    critical_lambda_e: float = 0
    """The least lambda_e with which E would have been zero in every iteration so far."""
    history: tuple[float, ...] = ()


class Representation(NamedTuple):
    """Z and the D_v in the coordinates of a `Stack`, and how well they suit each view."""

    Z: Tensor
    T: Tensor
    roughness: Array
    """tr(Z L_v Z^T)."""
    errors: Array
    """||X_v - X_v (Z + D_v)||_F."""
    history: tuple[float, ...]


def inverse_weights(costs: Array, exponent: float = 1) -> Array:
    """Return weights that sum to 1 and are proportional to cost^-exponent."""
    costs = np.maximum(costs, LEAST_COST)
    weights = (costs.min() / costs) ** exponent
    return weights / weights.sum()


class ADMM:
    """The iteration, as a function from one `State` to the next."""

    def __init__(self, views: Views, settings: Parameters, lambda_e: float) -> None:
        self.settings, self.lambda_e = settings, lambda_e
        self.stack = stack = stacked(views, settings.device, settings.single)
        # Z must be solved more exactly where the data or lambda_e are small, as the multipliers then are too, and
        # where a small lambda_d lets D magnify its errors, and where the samples are nearly parallel.
        spread = float(namespace(stack.gram).sum(stack.gram[1:]) / stack.gram[0])
        tol_factor = (
            min(float(stack.gram[0]), 1)
            * min(lambda_e / CHECKPOINTS[0], 1)
            * min(settings.lambda_d, 1) ** 0.25
            * min(max(spread, EPS) / LEAST_SPREAD, 1)
        )
        self.graphs = GraphStep(
            views,
            settings.graph,
            stack.gram,
            settings.device,
            learned=settings.learned,
            iterative=settings.large and settings.device == "cpu",
            tol_factor=tol_factor,
        )
        # D remembers early errors the longer, the cheaper it is, and learned weights never forget them.
        forgets = settings.single and not settings.learned
        self.dormant = DORMANT * tol_factor * min(settings.lambda_d, 1) ** 0.5 if forgets else 0

    def start(self) -> State:
        """Return the state in which every variable is zero."""
        X, g = self.stack.X, [1.0] * len(self.stack.rows)
        Z, E = zeros(self.stack.basis.shape, X), zeros(X.shape, X)
        return State(
            MU_START,
            Z=Z,
            XD=E,
            E=E,
            Y=E,
            Y2=Z,
            fit=X,
            split=Z,
            g=g,
            leading=Z[:0, : len(Z)],
            change=Z[:0],
            momentum=Z[:0, :1],
        )

    def finished(self, state: State) -> bool:
        """Tell whether the error has fallen below tol, or the last iteration is done."""
        return (
            len(state.history) == self.settings.max_iter
            or min(state.history, default=np.inf) < self.settings.tol
        )

    def step(self, old: State) -> State:
        """Return the state one iteration on. Y and Y2 stand for the multipliers divided by mu.

        Each update is found as a change, from the residuals. These shrink with the multipliers, so they keep all
        their digits where X - X Z would lose them.
        """
        mu = old.mu
        R = old.fit + old.Y  # each update below subtracts its own change, in place

        # (I + X^T X) Z + (2 / mu) Z sum_v g_v L_v = X^T (X + Y - X D - E) + J - Y2
        Z, change = self._update_Z(R, old)
        # J = svt(Z + Y2, 1 / mu),   Y2 += Z - J
        Y2, leading = self._update_J(Z, old)
        # D_v = (X_v^T X_v + (2 lambda_d / mu) I)^-1 X_v^T (X_v + Y_v - X_v Z - E_v)
        XD = self._update_D(R, old.XD, mu)
        # E_v = shrink_columns(X_v + Y_v - X_v Z - X_v D_v, lambda_e / mu),   Y_v += X_v - X_v (Z + D_v) - E_v
        E, Y, longest = self._update_E(R, old.E, mu)
        # g_v = (m w_v)^2
        g = self._update_g(Z) if self.settings.learned else old.g

        fit, split = Y - old.Y, Y2 - old.Y2
        next_mu = min(self.settings.growth * mu, MU_LIMIT)
        Y *= mu / next_mu
        Y2 *= mu / next_mu
        momentum, critical = _momentum(change, old.change), max(old.critical_lambda_e, mu * longest)
        history = (*old.history, self._error(split, fit))
        return State(next_mu, Z, XD, E, Y, Y2, fit, split, g, leading, change, momentum, critical, history)

    def _update_Z(self, R: Tensor, old: State) -> tuple[Tensor, Tensor]:
        """Return Z, and the change of its leading rows. The graphs hold the others too near zero to matter yet."""
        xp = namespace(R)
        k = max(int(xp.sum(old.mu * self.graphs.a >= self.dormant)), min(LEAST_ROWS, len(old.Z)))
        A = self.stack.A[:, :k]
        right = A.T @ R
        right -= old.split[:k]
        right -= old.Y2[:k]
        guess = zeros(right.shape, R)
        guess[: len(old.change)] = old.momentum * old.change
        change = self.graphs.solve(right, old.Z[:k], old.mu, old.g, guess)
        R -= A @ change
        Z = xp.asarray(old.Z, copy=True)
        Z[:k] += change
        return Z, change

    def _update_J(self, Z: Tensor, old: State) -> tuple[Tensor, Tensor | None]:
        """Return the next Y2, which is what the thresholding removes, and the leading vectors."""
        Y2, tau = Z + old.Y2, 1 / old.mu
        tol = min(SVT_TOL * frobenius(Z), SVT_SHARE * tau) if self.settings.large else 0
        J = svt(Y2, tau, old.leading, tol)
        if len(J.left):
            Y2 -= J.dense()
        return Y2, J.start

    def _update_D(self, R: Tensor, XD: Tensor, mu: float) -> Tensor:
        """Return X_v D_v. In these coordinates the ridge regression only scales rows."""
        squares, penalty = self.stack.s**2, 2 * self.settings.lambda_d / mu
        change = squares / (squares + penalty) * R
        change -= penalty / (squares + penalty) * XD
        R -= change
        change += XD
        return change

    def _update_E(self, R: Tensor, E: Tensor, mu: float) -> tuple[Tensor, Tensor, float]:
        """Return E, the next Y, which is what the shrinking removes, and the greatest length of a column."""
        xp, tau, longest = namespace(R), self.lambda_e / mu, 0.0
        E = E + R
        for rows in self.stack.rows:
            lengths = column_norms(E[rows])
            xp.multiply(E[rows], tau / xp.clip(lengths, tau, None), out=R[rows])
            longest = max(longest, float(xp.max(lengths)))
        E -= R
        return E, R, longest

    def _update_g(self, Z: Tensor) -> list[float]:
        w = inverse_weights(self.graphs.roughness(Z))
        return ((len(w) * w) ** 2).tolist()

    def _error(self, split: Tensor, fit: Tensor) -> float:
        """Return the length of the longest column of Z - J and of each view's residual."""
        residuals = [split, *(fit[rows] for rows in self.stack.rows)]
        return max(float(namespace(R).max(column_norms(R))) for R in residuals)


def _momentum(change: Tensor, previous: Tensor) -> Tensor:
    """Return for each row (r, 1) the multiple of the previous change that is nearest to this one."""
    xp = namespace(change)
    tiny, shared = float(xp.finfo(change.dtype).smallest_normal), change[: len(previous)]
    ratios = zeros(len(change), change)
    ratios[: len(previous)] = xp.einsum("ij,ij->i", shared, previous)
    ratios[: len(previous)] /= xp.einsum("ij,ij->i", previous, previous) + tiny
    return xp.clip(ratios, 0, MAX_MOMENTUM)[:, None]


@cached
def warm_start(views: Views, settings: Parameters, checkpoints: tuple[float, ...]) -> State:
    """Return a state that every run passes through if its lambda_e is at least the last checkpoint.

    Until E first leaves zero, lambda_e has no effect: a grid shares a third of its iterations this way.
    """
    admm = ADMM(views, settings, checkpoints[-1])
    state = warm_start(views, settings, checkpoints[:-1]) if len(checkpoints) > 1 else admm.start()
    while not admm.finished(state) and state.critical_lambda_e * settings.growth < checkpoints[-1]:
        following = admm.step(state)
        if following.critical_lambda_e > checkpoints[-1]:
            break
        state = following
    return state


@cached
def representation(views: Views, settings: Parameters, lambda_e: float) -> Representation:
    """Return the ADMM's result. It is cached because MR-AWMSC and its ablations differ only afterwards."""
    admm = ADMM(views, settings, lambda_e)
    checkpoints = tuple(level for level in CHECKPOINTS if level <= lambda_e)
    state = warm_start(views, settings, checkpoints) if checkpoints else admm.start()
    while not admm.finished(state):
        state = admm.step(state)
    stack = admm.stack
    R = state.fit + state.E
    errors = np.array([frobenius(R[rows]) for rows in stack.rows])
    return Representation(state.Z, state.XD / stack.s, admm.graphs.roughness(state.Z), errors, state.history)


@dataclass(repr=False, eq=False, kw_only=True)
class ManifoldClusterer(SubspaceClusterer):
    """Base of MR-AWMSC, its ablations and ARMSC. A subclass says how the views are weighted.

    Parameters
    ----------
    lambda_e : float
        The price of the sample-wise errors E_v. The lower, the more of the data is set aside as noise.
    lambda_d : float
        The price of the view-specific representations D_v. The higher, the more is left to the shared Z.
    n_neighbors : int
        Neighbours per sample in each view's graph.
    graph : {"adaptive", "binary"}
        Adaptive-neighbour weights, or a symmetric graph of zeros and ones.
    growth : float
        The factor by which the ADMM's penalty grows in each iteration, from 1e-6 to at most 1e6.
    max_iter : int
        The most iterations.
    tol : float
        Stop once every column of every constraint's residual is shorter than this.

    Attributes
    ----------
    view_weights_ : ndarray of shape (n_views,)
        The weight of each D_v in the affinity. They sum to 1.
    """

    lambda_e: Positive = 0.01
    lambda_d: Positive = 1.0
    n_neighbors: Count = 10
    graph: EdgeWeights = "adaptive"
    growth: Annotated[Positive, Field(gt=1)] = 1.9
    max_iter: Count = 90
    tol: Positive = TOL

    _learns_weights: ClassVar[bool] = False

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        return super()._dense_arrays(n_samples, dims) + working_arrays(n_samples, dims)

    def _solve(self, views: Views) -> Solution:
        single = self._is_single(views) and self.tol >= TOL
        stack = stacked(views, self.device, single)
        settings = Parameters(
            lambda_d=self.lambda_d,
            graph=NeighborGraph(self.graph, self.n_neighbors),
            learned=self._learns_weights,
            growth=self.growth,
            max_iter=self.max_iter,
            tol=self.tol,
            device=self.device,
            large=self._is_large(views),
            single=single,
        )
        found = representation(views, settings, self.lambda_e)
        self.view_weights_ = self._view_weights(found)
        trace = Trace("error", list(found.history), converged=found.history[-1] < self.tol)
        return self._cluster(stack.affinity(found.Z, found.T, self.view_weights_), trace)

    def _view_weights(self, found: Representation) -> Array:
        raise NotImplementedError
