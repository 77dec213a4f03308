import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist

from mvbench.methods import FastMICE
from mvbench.methods.kmeans import _anchor_graph, fastmice
from mvbench.metrics import score
from tests.methods.kmeans.stored import PARITY, stored
from tests.oracles.lloyd import lloyd
from tests.support import planted


@pytest.mark.slow
@pytest.mark.parametrize("dataset", PARITY)
def test_the_authors_draws_give_their_results(dataset):
    views, expected = stored("fastmice", dataset)
    names = _anchor_graph.ViewDraw._fields[1:]
    clusterings = []
    for b, labels in enumerate(expected["base_labels"]):
        draws = [
            _anchor_graph.ViewDraw(v, *(expected[f"b{b}_v{v}_{name}"] for name in names))
            for v in expected[f"b{b}_views"]
        ]
        if b < 5:
            graph = fastmice.base_graph(views, draws, 5, cosine=False)
            assert_allclose(graph.toarray(), expected[f"b{b}_graph"], rtol=0, atol=1e-6)
        draw = fastmice.BaseDraw(draws, expected[f"b{b}_start"])
        clusterings.append(fastmice.base_clustering(views, draw, 5, cosine=False))
        assert_array_equal(clusterings[-1], labels)
    U, labels = fastmice.consensus(clusterings, expected["consensus_starts"])
    assert_allclose(U @ U.T, expected["embedding"] @ expected["embedding"].T, rtol=0, atol=1e-6)
    assert score(expected["labels"], labels)["ari"] == 1


def textbook_graph(X, draw, K, metric):
    """The search and the weights, one sample at a time."""
    X, cosine = X[:, draw.features], metric == "cosine"
    anchors = lloyd(X[draw.pool], [draw.anchor_start], 5, cosine)[1]
    groups, centers = lloyd(anchors, [draw.group_start], 5, cosine)
    D, between = cdist(X, anchors, metric), cdist(anchors, anchors, metric)
    kept = np.zeros(D.shape, dtype=bool)
    for i, group in enumerate(cdist(X, centers, metric).argmin(axis=1)):
        candidates = between[np.where(groups == group, D[i], np.inf).argmin()].argsort()[: 10 * K + 1]
        kept[i, candidates[D[i, candidates].argsort()[:K]]] = True
    W = kept * (np.maximum(1 - D, 0) if cosine else np.exp(-(D**2) / (2 * D[kept].mean() ** 2)))
    return W / np.linalg.norm(W, axis=1, keepdims=True)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, np.float32])
def test_a_graph_is_that_of_the_plain_search(metric, form, monkeypatch):
    monkeypatch.setattr(_anchor_graph, "BLOCK", 2000)
    X = planted(500, (30,), noise=2)[0][0].astype(np.float32).astype(float)
    (draw,) = fastmice.draw_base(500, [X.any(axis=0)], 3, 45, np.random.default_rng(0)).views
    graph = fastmice.base_graph([form(X)], [draw], 2, cosine=metric == "cosine")
    assert_allclose(graph.toarray(), textbook_graph(X, draw, 2, metric), rtol=0, atol=1e-10)


def test_the_embedding_is_that_of_the_whole_bipartite_graph():
    (X,), _ = planted(80, (10,), noise=2)
    draws = fastmice.draw_base(80, [X.any(axis=0)], 3, 20, np.random.default_rng(0)).views
    B = fastmice.base_graph([X], draws, 5, cosine=False)
    W = B.toarray()
    P, values, _ = np.linalg.svd(W / np.sqrt(np.outer(W.sum(axis=1), W.sum(axis=0))))
    left = P[:, :4] * values[:4]
    left /= np.linalg.norm(left, axis=1, keepdims=True)
    U = fastmice.embed(B, 4)
    assert_allclose(U @ U.T, left @ left.T, atol=1e-8)


def test_the_cosine_ignores_the_lengths_of_documents():
    rng, labels = np.random.default_rng(0), np.arange(90) % 3
    topics = rng.dirichlet(np.full(400, 0.05), 3)
    counts = rng.poisson(30 * topics[labels]) * rng.choice([1, 100], (90, 1))
    counts[0] = 0
    found = FastMICE(n_clusters=3, metric="cosine", random_state=0).fit_predict([sparse.csr_array(counts)])
    assert score(labels[1:], found[1:])["acc"] == 1


@pytest.mark.parametrize("cosine", [False, True])
def test_rounding_error_breaks_no_tie(cosine):
    X = np.random.default_rng(0).poisson(0.5, (120, 20)).astype(float)
    draws = fastmice.draw_base(120, [X.any(axis=0)], 3, 120, np.random.default_rng(1)).views
    first, second = (fastmice.base_graph([X * unit], draws, 3, cosine=cosine).toarray() for unit in (1, 0.7))
    assert_allclose(first, second, atol=1e-9)


@pytest.mark.parametrize(("share", "metric"), [(0.05, "cosine"), (0.5, "euclidean")])
def test_the_default_metric_is_the_cosine_for_word_counts(share, metric):
    rng = np.random.default_rng(0)
    views = [rng.poisson(3, (60, 200)) * (rng.random((60, 200)) < share) for _ in range(2)]
    default, chosen = (
        FastMICE(n_clusters=3, n_clusterings=3, random_state=0, **p) for p in ({}, {"metric": metric})
    )
    assert (default.fit(views).embedding_ == chosen.fit(views).embedding_).all()


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_wide_sparse_views_give_the_same_graph_in_their_span(metric):
    X, rng = sparse.random_array((60, 2000), density=0.08, format="csr", rng=0), np.random.default_rng(0)
    [draw] = fastmice.draw_base(60, [np.ones(2000, dtype=bool)], 3, 20, rng).views
    found, expected = (
        _anchor_graph.anchor_graph(Y, draw, 3, cosine=metric == "cosine") for Y in (X, X.toarray())
    )
    assert_array_equal(found.anchors, expected.anchors)
    assert_allclose(found.weights, expected.weights, atol=1e-6)
