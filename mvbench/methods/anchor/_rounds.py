"""The rounds that SMVSC, FPMVS-CAG, EOMSC-CA and FIMVC-VIA share. Each minimises

    J = sum_v a_v^2 e_v + a penalty on Z,    e_v = ||X_v - Z P_v'||^2 over the samples that have view v,

in turn over the anchors P_v (d_v x r), the graph Z (n x r) between samples and anchors, and the view weights a.
A round takes two thin products with each view, X_v P_v and G_v = X_v' Z, and so costs O(n r sum_v d_v).

Departure: where a polar factor is not unique, as when an anchor is unused, the programs take whichever LAPACK
returns. Here it is the one nearest to a fixed matrix.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mvbench.arrays import Array, row_blocks
from mvbench.methods.anchor._view import View
from mvbench.numerics.constants import EPS, TINY
from mvbench.numerics.procrustes import fixed_polar
from mvbench.numerics.simplex import project_columns
from mvbench.numerics.trace import Trace

AnchorStep = Callable[[Sequence[Array], Array], list[Array]]
"""From each G_v and the weights a to each P_v."""
GraphStep = Callable[[Sequence[Array], Array], tuple[Array, float]]
"""From each P_v and the weights a to Z and its penalty."""


class State(NamedTuple):
    """Where the rounds stand: the graph, the view weights, and J after each round so far."""

    Z: Array
    a: Array
    trace: Trace


def first_samples(n_anchors: int, n_views: int) -> State:
    """Return the programs' start: sample j alone is linked to anchor j. The other rows of Z are left out."""
    return State(np.eye(n_anchors), np.full(n_views, 1 / n_views), Trace())


class SharedAnchors:
    """The step for P_v = W_v A: one set of anchors A (l x r), which an orthonormal W_v maps into each view."""

    def __init__(self, n_components: int) -> None:
        self.n_components = n_components
        self.A: Array | None = None

    def __call__(self, G: Sequence[Array], a: Array) -> list[Array]:
        # W_v = polar(G_v A'). The programs start from A = 0, whose polar factor in LAPACK is the identity.
        W = [
            np.eye(len(G_v), self.n_components) if self.A is None else fixed_polar(G_v @ self.A.T)
            for G_v in G
        ]
        # A = polar(sum_v a_v^2 W_v' G_v)
        self.A = A = fixed_polar(np.sum([a_v**2 * W_v.T @ G_v for a_v, W_v, G_v in zip(a, W, G)], axis=0))
        return [W_v @ A for W_v in W]


def similarities(views: Sequence[View], P: Sequence[Array], weights: Array) -> Array:
    """Return B = sum_v weights_v X_v P_v, which says how near each sample is to each anchor."""
    B = np.zeros((views[0].stored.shape[0], P[0].shape[1]))
    for view, P_v, weight in zip(views, P, weights):
        view.add_product(weight * P_v, B)
    return B


def ridge_graph(B: Array, fit: Array | float, ridge: float) -> tuple[Array, float]:
    """Return the Z whose rows minimise (fit + ridge) ||z||^2 - 2 b'z on the simplex, and ridge ||Z||^2.

    ``fit`` is one number, or a column with one for each sample. Z takes the place of B.
    """
    B /= fit + ridge
    for rows in row_blocks(len(B), B.shape[1], entries=2**15):
        B[rows] = project_columns(B[rows].T.copy()).T  # NumPy is slow to reduce short rows
    return B, ridge * float(np.vdot(B, B))


def _errors(views: Sequence[View], totals: Array, P: Sequence[Array], G: Sequence[Array], Z: Array) -> Array:
    """Return each e_v = ||X_v||^2 - 2 <P_v, G_v> + <P_v'P_v, Z'Z>, given the first term."""
    complete, e = Z.T @ Z, totals.copy()
    for v, view in enumerate(views):
        gram = complete if view.present is None else view.observed(Z).T @ Z
        e[v] += np.vdot(P[v].T @ P[v], gram) - 2 * np.vdot(P[v], G[v])
    # An exact fit leaves rounding error of either sign, and must not get an infinite weight.
    return np.maximum(e, EPS * totals + TINY)


def alternate(
    views: Sequence[View],
    start: State,
    anchor_step: AnchorStep,
    graph_step: GraphStep,
    *,
    power: float,
    max_iter: int,
    tol: float | None,
    min_iter: int = 2,
) -> State:
    """Run rounds with weights proportional to e_v^-power, up to round ``max_iter``.

    From round ``min_iter`` on, stop when J changes by less than the share ``tol``. With None, run them all.
    """
    Z, a, trace = start.Z, start.a, Trace(history=list(start.trace.history))
    totals = np.array([view.sq_norm() for view in views])
    G = [view.transposed_times(Z) for view in views]
    for done in range(len(trace.history) + 1, max_iter + 1):
        P = anchor_step(G, a)
        del Z  # to make room for the next
        Z, penalty = graph_step(P, a)
        G = [view.transposed_times(Z) for view in views]
        e = _errors(views, totals, P, G, Z)
        a = (e.min() / e) ** power
        a /= a.sum()
        J = a**2 @ e + penalty
        if tol is None:
            settled = done == max_iter
        else:
            settled = done >= min_iter and abs(J - trace.history[-1]) < tol * trace.history[-1]
        if trace.record(J, converged=settled):
            break
    return State(Z, a, trace)
