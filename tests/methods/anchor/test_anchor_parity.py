"""The anchor-graph baselines against the outputs of their authors' programs."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mvbench import methods
from mvbench.methods.anchor import fimvcvia, lmvsc
from mvbench.methods.anchor._rounds import State
from mvbench.metrics import score
from mvbench.numerics.trace import Trace
from mvbench.numerics.views import Views
from tests.support import benchmark, reference

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")]


def case(name, file):
    """The program's outputs, the views in its order of rows, and the number of clusters."""
    expected = reference(f"modern/{name}_{file}.npz")
    data = benchmark("MSRC_v1.mat" if file.startswith("msrc") else "UCI-digit.mat")
    return expected, [X[expected["rows"]] for X in data.views], data.n_clusters


def assert_close(found, expected):
    assert_allclose(found, expected, rtol=0, atol=1e-8 * np.abs(expected).max())


def assert_same_rounds(state, expected):
    for found, key in zip(state, ("z", "weights", "objective")):
        assert_close(found, expected[key])


def assert_same_embedding(U, expected):
    assert_close(U @ U.T, expected["embedding"] @ expected["embedding"].T)


@pytest.mark.parametrize(
    ("name", "file", "params"),
    [
        ("smvsc", "msrc_v1_r7", {}),
        ("smvsc", "msrc_v1_r14", {"n_anchors": "2c"}),
        ("smvsc", "uci-digit301_r10", {}),
        ("fpmvs-cag", "msrc_v1_r7", {}),
        ("fpmvs-cag", "uci-digit301_r10", {}),
        ("eomsc-ca", "msrc_v1_r7", {}),
        ("eomsc-ca", "uci-digit301_r10", {}),
        ("eomsc-ca", "uci-digit301_r20", {"n_anchors": 20}),
    ],
)
def test_a_fit_with_shared_anchors_is_the_programs(name, file, params):
    expected, views, c = case(name, file)
    model = methods.get(name)(n_clusters=c, random_state=0, **params).fit(views)
    assert_same_rounds((model.anchor_graph_, model.view_weights_, model.history_), expected)
    if "embedding" in expected:
        assert_same_embedding(model.embedding_, expected)
    if "labels" in expected:
        assert score(expected["labels"], model.labels_)["ari"] == 1
    assert_close(model.set_params(max_iter=1).solve(views).anchor_graph_, expected["z_round1"])


@pytest.mark.parametrize("file", ["msrc_v1", "uci-digit301"])
def test_fimvc_via_goes_on_from_round_1_as_the_program_does(file):
    expected, views, c = case("fimvc-via", file)
    model, mask = fimvcvia.FIMVCVIA(n_clusters=c), expected["mask"]
    views = model._operands(
        model._prepare(Views.of([X * has[:, None] for X, has in zip(views, mask.T)], mask))
    )
    start = State(expected["z_round1"], expected["weights_round1"], Trace(history=[expected["objective"][0]]))
    state = fimvcvia.solve(views, start, ridge=model.ridge, max_iter=model.max_iter, tol=model.tol)
    assert_same_rounds((state.Z, state.a, state.trace.history), expected)
    assert_same_embedding(model._embedded(state, c, n_init=1).embedding, expected)


@pytest.mark.parametrize(
    ("file", "alpha"), [("msrc_v1_r7", 1), ("msrc_v1_r50", 0.01), ("uci-digit301_r10", 1)]
)
def test_lmvsc_makes_the_programs_graphs_of_its_anchors(file, alpha):
    expected, views, c = case("lmvsc", file)
    anchors = [
        np.array([X[labels == j].mean(axis=0) for j in np.unique(labels)])
        for X, labels in zip(views, expected["anchor_labels"])
    ]
    Z, U = lmvsc.solve(views, anchors, c, alpha)
    assert_close(Z, expected["z"])
    assert_same_embedding(U, expected)
