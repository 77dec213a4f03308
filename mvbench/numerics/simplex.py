"""Problems on the probability simplex {x >= 0, sum(x) = 1}."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Sparse

_QP_TOL = 1e-13
"""Just above the rounding error of a scaled quadratic program. As a ridge, it makes the solution unique."""


def _shift(rows: Array) -> Array:
    """Return the t of each row for which max(row - t, 0) sums to 1."""
    # Of the shifts that make the j largest entries sum to 1, the right one is the greatest.
    shifts = np.cumsum(np.sort(rows, axis=-1)[..., ::-1], axis=-1)
    shifts -= 1
    shifts /= np.arange(1, rows.shape[-1] + 1)
    return shifts.max(axis=-1, keepdims=True)


def project_simplex(rows: Array) -> Array:
    """Return the nearest point of the simplex to a vector, or to each row. An entry of -inf gets no weight."""
    rows = np.subtract(rows, rows.max(axis=-1, keepdims=True), dtype=float)
    rows -= _shift(rows)
    return np.maximum(rows, 0, out=rows)


def _michelot(
    values: Array, active: Array, total: Callable[[Array], Array], spread: Callable[[Array], Array]
) -> Array:
    """Project groups of values, which ``total`` sums over, from a guess at the positive entries (Michelot, 1986)."""
    first = True
    while True:
        mask = active.astype(values.dtype)
        shifted = values - spread((total(values * mask) - 1) / total(mask))
        # After the first pass the active set only shrinks. Enforcing that keeps rounding errors from cycling.
        positive = shifted > 0 if first else active & (shifted > 0)
        if np.array_equal(positive, active):
            return np.maximum(shifted, 0, out=shifted)
        active, first = positive, False


def project_segments(values: Array, indptr: Array, active: Array | None = None) -> Array:
    """Project each of the non-empty runs ``values[indptr[i]:indptr[i + 1]]`` on the simplex.

    ``active`` guesses which entries stay positive, at least one in each run. Without it, -inf is allowed.
    """
    starts, sizes = indptr[:-1].astype(np.intp), np.diff(indptr).astype(np.intp)
    if active is None:
        values = np.maximum(values - np.repeat(np.maximum.reduceat(values, starts), sizes), -2)
        active = values > -1
    return _michelot(values, active, lambda x: np.add.reduceat(x, starts), lambda x: np.repeat(x, sizes))


def project_columns(values: Array, active: Array | None = None) -> Array:
    """Project each column on the simplex. ``active`` guesses which entries stay positive."""
    if active is None:
        values = values - values.max(axis=0)
        active = values > -1
    return _michelot(values, active, np.ones(len(values), dtype=values.dtype).__matmul__, np.asarray)


def project_to_sparse(rows: Array) -> Sparse:
    """Return `project_simplex` of long rows as a sparse matrix, looking only at the entries that can count."""
    n, width = rows.shape
    groups = max(width // 8, 1)
    maxima = rows[:, : width - width % groups].reshape(n, -1, groups).max(axis=1)
    # Fewer entries need a smaller shift. The second bound serves entries so large that the first is inexact.
    kept = np.flatnonzero(rows >= np.minimum(_shift(maxima), maxima.max(axis=1, keepdims=True)))
    indptr = np.searchsorted(kept, width * np.arange(n + 1)).astype(np.int32)
    S = sparse.csr_array(
        (project_segments(rows.ravel()[kept], indptr), (kept % width).astype(np.int32), indptr), rows.shape
    )
    S.eliminate_zeros()
    return S


def simplex_qp(H: Array, g: Array) -> Array:
    """Return the x on the simplex that minimises x'Hx/2 - g'x, for a small positive semi-definite H.

    This is the primal active-set method, which is exact.
    """
    m = len(g)
    scale = max(np.abs(H).max(), np.abs(g).max()) or 1
    H, g = (H + H.T) / (2 * scale) + _QP_TOL * np.eye(m), g / scale
    x, free = np.full(m, 1 / m), np.ones(m, dtype=bool)
    for _ in range(20 * m):
        ones = np.ones((1, free.sum()))
        system = np.block([[H[np.ix_(free, free)], ones.T], [ones, 0]])
        step = np.zeros(m)
        step[free] = np.linalg.solve(system, np.append((g - H @ x)[free], 0))[:-1]
        room = np.divide(x, -step, out=np.full(m, np.inf), where=step < 0)
        x = np.maximum(x + min(room.min(), 1) * step, 0)
        if room.min() < 1:
            x[room.argmin()], free[room.argmin()] = 0, False
            continue
        gradient = H @ x - g
        if gradient.min() >= gradient[free].min() - _QP_TOL:
            break
        free[gradient.argmin()] = True
    return x / x.sum()
