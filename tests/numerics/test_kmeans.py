import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from mvbench.arrays import dense
from mvbench.numerics.kmeans import kmeans, kmeans_joined
from tests.oracles.lloyd import means
from tests.support import planted


def inertia(X, labels):
    return sum(np.square(X[labels == j] - X[labels == j].mean(axis=0)).sum() for j in np.unique(labels))


@pytest.mark.parametrize(("n", "c"), [(30, 3), (400, 40), (9000, 4), (16000, 4)])
def test_planted_clusters_are_found(n, c):
    (X,), labels = planted(n, (20,), c, noise=0.1)
    assert adjusted_rand_score(labels, kmeans(X + 1e8, c, n_init=20, seed=0)) == 1


def test_inertia_is_as_low_as_scikit_learns():
    (X,), _ = planted(400, (6,), 20, noise=0.5)
    ours = [inertia(X, kmeans(X, 20, n_init=5, seed=seed)) for seed in range(20)]
    theirs = [KMeans(20, n_init=5, random_state=seed).fit(X).inertia_ for seed in range(20)]
    assert np.mean(ours) < 1.01 * np.mean(theirs)


def test_the_seed_decides():
    X = np.random.default_rng(0).random((200, 5))
    first, again, other = (kmeans(X, 9, n_init=2, seed=seed) for seed in (1, 1, 2))
    assert_array_equal(first, again)
    assert adjusted_rand_score(first, other) < 1


@pytest.mark.parametrize("distinct", [1, 3, 4])
def test_identical_rows_are_never_split(distinct):
    groups = np.arange(40) % distinct
    X = np.random.default_rng(0).random((distinct, 3))[groups]
    assert adjusted_rand_score(groups, kmeans(X, 4, n_init=5, seed=0)) == 1


@pytest.fixture
def _large(monkeypatch):
    """Small inputs take the path of large ones, with its sample."""
    monkeypatch.setattr("mvbench.numerics.kmeans._SMALL_UP_TO", 0)
    monkeypatch.setattr("mvbench.numerics.kmeans._SAMPLE_PER_CLUSTER", 100)


@pytest.mark.usefixtures("_large")
def test_a_large_embedding_ends_at_a_fixed_point_as_good_as_scikit_learns():
    (X,), _ = planted(6000, (4,), 6, noise=1)
    labels = kmeans(X, 6, n_init=10, seed=0)
    assert_array_equal(cdist(X, means(X, labels, 6)).argmin(axis=1), labels)
    assert inertia(X, labels) < 1.001 * KMeans(6, n_init=10, random_state=0).fit(X).inertia_


@pytest.mark.usefixtures("_large")
def test_the_sample_loses_no_small_distant_cluster():
    (X,), labels = planted(8000, (5,), 2, noise=0.1)
    X[:2], X[2:4], labels[:4] = 300, -300, [2, 2, 3, 3]
    assert adjusted_rand_score(labels, kmeans(X, 4, n_init=5, seed=0)) == 1


@pytest.mark.usefixtures("_large")
@pytest.mark.parametrize("distinct", [1, 3])
def test_identical_rows_of_a_large_embedding_are_never_split(distinct):
    groups = np.arange(2000) % distinct
    X = np.random.default_rng(0).random((distinct, 3))[groups]
    assert adjusted_rand_score(groups, kmeans(X, 4, n_init=5, seed=0)) == 1


def test_matrices_side_by_side_give_what_their_join_gives():
    (first, second, third), _ = planted(300, (4, 7, 5), 5, noise=2)
    parts = [first + 50, second.astype(np.float32), sparse.csr_array(np.maximum(third, 0))]
    X = np.hstack([dense(part) for part in parts])
    run = kmeans_joined(parts, 5, n_init=3, seed=0)
    assert adjusted_rand_score(run.labels, kmeans_joined([X], 5, n_init=3, seed=0).labels) == 1
    assert_allclose(run.centers, means(X, run.labels, 5), atol=1e-12)
    assert run.inertia == pytest.approx(inertia(X, run.labels))


def test_seeding_sees_clusters_that_single_precision_cannot():
    (X,), labels = planted(600, (8,), 24, noise=0.01)
    X[labels % 2 == 0] += 1e5
    assert adjusted_rand_score(labels, kmeans_joined([X], 24, n_init=2, seed=0).labels) == 1
