"""k-means with many k-means++ starts (Arthur and Vassilvitskii, 2007).

Every table cell takes hundreds of starts on a small embedding, where scikit-learn spends most of its time on the
overhead of each start. So the same algorithm is run here on all the starts at once. On a large embedding, the
starts are seeded from all rows but compete on a sample, and only the best few are finished.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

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
_SAMPLE_PER_CLUSTER = 4000
"""A sample with so many rows for each cluster gives centres whose inertia is within about 1/4000 of the best."""
_FINALISTS = 3
"""So many starts go on from the sample to all rows, as the sample's noise can change the order of close ones."""
_RESOLVED = 1e-4
"""Single precision cannot guide the seeding once less than this share of the total inertia is left."""
_EXACT_FIT = 1e-13
"""An inertia below this share of the total is rounding error: every sample is on its centre."""
_TABLE_UP_TO = 3000
"""Below this many samples, seeding may hold all their distances at once."""
_MAX_STEPS = 300
_TOLERANCE = 1e-4
"""A start ends when its centres' squared movement is below this share of the mean variance of a column."""


class Run(NamedTuple):
    """The end of one start."""

    inertia: float
    labels: Array
    centers: Array


def indicator(labels: Array) -> Sparse:
    """Return the (n, c) matrix with a 1 at each sample's cluster."""
    return sparse.csr_array((np.ones(len(labels)), labels, np.arange(len(labels) + 1)))


def kmeans(embedding: Array, n_clusters: int, *, n_init: int, seed: int | None) -> Array:
    """Return the labels of the best of ``n_init`` k-means++ starts. Fewer clusters mean too few distinct rows."""
    rng = np.random.default_rng(seed)
    if len(embedding) <= _SMALL_UP_TO:
        return _best(_small_runs(Points([embedding], quick=False), n_clusters, n_init, rng)).labels
    points = Points([embedding])
    centers, size = _seeded(points, n_clusters, n_init, rng), _SAMPLE_PER_CLUSTER * n_clusters
    if points.n > 2 * size and n_init > _FINALISTS:
        sample = embedding[np.sort(rng.choice(points.n, size, replace=False))]
        centers = _batched(points, _finalists(points, np.vstack(list(centers)), sample))
    return _finished(points, centers).labels


def kmeans_joined(parts: Sequence[Matrix], n_clusters: int, *, n_init: int, seed: int | None) -> Run:
    """Return the best k-means++ start on dense or sparse matrices side by side. Every start sees all rows."""
    points = Points(parts)
    run = _finished(points, _seeded(points, n_clusters, n_init, np.random.default_rng(seed)))
    return run._replace(centers=run.centers + points.origin)


def _best(runs: Iterable[Run]) -> Run:
    run = min(runs, key=lambda run: run.inertia)
    return run._replace(labels=run.labels.astype(np.intp))


def _small_runs(points: Points, c: int, n_init: int, rng: np.random.Generator) -> Iterator[Run]:
    P, Q = distance_factors(points.take(slice(None))[0])
    together = 2**17 // points.n
    for done in range(0, n_init, together):
        starts = min(together, n_init - done)
        distances = _plain_distances(P, Q, lookups=starts * _trials(c) * c)
        seeds, _ = _seeds(distances, [slice(0, points.n)], c, starts, rng)
        yield from _lloyd(_PlainAssignment(points, P, starts, c), points.at(seeds), _TOLERANCE)


def _batched(points: Points, centers: Array) -> Iterator[Array]:
    return (centers[batch] for batch in batches(points, centers.shape[1], len(centers)))


def _runs(points: Points, batched: Iterable[Array], tolerance: float = _TOLERANCE) -> Iterator[Run]:
    for centers in batched:
        yield from _lloyd(Assignment(points, *centers.shape[:2]), centers, tolerance)


def _finished(points: Points, batched: Iterable[Array]) -> Run:
    """Return the best run from some centres, continued until no label changes."""
    return _best(_runs(points, [_best(_runs(points, batched)).centers[None]], tolerance=0))


def _finalists(points: Points, centers: Array, sample: Array) -> Array:
    """Run every start on a sample of the rows, and return the centres of those that then fit all rows best."""
    # With the seeds in it, the sample keeps the small and distant clusters that seeding has found.
    some = Points([np.vstack([sample - points.origin, *centers])])
    centers = np.array([run.centers for run in _runs(some, _batched(some, centers - some.origin))])
    runs = _runs(points, _batched(points, centers + some.origin), tolerance=np.inf)  # one step
    return np.array([run.centers for run in heapq.nsmallest(_FINALISTS, runs, key=lambda run: run.inertia)])


def _seeded(points: Points, c: int, n_init: int, rng: np.random.Generator) -> Iterator[Array]:
    """Yield the first centres of the starts, batch by batch."""
    for batch in batches(points, c, n_init):
        starts = batch.stop - batch.start
        blocks = list(row_blocks(points.n, starts * _trials(c), entries=2**18))
        seeds, left = _seeds(partial(_scored_distances, points, False), blocks, c, starts, rng)
        if left < _RESOLVED * points.total:
            seeds, _ = _seeds(partial(_scored_distances, points, True), blocks, c, starts, rng)
        yield points.at(seeds)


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


def _scored_distances(points: Points, exact: bool, samples: Array) -> Callable[[slice], Array]:
    scores = points.scorer(points.at(samples[None]), exact=exact)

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
) -> tuple[Array, float]:
    """Return (starts, c) rows chosen by greedy k-means++, and the least inertia from which a last one was drawn."""
    trials, each = _trials(c), np.arange(starts)
    chosen = np.empty((starts, c), dtype=np.intp)
    chosen[:, 0] = rng.integers(blocks[-1].stop, size=starts)
    closest = np.hstack(list(map(distances(chosen[:, 0]), blocks)))
    left = np.inf
    for j in range(1, c):
        left = closest.sum(axis=1).min() if j == c - 1 else left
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
    return chosen, left


def _draw(weights: Array, uniform: Array) -> Array:
    """Turn each row of uniform numbers into indices, with the chances that a row of weights gives."""
    drawn: list[Array] = []
    step = max(2**17 // weights.shape[1], 1)
    for group in (slice(first, first + step) for first in range(0, len(weights), step)):
        cumulative = np.cumsum(np.maximum(weights[group], 0), axis=1, dtype=float)
        drawn += map(np.ndarray.searchsorted, cumulative, uniform[group] * cumulative[:, -1:])
    return np.array(drawn)


def _lloyd(state: Assignment, centers: Array, tolerance: float) -> Iterator[Run]:
    """Run Lloyd's algorithm from (starts, c, d) centres, and yield each start as it ends."""
    points = state.points
    for step in range(1, _MAX_STEPS + 1):
        state.assign(centers)
        means = state.means()
        inertia = points.total - np.einsum("scd,scd->s", means, state.sums)
        if step == 1:  # the mean is not the origin in the columns of a sparse matrix
            mean = state.sums[0].sum(axis=0) / points.n
            variance = float(points.total / points.n - mean @ mean) / points.d
        # Empty clusters move to the worst-fitted rows.
        for start in np.flatnonzero(~state.counts.all(axis=1)).tolist():
            empty = state.counts[start] == 0
            means[start, empty] = points.at(state.worst_fitted(start, means[start], empty.sum()))
        moving = np.square(means - centers).sum(axis=(1, 2)) > tolerance * variance
        moving &= (inertia > _EXACT_FIT * points.total) & (step < _MAX_STEPS)
        for start in np.flatnonzero(~moving).tolist():
            yield Run(inertia[start], state.labels[start], means[start])
        if not moving.any():
            break
        state.keep(moving)
        centers = means[moving]
