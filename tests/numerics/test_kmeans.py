import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from mvbench.numerics.kmeans import kmeans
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
