"""Lloyd's algorithm from random samples, as the programs of the anchor-based methods run it.

A pass assigns the samples and then averages them, until no label changes. Empty clusters, in ascending order, take
the samples farthest from their centres. The spherical form assigns by the largest inner product and gives each
mean length 1; it scales neither the samples nor the first centres.
"""

from typing import NamedTuple

import numpy as np

from mvbench.arrays import Array, Matrix
from mvbench.numerics.assignment import Assignment, batches, misfits
from mvbench.numerics.elkan import Elkan
from mvbench.numerics.points import Points
from mvbench.numerics.scaling import unit_rows
from mvbench.numerics.ties import first_largest


class Partition(NamedTuple):
    """The labels, and the (k, d) float64 means of the clusters. One that a refill left empty has zeros."""

    labels: Array
    centers: Array


def lloyd(
    X: Matrix, k: int, *, max_iter: int, n_init: int, rng: np.random.Generator, spherical: bool = False
) -> Partition:
    """Return the best of ``n_init`` starts from k distinct random samples."""
    return lloyd_from(X, draw_starts(X.shape[0], k, n_init, rng), max_iter=max_iter, spherical=spherical)


def draw_starts(n: int, k: int, n_init: int, rng: np.random.Generator) -> Array:
    """Return (n_init, k) indices of samples, distinct within each start."""
    return np.array([rng.choice(n, k, replace=False) for _ in range(n_init)])


def lloyd_from(X: Matrix, starts: Array, *, max_iter: int, spherical: bool = False) -> Partition:
    """Return the best run from (n_init, k) indices of samples.

    That is the first with the least sum of unsquared distances, or with the largest sum of inner products.
    """
    points, costs = Points([X], spherical=spherical), []
    runs: list[tuple[Array, Array]] = []
    for batch in batches(points, starts.shape[1], len(starts)):
        labels, centers = _run(points, points.at(starts[batch]), max_iter)
        costs += list(_costs(points, centers, labels)) if len(starts) > 1 else [0]
        runs += zip(labels, centers)
        best = int(first_largest(-np.array(costs), axis=0))
        costs, runs = [costs[best]], [runs[best]]  # the centres of a wide view are large
    labels, centers = runs[0]
    return Partition(labels.astype(np.intp), centers + points.origin)


def _run(points: Points, centers: Array, max_iter: int) -> tuple[Array, Array]:
    """Return the last labels and centres of each start."""
    starts, k = centers.shape[:2]
    state = Elkan(points, k) if starts == 1 and Elkan.pays(points, k) else Assignment(points, starts, k)
    running = np.arange(starts)
    final_labels, final_centers = np.empty_like(state.labels), np.empty_like(centers)
    for step in range(1, max_iter + 1):
        last = state.labels
        state.assign(centers)
        _refill(state, centers)
        centers = _centers(state)
        going = (state.labels != last).any(axis=1) & (step < max_iter)
        final_labels[running[~going]], final_centers[running[~going]] = state.labels[~going], centers[~going]
        if not going.any():
            break
        state.keep(going)
        centers, running = centers[going], running[going]
    return final_labels, final_centers


def _refill(state: Assignment, centers: Array) -> None:
    if state.counts.all():
        return
    labels = state.labels.copy()
    for start in np.flatnonzero(~state.counts.all(axis=1)).tolist():
        empty = np.flatnonzero(state.counts[start] == 0)
        labels[start, state.worst_fitted(start, centers[start], len(empty))] = empty
    state.relabel(labels)


def _centers(state: Assignment) -> Array:
    if state.points.spherical:
        return unit_rows(state.sums.reshape(-1, state.points.d)).reshape(state.sums.shape)
    return state.means()


def _costs(points: Points, centers: Array, labels: Array) -> Array:
    blocks = misfits(points, centers, labels)
    return np.sum([(D if points.spherical else np.sqrt(D)).sum(axis=1) for D in blocks], axis=0)
