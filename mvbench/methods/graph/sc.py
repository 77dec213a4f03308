"""Spectral clustering (Ng, Jordan and Weiss, NIPS 2002): maximise over U with orthonormal columns

    tr(U' D^-1/2 W D^-1/2 U),

scale the rows of U to length 1 and run k-means. W is a Gaussian kernel, at O(n^2) memory, or a sparse
neighbour graph. Departure: k-means gets 30 starts on either graph; Kumar's kernel program makes one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from mvbench.methods.base import Count, Info, SingleViewClusterer, Solution
from mvbench.methods.graph._base import GraphClusterer
from mvbench.methods.graph._spectra import Distance, GraphKind, GraphSettings, spectrum
from mvbench.numerics.scaling import unit_rows
from mvbench.numerics.views import Views

SOURCE = "Ng, Jordan and Weiss, NIPS 2002"


@dataclass(repr=False, eq=False, kw_only=True)
class _Spectral(GraphClusterer):
    graph: GraphKind = "gaussian"
    n_neighbors: Count = 10
    metric: Distance = "euclidean"

    def _dense_arrays(self, n_samples: int, dims: Sequence[int]) -> float:
        return 2.5 if self.graph == "gaussian" else 0

    def _solve(self, views: Views) -> Solution:
        graph = GraphSettings(self.graph, self.n_neighbors, self.metric)
        self.affinity_ = graph.of(views)
        return Solution(embedding=unit_rows(spectrum(views, graph, self.n_clusters)[1]), n_init=30)


@dataclass(repr=False, eq=False, kw_only=True)
class SC(_Spectral, SingleViewClusterer):
    """Spectral clustering of one view.

    Parameters
    ----------
    graph : {"gaussian", "knn"}
        A Gaussian kernel whose width is the median distance, or Gaussian weights on nearest neighbours.
    n_neighbors : int
        Neighbours per sample, for ``graph="knn"``.
    metric : {"euclidean", "cosine"}
        The distance between neighbours, for ``graph="knn"``.

    Attributes
    ----------
    affinity_ : ndarray or sparse matrix of shape (n_samples, n_samples)

    References
    ----------
    Ng, Jordan and Weiss, NIPS 2002.
    """

    info = Info(label="SC", source=SOURCE, seeded=False, dense_arrays=2.5)


@dataclass(repr=False, eq=False, kw_only=True)
class SCConcat(_Spectral):
    """Spectral clustering of the scaled views side by side.

    Parameters
    ----------
    graph : {"knn", "gaussian"}
        Gaussian weights on nearest neighbours, or a Gaussian kernel whose width is the median distance.
    n_neighbors : int
        Neighbours per sample, for ``graph="knn"``.
    metric : {"euclidean", "cosine"}
        The distance between neighbours, for ``graph="knn"``.

    Attributes
    ----------
    affinity_ : ndarray or sparse matrix of shape (n_samples, n_samples)

    References
    ----------
    Ng, Jordan and Weiss, NIPS 2002.
    """

    info = Info(label="SC-concat", source=SOURCE, seeded=False)

    graph: GraphKind = "knn"

    def _joins_views(self) -> bool:
        return True
