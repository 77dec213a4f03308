"""The one objective of which the five c-means methods are cases, and its alternating minimisation.

    J = sum_ij u_ij^m d_ij  +  sum_i eta_i sum_j (1 - u_ij)^m  -  beta sum_i sum_(k != i) (1 - K(v_i, v_k))

for samples x_j and centres v_i. Without a kernel d_ij = |x_j - v_i|^2; with the Gaussian kernel K it is
2 (1 - K(x_j, v_i)). Without eta, a sample's memberships sum to 1. An iteration costs O(n c d + c^2 d).
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import expit

from mvbench.arrays import Array
from mvbench.methods.fuzzy._points import Points, distances, lift_centers
from mvbench.numerics.division import quotient
from mvbench.numerics.scaling import row_norms
from mvbench.numerics.trace import Trace

Init = Literal["k-means++", "random"]
SINGLE_PRECISION_FROM = 50_000
"""With fewer samples, converting them costs about what single precision saves."""
_SINGLE_RANGE = 1e-5, 1e10
"""The distances from the median whose squares, and their reciprocals, single precision can sum."""
_SINGLE_RESOLUTION = 1e-7
"""The least step that single precision resolves, as a share of the largest such distance."""
_RISE = 1e-12
"""The relative rise of J that counts as rounding error."""
_LEAST_BANDWIDTH = 1e-12
"""The floor of a cluster's mean squared distance as a share of S, for a cluster of equal samples."""
_SEED_SAMPLE, _SEED_TRIALS = 10_000, 16
"""k-means++ sees this many samples, or 100 for each cluster, and picks each seed from so many candidates."""
_STEP_LENGTHS = (*0.5 ** np.arange(30), 0)


def _positive(D: Array) -> Array:
    """Raise the distance of a sample on a centre, in place, to where its reciprocal can still be summed."""
    floor = 1e8 * np.finfo(D.dtype).tiny
    return D if D.min() >= floor else np.maximum(D, floor, out=D)


@dataclass(frozen=True)
class Objective:
    """The constants of J. Memberships U and squared distances D have a row for each centre."""

    m: float
    sigma: float | None = None
    eta: Array | None = None
    beta: float = 0.0

    def measure(self, D: Array) -> tuple[Array, Array | None]:
        """Return the dissimilarities d, which are positive, and the kernel K if there is one."""
        D = _positive(D)
        if self.sigma is None:
            return D, None
        exponent = D * (-0.5 / self.sigma**2)
        K = np.exp(exponent)
        below_one = np.expm1(exponent, out=K - 1, where=exponent > -0.01)  # slow, so only where K - 1 cancels
        return _positive(-2 * below_one), K

    def dissimilarity(self, D: Array) -> Array:
        """Return d for squared distances D."""
        return self.measure(D)[0]

    def membership(self, d: Array) -> Array:
        """Return the U that minimises J, given the dissimilarities."""
        q = 1 / (self.m - 1)
        if self.eta is not None:
            eta = self.eta[:, None]
            return eta / (eta + d) if q == 1 else expit(q * (np.log(eta) - np.log(d)))
        U = 1 / d if q == 1 else (d.min(axis=0) / d) ** q  # ratios of at most 1 cannot overflow
        U *= 1 / (np.ones(len(U), U.dtype) @ U)
        return U

    def weights(self, U: Array) -> Array:
        """Return U^m."""
        return np.square(U) if self.m == 2 else U**self.m

    def closeness(self, V: Array) -> Array:
        """Return K between the centres, with a zero diagonal."""
        G = 1 - self.dissimilarity(distances(V, V)) / 2
        np.fill_diagonal(G, 0)
        return G

    def separation(self, V: Array) -> float:
        """Return the term that J subtracts."""
        return self.beta * self.dissimilarity(distances(V, V)).sum() / 2 if self.beta else 0.0


@dataclass
class State:
    """Centres, the best memberships for them, and the sums that the next step needs."""

    V: Array
    U: list[Array]
    """In blocks, as the samples are."""
    moments: Array
    """Sums of the lifted samples under the weights w = u^m K."""
    J: float
    """The objective at (U, V)."""
    J_at_old_U: float
    """The terms of J that depend on V, at the previous memberships. Only the penalty needs it."""
    settled: bool
    """No membership differs from the previous one by more than the tolerance."""
    atypicality: float = 0.0
    """The term of J that does not depend on V."""

    @property
    def mass(self) -> Array:
        """(c, 1): each centre's total weight."""
        return self.moments[:, [-2]]


class CenterExpelled(Exception):
    """The penalty has pushed a centre off its samples."""


def sweep(
    points: Points, V: Array, objective: Objective, previous: State | None = None, tol: float = 0
) -> State:
    """Update the memberships and gather the sums in one pass over the samples."""
    eta, lifted = objective.eta, lift_centers(V)
    penalty = -objective.separation(V)
    state = State(V, [], np.zeros_like(lifted), J=penalty, J_at_old_U=penalty, settled=previous is not None)
    for b, block in enumerate(points.blocks):
        d, K = objective.measure(lifted.astype(block.dtype, copy=False) @ block)
        U = objective.membership(d)
        W = objective.weights(U)
        state.U.append(U)
        state.J += float(np.vdot(W, d))
        if eta is not None:
            state.atypicality += eta @ objective.weights(1 - U).sum(axis=1)
        if previous is not None:
            state.settled = state.settled and np.abs(U - previous.U[b]).max() <= tol
            if objective.beta:
                state.J_at_old_U += np.vdot(objective.weights(previous.U[b]), d)
        if K is not None:
            W *= K
        state.moments += (block @ W.T).T
    state.J += state.atypicality
    return state


def descent(state: State, objective: Objective) -> tuple[Array, Array]:
    """Return g, a negative multiple of the gradient of J in V, and for each centre the divisor of its step.

    Without the penalty, V + g / divisor holds the weighted means of the samples.
    """
    V, mass = state.V, state.mass
    g = state.moments[:, :-2] - mass * V
    if not objective.beta:
        return g, mass
    G = objective.beta * objective.closeness(V)
    B = G.sum(axis=1, keepdims=True)
    return g + B * V - G @ V, mass + B


def minimize(
    points: Points,
    V: Array,
    objective: Objective,
    *,
    max_iter: int,
    tol: float,
    resolution: float = 0,
    least_mass: Array | float = 0,
) -> tuple[Array, Trace]:
    """Return the centres that alternation reaches from V, and the history of J, which never rises.

    It gives up once every centre moves less than ``resolution``, and raises `CenterExpelled` once a centre keeps
    less than the share ``least_mass`` of the weight that it started with.
    """
    if points.narrow is not None:
        span, narrow = points.narrow
        V = span.coordinates(V)
        V, trace = minimize(
            narrow, V, objective, max_iter=max_iter, tol=tol, resolution=resolution, least_mass=least_mass
        )
        return span.points(V), trace
    trace, state = Trace(), sweep(points, V, objective)
    floor = least_mass * state.mass
    for _ in range(max_iter):
        # v_i += t g_i / (A_i + beta B_i), with the first t of 1, 1/2, ... that does not raise J; then U follows
        step = quotient(*descent(state, objective))
        for t in _STEP_LENGTHS:
            trial = sweep(points, state.V + t * step, objective, state, tol)
            if not objective.beta or trial.J_at_old_U + state.atypicality <= state.J + _RISE * abs(state.J):
                break
        state, shift = trial, t * np.linalg.norm(step, axis=1).max()
        if objective.beta and (state.mass < floor).any():
            raise CenterExpelled
        # Far from the data, kernel possibilistic memberships stand still while a centre drifts.
        drifting = objective.sigma is not None and objective.eta is not None and shift > tol * objective.sigma
        if trace.record(state.J, converged=state.settled and not drifting) or shift < resolution:
            break
    return state.V, trace


def fuzzy_c_means(points: Points, V: Array, m: float, *, max_iter: int, tol: float) -> tuple[Array, Trace]:
    """Minimise FCM's objective from V.

    On many samples the early iterations are in single precision, at half the cost, while that resolves their steps.
    The last iterations, and so the test of convergence, are always in double precision.
    """
    objective, early = Objective(m), Trace()
    radius, (low, high) = row_norms(points.X).max(), _SINGLE_RANGE
    if points.X.shape[0] >= SINGLE_PRECISION_FROM and low < points.scale**0.5 <= radius < high:
        single = replace(points, blocks=[block.astype(np.float32) for block in points.blocks])
        V, early = minimize(
            single, V, objective, max_iter=max_iter - 1, tol=tol, resolution=_SINGLE_RESOLUTION * radius
        )
    V, trace = minimize(points, V, objective, max_iter=max_iter - len(early.history), tol=tol)
    return V, replace(trace, history=early.history + trace.history)


def start(points: Points, n_clusters: int, m: float, init: Init, seed: int) -> Array:
    """Return the weighted means under random memberships, or under those of the nearest k-means++ seed.

    The seeds themselves would be a poor start: a centre on a sample gives it weight 1, which in many
    dimensions outweighs the rest and holds the centre there.
    """
    X, rng = points.X, np.random.default_rng(seed)
    if init == "random":
        U = rng.random((n_clusters, X.shape[0]))
        W = (U / U.sum(axis=0)) ** m
    else:
        from sklearn.cluster import kmeans_plusplus  # slow to import

        sample = rng.permutation(X.shape[0])[: max(_SEED_SAMPLE, 100 * n_clusters)]
        seeds, _ = kmeans_plusplus(X[sample], n_clusters, random_state=seed, n_local_trials=_SEED_TRIALS)
        D = np.hstack([lift_centers(seeds) @ block for block in points.blocks])
        W = (D.min(axis=0) == D).astype(float)
    return quotient(W @ X, W.sum(axis=1, keepdims=True))


def bandwidths(points: Points, V: Array, objective: Objective) -> Array:
    """Return eta: each cluster's mean dissimilarity, weighted by FCM's memberships at the centres V."""
    D, fcm = distances(V, points.X), Objective(objective.m)
    W = fcm.weights(fcm.membership(fcm.dissimilarity(D)))
    eta = quotient((W * objective.dissimilarity(D)).sum(axis=1), W.sum(axis=1))
    return np.maximum(eta, objective.dissimilarity(np.array([_LEAST_BANDWIDTH * points.scale])))
