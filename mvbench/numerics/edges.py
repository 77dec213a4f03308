"""A fixed set of edges, on which a graph is a plain vector of weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Sparse, row_blocks
from mvbench.numerics.simplex import project_segments


@dataclass
class Edges:
    """Entries of an n x n matrix, in row-major order."""

    n: int
    rows: Array
    columns: Array
    indptr: Array

    @classmethod
    def of(cls, graphs: Sequence[Sparse]) -> Self:
        """Return the union of the edges of some non-negative graphs."""
        union = sum(graphs[1:], graphs[0]).sorted_indices()
        n = union.shape[0]
        return cls(
            n, np.repeat(np.arange(n, dtype=np.int32), np.diff(union.indptr)), union.indices, union.indptr
        )

    def __len__(self) -> int:
        return len(self.columns)

    def find(self, rows: Array, columns: Array) -> Array:
        """Return the positions of some of the edges."""
        return np.searchsorted(self.rows * np.int64(self.n) + self.columns, rows * np.int64(self.n) + columns)

    def reverse(self) -> Array:
        """Return the position of (j, i) for each edge (i, j) of a symmetric set."""
        return (
            sparse.csr_array((np.arange(len(self)), self.columns, self.indptr), (self.n, self.n)).tocsc().data
        )

    def weights(self, W: Sparse) -> Array:
        """Return the entries of W on the edges."""
        return W[self.rows, self.columns]

    def graph(self, weights: Array) -> Sparse:
        """Return the matrix with these weights, and no stored zeros."""
        W = sparse.csr_array((weights, self.columns, self.indptr), (self.n, self.n), copy=True)
        W.eliminate_zeros()
        return W

    def project(self, weights: Array, active: Array | None = None) -> Array:
        """Project the weights of each row on the simplex. A weight of -inf becomes 0."""
        projected = np.empty(len(self))
        for rows in row_blocks(self.n, len(self) // self.n, entries=2**15):
            runs = self.indptr[rows.start : rows.stop + 1]
            part = slice(runs[0], runs[-1])
            projected[part] = project_segments(
                weights[part], runs - runs[0], None if active is None else active[part]
            )
        return projected

    def sq_distances(self, F: Array, chosen: Array | slice = slice(None)) -> Array:
        """Return the squared distance between the rows of F at the two ends of each edge, or each chosen one."""
        rows, columns = self.rows[chosen], self.columns[chosen]
        distances = np.empty(len(rows))
        for part in row_blocks(len(rows), F.shape[1], entries=2**15):
            difference = F.take(rows[part], axis=0)
            difference -= F.take(columns[part], axis=0)
            distances[part] = np.einsum("ij,ij->i", difference, difference)
        return distances
