"""The two steps of Lloyd's algorithm, for many starts at once. Every k-means here is a stopping rule around them.

The labels are those of double precision, with ties to the lower index. Four things save time:

- One product scores a block of rows against the centres of all starts.
- The product is in single precision, and only the rows that it leaves in doubt are scored again.
- A row is skipped until the centres have moved far enough to change its label (Hamerly, SDM 2010).
- The sums of the clusters are updated from the rows that changed.
"""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, dense, row_blocks
from mvbench.numerics.points import Points, Rows, copied_bytes
from mvbench.numerics.ties import ranks

_BATCH_LABELS, _BATCH_COORDINATES = 2**25, 2**18
"""The most labels, and the most coordinates of centres, that the starts of one batch hold."""
_BLOCK_BYTES = 2**24
"""The memory of the blocks of rows that are at work."""
_GATHER = 30
"""Fetching a row for one start costs as much as scoring it against so many centres."""
_CALL = 2**23
"""Scoring one start apart from the others has the overhead of so many multiplications."""
_SCORE = 50
"""Comparing a score costs as much as so many multiplications."""
SAFETY = 1e-4
"""The share by which bounds are loosened, for their own rounding error."""


def _together(n: int, coordinates: int) -> int:
    return max(min(_BATCH_LABELS // n, _BATCH_COORDINATES // coordinates), 1)


def working_bytes(n: int, dims: Sequence[int], k: int, starts: int) -> int:
    """Return roughly the peak memory of so many starts on `Points`, beyond the given matrices."""
    starts = min(starts, _together(n, k * sum(dims)))
    return copied_bytes(n, dims) + 32 * n + starts * (16 * n + 64 * k * sum(dims)) + _BLOCK_BYTES


def batches(points: Points, k: int, starts: int) -> Iterator[slice]:
    """Yield slices of the starts that can run together in bounded memory."""
    count = math.ceil(starts / _together(points.n, k * points.d))
    return (slice(i * starts // count, (i + 1) * starts // count) for i in range(count))


class Assignment:
    """The `labels` (starts, n) of some points, and the `sums` (starts, k, d) and `counts` of the clusters.

    At first every label is k, which stands for no cluster. A step replaces `labels`, and leaves the old array.
    """

    def __init__(self, points: Points, starts: int, k: int) -> None:
        self.points, self.k = points, k
        self.labels = np.full((starts, points.n), k, np.min_scalar_type(k))
        self.sums, self.counts = np.zeros((starts, k, points.d)), np.zeros((starts, k), np.intp)
        self._centers: Array | None = None
        # A label holds until its start's centres have travelled as far as `_due` says.
        self._travelled, self._due = np.zeros(starts), np.zeros((starts, points.n), points.dtype)

    def means(self) -> Array:
        """Return the mean of each cluster. An empty one gets the zero of the given features."""
        means = self.sums / np.maximum(self.counts, 1)[..., None]
        means[self.counts == 0] = -self.points.origin
        return means

    def keep(self, starts: Array) -> None:
        """Drop the starts that a mask leaves out."""
        if starts.all():
            return
        self.labels, self.sums, self.counts = self.labels[starts], self.sums[starts], self.counts[starts]
        self._travelled, self._due = self._travelled[starts], self._due[starts]
        self._centers = None if self._centers is None else self._centers[starts]

    def assign(self, centers: Array) -> None:
        """Give each sample the nearest of its start's (starts, k, d) centres."""
        points, k, labels = self.points, self.k, self.labels.copy()
        if self._centers is not None:
            # A sample's own centre and its rival are two, so the two longest moves bound what it can lose.
            moves = centers - self._centers
            self._travelled += np.sqrt(np.sort(np.einsum("scd,scd->sc", moves, moves))[:, -2:]).sum(axis=1)
        self._centers = centers
        together = np.ones(len(labels), dtype=bool)
        worthwhile = (points.n * k - _CALL / (points.width + _SCORE)) / (k + _GATHER)
        for start in range(len(labels) if worthwhile > 0 else 0):
            stale = self._due[start] <= float(self._travelled[start])
            if np.count_nonzero(stale) < worthwhile:
                together[start] = False
                self._search(labels, np.array([start]), centers[start, None], np.flatnonzero(stale))
        if together.any():
            self._search(labels, np.flatnonzero(together), centers[together], None)
        self._update(labels)

    def relabel(self, labels: Array) -> None:
        """Set the (starts, n) labels outright."""
        self._due[labels != self.labels] = 0
        self._update(labels.astype(self.labels.dtype))

    def worst_fitted(self, start: int, centers: Array, count: int) -> Array:
        """Return the samples of a start that are farthest from their own of (k, d) centres, farthest first."""
        distances = np.hstack(list(misfits(self.points, centers[None], self.labels[start, None])))[0]
        return np.argsort(-ranks(distances), kind="stable")[:count]

    def _search(self, labels: Array, starts: Array, centers: Array, subset: Array | None) -> None:
        """Write the labels of some starts, for a subset of the rows or for all, and note how long they hold."""
        points, n = self.points, self.points.n if subset is None else len(subset)
        scores, travelled = self._scorer(centers), self._travelled[starts, None]
        travelled = (travelled * (1 - 4 * np.finfo(points.dtype).eps)).astype(points.dtype)
        length = len(starts) * self.k + (0 if subset is None else points.width)
        doubtful, longest = np.zeros(points.n, dtype=bool), _longest(points, centers)
        for block in row_blocks(n, min(length, 2**9), entries=2**18):
            rows: Rows = block if subset is None else subset[block]
            where = starts if subset is None else starts[0], rows
            labels[where], margins = _nearest(points, rows, scores(rows), longest)
            self._due[where] = margins + travelled
            doubtful[rows] = ~(margins > 0).all(axis=0)
        self._settle(labels, starts, centers, np.flatnonzero(doubtful))

    def _scorer(self, centers: Array) -> Callable[[Rows], Array]:
        return self.points.scorer(centers, exact=False)

    def _settle(self, labels: Array, starts: Array, centers: Array, doubtful: Array) -> None:
        """Write the labels of some rows from scores in double precision."""
        if len(doubtful) == 0:
            return
        points = self.points
        scores, longest = points.scorer(centers, exact=True), _longest(points, centers)
        for block in row_blocks(len(doubtful), len(starts) * self.k + points.width):
            rows = doubtful[block]
            labels[starts[:, None], rows] = first_least(points, rows, scores(rows), longest)

    def _update(self, labels: Array) -> None:
        """Take new labels, and move the rows that changed between the sums."""
        points, k, starts = self.points, self.k, len(labels)
        changed = labels != self.labels
        moved, fresh = np.flatnonzero(changed.any(axis=0)), not self.counts.any()
        sums, counts = self.sums.reshape(starts * k, -1), self.counts.reshape(-1)
        # A block has at least as many rows as there are sums, or adding to those would be the larger part.
        length = points.width + 4 * starts
        for block in row_blocks(len(moved), length, entries=max(2**19, min(starts * k * length, 2**22))):
            rows = moved[block]
            column, start = np.divmod(np.flatnonzero(changed.take(rows, axis=1).T), starts)
            entries = start * points.n + rows[column]
            slots, signs = start * k + labels.take(entries), np.ones(len(start))
            if not fresh:
                slots = np.column_stack([slots, start * k + self.labels.take(entries)]).ravel()
                signs = np.tile([1.0, -1.0], len(start))
            ends = np.append(0, np.bincount(column).cumsum()) * (1 if fresh else 2)
            transfers = sparse.csc_array((signs, slots, ends), (starts * k, len(rows)))
            counts += np.bincount(slots, signs, starts * k).astype(np.intp)
            for X, columns in zip(points.take(rows), points.columns):
                sums[:, columns] += dense(transfers @ X)
        sums[counts == 0] = 0
        self.labels = labels


def first_least(points: Points, rows: Rows, scores: Array, longest: float = 1) -> Array:
    """Return the ``argmin`` of (..., k, rows) scores over k, with ties to the lower index whatever their rounding.

    ``longest`` is the greatest length of a centre, which matters only for spherical points.
    """
    least = scores.min(axis=-2)
    least += score_error(points, points.sq_norms[rows].astype(scores.dtype), least, longest, offset=0)
    return _first(least[..., None, :] >= scores)


def as_misfits(points: Points, rows: Rows, scores: Array, longest: float = 1) -> Array:
    """Turn (..., rows) scores into squared distances, unless spherical. What is only rounding error becomes 0."""
    error = score_error(points, points.sq_norms[rows], scores, longest, offset=0)
    values = scores if points.spherical else scores + points.sq_norms[rows]
    return np.where((abs(values) if points.spherical else values) <= error, 0, values)


def misfits(points: Points, centers: Array, labels: Array) -> Iterator[Array]:
    """Yield, by blocks of rows, `as_misfits` of each start's samples against their own centres."""
    scores, longest = points.scorer(centers, exact=True), _longest(points, centers)
    for rows in row_blocks(points.n, centers[..., 0].size + points.width, entries=2**18):
        own = np.take_along_axis(scores(rows), labels[:, None, rows], axis=1)[:, 0]
        yield as_misfits(points, rows, own, longest)


def _longest(points: Points, centers: Array) -> float:
    """Return the greatest length of a centre, on which only the error of an inner product depends."""
    return float(np.linalg.norm(centers, axis=2).max()) if points.spherical else 0


def score_error(points: Points, sq_norms: Array, scores: Array, longest: float, *, offset: float) -> Array:
    """Return the rounding error to allow for in the difference of two scores that are both near ``scores``."""
    # The errors of a sum's terms add up like a random walk.
    share = float(np.finfo(scores.dtype).eps) * (8 + 2 * math.sqrt(points.width))
    if points.spherical:
        return share * longest * np.sqrt(sq_norms)
    size = abs(scores) + sq_norms  # about the squared length of the row, or of the centre if that is longer
    return share * (size + offset * np.sqrt(size) if offset else size)


def _first(mask: Array) -> Array:
    """Return ``mask.argmax(axis=-2)``, many times faster, as every step runs along the last axis."""
    k = mask.shape[-2]
    countdown = np.arange(k - 1, -1, -1, dtype=np.min_scalar_type(k))
    return (k - 1) - (mask.view(np.uint8) * countdown[:, None]).max(axis=-2)


def _nearest(points: Points, rows: Rows, D: Array, longest: float) -> tuple[Array, Array]:
    """Return the labels of least score, and how far the centres may move before they change. D is spoilt."""
    (starts, k, n), sq_norms = D.shape, points.sq_norms[rows].astype(D.dtype)
    if k == 1:
        return np.zeros((starts, n), np.uint8), np.full((starts, n), np.inf)
    least = D.min(axis=1)
    labels = _first(least[:, None] == D)
    D.reshape(-1)[(labels + k * np.arange(starts)[:, None]) * n + np.arange(n)] = np.inf
    second = D.min(axis=1)
    error = score_error(points, sq_norms, least, longest, offset=points.offset_norm)
    # A lead in score is the lead in distance times the sum of the two distances, each at most this reach.
    reach = np.sqrt(sq_norms if points.spherical else abs(second + sq_norms) + error)
    lead = second - least - error
    return labels, np.divide(lead, (2 + SAFETY) * reach, out=np.zeros_like(lead), where=lead > 0)
