import pytest
from numpy.testing import assert_allclose
from scipy import linalg, sparse
from sklearn.exceptions import ConvergenceWarning

from mvbench.methods import GMC, MCGC
from mvbench.metrics import score
from tests.support import benchmark, planted, reference


def assert_parity(model, name):
    expected = reference(f"graph/{name}.npz")
    if "labels" in expected:
        assert score(expected["labels"], model.labels_)["ari"] == 1
    if "graph_val" in expected:
        places = expected["graph_row"], expected["graph_col"]
        W = sparse.coo_array((expected["graph_val"], places), model.affinity_.shape)
        assert abs(model.affinity_ - (W + W.T) / 2).max() < 1e-5
    if "weights" in expected:
        assert_allclose(model.view_weights_, expected["weights"] / expected["weights"].sum(), rtol=1e-5)
    if "embedding" in expected:
        assert linalg.subspace_angles(model.embedding_, expected["embedding"]).max() < 1e-5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "acc", "rounds"),
    [
        ("MSRC_v1", 0.748, 8),
        ("3sources", 0.692, 7),
        ("BBCSport", 0.807, 6),
        ("100leaves", 0.824, 6),
        ("HW", 0.882, 8),
    ],
)
def test_gmc_gives_the_published_accuracy(name, acc, rounds):
    data = benchmark(f"{name}.mat")
    model = GMC(n_clusters=data.n_clusters).fit(data.views)
    assert round(score(data.labels, model.labels_)["acc"], 3) == acc
    assert model.n_iter_ == rounds
    if name == "HW":  # in the program, rounding errors decide which of two equal samples ranks first
        assert round(2000 * score(reference("graph/gmc_hw_raw.npz")["labels"], model.labels_)["acc"]) >= 1999
    else:
        assert_parity(model, f"gmc_{name.lower()}_raw")


def test_gmc_returns_its_components_with_a_warning_when_there_are_too_many():
    views, labels = planted(c=5, noise=0.01)
    with pytest.warns(ConvergenceWarning):
        model = GMC(n_clusters=3).fit(views)
    assert model.n_components_ == 5
    assert score(labels, model.labels_)["ari"] == 1


SPECTRAL = {"n_neighbors": 10, "beta": 0.1, "assign": "spectral"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "file", "params"),
    [
        ("MSRC_v1", "mcgc_msrc_v1_raw", {"n_neighbors": 23, "scaling": "none"}),
        ("MSRC_v1", "mcgc_msrc_v1_l2", {"n_neighbors": 23}),
        ("3sources", "mcgc_3sources_l2", {"n_neighbors": 23}),
        ("MSRC_v1", "mcgc-spectral_msrc_v1_raw", {**SPECTRAL, "scaling": "none"}),
        ("MSRC_v1", "mcgc-spectral_msrc_v1_l2", SPECTRAL),
        ("3sources", "mcgc-spectral_3sources_cos", {**SPECTRAL, "scaling": "none", "metric": "cosine"}),
    ],
)
def test_mcgc_matches_the_authors_program(name, file, params):
    data = benchmark(f"{name}.mat")
    assert_parity(MCGC(n_clusters=data.n_clusters, random_state=0, **params).fit(data.views), file)


@pytest.mark.slow
def test_mcgc_on_raw_text_scores_like_the_authors_program():
    data = benchmark("3sources.mat")
    labels = MCGC(n_clusters=6, n_neighbors=23, scaling="none").fit_predict(data.views)
    assert score(data.labels, labels)["acc"] == pytest.approx(0.3018, abs=0.03)
