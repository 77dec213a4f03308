"""EOMSC-CA's search for a graph Z between samples and anchors that has c connected components.

With p and q the sums of Z for each sample and for each anchor, there are c components when
N = diag(p)^-1/2 Z diag(q)^-1/2 has c singular values of 1. A pass projects the similarities B, less gamma / 2 times
the distances D between samples and anchors in N's singular vectors U and V, and then doubles or halves gamma.

B, D and Z are held as (r, n), the transposes of the paper's, as NumPy reduces far faster along the first axis.
"""

from collections.abc import Iterator

import numpy as np

from mvbench.arrays import Array, row_blocks
from mvbench.numerics.division import reciprocal
from mvbench.numerics.neighbors import sq_distances
from mvbench.numerics.simplex import project_columns, project_to_sparse

FIRST_GAMMA, MAX_PASSES, RANK_TOL = 0.1, 50, 1e-7
"""The program's constants. k eigenvalues whose sum is within RANK_TOL of k mean k components."""
FORBIDDEN = -1e100
"""Stands for a similarity that is not positive, which gets no weight. Unlike -inf, it can fill a whole row."""
NULL = 1e-12
"""An eigenvalue of N'N below this is a zero. The largest is 1."""
LAST_DOUBLINGS = 8
"""A pass is skipped if its penalty needs more doublings than this to reach the eigenvalues' mean distance from 1.

Such a pass can only double gamma. Each that follows shrinks its effect on Z by the size of its own penalty, which
leaves rounding error. D falls as 1 / n, so without this the number of passes would grow with n.
"""


def _blocks(Z: Array) -> Iterator[slice]:
    return row_blocks(Z.shape[1], len(Z), entries=2**15)


def project(B: Array, D: Array, weight: float, halves: Array, Z: Array) -> None:
    """Set Z to the mean of two projections of T = B - weight D on the simplex: by sample, and by anchor.

    ``halves`` is 1/2 for each sample, or 0 if all its entries are forbidden.
    """
    for samples in _blocks(Z):
        np.subtract(B[:, samples], weight * D[:, samples], out=Z[:, samples])
    by_anchor = project_to_sparse(Z).tocoo()
    for samples in _blocks(Z):
        np.multiply(project_columns(Z[:, samples]), halves[samples], out=Z[:, samples])
    Z[by_anchor.coords] += by_anchor.data * 0.5 * (B[by_anchor.coords] > 0)


def spectrum(Z: Array, inverse_p: Array, c: int) -> tuple[Array, Array]:
    """Return the eigenvalues theta of N'N, descending, and the anchors' places v_j / sqrt(q_j) in c dimensions."""
    links = np.zeros((len(Z), len(Z)))
    for samples in _blocks(Z):
        links += (Z[:, samples] * inverse_p[samples]) @ Z[:, samples].T
    scale = np.sqrt(reciprocal(links.sum(axis=1)))[:, None]
    theta, V = np.linalg.eigh(scale * links * scale.T)
    real = theta > NULL
    return (theta * real)[::-1], scale * (V * real)[:, ::-1][:, :c]


def measure(Z: Array, inverse_p: Array, theta: Array, places: Array, D: Array) -> None:
    """Set D_ij = ||u_i / sqrt(p_i) - v_j / sqrt(q_j)||^2 / 2, where U = N V diag(theta)^-1/2."""
    places = places / np.sqrt(2)
    mixing = places * np.sqrt(reciprocal(theta[: places.shape[1]]))
    for samples in _blocks(Z):
        D[:, samples] = sq_distances(places, (mixing.T @ Z[:, samples] * inverse_p[samples]).T)


def search(B: Array, s: float, c: int) -> tuple[Array, Array]:
    """Return Z (n, r) and theta, for similarities B (n, r) and the weight s of ||Z||^2."""
    B = np.divide(B.T, s, order="C")
    np.putmask(B, B <= 0, FORBIDDEN)
    r, halves, Z, D = len(B), (B.max(axis=0) > 0) / 2, np.empty_like(B), np.zeros_like(B)
    # The program's first distances, which come of dividing by degrees of 0.
    first = np.arange(r) < c
    D[:, :r] = (first[:, None] / 2 + first / 2) * (1 - np.eye(r))
    weight, faint = FIRST_GAMMA / (2 * s), 0.0
    for done in range(MAX_PASSES):
        if weight < faint and done < MAX_PASSES - LAST_DOUBLINGS:
            weight *= 2
            continue
        project(B, D, weight, halves, Z)
        inverse_p = reciprocal(Z.sum(axis=0))
        theta, places = spectrum(Z, inverse_p, c)
        if (lack := c - theta[:c].sum()) > RANK_TOL:
            weight *= 2
            measure(Z, inverse_p, theta, places, D)
            faint = lack / c / 2**LAST_DOUBLINGS / (D.max() or np.inf)
        elif theta[: c + 1].sum() > c + 1 - RANK_TOL:
            weight, faint = weight / 2, 0.0
        else:
            break
    return Z.T, theta
