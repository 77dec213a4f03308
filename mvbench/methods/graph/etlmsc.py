"""ETLMSC, as its authors' program has it: split the views' transition matrices T_v = Z_v + E_v by ADMM, to minimise

    |Z|_tnn + lambda sum_j |column j of all E_v, stacked|,

where the tensor nuclear norm takes a Fourier transform along the rows or columns of the Z_v. The sum S of the Z_v
is clustered as a Markov chain.

The step for E scales whole columns, which commutes with a transform along the row index. So that variant never
leaves the Fourier domain, and a round costs O(m^2 n^2). The other one transforms twice a round.

Departures: the samples are shuffled first, because the transform smooths over neighbouring samples, which in a
file sorted by class reveals the labels. An S of rank below c is refused, where the program clusters rounding
errors. A stationary probability counts by its magnitude, where a negative one makes the program's result complex.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from mvbench.arrays import Array
from mvbench.errors import InputError
from mvbench.methods.base import Info, Positive, Solution
from mvbench.methods.graph._base import GraphClusterer
from mvbench.methods.graph._tensor import clip_singular_values, from_spectrum, scales, to_spectrum
from mvbench.numerics.eigen import bottom_eigenpairs, top_eigenpairs
from mvbench.numerics.kernels import gaussian_kernel
from mvbench.numerics.precision import is_definite
from mvbench.numerics.proximal import shrinkage
from mvbench.numerics.scaling import Scaling, unit_rows
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views

Axis = Literal["row", "column"]

FIRST_MU, LAST_MU = 0.01, 1e11
"""The penalty doubles from the one up to the other."""
MAX_ROUNDS, TOL = 200, 1e-6
"""The program's limits on the rounds, and on each entry of T - Z - E and of the changes in Z and E."""
SINGLE_FROM = 500
"""From so many samples the rounds run in single precision, if that resolves the data's c-th singular value."""
NOISE, RESOLVED = 100, 10_000
"""In rounding errors: a transition matrix's singular value is a zero below the one, and safe above the other."""
COLUMNS = 64
"""Columns that are transformed together, so that they stay in the CPU's cache."""
ENTRIES = 2**18
"""The entries of the frequencies that are updated together, for the same reason."""
POWER_STEPS, POWER_TOL = 1000, 1e-12
"""The limits on the search for the stationary distribution: steps, and the change of its sum of 1."""
LEAST_PROBABILITY = 1e-8
"""The floor of a stationary probability, as a share of the largest, so that no division amplifies rounding errors."""


class Iterate(NamedTuple):
    """One round's state. E and Y / mu are both F with scaled columns, so F is the only large array."""

    F: Array
    e: Array
    """E = e F."""
    y: Array
    """Y / mu = y F, for the next round's mu."""


class Splitting:
    """The ADMM on the transition matrices of some kernels, with the samples in a given order."""

    def __init__(
        self, kernels: Sequence[Array], order: Array, *, lambda_e: float, axis: Axis, dtype: type
    ) -> None:
        self.n = n = len(order)
        self.lambda_e, self.mu, self.in_fourier = lambda_e, FIRST_MU, axis == "row"
        self.thresholds = scales(n)
        self.thresholds[-1] *= 1 + n % 2  # for odd n the program shrinks the highest frequency twice

        shape = (n // 2 + 1, 2 * len(kernels), n) if self.in_fourier else (n, len(kernels), n)
        self.T: Array = np.empty(shape, dtype)
        degrees = np.column_stack([K.sum(axis=1) for K in kernels])[:, :, None]
        for columns in self._columns():
            # K is symmetric, and its rows are faster to fetch than its columns.
            block: Array = np.stack([K[order[columns]].T for K in kernels], axis=1, dtype=dtype)
            block = (block / degrees.astype(dtype))[order]
            self.T[..., columns] = to_spectrum(block) if self.in_fourier else block
        zeros: Array = np.zeros(n, dtype)
        self.iterates = [Iterate(self.T, zeros, zeros)] * 3  # Z = E = Y = 0

    def step(self) -> float:
        """Do one round, and return the objective."""
        del self.iterates[0]
        last, F = self.iterates[-1], np.empty_like(self.T)
        nuclear, squares = 0.0, np.zeros(self.n)
        size = max(ENTRIES // F[0].size, 1) if self.in_fourier else self.n
        for part in (slice(first, first + size) for first in range(0, len(F), size)):
            # Z = A with its singular values lowered by 1 / mu, where A = T - E + Y / mu
            A = (last.y - last.e) * last.F[part]
            A += self.T[part]
            removed, norm = self._removed(A, self.thresholds[part])
            # F = T - Z + Y / mu = (A - Z) + E
            np.add(removed, np.multiply(last.e, last.F[part], out=A), out=F[part])
            nuclear, squares = nuclear + norm, squares + np.einsum("ivj,ivj->j", F[part], F[part])
        # E = F with each column shortened by lambda / mu
        lengths = np.sqrt(squares)
        e = shrinkage(lengths, self.lambda_e / self.mu)
        # Y = Y + mu (T - Z - E) = mu (F - E)
        previous, self.mu = self.mu, min(2 * self.mu, LAST_MU)
        self.iterates.append(Iterate(F, e.astype(F.dtype), ((1 - e) * previous / self.mu).astype(F.dtype)))
        return nuclear + self.lambda_e * float(e @ lengths)

    def changes(self) -> Iterator[float]:
        """Yield the largest magnitude in T - Z - E and in the last changes of Z and E, by blocks of columns."""
        for columns in self._columns():
            Z, Z_before = self._low_rank(columns, -1), self._low_rank(columns, -2)
            E_before, E = (e[columns] * F[..., columns] for F, e, _ in self.iterates[1:])
            for change in (self.T[..., columns] - Z - E, Z - Z_before, E - E_before):
                yield float(np.abs(self._entries(change)).max())

    def graph(self) -> Array:
        """Return S, the sum of the Z_v, in double precision."""
        S = np.empty((self.n, self.n))
        for columns in self._columns():
            S[:, columns] = self._entries(self._low_rank(columns, -1)).sum(axis=1)
        return S

    def _removed(self, A: Array, thresholds: Array) -> tuple[Array, float]:
        """Return A - Z, and the norm of Z."""
        spectrum = A if self.in_fourier else to_spectrum(A.T)
        removed, norms = clip_singular_values(spectrum, thresholds / self.mu)
        return removed if self.in_fourier else from_spectrum(removed, self.n).T, float(thresholds @ norms)

    def _low_rank(self, columns: slice, index: int) -> Array:
        """Return columns of an iterate's Z = T + Y / mu - F, where Y is from the round before."""
        before, F = self.iterates[index - 1], self.iterates[index].F
        return self.T[..., columns] - F[..., columns] + before.y[columns] * before.F[..., columns]

    def _entries(self, A: Array) -> Array:
        return from_spectrum(A, self.n) if self.in_fourier else A

    def _columns(self) -> Iterator[slice]:
        return (slice(first, first + COLUMNS) for first in range(0, self.n, COLUMNS))


def solve(splitting: Splitting) -> tuple[Array, Trace]:
    """Return S and the objective's history."""
    trace = Trace()
    for _ in range(MAX_ROUNDS):
        if trace.record(splitting.step(), converged=all(change < TOL for change in splitting.changes())):
            break
    return splitting.graph(), trace


def stationary(S: Array) -> Array:
    """Return the leading eigenvector of S' by the power method, scaled to sum to 1."""
    pi = np.full(len(S), 1 / len(S))
    for _ in range(POWER_STEPS):
        previous, pi = pi, pi @ S
        pi /= pi.sum()
        if np.abs(pi - previous).sum() < POWER_TOL:
            break
    return pi


def markov_embedding(S: Array, c: int) -> Array:
    """Return the c eigenvectors of largest |eigenvalue| of the symmetric part of diag(pi)^1/2 S diag(pi)^-1/2."""
    pi = np.abs(stationary(S))
    roots = np.sqrt(np.maximum(pi, LEAST_PROBABILITY * pi.max()))
    M = S / roots
    M *= roots[:, None]
    M = M + M.T
    values, U = top_eigenpairs(M, c)
    shifted = M.copy()
    shifted.flat[:: len(M) + 1] += values[-1]
    if c < len(M) and not is_definite(shifted):  # a negative eigenvalue outweighs one of those
        lowest, V = bottom_eigenpairs(M, min(c, len(M) - c))
        values, U = np.append(values, lowest), np.hstack([U, V])
    return unit_rows(U[:, np.argsort(-np.abs(values), kind="stable")[:c]])


def default_lambda(views: Views) -> float:
    """Return the root mean square length of the columns of Y at Z = T. If none is longer than lambda, E is 0."""
    return float(np.sqrt(len(views) / views.n_samples))


def singular_value(matrices: Sequence[Array], c: int, *, of_transitions: bool) -> float:
    """Estimate the c-th singular value of the mean of some matrices, or of their transition matrices.

    A product with a few random vectors has the matrix's rank, and about its leading singular values.
    """
    G = np.random.default_rng(0).standard_normal((len(matrices[0]), 2 * c + 8)) / np.sqrt(2 * c + 8)
    image = np.mean(
        [A @ G / (A.sum(axis=1, keepdims=True) if of_transitions else 1) for A in matrices], axis=0
    )
    return float(np.linalg.svd(image, compute_uv=False)[c - 1])


@dataclass(repr=False, eq=False, kw_only=True)
class ETLMSC(GraphClusterer):
    """Essential tensor learning: spectral clustering on the low-rank part of the views' transition matrices.

    Parameters
    ----------
    lambda_e : float or None
        The cost of the errors E. By default sqrt(n_views / n_samples), above which E soon vanishes.
    axis : {"row", "column"}
        The index of the transition matrices along which the Fourier transform runs.

    Attributes
    ----------
    affinity_ : ndarray of shape (n_samples, n_samples)
        S, in the order of the input. It is not symmetric, and may have negative entries.
    lambda_e_ : float
        The cost that was used.

    References
    ----------
    Wu, Lin and Zha, "Essential tensor learning for multi-view spectral clustering", IEEE TIP 2019.
    """

    info = Info(
        label="ETLMSC",
        source="Wu, Lin and Zha, IEEE TIP 2019",
        grid={"lambda_e": (0.02, 0.04, 0.06, 0.08, 0.1, 0.15, 0.2, 0.4)},
        dense_arrays=2,
        dense_arrays_per_view=3.1,
        note="ETLMSC runs on shuffled samples; on files sorted by class, its program gains from the order.",
    )

    scaling: Scaling = "none"
    lambda_e: Positive | None = None
    axis: Axis = "row"

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        # Along the columns, whole tensors are transformed at once.
        return super()._dense_arrays(n_samples, dims) + 3 * len(dims) * (self.axis == "column")

    def _centers_sparse_views(self) -> bool:
        return True  # only distances count

    def _solve(self, views: Views) -> Solution:
        n, m, c = views.n_samples, len(views), self.n_clusters
        kernels = [gaussian_kernel(view) for view in views.each()]
        dtype = self._precision(kernels)
        self.lambda_e_ = self.lambda_e or default_lambda(views)
        order = np.random.default_rng(self.random_state).permutation(n)
        S, trace = solve(Splitting(kernels, order, lambda_e=self.lambda_e_, axis=self.axis, dtype=dtype))
        if singular_value([S], c, of_transitions=False) < m * NOISE * np.finfo(dtype).eps:
            raise InputError(
                f"ETLMSC with lambda_e={self.lambda_e_:.3g} left a graph of rank below {c}, the number of clusters, "
                f"whose eigenvectors would be rounding noise; raise lambda_e "
                f"(its default here is {default_lambda(views):.2g})"
            )
        places = np.argsort(order)
        self.affinity_ = S = S[np.ix_(places, places)]
        return Solution(embedding=markov_embedding(S, c), n_init=1, trace=trace)

    def _precision(self, kernels: Sequence[Array]) -> type:
        """Return the type to work in, or refuse kernels that no precision resolves."""
        least = singular_value(kernels, self.n_clusters, of_transitions=True)
        if least < NOISE * np.finfo(float).eps:
            raise InputError(
                f"the views' kernels have rank below {self.n_clusters}, the number of clusters, as too few samples "
                "or features differ; ask ETLMSC for fewer clusters"
            )
        is_large = max(len(kernels[0]), self.stands_for) >= SINGLE_FROM
        return np.float32 if is_large and least > RESOLVED * np.finfo(np.float32).eps else np.float64
