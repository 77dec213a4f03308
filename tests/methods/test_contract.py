"""What holds for every registered method."""

import copy
import dataclasses
import functools
import pickle
import tracemalloc
import typing
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import get_tags

from mvbench import methods
from mvbench.arrays import dense
from mvbench.errors import InputError
from mvbench.methods.base import ClusteringWarning, FewerClustersWarning, MoreClustersWarning
from mvbench.metrics import score
from mvbench.numerics.views import Views
from tests.methods.cases import C_MEANS, build, each_method, every_method
from tests.support import planted

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning",
    "ignore::mvbench.methods.base.ClusteringWarning",
    "ignore::sklearn.exceptions.ConvergenceWarning",
)

ONE_OF_EACH_KIND = ["auto", "mr-awmsc", "sc", "gmc", "kmpcm"]
OUTPUTS = (
    "labels_",
    "embedding_",
    "affinity_",
    "view_weights_",
    "membership_",
    "cluster_centers_",
    "history_",
)
NEEDS = {
    "mpac": {"signs": {"random_state": 1}},  # seed 0 happens to draw the fixed signs
    "sc": {"n_neighbors": {"graph": "knn"}, "metric": {"graph": "knn"}},
    "co-reg": {"n_neighbors": {"graph": "knn"}, "metric": {"graph": "knn"}},
}
"""Parameters that act only under another setting."""


def outputs(model):
    found = {key: getattr(model, key, None) for key in OUTPUTS}
    return {key: dense(value) for key, value in found.items() if value is not None}


def assert_identical(found, expected):
    assert found.keys() == expected.keys()
    for key in expected:
        np.testing.assert_array_equal(found[key], expected[key], err_msg=key)


def overlapping():
    """Views so noisy that a change to the method shows in the result. The last is mostly zero."""
    views, _ = planted(n=45, dims=(5, 8, 60), noise=1.2)
    views[2][views[2] < np.quantile(views[2], 0.92, axis=1, keepdims=True)] = 0
    return views


@functools.cache
def fitted(name):
    return build(name).fit(overlapping())


def other_values(cls, parameter, default):
    """Allowed values of a parameter other than its default, taken from its annotation."""

    def literals(hint):
        if typing.get_origin(hint) is typing.Literal:
            return list(typing.get_args(hint))
        return [value for part in typing.get_args(hint) for value in literals(part)]

    values = literals(typing.get_type_hints(cls)[parameter])
    if isinstance(default, bool):
        values += [not default]
    elif isinstance(default, float):
        values += [0.5, 10 * default, default / 10, 1000 * default, default / 1000]
    else:
        values += [2, 1, 5, 0.5]
    for value in values:
        try:
            cls.check_params({parameter: value})
        except InputError:
            continue
        if value != default:
            yield value


def assert_valid(model, views):
    """Fit, and demand finite results in which missing clusters are announced."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ClusteringWarning)
        labels = model.fit_predict(views)
    assert labels.shape == (views[0].shape[0],)
    assert np.issubdtype(labels.dtype, np.integer)
    # EOMSC-CA's program makes a cluster of each sample that has no positive similarity to an anchor.
    more = isinstance(model, methods.EOMSCCA) and any(w.category is MoreClustersWarning for w in caught)
    assert 0 <= labels.min() <= labels.max() < (len(set(labels)) if more else model.n_clusters)
    announced = any(issubclass(warning.category, FewerClustersWarning) for warning in caught)
    assert announced == (len(set(labels)) < model.n_clusters)
    for key, value in outputs(model).items():
        assert np.isfinite(value).all(), key
    return labels


@every_method
def test_planted_clusters_are_found(name):
    views, labels = planted(n=60)
    # LMSC's published latent size, 100, presumes more samples than that.
    model = build(name, n_components=10) if name == "lmsc" else build(name)
    assert score(labels, assert_valid(model, views))["acc"] >= 0.95


@every_method
def test_the_same_seed_gives_the_same_result_and_no_input_is_modified(name):
    views = overlapping()
    state = np.random.get_state()[1].copy()  # noqa: NPY002
    model = build(name).fit(views)
    assert_identical(outputs(model), outputs(fitted(name)))
    assert_identical(dict(enumerate(views)), dict(enumerate(overlapping())))
    assert model.get_params() == build(name).get_params()
    np.testing.assert_array_equal(np.random.get_state()[1], state)  # noqa: NPY002


@each_method(quick=ONE_OF_EACH_KIND)
def test_sparse_matrices_and_data_frames_give_what_arrays_give(name):
    first, second, third = overlapping()
    views = [pd.DataFrame(first), sparse.csc_matrix(second), sparse.csr_array(third)]
    before = copy.deepcopy(views)
    assert_identical(outputs(build(name).fit(views)), outputs(fitted(name)))
    assert_identical(dict(enumerate(map(dense, views))), dict(enumerate(map(dense, before))))


@each_method(quick=ONE_OF_EACH_KIND)
def test_columns_of_zeros_that_make_a_view_sparse_change_little(name):
    views, labels = planted(n=45, dims=(6, 8, 10), noise=0.2)
    padded = [sparse.hstack([sparse.csr_array(X), sparse.csr_array((45, 100))]) for X in views]
    assert all(sparse.issparse(X) for X in Views.of(padded))
    accuracies = [score(labels, build(name).fit_predict(data))["acc"] for data in (views, padded)]
    assert accuracies[1] == pytest.approx(accuracies[0], abs=0.05)


@each_method(quick=["sc", "gmc", "fcm"])
def test_each_parameter_has_an_effect(name):
    cls, views = methods.get(name), Views.of(overlapping())

    def differ(a, b):
        return any(
            a[key].shape != b[key].shape or not np.allclose(a[key], b[key], 1e-7, 0) for key in a.keys() & b
        )

    def acts(parameter, default):
        setting = NEEDS.get(name, {}).get(parameter, {})
        before = outputs(build(name, **setting).fit(views) if setting else fitted(name))
        trials = (
            build(name, **setting, **{parameter: value}) for value in other_values(cls, parameter, default)
        )
        return any(differ(before, outputs(model.fit(views))) for model in trials)

    parameters = {
        key: value for key, value in build(name).get_params().items() if key not in ("random_state", "device")
    }
    assert [parameter for parameter, default in parameters.items() if not acts(parameter, default)] == []


@pytest.mark.slow
@every_method
def test_the_result_does_not_depend_on_what_the_views_have_cached(name, used_views):
    assert_identical(outputs(build(name).fit(used_views)), outputs(fitted(name)))


@pytest.fixture(scope="module")
def used_views():
    """Views on which every method has run, under another seed and number of clusters."""
    views = Views.of(overlapping())
    for name in methods.names():
        build(name, n_clusters=4, random_state=1).fit(views)
    return views


@each_method(quick=ONE_OF_EACH_KIND)
def test_a_solve_and_an_assignment_make_the_fit(name):
    """The runner solves once for all seeds, unless a method declares that its solver uses the seed."""
    model = build(name, random_state=0 if methods.get(name).info.seeded else 5).solve(overlapping())
    model.labels_ = model.assign_labels(0)
    assert_identical(outputs(model), outputs(fitted(name)))


def with_duplicates(views):
    return [np.vstack([X, X[:6], np.tile(X[7], (20, 1))]) for X in views]


def with_a_zero_sample(views):
    return [X * (np.arange(len(X)) != 3)[:, None] for X in views]


def with_a_constant_feature(views):
    return [np.column_stack([X, np.ones(len(X))]) for X in views]


def with_twelve_views(views):
    return [X[:, start::4] for X in views for start in range(4)]


@each_method(quick=ONE_OF_EACH_KIND)
@pytest.mark.parametrize(
    "change", [with_duplicates, with_a_zero_sample, with_a_constant_feature, with_twelve_views]
)
def test_ordinary_flaws_give_a_valid_result(name, change):
    assert len(set(assert_valid(build(name), change(planted(n=36)[0])))) > 1


EXTREMES = {
    "one view": (3, lambda views: views[:1]),
    "one feature": (3, lambda views: [X[:, :1] for X in views]),
    "a constant view": (3, lambda views: [*views, np.ones((30, 4))]),
    "a view of zeros": (3, lambda views: [np.zeros((30, 4)), *views]),
    "equal views": (3, lambda views: views[:1] * 2),
    "equal samples": (3, lambda views: [X[[0] * 12] for X in views]),
    "five samples": (2, lambda views: [X[:5] for X in views]),
    "as many samples as clusters": (3, lambda views: [X[:3] for X in views]),
    "two samples": (2, lambda views: [X[:2] for X in views]),
    "one sample": (1, lambda views: [X[:1] for X in views]),
    "one cluster": (1, lambda views: views),
    "many clusters": (20, lambda views: views),
}


COMPONENT_METHODS = {"gmc", "mcgc", "mvctm"}
REFUSALS = {
    "a view of zeros": (
        {"mr-awmsc", "aw-msc", "sl-msc", "armsc", "dimsc", "csmsc", "ecmsc"},
        "a view is zero in every sample",
    ),
    "equal samples": ({"auto", "etlmsc", *C_MEANS}, "nothing to cluster|too few samples or features differ"),
    "as many samples as clusters": (COMPONENT_METHODS, "3 samples make at most 1 clusters"),
    "two samples": (COMPONENT_METHODS, "2 samples make at most 1 clusters"),
    "one sample": (set(methods.names()), "at least 2 samples"),
    "one cluster": (C_MEANS, "at least 2 clusters"),
    "many clusters": (COMPONENT_METHODS, "30 samples make at most 15 clusters"),
}
"""The methods that refuse an extreme input, and the reason that they give. All others must cluster it."""


@each_method(quick=ONE_OF_EACH_KIND)
@pytest.mark.parametrize("case", EXTREMES)
def test_extreme_input_gives_a_valid_result_or_a_listed_refusal(name, case):
    n_clusters, change = EXTREMES[case]
    model, views = build(name, n_clusters=n_clusters), change(planted(n=30, dims=(6, 9))[0])
    refusing, reason = REFUSALS.get(case, ((), ""))
    if name in refusing:
        with pytest.raises(InputError, match=reason):
            model.fit(views)
    else:
        assert_valid(model, views)


@every_method
def test_bad_input_is_rejected(name):
    views, _ = planted(n=12)
    for model, data in [
        (build(name, n_clusters=13), views),
        (build(name, scaling="l2"), views),
        (build(name), [views[0], views[1][:-1]]),
        (build(name), [np.where(np.eye(12, 20), np.nan, views[0]), views[1]]),
    ]:
        with pytest.raises(InputError):
            model.fit(data)


@each_method(quick=ONE_OF_EACH_KIND)
def test_a_wide_sparse_view_is_not_made_dense(name):
    n, width = 90, 50_000
    (X, other), _ = planted(n=n, dims=(20, 8))
    own_words = sparse.random_array((n, width - 20), density=4e-4, rng=0)
    views = [sparse.hstack([sparse.csr_array(X), own_words], format="csr"), other]
    model = build(name)
    model.set_params(**{"max_iter": 3} if "max_iter" in model.get_params() else {})
    tracemalloc.start()
    try:
        model.fit(views)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * n * width / 2


@every_method
def test_follows_the_conventions_of_scikit_learn(name):
    model = fitted(name)
    assert set(model.get_params()) == {field.name for field in dataclasses.fields(model)}
    fresh = clone(model)
    assert fresh.get_params() == model.get_params()
    assert vars(fresh).keys() == model.get_params().keys()
    assert fresh.set_params(n_clusters=5).n_clusters == 5
    assert "n_clusters=5" in repr(fresh)
    assert model.n_features_in_ == 73
    assert get_tags(model).input_tags.sparse
    assert_identical(outputs(pickle.loads(pickle.dumps(model))), outputs(model))


@every_method
def test_the_grid_holds_allowed_values(name):
    cls = methods.get(name)
    for parameter, values in cls.info.grid.items():
        assert [cls.check_params({parameter: value})[parameter] for value in values] == list(values)


@pytest.mark.parametrize("name", ["sc-concat", "lmsc", "fcm"])
def test_a_generator_serves_as_the_seed(name):
    generators = [np.random.RandomState(3) for _ in range(2)]
    first, second = (build(name, random_state=generator).fit(overlapping()) for generator in generators)
    assert_identical(outputs(first), outputs(second))
    assert first.random_state is generators[0]
