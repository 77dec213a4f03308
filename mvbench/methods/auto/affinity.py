"""Neighbour graphs weighted by rank, and the three ways in which they are fused."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix, Sparse
from mvbench.methods.auto.features import joint_coordinates
from mvbench.numerics.constants import TINY
from mvbench.numerics.graphs import from_neighbors, symmetrize
from mvbench.numerics.neighbors import nearest
from mvbench.numerics.views import Views

_MOST_PATTERNS = 16
"""So many sets of present views get a joint search. Samples with a rarer set use the views' votes instead."""
_EDGES, _LEAST_NEIGHBORS, _MOST_NEIGHBORS = 320_000, 16, 64
"""Each sample gets as many neighbours, within these limits, as keeps a graph to so many edges."""
_SCALE_NEIGHBORS = 10
"""A sample's local scale is its root mean square distance to so many neighbours."""
_ORTHOGONAL = 1 - 1e-9
"""The cosine distance from which two sparse samples have no feature in common."""
_LARGEST_RELATIVE = 40
"""Relative squared distances are capped here, so that no neighbour's weight vanishes."""


@dataclass(frozen=True)
class WeightedViews:
    """Scaled views that hold only the rows of the samples which have them, and their weights."""

    views: Sequence[Matrix]
    present: Array
    weights: Array

    def head(self, n: int) -> "WeightedViews":
        """Return the first n samples."""
        present = self.present[:n]
        return WeightedViews(
            [Z[:rows] for Z, rows in zip(self.views, present.sum(axis=0))], present, self.weights
        )


class Neighborhoods:
    """The neighbours of every sample in each view, and in all of its views at once.

    Nothing is filled in for a view that a sample lacks. Its joint neighbours are sought in the views that it
    has, among the samples that have those too.
    """

    def __init__(self, data: WeightedViews) -> None:
        n = len(data.present)
        self.k = int(min(np.clip(_EDGES // n, _LEAST_NEIGHBORS, _MOST_NEIGHBORS), n // 2))
        """The neighbours kept for each sample."""
        self.shares = data.present * data.weights
        self.shares /= self.shares.sum(axis=1, keepdims=True) + TINY
        self.views = [_neighbors(Z, has, self.k) for Z, has in zip(data.views, data.present.T)]

        self.joint: tuple[Array, Array] = np.zeros((n, self.k), dtype=np.int32), np.zeros((n, self.k))
        self.in_joint = np.zeros(n, dtype=bool)
        patterns, which, counts = np.unique(data.present, axis=0, return_inverse=True, return_counts=True)
        for p in np.argsort(-counts, kind="stable")[:_MOST_PATTERNS]:
            used = np.flatnonzero(patterns[p]).tolist()
            has, own = np.asarray(data.present[:, used].all(axis=1)), which.ravel() == p
            if len(used) and has.sum() > self.k:
                rows = [data.views[v] if has.all() else data.views[v][has[data.present[:, v]]] for v in used]
                joint = joint_coordinates(rows, data.weights[used])
                found = _neighbors(joint, has, self.k, by_density=not any(map(sparse.issparse, rows)))
                for whole, part in zip(self.joint, found):
                    whole[own] = part[own]
                self.in_joint |= own

    def graphs(self, k: int) -> list[Sparse]:
        """Return symmetric graphs on k neighbours: the views' votes and the joint space together, then each."""
        votes = sum(_rank_graph(*found, k, share) for found, share in zip(self.views, self.shares.T))
        joint = _rank_graph(*self.joint, k, self.in_joint) + sparse.diags_array(1.0 - self.in_joint) @ votes
        votes, joint = symmetrize(votes), symmetrize(joint)
        return [(votes + joint).power(3), votes.power(2), joint.power(3)]


def _neighbors(Z: Matrix, has: Array, k: int, *, by_density: bool = True) -> tuple[Array, Array]:
    """Return every sample's k neighbours, and closeness in [0, 1], which is 0 where there is no neighbour.

    For a dense Z, ``by_density`` measures distance against the density at both ends. That demotes hubs, which are
    near to everything and so join clusters that are apart, and it lets closeness fall across a gap. It harms sparse
    data such as text, whose hubs are the typical members of a topic and whose close pairs are near-duplicates.
    """
    all_indices, all_closeness = np.zeros((len(has), k), dtype=np.int32), np.zeros((len(has), k))
    if Z.shape[0] < 2:
        return all_indices, all_closeness
    if sparse.issparse(Z):
        indices, distances = nearest(Views.of([Z]), k, "cosine")
        closeness = 1.0 * (distances < _ORTHOGONAL)
    elif by_density:
        indices, distances = nearest(Views.of([Z]), k + k // 2)
        scale = distances[:, :_SCALE_NEIGHBORS].mean(axis=1)
        least = max(np.median(scale) / 4, distances.mean() / 100, 1e-100)  # it is 0 among duplicates
        scale = np.sqrt(np.maximum(scale, least))
        relative = distances / scale[:, None] / scale[indices]
        order = np.argsort(relative, axis=1, kind="stable")[:, :k]
        indices = np.take_along_axis(indices, order, axis=1)
        closeness = np.exp(-np.minimum(np.take_along_axis(relative, order, axis=1), _LARGEST_RELATIVE) / 4)
    else:
        indices = nearest(Views.of([Z]), k)[0]
        closeness = np.ones(indices.shape)
    all_indices[has, : indices.shape[1]] = np.flatnonzero(has)[indices]
    all_closeness[has, : indices.shape[1]] = closeness
    return all_indices, all_closeness


def _rank_graph(indices: Array, closeness: Array, k: int, share: Array) -> Sparse:
    """Weigh a neighbour by the logarithm of its rank, and less if it lies across a gap."""
    by_rank = np.log((k + 3) / (np.arange(k) + 3))
    return from_neighbors(indices[:, :k], closeness[:, :k] * by_rank * share[:, None])
