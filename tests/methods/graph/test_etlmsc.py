"""ETLMSC, against its authors' program and its own equations, and its defence against sorted classes."""

import numpy as np
import pytest

from mvbench.errors import InputError
from mvbench.methods import ETLMSC
from mvbench.methods.graph import etlmsc
from mvbench.metrics import score
from mvbench.numerics.kernels import gaussian_kernel
from mvbench.numerics.kmeans import kmeans
from mvbench.numerics.views import Views
from tests.oracles import etlmsc as textbook
from tests.support import benchmark, planted, reference, relative_error

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def kernels(views):
    return [gaussian_kernel(view) for view in Views.of(views).each()]


def unshuffled(views, lambda_e, axis="row", dtype=np.float64):
    order = np.arange(views[0].shape[0])
    return etlmsc.Splitting(kernels(views), order, lambda_e=lambda_e, axis=axis, dtype=dtype)


def assert_close(found, expected, limit):
    np.testing.assert_allclose(found, expected, rtol=0, atol=limit * np.abs(expected).max())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("run", "file", "lambda_e", "axis"),
    [
        ("msrc_v1", "MSRC_v1.mat", 0.1, "row"),
        ("msrc_v1", "MSRC_v1.mat", 0.1, "column"),
        ("uci-digit301", "UCI-digit.mat", 0.2, "row"),
    ],
)
def test_gives_the_output_of_the_authors_program(run, file, lambda_e, axis):
    expected, data = reference(f"modern/etlmsc_{run}_{axis}.npz"), benchmark(file)
    views = [X[expected["rows"]] for X in data.views]
    S, trace = etlmsc.solve(unshuffled(views, lambda_e, axis))
    U = etlmsc.markov_embedding(S, data.n_clusters)
    assert_close(S, expected["graph"], 1e-6)
    assert_close(U @ U.T, expected["embedding"] @ expected["embedding"].T, 1e-6)
    splitting, residuals = unshuffled(views, lambda_e, axis), []
    for _ in trace.history:
        splitting.step()
        residuals.append(max(splitting.changes()))
    assert_close(residuals, expected["residual"], 1e-6)


@pytest.mark.parametrize("axis", ["row", "column"])
@pytest.mark.parametrize("n", [70, 71])
def test_the_solver_follows_the_equations_in_both_precisions(n, axis, monkeypatch):
    monkeypatch.setattr(etlmsc, "ENTRIES", 5000)  # several blocks of frequencies
    views, _ = planted(n=n, noise=1)
    expected, objectives = textbook.solve(kernels(views), 0.17, axis)
    for dtype, limit in ((np.float64, 1e-8), (np.float32, 1e-4)):
        S, trace = etlmsc.solve(unshuffled(views, 0.17, axis, dtype))
        assert_close(S, expected, limit)
        assert_close(trace.history, objectives, limit)


def test_the_embedding_takes_large_negative_eigenvalues_too():
    sides = np.arange(30) % 2
    S = np.random.default_rng(0).random((30, 30)) + 3 * (sides != sides[:, None])
    U, expected = etlmsc.markov_embedding(S, 2), textbook.embedding(S, 2)
    assert relative_error(U @ U.T, expected @ expected.T) < 1e-8
    assert score(sides, (U[:, 1] > 0).astype(int))["acc"] == 1


def test_the_fit_shuffles_by_its_seed_and_answers_in_the_order_of_the_input():
    views, _ = planted(n=40, noise=1)
    order = np.random.default_rng(3).permutation(40)
    model = ETLMSC(n_clusters=3, random_state=3).fit(views)
    assert model.lambda_e_ == pytest.approx((3 / 40) ** 0.5)
    expected, _ = textbook.solve(kernels([X[order] for X in views]), model.lambda_e_, "row")
    assert_close(model.affinity_[np.ix_(order, order)], expected, 1e-8)


def test_samples_sorted_by_class_gain_nothing_although_the_bare_solver_would():
    views, labels = planted(n=120, noise=3)
    by_class = np.argsort(labels)
    in_order = [X[by_class] for X in views]

    def accuracy(data, truth):
        models = (ETLMSC(n_clusters=3, lambda_e=0.085, random_state=seed) for seed in range(8))
        return np.mean([score(truth, model.fit_predict(data))["acc"] for model in models])

    U = etlmsc.markov_embedding(etlmsc.solve(unshuffled(in_order, 0.085))[0], 3)
    leaked = score(labels[by_class], kmeans(U, 3, n_init=10, seed=0))["acc"]
    shuffled = accuracy(views, labels)
    assert leaked > shuffled + 0.35
    assert accuracy(in_order, labels[by_class]) == pytest.approx(shuffled, abs=0.1)


@pytest.mark.parametrize("n", [100, etlmsc.SINGLE_FROM])
@pytest.mark.parametrize("share", [1e-3, 0.1])
def test_a_lambda_that_leaves_too_low_a_rank_is_refused(n, share):
    model = ETLMSC(n_clusters=3, lambda_e=share * (3 / n) ** 0.5, random_state=0)
    with pytest.raises(InputError, match=r"rank below 3.*raise lambda_e"):
        model.fit(planted(n=n)[0])


@pytest.mark.parametrize(
    ("n", "dims", "c"),
    [(100, (300,) * 6, 20), (101, (2,), 10), (500, (1,), 10), (1200, (9, 40), 10)],
)
def test_the_default_lambda_keeps_the_rank(n, dims, c):
    model = ETLMSC(n_clusters=c, random_state=0).fit(planted(n=n, dims=dims, c=c)[0])
    assert np.linalg.matrix_rank(model.affinity_[:, : 5 * c], tol=1e-9) >= c
    assert len(set(model.labels_)) == c
