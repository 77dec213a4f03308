"""FastMICE: an ensemble of spectral clusterings on random anchor graphs. It has no objective.

Each base clustering draws some views, some features of each and a number of clusters, links the samples to anchors
in every drawn view, and cuts that bipartite graph. The answer is the cut of the graph between the samples and all
base clusters. With M base clusterings and p anchors it costs O(M (n sqrt(p) d + p^2 d)).

Departures: a draw of only constant features gets one that varies; anchors without samples are dropped; the numbers
of candidates, neighbours and clusters are capped by what there is; a negative cosine counts as 0; and a graph with
more components than clusters keeps the largest, where the authors' program takes an arbitrary mixture.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, Matrix, Sparse, row_blocks
from mvbench.methods.base import DENSE_WIDTH, Clusterer, Count, Info, PerCluster, Solution, multiplied_out
from mvbench.methods.kmeans._anchor_graph import BLOCK, PASSES, Links, ViewDraw, anchor_graph
from mvbench.numerics.assignment import working_bytes
from mvbench.numerics.eigen import top_eigenpairs
from mvbench.numerics.lloyd import draw_starts, lloyd_from
from mvbench.numerics.scaling import Scaling, unit_rows
from mvbench.numerics.units import Extent
from mvbench.numerics.views import Views

FEATURE_SHARES = 0.2, 0.8
"""The range of the share of a view's features that a graph uses."""
POOL = 10
"""The samples from which the anchors are learnt, for each anchor."""
CONSENSUS_PASSES, CONSENSUS_STARTS = 20, 5


class BaseDraw(NamedTuple):
    """The random choices behind one base clustering."""

    views: Sequence[ViewDraw]
    start: Array
    """The samples that start its k-means, one for each cluster."""


def draw_base(n: int, telling: Sequence[Array], c: int, n_anchors: int, rng: np.random.Generator) -> BaseDraw:
    """Make the random choices of one base clustering. Its views share the anchors equally.

    ``telling`` marks, for each view, the features that can affect a distance.
    """

    def some(size: int, of: int) -> Array:
        return rng.choice(of, min(size, of), replace=False)

    k, views = int(rng.integers(c, 2 * c + 1)), some(int(rng.integers(len(telling))) + 1, len(telling))
    p, draws = math.ceil(min(n_anchors, n) / len(views)), []
    for v in views:
        features = some(math.ceil(rng.uniform(*FEATURE_SHARES) * len(telling[v])), len(telling[v]))
        if telling[v].any():  # the others would only cost time, and memory in the anchors of a sparse view
            features = features[telling[v][features]]
            features = features if len(features) else rng.choice(np.flatnonzero(telling[v]), 1)
        pool = some(POOL * p, n)
        draws.append(ViewDraw(v, np.sort(features), pool, some(p, len(pool)), some(math.isqrt(p), p)))
    return BaseDraw(draws, some(k, n))


def _telling(X: Matrix, cosine: bool) -> Array:
    extent = Extent.of(X)
    return extent.magnitudes > 0 if cosine else extent.varies


def side_by_side(graphs: Sequence[Links]) -> Sparse:
    """Return the bipartite graph between the samples and the anchors of all the graphs."""
    firsts = np.cumsum([0, *(graph.n_anchors for graph in graphs)]).tolist()
    anchors = np.hstack([graph.anchors + first for graph, first in zip(graphs, firsts)])
    weights, (n, K) = np.hstack([graph.weights for graph in graphs]), anchors.shape
    ends = np.arange(0, n * K + 1, K, dtype=sparse.get_index_dtype(maxval=n * K))
    return sparse.csr_array((weights.ravel(), anchors.ravel(), ends), (n, firsts[-1]))


def base_graph(
    views: Sequence[Matrix], draws: Sequence[ViewDraw], n_neighbors: int, *, cosine: bool
) -> Sparse:
    """Return the graph of one base clustering. Its views share the neighbours equally."""
    K = math.ceil(n_neighbors / len(draws))
    return side_by_side([anchor_graph(views[draw.view], draw, K, cosine=cosine) for draw in draws])


def embed(B: Sparse, k: int) -> Array:
    """Return the spectral embedding of the samples of a bipartite graph, through that of its few anchors."""
    (n, p), roots = B.shape, np.sqrt(B.sum(axis=0))
    used, blocks = np.flatnonzero(roots), list(row_blocks(n, B.nnz // n, entries=2**18))
    # W = B' diag(row sums)^-1 B, the walk from an anchor to a sample and back
    W = sparse.csr_array((p, p))
    for rows in blocks:
        block = B[rows]
        W += block.T @ _walk(block)
    # V = the top k eigenvectors of diag(q)^-1/2 W diag(q)^-1/2, where q holds the column sums
    scale = sparse.diags_array(1 / roots[used])
    V = top_eigenpairs(scale @ W[used][:, used] @ scale, k, perron=roots[used])[1]
    # The samples get the weighted means of their anchors' rows of diag(q)^-1/2 V, at length 1.
    at_anchors, U = np.zeros((p, V.shape[1])), np.empty((n, V.shape[1]))
    at_anchors[used] = scale @ V
    for rows in blocks:
        U[rows] = unit_rows(_walk(B[rows]) @ at_anchors)
    return U


def _walk(B: Sparse) -> Sparse:
    """Return B, which has as many entries in every row, with rows that sum to 1."""
    weights = B.data.reshape(B.shape[0], -1)
    shares = weights / np.einsum("ij->i", weights)[:, None]
    return sparse.csr_array((shares.ravel(), B.indices, B.indptr), B.shape)


def base_clustering(views: Sequence[Matrix], draw: BaseDraw, n_neighbors: int, *, cosine: bool) -> Array:
    """Return the labels of one base clustering."""
    U = embed(base_graph(views, draw.views, n_neighbors, cosine=cosine), len(draw.start))
    return lloyd_from(U, draw.start[None], max_iter=PASSES, spherical=True).labels


def consensus(clusterings: Iterable[Array], starts: Array) -> tuple[Array, Array]:
    """Return the embedding and the labels that the base clusterings give, from (starts, c) samples."""
    graphs = (
        Links(labels.astype(np.int32)[:, None], np.broadcast_to(1.0, (len(labels), 1)), labels.max() + 1)
        for labels in clusterings
    )
    U = embed(side_by_side(list(graphs)), starts.shape[1])
    return U, lloyd_from(U, starts, max_iter=CONSENSUS_PASSES, spherical=True).labels


@dataclass(repr=False, eq=False, kw_only=True)
class FastMICE(Clusterer):
    """Fast multi-view clustering via ensembles: the consensus of spectral clusterings on random anchor graphs.

    Parameters
    ----------
    n_clusterings : int
        The number of base clusterings.
    n_anchors : int or str
        The anchors of a base clustering, shared among its views; at most the number of samples. "20c" means 20
        for each cluster.
    n_neighbors : int
        The anchors to which a base clustering links each sample, likewise shared.
    metric : {"auto", "euclidean", "cosine"}
        The distance between samples and anchors. The authors use the cosine for text, and so does "auto" where
        every view is mostly zero.

    Attributes
    ----------
    embedding_ : ndarray of shape (n_samples, n_clusters)
        The spectral embedding of the consensus.

    References
    ----------
    Huang, Wang and Lai, "Fast multi-view clustering via ensembles: towards scalability, superiority, and
    simplicity", IEEE TKDE 2023.
    """

    info = Info(label="FastMICE", source="Huang, Wang and Lai, IEEE TKDE 2023", single_precision=True)

    scaling: Scaling = "none"
    n_clusterings: Count = 20
    n_anchors: PerCluster = 1000
    n_neighbors: Count = 5
    metric: Literal["auto", "euclidean", "cosine"] = "auto"

    def memory_bytes(self, n_samples: int, dims: Sequence[int]) -> float:
        n, c = n_samples, self.n_clusters
        p, d = min(multiplied_out(self.n_anchors, c), n), math.ceil(FEATURE_SHARES[1] * max(dims))
        pool = min(POOL * p, n)
        anchors = (
            8 * pool * min(d, DENSE_WIDTH)
            + working_bytes(pool, [d], p, 1)
            + 24 * p**2
            + 12 * min(n * d, BLOCK)
        )
        links = 24 * n * (self.n_neighbors + len(dims))
        cut = 16 * n * c + working_bytes(n, [2 * c], 2 * c, 1)
        return 4 * n * self.n_clusterings + max(anchors + links, cut, 16 * n * self.n_clusterings + 8 * n * c)

    def _centers_sparse_views(self) -> bool:
        return True

    def _unscaled(self, views: Views) -> Views:
        return views.in_ordinary_units(together=False)

    def _solve(self, views: Views) -> Solution:
        cosine = all(map(sparse.issparse, views)) if self.metric == "auto" else self.metric == "cosine"
        rng = np.random.default_rng(self.random_state)
        views = views.with_lines_bent() if cosine else views
        n, c = views.n_samples, self.n_clusters
        p, telling = multiplied_out(self.n_anchors, c), [_telling(X, cosine) for X in views]
        starts = draw_starts(n, c, CONSENSUS_STARTS, rng)
        draws = (draw_base(n, telling, c, p, rng) for _ in range(self.n_clusterings))
        U, labels = consensus(
            (base_clustering(views, draw, self.n_neighbors, cosine=cosine) for draw in draws), starts
        )
        return Solution(labels=labels, embedding=U)
