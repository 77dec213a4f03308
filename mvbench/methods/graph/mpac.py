"""Multiple partitions aligned clustering (Kang et al., IJCAI 2019): minimise over S_v, F_v, R_v, Y and w

    sum_v ||X_v' - X_v' S_v||^2 + alpha ||S_v||^2 + beta tr(F_v' L(S_v) F_v) + gamma / w_v ||Y - F_v R_v||^2,

with orthonormal F_v, orthogonal R_v, one-hot Y and w on the simplex. This follows the authors' program, which
starts all views from the last one's eigenvectors, keeps R_v = I, and does not symmetrise S_v.

S_v is the ridge projection of X_v less a term of rank c + 2, so a descent step costs
O(n c (min(n, d) + c)). Departure: the seed draws the signs of the starting eigenvectors.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, dense
from mvbench.methods.base import Count, Info, Positive, Solution
from mvbench.methods.graph._base import GraphClusterer
from mvbench.methods.graph._spectra import Signs, one_hot, with_signs
from mvbench.numerics.constants import EPS
from mvbench.numerics.graphs import adaptive_graph, symmetrize
from mvbench.numerics.procrustes import polar
from mvbench.numerics.scaling import Scaling
from mvbench.numerics.spectral import laplacian_embedding
from mvbench.numerics.stiefel import Quadratic, curvilinear_search
from mvbench.numerics.ties import first_largest
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views, cached

START_NEIGHBORS, MIN_ROUNDS = 5, 5
"""As in the authors' program: the neighbours in the starting graph, and the rounds before it may stop."""


@cached
def row_space(view: Views) -> Array:
    """Return a W with orthogonal rows and W'W = XX', for the view X mapped as a whole to [-1, 1]."""
    X = view[0]
    n, d = X.shape
    middle, radius = (X.max() + X.min()) / 2, (X.max() - X.min()) / 2 or 1
    if d < n:
        X = (dense(X) - middle) / radius
        return np.linalg.eigh(X.T @ X)[1].T @ X.T
    if sparse.issparse(X):
        shift = middle * (X.sum(axis=1) - d * middle / 2)
        gram = dense(X @ X.T) - shift - shift[:, None]
    else:
        X = X - middle
        gram = X @ X.T
    squares, vectors = np.linalg.eigh(gram)
    return np.ascontiguousarray((vectors * np.sqrt(np.maximum(squares, 0)) / radius).T)


@cached
def initial_embedding(view: Views, c: int) -> Array:
    """Return the bottom eigenvectors of the Laplacian of a view's graph of adaptive neighbours."""
    return laplacian_embedding(symmetrize(adaptive_graph(view, START_NEIGHBORS)), c)


class RidgeProjection:
    """H = (XX' + alpha I)^-1 XX' = P'P, from a view's `row_space`. It is held as P if that is the smaller."""

    def __init__(self, W: Array, alpha: float) -> None:
        P = W / np.sqrt(np.sum(W**2, axis=1, keepdims=True) + alpha)
        self.factored = len(P) < P.shape[1]
        self.array = P if self.factored else P.T @ P

    def __matmul__(self, F: Array) -> Array:
        return self.array.T @ (self.array @ F) if self.factored else self.array @ F


def subproblem(H: RidgeProjection, F: Array, Y: Array, *, coupling: float, pull: float) -> Quadratic:
    """Return tr(F'MF) + pull ||Y - F||^2, where M is the Laplacian of the S that the given F defines.

    F and Y are (n, c). With the squared distances E between the rows of F, S = H - coupling (I - H) E.
    Its diagonal cancels in M.
    """
    n, c = F.shape
    norms, ones = np.einsum("ij,ij->i", F, F), np.ones(n)
    left, right = np.column_stack([norms, ones, -2 * F]), np.vstack([ones, norms, F.T])  # E = left right
    left = coupling * (H @ left - left)  # S = H + left right
    degrees = H @ ones + left.sum(axis=0) @ right
    T, constant = pull * Y, pull * (n + c)
    if not H.factored:
        M = np.diag(degrees) - H.array - left @ right
        return Quadratic(M.dot, T, constant)

    def multiply(F: Array) -> Array:
        product = degrees[:, None] * F
        product -= H @ F
        product -= left @ (right @ F)
        return product

    return Quadratic(multiply, T, constant)


def solve(
    W: list[Array], F0: Array, *, alpha: float, beta: float, gamma: float, max_iter: int
) -> tuple[Array, Array, Trace]:
    """Return the labels, w and the history of changed labels, from each view's `row_space` and F0 (n, c)."""
    m, c = len(W), F0.shape[1]
    H = [RidgeProjection(W_v, alpha) for W_v in W]
    F, w = np.stack([np.ascontiguousarray(F0)] * m), np.full(m, 1 / m)
    labels, trace = first_largest(F0, axis=1), Trace("share of labels changed")
    for t in range(max_iter):
        Y = one_hot(labels, c)
        for v in range(m):
            # S_v = the ridge solution for F_v; then F_v descends its part of the objective
            objective = subproblem(H[v], F[v], Y, coupling=beta / (4 * alpha), pull=gamma / (beta * w[v]))
            F[v] = curvilinear_search(objective, F[v])
        # w_v is proportional to ||Y - F_v R_v||, where R_v = polar(F_v' Y)
        q = np.maximum(np.linalg.norm(Y - F @ polar(F.mT @ Y), axis=(1, 2)), EPS)
        w = q / q.sum()
        # Y marks the largest entries of sum_v F_v / w_v
        previous, labels = labels, first_largest(np.tensordot(1 / w, F, 1), axis=1)
        changed = np.mean(labels != previous)
        if trace.record(changed, converged=t + 1 >= MIN_ROUNDS and changed == 0):
            break
    return labels, w, trace


@dataclass(repr=False, eq=False, kw_only=True)
class MPAC(GraphClusterer):
    """Learns a self-expressive graph and a partition per view, and aligns the partitions.

    Parameters
    ----------
    alpha : float
        The ridge penalty on each view's graph.
    beta : float
        The weight of each partition's smoothness on its graph.
    gamma : float
        The weight of each partition's agreement with the labels.
    signs : {"random", "fixed"}
        The starting eigenvectors' signs: drawn from ``random_state``, or such that the largest entry is
        positive.
    max_iter : int
        The most rounds. From round 5, the loop ends when the labels repeat.

    Attributes
    ----------
    view_weights_ : ndarray of shape (n_views,)
        Proportional to 1 / w; they sum to 1.

    References
    ----------
    Kang, Guo, Huang, Wang, Chen, Su and Xu, "Multiple partitions aligned clustering", IJCAI 2019.
    """

    info = Info(
        label="mPAC",
        source="Kang, Guo, Huang, Wang, Chen, Su and Xu, IJCAI 2019",
        grid={"alpha": (10.0, 20.0, 30.0), "beta": (1e-3, 1e-2, 1e-1), "gamma": (1e-6, 1e-5, 1e-4)},
    )

    scaling: Scaling = "none"
    alpha: Positive = 20.0
    beta: Positive = 1e-2
    gamma: Positive = 1e-5
    signs: Signs = "random"
    max_iter: Count = 100

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        shares = [min(d / n_samples, 1) for d in dims]
        return 2 * sum(shares) + 4 * max(shares) ** 2

    def _prepare(self, views: Views) -> Views:
        return super()._prepare(views).with_lines_bent()  # on a line, any samples represent any other

    def _solve(self, views: Views) -> Solution:
        W = [row_space(view) for view in views.each()]
        F0 = with_signs(initial_embedding(views.each()[-1], self.n_clusters), self.signs, self.random_state)
        labels, w, trace = solve(
            W, F0, alpha=self.alpha, beta=self.beta, gamma=self.gamma, max_iter=self.max_iter
        )
        self.view_weights_ = (1 / w) / (1 / w).sum()
        return Solution(labels=labels, trace=trace)
