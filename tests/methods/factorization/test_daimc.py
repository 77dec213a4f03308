"""DAIMC, against its authors' program and its own equations."""

import numpy as np
import pytest
from scipy import sparse

from mvbench.methods import DAIMC
from mvbench.methods.factorization import daimc
from mvbench.metrics import score
from mvbench.numerics.views import Views
from tests.oracles import daimc as textbook
from tests.support import benchmark, planted, reference, relative_error

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "ignore::sklearn.exceptions.ConvergenceWarning"
)


def with_gaps(views, present):
    return Views.of([X * has[:, None] for X, has in zip(views, present.T)], present, keep_single=True)


def half_incomplete(n, m):
    """Every second sample lacks one view."""
    return np.arange(n)[:, None] % (2 * m) != 2 * np.arange(m)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("run", "file", "alpha", "beta", "limits"),
    [
        ("msrc_v1", "MSRC_v1.mat", 10, 1, (5e-3, 2e-4)),
        ("uci-digit301", "UCI-digit.mat", 1e-4, 1e4, (1e-6, 1e-6)),
    ],
)
def test_gives_the_output_of_the_authors_program(run, file, alpha, beta, limits):
    expected, data = reference(f"modern/daimc_{run}.npz"), benchmark(file)
    views = with_gaps([X[expected["rows"]] for X in data.views], expected["mask"]).scaled("unit")
    V, trace = daimc.solve(
        views, expected["start_labels"], data.n_clusters, alpha=alpha, beta=beta, max_iter=30, tol=1e-4
    )
    for found, key, limit in zip((V, trace.history), ("embedding", "objective"), limits):
        np.testing.assert_allclose(found, expected[key], rtol=0, atol=limit * expected[key].max())


@pytest.mark.parametrize("complete", [True, False], ids=["complete", "incomplete"])
@pytest.mark.parametrize(("dtype", "limit"), [(np.float64, 1e-8), (np.float32, 1e-4)])
def test_the_solver_follows_the_equations_across_blocks(complete, dtype, limit, monkeypatch):
    monkeypatch.setattr(daimc, "ENTRIES", 1)
    arrays, _ = planted(n=150, dims=(6, 9, 80), noise=1)
    arrays[2][arrays[2] < 2.2] = 0
    present = half_incomplete(150, 3) | complete
    arrays = [X * has[:, None] for X, has in zip(arrays, present.T)]
    views = Views.of([X.astype(dtype) for X in arrays], None if complete else present, keep_single=True)
    assert [sparse.issparse(X) for X in views] == [False, False, True]
    labels = np.random.default_rng(0).integers(3, size=(3, 150))
    V, trace = daimc.solve(views, labels, 3, alpha=10, beta=0.5, max_iter=6, tol=0)
    expected, objectives = textbook.solve(arrays, present, labels, 3, 10, 0.5, 6)
    assert relative_error(V, expected) < limit
    np.testing.assert_allclose(trace.history, objectives, rtol=limit)


def test_an_undetermined_basis_is_the_one_of_least_norm():
    rng = np.random.default_rng(0)
    X, V, B = rng.normal(size=(2, 6)), rng.random((2, 4)), rng.normal(size=(6, 2)) @ rng.normal(size=(2, 4))
    system = np.kron(3 * B @ B.T, np.eye(4)) + np.kron(np.eye(6), V.T @ V)
    expected = np.linalg.pinv(system, rcond=1e-12) @ (X.T @ V + 3 * B).ravel()
    assert relative_error(daimc.update_basis(X.T @ V, V.T @ V, B, 3).ravel(), expected) < 1e-8


@pytest.mark.parametrize("padding", [0, 400], ids=["dense", "sparse"])
def test_clusters_are_found_when_half_of_the_samples_lack_a_view(padding):
    arrays, labels = planted()
    views = with_gaps([np.pad(X, [(0, 0), (0, padding)]) for X in arrays], half_incomplete(90, 3))
    assert score(labels, DAIMC(n_clusters=3, random_state=0).fit_predict(views))["acc"] >= 0.95


def test_the_start_clusters_absent_samples_as_the_mean():
    X = np.repeat([[9.0, 9], [11, 11], [10, 10], [0, 0]], 5, axis=0)
    labels = daimc._view_labels(Views.of([X], X[:, :1] > 0), 3, 0)
    assert score(np.repeat([0, 1, 2, 2], 5), labels)["acc"] == 1


def test_a_view_that_no_sample_has_and_a_sample_without_views_are_harmless():
    arrays, labels = planted()
    present = np.tile([True, True, False], (90, 1))
    present[0] = False
    model = DAIMC(n_clusters=3, random_state=0).fit(with_gaps(arrays, present))
    assert np.isfinite(model.embedding_).all()
    assert score(labels, model.labels_)["acc"] >= 0.95
