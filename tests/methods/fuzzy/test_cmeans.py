"""FCM, PCM, KFCM, KPCM and KMPCM: their equations, check values and edge cases."""

import warnings

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError

from mvbench.data import load_dataset
from mvbench.errors import InputError
from mvbench.methods import FCM, KFCM, KMPCM, KPCM, PCM
from mvbench.methods.base import ClusteringWarning, FewerClustersWarning
from mvbench.methods.fuzzy import _points, _solver
from mvbench.methods.fuzzy._points import Points
from mvbench.methods.fuzzy._solver import Objective, descent, minimize, sweep
from mvbench.metrics import center_deviation, score
from mvbench.numerics import span
from mvbench.numerics.scaling import Scaler
from tests.oracles import cmeans as textbook
from tests.support import planted

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning",
    "ignore::mvbench.methods.base.ClusteringWarning",
    "ignore::sklearn.exceptions.ConvergenceWarning",
)
every_method = pytest.mark.parametrize("method", [FCM, PCM, KFCM, KPCM, KMPCM])


def blobs(noise=0.3):
    (X,), labels = planted(dims=(4,), noise=noise)
    return X, labels


def as_in_paper(method, name, draw=0, **params):
    """Return a dataset and the model fitted to it: generated sets unscaled, UCI sets standardised."""
    generated = name in ("square", "gauss-2", "gauss-3")
    data = load_dataset(name, draw=draw) if generated else load_dataset(name)
    scaling = "none" if generated else "zscore"
    model = method(n_clusters=data.n_clusters, scaling=scaling, init="random", random_state=draw, **params)
    return data, model.fit(data.views)


@pytest.mark.parametrize("m", [1.3, 2, 3])
@pytest.mark.parametrize(("method", "sigma"), [(FCM, None), (PCM, None), (KFCM, 2.0), (KPCM, 2.0)])
def test_equals_the_textbook_form_from_the_same_start(method, sigma, m, monkeypatch):
    monkeypatch.setattr(_points, "BLOCK", 32)
    X = blobs()[0] + 1000
    model = method(n_clusters=3, scaling="none", m=m, init="random", max_iter=6, tol=0, random_state=4)
    model.set_params(**{"sigma": sigma} if sigma else {}).fit(X)
    U, V, eta = textbook.fit(X, 3, m, 6, seed=4, sigma=sigma, possibilistic=method in (PCM, KPCM))
    np.testing.assert_allclose(model.cluster_centers_, V, rtol=0, atol=1e-9)
    np.testing.assert_allclose(model.membership_, U.T, rtol=0, atol=1e-9)
    assert model.history_[-1] == pytest.approx(textbook.objective(X, U, V, m, sigma, eta), rel=1e-9)


@pytest.mark.parametrize("m", [1.1, 2])
@pytest.mark.parametrize(("factor", "outlier"), [(1, 0), (1, 1e6), (1e-30, 0), (1e30, 0)])
def test_a_start_in_single_precision_ends_where_double_precision_does(m, factor, outlier, monkeypatch):
    X = factor * np.vstack([planted(n=3000, dims=(4,), noise=0.6)[0][0], np.full(4, outlier)])
    model = FCM(n_clusters=3, scaling="none", m=m, tol=1e-11, random_state=0)
    expected, iterations = model.fit(X).membership_, model.n_iter_
    monkeypatch.setattr(_solver, "SINGLE_PRECISION_FROM", 0)
    np.testing.assert_allclose(model.fit(X).membership_, expected, rtol=0, atol=1e-9)
    assert model.trace_.converged
    assert abs(model.n_iter_ - iterations) <= 5


@pytest.mark.parametrize("m", [1.5, 2])
def test_gradient_agrees_with_finite_differences(m):
    points, V = Points.of(blobs()[0]), np.random.default_rng(1).normal(size=(3, 4))
    sigma, eta, penalty = 1.5, np.array([0.4, 0.7, 1.1]), 20
    objective = Objective(m, sigma, eta, beta=2 * penalty / (3 - 1))
    state = sweep(points, V, objective)

    def J(centers):
        return textbook.objective(points.X, np.hstack(state.U), centers, m, sigma, eta, penalty)

    slopes = [(J(V + h) - J(V - h)) / 2e-5 for h in 1e-5 * np.eye(V.size).reshape(-1, *V.shape)]
    np.testing.assert_allclose(-2 / sigma**2 * descent(state, objective)[0].ravel(), slopes, atol=1e-7)
    assert J(V) == pytest.approx(state.J)


def test_kmpcm_ends_on_the_corrected_equation_7():
    data, model = as_in_paper(KMPCM, "gauss-3", tol=1e-8)
    V = model.cluster_centers_
    image = textbook.corrected_equation_7(
        data.views[0], model.membership_.T, V, 2, model.sigma_, model.penalty_
    )
    np.testing.assert_allclose(image, V, atol=1e-6)


def test_check_values_on_iris():
    _, model = as_in_paper(KMPCM, "iris")
    assert model.scale_ == pytest.approx(3.6177, abs=5e-5)
    assert sorted(model.eta_) == pytest.approx([0.528, 0.653, 0.670], abs=5e-4)
    assert model.history_[-1] == pytest.approx(-112.514, abs=5e-4)


@pytest.mark.parametrize(
    ("name", "S", "centers", "J"),
    [
        ("gauss-2", 3.8549, [-0.327, 0.076, 3.063, -0.071], 18.345),
        ("square", 13.2379, [0.038, -0.016, 7.861, 0.020], 61.475),
    ],
)
def test_check_values_on_generated_sets(name, S, centers, J):
    _, model = as_in_paper(KMPCM, name)
    assert model.scale_ == pytest.approx(S, abs=5e-5)
    assert np.ravel(sorted(model.cluster_centers_.tolist())) == pytest.approx(centers, abs=5e-4)
    assert model.history_[-1] == pytest.approx(J, abs=5e-4)


@pytest.mark.parametrize(
    ("method", "nmi"), [(FCM, 0.561), (PCM, 0.387), (KFCM, 0.573), (KPCM, 0.164), (KMPCM, 0.631)]
)
def test_check_values_on_wdbc(method, nmi):
    data, model = as_in_paper(method, "wdbc")
    assert score(data.labels, model.labels_, nmi="geometric")["nmi"] == pytest.approx(nmi, abs=5e-4)


@pytest.mark.parametrize("penalty", ["paper", 5, "auto", 400])
@pytest.mark.parametrize("width", [1 / 8, 1])
@pytest.mark.parametrize("name", ["iris", "wine", "gauss-3"])
def test_objective_never_rises(name, width, penalty):
    _, model = as_in_paper(KMPCM, name, width=width, penalty=penalty, max_iter=100)
    J = model.history_
    assert np.all(np.diff(J) <= 2e-12 * np.abs(J[:-1]))
    assert J.min() >= -2 * model.penalty_ * model.n_clusters


def test_a_step_that_would_raise_the_objective_is_shortened():
    points = Points.of(np.random.default_rng(0).normal(size=(40, 1)))
    objective, shortened = Objective(2, 1.0, np.ones(4), beta=300), 0
    for V in np.random.default_rng(0).normal(scale=2, size=(100, 4, 1)):
        state = sweep(points, V, objective)
        found, trace = minimize(points, V, objective, max_iter=1, tol=0)
        assert trace.history[0] <= state.J
        shortened += not np.allclose(found, V + np.divide(*descent(state, objective)))
    assert shortened


def test_the_named_penalties_and_none():
    assert as_in_paper(KMPCM, "iris", penalty="paper")[1].penalty_ == 1 / 150
    assert as_in_paper(KMPCM, "iris", penalty="auto")[1].penalty_ == 50
    (_, plain), (_, unpenalised) = as_in_paper(KPCM, "iris"), as_in_paper(KMPCM, "iris", penalty=0)
    np.testing.assert_array_equal(plain.membership_, unpenalised.membership_)


def groups(sizes, d, spreads, seed=0):
    """Gaussian groups around standard normal centres, and the labels."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    noise = np.resize(spreads, len(sizes))[labels, None] * rng.normal(size=(len(labels), d))
    return rng.normal(size=(len(sizes), d))[labels] + noise, labels


SEPARATED = {
    "tight": ([15] * 10, 8, 0.03),
    "many in a plane": ([10] * 20, 2, 0.002),
    "one feature": ([20] * 4, 1, 0.0001),
    "repeated points": ([5] * 6, 3, 0),
    "unequal sizes": ([60, 40, 30, 20, 10, 8, 5, 5], 4, 0.02),
    "unequal spreads": ([20] * 6, 30, [0.01, 0.1, 0.4]),
    "wide and tight": ([10] * 5, 2000, 0.05),
    "wide and noisy": ([15] * 3, 1000, 2),
}


@pytest.mark.parametrize("shape", SEPARATED)
def test_the_default_penalty_keeps_the_groups_that_the_start_finds(shape):
    X, labels = groups(*SEPARATED[shape])
    n, c = len(X), labels.max() + 1
    model = KMPCM(n_clusters=c, random_state=0).fit(X)
    assert score(labels, model.labels_)["acc"] == 1
    assert 0 < model.penalty_ < n * (c - 1) / (2 * c)
    given = KMPCM(n_clusters=c, random_state=0, penalty=model.penalty_).fit(X)
    np.testing.assert_allclose(given.membership_, model.membership_, atol=1e-9)


def test_kmpcm_stays_at_its_start_where_every_penalty_loses_a_cluster():
    X, labels = groups([6, 6], 1000, [0.7, 1.4])
    with pytest.warns(ClusteringWarning, match="stayed at the centres of its FCM start"):
        model = KMPCM(n_clusters=2, random_state=0).fit(X)
    assert score(labels, model.labels_)["acc"] == 1
    assert model.penalty_ == 0


@pytest.mark.parametrize("name", ["square", "gauss-2", "gauss-3", "iris", "wine", "wdbc"])
def test_overlapping_clusters_get_the_whole_penalty_and_distinct_centres(name):
    with warnings.catch_warnings(action="error", category=ClusteringWarning):
        data, model = as_in_paper(KMPCM, name)
    assert model.penalty_ == data.n_samples * (data.n_clusters - 1) / (2 * data.n_clusters)


def test_the_default_start_does_not_collapse_in_many_dimensions():
    (X,), labels = planted(n=400, dims=(100,), c=20, noise=0.3)
    default, random = (FCM(n_clusters=20, init=init, random_state=0) for init in ("k-means++", "random"))
    assert score(labels, default.fit_predict(X))["acc"] == 1
    with pytest.warns(ClusteringWarning, match="^coincident centres"):
        random.fit(X)


@every_method
def test_a_point_on_a_centre_belongs_to_it_fully(method):
    model = method(n_clusters=3, m=2.5, random_state=0).fit(blobs()[0])
    on_centres = model.predict_membership(model.cluster_centers_)
    np.testing.assert_allclose(on_centres.diagonal(), 1, atol=1e-12)


@pytest.mark.parametrize("m", [1.01, 2])
@pytest.mark.parametrize("sigma", [None, 1.0])
def test_centres_on_the_same_point_share_it_equally(sigma, m):
    points = Points.of(np.array([[-1.0], [0], [1]]))
    (U,) = sweep(points, np.array([[1.0], [1], [0]]), Objective(m, sigma)).U
    np.testing.assert_allclose(U[:, 2], [0.5, 0.5, 0], atol=1e-15)


@every_method
def test_m_near_one_gives_crisp_memberships(method):
    X, labels = blobs()
    model = method(n_clusters=3, m=1 + 1e-9, random_state=0).fit(X)
    np.testing.assert_allclose(model.membership_, model.membership_.round(), atol=1e-9)
    assert score(labels, model.labels_)["acc"] > 0.95


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"m": 1}, "m=1 .* greater than 1"),
        ({"sigma": 0}, "sigma=0"),
        ({"sigma": 1e-200}, "too small or large"),
        ({"sigma": 1e200}, "too small or large"),
        ({"penalty": -1}, "at least 0, 'auto' or 'paper'"),
        ({"penalty": "papre"}, "at least 0, 'auto' or 'paper'"),
        ({"n_clusters": 1}, "at least 2 clusters"),
        ({"n_clusters": 91}, "only 90 samples"),
    ],
)
def test_bad_parameters_are_rejected(params, message):
    with pytest.raises(InputError, match=message):
        KMPCM(**params).fit(blobs()[0])


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_non_finite_data_is_rejected(value):
    X, _ = blobs()
    X[3, 1] = value
    with pytest.raises(InputError):
        KMPCM(n_clusters=3).fit(X)


@every_method
@pytest.mark.parametrize("unit", [1e-20, 4, 1e20])
def test_zero_scales(method, unit):
    X = unit * np.array([[0.0]] * 7 + [[1.0]] * 3)
    model = method(n_clusters=2, scaling="none", random_state=0).fit(X)
    assert model.scale_ == pytest.approx(np.mean(X**2), abs=0, rel=1e-12)
    assert np.all(getattr(model, "eta_", 1) > 0)
    assert score(X, model.labels_)["acc"] == 1
    with pytest.raises(InputError, match="all samples are equal"):
        model.fit(np.ones((10, 2)))


def test_a_wide_kernel_keeps_its_precision():
    X, _ = blobs()
    wide, plain = KFCM(n_clusters=3, width=1e11, random_state=0), FCM(n_clusters=3, tol=1e-9, random_state=0)
    np.testing.assert_allclose(
        wide.set_params(tol=1e-9).fit(X).membership_, plain.fit(X).membership_, atol=1e-8
    )


@pytest.mark.parametrize("eta", [None, np.ones(2)])
def test_a_centre_without_weight_stays_in_place(eta):
    V = np.array([[0.0] * 4, [1e6] * 4])
    found, trace = minimize(Points.of(blobs()[0]), V, Objective(2, 1.0, eta), max_iter=1000, tol=1e-5)
    assert trace.converged
    np.testing.assert_array_equal(found[1], V[1])


@pytest.mark.parametrize("method", [KFCM, KMPCM])
def test_a_distant_point_has_the_least_membership_and_still_a_nearest_centre(method):
    _, model = as_in_paper(method, "gauss-2")
    far = np.array([[-1e6, 0], [1e6, 0]])
    floor = 0.5 if method is KFCM else model.eta_ / (model.eta_ + 2)
    np.testing.assert_allclose(model.predict_membership(far), np.ones((2, 2)) * floor)
    assert model.predict(far).tolist() == np.argsort(model.cluster_centers_[:, 0]).tolist()


def test_an_outlier_does_not_widen_the_kernel():
    data = load_dataset("gauss-2", draw=0)
    X = np.vstack([data.views[0], [100, 100]])
    model = KMPCM(n_clusters=2, scaling="none", init="random", random_state=0).fit(X)
    assert center_deviation(data.centers, model.cluster_centers_) == pytest.approx(0.21, abs=0.005)


def test_coincident_centres_are_reported_and_the_penalty_prevents_them():
    with pytest.warns(ClusteringWarning, match="^coincident centres: 2 of the 3"):
        as_in_paper(KPCM, "iris")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        as_in_paper(KMPCM, "iris")


def test_equal_centres_never_part():
    objective = Objective(2, 1.0, np.ones(2), beta=10)
    V, _ = minimize(Points.of(blobs()[0]), np.ones((2, 4)), objective, max_iter=20, tol=0)
    np.testing.assert_array_equal(V[0], V[1])


def test_expelled_centres_are_reported():
    with pytest.warns(FewerClustersWarning), pytest.warns(ConvergenceWarning):
        as_in_paper(KMPCM, "iris", width=2, penalty=50, max_iter=200)


@every_method
@pytest.mark.parametrize("params", [{}, {"view": 1}, {"scaling": "minmax"}, {"scaling": "unit"}])
def test_new_samples_are_treated_as_the_fitted_ones(method, params):
    views, _ = planted(noise=1)
    model = method(n_clusters=3, random_state=0, **params).fit(views)
    for rows in (slice(0, 1), slice(5, 12)):
        new = [X[rows] for X in views]
        np.testing.assert_array_equal(model.predict(new), model.labels_[rows])
        np.testing.assert_allclose(model.predict_membership(new), model.membership_[rows])


def test_predict_explains_misuse():
    views, _ = planted()
    with pytest.raises(NotFittedError):
        FCM().predict(views)
    model = FCM(n_clusters=3).fit(views)
    with pytest.raises(InputError, match=r"\[20, 30\] features"):
        model.predict(views[:2])
    views[0][0] = np.nan
    with pytest.raises(InputError, match="lack a whole view"):
        model.predict(views)


@pytest.mark.parametrize("view", [None, 1])
def test_centres_are_in_the_units_of_the_features(view):
    views, labels = planted(noise=0.01)
    views = [10 * views[0] + 7, views[1] / 5]
    X = np.hstack(views) if view is None else views[view]
    model = FCM(n_clusters=3, view=view, random_state=0).fit(views)
    assert center_deviation([X[labels == k].mean(axis=0) for k in range(3)], model.cluster_centers_) < 1e-4


@pytest.mark.parametrize("scaling", ["none", "zscore", "minmax"])
def test_a_sparse_view_gives_what_its_dense_scaling_gives(scaling):
    X = np.hstack([blobs(noise=0.1)[0] + 3, np.zeros((90, 60))])
    X[::9, 5:7] = [1, -2]
    scaler = Scaler.fit(scaling, X)
    model = KMPCM(n_clusters=3, scaling=scaling, init="random", random_state=0).fit(sparse.csr_array(X))
    expected = KMPCM(n_clusters=3, scaling="none", init="random", random_state=0).fit(scaler.apply(X) + 1)
    np.testing.assert_allclose(model.membership_, expected.membership_, atol=1e-8)
    np.testing.assert_allclose(model.cluster_centers_, scaler.undo(expected.cluster_centers_ - 1), atol=1e-8)
    np.testing.assert_allclose(model.predict_membership(X[:5]), model.membership_[:5], atol=1e-8)


@every_method
@pytest.mark.parametrize("share", [1, 0.05])
def test_wide_data_gives_the_same_fit_in_the_span_of_its_samples(method, share, monkeypatch):
    (X,), _ = planted(n=40, dims=(200,), noise=0.2)
    X *= np.abs(X) > np.quantile(np.abs(X), 1 - share)
    X[1], X[2], X[3] = X[0], 0, X[4] + X[5]
    assert Points.of(X).narrow is not None
    model = method(n_clusters=3, scaling="none", m=1.3, max_iter=20, random_state=0)
    narrow = clone(model).fit(X)
    monkeypatch.setattr(span, "MOST_SAMPLES", 0)
    wide = model.fit(X)
    np.testing.assert_allclose(narrow.cluster_centers_, wide.cluster_centers_, atol=1e-8)
    np.testing.assert_allclose(narrow.membership_, wide.membership_, atol=1e-8)
    np.testing.assert_allclose(narrow.history_, wide.history_, rtol=1e-8)


def test_the_span_keeps_short_samples_beside_a_far_outlier():
    X = np.random.default_rng(0).normal(size=(10, 50))
    X[0] *= 1e12
    basis, Z = span.Span.of(X, np.linalg.norm(X, axis=1))
    np.testing.assert_allclose(basis.points(Z)[1:], X[1:], atol=1e-12)
