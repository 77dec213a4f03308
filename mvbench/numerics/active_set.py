"""Many quadratic programs on the simplex that share their matrix, solved exactly and all at once.

Each problem has a set of free entries, and the others are 0. A pass minimises every unfinished problem on its free
set. If the minimiser is feasible, the entries with the steepest descent are freed, and if there are none it is the
solution. If it is not feasible, entries are fixed at 0. At first all negative ones are, which is quick but may
cycle. Later a step ends at the boundary, as in the method of Lawson and Hanson, which always descends and so ends.
"""

import numpy as np

from mvbench.arrays import Array, row_blocks

_TOL = 1e-14
"""The rounding error of a gradient, as a share of the problem's largest number. Also the least eigenvalue."""
_STEEP = 0.7
"""An entry is freed if it descends at least this share as steeply as the steepest."""
_BOLD_PASSES = 12
"""So many passes fix all negative entries. Most problems end within them, unless H is nearly singular."""
_INVERTIBLE = 1e5
"""Up to this condition number, an explicit inverse is exact enough to solve with."""


def _solve_within(M: Array, right: Array, chosen: Array) -> Array:
    """For each row, solve the system of M's chosen rows and columns. The other unknowns are 0."""
    solution, sizes = np.zeros_like(right), chosen.sum(axis=1)
    for size in np.unique(sizes[sizes > 0]):
        group = np.flatnonzero(sizes == size)
        for part in row_blocks(len(group), size**2, entries=2**17):
            rows = group[part]
            columns = (np.flatnonzero(chosen[rows]) % len(M)).reshape(-1, size)
            systems = M.take(len(M) * columns[:, :, None] + columns[:, None, :])
            entries = rows[:, None], columns
            solution[entries] = np.linalg.solve(systems, right[entries][..., None])[..., 0]
    return solution


class _Faces:
    """The problems without their bounds, for an H whose largest entry is 1. A singular one gets a ridge."""

    def __init__(self, H: Array) -> None:
        low, high = np.linalg.eigvalsh(H)[[0, -1]]
        self.H, ones = H + max(_TOL - low, 0) * np.eye(len(H)), np.ones((1, len(H)))
        self.system = np.block([[self.H, ones.T], [ones, 0]])
        self.inverse = np.linalg.inv(self.system) if high < _INVERTIBLE * low else None

    def minimize(self, g: Array, free: Array) -> Array:
        """Return the minimisers of x'Hx/2 - g'x that sum to 1, and are 0 but in the free entries."""
        right, free = (np.pad(A, [(0, 0), (0, 1)], constant_values=1) for A in (g, free))
        if self.inverse is None:
            return _solve_within(self.system, right, free)[:, :-1]
        # Where few entries are fixed, it is cheaper to solve for the multipliers that hold them at 0.
        wide = 2 * free.sum(axis=1) > len(self.system)
        x = _solve_within(self.system, right, free & ~wide[:, None])
        unbounded = right[wide] @ self.inverse
        x[wide] = free[wide] * (
            unbounded - _solve_within(self.inverse, unbounded, ~free[wide]) @ self.inverse
        )
        return x[:, :-1]


def _to_boundary(x: Array, y: Array) -> tuple[Array, Array]:
    """Move from each feasible x towards y, which has a negative entry. Return the point and the entries that block."""
    room = np.divide(x, x - y, out=np.full_like(x, np.inf), where=y < 0)
    step = room.min(axis=1, keepdims=True)
    blocking = room == step
    return np.maximum(x + step * (y - x), 0) * ~blocking, blocking


def simplex_qps(H: Array, G: Array) -> Array:
    """Return, for each row g of G, the x on the simplex that minimises x'Hx/2 - g'x.

    H is positive semi-definite and not 0. The work takes several arrays of G's size, so pass a long G in blocks.
    """
    r, scale = len(H), H.diagonal().max()
    faces, g = _Faces(H / scale), G / scale
    H, tol = faces.H, _TOL * np.maximum(np.abs(g).max(axis=1, keepdims=True), 1)
    free = np.arange(r) == (H.diagonal() / 2 - g).argmin(axis=1, keepdims=True)  # the best vertex
    X, rows = free.astype(float), np.arange(len(g))
    y = X.copy()
    # Only rounding errors could use up these passes, by freeing and fixing one entry in turn at the solution.
    for done in range(_BOLD_PASSES + 20 * r):
        outside = (y < 0).any(axis=1)
        gradient = y @ H - g
        descent = (np.einsum("ij,ij->i", y, gradient)[:, None] - gradient) * ~(free | outside[:, None])
        steepest = descent.max(axis=1, keepdims=True)
        if done < _BOLD_PASSES:
            free = y > 0
            y *= free
            y /= y.sum(axis=1, keepdims=True)
        else:
            y[outside], blocking = _to_boundary(X[rows[outside]], y[outside])
            free[outside] &= ~blocking
        free |= descent > np.maximum(_STEEP * steepest, tol)
        X[rows] = y
        going = outside | (steepest > tol)[:, 0]
        if not going.any():
            break
        rows, g, free, tol = rows[going], g[going], free[going], tol[going]
        y = faces.minimize(g, free)
    return X
