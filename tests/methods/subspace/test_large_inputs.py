"""The inexact solves of large inputs against the exact ones, which the other tests hold to the textbook."""

import functools

import numpy as np
import pytest

from mvbench.methods import ARMSC, CSMSC, ECMSC, FCMSC, LRR, MRAWMSC, SSC, DiMSC
from mvbench.methods.subspace import _base, csmsc
from mvbench.numerics.views import Views
from tests.support import benchmark, grid_corners, planted, relative_error

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]
PARITY = 1e-4
INEXACT = [MRAWMSC, ARMSC, LRR, CSMSC, SSC, ECMSC, DiMSC, FCMSC]
N = 150


@functools.cache
def pages():
    """Some of WebKB-1051. One view has four words a page, and many equal pages."""
    rows = np.random.default_rng(0).permutation(1051)[:N]
    return Views.of([X[rows] for X in benchmark("WebKB-1051.mat").views])


@functools.cache
def images():
    """Dense, non-negative and correlated features: one view narrow and one nearly square."""
    X = planted(n=N, dims=[30], noise=1)[0][0]
    rng = np.random.default_rng(0)
    return Views.of([np.maximum(X @ rng.normal(size=(30, d)), 0) for d in (20, 120)])


def solved(monkeypatch, cls, views, *, exact, **params):
    monkeypatch.setattr(_base, "EXACT_BELOW", np.inf if exact else 0)
    return cls(n_clusters=3, **params).solve(views)


@pytest.mark.parametrize("cls", INEXACT)
@pytest.mark.parametrize("data", [pages, images])
def test_parity_at_the_default_and_the_corners_of_the_grid(monkeypatch, data, cls):
    errors = []
    for point in [{}, *grid_corners(cls.info.grid)]:
        fast, exact = (solved(monkeypatch, cls, data(), exact=flag, **point) for flag in (False, True))
        errors.append(relative_error(fast.affinity_, exact.affinity_))
        assert fast.affinity_.dtype == np.float64
        assert fast.n_iter_ == pytest.approx(exact.n_iter_, abs=1)
    assert 0 < max(errors) < PARITY


@pytest.mark.parametrize("cls", INEXACT)
@pytest.mark.parametrize("device", ["torch-cpu", "cuda"])
def test_parity_on_pytorch(torch, monkeypatch, device, cls):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    exact = solved(monkeypatch, cls, images(), exact=True)
    monkeypatch.delattr(torch.Tensor, "__array__")
    with torch.device("meta"):
        fast = solved(monkeypatch, cls, images(), exact=False, device=device)
    assert relative_error(fast.affinity_, exact.affinity_) < PARITY


@pytest.mark.parametrize("cls", [MRAWMSC, ARMSC, CSMSC])
@pytest.mark.parametrize(
    "change",
    [lambda X: X + 1000, lambda X: X * np.geomspace(1, 1e-9, X.shape[1]), lambda X: 0 * X + 1],
    ids=["a large offset", "wild units", "equal samples"],
)
def test_parity_on_badly_scaled_features(monkeypatch, change, cls):
    views = [change(X) for X in planted(n=N, dims=(60, 9), noise=0.4)[0]]
    fast, exact = (solved(monkeypatch, cls, views, exact=flag) for flag in (False, True))
    assert relative_error(fast.affinity_, exact.affinity_) < PARITY


def test_a_subsample_takes_the_path_of_the_whole_that_it_stands_for(monkeypatch):
    model = CSMSC(n_clusters=3)
    model.stands_for = 10_000
    part = model.solve(images()).affinity_
    np.testing.assert_array_equal(part, solved(monkeypatch, CSMSC, images(), exact=False).affinity_)
    assert not np.array_equal(part, solved(monkeypatch, CSMSC, images(), exact=True).affinity_)


def test_a_tolerance_below_single_precision_is_still_met(monkeypatch):
    assert solved(monkeypatch, MRAWMSC, images(), exact=False, tol=3e-8).history_[-1] < 3e-8


def test_fcmsc_ends_where_the_exact_solve_does_long_after_mu_has_reached_its_limit(monkeypatch):
    a, b = planted(n=2 * N, dims=(2, 9), noise=0.4)[0]
    fast, exact = (solved(monkeypatch, FCMSC, [a, b], exact=flag) for flag in (False, True))
    assert 45 < fast.n_iter_ == exact.n_iter_ < FCMSC.max_iter


def test_csmsc_ends_early_where_the_exact_solve_does(monkeypatch):
    fast, exact = (solved(monkeypatch, CSMSC, images(), exact=flag, lambda_d=1e6) for flag in (False, True))
    assert fast.n_iter_ == exact.n_iter_ < csmsc.SCHEDULE
    assert relative_error(fast.affinity_, exact.affinity_) < PARITY
