"""The exact nearest neighbours of many sparse rows. Each pair is measured once, in tiles of the distance matrix.

A feature that the share p of the samples have costs a sparse product p^2 n^2 slow operations, and a dense one
n^2 fast ones. In text a hundred frequent words cause nearly all the sparse work, so they are multiplied as dense.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.linalg.blas import dgemm

from mvbench.arrays import Array, Sparse
from mvbench.numerics.ties import BITS, rounded

_FREQUENT = 0.125
"""The share p at which both cost the same."""
_TILE, _STRIP = 2048, 64
"""The side of a tile, and the rows of it that are computed together, so that they stay in the CPU's cache."""

Entries = tuple[Array, Array, Array]
"""Samples, other samples, and the distances between them."""


def least_entries(X: Sparse, P: Array, Q: Array, k: int) -> tuple[Array, Array]:
    """Return the columns and values, both (n, k), of the least entries in each row of the symmetric PQ' - 2XX'.

    The diagonal is left out. The values ascend, and ties go to the lower column.
    """
    n = X.shape[0]
    counts = np.bincount(X.indices, minlength=X.shape[1])
    frequent = counts > _FREQUENT * n
    head, tail = X[:, np.flatnonzero(frequent)].toarray(), X[:, np.flatnonzero(~frequent & (counts > 0))]
    if tail.nnz < 2**31:  # short indices leave less to copy
        tail.indices, tail.indptr = sparse.safely_cast_index_arrays(tail)
    P, Q = np.hstack([head, P]), np.hstack([-2 * head, Q])
    indices, distances = np.zeros((n, k), dtype=np.intp), np.full((n, k), np.inf)
    # In this order each sample meets the others by ascending index, so a tie never displaces a neighbour.
    panels = _panels(n)
    for j, columns in enumerate(panels):
        postings = sparse.csr_array(-2 * tail[columns].T)
        for rows in panels[: j + 1]:
            found, bound = [], distances[:, -1] * (1 - 2.0 ** -(BITS + 2))
            for first in range(rows.start, rows.stop, _STRIP):
                strip = slice(first, min(first + _STRIP, rows.stop))
                D = _product(tail[strip], postings)
                D = dgemm(1, Q[columns].T, P[strip].T, 1, D.T, trans_a=True, overwrite_c=True).T
                if rows == columns:
                    np.fill_diagonal(D[:, first - rows.start :], np.inf)
                else:
                    row, column, values = _below(D, bound[columns], first, columns.start)
                    found.append((column, row, values))
                found.append(_below(D, bound[strip, None], first, columns.start))
            _merge(indices, distances, found)
    return indices, distances


def _panels(n: int) -> list[slice]:
    """Cut the samples into runs. The first are short and double, as nearly all their entries become neighbours."""
    edges = [0]
    while edges[-1] < n:
        edges.append(min(edges[-1] + min(max(edges[-1], _STRIP), _TILE), n))
    return [slice(*pair) for pair in pairwise(edges)]


def _product(A: Sparse, B: Sparse) -> Array:
    """Return AB as an array. Adding up rows of B in place is three times as fast as a sparse product."""
    terms = B[A.indices]
    terms.data *= np.repeat(A.data, np.diff(terms.indptr))
    shape = A.shape[0], B.shape[1]
    return sparse.csr_array((terms.data, terms.indices, terms.indptr[A.indptr]), shape).toarray()


def _below(D: Array, bound: Array, first_row: int, first_column: int) -> Entries:
    """Return the entries of a strip that are below a bound."""
    flat = np.flatnonzero(bound > D)
    rows, columns = np.divmod(flat, D.shape[1])
    return rows + first_row, columns + first_column, D.take(flat)


def _merge(indices: Array, distances: Array, found: list[Entries]) -> None:
    """Update the lists of neighbours in place. Of equal distances the earlier stays."""
    samples, others, values = map(np.concatenate, zip(*found))
    values = rounded(np.maximum(values, 0))
    order = np.argsort(samples, kind="stable")
    changed, counts = np.unique(samples[order], return_counts=True)
    filled = np.arange(counts.max(initial=0)) < counts[:, None]
    new_indices, new_distances = np.zeros(filled.shape, dtype=np.intp), np.full(filled.shape, np.inf)
    new_indices[filled], new_distances[filled] = others[order], values[order]
    merged = np.hstack([distances[changed], new_distances])
    best = np.argsort(merged, axis=1, kind="stable")[:, : indices.shape[1]]
    indices[changed] = np.take_along_axis(np.hstack([indices[changed], new_indices]), best, axis=1)
    distances[changed] = np.take_along_axis(merged, best, axis=1)
