import numpy as np
import pytest

from mvbench.numerics import stiefel
from mvbench.numerics.procrustes import polar
from mvbench.numerics.stiefel import Quadratic, curvilinear_search
from tests.oracles.spectral_baselines import wen_yin
from tests.support import relative_error


def problem(n, c, skew):
    rng = np.random.default_rng(0)
    A = rng.normal(size=(n, n))
    return A @ A.T / n + skew * (A - A.T), 0.1 * rng.normal(size=(n, c)), polar(rng.normal(size=(n, c)))


def test_descent_reaches_the_smallest_eigenvalues():
    M, start = np.diag(np.arange(1.0, 31)), polar(np.random.default_rng(0).normal(size=(30, 3)))
    F = curvilinear_search(Quadratic(M.dot, np.zeros((30, 3))), start)
    assert np.allclose(F.T @ F, np.eye(3), atol=1e-12)
    assert abs(np.vdot(F, M @ F) - 6) < 1e-5


def test_descent_of_a_linear_function_reaches_the_polar_factor():
    A = np.random.default_rng(0).normal(size=(3, 20)).T
    F = curvilinear_search(Quadratic(np.zeros_like, A / 2), np.eye(20, 3))
    assert np.allclose(F, polar(A), atol=1e-4)


@pytest.mark.parametrize(("n", "c"), [(30, 1), (30, 4), (7, 5), (5, 5)])
@pytest.mark.parametrize("skew", [0, 0.3])  # with a skew part, many trials are rejected
def test_iterates_are_those_of_the_textbook(n, c, skew, monkeypatch):
    M, T, start = problem(n, c, skew)
    monkeypatch.setattr(stiefel, "MAX_STEPS", 10)
    found = curvilinear_search(Quadratic(M.dot, T), start)
    assert relative_error(found, wen_yin(M, T, start, max_steps=10)) < 1e-9


def test_descent_stops_where_the_textbook_does():
    M, T, start = problem(30, 4, skew=0)
    found = curvilinear_search(Quadratic(M.dot, 10 * T), start)
    assert relative_error(found, wen_yin(M, 10 * T, start)) < 1e-9


def test_rounding_errors_do_not_build_up(monkeypatch):
    M, T, start = problem(30, 4, skew=0)
    monkeypatch.setattr(stiefel, "ORTHONORMAL", np.inf)
    F = curvilinear_search(Quadratic((M + 10 * np.eye(30)).dot, T), start)
    assert np.linalg.norm(F.T @ F - np.eye(4)) < 1e-12


@pytest.mark.parametrize("c", [1, 3, 6])
def test_a_stationary_start_stays(c):
    M = np.diag(np.arange(6.0))
    assert np.allclose(curvilinear_search(Quadratic(M.dot, np.eye(6, c)), np.eye(6, c)), np.eye(6, c))
