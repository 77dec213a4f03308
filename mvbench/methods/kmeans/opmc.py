"""OPMC: minimise over partitions Y, square C_v and orthonormal W_v

    J = (1/m) sum_v |X_v - Y C_v W_v|^2.

The best C_v W_v is the matrix of cluster means, so the authors' updates are k-means on the views side by side,
from a random partition. It is solved as that, at O(n c d) a round.

Departures: an empty cluster's centre is zero, and does not affect the others; and a view that standardising its
samples would erase has its features standardised instead.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix
from mvbench.methods.base import DENSE_WIDTH, SINGLE_FROM, Clusterer, Count, Info, NonNegative, Solution
from mvbench.numerics.assignment import Assignment, batches, working_bytes
from mvbench.numerics.neighbors import erases, sparse_row_scales, standardized_rows
from mvbench.numerics.points import Points
from mvbench.numerics.scaling import Scaler, Scaling, apply_in_blocks
from mvbench.numerics.span import in_span, is_wide
from mvbench.numerics.ties import first_largest
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

MAX_ROUNDS = 1000
"""The authors set no limit. J never rises, so only a tolerance near 0 can reach this one."""


class Start(NamedTuple):
    """The end of one start. The trace has J before every round but the first, where C_v is random."""

    labels: Array
    trace: Trace


class _SampleStandardizer(Scaler):
    def apply(self, X: Matrix) -> Matrix:
        if sparse.issparse(X):
            return sparse.diags_array(sparse_row_scales(X)[1]) @ X
        return standardized_rows(X)


def standardized(views: Views, *, single: bool = False) -> tuple[list[Matrix], list[int]]:
    """Return the views with each sample standardised, and the numbers of the sparse ones that await centring."""
    parts, uncentered = [], []
    for v, view in enumerate(views.each()):
        if erases("correlation", view[0]):
            parts.append(view.scaled("zscore", keep_sparse=True, single=single)[0])
            continue
        parts.append(apply_in_blocks(_SampleStandardizer(), view[0], single=single))
        uncentered += [v] if sparse.issparse(view[0]) else []
    return parts, uncentered


def narrowed(parts: Sequence[Matrix], uncentered: Sequence[int]) -> tuple[list[Matrix], list[int]]:
    """Replace each wide sparse view by its samples' coordinates in their own span, where it can be centred too."""
    found = list(parts)
    for v, X in enumerate(parts):
        if is_wide(X) and v in uncentered:
            coordinates = in_span(sparse.vstack([X, np.ones((1, X.shape[1]))], format="csr"))
            found[v] = coordinates[:-1] - np.outer(X.mean(axis=1), coordinates[-1])
        elif is_wide(X) and sparse.issparse(X):
            found[v] = in_span(X)
    return found, [v for v in uncentered if found[v] is parts[v]]


def solve(points: Points, first: Array, c: int, *, tol: float, uncentered: Sequence[int] = ()) -> list[Start]:
    """Run the starts whose (starts, n) labels are ``first``.

    The samples of the ``uncentered`` views count as if each had mean 0. Centres of mean 0 rank alike either way.
    """
    total = points.total - sum(
        np.square(X.sum(axis=1)).sum() / X.shape[1] for X in (points.parts[v] for v in uncentered)
    )
    state, running = Assignment(points, len(first), c), np.arange(len(first))
    labels, traces = np.empty_like(state.labels), [Trace() for _ in first]
    state.relabel(first)
    for round_ in range(1, MAX_ROUNDS + 1):
        # C_v W_v = the cluster means
        centers = state.means()
        for columns in (points.columns[v] for v in uncentered):
            centers[..., columns] -= centers[..., columns].mean(axis=2, keepdims=True)
        # Y = the nearest rows of [C_1 W_1 ... C_m W_m]
        state.assign(centers)
        # J = (|X|^2 - 2 <Y'X, CW> + |Y CW|^2) / m
        gain = np.einsum("scd,scd->s", centers, 2 * state.sums - state.counts[..., None] * centers)
        objectives = np.maximum(total - gain, 0) / len(points.parts)
        # The authors test the objectives from before this round, so one more round follows the last change.
        ended = np.array([traces[start].converged or round_ == MAX_ROUNDS for start in running])
        labels[running[ended]] = state.labels[ended]
        if ended.all():
            break
        state.keep(~ended)
        running = running[~ended]
        for trace, J in zip((traces[start] for start in running), objectives[~ended]):
            trace.record(J, converged=bool(trace.history) and abs(J - trace.history[-1]) <= tol * J)
    return list(map(Start, labels, traces))


def best(starts: Sequence[Start]) -> Start:
    """Return the first start with the least objective."""
    return starts[int(first_largest(-np.array([start.trace.history[-1] for start in starts]), axis=0))]


@dataclass(repr=False, eq=False, kw_only=True)
class OPMC(Clusterer):
    """One-pass multi-view clustering, which comes to k-means on the standardised views from random partitions.

    Parameters
    ----------
    standardize_samples : bool
        After ``scaling``, give each sample mean 0 and deviation 1 across the features of each view.
    n_init : int
        The number of random partitions to start from, of which the one with the least objective is kept.
    tol : float
        A start stops when its objective changes by less than this share.

    References
    ----------
    Liu et al., "One-pass multi-view clustering for large-scale data", ICCV 2021.
    """

    info = Info(
        label="OPMC",
        source="Liu et al., ICCV 2021",
        single_precision=True,
        note="By default OPMC standardises each sample within each view, after any scaling.",
    )

    scaling: Scaling = "none"
    standardize_samples: bool = True
    n_init: Count = 100
    tol: NonNegative = 1e-5

    def memory_bytes(self, n_samples: int, dims: Sequence[int]) -> float:
        values = n_samples * sum(min(d, DENSE_WIDTH) for d in dims)
        copy = values * (4 if values >= SINGLE_FROM else 8) if self.standardize_samples else 0
        return copy + working_bytes(n_samples, dims, self.n_clusters, self.n_init)

    def _centers_sparse_views(self) -> bool:
        return True

    def _unscaled(self, views: Views) -> Views:
        return views.in_ordinary_units(together=not self.standardize_samples)

    def _solve(self, views: Views) -> Solution:
        single = views.n_samples * sum(views.dims) >= SINGLE_FROM
        parts, uncentered = (
            standardized(views, single=single) if self.standardize_samples else (list(views), [])
        )
        parts, uncentered = narrowed(parts, uncentered)
        labels, trace = best(list(self._winners(Points(parts), uncentered)))
        return Solution(labels=labels.astype(np.intp), trace=trace)

    def _winners(self, points: Points, uncentered: Sequence[int]) -> Iterator[Start]:
        """Yield the best start of each batch."""
        c, rng = self.n_clusters, np.random.default_rng(self.random_state)
        for batch in batches(points, c, self.n_init):
            first = rng.integers(c, size=(batch.stop - batch.start, points.n), dtype=np.min_scalar_type(c))
            labels, trace = best(solve(points, first, c, tol=self.tol, uncentered=uncentered))
            yield Start(labels.copy(), trace)
