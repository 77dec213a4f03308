"""How far views agree, and the weight that each of them gets."""

import functools
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from mvbench.arrays import Array, Matrix, dense
from mvbench.methods.auto.features import WIDE
from mvbench.numerics.constants import TINY
from mvbench.numerics.neighbors import sq_distances
from mvbench.numerics.scaling import unit_rows

_SAMPLE = 600
"""Agreement is measured on so many of the first samples, which `content_order` makes a random sample."""
_FULL_WEIGHT = 0.25
"""A view has full weight from this share of the best view's agreement beyond chance."""


def _ranks(X: Matrix, seed: int) -> Array:
    """Return where each sample stands among each sample's neighbours: 0 is nearest, and -1 itself."""
    if X.shape[1] < WIDE:
        D = sq_distances(X)
    else:
        X = unit_rows(X)
        D = -dense(X @ X.T)
    np.fill_diagonal(D, -np.inf)
    shuffle = np.random.default_rng(seed).permutation(len(D))  # ties in one order would look like agreement
    ranks = np.empty(D.shape, dtype=np.int16)
    np.put_along_axis(ranks, shuffle[D[:, shuffle].argsort(axis=1)], np.arange(len(D)) - 1, axis=1)
    return ranks


def _agreement(R: Array, S: Array) -> float:
    """Return how near each table of ranks puts the other's neighbours: 0 by chance, and 1 at best."""
    n = len(R)
    k = max(n // 40, min(5, n // 3))
    found = (S[(R >= 0) & (k > R)].mean() + R[(S >= 0) & (k > S)].mean()) / 2
    return float((n - 2 - 2 * found) / (n - 1 - k))


def view_agreement(scaled: Sequence[Matrix], present: Array) -> Array:
    """Return the (m, m) agreement of views that hold only their present rows, on the samples each pair shares."""
    row_of = present.cumsum(axis=0) - 1

    @functools.lru_cache(len(scaled))
    def ranks(v: int, samples: tuple[int, ...]) -> Array:
        return _ranks(scaled[v][row_of[samples, v]], v)

    agreement = np.eye(len(scaled))
    for u, v in combinations(np.flatnonzero([Z.shape[1] for Z in scaled]), 2):
        shared = tuple(np.flatnonzero(present[:, u] & present[:, v])[:_SAMPLE])
        if len(shared) > 3:
            agreement[u, v] = agreement[v, u] = _agreement(ranks(u, shared), ranks(v, shared))
    return agreement


def _self_agreement(Z: Matrix) -> float:
    """Return the agreement between a view's odd and even features."""
    if Z.shape[1] < 2 or Z.shape[0] <= 3:
        return 0
    return _agreement(*(_ranks(Z[:_SAMPLE, half::2], half) for half in (0, 1)))


def view_weights(scaled: Sequence[Matrix], present: Array, agreement: Array) -> Array:
    """Return weights that sum to 1: equal for views that agree with another, and 0 for those that do not.

    If no two views agree, the halves of each view are compared. If those do not agree either, all weigh the same.
    """
    varies = np.array([Z.shape[1] > 0 for Z in scaled])
    chance = (present.T.astype(float) @ present).clip(1, _SAMPLE) ** -0.5
    support = (agreement - np.eye(len(scaled)) - chance).max(axis=1)
    if support.max() <= 0 and len(scaled) > 1:
        support = np.array([_self_agreement(Z) for Z in scaled]) - chance.diagonal()
    best = max(support.max(), TINY)
    doubt = max(1 - best / chance.min(), 0)  # where even the best is near chance, no view is ruled out
    weights = varies * np.maximum(support.clip(0, _FULL_WEIGHT * best) / (_FULL_WEIGHT * best), doubt)
    return weights / weights.sum()
