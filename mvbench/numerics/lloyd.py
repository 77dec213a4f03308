"""Lloyd's algorithm from random samples, as the programs of the anchor-based methods run it."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix, dense
from mvbench.numerics.neighbors import sq_distances


class Partition(NamedTuple):
    labels: Array
    centers: Array


def lloyd(X: Matrix, k: int, *, max_iter: int, n_init: int, rng: np.random.Generator) -> Partition:
    """Return the best of ``n_init`` starts from k distinct samples, by the sum of unsquared distances."""
    n = X.shape[0]
    best: tuple[float, Partition | None] = (np.inf, None)
    for _ in range(n_init):
        centers, labels = dense(X[rng.choice(n, k, replace=False)]), np.full(n, -1)
        for _ in range(max_iter):
            D = sq_distances(X, centers)
            last, labels = labels, D.argmin(axis=1)
            empty = np.setdiff1d(np.arange(k), labels)
            labels[np.argsort(-D.min(axis=1), kind="stable")[: len(empty)]] = empty
            members = sparse.csr_array((np.ones(n, X.dtype), (labels, np.arange(n))), (k, n))
            centers = dense(members @ X) / np.maximum(members.sum(axis=1), 1)[:, None]
            if (last == labels).all():
                break
        cost = np.sqrt(D[np.arange(n), labels]).sum()
        best = min(best, (cost, Partition(labels, centers)), key=lambda run: run[0])
    assert best[1]
    return best[1]
