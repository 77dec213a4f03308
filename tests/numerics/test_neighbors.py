from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist

from mvbench.arrays import dense
from mvbench.numerics import neighbors, sparse_search
from mvbench.numerics.graphs import adaptive_graph, knn_gaussian_graph, laplacian, normalized
from mvbench.numerics.neighbors import nearest, smallest, sq_distances
from mvbench.numerics.views import Views
from tests.oracles import graphs as oracle
from tests.support import planted

METRICS = ["euclidean", "cosine", "correlation"]


def data(share, n=800):
    rng = np.random.default_rng(0)
    return rng.random((n, 200)) * (rng.random((n, 200)) < share)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("share", [1, 0.08])
def test_nearest_matches_a_full_sort(metric, share):
    X = data(share)
    view, D = Views.of(X), oracle.distances(X, metric)
    assert sparse.issparse(view[0]) == (share < 1)
    indices, distances = nearest(view, 7, metric)
    assert_array_equal(indices, oracle.neighbors(D, 7))
    assert_allclose(distances, np.take_along_axis(D, indices, axis=1))


def test_ties_go_to_the_lower_index_and_a_sample_is_not_its_own_neighbour():
    X = np.random.default_rng(0).integers(1, 4, size=(700, 3)) + 1e9
    assert_array_equal(nearest(Views.of(X), 40)[0], oracle.neighbors(cdist(X, X, "sqeuclidean"), 40))


@pytest.mark.parametrize("share", [1, 0.08])
def test_an_all_zero_sample_is_orthogonal_to_the_others(share):
    X = data(share, n=50)
    X[3] = 0
    assert_allclose(nearest(Views.of(X), 5, "cosine")[1][3], 1)
    assert_allclose(nearest(Views.of(X), 5, "correlation")[1][3], 199)


@pytest.mark.parametrize(("width", "k"), [(5, 5), (37, 2), (1000, 9)])
def test_smallest_is_a_stable_sort(width, k):
    costs = np.random.default_rng(0).integers(20, size=(30, width)).astype(float)
    costs[:, 1] = np.inf
    assert_array_equal(smallest(costs, k), np.argsort(costs, axis=1, kind="stable")[:, :k])


def test_sq_distances():
    X = data(0.08, n=30)
    assert_allclose(sq_distances(sparse.csr_array(X)), cdist(X, X, "sqeuclidean"))
    assert_allclose(sq_distances(X[:9], X[9:]), cdist(X[:9], X[9:], "sqeuclidean"))


@pytest.mark.parametrize("noise", [1, pytest.param(1e-3, marks=pytest.mark.slow)])
def test_approximate_search_is_repeatable_and_finds_nearly_all(monkeypatch, noise):
    X = planted(4000, (10,), 8, noise)[0][0]
    X[:50] = X[0]
    expected = nearest(Views.of(X), 10)[1]
    monkeypatch.setattr(neighbors, "EXACT_UP_TO", 100)
    indices, distances = nearest(Views.of(X), 10)
    assert_array_equal(indices, nearest(Views.of(X), 10)[0])
    assert (indices != np.arange(4000)[:, None]).all()
    true = np.square(X[:, None] - X[indices]).sum(axis=2)
    assert_allclose(distances, true, atol=1e-2 * true.mean())
    assert np.mean(true <= expected[:, -1:] + 1e-12) > 0.99


def test_approximate_search_survives_identical_samples_and_small_cells(monkeypatch):
    monkeypatch.setattr(neighbors, "EXACT_UP_TO", 100)
    monkeypatch.setattr(neighbors, "_PROBES", 1)
    X = np.ones((600, 4))
    X[:9] = 5
    indices = nearest(Views.of(X), 20)[0]
    assert indices.min() >= 0
    assert all(len({i, *row}) == 21 for i, row in enumerate(indices))


def test_graphs_match_their_definitions():
    X = data(1, n=60)
    D, view = oracle.distances(X, "euclidean"), Views.of(X)
    assert_allclose(adaptive_graph(view, 5).toarray(), oracle.adaptive_graph(D, 5), atol=1e-12)
    kept = oracle.adaptive_graph(D, 5) > 0
    A = kept * np.exp(-D / (2 * np.sqrt(D[kept]).mean() ** 2))
    W = (A + A.T) / 2
    assert_allclose(knn_gaussian_graph(view, 5).toarray(), W)
    for form in (np.array, sparse.csr_array):
        assert_allclose(dense(laplacian(form(A))), np.diag(W.sum(axis=1)) - W)
        assert_allclose(np.eye(60) - dense(normalized(form(W))), oracle.normalized_laplacian(W))


@pytest.mark.parametrize("n", [2, 3, 30])
def test_adaptive_rows_sum_to_one_among_identical_samples(n):
    W = adaptive_graph(Views.of(np.ones((n, 3))), 5)
    assert_allclose(W.sum(axis=1), 1)
    assert not W.diagonal().any()


def test_faiss_gets_one_thread_on_macos(monkeypatch):
    import faiss

    asked = []
    monkeypatch.setattr(neighbors, "EXACT_UP_TO", 100)
    monkeypatch.setattr(neighbors, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(faiss, "omp_set_num_threads", asked.append)
    nearest(Views.of(data(1, n=600)), 5)
    assert asked == [1]


@pytest.fixture
def small_tiles(monkeypatch):
    monkeypatch.setattr(neighbors, "_TILES_FROM", 0)
    monkeypatch.setattr(sparse_search, "_TILE", 100)
    monkeypatch.setattr(sparse_search, "_STRIP", 16)


def words(n=450):
    """Counts with a few frequent features and many rare ones, copies, and an all-zero sample."""
    X = np.random.default_rng(0).poisson(1.5 / np.arange(1, 301), size=(n, 300)).astype(float)
    X[200:260], X[5] = X[7], 0
    return X


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("k", [7, 120])
def test_search_in_tiles_finds_the_same_distances(metric, k, request):
    expected = nearest(Views.of(words()), k, metric)[1]
    request.getfixturevalue("small_tiles")
    indices, distances = nearest(Views.of(words()), k, metric)
    assert_allclose(distances, expected, atol=1e-9)
    assert all(len({i, *row}) == k + 1 for i, row in enumerate(indices))


@pytest.mark.parametrize("unit", [1, 0.1])
def test_search_in_tiles_gives_ties_to_the_lower_index(unit, small_tiles):
    X = words()[260:] if unit != 1 else words()
    assert sparse.issparse(Views.of(X)[0])
    expected = oracle.neighbors(cdist(X, X, "sqeuclidean"), 40)
    assert_array_equal(nearest(Views.of(unit * X), 40)[0], expected)
