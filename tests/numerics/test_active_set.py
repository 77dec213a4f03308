import numpy as np
import pytest
from numpy.testing import assert_allclose

from mvbench.numerics import active_set
from mvbench.numerics.active_set import simplex_qps
from tests.oracles.anchors import mixture_weights


@pytest.mark.parametrize("bold_passes", [0, active_set._BOLD_PASSES])
@pytest.mark.parametrize("alpha", [1e-3, 1, 30, 1e4])
@pytest.mark.parametrize(("r", "d"), [(1, 3), (2, 1), (12, 30), (40, 3)])
def test_each_solution_is_that_of_least_squares(r, d, alpha, bold_passes, monkeypatch):
    monkeypatch.setattr(active_set, "_BOLD_PASSES", bold_passes)
    rng = np.random.default_rng(0)
    H, X = rng.normal(size=(r, d)), rng.normal(size=(30, d))
    found = simplex_qps(H @ H.T + alpha * np.eye(r), X @ H.T)
    assert_allclose(found, [mixture_weights(x, H, alpha) for x in X], atol=1e-9)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_singular_problems_meet_the_optimality_conditions(scale):
    rng = np.random.default_rng(0)
    H = rng.normal(size=(10, 3)).repeat(2, axis=0)
    Q, G = H @ H.T, np.vstack([rng.normal(size=(50, 3)), H]) @ H.T
    Z = simplex_qps(scale * Q, scale * G)
    gradients = Z @ Q - G
    assert Z.min() >= 0
    assert_allclose(Z.sum(axis=1), 1)
    assert_allclose((gradients * Z).sum(axis=1), gradients.min(axis=1), atol=1e-11)
