"""Squared distances and nearest neighbours, computed in blocks of rows."""

import sys
from collections.abc import Callable
from typing import Literal

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix, Sparse, dense, row_blocks
from mvbench.numerics.line import Line
from mvbench.numerics.scaling import sq_row_norms, unit_rows
from mvbench.numerics.sparse_search import least_entries
from mvbench.numerics.views import Views, cached

Metric = Literal["euclidean", "cosine", "correlation"]

EXACT_UP_TO = 10_000
"""With more samples, the neighbours in a dense view are approximate, though still deterministic."""
_TILES_FROM = 5000
"""From so many samples, a sparse view is searched in tiles, which is as exact."""
_PROBES = 16
"""The cells that an approximate search visits for each sample."""
_CONSTANT = 1e-24
"""A sample whose variance is below this share of its squared mean is constant up to rounding error."""
_SAME_PROFILE = 1e-10
"""Standardised samples that differ by no more than this differ by rounding error."""
_SHARED_WIDTH = 32
"""Every search finds at least this many neighbours, so that one serves all the usual values of k."""


def sq_distances(X: Matrix, Y: Matrix | None = None) -> Array:
    """Return the squared Euclidean distances from the rows of X to those of Y, or of X itself."""
    other = X if Y is None else Y
    D = dense(X @ other.T)
    D *= -2
    D += sq_row_norms(X)[:, None]
    D += sq_row_norms(other)
    if Y is None:
        np.fill_diagonal(D, 0)
    return np.maximum(D, 0, out=D)


def distance_factors(X: Array) -> tuple[Array, Array]:
    """Return P and Q such that PQ' holds the squared distances between the rows of X, up to rounding error."""
    norms, ones = sq_row_norms(X), np.ones(len(X), dtype=X.dtype)
    return np.column_stack([X, ones, norms]), np.column_stack([-2 * X, norms, ones])


def smallest(costs: Array, k: int) -> Array:
    """Return the columns of the k smallest entries of each row, ascending, with ties to the lower column."""
    n, width = costs.shape
    # The k-th smallest of the minima of some groups of columns is a cheap and tight bound on the k-th entry.
    groups = min(8 * k, width)
    minima = costs[:, : width - width % groups].reshape(n, -1, groups).min(axis=1)
    kept = np.flatnonzero(costs <= np.partition(minima, k - 1, axis=1)[:, k - 1, None])
    starts = np.searchsorted(kept, width * np.arange(n + 1))
    counts = np.diff(starts)
    candidates = np.full((n, counts.max()), np.inf)
    candidates[np.arange(counts.max()) < counts[:, None]] = costs.ravel()[kept]
    order = np.argsort(candidates, axis=1, kind="stable")[:, :k]
    return kept[starts[:-1, None] + order] - width * np.arange(n)[:, None]


def nearest(view: Views, k: int, metric: Metric = "euclidean") -> tuple[Array, Array]:
    """Return the indices and squared distances, both (n, k), of each sample's nearest other samples.

    Ties go to the lower index, and k is cut to n - 1. The "cosine" distance is 1 - cos; the "correlation"
    distance is the Euclidean one after standardising each sample across its own features. Where either would
    erase the view, neighbours are found by Euclidean distance, in a unit that makes the mean of its squares 1.
    """
    indices, distances = _search(view, min(max(k, _SHARED_WIDTH), view.n_samples - 1), metric)
    return indices[:, :k], distances[:, :k]


@cached
def _search(view: Views, k: int, metric: Metric) -> tuple[Array, Array]:
    X, n = view[0], view.n_samples
    if metric != "euclidean" and erases(metric, X):
        indices, distances = _search(view, k, "euclidean")
        return indices, distances / (distances.mean() or 1)
    if sparse.issparse(X):
        indices, distances = _exact_sparse(*_sparse_factors(X, metric), k)
    elif n > EXACT_UP_TO and k < 4 * n**0.5:
        indices, distances = _approximate(_points(X, metric), k)
    else:
        P, Q = distance_factors(_points(X, metric))
        indices, distances = _exact(lambda rows: P[rows] @ Q.T, n, k)
    np.maximum(distances, 0, out=distances)
    return indices, (distances / 2) ** 2 if metric == "cosine" else distances


def erases(metric: Metric, X: Matrix) -> bool:
    """Tell whether "cosine" or "correlation" would leave little more of the samples than a sign."""
    if Line.through(X):
        return True
    if metric == "cosine":
        return False
    if X.shape[1] < 3:
        return True
    return not sparse.issparse(X) and _one_profile(X[:8]) and _one_profile(X)  # a few rows usually settle it


def _one_profile(X: Array) -> bool:
    """Tell whether every row is a multiple of one row plus a constant."""
    Z = standardized_rows(X)
    profile = Z[sq_row_norms(Z).argmax()]
    return bool(np.abs(Z - np.outer(np.sign(Z @ profile), profile)).max() <= _SAME_PROFILE)


def _exact(block: Callable[[slice], Array], n: int, k: int) -> tuple[Array, Array]:
    indices, distances = np.empty((n, k), dtype=np.intp), np.empty((n, k))
    for rows in row_blocks(n, n):
        D = block(rows)
        np.fill_diagonal(D[:, rows], np.inf)
        indices[rows] = smallest(D, k)
        distances[rows] = np.take_along_axis(D, indices[rows], axis=1)
    return indices, distances


def _exact_sparse(X: Sparse, P: Array, Q: Array, k: int) -> tuple[Array, Array]:
    if len(P) >= _TILES_FROM:
        return least_entries(X, P, Q, k)
    transposed = sparse.csr_array(-2 * X.T)
    return _exact(lambda rows: dense(X[rows] @ transposed) + P[rows] @ Q.T, len(P), k)


def _approximate(X: Array, k: int) -> tuple[Array, Array]:
    """Return the indices and squared distances, both (n, k), of other rows that are near each row of X.

    This is an inverted file: each row is compared with the members of the nearest of about sqrt(n)/2 cells. All
    the rows that probe a cell meet it in one matrix product, which beats searching for one row at a time.
    """
    import faiss

    # On macOS, Faiss and scikit-learn each bring an OpenMP, and two thread pools crash.
    if sys.platform == "darwin":
        faiss.omp_set_num_threads(1)
    n, d = X.shape
    scale = max(X.max(), -X.min()) or 1
    X = np.multiply(X, 1 / scale, dtype=float).astype(np.float32)
    cells = faiss.Kmeans(d, max(int(n**0.5 / 2), _PROBES), niter=8, max_points_per_centroid=64, seed=0)
    cells.train(X)
    probes = cells.index.search(X, _PROBES)[1]
    found = faiss.ResultHeap(n, k + 1)
    for cell, centre in enumerate(np.asarray(cells.centroids)):
        members, visitors = np.flatnonzero(probes[:, 0] == cell), np.flatnonzero(probes == cell) // _PROBES
        if len(members) == 0:
            continue
        # Measuring from the cell's centre keeps small distances accurate in single precision.
        Q = distance_factors(X[members] - centre)[1]
        for rows in row_blocks(len(visitors), len(members)):
            found.add_result_subset(
                visitors[rows], distance_factors(X[visitors[rows]] - centre)[0] @ Q.T, members
            )
    found.finalize()
    distances, indices = found.D, found.I
    if (short := indices[:, -1] < 0).any():  # their cells hold too few samples
        distances[short], indices[short] = faiss.knn(X[short], X, k + 1)
    others = indices != np.arange(n)[:, None]
    others[others.all(axis=1), -1] = False
    return indices[others].reshape(n, k), distances[others].reshape(n, k).astype(float) * scale**2


def _inverse_deviations(X: Matrix, mean: Array, sq_deviations: Array) -> Array:
    """Return each sample's reciprocal standard deviation, or 0 if the sample is constant."""
    d = X.shape[1]
    varies = sq_deviations > _CONSTANT * d * mean**2
    return np.sqrt(np.divide(d - 1, sq_deviations, out=np.zeros(len(mean)), where=varies))


def sparse_row_scales(X: Sparse) -> tuple[Array, Array]:
    """Return the mean and the factor of each row that `standardized_rows` would use."""
    mean = X.sum(axis=1) / X.shape[1]
    return mean, _inverse_deviations(X, mean, sq_row_norms(X) - X.shape[1] * mean**2)


def standardized_rows(X: Array) -> Array:
    """Return each row's z-scores across its own features."""
    mean = X.mean(axis=1)
    X = X - mean[:, None]
    X *= _inverse_deviations(X, mean, sq_row_norms(X))[:, None]
    return X


def _points(X: Array, metric: Metric) -> Array:
    """Return points whose Euclidean distances give the metric."""
    if metric == "cosine":  # the extra feature makes an all-zero sample orthogonal to the others
        X = np.column_stack([unit_rows(X), ~X.any(axis=1)])
    elif metric == "correlation":
        X = standardized_rows(X)
    # Moving the origin into the data avoids cancellation; a median keeps whole numbers, and so ties, exact.
    sample = np.sort(X[:: len(X) // 32 + 1], axis=0)
    return X - sample[len(sample) // 2]


def _sparse_factors(X: Matrix, metric: Metric) -> tuple[Sparse, Array, Array]:
    """Return Z, P and Q such that PQ' - 2ZZ' holds the squared distances between the `_points`, which are dense."""
    n, d = X.shape
    offset, weight = np.zeros(n), 0
    if metric == "cosine":
        X, offset, weight = unit_rows(X), 1.0 * (sq_row_norms(X) == 0), 1
    elif metric == "correlation":
        mean, scale = sparse_row_scales(X)
        X, offset, weight = sparse.diags_array(scale) @ X, mean * scale, -d
    # The points' inner products are XX' + weight * outer(offset, offset).
    norms, ones = np.ones(n) if metric == "cosine" else sq_row_norms(X) + weight * offset**2, np.ones(n)
    P, Q = np.column_stack([offset, ones, norms]), np.column_stack([-2 * weight * offset, norms, ones])
    return sparse.csr_array(X), P, Q
