import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_blobs, make_circles

from mvbench import score
from mvbench.errors import InputError
from mvbench.methods import Auto
from mvbench.methods.base import ClusteringWarning
from mvbench.metrics import match_clusters
from tests.methods.auto.made import counts, without_views
from tests.support import benchmark, planted


def acc(views, labels):
    return score(labels, Auto(n_clusters=len(set(labels))).fit_predict(views))["acc"]


def test_neither_row_order_nor_seed_matters():
    views, _ = planted(n=150, c=5, noise=3)
    views.append(sparse.csr_array(counts(150, 5, d=400, level=-5)[0]))
    rows = np.random.default_rng(1).permutation(150)
    first = Auto(n_clusters=5, random_state=0).fit(views)
    second = Auto(n_clusters=5, random_state=1).fit([X[rows] for X in views])
    assert (first.labels_[rows] == second.labels_).all()
    assert (first.confidence_[rows] == second.confidence_).all()
    assert (first.affinity_[rows][:, rows] != second.affinity_).nnz == 0


def test_attributes_are_in_the_order_of_the_input():
    views, labels = planted(n=100, c=3)
    model = Auto().fit(views)
    assert model.n_clusters_ == model.evidence_.ranking[0] == 3
    assert np.bincount(model.labels_).tolist() == [34, 33, 33]
    same = labels[:, None] == labels
    assert model.affinity_.toarray()[same].sum() > 0.99 * model.affinity_.sum()
    assert ((model.embedding_ @ model.embedding_.T > 0.5) == same).all()


def test_units_do_not_matter():
    (wide, narrow), labels = planted(dims=(30, 4), noise=0.8)
    assert acc([wide * 1e-9, narrow * [1e6, 1, 1e-6, 1]], labels) == 1


@pytest.mark.parametrize(
    "data",
    [
        make_circles(400, noise=0.05, factor=0.5, random_state=0),
        make_blobs([500, 20, 10], n_features=10, random_state=0),
        make_blobs([200, 8, 8], n_features=300, random_state=0),
        make_blobs(60, n_features=1, centers=2, random_state=42),
    ],
    ids=["rings", "unequal", "unequal and wide", "one feature"],
)
def test_single_views_of_many_shapes(data):
    assert acc([data[0]], data[1]) == 1


def test_a_signal_too_faint_for_plain_neighbours_is_found():
    assert acc(*planted(n=400, dims=(500, 300), c=4, noise=7.5)) > 0.9


@pytest.mark.slow
def test_a_set_beyond_the_samples_that_k_means_and_linkage_see():
    assert acc(*planted(n=5200, dims=(8, 8), c=4, noise=0.5)) > 0.995


@pytest.mark.slow
@pytest.mark.parametrize(("n", "c", "level"), [(40, 2, 1), (40, 5, 1), (90, 6, -2)])
def test_the_number_is_found_in_skewed_counts_with_unequal_totals(n, c, level):
    X, labels = counts(n, c, level=level, marked=0.05)
    model = Auto().fit([X])
    assert model.n_clusters_ == c
    assert score(labels, model.labels_)["acc"] == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "make",
    [
        lambda rng: [counts(40, 1)[0]],
        lambda rng: [counts(100, 1, d=3000, level=-5)[0]],
        lambda rng: [rng.normal(size=(150, d)) for d in (5, 50, 500)],
        lambda rng: [rng.random((200, 2))],
        lambda rng: [rng.normal(size=(20, 1))],
        lambda rng: [rng.normal(size=(5, 3))],
    ],
    ids=["counts", "sparse counts", "normal", "square", "line", "tiny"],
)
def test_noise_has_no_stable_structure(make):
    with pytest.warns(ClusteringWarning, match="no stable structure"):
        model = Auto().fit(make(np.random.default_rng(0)))
    assert model.n_clusters_ == 1
    assert not model.labels_.any()


@pytest.mark.parametrize("real_views", [1, 2])
@pytest.mark.parametrize("noise", ["normal", "square", "constant"])
def test_a_useless_view_gets_no_weight(real_views, noise):
    views, labels = planted(n=200, dims=(30, 30)[:real_views], noise=1)
    rng = np.random.default_rng(1)
    useless = {
        "normal": rng.normal(size=(200, 80)),
        "square": rng.random((200, 2)),
        "constant": np.ones((200, 3)),
    }
    model = Auto(n_clusters=3).fit([*views, useless[noise]])
    assert model.view_weights_.tolist() == [1 / real_views] * real_views + [0]
    assert score(labels, model.labels_)["acc"] > 0.99


def test_views_that_tell_different_halves_are_both_used():
    rng = np.random.default_rng(0)
    labels = np.arange(240) % 4
    views = [rng.normal(size=(2, 30))[half] + 0.5 * rng.normal(size=(240, 30)) for half in divmod(labels, 2)]
    assert acc(views, labels) == 1


def test_every_sample_may_lack_a_view():
    views, labels = planted(n=150, noise=0.8)
    assert acc(without_views(views, 1.0), labels) == 1


def test_identical_samples_are_refused():
    with pytest.raises(InputError, match="all samples are the same"):
        Auto().fit([np.ones((30, 4))])


@pytest.mark.parametrize("n", [2, 3, 7])
def test_any_number_of_clusters_up_to_the_samples(n):
    views, _ = planted(n=n)
    for c in range(1, n + 1):
        model = Auto(n_clusters=c).fit(views)
        assert len(set(model.labels_)) == c
        assert ((model.confidence_ >= 0) & (model.confidence_ <= 1)).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "least"), [("MSRC_v1.mat", 0.85), ("3sources.mat", 0.78), ("BBCSport_weighted.mat", 0.969)]
)
def test_accuracy_and_confidence_on_development_sets(file, least):
    data = benchmark(file)
    model = Auto(n_clusters=data.n_clusters).fit(data.views)
    wrong = match_clusters(data.labels, model.labels_) != data.labels
    assert 1 - wrong.mean() >= least
    assert wrong[np.argsort(model.confidence_)[: len(wrong) // 10]].mean() >= 2 * wrong.mean()


@pytest.mark.slow
def test_hw_bears_a_noise_view_and_missing_views():
    data = benchmark("HW.mat")
    noise = np.random.default_rng(0).normal(size=(data.n_samples, 100))
    assert acc([*without_views(data.views, 0.3), noise], data.labels) >= 0.96
