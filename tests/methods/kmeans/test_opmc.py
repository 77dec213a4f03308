import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, sparse, stats
from scipy.spatial.distance import cdist

from mvbench.methods import OPMC
from mvbench.methods.kmeans import opmc
from mvbench.numerics.points import Points
from mvbench.numerics.views import Views
from tests.methods.kmeans.stored import PARITY, stored
from tests.oracles.lloyd import means
from tests.support import planted


def solved(views, first, c):
    parts, uncentered = opmc.standardized(Views.of(views))
    return opmc.solve(Points(parts), first, c, tol=1e-5, uncentered=uncentered)


@pytest.mark.slow
@pytest.mark.parametrize("dataset", PARITY)
def test_the_authors_starts_give_their_results(dataset):
    views, expected = stored("opmc", dataset)
    starts = solved(views, expected["start_labels"], int(expected["start_labels"].max()) + 1)
    assert_array_equal([start.labels for start in starts], expected["final_labels"])
    assert_allclose([start.trace.history[-1] for start in starts], expected["final_objective"], rtol=1e-8)
    assert_array_equal([len(start.trace.history) + 1 for start in starts], expected["rounds"])
    assert_array_equal(opmc.best(starts).labels, expected["labels"])


def test_it_follows_the_factorisation_on_dense_and_sparse_views():
    rng, (views, _) = np.random.default_rng(0), planted(150, (9, 80), 4, noise=2)
    views[1][views[1] < np.quantile(views[1], 0.93, axis=1, keepdims=True)] = 0
    assert sparse.issparse(Views.of(views)[1])
    labels = rng.integers(4, size=150)
    (start,) = solved(views, labels[None], 4)

    views, factors = [stats.zscore(X, axis=1, ddof=1) for X in views], list(rng.random((2, 4, 4)))
    history = []
    for _ in range(len(start.trace.history) + 1):
        bases = [linalg.polar(C.T @ np.eye(4)[labels].T @ X)[0] for C, X in zip(factors, views)]
        factors = [means(X, labels, 4) @ W.T for W, X in zip(bases, views)]
        D = cdist(np.hstack(views), np.hstack([C @ W for C, W in zip(factors, bases)]), "sqeuclidean")
        labels = D.argmin(axis=1)
        history.append(D.min(axis=1).sum() / 2)
    assert_array_equal(start.labels, labels)
    assert_allclose(start.trace.history, history[:-1], rtol=1e-10)


def test_the_level_and_contrast_of_a_sample_do_not_count():
    rng, (views, _) = np.random.default_rng(0), planted(noise=2)
    changed = [X * rng.uniform(1, 50, (90, 1)) + rng.normal(0, 100, (90, 1)) for X in views]
    first, second = (OPMC(n_clusters=3, n_init=5, random_state=0).fit(data) for data in (views, changed))
    assert_array_equal(first.labels_, second.labels_)
    assert_allclose(first.history_, second.history_)


@pytest.mark.parametrize("uncentered", [[], [0]])
def test_a_wide_sparse_view_gives_the_same_starts_in_its_span(uncentered):
    rng = np.random.default_rng(0)
    parts = [sparse.random_array((40, 900), density=0.05, format="csr", rng=0), rng.normal(size=(40, 3))]
    narrow, left = opmc.narrowed(parts, uncentered)
    assert (narrow[0].shape[1] <= 41, left) == (True, [])
    first = rng.integers(3, size=(5, 40), dtype=np.uint8)
    expected = opmc.solve(Points(parts), first, 3, tol=1e-5, uncentered=uncentered)
    for found, start in zip(opmc.solve(Points(narrow), first, 3, tol=1e-5), expected):
        assert (found.labels == start.labels).all()
        assert found.trace.history == pytest.approx(start.trace.history, rel=1e-9)
