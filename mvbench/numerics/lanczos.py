"""Thick-restart Lanczos iteration (Wu and Simon, 2000) that does not miss repeated eigenvalues.

One Krylov sequence sees one copy of each eigenvalue, which is why ARPACK silently skips the others. Here a
second, shorter sequence searches the complement of what was found, until nothing larger is left there.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mvbench.arrays import Array

Product = Callable[[Array], Array]

_START_NOISE = 1e-6
"""Noise of this length is added to a warm start, which might be orthogonal to a wanted vector."""
_BREAKDOWN = 1e-13
"""A new direction shorter than this share of the norm is rounding error: the space is invariant."""
_SPARE = 20
"""The basis holds twice the wanted vectors, and so many more."""


@dataclass
class Ritz:
    """Approximate eigenpairs, descending, with the vectors in rows."""

    values: Array
    vectors: Array
    steps: int
    converged: bool
    scale: float
    """An estimate of the operator's norm."""


def largest(product: Product, k: int, known: Array, start: Array | None, tol: float, max_steps: int) -> Ritz:
    """Return the k largest eigenpairs in the complement of ``known``, whose rows are eigenvectors."""
    rng = np.random.default_rng(0)
    n: int = known.shape[1]
    v = rng.standard_normal(n)
    if start is not None:
        v = start.sum(axis=1) + _START_NOISE * v / np.sqrt(n)
    best = _iterate(product, k, known, v, tol, max_steps, rng, scale=0)
    while best.converged and best.values[0] > (bar := best.values[-1] + 10 * tol * best.scale):
        found = np.vstack([known, best.vectors])
        # Lifting a missed copy above the k-th value takes a fraction of the steps that full accuracy took.
        steps = int(best.steps * min(3 / -np.log10(tol), 1))
        probe = _iterate(product, 1, found, rng.standard_normal(n), tol, steps, rng, best.scale)
        if probe.values[0] <= bar:
            break
        more = _iterate(product, max(k // 2, 1), found, probe.vectors[0], tol, max_steps, rng, best.scale)
        values = np.concatenate([best.values, more.values])
        order = np.argsort(-values, kind="stable")[:k]
        vectors = np.vstack([best.vectors, more.vectors])[order]
        best = Ritz(values[order], vectors, max(best.steps, more.steps), more.converged, best.scale)
    return best


def probe(product: Product, excluded: Array, steps: int) -> tuple[float, float]:
    """Return estimates from below of the largest eigenvalue and the norm, orthogonally to some orthonormal rows.

    The steps are an even number above 20.
    """
    rng = np.random.default_rng(0)
    n: int = excluded.shape[1]
    k = (steps - _SPARE) // 2  # so that the basis is full after these steps
    ritz = _iterate(product, k, excluded, rng.standard_normal(n), 0, 0, rng, scale=0)
    return ritz.values[0], ritz.scale


def _iterate(
    product: Product,
    k: int,
    known: Array,
    v: Array,
    tol: float,
    max_steps: int,
    rng: np.random.Generator,
    scale: float,
) -> Ritz:
    """Run one Krylov sequence from v, restarting from the best Ritz vectors whenever the basis is full."""
    first, n = known.shape
    size = min(2 * k + _SPARE, n - first - 1)
    basis = np.empty((first + size + 1, n))
    basis[:first] = known
    V, T = basis[first:], np.zeros((size + 1, size + 1))  # T = V A V'
    V[0] = _direction(v, known)
    kept = steps = 0
    while True:
        for j in range(kept, size):
            w = product(V[j])
            T[j, j] = w @ V[j]
            coupled = slice(0 if j == kept else j - 1, j + 1)
            w = w - T[j, coupled] @ V[coupled]
            earlier = basis[: first + j + 1]
            drift = earlier @ w
            w -= drift @ earlier
            beta = np.sqrt(w @ w)
            scale = max(scale, abs(T[j, j]), beta)
            if beta <= _BREAKDOWN * scale:
                beta, V[j + 1] = 0, _direction(rng.standard_normal(len(w)), earlier)
            elif drift @ drift > beta**2:  # after so much cancellation, w is not yet orthogonal
                V[j + 1] = _direction(w, earlier)
            else:
                np.divide(w, beta, out=V[j + 1])
            T[j + 1, j] = beta
        steps += size - kept
        values, Y = np.linalg.eigh(T[:size, :size])
        values, Y = values[::-1], np.ascontiguousarray(Y.T[::-1])
        residuals = T[size, size - 1] * Y[:, -1]
        scale = max(scale, values[0], -values[-1])
        converged = bool(np.abs(residuals[:k]).max() <= tol * scale)
        if converged or steps >= max_steps:
            return Ritz(values[:k], Y[:k] @ V[:size], steps, converged, scale)
        kept = k + (size - k) // 3
        V[:kept], V[kept] = Y[:kept] @ V[:size], V[size]
        T[:] = 0
        T[range(kept), range(kept)], T[kept, :kept] = values[:kept], residuals[:kept]


def _direction(v: Array, basis: Array) -> Array:
    """Return the unit vector along the part of v that is orthogonal to the rows of ``basis``."""
    for _ in range(2):
        v = v - (basis @ v) @ basis
    return v / np.linalg.norm(v)
