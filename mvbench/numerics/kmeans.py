"""k-means with many k-means++ starts.

Every table cell takes hundreds of starts on a small embedding, where scikit-learn spends most of its time on the
overhead of each start. So the same algorithm is run here on all the starts at once.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix, Sparse, row_blocks
from mvbench.numerics.assignment import Assignment, batches
from mvbench.numerics.neighbors import distance_factors
from mvbench.numerics.points import Points

_Distances: TypeAlias = Callable[[Array], Callable[[slice], Array]]
"""From the indices of some samples, and then a block of rows, to their squared distances."""

_SMALL_UP_TO = 15_000
"""An embedding with more samples gains from bounds and single precision."""
_EXACT_FIT = 1e-13
"""An inertia below this share of the total is rounding error: every sample is on its centre."""
_TABLE_UP_TO = 3000
"""Below this many samples, seeding may hold all their distances at once."""
_MAX_STEPS = 300
_TOLERANCE = 1e-4
"""A start ends when its centres' squared movement is below this share of the mean variance of a column."""


def indicator(labels: Array) -> Sparse:
    """Return the (n, c) matrix with a 1 at each sample's cluster."""
    return sparse.csr_array((np.ones(len(labels)), labels, np.arange(len(labels) + 1)))


def kmeans(embedding: Array, n_clusters: int, *, n_init: int, seed: int | None) -> Array:
    """Return the labels of the best of ``n_init`` k-means++ starts. Fewer clusters mean too few distinct rows."""
    if len(embedding) > _SMALL_UP_TO:
        return kmeans_joined([embedding], n_clusters, n_init=n_init, seed=seed)[1]
    points, rng, runs = Points([embedding]), np.random.default_rng(seed), []
    P, Q = distance_factors(points.take(slice(None))[0])
    together = 2**17 // points.n
    for done in range(0, n_init, together):
        starts = min(together, n_init - done)
        distances = _plain_distances(P, Q, lookups=starts * _trials(n_clusters) * n_clusters)
        seeds = _seeds(distances, [slice(0, points.n)], n_clusters, starts, rng)
        runs.append(_lloyd(_PlainAssignment(points, P, starts, n_clusters), points.at(seeds)))
    return min(runs, key=lambda run: run[0])[1]


def kmeans_joined(
    parts: Sequence[Matrix], n_clusters: int, *, n_init: int, seed: int | None
) -> tuple[float, Array]:
    """Return the inertia and labels of `kmeans` on dense or sparse matrices side by side, without joining them."""
    points, rng, runs = Points(parts), np.random.default_rng(seed), []
    for batch in batches(points, n_clusters, n_init):
        starts = batch.stop - batch.start
        blocks = list(row_blocks(points.n, starts * _trials(n_clusters), entries=2**18))
        seeds = _seeds(partial(_quick_distances, points), blocks, n_clusters, starts, rng)
        runs.append(_lloyd(Assignment(points, starts, n_clusters), points.at(seeds)))
    return min(runs, key=lambda run: run[0])


class _PlainAssignment(Assignment):
    """The two steps without shortcuts, for small embeddings, on which the bookkeeping costs more than it saves.

    The embedding of a graph with too many components has exact ties, which rounding error breaks here. So the
    order of these sums is part of the committed scores.
    """

    def __init__(self, points: Points, P: Array, starts: int, k: int) -> None:
        super().__init__(points, starts, k)
        self._rows = np.ascontiguousarray(P[:, :-1])  # the last column is 1, which sums to a count

    def assign(self, centers: Array) -> None:
        (starts, c, d), n = centers.shape, self.points.n
        Q = distance_factors(centers.reshape(-1, d))[1][:, : d + 1].T.copy()
        labels = np.empty((n, starts), dtype=np.intp)
        for rows in row_blocks(n, starts * c, entries=2**16):
            (self._rows[rows] @ Q).reshape(-1, starts, c).argmin(axis=2, out=labels[rows])
        slots = (labels + c * np.arange(starts)).ravel()
        members = sparse.csc_array((np.ones(len(slots)), slots, starts * np.arange(n + 1)), (starts * c, n))
        sums = (members @ self._rows).reshape(starts, c, d + 1)
        self.labels, self.sums, self.counts = labels.T, sums[..., :d], sums[..., d]

    def keep(self, starts: Array) -> None:
        """Do nothing, as each step starts afresh."""

    def worst_fitted(self, start: int, centers: Array, count: int) -> Array:
        errors = np.square(self._rows[:, :-1] - centers[self.labels[start]]).sum(axis=1)
        return np.argsort(-errors, kind="stable")[:count]


def _plain_distances(P: Array, Q: Array, lookups: int) -> _Distances:
    """Return the distances PQ', from a table of them all if that pays for so many lookups."""
    if len(P) < min(lookups / 2, _TABLE_UP_TO):
        table = P @ Q.T
        return lambda samples: lambda rows: table[samples, rows]
    return lambda samples: lambda rows: P[samples] @ Q[rows].T


def _quick_distances(points: Points, samples: Array) -> Callable[[slice], Array]:
    scores = points.scorer(points.at(samples[None]), exact=False)

    def distances(rows: slice) -> Array:
        D = scores(rows)[0]
        D += points.sq_norms[rows].astype(D.dtype)
        return D

    return distances


def _trials(c: int) -> int:
    """Return the number of candidates for each seed, which is scikit-learn's."""
    return 2 + int(np.log(c))


def _seeds(
    distances: _Distances, blocks: Sequence[slice], c: int, starts: int, rng: np.random.Generator
) -> Array:
    """Return (starts, c) rows chosen by greedy k-means++ (Arthur and Vassilvitskii, 2007)."""
    trials, each = _trials(c), np.arange(starts)
    chosen = np.empty((starts, c), dtype=np.intp)
    chosen[:, 0] = rng.integers(blocks[-1].stop, size=starts)
    closest = np.hstack(list(map(distances(chosen[:, 0]), blocks)))
    for j in range(1, c):
        candidates = _draw(closest, rng.random((starts, trials)))
        to_candidates, potentials = distances(candidates.ravel()), np.zeros((starts, trials))
        for rows in blocks:
            D = to_candidates(rows).reshape(starts, trials, -1)
            potentials += np.minimum(D, closest[:, None, rows], out=D).sum(axis=2)
        best = potentials.argmin(axis=1)
        chosen[:, j] = candidates[each, best]
        if len(blocks) == 1:
            closest = D[each, best]
        elif j < c - 1:
            to_chosen = distances(chosen[:, j])
            for rows in blocks:
                np.minimum(closest[:, rows], to_chosen(rows), out=closest[:, rows])
    return chosen


def _draw(weights: Array, uniform: Array) -> Array:
    """Turn each row of uniform numbers into indices, with the chances that a row of weights gives."""
    drawn, step = [], max(2**17 // weights.shape[1], 1)
    for group in (slice(first, first + step) for first in range(0, len(weights), step)):
        cumulative = np.cumsum(np.maximum(weights[group], 0), axis=1, dtype=float)
        drawn += map(np.ndarray.searchsorted, cumulative, uniform[group] * cumulative[:, -1:])
    return np.array(drawn)


def _lloyd(state: Assignment, centers: Array) -> tuple[float, Array]:
    """Run Lloyd's algorithm from (starts, c, d) centres; return the least inertia and its labels."""
    points, best = state.points, (np.inf, state.labels[0])
    for step in range(1, _MAX_STEPS + 1):
        state.assign(centers)
        means, inertia = state.means(), state.inertia()
        if step == 1:  # the mean is not the origin in the columns of a sparse matrix
            scatter = points.total - np.square(state.sums[0].sum(axis=0)).sum() / points.n
        # Empty clusters move to the worst-fitted rows.
        for start in np.flatnonzero(~state.counts.all(axis=1)):
            empty = state.counts[start] == 0
            means[start, empty] = points.at(state.worst_fitted(start, means[start], empty.sum()))
        moving = np.square(means - centers).sum(axis=(1, 2)) > _TOLERANCE * scatter / (points.n * points.d)
        moving &= (inertia > _EXACT_FIT * points.total) & (step < _MAX_STEPS)
        for start in np.flatnonzero(~moving):
            if inertia[start] < best[0]:
                best = (inertia[start], state.labels[start].astype(np.intp))
        if not moving.any():
            break
        state.keep(moving)
        centers = means[moving]
    return best
