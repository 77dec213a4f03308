"""The spectral and kernel baselines against the outputs of their authors' programs."""

import csv
import functools

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from mvbench.methods import AWP, MPAC, MVCLFA, NKSS, SC, WMSC, CoReg, CoTrain, SCConcat
from mvbench.methods.graph import awp, mpac
from mvbench.metrics import score
from mvbench.numerics.views import Views
from tests.support import benchmark, folder, reference, relative_error

pytestmark = pytest.mark.slow
KERNEL_RUNS = ["msrc_v1_raw", "msrc_v1_l2", "3sources_raw", "3sources_l2"]
GRAPH_RUNS = ["msrc_v1_raw", "msrc_v1_l2", "3sources_cos"]
FILES = {"msrc_v1": "MSRC_v1.mat", "3sources": "3sources.mat"}
PREPROCESSING = {
    "raw": {"scaling": "none"},
    "l2": {"scaling": "unit"},
    "cos": {"scaling": "none", "metric": "cosine"},
}


@functools.cache
def views_of(filename):
    return Views.of(benchmark(filename).views)


def dataset_file(run):
    return FILES[run.rpartition("_")[0]]


def solved(method, run, **params):
    filename = dataset_file(run)
    model = method(n_clusters=benchmark(filename).n_clusters, **PREPROCESSING[run.split("_")[-1]], **params)
    return model.solve(views_of(filename))


def row_of(**columns):
    with (folder("MVBENCH_REFERENCE") / "graph/scores.csv").open(encoding="utf-8") as file:
        (row,) = (row for row in csv.DictReader(file) if columns.items() <= row.items())
    return row


def assert_same_embedding(found, expected):
    expected = expected.astype(float)
    assert relative_error(found @ found.T, expected @ expected.T) < 1e-5


def assert_matches(model, name):
    """Compare the embedding, weights and objective where they are stored, and the number of rounds."""
    stored = reference(f"graph/{name}.npz")
    assert stored
    for key, expected in stored.items():
        if key == "embedding":
            assert_same_embedding(model.embedding_, expected)
        else:
            found = {"weights": "view_weights_", "objective": "history_"}[key]
            assert relative_error(getattr(model, found), expected) < 1e-5
    assert model.n_iter_ == int(row_of(file=f"{name}.npz")["iterations"])


@pytest.mark.parametrize(
    ("name", "graph", "run"),
    [("sc-best", "gaussian", run) for run in KERNEL_RUNS]
    + [("sc-best-knn", "knn", run) for run in GRAPH_RUNS],
)
def test_sc_on_every_view(name, graph, run):
    for view, expected in enumerate(reference(f"graph/{name}_{run}.npz")["embedding"]):
        assert_same_embedding(solved(SC, run, view=view, graph=graph).embedding_, expected)


@pytest.mark.parametrize("run", KERNEL_RUNS)
def test_sc_concat(run):
    assert_matches(solved(SCConcat, run, graph="gaussian"), f"sc-concat_{run}")


@pytest.mark.parametrize("run", KERNEL_RUNS)
def test_cotrain(run):
    stored = reference(f"graph/co-train_{run}.npz")["embedding"]
    for found, expected in zip(solved(CoTrain, run).view_embeddings_, stored, strict=True):
        assert_same_embedding(found, expected)


@pytest.mark.parametrize("run", KERNEL_RUNS)
def test_cotrain_scores_at_the_view_and_round_that_labels_chose(run):
    row = row_of(method="Co-train-oracle", dataset_file=dataset_file(run), preprocessing=run.split("_")[-1])
    view, rounds = (int(part.split()[-1]) for part in row["note"].split(";"))
    embedding = solved(CoTrain, run, n_rounds=rounds).view_embeddings_[view - 1]
    data = benchmark(dataset_file(run))
    scores = [
        score(data.labels, KMeans(data.n_clusters, n_init=1, random_state=seed).fit_predict(embedding))
        for seed in range(10)
    ]
    for metric in ("acc", "nmi"):
        assert np.mean([found[metric] for found in scores]) == pytest.approx(float(row[metric]), abs=0.02)


@pytest.mark.parametrize("run", KERNEL_RUNS)
@pytest.mark.parametrize(("weight", "suffix"), [(0.5, ""), (0.01, "_lambda0.01")])
@pytest.mark.parametrize("variant", ["pairwise", "centroid"])
def test_coreg(variant, weight, suffix, run):
    assert_matches(solved(CoReg, run, variant=variant, lambda_c=weight), f"co-reg-{variant}_{run}{suffix}")


@pytest.mark.parametrize("run", GRAPH_RUNS)
def test_coreg_on_neighbour_graphs(run):
    model = solved(CoReg, run, graph="knn", lambda_c=0.1, n_rounds=30, tol=1e-6)
    assert_matches(model, f"co-reg-centroid-knn_{run}")


@pytest.mark.parametrize("run", GRAPH_RUNS)
def test_wmsc(run):
    assert_matches(solved(WMSC, run), f"wmsc_{run}")


def test_awp():
    model, stored = solved(AWP, "3sources_cos", signs="fixed"), reference("graph/awp_3sources_cos.npz")
    assert adjusted_rand_score(model.assign_labels(0), stored["labels"]) == 1
    inverse = 1 / stored["weights"]
    assert relative_error(model.view_weights_, inverse / inverse.sum()) < 1e-5


@pytest.mark.parametrize("run", GRAPH_RUNS)
def test_awp_labels_are_a_fixed_point(run):
    stored = reference(f"graph/awp_{run}.npz")
    labels, residuals = awp.step(stored["init"].astype(float), stored["labels"], np.random.default_rng(0))
    assert np.array_equal(labels, stored["labels"])
    assert relative_error(residuals, stored["weights"]) < 1e-5


@pytest.mark.parametrize("run", ["msrc_v1_raw", "3sources_raw"])
def test_mpac(run):
    stored = reference(f"graph/mpac_{run}.npz")
    start = mpac.initial_embedding(views_of(dataset_file(run)).each()[-1], stored["init"].shape[1])
    assert relative_error(start, stored["init"]) < 1e-5
    assert adjusted_rand_score(solved(MPAC, run, signs="fixed").assign_labels(0), stored["labels"]) == 1


@pytest.mark.parametrize("run", KERNEL_RUNS)
@pytest.mark.parametrize("name", ["nkss", "nkss-norank"])
def test_nkss(name, run):
    assert_matches(solved(NKSS, run, limit_rank=name == "nkss"), f"{name}_{run}")


@pytest.mark.parametrize("run", KERNEL_RUNS)
def test_mvclfa(run):
    assert_matches(solved(MVCLFA, run, signs="fixed"), f"mvc-lfa_{run}")
