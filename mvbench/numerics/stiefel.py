"""Descent under orthogonality constraints (Wen and Yin, Mathematical Programming 2013)."""

import math
from collections import deque
from collections.abc import Callable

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
"""A result that has drifted further from orthonormal rows is made orthonormal again."""


def curvilinear_search(evaluate: Callable[[Array], tuple[float, Array]], F: Array) -> Array:
    """Descend from an F (c, n) with orthonormal rows, given ``evaluate(F)`` = (value, gradient).

    Steps follow the Cayley curve, with Barzilai-Borwein lengths and a non-monotone line search. The
    constants are those of Wen and Yin's program.
    """
    c, n = F.shape
    I = np.eye(2 * c)
    f, G = evaluate(F)
    tangent = G - (F @ G.T) @ F
    slope = np.vdot(tangent, tangent)
    tau, reference, weight, tolerance = FIRST_STEP, f, 1.0, TOLERANCE
    moves: deque[float] = deque(maxlen=5)
    gains: deque[float] = deque(maxlen=5)
    for step in range(1, MAX_STEPS + 1):
        F_old, f_old, tangent_old = F, f, tangent
        U = np.concatenate([G, F])
        gram = U @ U.T
        VU = np.concatenate([gram[c:], -gram[:c]])  # V = [F, -G]
        for trial in range(1, MAX_TRIALS + 1):
            # The Cayley curve F(tau) = F - tau U (I + tau V'U / 2)^-1 V'F, transposed
            F = F_old - (tau * lapack.dgesv(I + tau / 2 * VU, VU[:, c:])[2].T) @ U
            f, G = evaluate(F)
            if f <= reference - SUFFICIENT_DECREASE * tau * slope or trial == MAX_TRIALS:
                break
            tau *= BACKTRACK
        tangent = G - (F @ G.T) @ F
        S, Y = F - F_old, tangent - tangent_old
        slope, ss, sy, yy = np.vdot(tangent, tangent), np.vdot(S, S), abs(np.vdot(S, Y)), np.vdot(Y, Y)
        # The two Barzilai-Borwein lengths, in turn
        tau = min(max(sy / yy if step % 2 else ss / sy, 1e-20), 1e20) if sy else 1e20
        moves.append(math.sqrt(ss / n))
        gains.append(1e3 * abs(f - f_old) / (abs(f_old) + 1))
        recent = max(sum(moves), sum(gains)) / len(moves)
        if min(math.sqrt(slope), max(moves[-1], gains[-1]), recent / 10) < tolerance:
            if step > 2:
                break
            tolerance /= 10
        reference = (DECAY * weight * reference + f) / (DECAY * weight + 1)
        weight = DECAY * weight + 1
    if np.linalg.norm(F @ F.T - np.eye(c)) > ORTHONORMAL:
        Q, R = np.linalg.qr(F.T)
        F = np.ascontiguousarray((Q * np.copysign(1, R.diagonal())).T)
    return F
