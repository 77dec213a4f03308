"""What SSC and ECMSC share. Both iterate, independently for each column of Z,

    Z <- soft_Omega(scale Z + B u),   with the diagonal held at zero,

where the rows of B (n, r) stand for the samples, and all else needs only the r numbers B^T z per column.

On a CPU, similar samples are solved together in blocks that fit the cache. Most rows of such a block are zero,
and stay so for a while: entry i of B u moves by at most ||B_i|| ||change of u||. A row is computed only once
that bound has used up its distance from the threshold, so skipping the others changes no result.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, dense
from mvbench.errors import InputError
from mvbench.numerics.constants import EPS
from mvbench.numerics.device import Tensor, namespace, row_major, to_device, to_numpy, zeros
from mvbench.numerics.svd import view_svd
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views, cached

SPARSE_FROM, SPARSE_BELOW = 100, 0.08
"""A sparse product pays from this many columns of B on, and below this share of non-zero entries."""
MOSTLY = 0.8
"""Above this share of the rows, it is cheaper to take them all than to pick them out."""
UNCACHED = 2**21
"""A B with more entries is read from memory for each block, so blocks are then three times as large."""
GROUPING_AXES = 32
"""Samples are put into blocks by this many leading singular vectors. The blocks affect only the speed."""
EVERY = slice(None)


@cached
def least_coherence(view: Views) -> float:
    """Return min_j max_{i != j} |x_i . x_j|, over the samples that are not orthogonal to all others."""
    G = np.abs(dense(view[0] @ view[0].T))
    noise = len(G) * EPS * G.max()
    np.fill_diagonal(G, 0)
    nearest = G.max(axis=0)
    if nearest.max() <= noise:
        raise InputError(
            "in one view no two samples have a feature in common, so none can represent another; leave it out"
        )
    return float(nearest[nearest > noise].min())


@cached
def column_groups(view: Views, device: str, size: int) -> list[Tensor]:
    """Return the samples of each block, of about a size on a CPU. A GPU takes all at once."""
    samples = np.arange(view.n_samples)
    if device.startswith("cuda"):
        return [to_device(samples, device)]
    s, Vt = view_svd(view, device)
    points = to_numpy(s[:GROUPING_AXES, None] * Vt[:GROUPING_AXES]).T
    if math.prod(Vt.shape) > UNCACHED:
        size *= 3
    return [to_device(group, device) for group in _split(points, samples, math.ceil(len(points) / size))]


def _split(points: Array, members: Array, parts: int) -> list[Array]:
    """Cut a set into equal parts, again and again across its principal axis."""
    if parts == 1:
        return [members]
    centered = points[members] - points[members].mean(axis=0)
    members = members[np.argsort(centered @ np.linalg.eigh(centered.T @ centered)[1][:, -1])]
    half = parts // 2
    cut = len(members) * half // parts
    return _split(points, members[:cut], half) + _split(points, members[cut:], parts - half)


class Rows(NamedTuple):
    """A matrix that is zero outside some rows."""

    index: Tensor
    values: Tensor


class Block:
    """Some columns of Z, and their iteration. A subclass supplies `step`.

    Parameters
    ----------
    columns : array of shape (b,)
    Omega : array of shape (n, b)
        The thresholds. The block takes this array over.
    """

    def __init__(self, columns: Tensor, Omega: Tensor) -> None:
        self.xp = xp = namespace(Omega)
        self.columns, self.Omega = columns, Omega
        self.diagonal = columns, xp.arange(len(columns), device=Omega.device)
        Omega[self.diagonal] = math.inf
        self.Z = Rows(columns[:0], Omega[:0])
        self.n_iter = 0

    def step(self, tol: float | None) -> tuple[float, bool]:
        """Do one iteration. Return ||X - X Z||_F^2 for these columns, and whether they are within tol, if any."""
        raise NotImplementedError


class Screen:
    """Thresholds the columns of a block, in the rows that may cross their thresholds Omega (n, b).

    ``lengths`` (n,) bounds how far each row of B u moves when u moves by 1, in whichever norm the caller has.
    """

    def __init__(self, B: Tensor, Omega: Tensor, lengths: Tensor) -> None:
        self.xp = xp = namespace(B)
        self.B, self.Omega, self.lengths = B, Omega, lengths
        self.slack = xp.min(Omega, axis=1)  # how far each row of B u is, at least, from its thresholds
        self.held = self.slack < 0  # the rows that Z stores

    def threshold(self, Z: Rows, u: Tensor, moves: Tensor, scale: float = 1) -> Rows:
        """Return the next Z, given how far each column of u has moved since the last."""
        xp = self.xp
        self.slack -= self.lengths * xp.max(moves)
        due, rows = self._widen((self.slack <= 0) | self.held)
        S = self.B[rows] @ u
        S[EVERY if len(S) == len(Z.values) else self.held[rows]] += (
            Z.values if scale == 1 else scale * Z.values
        )
        excess = xp.abs(S)
        excess -= self.Omega[rows]
        worst = xp.max(excess, axis=1)
        # Where Z was not zero, S does not bound B u, so such a row must be computed again.
        self.slack[rows] = xp.where(self.held[rows], 0.0, -worst)
        alive, kept = self._widen(worst > 0)
        self.held = xp.zeros_like(due)
        self.held[rows] = alive
        index = EVERY if rows is EVERY and kept is EVERY else xp.nonzero(self.held)[0]
        return Rows(index, xp.copysign(xp.clip(excess[kept], 0.0, None), S[kept]))

    def _widen(self, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return a mask and its index, both grown to everything if that is nearly so already."""
        index = self.xp.nonzero(mask)[0]
        return (self.xp.ones_like(mask), EVERY) if len(index) >= MOSTLY * len(mask) else (mask, index)


def times_transposed(B: Tensor, Z: Rows) -> Tensor:
    """Return B^T Z. On a CPU, a Z that is mostly zero even in its own rows is multiplied as a sparse matrix."""
    if isinstance(B, np.ndarray) and B.shape[1] >= SPARSE_FROM:
        filled, b = np.flatnonzero(Z.values.T != 0), Z.values.shape[1]
        if len(filled) < SPARSE_BELOW * Z.values.size:
            columns, rows = np.divmod(filled, len(Z.values))
            index = rows if Z.index is EVERY else Z.index[rows]
            parts = Z.values[rows, columns], index, np.searchsorted(columns, np.arange(b + 1))
            return row_major((sparse.csr_array(parts, shape=(b, len(B))) @ B).T)
    return B[Z.index].T @ Z.values


def run(blocks: Sequence[Block], *, max_iter: int, tol: float) -> Trace:
    """Advance the blocks to the first iteration at which all are within tol, as one solver for all would.

    A block runs on until it passes. The others must then catch up, and are tested only at that iteration.
    """
    errors, passed, goal = np.zeros(max_iter), [False] * len(blocks), 1
    while any(block.n_iter < goal for block in blocks):
        for index, block in enumerate(blocks):
            while block.n_iter < goal:
                error, passed[index] = block.step(tol if block.n_iter + 1 == goal else None)
                errors[block.n_iter] += error
                block.n_iter += 1
                if block.n_iter == goal < max_iter and not passed[index]:
                    goal += 1
    return Trace("reconstruction error", errors[:goal].tolist(), converged=all(passed))


def magnitudes(blocks: Sequence[Block]) -> Tensor:
    """Return |Z|^T (n, n): row j holds the sizes of the coefficients that represent sample j."""
    n = len(blocks[0].Omega)
    result = zeros((n, n), blocks[0].Omega)
    for block in blocks:
        Z = zeros(block.Omega.shape, result)
        Z[block.Z.index] = abs(block.Z.values)
        result[block.columns] = Z.T
    return result
