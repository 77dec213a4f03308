"""DAIMC, as its authors' program has it: minimise over V >= 0 (n, c), and U_v and B_v (d_v, c)

    sum_v |O_v (X_v - V U_v')|^2 + alpha (|B_v' U_v - I|^2 + beta sum_j |row j of B_v|),

where the diagonal O_v marks the samples that have view v. A round solves a Sylvester equation for each U_v, takes
up to 30 multiplicative steps on V, and one reweighted step on each B_v. It reads each view twice, and costs
O(n c sum_v d_v); the steps on V need only the products X_v U_v. V is held transposed, as ``Vt``.

Departures: B_v comes from an SVD, where the program's expansion loses digits; where U_v is undetermined, the one
of least norm is taken.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix, row_blocks
from mvbench.methods.base import Clusterer, Count, Info, NonNegative, Positive, Solution
from mvbench.numerics.constants import TINY
from mvbench.numerics.division import quotient
from mvbench.numerics.lloyd import lloyd
from mvbench.numerics.moderate import require_moderate_units
from mvbench.numerics.scaling import sq_row_norms
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views, cached, mean_filled

STARTS, LLOYD_PASSES = 20, 100
"""The k-means that starts each view."""
OFFSET = 0.1
"""Added to the first factors, as a multiplicative step never leaves a zero."""
FIRST_WEIGHT = 1e5
"""The weight of every feature in the first B_v."""
V_STEPS, V_TOL = 30, 1e-4
"""The steps on V end after so many, or when the misfit changes by less than this share."""
FLOOR = 1e-10
"""The program's floor on a divisor in V's step, and on a squared row length of B_v."""
NULL = 1e-12
"""An eigenvalue below this share of the largest is a zero."""
ENTRIES = 2**14
"""The entries of V that take a step together, so that they and their products stay in the CPU's cache."""


def start(views: Views, labels: Sequence[Array], c: int) -> tuple[Array, list[Array]]:
    """Return the first V' and U_v, given each view's k-means labels. Their numbers are not matched."""
    n, Vt, U = views.n_samples, np.full((c, views.n_samples), OFFSET), []
    for X, has, own in zip(views, _presence(views), labels):
        Vt[own, np.arange(n)] += 1 / len(views)
        sums = _transposed_product(X, np.arange(c)[:, None] == own)
        # An absent sample counts as the mean of those present.
        sums += np.outer(sums.sum(axis=1) / max(has.sum(), 1), np.bincount(own[~has], minlength=c))
        U.append(sums / np.maximum(np.bincount(own, minlength=c), 1) + OFFSET)
    return Vt, U


def solve(
    views: Views, labels: Sequence[Array], c: int, *, alpha: float, beta: float, max_iter: int, tol: float
) -> tuple[Array, Trace]:
    """Return V and the objective's history, given each view's k-means labels."""
    (Vt, U), trace = start(views, labels, c), Trace()
    present = None if views.present is None else _presence(views)
    size = sum(sq_row_norms(X).sum(dtype=float) for X in views)
    _balance(Vt, U)
    B = [update_regression(U_v, np.full(len(U_v), FIRST_WEIGHT)) for U_v in U]
    for _ in range(max_iter):
        # alpha B_v B_v' U_v + U_v V' O_v V = X_v' V + alpha B_v
        grams = np.broadcast_to(_grams(Vt, present), (len(views), c, c))
        U = [update_basis(_transposed_product(X, Vt), G, B_v, alpha) for X, G, B_v in zip(views, grams, B)]
        # V = V sqrt(sum_v ([X_v U_v]+ + O_v V [U_v' U_v]-) / sum_v ([X_v U_v]- + O_v V [U_v' U_v]+)), repeatedly
        misfit = update_coefficients(Vt, views, U, present, size)
        _balance(Vt, U)
        # B_v = H U_v (U_v' H U_v + I)^-1, where the diagonal H is 2 / beta times the old row lengths
        B = [update_regression(U_v, 2 / beta * _row_lengths(B_v)) for U_v, B_v in zip(U, B)]

        objective = misfit + alpha * sum(
            np.square(B_v.T @ U_v - np.eye(c)).sum() + beta * _row_lengths(B_v).sum()
            for U_v, B_v in zip(U, B)
        )
        settled = bool(trace.history) and abs(objective - trace.history[-1]) < tol * trace.history[-1]
        if trace.record(objective, converged=settled):
            break
    return np.ascontiguousarray(Vt.T), trace


def update_basis(XtV: Array, gram: Array, B: Array, alpha: float) -> Array:
    """Return the U with alpha B B' U + U gram = X'V + alpha B, by the eigenvectors of gram and the SVD of B."""
    values, Q = np.linalg.eigh(gram)
    P, s, Wt = np.linalg.svd(B, full_matrices=False)
    values[values <= NULL * values[-1]] = 0
    s[s <= NULL * s[0]] = 0
    R = XtV @ Q
    along = P.T @ R
    inside = quotient(along + alpha * s[:, None] * (Wt @ Q), alpha * s[:, None] ** 2 + values)
    return (P @ inside + quotient(R - P @ along, values)) @ Q.T


def update_coefficients(
    Vt: Array, views: Views, U: Sequence[Array], present: Array | None, size: float
) -> float:
    """Take the steps on V in place, and return the misfit, given the views' summed squares ``size``."""
    c, n = Vt.shape
    G = np.array([U_v.T @ U_v for U_v in U])
    parts = np.concatenate([np.maximum(-G, 0), np.maximum(G, 0)], axis=1)
    if present is None:  # one product then serves all views
        G, parts = G.sum(axis=0, keepdims=True), parts.sum(axis=0, keepdims=True)
    parts = np.hstack(list(parts))
    blocks = [(rows, _signed_parts(views, U, rows)) for rows in row_blocks(n, c, ENTRIES)]
    misfit = np.inf
    for _ in range(V_STEPS):
        previous, misfit = misfit, size
        for rows, F in blocks:
            V, has = Vt[:, rows], None if present is None else present[:, rows]
            terms = parts @ _masked(V, has)
            terms += F
            ratio, divisor = terms[:c], terms[c:]
            ratio /= np.maximum(divisor, FLOOR, out=divisor)
            np.sqrt(ratio, out=ratio)
            ratio *= V
            V[:] = ratio
            # |O_v (X_v - V U_v')|^2 = |X_v|^2 - 2 <V, X_v U_v> + <V' O_v V, U_v' U_v>
            misfit += np.vdot(_masked(V, has) @ ratio.T, G) - 2 * (
                np.vdot(ratio, F[:c]) - np.vdot(ratio, F[c:])
            )
        if abs(misfit - previous) < V_TOL * previous:
            break
    return float(misfit)


def update_regression(U: Array, h: Array) -> Array:
    """Return H U (U' H U + I)^-1 for H = diag(h)."""
    roots = np.sqrt(h)[:, None]
    P, s, Qt = np.linalg.svd(roots * U, full_matrices=False)
    s[s <= NULL * s[0]] = 0
    return roots * (P * (s / (s**2 + 1))) @ Qt


def _balance(Vt: Array, U: Sequence[Array]) -> None:
    """Give each column of V the sum 1, and keep the products V U_v'."""
    sums = Vt.sum(axis=1)
    Vt /= np.maximum(sums, TINY)[:, None]
    for U_v in U:
        U_v *= sums


def _row_lengths(B: Array) -> Array:
    return np.sqrt(sq_row_norms(B) + FLOOR)


def _presence(views: Views) -> Array:
    """Return the diagonals of the O_v, as (m, n) booleans."""
    return np.ones((len(views), views.n_samples), bool) if views.present is None else views.present.T.copy()


def _masked(Vt: Array, present: Array | None) -> Array:
    """Return the V' O_v one below the other, or V' alone if no view is missing."""
    return Vt if present is None else (present[:, None] * Vt).reshape(-1, Vt.shape[1])


def _grams(Vt: Array, present: Array | None) -> Array:
    """Return the V' O_v V, or V'V alone if no view is missing."""
    c, n = Vt.shape
    blocks = (
        _masked(Vt[:, rows], None if present is None else present[:, rows]) @ Vt[:, rows].T
        for rows in row_blocks(n, c, ENTRIES)
    )
    return np.reshape(sum(blocks), (-1, c, c))


def _transposed_product(X: Matrix, Vt: Array) -> Array:
    """Return X'V. Blocks of rows are multiplied in X's precision, and summed in double."""
    if X.dtype == float:
        return (Vt.astype(float, copy=False) @ X).T
    products = (Vt[:, rows].astype(X.dtype) @ X[rows] for rows in row_blocks(*X.shape))
    return sum(products, np.zeros((len(Vt), X.shape[1]))).T


def _signed_parts(views: Views, U: Sequence[Array], rows: slice) -> Array:
    """Return some rows of sum_v [X_v U_v]+ and of sum_v [X_v U_v]-, transposed, one below the other."""
    F = np.array([U_v.T.astype(X.dtype) @ X[rows].T for X, U_v in zip(views, U)])
    return np.vstack([np.maximum(F, 0).sum(axis=0, dtype=float), np.maximum(-F, 0).sum(axis=0, dtype=float)])


@cached
def _view_labels(view: Views, c: int, seed: int) -> Array:
    """Return the k-means labels of one view, in which an absent sample is the mean of those present."""
    X, has = view[0], _presence(view)[0]
    if sparse.issparse(X):
        X = X[:, np.union1d(0, X.indices)]  # centres are dense, and empty columns add nothing to a distance
    if has.any() and not has.all():
        X = mean_filled(X, has)
    return lloyd(X, c, max_iter=LLOYD_PASSES, n_init=STARTS, rng=np.random.default_rng(seed)).labels


@dataclass(repr=False, eq=False, kw_only=True)
class DAIMC(Clusterer):
    """Doubly aligned incomplete multi-view clustering: one non-negative factor for all views that a sample has.

    Parameters
    ----------
    alpha : float
        The weight of the regression that aligns the views' bases.
    beta : float
        Makes that regression use few features.
    max_iter : int
        The limit on rounds.
    tol : float
        Stop when the objective changes by less than this share.

    References
    ----------
    Hu and Chen, "Doubly aligned incomplete multi-view clustering", IJCAI 2018.
    """

    info = Info(
        label="DAIMC",
        source="Hu and Chen, IJCAI 2018",
        grid=dict.fromkeys(("alpha", "beta"), (1e-4, 1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0, 1e3, 1e4)),
        incomplete=True,
        single_precision=True,
    )

    alpha: Positive = 1e-4
    beta: Positive = 1e4
    max_iter: Count = 30
    tol: NonNegative = 1e-4

    def memory_bytes(self, n_samples: int, dims: Sequence[int]) -> float:
        # V and the two parts of X_v U_v, the views' labels, the U_v and B_v, and the centres of the k-means starts.
        c = self.n_clusters
        return 8 * (n_samples * (3 * c + len(dims)) + c * (4 * sum(dims) + 4 * STARTS * max(dims)))

    def _unscaled(self, views: Views) -> Views:
        return require_moderate_units(views, self.info.label)

    def _solve(self, views: Views) -> Solution:
        c = self.n_clusters
        seeds = np.random.default_rng(self.random_state).integers(2**63, size=len(views)).tolist()
        labels = [_view_labels(view, c, seed) for view, seed in zip(views.each(), seeds)]
        V, trace = solve(
            views, labels, c, alpha=self.alpha, beta=self.beta, max_iter=self.max_iter, tol=self.tol
        )
        return Solution(embedding=V, n_init=1, trace=trace)
