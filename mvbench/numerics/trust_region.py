"""Minimise f(F) = tr(F M F') / 2 - <T, F> over F (c, n) with orthonormal rows, for a symmetric M.

The first term depends only on the row space of F, and the basis of that space that is best for the second solves
a Procrustes problem. So the basis is always the best one, and Newton's method with a trust region moves the space
(Absil, Baker and Gallivan, 2007). If T is small, gradient descent needs thousands of steps just to turn the basis.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mvbench.arrays import Array
from mvbench.numerics.constants import EPS, TINY
from mvbench.numerics.lanczos import Product
from mvbench.numerics.procrustes import nearest_polar, polar

_TOLERANCE = 1e-6
"""The iteration ends after a shorter step. The error that remains is about a tenth of it."""
_MAX_STEPS, _MAX_INNER_STEPS = 200, 200
_FORCING = 0.1
"""Conjugate gradients reduce the residual of Newton's equation to this share."""
_ACCEPT, _SHRINK, _GROW = 0.1, 0.25, 0.75
"""The usual shares of the predicted gain at which a step is taken, and the region shrinks or grows."""
_FLAT = 1e-8
"""A curvature below this share of the largest counts as that share, so that it can be divided by."""
_TIE_BREAK = 1e-4
"""The weight of a fixed random matrix that decides where neither T nor the start does."""


@dataclass
class Spectrum:
    """An approximation of M, for preconditioning: its lowest eigenpairs, and one value for all the others."""

    values: Array
    vectors: Array | None = None
    """In rows. None stands for the identity."""
    rest: float = 0.0

    def inverse(self, shifts: Array, least: float) -> Product:
        """Return the map that divides row i by |M + shifts[i] I|, whose eigenvalues are raised to ``least``."""
        low, rest = (1 / np.maximum(np.abs(x + shifts[:, None]), least) for x in (self.values, self.rest))
        if (V := self.vectors) is None:
            return lambda R: low * R
        return lambda R: rest * R + ((low - rest) * (R @ V.T)) @ V


class _Point(NamedTuple):
    F: Array
    FM: Array
    value: float


class _Step(NamedTuple):
    D: Array
    gain: float
    """The fall of the quadratic model."""
    length: float
    """In the norm of the preconditioner, as the radius is."""
    inside: bool


class _Model:
    """The gradient and Hessian of f at a point, along directions D that are orthogonal to the rows of F.

    The rows of a direction are in the eigenbasis Q of the Lagrange multipliers, which separates them.
    """

    def __init__(self, times_M: Product, spectrum: Spectrum, T: Array, point: _Point) -> None:
        self._times_M, self._F = times_M, point.F
        overlap = T @ point.F.T  # symmetric, as the basis is the best one
        multipliers = overlap - point.FM @ point.F.T
        self._theta, self.Q = np.linalg.eigh(multipliers)
        self.gradient = self.Q.T @ (point.FM - T + multipliers @ point.F)
        # Turning the basis in the plane of two eigenvectors of the overlap has the curvature sigma_i + sigma_j.
        sigma, U = np.linalg.eigh(overlap)
        self._curvatures = np.maximum(sigma + sigma[:, None], _FLAT * sigma[-1] + TINY)
        self._basis, self._pull = U.T @ self.Q, U.T @ (T - overlap @ point.F)
        least = max(sigma.mean(), _FLAT * np.abs(spectrum.values).max()) or 1
        self._divide = spectrum.inverse(self._theta, least)

    def _orthogonal(self, D: Array) -> Array:
        return D - (D @ self._F.T) @ self._F

    def hessian(self, D: Array) -> Array:
        """Return the change of the gradient along D, as the basis turns to remain the best one."""
        B = self._basis @ (D @ self._pull.T)
        turn = self._basis.T @ ((B.T - B) / self._curvatures)
        return self._orthogonal(self._times_M(D)) + self._theta[:, None] * D + turn @ self._pull

    def precondition(self, R: Array) -> Array:
        return self._orthogonal(self._divide(R))


def minimize(times_M: Product, spectrum: Spectrum, T: Array, start: Array) -> Array:
    """Return the minimum that is reached from ``start``, given ``times_M(F)`` = FM.

    Rows of F that f leaves free to turn, such as those where T is zero, stay as near as they can to the start.
    """
    return _nearest_basis(_descend(times_M, spectrum, T, start), T, start)


def minimize_dense(M: Array, T: Array, start: Array) -> Array:
    """Do the same for an array M, in its eigenbasis. That pays if the rows are many for their length."""
    values, V = np.linalg.eigh(M)
    return _nearest_basis(_descend(lambda F: F * values, Spectrum(values), T @ V, start @ V) @ V.T, T, start)


def _nearest_basis(F: Array, T: Array, start: Array) -> Array:
    reference = start + _TIE_BREAK * np.random.default_rng(0).standard_normal(F.shape)
    return nearest_polar(T @ F.T, reference @ F.T) @ F


def _descend(times_M: Product, spectrum: Spectrum, T: Array, start: Array) -> Array:
    def point_of(X: Array) -> _Point:
        whiten = np.linalg.inv(np.linalg.cholesky(X @ X.T))
        F = polar(T @ X.T @ whiten.T) @ whiten @ X
        FM = times_M(F)
        return _Point(F, FM, float(np.vdot(F, FM / 2 - T)))

    point = point_of(start)
    model = _Model(times_M, spectrum, T, point)
    radius = float(np.sqrt(abs(np.vdot(model.gradient, model.precondition(model.gradient)))))
    for _ in range(_MAX_STEPS):
        step = _truncated_cg(model, radius)
        trial = point_of(point.F + model.Q @ step.D)
        rounding_error = 1e3 * EPS * max(abs(point.value), 1)
        share = (point.value - trial.value + rounding_error) / (step.gain + rounding_error)
        if share > _ACCEPT:
            point = trial
        if np.linalg.norm(step.D) < _TOLERANCE:
            break
        if point is trial:
            model = _Model(times_M, spectrum, T, point)
        if share < _SHRINK:
            radius = step.length / 4
        elif share > _GROW and not step.inside:
            radius *= 2
    return point.F


def _truncated_cg(model: _Model, radius: float) -> _Step:
    """Minimise the model by conjugate gradients, up to the edge of the region (Steihaug, 1983)."""
    D, residual = np.zeros_like(model.gradient), model.gradient
    direction = -model.precondition(residual)
    size = first = -float(np.vdot(residual, direction))
    dd, dp, pp = 0.0, 0.0, size  # the inner products of D and the direction, in the norm of the region
    gain, inside = 0.0, True
    for _ in range(_MAX_INNER_STEPS):
        if size <= _FORCING**2 * first or size <= 0:
            break
        product = model.hessian(direction)
        curvature = float(np.vdot(direction, product))
        edge = (np.sqrt(dp**2 + pp * max(radius**2 - dd, 0)) - dp) / pp
        inside = size < edge * curvature
        t = size / curvature if inside else edge
        D += t * direction
        gain, dd = gain + t * (size - t * curvature / 2), dd + t * (2 * dp + t * pp)
        if not inside:
            break
        residual = residual + t * product
        preconditioned = model.precondition(residual)
        previous, size = size, float(np.vdot(residual, preconditioned))
        beta = size / previous
        direction = beta * direction - preconditioned
        dp, pp = beta * (dp + t * pp), size + beta**2 * pp
    return _Step(D, gain, float(np.sqrt(dd)), inside)
