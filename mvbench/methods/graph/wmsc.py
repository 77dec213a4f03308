"""Weighted multi-view spectral clustering (Zong, Zhang, Liu and Yu, AAAI 2018): minimise over the simplex

    sum_a ||(sum_v mu_v N_v) V_a - V_a Lambda_a||^2 + beta ||mu||^2 + eta mu' Q mu,

then cluster sum_v mu_v N_v. N_v is view v's normalised neighbour graph with top eigenpairs (Lambda_v, V_v),
and Q is the Laplacian of pi minus the largest angle between two views' V. The cost is m + 1 sparse
eigenproblems. The authors released no code: this follows Liang's implementation, including its graphs.
"""

from dataclasses import dataclass

import numpy as np

from mvbench.arrays import Array, Sparse
from mvbench.methods.base import Count, Info, NonNegative, Solution
from mvbench.methods.graph._base import GraphClusterer
from mvbench.methods.graph._spectra import Distance, GraphSettings, spectrum
from mvbench.numerics.eigen import top_eigenpairs
from mvbench.numerics.graphs import laplacian
from mvbench.numerics.scaling import unit_rows
from mvbench.numerics.simplex import simplex_qp
from mvbench.numerics.views import Views


def view_weights(N: list[Sparse], spectra: list[tuple[Array, Array]], beta: float, eta: float) -> Array:
    """Return mu. ``beta`` and ``eta`` are relative to the size of the first term."""
    m = len(N)
    T, y = np.zeros((m, m)), np.zeros(m)
    for values, V in spectra:
        images = np.stack([(N_v @ V).ravel() for N_v in N])
        T += images @ images.T
        y += images @ (V * values).ravel()
    cosines = np.linalg.norm([[A.T @ B for _, B in spectra] for _, A in spectra], ord=-2, axis=(2, 3))
    Q, I = laplacian(np.pi - np.arccos(np.minimum(cosines, 1))), np.eye(m)
    beta *= float(np.linalg.norm(T + Q) / np.sqrt(m))
    eta *= float(np.linalg.norm(T + I) / (np.linalg.norm(Q) or 1))
    return simplex_qp(T + beta * I + eta * Q, y)


@dataclass(repr=False, eq=False, kw_only=True)
class WMSC(GraphClusterer):
    """Spectral clustering of the mix of graphs that least perturbs each view's eigenvectors.

    Parameters
    ----------
    beta : float
        How strongly the view weights are drawn to equality.
    eta : float
        How strongly views with similar eigenvectors are drawn to similar weights.
    n_neighbors : int
        Neighbours per sample in each view's graph.
    metric : {"euclidean", "cosine"}
        The distance between neighbours.

    Attributes
    ----------
    affinity_ : sparse matrix of shape (n_samples, n_samples)
    view_weights_ : ndarray of shape (n_views,)

    References
    ----------
    Zong, Zhang, Liu and Yu, "Weighted multi-view spectral clustering based on spectral perturbation", AAAI
    2018.
    """

    info = Info(
        label="WMSC",
        source="Zong, Zhang, Liu and Yu, AAAI 2018",
        seeded=False,
        note="WMSC follows Liang's implementation, as its authors released none.",
    )

    beta: NonNegative = 0.1
    eta: NonNegative = 0.1
    n_neighbors: Count = 10
    metric: Distance = "euclidean"

    def _solve(self, views: Views) -> Solution:
        graph = GraphSettings("knn", self.n_neighbors, self.metric)
        N = [graph.normalized(view) for view in views.each()]
        spectra = [spectrum(view, graph, self.n_clusters) for view in views.each()]
        self.view_weights_ = view_weights(N, spectra, self.beta, self.eta)
        self.affinity_ = sum(weight * N_v for weight, N_v in zip(self.view_weights_, N))
        return Solution(embedding=unit_rows(top_eigenpairs(self.affinity_, self.n_clusters)[1]), n_init=10)
