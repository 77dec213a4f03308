"""Descent under orthogonality constraints (Wen and Yin, Mathematical Programming 2013)."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from mvbench.arrays import Array

FIRST_STEP, BACKTRACK, MAX_TRIALS = 1e-3, 0.2, 5
"""The first step length, the factor that shortens a rejected one, and the trials after which any is accepted."""
SUFFICIENT_DECREASE, DECAY = 1e-4, 0.85
"""A step must gain this share of its slope on a running mean of the values, which forgets at this rate."""
TOLERANCE, MAX_STEPS = 1e-5, 1000
"""The gradient, or the step and a thousand times the relative gain, must fall below the tolerance."""
ORTHONORMAL = 1e-13
"""A result that has drifted further from orthonormal columns is made orthonormal again."""


@dataclass
class Quadratic:
    """The function tr(F'MF) - 2 tr(F'T) + constant, of an F (n, c). ``multiply(F)`` returns MF.

    The descent takes 2 (MF - T) for its gradient, even if M is not symmetric.
    """

    multiply: Callable[[Array], Array]
    T: Array
    constant: float = 0.0

    def value(self, F: Array, MF: Array) -> float:
        """Return the value at F, given MF."""
        return float(np.vdot(F, MF)) - 2 * float(np.vdot(F, self.T)) + self.constant


class _CayleyCurve:
    """Wen and Yin's curve from a point F, by a system of order c in place of their 2c.

    Split half the gradient as MF - T = FA + W with F'W = 0. Then

        F(tau) = 2 (F - tau W) J^-1 - F,  where J = I + tau (A - A') + tau^2 W'W.

    M F(tau) is the same combination of MF and MW, so all the trials of a step share one product with M.
    ``F`` and ``MF`` belong to the latest trial, and ``origin`` is F(0). All three are updated in place.
    On small matrices most of the time is the overhead of calls, which ``dot`` and ``out`` keep low.
    """

    def __init__(self, objective: Quadratic, F: Array) -> None:
        n, c = F.shape
        self._objective = objective
        # Each array of 2n rows is a matrix on top of its product with M.
        self._point = np.concatenate([F, objective.multiply(F)])
        self._line = np.empty((2, 2 * n * c))
        self._start, direction = self._line.reshape(2, 2 * n, c)
        self.F, self.MF, self.origin = self._point[:n], self._point[n:], self._start[:n]
        self._W, self._MW = direction[:n], direction[n:]
        self._terms_of_J = np.empty((3, c * c))
        self._identity, self._skew, self._gram = self._terms_of_J.reshape(3, c, c)
        self._identity[:] = np.eye(c)
        self._J, self._shifted = np.empty((c, c)), np.empty((2 * n, c))
        self._J_flat, self._shifted_flat = self._J.ravel(), self._shifted.ravel()

    def restart(self) -> Array:
        """Begin a new curve at the latest point, and return the tangent there: G - FG'F for the gradient G."""
        F, W = self.F, self._W
        self._start[:] = self._point
        half = self.MF - self._objective.T
        A = F.T.dot(half)
        # Taking F'F for I here would let F's drift from orthonormal columns grow with every step.
        np.subtract(half, F.dot(lapack.dgesv(F.T.dot(F), A)[2]), out=W)
        self._MW[:] = self._objective.multiply(W)
        np.subtract(A, A.T, out=self._skew)
        W.T.dot(W, out=self._gram)
        half -= F.dot(A.T)
        return 2 * half

    def move(self, tau: float) -> float:
        """Go to F(tau), and return the value there."""
        np.array([1.0, tau, tau * tau]).dot(self._terms_of_J, out=self._J_flat)
        np.array([2.0, -2 * tau]).dot(self._line, out=self._shifted_flat)
        self._shifted.dot(lapack.dgesv(self._J, self._identity)[2], out=self._point)
        self._point -= self._start
        return self._objective.value(self.F, self.MF)


def curvilinear_search(objective: Quadratic, F: Array) -> Array:
    """Descend from an F (n, c) with orthonormal columns.

    Steps follow the Cayley curve, with Barzilai-Borwein lengths and a non-monotone line search. The
    constants are those of Wen and Yin's program.
    """
    n, c = F.shape
    curve = _CayleyCurve(objective, F)
    F, F_old = curve.F, curve.origin
    f, tangent = objective.value(F, curve.MF), curve.restart()
    slope = float(np.vdot(tangent, tangent))
    tau, reference, weight, tolerance = FIRST_STEP, f, 1.0, TOLERANCE
    moves: deque[float] = deque(maxlen=5)
    gains: deque[float] = deque(maxlen=5)
    for step in range(1, MAX_STEPS + 1):
        f_old, tangent_old = f, tangent
        for trial in range(1, MAX_TRIALS + 1):
            f = curve.move(tau)
            if f <= reference - SUFFICIENT_DECREASE * tau * slope or trial == MAX_TRIALS:
                break
            tau *= BACKTRACK
        S = F - F_old
        tangent = curve.restart()
        Y = tangent - tangent_old
        slope, ss = float(np.vdot(tangent, tangent)), float(np.vdot(S, S))
        sy = abs(float(np.vdot(S, Y)))
        # The two Barzilai-Borwein lengths, in turn
        tau = min(max(sy / float(np.vdot(Y, Y)) if step % 2 else ss / sy, 1e-20), 1e20) if sy else 1e20
        moves.append(math.sqrt(ss / n))
        gains.append(1e3 * abs(f - f_old) / (abs(f_old) + 1))
        recent = max(sum(moves), sum(gains)) / len(moves)
        if min(math.sqrt(slope), max(moves[-1], gains[-1]), recent / 10) < tolerance:
            if step > 2:
                break
            tolerance /= 10
        reference = (DECAY * weight * reference + f) / (DECAY * weight + 1)
        weight = DECAY * weight + 1
    if np.linalg.norm(F.T @ F - np.eye(c)) > ORTHONORMAL:
        Q, R = np.linalg.qr(F)
        return Q * np.copysign(1, R.diagonal())
    return F
