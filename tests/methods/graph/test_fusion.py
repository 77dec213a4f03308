"""AMGL, DGF, SGF and CGD, against their authors' programs and their own equations."""

import csv

import numpy as np
import pytest
from scipy import sparse

from mvbench import methods
from mvbench.methods import AMGL, CGD, DGF, SGF
from mvbench.methods.graph import amgl, cgd, dgf
from mvbench.metrics import score
from mvbench.numerics.graphs import (
    adaptive_weights,
    from_neighbors,
    knn_gaussian_graph,
    normalized,
    symmetrize,
)
from mvbench.numerics.neighbors import sq_distances
from mvbench.numerics.views import Views
from tests.oracles import cgd as textbook
from tests.support import benchmark, folder, planted, reference, relative_error

SMALL = [(file, scaling) for file in ("MSRC_v1.mat", "3sources.mat") for scaling in ("raw", "l2")]
RUNS = [(method, *run) for method in ("AMGL", "DGF", "SGF") for run in [*SMALL, ("100leaves.mat", "raw")]]
RUNS += [("CGD", "MSRC_v1.mat", "l2"), ("CGD", "3sources.mat", "l2")]
SELF_LOOPS = ("AMGL", "3sources.mat", "raw")
"""In this run the program links a duplicate to itself, not to its twin; our graphs do not."""


def recorded_runs():
    with (folder("MVBENCH_REFERENCE") / "graph" / "scores.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["method"] in ("AMGL", "DGF", "SGF", "CGD")]
    return {(row["method"], row["dataset_file"], row["preprocessing"]): row for row in rows}


def assert_same_embedding(found, expected):
    expected = expected.astype(float)
    assert relative_error(found @ found.T, expected @ expected.T) < 1e-5


@pytest.mark.slow
def test_every_recorded_run_is_compared():
    assert set(recorded_runs()) == set(RUNS)


@pytest.mark.slow
@pytest.mark.parametrize("run", RUNS, ids="-".join)
def test_matches_the_authors_program(run):
    row, data = recorded_runs()[run], benchmark(run[1])
    model = methods.get(run[0])(n_clusters=data.n_clusters, scaling={"raw": "none", "l2": "unit"}[run[2]])
    model.solve(data.views)
    assert model.n_iter_ == int(row["iterations"])
    if row["parity"] == "scores" or run == SELF_LOOPS:
        seeds = range(3 if run[0] == "AMGL" else 1)  # AMGL starts k-means only once
        scores = [score(data.labels, model.assign_labels(seed)) for seed in seeds]
        for metric in ("acc", "nmi"):
            assert np.mean([s[metric] for s in scores]) == pytest.approx(float(row[metric]), abs=0.025)
        return
    expected = reference(f"graph/{row['file']}")
    assert_same_embedding(model.embedding_, expected["embedding"])
    np.testing.assert_allclose(
        model.view_weights_, expected["weights"] / expected["weights"].sum(), atol=1e-5
    )
    W = model.affinity_
    if run[0] in ("DGF", "SGF"):
        graph = sparse.csr_array(
            (expected["graph_val"], (expected["graph_row"], expected["graph_col"])), W.shape
        )
        assert abs(W - graph).max() < 1e-5 * graph.max()
    if run[0] == "CGD":
        np.testing.assert_allclose(W.diagonal(), expected["graph_diag"], rtol=1e-5)
        np.testing.assert_allclose(W.sum(axis=1), expected["graph_rowsum"], rtol=1e-5)


@pytest.mark.slow
def test_amgl_matches_the_program_given_its_self_loops():
    graphs = []
    for X in benchmark("3sources.mat").views:
        D = sq_distances(X)
        order = np.argsort(D, axis=1, kind="stable")[:, 1:7]
        weights = adaptive_weights(np.take_along_axis(D, order, axis=1))
        graphs.append(normalized(symmetrize(from_neighbors(order[:, :5], weights))))
    F, a, _ = amgl.solve(graphs, 6, max_iter=100, tol=1e-8)
    expected = reference("graph/amgl_3sources_raw.npz")
    assert_same_embedding(F, expected["embedding"])
    np.testing.assert_allclose(a, expected["weights"], rtol=1e-5)


def test_amgl_descends():
    model = AMGL(n_clusters=3).fit(planted(noise=2)[0])
    assert model.n_iter_ > 3
    assert np.all(np.diff(model.history_) < 1e-10)


@pytest.mark.parametrize("method", [AMGL, CGD])
def test_a_view_of_noise_weighs_least(method):
    views, labels = planted(noise=1)
    model = method(n_clusters=3, random_state=0).fit([np.random.default_rng(1).normal(size=(90, 20)), *views])
    assert model.view_weights_.argmin() == 0
    assert score(labels, model.labels_)["acc"] == 1


@pytest.mark.parametrize(("mu", "lambda_w"), [(0.3, 19), (0.02, 1), (0.3, 0.01), (5, 19)])
def test_cgd_equals_the_textbook_diffusion(mu, lambda_w):
    views = Views.of(planted(n=150, dims=(2, 30, 12), noise=1)[0])
    graphs = [normalized(knn_gaussian_graph(view, 4)) for view in views.each()]
    A, b, trace = cgd.diffuse(graphs, mu=mu, lambda_w=lambda_w, rounds=5)
    expected_A, expected_b, history = textbook.diffuse([S.toarray() for S in graphs], mu, lambda_w, rounds=5)
    assert relative_error(A, expected_A) < 1e-5
    np.testing.assert_allclose(b, expected_b, atol=1e-5)
    np.testing.assert_allclose(trace.history, history, rtol=1e-5)


@pytest.mark.parametrize("method", [AMGL, DGF, SGF, CGD])
def test_separate_components_are_all_found_beyond_the_dense_eigensolver(method):
    views, labels = planted(n=400, c=8, noise=0.1)
    assert score(labels, method(n_clusters=8, random_state=0).fit_predict(views))["acc"] == 1


def test_fusion_evens_out_views_that_differ_only_in_scale():
    scales = np.array([1, 1e-4, 1e6])
    w = np.outer(scales, np.random.default_rng(0).random(200))
    s, alpha, _ = dgf.fuse(w, beta=1e-6, gamma=10)
    np.testing.assert_allclose(alpha[:, None] * w, np.tile(s, (3, 1)), rtol=1e-4)


def test_a_constant_view_does_not_take_over_dgf():
    views, labels = planted()
    model = DGF(n_clusters=3, random_state=0).fit([np.ones((90, 4)), *views])
    assert model.view_weights_[0] < 1e-12
    assert score(labels, model.labels_)["acc"] == 1
