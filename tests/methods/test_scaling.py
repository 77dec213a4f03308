"""For every method: no scaling erases a view that varies, and extreme units give no wrong labels in silence."""

import functools

import numpy as np
import pytest
from scipy import sparse

from mvbench import methods
from mvbench.errors import InputError
from mvbench.methods import FCM, GMC, KMPCM, MRAWMSC, SC, Auto
from mvbench.metrics import score
from tests.methods.cases import ANCHOR_GRAPHS, C_MEANS, SUBSPACE, build, each_method, every_method
from tests.support import planted

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning",
    "ignore::mvbench.methods.base.ClusteringWarning",
    "ignore::sklearn.exceptions.ConvergenceWarning",
)

LABELS = np.random.default_rng(0).permutation(np.arange(60) % 3)
LEVEL = 5 + 10 * LABELS[:, None] + np.random.default_rng(1).normal(size=(60, 1))
PROFILE = np.random.default_rng(2).uniform(0.5, 2, 30)
LINES = {
    "negative": -LEVEL,
    "of both signs": LEVEL - 15,
    "far from zero": LEVEL + 1e6,
    "beside zeros": np.pad(LEVEL, [(0, 0), (2, 3)]),
    "beside constants": np.pad(LEVEL, [(0, 0), (2, 3)], constant_values=1),
    "sparse": sparse.csr_array(np.pad(LEVEL, [(0, 0), (20, 30)])),
    "multiples": LEVEL * PROFILE[:4],
    "wide multiples": LEVEL * PROFILE,
    "rounded signed multiples": (LEVEL * PROFILE * (-1) ** np.arange(30)).round(2),
    "sparse multiples": sparse.csr_array(np.pad(LEVEL * PROFILE, [(0, 0), (0, 400)])),
    "shifts": LEVEL - 20 * PROFILE,
}


def acc(model, views, labels=LABELS):
    return score(labels, model.fit_predict(views))["acc"]


def assert_found(name, views, labels=LABELS, **params):
    # NKSS guesses the label of a sample in nobody's neighbourhood, whatever the data. FastMICE's narrow
    # kernel all but cuts off a group's outermost sample, which a tie may then place anywhere.
    assert acc(build(name, **params), views, labels) >= (0.95 if name in ("nkss", "fastmice") else 1)


@every_method
def test_a_positive_feature_alone_gives_its_groups(name):
    assert_found(name, [LEVEL])


@each_method(quick=["auto", "sc", "gmc", "fcm"])
@pytest.mark.parametrize("line", LINES)
def test_samples_on_any_line_give_their_groups(name, line):
    assert_found(name, [LINES[line]])


@each_method(quick=["mr-awmsc", "kmpcm"])
@pytest.mark.parametrize("scaling", ["none", "unit", "zscore", "minmax"])
def test_one_feature_gives_its_groups_under_every_scaling(name, scaling):
    assert_found(name, [LEVEL], scaling=scaling)


@pytest.mark.parametrize("name", ["sc-concat", "mr-awmsc", "sc", "dgf"])
def test_a_view_of_one_feature_counts_beside_another(name):
    rng, labels = np.random.default_rng(0), np.arange(80) % 4
    level = 5 + 10 * (labels[:, None] % 2) + 0.5 * rng.normal(size=(80, 1))
    other = np.eye(2, 6)[labels // 2] + 0.05 * rng.normal(size=(80, 6))
    assert acc(build(name, n_clusters=4), [level, other], labels) == 1


@pytest.mark.parametrize("name", ["mr-awmsc", "ssc", "lrr", "dimsc", "csmsc", "fcmsc", "sc", "gmc"])
def test_one_feature_of_noise_does_not_outweigh_other_views(name):
    views, labels = planted(n=60, dims=(8, 20))
    assert_found(name, [*views, np.random.default_rng(0).uniform(20, 80, (60, 1))], labels)


@pytest.mark.parametrize("metric", ["cosine", "correlation"])
@pytest.mark.parametrize("line", ["negative", "beside constants", "sparse", "rounded signed multiples"])
def test_no_metric_erases_a_line(metric, line):
    assert acc(GMC(n_clusters=3, metric=metric), [LINES[line]]) == 1


@pytest.mark.parametrize("name", ["gmc", "mvctm"])
@pytest.mark.parametrize("mixing", [np.eye(2), np.array([[1, -1, 0.5, -0.5], [1, 1, 1, 1]])], ids=["2", "4"])
def test_samples_that_all_correlate_perfectly_give_their_groups(name, mixing):
    plane = np.array([[10, 0], [20, 0], [20, 10]])[LABELS] + np.random.default_rng(0).normal(size=(60, 2))
    assert_found(name, [plane @ mixing])


@pytest.mark.parametrize("scaling", ["none", "unit"])
def test_a_line_is_found_among_the_samples_that_have_the_view(scaling):
    first, second = (LEVEL * PROFILE + shift for shift in (100, 200))
    first[:8], second[-8:] = np.nan, np.nan
    assert acc(Auto(n_clusters=3, scaling=scaling), [first, second]) == 1


@pytest.mark.parametrize("line", ["negative", "sparse", "multiples"])
def test_new_samples_and_centres_keep_their_place_on_a_line(line):
    X = sparse.csr_array(LINES[line]).toarray()
    model = FCM(n_clusters=3, scaling="unit", random_state=0).fit(X)
    top = LEVEL.argmax()
    assert (
        model.predict(np.vstack([X[:4], 100 * X[top]])).tolist() == model.labels_[[0, 1, 2, 3, top]].tolist()
    )
    means = [X[model.labels_ == cluster].mean(axis=0) for cluster in range(3)]
    np.testing.assert_allclose(model.cluster_centers_, means, rtol=0.02)


def ordinary():
    """A narrow view, a wide one and a sparse one."""
    (narrow, wide, third), _ = planted(n=45, dims=(6, 24, 5), noise=0.2)
    return [narrow, wide, sparse.csr_array(np.pad(third, [(0, 0), (0, 60)]))]


def converted(which, factor):
    views = ordinary()
    if which == "one feature":
        return [views[0] * [1, 1, factor, 1, 1, 1], *views[1:]]
    return [X * factor if which == "all views" or v == 1 else X for v, X in enumerate(views)]


@functools.cache
def expected(name, scaling):
    return build(name, scaling=scaling).fit_predict(ordinary())


JOINING = {"sc", "sc-concat", "ssc", "kmeans", *C_MEANS}
REFUSALS = {
    ("none", "all views"): SUBSPACE - {"ssc"} | ANCHOR_GRAPHS | {"daimc"},
    ("none", "one view"): SUBSPACE | JOINING | ANCHOR_GRAPHS | {"daimc"},
    ("none", "one feature"): set(methods.names()) - {"auto"},
    ("unit", "one feature"): set(methods.names()),
}
"""The methods whose result depends on such a change of units."""


@each_method(quick=["sc", "fcm"])
@pytest.mark.parametrize("factor", [1e-200, 1e200])
@pytest.mark.parametrize("which", ["all views", "one view", "one feature"])
@pytest.mark.parametrize("scaling", ["none", "unit", "zscore", "minmax"])
def test_extreme_units_give_the_same_clusters_or_a_listed_refusal(name, scaling, which, factor):
    views = converted(which, factor)
    if name in REFUSALS.get((scaling, which), ()):
        with pytest.raises(InputError, match=r"reach.* units, or set scaling="):
            build(name, scaling=scaling).fit(views)
    else:
        assert_found(name, views, expected(name, scaling), scaling=scaling)


@pytest.mark.parametrize("factor", [1e-310, 1e-200, 1e200, 4e307])
@pytest.mark.parametrize("name", ["auto", "gmc", "mpac", "sc-concat", "fcm"])
def test_the_defaults_take_the_whole_range_of_floats(name, factor):
    assert acc(build(name), converted("all views", factor), expected(name, build(name).scaling)) == 1
    assert acc(build(name), [(LEVEL - 15) / 4 * factor]) == 1


@pytest.mark.parametrize("factor", [1e-200, 1e200])
@pytest.mark.parametrize("zeros", [0, 400], ids=["dense", "sparse"])
def test_auto_takes_one_extreme_feature_in_a_wide_view(zeros, factor):
    (X,), labels = planted(dims=(24,))
    X = np.hstack([X, 0.1 * (np.random.default_rng(0).random((90, zeros)) < 0.01)])
    X[:, 3] *= factor
    assert acc(Auto(n_clusters=3), [X], labels) == 1


def test_a_refusal_names_the_features_at_fault():
    with pytest.raises(InputError, match=r"feature 2 of view 0 reaches only .*e-2\d\d, .* of view 0,"):
        SC(n_clusters=3).fit(converted("one feature", 1e-200))
    with pytest.raises(InputError, match=r"view 1 \(counted from 0\) reaches .*e\+12, but .* MR-AWMSC"):
        MRAWMSC(n_clusters=3, scaling="none").fit(converted("one view", 1e12))


@pytest.mark.parametrize("factor", [1e-200, 1e200])
@pytest.mark.parametrize(("scaling", "sigma"), [("none", None), ("none", 2), ("zscore", None)])
def test_centres_widths_and_new_samples_follow_extreme_units(scaling, sigma, factor):
    X = ordinary()[0]
    plain, model = (
        KMPCM(n_clusters=3, scaling=scaling, sigma=sigma and sigma * unit, random_state=0).fit(X * unit)
        for unit in (1, factor)
    )
    np.testing.assert_allclose(model.cluster_centers_ / factor, plain.cluster_centers_, atol=1e-9)
    np.testing.assert_allclose(model.sigma_, plain.sigma_ * (factor if scaling == "none" else 1))
    np.testing.assert_allclose(model.predict_membership(X[:5] * factor), plain.membership_[:5], atol=1e-9)


def test_new_samples_in_vastly_larger_units_are_refused():
    X = ordinary()[0]
    with pytest.raises(InputError, match=r"new sample 0 .* units"):
        FCM(n_clusters=3, random_state=0).fit(X).predict(X * 1e200)
