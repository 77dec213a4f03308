"""CGD, as its authors' program has it: diffuse one affinity A through all views' normalised graphs S_v.

    minimise  sum_v b_v h_v + mu |A - I|^2 + (lambda / 2) |b|^2,   h_v = |A|^2 - <A, S_v A S_v>,

with b on the simplex. A round takes ten steps A <- T(A) + mu / (1 + mu) I, where
T(A) = sum_v b_v S_v A S_v / (1 + mu), and then finds the best b. The schedule is part of the method: on
large data b is still moving after the last round. A is dense, and in single precision as in the program.

Ten steps add (1 + T + ... + T^9)(R) to A, where R is the change that the first one makes. That polynomial is
replaced by the lowest Chebyshev truncation that keeps the error in A below `ACCURACY`, which leaves little
to do once R is small. One application of T costs O(m k n^2).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial
from pydantic import Field
from scipy import sparse

from mvbench.arrays import Array, Sparse, row_blocks
from mvbench.methods.base import Count, Info, Positive, Solution
from mvbench.methods.graph._base import GraphClusterer
from mvbench.methods.graph._sandwich import Sandwich, mirror
from mvbench.numerics.eigen import bottom_eigenpairs
from mvbench.numerics.graphs import from_neighbors, normalized, symmetrize
from mvbench.numerics.neighbors import nearest, sq_distances
from mvbench.numerics.simplex import project_simplex
from mvbench.numerics.spectral import normalized_eigenpairs
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views, cached

STEPS = 10
ACCURACY = 1e-6
"""The bound on a round's truncation error, relative to A in the Frobenius norm."""


def diffuse(
    graphs: Sequence[Sparse], *, mu: float, lambda_w: float, rounds: int
) -> tuple[Array, Array, Trace]:
    """Return A, b and the objective's history, given symmetric graphs with eigenvalues of at most 1."""
    n, rho, trace = graphs[0].shape[0], 1 / (1 + mu), Trace()
    lowest = min(0, *(bottom_eigenpairs(S, 1)[0][0] for S in graphs))
    series = Polynomial(np.ones(STEPS)).convert(domain=(rho * lowest, rho), kind=Chebyshev)  # T's spectrum
    graphs = [S.astype(np.float32) for S in graphs]
    sandwiches = [Sandwich(S) for S in graphs]

    A, b = np.eye(n, dtype=np.float32), np.full(len(graphs), 1 / len(graphs))
    SAS = np.zeros((len(graphs), n, n), dtype=np.float32)
    for S, product in zip(graphs, SAS):
        (S @ S).toarray(out=product)
    for _ in range(rounds):
        # Ten times: A = sum_v b_v S_v A S_v / (1 + mu) + mu / (1 + mu) I
        A += _ten_steps(A, SAS, (rho * b).astype(np.float32), 1 - rho, sandwiches, series)
        # h_v = |A|^2 - <A, S_v A S_v>
        _refresh(SAS, A, sandwiches)
        size = _dot(A, A)
        h = size - np.array([_dot(A, product) for product in SAS])
        # b = project_simplex(-h / lambda)
        b = project_simplex(-h / lambda_w)

        objective = b @ h + mu * (size - 2 * A.trace(dtype=float) + n) + lambda_w / 2 * b @ b
        trace.record(objective, converged=True)
    return np.maximum(A, 0, dtype=float), b, trace


def _ten_steps(
    A: Array, SAS: Array, weights: Array, shift: float, sandwiches: list[Sandwich], series: Chebyshev
) -> Array:
    """Return what ten steps A <- sum_v weight_v S_v A S_v + shift I add to A, given the products S_v A S_v."""
    R = np.tensordot(weights, SAS, axes=1) - A
    R.flat[:: len(A) + 1] += shift
    *lower, leading = _truncated(series, np.sqrt(_dot(R, R) / _dot(A, A)))
    change = leading * R
    for coefficient in reversed(lower):  # Horner's rule
        previous, change = change, coefficient * R
        for weight, sandwich in zip(weights, sandwiches):
            if weight:
                sandwich.add(previous, change, weight)
        mirror(change)
    return change


def _refresh(SAS: Array, A: Array, sandwiches: list[Sandwich]) -> None:
    """Overwrite SAS (m, n, n) with the products S_v A S_v."""
    SAS.fill(0)
    for sandwich, product in zip(sandwiches, SAS):
        sandwich.add(A, product, np.float32(1))
        mirror(product)


def _truncated(series: Chebyshev, size: float) -> Array:
    """Return the shortest truncation within `ACCURACY` as a power series, for an argument of this relative size."""
    errors = size * np.cumsum(np.abs(series.coef[::-1]))
    kept = series.truncate(max(int(np.sum(errors > ACCURACY)), 1))
    return kept.convert(kind=Polynomial).coef.astype(np.float32)


def _dot(A: Array, B: Array) -> float:
    """Sum over the rows in double precision, as b depends on small differences between these products."""
    return float(np.vecdot(A, B).sum(dtype=float))


@cached
def _graph(view: Views, k: int, sigma: float) -> Sparse:
    """Return S_v. The program squares the squared distances again, and counts a sample among its k."""
    X, n = view[0], view.n_samples
    largest = max(sq_distances(X[rows], X[rows.start :]).max() for rows in row_blocks(n, n))
    indices, d = nearest(view, k - 1)
    W = symmetrize(from_neighbors(indices, np.exp(-((d / (largest or 1) / sigma) ** 2))))
    return normalized(W + sparse.eye_array(n))


@dataclass(repr=False, eq=False, kw_only=True)
class CGD(GraphClusterer):
    """Cross-view graph diffusion: one affinity, spread along the neighbour graphs of all views.

    Parameters
    ----------
    n_neighbors : int
        Entries in each row of a view's graph, the sample itself among them; at least 2.
    sigma : float
        The width of the graphs' weights, as a share of the largest squared distance.
    mu : float
        Holds the affinity to the identity. The smaller it is, the further similarity spreads.
    lambda_w : float
        Evens out the views' weights.
    n_rounds : int
        Rounds of ten diffusion steps and one update of the weights.

    Attributes
    ----------
    affinity_ : ndarray of shape (n_samples, n_samples)
    view_weights_ : ndarray of shape (n_views,)

    References
    ----------
    Tang, Liu, Zhu, Zhu, Luo, Wang and Gao, "CGD: multi-view clustering via cross-view graph diffusion", AAAI
    2020.
    """

    info = Info(
        label="CGD",
        source="Tang, Liu, Zhu, Zhu, Luo, Wang and Gao, AAAI 2020",
        seeded=False,
        dense_arrays=4,
        dense_arrays_per_view=0.5,
    )

    n_neighbors: Annotated[Count, Field(ge=2)] = 16
    sigma: Positive = 0.5
    mu: Positive = 0.3
    lambda_w: Positive = 19.0
    n_rounds: Count = 10

    def _solve(self, views: Views) -> Solution:
        graphs = [_graph(view, self.n_neighbors, self.sigma) for view in views.each()]
        A, self.view_weights_, trace = diffuse(
            graphs, mu=self.mu, lambda_w=self.lambda_w, rounds=self.n_rounds
        )
        self.affinity_ = A
        _, U = normalized_eigenpairs(A, self.n_clusters)
        return Solution(embedding=U / np.sqrt(A.sum(axis=1, keepdims=True)), n_init=20, trace=trace)
