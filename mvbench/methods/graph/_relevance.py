"""MVCTM's first step. With A = I - N the normalised graph of a view, each row z of Z minimises

    z'(N + rho I)z - 2 b'z  on the simplex,  where b is that row of alpha I + pull S,

so it is the fixed point of z <- project((Az + b) / (1 + rho)). That map is a contraction, as |A| = 1.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Sparse, row_blocks
from mvbench.numerics.edges import Edges
from mvbench.numerics.eigen import bottom_eigenpairs
from mvbench.numerics.graphs import normalized
from mvbench.numerics.simplex import project_columns

TOLERANCE = 5e-7
"""The iteration ends once no entry moves by more. Single precision resolves little less."""
MAX_STEPS = 2000
BLOCK = 64
"""Full rows that are solved together, so that they fit the CPU's cache."""


@dataclass
class NeighborRelevance:
    """Row i lives on the neighbours of i, and all rows are solved as one vector on the edges.

    As i is not among them, alpha I has no part in b.
    """

    G: Sparse
    edges: Edges
    triangles: Sparse
    """Multiplies the vector of all rows z by A: see `_triangles`."""

    @classmethod
    def of(cls, G: Sparse) -> Self:
        edges = Edges.of([G])
        return cls(G, edges, _triangles(edges, edges.weights(normalized(G))))

    def solve(self, b: Array, rho: float, z: Array) -> tuple[Array, float]:
        """Return all rows z from a start, and the sum of z'Az over them."""
        for _ in range(MAX_STEPS):
            Az = self.triangles @ z
            previous, z = z, self.edges.project((Az + b) / (1 + rho), z > 0)
            if np.abs(z - previous).max() < TOLERANCE:
                break
        return z, z @ Az


def _triangles(edges: Edges, A: Array) -> Sparse:
    """Return the matrix that has A_jl where edge (i, j) meets edge (i, l): the blocks of A, one for each row."""
    # Each edge (j, l) is kept once, from the end of lower degree, so a hub's many edges are never listed.
    rank = np.argsort(np.argsort(np.diff(edges.indptr), kind="stable"))
    directed = edges.graph(A * (rank[edges.rows] < rank[edges.columns]))
    blocks = list(row_blocks(edges.n, edges.n))
    table, parts = np.zeros(blocks[0].stop * edges.n, dtype=np.int32), []
    for rows in blocks:
        first, last = edges.indptr[[rows.start, rows.stop]]
        offsets, columns = (edges.rows[first:last] - rows.start) * edges.n, edges.columns[first:last]
        table[offsets + columns] = np.arange(first, last) + 1
        paths = directed[columns]
        closing = table.take(np.repeat(offsets, np.diff(paths.indptr)) + paths.indices)
        kept = np.flatnonzero(closing != 0)
        indptr = np.searchsorted(kept, paths.indptr).astype(np.int32)
        parts.append(
            sparse.csr_array((paths.data[kept], closing[kept] - 1, indptr), (last - first, len(edges)))
        )
        table[offsets + columns] = 0
    half = sparse.vstack(parts, format="csr")
    return half + half.T


@dataclass
class FullRelevance:
    """Rows live on all samples, and are solved by Nesterov's accelerated method.

    They are taken in blocks and in single precision, which is enough for the tolerance.
    """

    G: Sparse
    A: Sparse
    shift: float
    """Minus the least eigenvalue of A."""

    @classmethod
    def of(cls, G: Sparse) -> Self:
        A = normalized(G)
        return cls(G, A, -bottom_eigenpairs(A, 1)[0][0])

    def solve(self, S: Sparse, alpha: float, pull: float, rho: float, start: Sparse) -> tuple[Sparse, float]:
        """Return Z, and the sum of z'Az over its rows."""
        n = S.shape[0]
        L = 1 + rho + self.shift  # the eigenvalues of N + rho I lie between rho and L
        momentum = float((L**0.5 - rho**0.5) / (L**0.5 + rho**0.5))
        M = ((self.A + self.shift * sparse.eye_array(n)) / L).tocsr().astype(np.float32)
        parts, zAz, B = [], 0.0, (alpha * sparse.eye_array(n, format="csr") + pull * S) / L
        for first in range(0, n, BLOCK):
            b, Z = (X[first : first + BLOCK].astype(np.float32).T.toarray(order="C") for X in (B, start))
            Y = Z
            for _ in range(MAX_STEPS):
                MY = M @ Y
                previous, Z = Z, project_columns(MY + b, Z > 0)
                if np.abs(Z - Y).max() < TOLERANCE:
                    break
                Y = Z + momentum * (Z - previous)
            zAz += float(L * np.vdot(Z, MY) - self.shift * np.vdot(Z, Z))
            parts.append(sparse.csr_array(Z.T))
        Z = sparse.vstack(parts, format="csr", dtype=float)
        Z.data /= np.repeat(Z.sum(axis=1), np.diff(Z.indptr))
        return Z, zAz
