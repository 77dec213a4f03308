"""k-means with many starts.

Every table cell takes hundreds of k-means starts on a small embedding, where scikit-learn spends most of its time
on the overhead of each start. So the same algorithm is run here on all the starts at once, and scikit-learn
takes the large embeddings.
"""

import warnings

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from mvbench.arrays import Array, Sparse, row_blocks
from mvbench.numerics.neighbors import distance_factors

_TOGETHER_UP_TO = 15_000
"""With more samples the overhead no longer counts, and scikit-learn is faster."""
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
    if len(embedding) > _TOGETHER_UP_TO:
        from sklearn.cluster import KMeans  # slow to import

        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # callers count the clusters themselves
            return KMeans(n_clusters, n_init=n_init, random_state=seed).fit_predict(embedding)
    X, rng = embedding - embedding.mean(axis=0, dtype=float), np.random.default_rng(seed)
    P, Q = distance_factors(X)
    together = 2**17 // len(X)
    runs = [
        _lloyd(P, X[_seeds(P, Q, n_clusters, min(together, n_init - done), rng)])
        for done in range(0, n_init, together)
    ]
    return min(runs, key=lambda run: run[0])[1]


def _seeds(P: Array, Q: Array, c: int, starts: int, rng: np.random.Generator) -> Array:
    """Return (starts, c) rows chosen by greedy k-means++ (Arthur and Vassilvitskii, 2007)."""
    n, trials, each = len(P), 2 + int(np.log(c)), np.arange(starts)
    table = P @ Q.T if n < min(starts * trials * c / 2, _TABLE_UP_TO) else None

    def distances(rows: Array) -> Array:
        return P[rows] @ Q.T if table is None else table[rows]

    chosen = np.empty((starts, c), dtype=np.intp)
    chosen[:, 0] = rng.integers(n, size=starts)
    closest = distances(chosen[:, 0])
    for j in range(1, c):
        cumulative = np.cumsum(np.maximum(closest, 0), axis=1)
        draws = rng.random((starts, trials)) * cumulative[:, -1:]
        candidates = np.array([row.searchsorted(draw) for row, draw in zip(cumulative, draws)])
        D = distances(candidates.ravel()).reshape(starts, trials, n)
        best = np.minimum(D, closest[:, None], out=D).sum(axis=2).argmin(axis=1)
        chosen[:, j], closest = candidates[each, best], D[each, best]
    return chosen


def _lloyd(P: Array, centres: Array) -> tuple[float, Array]:
    """Run Lloyd's algorithm from (starts, c, d) centres; return the least inertia and its labels."""
    (starts, c, d), n = centres.shape, len(P)
    X, points = P[:, :d], np.ascontiguousarray(P[:, : d + 1])  # the last column is 1, which sums to a count
    total = P[:, -1].sum()
    best = (np.inf, np.zeros(n, dtype=np.intp))
    for step in range(_MAX_STEPS):
        starts = len(centres)
        labels = _assign(points, centres)
        slots = (labels + c * np.arange(starts)).ravel()
        members = sparse.csc_array((np.ones(len(slots)), slots, starts * np.arange(n + 1)), (starts * c, n))
        sums = (members @ points).reshape(starts, c, d + 1)
        counts = sums[..., d]
        means = sums[..., :d] / np.maximum(counts, 1)[..., None]
        inertia = total - np.einsum("scd,scd->s", means, sums[..., :d])
        # Empty clusters move to the worst-fitted rows.
        for start in np.flatnonzero((counts == 0).any(axis=1)):
            empty = counts[start] == 0
            errors = np.square(X - means[start, labels[:, start]]).sum(axis=1)
            means[start, empty] = X[np.argsort(-errors, kind="stable")[: empty.sum()]]
        moving = np.square(means - centres).sum(axis=(1, 2)) > _TOLERANCE * total / (n * d)
        moving &= (inertia > _EXACT_FIT * total) & (step < _MAX_STEPS - 1)
        for start in np.flatnonzero(~moving):
            if inertia[start] < best[0]:
                best = (inertia[start], labels[:, start].copy())
        centres = means[moving]
        if len(centres) == 0:
            break
    return best


def _assign(points: Array, centres: Array) -> Array:
    """Return the (n, starts) indices of the nearest centres, for points that end in a column of ones."""
    starts, c, d = centres.shape
    Q = distance_factors(centres.reshape(-1, d))[1][:, : d + 1].T.copy()
    labels = np.empty((len(points), starts), dtype=np.intp)
    for rows in row_blocks(len(points), starts * c, entries=2**16):
        (points[rows] @ Q).reshape(-1, starts, c).argmin(axis=2, out=labels[rows])
    return labels
