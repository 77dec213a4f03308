"""Many partitions of a few graphs, the one on which they agree, and how sure it is of each sample."""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist

from mvbench.arrays import Array, Sparse
from mvbench.methods.auto.diffusion import (
    ISLANDS,
    REMAINDER,
    Diffusion,
    links_between,
    partition,
    sample_size,
)
from mvbench.numerics.constants import TINY
from mvbench.numerics.kmeans import indicator

_REMAINDERS = 0.15, 0.35
"""The direct partitions use a longer and a shorter walk: see `Diffusion.map`."""


def merge(W: Sparse, labels: Array, c: int) -> Array:
    """Join the two clusters with the densest links between them, until c are left."""
    links = links_between(W, labels)
    volumes = links.sum(axis=1) + 1e-100
    target = np.arange(len(links))
    for _ in range(len(links) - c):
        density = links / np.outer(volumes, volumes)
        gone = target != np.arange(len(links))
        density[gone] = density[:, gone] = -1
        np.fill_diagonal(density, -1)
        i, j = np.unravel_index(density.argmax(), density.shape)
        links[i] += links[j]
        links[:, i] += links[:, j]
        volumes[i] += volumes[j]
        target[target == j] = i
    return target[labels]


def ensemble(graphs: list[Sparse], diffusions: list[Diffusion], c: int) -> list[Array]:
    """Return four partitions of each graph: two direct, and two that are cut finer and then merged.

    All of them favour clusters of equal size. So if a graph falls into c islands, that partition is added too,
    often enough to be the majority.
    """
    members = []
    for diffusion in diffusions:
        members += [partition(diffusion.map(c, remainder), c, n_init=8) for remainder in _REMAINDERS]
        for pieces in (c + max(1, c // 3), c + max(2, 2 * c // 3)):
            members.append(merge(graphs[0], partition(diffusion.map(pieces, REMAINDER), pieces, n_init=4), c))
    cuts = [diffusion.islands(W, c) for W, diffusion in zip(graphs, diffusions)]
    isolation, labels = max(cuts, key=lambda cut: cut[0])
    if labels is not None and isolation > ISLANDS:
        members += [labels] * (2 * len(members))
    return members


def consensus(members: list[Array], c: int) -> tuple[Array, Array]:
    """Return c clusters, largest first, by average linkage on how often two samples share a cluster.

    Also returns the (n, c) means of that frequency between each sample and the core of each cluster.
    """
    top = np.column_stack(members)[: sample_size(c)]
    smallest = np.median([np.unique(labels, return_counts=True)[1].min() for labels in top.T])
    rows, core = _cores(linkage(pdist(top, "hamming"), "average"), c, smallest / 2)
    B, Y = sparse.hstack([indicator(labels) for labels in members], format="csr"), indicator(core)
    together = B @ (B[rows].T @ Y).toarray() / (len(members) * Y.sum(axis=0))
    labels = together.argmax(axis=1)
    labels[rows] = core
    by_size = np.argsort(-np.bincount(labels), kind="stable")
    return np.argsort(by_size)[labels], together[:, by_size]


def _cores(tree: Array, c: int, least: float) -> tuple[Array, Array]:
    """Return the rows and labels of the highest cut with c branches of at least ``least`` samples.

    Without that limit, a few samples on which the partitions disagree could form a cluster of their own. It is
    dropped if no cut meets it.
    """
    n = len(tree) + 1
    tree[:, 2] = np.arange(1, n)  # equal heights could not be cut apart
    for pieces in range(c, min(3 * c + 10, n + 1)):
        branches = fcluster(tree, n - pieces + 0.5, "distance")
        rows = np.flatnonzero(np.bincount(branches)[branches] >= least)
        large, core = np.unique(branches[rows], return_inverse=True)
        if len(large) == c:
            return rows, core
    return _cores(tree, c, 0)


def confidence(W: Sparse, labels: Array, together: Array) -> Array:
    """Return the geometric mean of two shares that go to a sample's cluster: of its links, and of the votes."""
    own, links = (np.arange(len(labels)), labels), (W @ indicator(labels)).toarray()
    return np.sqrt(links[own] / (links.sum(axis=1) + TINY) * together[own] / (together.sum(axis=1) + TINY))
