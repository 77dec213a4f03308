"""The thin singular value decomposition of a view, in whose coordinates the subspace solvers' systems are diagonal.

Here, as in the papers, samples are columns: a view is X = U diag(s) Vt, with one column of Vt per sample. U can be
as large as a dense copy of the view, so it is never formed.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mvbench.arrays import Matrix, dense
from mvbench.errors import InputError
from mvbench.numerics.constants import EPS
from mvbench.numerics.device import Tensor, namespace, row_major, to_device
from mvbench.numerics.precision import double, like, with_precision
from mvbench.numerics.proximal import column_norms
from mvbench.numerics.views import Views, cached

FIRST_FEATURES, FEATURES_PER_BLOCK = 32, 2048
"""`to_features` yields so many rows at first and then at a time, which bounds its memory on wide views."""
ROTATE_FROM = 100
"""With fewer features, LAPACK's SVD costs next to nothing."""
UNRESOLVED = 1e-11, 1e-5
"""Singular values between these shares of the largest are not zero, but too small to survive squaring."""


class ThinSVD(NamedTuple):
    """The non-zero singular values s (r,), largest first, and right singular vectors Vt (r, n) of X."""

    s: Tensor
    Vt: Tensor

    @property
    def X(self) -> Tensor:
        """U^T X, which has X's Gram matrix and at most n rows."""
        return self.s[:, None] * self.Vt

    def with_precision(self, single: bool) -> "ThinSVD":
        return ThinSVD(*(with_precision(part, single) for part in self))


def thin_svd(X: Matrix, device: str) -> ThinSVD:
    """Decompose X (d, n), held in NumPy or SciPy, and return the result on a device.

    With more features than samples it comes from the Gram matrix, so that a sparse X stays sparse.
    """
    d, n = X.shape
    if d >= n:
        return _from_gram(to_device(dense(X.T @ X), device))
    if d >= ROTATE_FROM and (svd := _by_rotation(to_device(dense(X), device))):
        return svd
    # On the CPU for every device: CUDA's default SVD is less exact on the values that decide the rank.
    V, s, _ = np.linalg.svd(dense(X).T, full_matrices=False)
    rank = int((s > n * EPS * s[0]).sum())
    return ThinSVD(to_device(s[:rank], device), to_device(row_major(V[:, :rank].T), device))


def _by_rotation(X: Tensor) -> ThinSVD | None:
    """Decompose X by the eigenvectors of X X^T, which is several times faster; None if they are too rough."""
    xp = namespace(X)
    rotated = xp.flip(xp.linalg.eigh(X @ X.T)[1], axis=1).T @ X
    s = column_norms(rotated.T)
    rank = int(xp.sum(s > UNRESOLVED[1] * s[0]))
    if rank == 0 or int(xp.sum(s > UNRESOLVED[0] * s[0])) > rank:
        return None
    return ThinSVD(s[:rank], row_major(rotated[:rank] / s[:rank, None]))


def _from_gram(G: Tensor) -> ThinSVD:
    """Decompose any X with X^T X = G."""
    xp = namespace(G)
    squares, V = xp.linalg.eigh(G)
    first = int(xp.sum(squares <= G.shape[0] * EPS * squares[-1]))
    return ThinSVD(xp.sqrt(xp.flip(squares[first:], axis=0)), row_major(xp.flip(V[:, first:], axis=1).T))


@cached
def view_svd(view: Views, device: str) -> ThinSVD:
    """Decompose a `Views` of length 1."""
    svd = thin_svd(view[0].T, device)
    if len(svd.s) == 0:
        raise InputError(
            "a view is zero in every sample after scaling, so it represents nothing; leave it out"
        )
    return svd


@cached
def _feature_blocks(view: Views, device: str) -> list[Tensor]:
    X = view[0].T.tocsr() if sparse.issparse(view[0]) else view[0].T
    ends = [0, *range(FIRST_FEATURES, X.shape[0], FEATURES_PER_BLOCK), X.shape[0]]
    return [to_device(X[first:last], device) for first, last in pairwise(ends)]


def to_features(view: Views, device: str, R: Tensor) -> Iterator[Tensor]:
    """Yield U R (d, k), a block of rows at a time, for coordinates R (r, k). It uses U = X V / s.

    The first block costs little, for a caller who may need no more.
    """
    (s, Vt), (first, *others), R = view_svd(view, device), _feature_blocks(view, device), double(R)
    yield (first @ Vt.T / s) @ R
    mixtures = Vt.T @ (R / s[:, None])
    yield from (block @ mixtures for block in others)


def row_basis(A: Tensor, floor: float) -> Tensor:
    """Return A's right singular vectors, as rows, for the singular values above a floor."""
    xp = namespace(A)
    if len(A) == 0:
        return A
    exact = double(A)
    squares, W = xp.linalg.eigh(exact @ exact.T)
    first = int(xp.sum(squares <= max(floor**2, len(A) * EPS * float(squares[-1]))))
    basis = W[:, first:].T @ exact
    return like(basis / column_norms(basis.T)[:, None], A)
