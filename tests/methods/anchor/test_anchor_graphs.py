import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from mvbench.errors import InputError
from mvbench.methods import EOMSCCA, FIMVCVIA, LMVSC, SMVSC
from mvbench.methods.anchor import _bipartite, eomscca, lmvsc
from mvbench.methods.base import MoreClustersWarning
from mvbench.metrics import score
from mvbench.numerics import views as views_module
from mvbench.numerics.views import Views
from tests.methods.cases import build
from tests.oracles.anchors import bipartite_graph, mixture_weights
from tests.support import planted

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning",
    "ignore::mvbench.methods.base.ClusteringWarning",
    "ignore::sklearn.exceptions.ConvergenceWarning",
)

NAMES = ["lmvsc", "smvsc", "fpmvs-cag", "eomsc-ca", "fimvc-via"]


def with_absent_rows(views):
    lacks = np.random.default_rng(0).integers(2 * len(views), size=len(views[0]))
    return [np.where((lacks == v)[:, None], np.nan, X) for v, X in enumerate(views)]


@pytest.mark.parametrize("scaling", ["zscore", "minmax"])
@pytest.mark.parametrize(
    ("name", "change"), [*((name, list) for name in NAMES), ("fimvc-via", with_absent_rows)]
)
def test_a_sparse_view_is_centred_implicitly(name, change, scaling, monkeypatch):
    views, _ = planted(n=60, dims=(8, 80), noise=1)
    views[1][np.abs(views[1]) < 2.6] = 0
    found = build(name, scaling=scaling).solve(change(views))
    assert sparse.issparse(found._prepare(Views.of(views))[1])
    monkeypatch.setattr(views_module, "SPARSE_BELOW", 0)
    expected = build(name, scaling=scaling).solve(change(views))
    assert_allclose(found.anchor_graph_, expected.anchor_graph_, atol=1e-8)
    assert_allclose(found.history_, expected.history_)


@pytest.mark.parametrize("name", NAMES)
def test_single_precision_gives_the_same_graph(name):
    views = [X.astype(np.float32) for X in planted(n=200, noise=1)[0]]
    found, expected = (build(name).solve(V) for V in (views, [X.astype(float) for X in views]))
    assert_allclose(found.anchor_graph_, expected.anchor_graph_, atol=1e-4)
    assert_allclose(found.history_, expected.history_, rtol=1e-5)


@pytest.mark.parametrize("name", ["lmvsc", "smvsc", "eomsc-ca"])
def test_no_view_is_copied_beyond_the_scaled_one(name):
    views = Views.of([planted(n=4000, dims=(1600,))[0][0].astype(np.float32)], keep_single=True)
    model = build(name)
    model._prepare(views)
    tracemalloc.start()
    try:
        model.solve(views)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < views[0].nbytes / 2


@pytest.mark.parametrize("name", ["smvsc", "eomsc-ca", "fimvc-via"])
def test_a_start_of_low_rank_leaves_no_choice_to_rounding_errors(name):
    views = planted(n=60, c=5, noise=1)[0]
    for X in views:
        X[1:3] = X[0]
    nudged = [X * (1 + 1e-15 * np.random.default_rng(0).normal(size=X.shape)) for X in views]
    first, second = (build(name, n_clusters=5).solve(V).anchor_graph_ for V in (views, nudged))
    assert_allclose(first, second, atol=1e-8)


@pytest.mark.parametrize("name", ["lmvsc", "smvsc", "eomsc-ca", "fimvc-via"])
def test_there_is_at_most_an_anchor_for_each_sample(name):
    assert build(name, n_anchors="7c").fit(planted(n=12)[0][:1]).anchor_graph_.shape == (12, 12)


def test_eomsc_ca_has_at_least_an_anchor_for_each_cluster():
    assert build("eomsc-ca", n_anchors=2).fit(planted()[0]).anchor_graph_.shape == (90, 3)


def test_an_unused_anchor_adds_no_column_to_the_embedding():
    model = SMVSC(n_clusters=3, n_anchors="3c").solve(planted()[0])
    assert model.embedding_.shape[1] == model.anchor_graph_.any(axis=0).sum() < 9


def test_fimvc_via_refuses_a_view_that_no_sample_has():
    views = Views.of([planted()[0][0], np.zeros((90, 4))], np.tile([True, False], (90, 1)))
    with pytest.raises(InputError, match="no sample has view 1"):
        FIMVCVIA(n_clusters=3).fit(views)


def test_fimvc_via_counts_only_the_views_that_a_sample_has():
    views, labels = planted()
    model = FIMVCVIA(n_clusters=3, random_state=0).fit(with_absent_rows(views))
    assert score(labels, model.labels_)["acc"] == 1
    assert (np.diff(model.history_) <= 0).all()  # every step is an exact minimiser


@pytest.mark.parametrize(
    ("n", "r", "seed", "halves"), [(60, 9, 1, False), (40, 10, 19, True), (20_000, 3, 0, False)]
)
def test_the_search_for_components_is_the_plain_one(n, r, seed, halves):
    B = 2 * np.random.default_rng(seed).normal(size=(n, r))
    expected, halved = bipartite_graph(B, 0.5, 3)
    assert bool(halved) == halves
    assert_allclose(_bipartite.search(B, 0.5, 3)[0], expected, atol=1e-9)


def test_the_search_skips_the_faint_penalties_of_a_large_set(monkeypatch):
    weights, project = [], _bipartite.project
    monkeypatch.setattr(_bipartite, "project", lambda *args: (weights.append(args[2]), project(*args)))
    _bipartite.search(2 * np.random.default_rng(0).normal(size=(20_000, 3)), 0.5, 3)
    assert weights[1] > 2 * weights[0]


def test_the_clusters_are_the_components_and_the_samples_without_an_anchor():
    Z = np.array([[0, 0, 0, 1.0], [0, 0, 0, 0], [1, 0, 1, 0], [0, 0, 1, 0], [0, 0, 0, 0], [1, 0, 0, 0]])
    assert_array_equal(eomscca.clusters(Z), [1, 2, 0, 0, 3, 0])
    with pytest.warns(MoreClustersWarning):
        EOMSCCA(n_clusters=1).fit(planted()[0])


def test_lmvsc_is_exact_far_from_the_origin():
    X = planted(n=40, dims=(6,))[0][0]
    Z, _ = lmvsc.solve([X + 1e4], [X[:10] + 1e4], 3, 0.5)
    assert_allclose(Z, [mixture_weights(x, X[:10], 0.5) for x in X], atol=1e-7)


def test_lmvsc_finds_its_anchors_once_for_all_values_of_alpha(monkeypatch):
    views, sizes, lloyd = Views.of(planted()[0]), [], lmvsc._kmeans
    monkeypatch.setattr(lmvsc, "_kmeans", lambda X, k, **rest: sizes.append(k) or lloyd(X, k, **rest))
    for alpha in (0.01, 1):
        LMVSC(n_clusters=3, n_anchors=5, alpha=alpha, random_state=0).fit(views)
    assert sizes.count(5) == len(views)
