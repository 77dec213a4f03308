"""Adaptively weighted Procrustes (Nie, Tian and Li, KDD 2018): minimise over one-hot Y and orthogonal R_v

    sum_v ||Y - F_v R_v||_F,

where F_v holds the top eigenvectors of view v's normalised neighbour graph. A round costs O(m n c^2).
Departures: the first Y depends on the eigenvectors' signs, which the seed draws; the loop ends as soon as Y
repeats; the graphs are those of Liang's implementation. Where several R_v fit equally well, as when a cluster is
empty, a fixed random sequence chooses, where the program leaves it to rounding errors.
"""

from dataclasses import dataclass

import numpy as np

from mvbench.arrays import Array
from mvbench.methods.base import Count, Info, Solution
from mvbench.methods.graph._base import GraphClusterer
from mvbench.methods.graph._spectra import Distance, GraphSettings, Signs, one_hot, spectrum, with_signs
from mvbench.numerics.constants import EPS
from mvbench.numerics.procrustes import nearest_polar
from mvbench.numerics.ties import first_largest
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views


def step(F: Array, labels: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Rotate each F_v in F (m, n, c) towards the labels; return the next labels and the residuals p."""
    Y = one_hot(labels, F.shape[2])
    overlaps = F.mT @ Y
    rotated = F @ nearest_polar(overlaps, rng.standard_normal(overlaps.shape))  # R_v = polar(F_v' Y)
    p = np.maximum(np.linalg.norm(Y - rotated, axis=(1, 2)), EPS)  # p_v = ||Y - F_v R_v||
    # Y marks the largest entries of sum_v F_v R_v / p_v
    return first_largest(np.tensordot(1 / p, rotated, 1), axis=1), p


def solve(F: Array, max_iter: int) -> tuple[Array, Array, Trace]:
    """Return the labels, the residuals p and the history of their sum."""
    labels, trace = first_largest(F.sum(axis=0), axis=1), Trace()
    rng = np.random.default_rng(0)
    for _ in range(max_iter):
        previous = labels
        labels, p = step(F, previous, rng)
        if trace.record(p.sum(), converged=np.array_equal(labels, previous)):
            break
    return labels, p, trace


@dataclass(repr=False, eq=False, kw_only=True)
class AWP(GraphClusterer):
    """Adaptively weighted Procrustes: rotates each view's eigenvectors onto one partition.

    Parameters
    ----------
    n_neighbors : int
        Neighbours per sample in each view's graph.
    metric : {"euclidean", "cosine"}
        The distance between neighbours.
    signs : {"random", "fixed"}
        The eigenvectors' signs: drawn from ``random_state``, or such that the largest entry is positive.
    max_iter : int
        The most rounds.

    Attributes
    ----------
    view_weights_ : ndarray of shape (n_views,)
        Inversely proportional to each view's residual; they sum to 1.

    References
    ----------
    Nie, Tian and Li, "Multiview clustering via adaptively weighted Procrustes", KDD 2018.
    """

    info = Info(label="AWP", source="Nie, Tian and Li, KDD 2018")

    n_neighbors: Count = 10
    metric: Distance = "euclidean"
    signs: Signs = "random"
    max_iter: Count = 300

    def _solve(self, views: Views) -> Solution:
        graph = GraphSettings("knn", self.n_neighbors, self.metric)
        F = np.stack([spectrum(view, graph, self.n_clusters)[1] for view in views.each()])
        labels, p, trace = solve(with_signs(F, self.signs, self.random_state), self.max_iter)
        self.view_weights_ = (1 / p) / (1 / p).sum()
        return Solution(labels=labels, trace=trace)
