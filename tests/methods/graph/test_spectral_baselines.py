"""The shortcuts of the spectral and kernel baselines against textbook forms, and what their options promise."""

import numpy as np
import pytest

from mvbench.errors import InputError
from mvbench.methods import AWP, MVCLFA, NKSS, SC, CoReg, CoTrain, SCConcat
from mvbench.methods.graph import coreg, mpac, nkss
from mvbench.methods.graph._spectra import one_hot, with_signs
from mvbench.metrics import score
from mvbench.numerics.scaling import unit_rows
from mvbench.numerics.views import Views
from tests.oracles import spectral_baselines as textbook
from tests.support import planted, relative_error


def gap(found, expected):
    return relative_error(found @ found.T, expected @ expected.T)


@pytest.mark.parametrize("n", [14, 300])
def test_cotrain_equals_the_textbook_form(n):
    views, _ = planted(n, noise=1.5)
    model = CoTrain(n_clusters=3, scaling="none", n_rounds=2).solve(views)
    for found, expected in zip(model.view_embeddings_, textbook.cotrain(views, 3, 5, 2), strict=True):
        assert gap(found, unit_rows(expected)) < 1e-7


@pytest.mark.parametrize("n", [14, 300])
def test_pairwise_coreg_equals_the_textbook_form(n):
    views, _ = planted(n, noise=3)
    model = CoReg(n_clusters=4, scaling="none", variant="pairwise", lambda_c=0.2, n_rounds=3).solve(views)
    U, objective = textbook.coreg_pairwise(views, 4, 0.2, 3)
    assert gap(model.embedding_, unit_rows(U)) < 1e-5
    assert model.history_[-1] == pytest.approx(objective)


def test_coreg_finds_an_update_outside_its_invariant_start_with_its_multiplicity():
    identity, N = np.eye(300), np.diag([1.0] * 3 + [0.5] * 297)
    np.testing.assert_allclose(coreg.updated_eigenpairs(N, identity[:, 10:13], identity[:, :3])[0], 1.5)


@pytest.mark.parametrize(
    ("model", "direction"),
    [
        (CoReg(variant="centroid"), 1),
        (CoReg(variant="pairwise", graph="knn"), 1),
        (MVCLFA(accumulate=False), 1),
        (AWP(), -1),
        (NKSS(), -1),
    ],
    ids=str,
)
def test_exact_updates_improve_the_objective(model, direction):
    history = model.set_params(n_clusters=3, random_state=0).solve(planted(noise=3)[0]).history_
    assert len(history) > 1
    assert np.all(direction * np.diff(history) > -1e-9 * abs(history[0]))


@pytest.mark.parametrize("method", [CoReg, CoTrain])
def test_the_default_does_not_depend_on_the_order_of_the_views(method):
    views, _ = planted(noise=2)
    forward, backward = (method(n_clusters=3).solve(order).embedding_ for order in (views, views[::-1]))
    assert gap(forward, backward) < 1e-5


@pytest.mark.parametrize("method", [CoReg, CoTrain])
def test_one_view_gives_spectral_clustering(method):
    X = planted(noise=2)[0][0]
    assert gap(method(n_clusters=3).solve(X).embedding_, SC(n_clusters=3).solve(X).embedding_) < 1e-7


def test_sc_concat_is_sc_on_the_neighbour_graph_of_all_views():
    views, _ = planted(noise=2)
    model = SCConcat(n_clusters=3).solve(views)
    assert np.array_equal(model.embedding_, SC(n_clusters=3, graph="knn").solve(views).embedding_)
    assert "view" not in model.get_params()


def test_signs_are_drawn_for_each_eigenvector_but_not_for_a_component():
    F = np.random.default_rng(0).normal(size=(2, 6, 3))
    F[:, :, 0] = [1, 1, 1, 0, 0, 0]
    drawn = np.array([with_signs(F, "random", seed)[:, 0] / F[:, 0] for seed in range(60)])
    assert np.all(drawn[:, :, 0] == 1)
    assert len(np.unique(drawn.reshape(60, -1), axis=0)) == 16
    assert with_signs(F, "fixed", 1) is F


@pytest.mark.parametrize("seed", range(5))
def test_awp_finds_separate_clusters_under_every_seed(seed):
    views, labels = planted(150, c=5)
    assert score(labels, AWP(n_clusters=5, random_state=seed).fit_predict(views))["acc"] == 1


@pytest.mark.parametrize(("d", "density"), [(8, 1), (60, 1), (20, 0.05), (200, 0.05)])
def test_mpac_descends_the_textbook_subproblem(d, density):
    rng = np.random.default_rng(0)
    X = rng.random((30, d)) * (rng.random((30, d)) < density)
    F, elsewhere = (np.linalg.qr(rng.normal(size=(30, 3)))[0] for _ in range(2))
    Y, W = one_hot(F.argmax(axis=1), 3), mpac.row_space(Views.of(X))
    objective = mpac.subproblem(mpac.RidgeProjection(W, 2), F, Y, coupling=0.8 / (4 * 2), pull=0.3)
    product = objective.multiply(elsewhere)
    value, gradient = objective.value(elsewhere, product), 2 * (product - objective.T)
    MF = textbook.mpac_laplacian(X, F, alpha=2, beta=0.8) @ elsewhere
    assert value == pytest.approx(np.vdot(elsewhere, MF) + 0.3 * np.sum((Y - elsewhere) ** 2))
    assert relative_error(gradient, 2 * MF - 0.6 * Y) < 1e-10


@pytest.mark.parametrize("n", [40, 420])
def test_nkss_keeps_large_negative_eigenvalues(n):
    Q = np.linalg.qr(np.random.default_rng(0).normal(size=(n, n)))[0]
    spectrum = (-0.9) ** np.arange(n)
    values, vectors = nkss.dominant_eigenpairs(Q * spectrum @ Q.T, 6)
    assert np.allclose(np.sort(values), np.sort(spectrum[:6]))
    assert gap(vectors, Q[:, :6]) < 1e-8


def test_nkss_does_not_cluster_rounding_errors():
    views = planted(n=120, noise=1.5)[0]
    nudged = [X * (1 + 1e-14 * np.random.default_rng(0).normal(size=X.shape)) for X in views]
    first, second = (NKSS(n_clusters=3, neighbor_rate=0.04, random_state=0).fit(V) for V in (views, nudged))
    assert not first.embedding_.any(axis=1).all()
    np.testing.assert_allclose(
        first.embedding_ @ first.embedding_.T, second.embedding_ @ second.embedding_.T, atol=1e-6
    )


def test_nkss_survives_samples_in_nobodys_neighbourhood():
    views, _ = planted(noise=2)
    model = NKSS(n_clusters=3, neighbor_rate=0.01, random_state=0).fit(views)
    assert model.affinity_.sum(axis=1).min() < 1e-12
    assert np.isfinite(model.embedding_).all()


@pytest.mark.parametrize("model", [CoTrain(rank_factor=0.5), NKSS(neighbor_rate=9)], ids=str)
def test_a_share_out_of_range_is_refused(model):
    with pytest.raises(InputError, match="is not allowed"):
        model.fit(planted()[0])
