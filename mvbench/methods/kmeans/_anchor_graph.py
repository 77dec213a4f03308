"""FastMICE's graph from the samples of one view to their nearest anchors, found by a coarse search and a fine one."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix, row_blocks
from mvbench.numerics.assignment import as_misfits, first_least
from mvbench.numerics.constants import EPS
from mvbench.numerics.lloyd import Partition, lloyd_from
from mvbench.numerics.neighbors import smallest
from mvbench.numerics.points import Points
from mvbench.numerics.scaling import row_norms
from mvbench.numerics.span import MOST_SAMPLES, in_span

PASSES = 5
"""The passes of Lloyd's algorithm that make the anchors and their groups."""
CANDIDATES = 10
"""The anchors that the fine search compares, for each neighbour that it keeps."""
BLOCK = 2**22
"""The values in a block of samples, which must leave each group enough rows for a fast product."""
_WIDE = 3
"""With so many features for each sample, sparse samples are faster in the coordinates of their span."""
_TIED = 2.0**-36
"""Distances between anchors are rounded to this share of the largest, so that rounding error breaks no tie."""


class ViewDraw(NamedTuple):
    """The random choices behind one graph."""

    view: int
    features: Array
    pool: Array
    """The samples from which the anchors are learnt."""
    anchor_start: Array
    """Positions in the pool."""
    group_start: Array
    """Anchors."""


class Links(NamedTuple):
    """The (n, K) anchors to which the samples are linked, the weights, and the number of anchors."""

    anchors: Array
    weights: Array
    n_anchors: int


class _Group(NamedTuple):
    """What the search needs for the samples that are nearest to one group of anchors."""

    reached: Array
    """The anchors that can be a candidate."""
    members: Array
    """The group's own anchors, as positions in `reached`."""
    candidates: Array
    """A column of such positions for each member."""


def anchor_graph(X: Matrix, draw: ViewDraw, n_neighbors: int, *, cosine: bool) -> Links:
    """Return the links from each sample to its nearest anchors, on the drawn features."""
    features = draw.features
    if sparse.issparse(X) and X.shape[0] <= min(len(features) / _WIDE, MOST_SAMPLES):
        X = in_span(X[:, features])  # anchors are dense, and there they are far shorter
        features = np.arange(X.shape[1])
    anchors = _clusters(_part(X, draw.pool, features), draw.anchor_start, cosine).centers
    # If anchors were dropped, the drawn ones wrap round.
    group_start = np.array(list(dict.fromkeys(draw.group_start % len(anchors))))
    grouping = _clusters(anchors, group_start, cosine)
    K = min(n_neighbors, len(anchors))
    groups = _groups(anchors, grouping.labels, min(CANDIDATES * K + 1, len(anchors)), cosine)

    n = X.shape[0]
    nearest, values = np.empty((n, K), np.int32), np.empty((n, K))
    for rows in row_blocks(n, X.size // n if sparse.issparse(X) else len(features), entries=BLOCK):
        points = Points([_part(X, rows, features)], spherical=cosine, quick=False)
        nearest[rows], values[rows] = _search(points, anchors, grouping.centers, groups, K)
    return Links(nearest, _weights(values, cosine), len(anchors))


def _part(X: Matrix, rows: Array | slice, features: Array) -> Matrix:
    """Return some rows and columns of X."""
    if sparse.issparse(X):
        return X[rows][:, features]
    if isinstance(rows, slice):
        return X[rows].take(features, axis=1)
    part = np.empty((len(rows), len(features)), X.dtype)
    for block in row_blocks(len(rows), X.shape[1], entries=2**16):
        part[block] = X[rows[block]].take(features, axis=1)
    return part


def _clusters(X: Matrix, start: Array, cosine: bool) -> Partition:
    """Run Lloyd's algorithm, and drop the clusters that end up empty."""
    labels, centers = lloyd_from(X, start[None], max_iter=PASSES, spherical=cosine)
    used, labels = np.unique(labels, return_inverse=True)
    return Partition(labels, centers[used])


def _groups(anchors: Array, labels: Array, n_candidates: int, cosine: bool) -> list[_Group]:
    points = Points([anchors], spherical=cosine, quick=False)
    scores = points.scorer((anchors - points.origin)[None], exact=True)(slice(None))[0].T
    scores = np.rint(scores / (_TIED * abs(scores).max() or 1), order="C")
    np.fill_diagonal(scores, -np.inf)
    candidates, groups = smallest(scores, n_candidates), []
    for group in range(labels.max() + 1):
        lists = candidates[labels == group]
        reached, positions = np.unique(lists, return_inverse=True)
        groups.append(_Group(reached, positions[:, 0], positions.T.copy()))
    return groups


def _search(
    points: Points, anchors: Array, centers: Array, groups: list[_Group], K: int
) -> tuple[Array, Array]:
    """Return the (n, K) nearest candidates of the samples, and their squared distances or cosines."""
    anchors, to_groups = anchors - points.origin, points.scorer((centers - points.origin)[None], exact=True)
    blocks = row_blocks(points.n, len(centers) + points.width, entries=2**18)
    nearest_group = np.hstack([first_least(points, rows, to_groups(rows)[0]) for rows in blocks])
    order, n_candidates = np.argsort(nearest_group, kind="stable"), len(groups[0].candidates)
    nearest, values = np.empty((points.n, K), np.int32), np.empty((points.n, K))
    for block in row_blocks(points.n, n_candidates, entries=2**17):
        rows, found = order[block], []
        used, firsts = np.unique(nearest_group[rows], return_index=True)
        for group, inside in zip((groups[g] for g in used), np.split(rows, firsts[1:])):
            scores = points.scorer(anchors[None, group.reached], exact=True)(inside)[0]
            lists = group.candidates.take(first_least(points, inside, scores[group.members]), axis=1)
            found.append(
                (group.reached.take(lists), scores.take(lists * len(inside) + np.arange(len(inside))))
            )
        nearest[rows], values[rows] = _least(points, rows, *map(np.hstack, zip(*found)), K=K)
    if points.spherical:  # the anchors have length 1
        values /= -2 * np.sqrt(np.where(points.sq_norms == 0, 1, points.sq_norms))[:, None]
    return nearest, values


def _least(points: Points, rows: Array, candidates: Array, scores: Array, *, K: int) -> tuple[Array, Array]:
    """Return the (rows, K) candidates of least score in each column, and their misfits. The scores are spoilt."""
    kept, least = np.empty((K, len(rows)), np.intp), np.empty((K, len(rows)))
    for j in range(K):
        kept[j] = first_least(points, rows, scores) * np.intp(len(rows)) + np.arange(len(rows))
        least[j] = scores.take(kept[j])
        scores.put(kept[j], np.inf)
    return candidates.take(kept).T, as_misfits(points, rows, least).T


def _weights(values: Array, cosine: bool) -> Array:
    """Return positive rows of length 1, from cosines or squared distances."""
    W = np.maximum(values, 0) if cosine else np.exp(values / (-2 * (np.sqrt(values).mean() or 1) ** 2))
    W /= row_norms(W)[:, None] + EPS
    W[W == 0] = EPS
    return W
