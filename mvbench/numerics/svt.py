"""Singular value thresholding, the proximal map of tau ||A||_*, on any device.

It needs only the singular vectors of the values above tau. In a solver they are few, and near those of the last
iteration, so subspace iteration from there finds them in O(r n k). Otherwise A A^T is diagonalised, in O(r^2 n).
"""

import itertools
from typing import NamedTuple

import numpy as np

from mvbench.numerics.device import Tensor, beside, eye, namespace
from mvbench.numerics.precision import double, eigh, epsilon, is_definite, like
from mvbench.numerics.proximal import column_norms, frobenius

ITERATE_FROM = 100
"""With fewer rows, diagonalising always costs less."""
WIDEST, BUDGET = 0.4, 2.5
"""The iteration gives up beyond these multiples of r: vectors in its block, and vectors multiplied in all."""
NEAR, SPARE = 0.7, 8
"""The block holds all values above this share of tau, and a tenth and so many more, which set the rate."""
SETTLING_STEPS = 4
"""The products that a random vector needs before a value above tau would show in it."""
DOUBT = 3
"""A value may yet rise by this many times its residual."""
RESOLVED = 1e-7
"""Singular values below this share of the largest do not survive squaring."""


class Thresholded(NamedTuple):
    """The result ``left.T @ right``, where ``left`` has an orthonormal row for each value above tau."""

    left: Tensor
    right: Tensor
    start: Tensor | None
    """Leading left singular vectors, as rows, for the next call. None where that should diagonalise too."""

    def dense(self) -> Tensor:
        return self.left.T @ self.right


def svt(A: Tensor, tau: float, start: Tensor | None = None, tol: float = 0) -> Thresholded:
    """Lower each singular value of A (r, n), where r <= n, by tau > 0.

    Parameters
    ----------
    start : array of shape (k, r), optional
        That of the result for a similar matrix; at first, one without rows.
    tol : float
        The Frobenius norm of the error that is allowed. With 0, the result is exact up to rounding.
    """
    size = frobenius(A)
    if size <= tau:
        return Thresholded(A[:0, : len(A)], A[:0], start)
    if tol and start is not None and len(A) >= ITERATE_FROM:
        found = _iterated(A, tau, like(start, A), max(tol, 4 * epsilon(A) * size))
        if found is not None:
            return found
    return _diagonalized(A, tau, tol)


def _block_size(values: Tensor, tau: float) -> int:
    return int(namespace(values).sum(values > NEAR * tau)) * 11 // 10 + SPARE


def _diagonalized(A: Tensor, tau: float, tol: float) -> Thresholded:
    xp, gram = namespace(A), A @ A.T
    # This test that no value exceeds tau is about twenty times cheaper than the eigenvectors.
    if float(xp.max(xp.linalg.diagonal(gram))) < tau**2 and is_definite(tau**2 * eye(len(A), A) - gram):
        return Thresholded(A[:0, : len(A)], A[:0], None)
    if epsilon(A) * frobenius(gram) > tol * tau and (exact := double(A)) is not A:
        gram = exact @ exact.T  # squaring would lose the values near tau
    squares, U = eigh(gram)
    values, U = xp.sqrt(xp.abs(xp.flip(squares, axis=0))), xp.flip(U, axis=1).T
    rank, start = int(xp.sum(values > tau)), xp.asarray(like(U[: _block_size(values, tau)], A), copy=True)
    left = start[:rank]
    return Thresholded(left, (like(1 - tau / values[:rank, None], A) * left) @ A, start)


def _iterated(A: Tensor, tau: float, basis: Tensor, tol: float) -> Thresholded | None:
    """Multiply a block by A and by A^T in turn. Return None once diagonalising would cost less."""
    r, size, work, trusted_from = len(A), max(len(basis), SPARE), 0, 1
    values = rotated = basis[:0]
    for step in itertools.count():
        if size > WIDEST * r or (work := work + size) > BUDGET * r:
            break
        if size > len(basis):
            basis, trusted_from = _widened(basis, size), step + SETTLING_STEPS
        image = basis @ (A.T if step % 2 else A)
        is_done = step >= trusted_from and _error(values, rotated, image, tau) <= tol
        values, turn, vectors = _singular_rows(image)
        if len(values) == 0:
            break
        rotated, basis = like(turn, A) @ basis, vectors
        if is_done:
            left, right = (vectors, rotated) if step % 2 else (rotated, vectors)
            rank = int(namespace(A).sum(values > tau))
            scaled = like(values[:rank, None] - tau, A) * right[:rank]
            return Thresholded(left[:rank], scaled, left[: _block_size(values, tau)])
        size = len(values) if len(values) < size else _next_size(values, tau)  # fewer: A has no more
    return None


def _next_size(values: Tensor, tau: float) -> int:
    if float(values[-1]) > NEAR * tau:  # any number of values near tau may lie outside the block
        return 2 * len(values)
    wanted = _block_size(values, tau)
    return wanted if wanted >= len(values) + SPARE // 2 else len(values)


def _singular_rows(Y: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Return s, W and V with W Y = diag(s) V, where W and V have orthonormal rows, and s > 0 descends."""
    xp, exact = namespace(Y), double(Y)
    squares, W = eigh(exact @ exact.T)
    rank = int(xp.sum(squares > RESOLVED**2 * squares[-1]))
    values, W = xp.sqrt(xp.flip(squares, axis=0)[:rank]), xp.flip(W, axis=1)[:, :rank].T
    return values, W, like((W / values[:, None]) @ exact, Y)


def _error(values: Tensor, vectors: Tensor, image: Tensor, tau: float) -> float:
    """Estimate the result's error from the residuals of the singular vectors, as far as each passes tau."""
    xp = namespace(image)
    residuals = double(column_norms((image - like(values[:, None], image) * vectors).T))
    return frobenius(residuals * xp.clip(1 - tau / (values + DOUBT * residuals), 0, None))


def _widened(basis: Tensor, size: int) -> Tensor:
    """Add random rows that keep the basis orthonormal."""
    xp, exact = namespace(basis), double(basis)
    new = beside(np.random.default_rng(size).standard_normal((size - len(basis), basis.shape[1])), exact)
    for _ in range(2):
        new -= new @ exact.T @ exact
    return xp.concat([basis, like(_singular_rows(new)[2], basis)])
