"""MR-AWMSC and its ablations, ARMSC, LRR and CSMSC against their textbook forms and the reference outputs."""

import functools

import numpy as np
import pytest
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score

from mvbench.errors import InputError
from mvbench.methods import ARMSC, AWMSC, CSMSC, LRR, MRAWMSC, SLMSC
from mvbench.methods.base import ClusteringWarning
from mvbench.methods.subspace import _base, _graph_step, _manifold
from mvbench.metrics import score
from mvbench.numerics.views import Views
from tests.methods.cases import first_quick
from tests.oracles import lowrank as textbook
from tests.support import benchmark, planted, reference, relative_error

ALL = [MRAWMSC, AWMSC, SLMSC, ARMSC, LRR, CSMSC]
SHAPES = {"narrow": (6, 9, 4), "mixed": (20, 70, 12)}


@functools.cache
def views_of(shape):
    return textbook.unit(planted(n=60, dims=SHAPES[shape])[0])


@pytest.fixture
def iterative(monkeypatch):
    """Take the path of large inputs."""
    monkeypatch.setattr(_base, "EXACT_BELOW", 0)
    monkeypatch.setattr(_graph_step, "SMOOTH_MODES", 6)


@pytest.fixture
def iterative_in_double(monkeypatch, iterative):
    """Take that path with all digits, to test its algebra. test_large_inputs.py tests its real tolerances."""
    monkeypatch.setattr(_base.SubspaceClusterer, "_is_single", lambda *_: False)
    monkeypatch.setattr(_graph_step.GraphStep, "_tolerance", lambda *_: 1e-11)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("lambda_e", "lambda_d"), first_quick((0.01, 1), (1, 0.001), (0.001, 0.001), (1, 1), (1e-4, 5))
)
@pytest.mark.parametrize("path", ["direct", "iterative"])
def test_mrawmsc_and_armsc_equal_the_textbook(request, path, shape, lambda_e, lambda_d):
    if path == "iterative":
        request.getfixturevalue("iterative_in_double")
    for cls, limit in [(MRAWMSC, 1e-8), (ARMSC, 1e-6)]:
        expected = textbook.mrawmsc(views_of(shape), lambda_e, lambda_d, learned=cls is ARMSC)
        model = cls(n_clusters=3, lambda_e=lambda_e, lambda_d=lambda_d).solve(views_of(shape))
        assert relative_error(model.affinity_, expected.affinity) < limit
        np.testing.assert_allclose(model.view_weights_, expected.weights, atol=10 * limit)
        np.testing.assert_allclose(model.history_, expected.history, rtol=1e-2)


def test_the_iterative_path_copes_with_unscaled_views(iterative):
    for scale in (1e-2, 1e3):
        views = [scale * X for X in views_of("narrow")]
        model = MRAWMSC(n_clusters=3, scaling="none").solve(views)
        assert relative_error(model.affinity_, textbook.mrawmsc(views, 0.01, 1).affinity) < 1e-4


def test_each_variant_has_its_own_weights():
    views = views_of("mixed")
    expected = textbook.mrawmsc(views, 0.01, 1, n_neighbors=5, graph="binary")
    for cls, extra, weights in [
        (MRAWMSC, {"weight_exponent": 0.5}, np.sqrt(expected.weights)),
        (AWMSC, {}, np.ones(3)),
        (SLMSC, {}, 1 / expected.errors),
    ]:
        model = cls(n_clusters=3, n_neighbors=5, graph="binary", **extra).solve(views)
        assert relative_error(model.affinity_, expected.fuse(weights / weights.sum())) < 1e-8


def test_the_cache_saves_iterations_and_changes_nothing(monkeypatch, iterative):
    steps, step = [], _manifold.ADMM.step
    monkeypatch.setattr(_manifold.ADMM, "step", lambda *args: steps.append(1) or step(*args))
    views = Views.of(views_of("mixed"))
    first = MRAWMSC(n_clusters=3, lambda_e=1).solve(views)
    steps.clear()
    for cls in (AWMSC, SLMSC):
        cls(n_clusters=3, lambda_e=1).solve(views)
    assert not steps
    warm = MRAWMSC(n_clusters=3, lambda_e=0.05).solve(views)
    assert 0 < len(steps) <= warm.n_iter_ - 10
    cold = MRAWMSC(n_clusters=3, lambda_e=0.05).solve(views_of("mixed"))
    np.testing.assert_array_equal(warm.affinity_, cold.affinity_)
    np.testing.assert_array_equal(first.affinity_, MRAWMSC(n_clusters=3, lambda_e=1).solve(views).affinity_)


@pytest.mark.parametrize("cls", [MRAWMSC, LRR])
def test_too_few_iterations_warn(cls):
    with pytest.warns(ConvergenceWarning, match="in 5 iterations"):
        cls(n_clusters=3, max_iter=5).solve(views_of("narrow"))


@pytest.mark.parametrize("view", [0, 1])
@pytest.mark.parametrize("lambda_e", [0.05, 0.5, 100])
@pytest.mark.filterwarnings("ignore:LRR links no two")
def test_lrr_equals_the_textbook(view, lambda_e):
    expected = textbook.lrr(views_of("mixed")[view], lambda_e)
    model = LRR(n_clusters=3, view=view, lambda_e=lambda_e).solve(views_of("mixed"))
    assert relative_error(model.affinity_, expected.affinity) < 1e-8
    assert model.n_iter_ == len(expected.history)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("lambda_c", "max_iter", "found_errors"), first_quick((5, 200, True), (0.01, 100, False), (1, 100, False))
)
def test_csmsc_equals_the_textbook(shape, lambda_c, max_iter, found_errors):
    expected = textbook.csmsc(views_of(shape), lambda_c, lambda_c, max_iter)
    assert expected.found_errors == found_errors
    model = CSMSC(n_clusters=3, lambda_c=lambda_c, lambda_d=lambda_c, max_iter=max_iter).solve(
        views_of(shape)
    )
    assert relative_error(model.affinity_, expected.affinity) < 1e-8
    np.testing.assert_allclose(model.history_, expected.history, rtol=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "dataset", "name"),
    [
        (MRAWMSC(lambda_e=0.1, lambda_d=0.2), "MSRC_v1", "mrawmsc"),
        (ARMSC(), "MSRC_v1", "subspace/armsc"),
        (LRR(view=0), "3sources", "subspace/lrr"),
        (CSMSC(), "3sources", "subspace/csmsc"),
    ],
)
def test_reference_outputs(model, dataset, name):
    expected = reference(f"{name}_{dataset}.npz")
    model.solve(benchmark(f"{dataset}.mat").views)
    assert relative_error(model.affinity_, expected["affinity"]) < 1e-7  # the files hold float32
    assert model.n_iter_ == expected["n_iter"]
    if "view_weights" in expected:
        np.testing.assert_allclose(model.view_weights_, expected["view_weights"], rtol=1e-6)


@pytest.mark.slow
def test_csmsc_reaches_its_published_accuracy_on_bbcsport():
    data = benchmark("BBCSport_weighted.mat")
    assert score(data.labels, CSMSC(n_clusters=5, random_state=0).fit_predict(data.views))["acc"] >= 0.95


@pytest.mark.parametrize("cls", ALL)
@pytest.mark.parametrize("path", ["direct", "iterative"])
def test_planted_clusters_survive_duplicates_and_an_empty_sample(request, path, cls):
    if path == "iterative":
        request.getfixturevalue(path)
    views, labels = planted(n=60)
    rows = np.r_[np.arange(60), [0] * 12, 1]
    views = [np.column_stack([X[rows], np.ones(len(rows))]) for X in views]
    for X in views:
        X[-1] = 0
    found = cls(n_clusters=3, random_state=0).fit_predict(views)
    assert adjusted_rand_score(labels[rows][:-1], found[:-1]) == 1


@pytest.mark.parametrize(("lambda_e", "remedy"), [(0.001, "zero; raise"), (1000, "identity; lower")])
def test_lrr_says_when_it_links_nothing(lambda_e, remedy):
    with pytest.warns(ClusteringWarning, match=remedy):
        LRR(n_clusters=3, lambda_e=lambda_e).solve(planted(n=20, dims=[300], noise=1)[0])


@pytest.mark.parametrize("cls", [MRAWMSC, ARMSC, functools.partial(LRR, lambda_e=1), CSMSC])
def test_one_view_of_a_few_samples(cls):
    X = np.array([[1, 0.1, 0], [1, 0, 0.1], [0, 1, 0.1], [0.1, 1, 0]])
    assert adjusted_rand_score([0, 0, 1, 1], cls(n_clusters=2, random_state=0).fit_predict([X])) == 1


@pytest.mark.parametrize("cls", [MRAWMSC, LRR, CSMSC])
def test_wide_sparse_views_equal_their_used_columns(cls):
    views = views_of("narrow")
    wide = [sparse.hstack([sparse.csr_array(X), sparse.csr_array((60, 50_000))], format="csr") for X in views]
    assert (
        relative_error(cls(n_clusters=3).solve(wide).affinity_, cls(n_clusters=3).solve(views).affinity_)
        < 1e-7
    )


def test_a_view_of_zeros_is_refused():
    with pytest.raises(InputError, match="zero"):
        MRAWMSC(n_clusters=3).fit([*views_of("narrow"), np.zeros((60, 4))])


@pytest.mark.parametrize("params", [{"lambda_e": 0}, {"lambda_d": -1}, {"growth": 1}, {"device": "gpu"}])
def test_bad_parameters_are_named(params):
    with pytest.raises(InputError, match=next(iter(params))):
        MRAWMSC.check_params(params)


@pytest.mark.slow
@pytest.mark.parametrize("device", ["torch-cpu", "cuda"])
@pytest.mark.parametrize(
    ("cls", "params"), [*((cls, {}) for cls in ALL), (CSMSC, {"lambda_c": 5, "lambda_d": 5, "max_iter": 200})]
)
def test_pytorch_gives_the_same_affinity(torch, monkeypatch, device, cls, params):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    views = [
        *views_of("mixed"),
        sparse.hstack([views_of("narrow")[0], sparse.csr_array((60, 900))], format="csr"),
    ]
    expected = cls(n_clusters=3, **params).solve(views)

    # A GPU forgives neither of two slips that CPU tensors would: an implicit conversion to NumPy, and an array
    # made without naming its device. The first is made to raise here, and the second lands on a device without data.
    monkeypatch.delattr(torch.Tensor, "__array__")
    with torch.device("meta"):
        found = cls(n_clusters=3, device=device, **params).solve(views)
    assert isinstance(found.affinity_, np.ndarray)
    assert relative_error(found.affinity_, expected.affinity_) < 1e-8
    assert found.n_iter_ == expected.n_iter_
