"""KMPCM's automatic penalty: the largest of beta, beta / 2, beta / 4, ... that keeps the clusters of its start.

No fixed rule serves. Overlapping clusters need a large penalty, or their centres merge; a tight cluster loses its
centre to a penalty a thousand times smaller, as its pull ends a few radii away.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mvbench.arrays import Array, dense
from mvbench.methods.fuzzy._points import Points, distances
from mvbench.methods.fuzzy._solver import CenterExpelled, Objective, minimize
from mvbench.numerics.kmeans import indicator
from mvbench.numerics.scaling import row_norms, sq_row_norms
from mvbench.numerics.trace import Trace

LEAST_MASS = 0.01
"""A centre that keeps less than this share of its weight has left its samples. That ends a trial at once."""
GOOD_RATIO = 0.95
"""The share of FCM's `variance_ratio` that ends the search. Samples that change sides at a border cost less."""
LEAST_RATIO = 0.8
"""Below this share, a trial has merged or lost clusters of its start."""
OUTLIER = 3
"""Samples beyond this multiple of sqrt(S) from the median do not count, as the kernel is meant to ignore them."""
_ROUNDING = 1e-12
"""A variance below this share of S is rounding error."""
MAX_HALVINGS = 60
"""After so many, the penalty is below the rounding error of J."""
MAX_TRIALS = 8
"""The most trials that run to their end. By the last, the penalty is too small to matter."""


class PenaltyTrial(NamedTuple):
    """A minimisation under one penalty."""

    beta: float
    V: Array
    trace: Trace


def variance_ratio(points: Points, V: Array) -> float:
    """Return the variance between the clusters of the centres V over that within them, without outliers."""
    inside = row_norms(points.X) <= OUTLIER * points.scale**0.5
    X = points.X if inside.all() else points.X[inside]
    Y = indicator(distances(V, X).argmin(axis=0))
    sums = dense(Y.T @ X)
    explained = np.sum(sq_row_norms(sums) / np.maximum(Y.sum(axis=0), 1))
    total = sq_row_norms(X).sum()
    between = explained - np.sum(sums.sum(axis=0) ** 2) / X.shape[0]
    rounding_error = _ROUNDING * points.scale * X.shape[0]
    return float(max(between, rounding_error) / max(total - explained, rounding_error))


def _placed(points: Points, V: Array, m: float) -> Array:
    """Tell for each centre (c, 1) whether it has a place to keep: FCM gives it most of some sample.

    In many dimensions FCM can leave most centres on the mean. Then none has, as only a large penalty parts them.
    """
    fcm = Objective(m)
    placed = fcm.membership(fcm.dissimilarity(distances(V, points.X))).max(axis=1, keepdims=True) > 0.5
    return placed & (placed.mean() > 0.5)


def search(
    points: Points, V: Array, objective: Objective, *, max_iter: int, tol: float
) -> PenaltyTrial | None:
    """Return the first trial from FCM's centres V that keeps their clusters, or else the best one.

    Return None if all of them lose clusters, as when some are far tighter than others that lie near each other.
    """
    start = variance_ratio(points, V)
    least_mass = LEAST_MASS * _placed(points, V, objective.m)
    trials: list[tuple[float, PenaltyTrial]] = []
    for beta in (*objective.beta * 0.5 ** np.arange(MAX_HALVINGS), 0):
        try:
            found = minimize(
                points,
                V,
                replace(objective, beta=beta),
                max_iter=max_iter,
                tol=tol,
                least_mass=least_mass,
            )
        except CenterExpelled:
            continue
        ratio = variance_ratio(points, found[0]) / start
        trials.append((ratio, PenaltyTrial(float(beta), *found)))
        if ratio >= GOOD_RATIO or len(trials) == MAX_TRIALS:
            break
    ratio, best = max(trials, key=lambda pair: pair[0])
    return best if ratio >= LEAST_RATIO else None
