"""Square matrices held as products of thin factors, on any device.

The nuclear-norm solvers make their n x n iterates from a few thin matrices, so they cost O(n k^2), not O(n^3).
Once the factors are no longer thin, a matrix is held whole, behind the same operations.
"""

import math
from dataclasses import dataclass
from functools import cached_property

from mvbench.numerics.constants import EPS
from mvbench.numerics.device import Tensor, eye, namespace
from mvbench.numerics.precision import double, is_single, like, with_precision
from mvbench.numerics.proximal import frobenius
from mvbench.numerics.svt import svt

THIN = 0.8
"""Factors are cheaper than the whole matrix while they have fewer rows than this share of n."""


@dataclass(eq=False)
class Factored:
    """The n x n matrix ``left.T @ right``, for factors (k, n). If ``left`` is None, it is ``right`` itself.

    The factors are never changed, so their `grams` are computed once, or passed on where they are known.
    """

    left: Tensor | None
    right: Tensor
    _grams: tuple[Tensor, Tensor] | None = None

    @classmethod
    def zero(cls, like: Tensor) -> "Factored":
        """Return the zero matrix whose order is the number of columns of an array."""
        return cls(like[:0], like[:0])

    @property
    def width(self) -> int:
        """The number of terms of rank 1, which bounds the rank."""
        return len(self.right)

    @property
    def order(self) -> int:
        """n."""
        return int(self.right.shape[1])

    @cached_property
    def dense(self) -> Tensor:
        """The whole matrix."""
        return self.right if self.left is None else self.left.T @ self.right

    @property
    def grams(self) -> tuple[Tensor, Tensor]:
        """left left^T and right right^T, in double precision."""
        assert self.left is not None
        if self._grams is None:
            left = double(self.left)  # it makes bases, which must be orthonormal to all their digits
            self._grams = left @ left.T, double(self.right @ self.right.T)
        return self._grams

    @cached_property
    def norm(self) -> float:
        """The Frobenius norm."""
        if self.left is None:
            return frobenius(self.right)
        return math.sqrt(abs(float(namespace(self.right).sum(self.grams[0] * self.grams[1]))))

    def with_precision(self, single: bool) -> "Factored":
        """Return this matrix in single or double precision."""
        if single == is_single(self.right):
            return self
        left = None if self.left is None else with_precision(self.left, single)
        return Factored(left, with_precision(self.right, single))

    def premultiplied(self, A: Tensor) -> Tensor:
        """Return A times this matrix."""
        return A @ self.right if self.left is None else A @ self.left.T @ self.right

    def transpose_premultiplied(self, A: Tensor) -> Tensor:
        """Return A times the transpose of this matrix."""
        return A @ self.right.T if self.left is None else A @ self.right.T @ self.left

    def __mul__(self, scale: float) -> "Factored":
        if self.width >= THIN * self.order:
            return Factored(None, scale * self.dense)
        return Factored(self.left, scale * self.right)

    def __add__(self, other: "Factored") -> "Factored":
        if not (self.width and other.width):
            return self if self.width else other
        if self.left is None or other.left is None or self.width + other.width >= THIN * self.order:
            return Factored(None, self.dense + other.dense)
        xp = namespace(self.right)
        return Factored(xp.concat([self.left, other.left]), xp.concat([self.right, other.right]))

    def extended(self, last: "Factored", scale: float) -> "Factored":
        """Return self + scale * last, where ``last`` was this matrix's final summand. Its factors are reused."""
        if self.left is None or not last.width:
            return self + last * scale
        weights = namespace(self.right).ones_like(self.grams[0][:, :1])
        weights[-last.width :] += scale
        gram_left, gram_right = self.grams
        return Factored(
            self.left, like(weights, self.right) * self.right, (gram_left, weights * gram_right * weights.T)
        )

    def svt(
        self, tau: float, start: Tensor | None = None, tol: float = 0
    ) -> tuple["Factored", Tensor | None]:
        """Lower each singular value by tau > 0, and return the next start too. See `mvbench.numerics.svt`."""
        if self.left is None:
            found = svt(self.right, tau, start, tol)
            return Factored(found.left, found.right), found.start
        s, leading = self._leading(tau)
        return Factored(leading.left, like(1 - tau / s, self.right)[:, None] * leading.right), start

    def truncated(self, tol: float) -> "Factored":
        """Drop the singular values up to tol, leaving orthonormal rows on the left. A whole matrix is kept."""
        return self if self.left is None else self._leading(tol)[1]

    def _leading(self, floor: float) -> tuple[Tensor, "Factored"]:
        """Return the singular values s above a floor, and their part of the matrix as (U^T, diag(s) V^T)."""
        left, right, xp = self.left, self.right, namespace(self.right)
        assert left is not None
        gram_left, gram_right = self.grams
        if self.norm <= floor:
            return right[:0, 0], Factored.zero(right)
        # The rows of left may be dependent or zero. Raising the diagonal by its rounding error admits a Cholesky
        # factor K, and the matrix equals (K^-1 left)^T (K^T right) whatever K is.
        identity, squares = eye(self.width, gram_left), xp.linalg.diagonal(gram_left)
        K = xp.linalg.cholesky(gram_left + identity * (self.order * EPS * (squares + EPS * xp.max(squares))))
        squares, W = xp.linalg.eigh(K.T @ gram_right @ K)
        first = int(xp.sum(squares <= floor**2))
        W = W[:, first:]
        return xp.sqrt(squares[first:]), Factored(
            like(xp.linalg.solve(K.T, W).T, left) @ left, like((K @ W).T, left) @ right
        )
