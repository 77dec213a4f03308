import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from mvbench.numerics import assignment, elkan, points
from mvbench.numerics.lloyd import draw_starts, lloyd, lloyd_from
from tests.oracles import lloyd as textbook
from tests.support import planted

FORMS = {"double": np.asarray, "single": lambda X: X.astype(np.float32), "sparse": sparse.csr_array}


def overlapping(n=600, d=6):
    """Clusters that take many passes, in values that single precision holds exactly."""
    return planted(n, (d,), 5, noise=1.5)[0][0].astype(np.float32).astype(float)


def assert_textbook(given, X, starts, max_iter=100, spherical=False):
    found = lloyd_from(given, starts, max_iter=max_iter, spherical=spherical)
    labels, centers = textbook.lloyd(X, starts, max_iter, spherical)
    assert_array_equal(found.labels, labels)
    assert_allclose(found.centers, centers, rtol=0, atol=1e-12 * abs(centers).max())


@pytest.fixture(params=["together", "apart"])
def _paths(request, monkeypatch):
    """Small inputs also take the paths of large ones: bounds, several batches and no copy."""
    if request.param == "apart":
        for name, value in {"_CALL": 0, "_GATHER": 0, "_BATCH_LABELS": 1500}.items():
            monkeypatch.setattr(assignment, name, value)
        monkeypatch.setattr(points, "_COPY_UP_TO", 0)


@pytest.mark.usefixtures("_paths")
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("spherical", [False, True])
@pytest.mark.parametrize(("k", "max_iter"), [(1, 5), (7, 3), (7, 100), (300, 4)])
def test_it_is_the_textbook_algorithm(form, spherical, k, max_iter):
    X = overlapping()
    starts = draw_starts(len(X), k, 3, np.random.default_rng(1))
    assert_textbook(FORMS[form](X), X, starts, max_iter, spherical)


@pytest.mark.usefixtures("_paths")
@pytest.mark.parametrize("form", ["double", "single"])
@pytest.mark.parametrize(("scale", "offset"), [(1, 1e5), (1e25, 0), (1e-25, 0)])
def test_units_and_offsets_cost_no_precision(form, scale, offset):
    X = FORMS[form](overlapping() * scale + offset)
    assert_textbook(X, X.astype(float), draw_starts(len(X), 7, 2, np.random.default_rng(1)))


def test_differences_below_single_precision_decide():
    X = overlapping()
    X[:300, 0] += 1e5
    assert_textbook(X, X, draw_starts(len(X), 8, 2, np.random.default_rng(1)))


@pytest.mark.usefixtures("_paths")
@pytest.mark.parametrize("form", FORMS)
def test_ties_go_to_the_lower_index_and_empty_clusters_take_the_farthest(form):
    X = np.random.default_rng(0).integers(4, size=(200, 3)).astype(float)
    X[1:3] = X[0]
    assert_textbook(FORMS[form](X), X, np.arange(9)[None], max_iter=1)


def test_fewer_distinct_samples_than_clusters():
    X = np.random.default_rng(0).random((3, 4))[np.arange(30) % 3]
    labels, centers = lloyd(X, 5, max_iter=100, n_init=2, rng=np.random.default_rng(0))
    assert_allclose(centers[labels], X)


@pytest.mark.parametrize("form", ["double", "single"])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e4), (1e25, 0)])
@pytest.mark.parametrize("pair", [1, 10])
def test_bounds_on_pairs_change_no_label(form, scale, offset, pair, monkeypatch):
    for name, value in {"_LEAST_CENTERS": 0, "_LEAST_FEATURES": 0, "_PAIR": pair}.items():
        monkeypatch.setattr(elkan, name, value)
    X = FORMS[form](overlapping() * scale + offset)
    X[1] = X[0]  # two equal centres, of which one is refilled
    assert_textbook(X, X.astype(float), np.arange(30)[None])
