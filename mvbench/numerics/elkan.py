"""The assignment step for one start with very many centres, by a bound for every pair (Elkan, ICML 2003).

Among many small clusters some centre always moves far, so one bound for each sample skips nothing. A bound for
each sample and centre leaves a few pairs for each sample, from the third pass on.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from mvbench.arrays import Array
from mvbench.numerics.assignment import SAFETY, Assignment, score_error
from mvbench.numerics.points import Points, Rows
from mvbench.numerics.scaling import row_norms

MOST_PAIRS = 2**24
"""The bounds of more pairs would take too much memory."""
_LEAST_CENTERS, _LEAST_FEATURES = 256, 32
"""With fewer, a full product is no slower than looking through the bounds."""
_PAIR = 32
"""A pair that is scored alone costs as much as so many in a full product."""
_ONLY = np.array([0])


class Elkan(Assignment):
    """An `Assignment` of one start, with the same labels."""

    def __init__(self, points: Points, k: int) -> None:
        super().__init__(points, 1, k)
        # A distance is at least its entry in `_bounds` less the way that its centre has gone.
        self._bounds: Array | None = None
        self._ways = np.zeros(k, points.dtype)

    @staticmethod
    def pays(points: Points, k: int) -> bool:
        """Tell whether it applies, and is likely to be faster than `Assignment`."""
        plain = not (points.spherical or any(map(sparse.issparse, points.parts)))
        return plain and k >= _LEAST_CENTERS and points.d >= _LEAST_FEATURES and points.n * k <= MOST_PAIRS

    def assign(self, centers: Array) -> None:
        labels = self.labels.copy()
        if self._bounds is None or not self._search_pairs(labels, centers, self._bounds):
            self._search(labels, _ONLY, centers, None)
        self._centers = centers
        self._update(labels)

    def _scorer(self, centers: Array) -> Callable[[Rows], Array]:
        """Return a scorer that also renews the bounds, except in the first pass, after which all moves are long."""
        points, scores = self.points, super()._scorer(centers)
        if self._centers is None:
            return scores
        if self._bounds is None:
            self._bounds = np.empty((self.k, points.n), points.dtype)
        bounds, self._ways[:] = self._bounds, 0

        def noted(rows: Rows) -> Array:
            D = scores(rows)
            squares = D[0] + points.sq_norms[rows].astype(D.dtype)
            np.sqrt(np.abs(squares, out=squares), out=bounds[:, rows])
            return D

        return noted

    def _search_pairs(self, labels: Array, centers: Array, bounds: Array) -> bool:
        """Write the labels from the pairs that the bounds leave, unless those are too many."""
        assert self._centers is not None
        points, own, each = self.points, labels[0].astype(np.intp), np.arange(self.points.n)
        self._ways += (1 + SAFETY) * row_norms(centers[0] - self._centers[0])
        sq_norms, least = points.sq_norms.astype(points.dtype), points.pair_scores(centers[0], own, each)
        error = score_error(points, sq_norms, least, 0, offset=points.offset_norm)
        # Both this distance and the bound may be out by the root of the error.
        reach = np.sqrt(abs(least + sq_norms)) + 3 * np.sqrt(error)
        bounds[own, each] = np.inf
        step = max(2**17 // points.n, 1)
        rivals = np.hstack(
            [
                j * points.n + np.flatnonzero(bounds[j : j + step] <= reach + self._ways[j : j + step, None])
                for j in range(0, self.k, step)
            ]
        )
        if _PAIR * len(rivals) > bounds.size:
            return False
        columns, rows = np.divmod(rivals, points.n)
        scores = np.append(least, points.pair_scores(centers[0], columns, rows))
        columns, rows = np.append(own, columns), np.append(each, rows)
        bounds[columns, rows] = np.sqrt(abs(scores + sq_norms[rows])) + self._ways[columns]
        np.minimum.at(least, rows, scores)
        near = scores <= (least + error)[rows]
        labels[0, rows[near]] = columns[near]
        self._settle(labels, _ONLY, centers, np.flatnonzero(np.bincount(rows[near]) > 1))
        return True
