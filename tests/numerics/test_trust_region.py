import numpy as np
import pytest
from numpy.testing import assert_allclose

from mvbench.numerics.procrustes import polar
from mvbench.numerics.trust_region import Spectrum, minimize, minimize_dense


def by_products(M, T, start):
    values, vectors = np.linalg.eigh(M)
    return minimize(lambda F: F @ M, Spectrum(values[:8], vectors.T[:8], values[8:].mean()), T, start)


both_forms = pytest.mark.parametrize("solve", [minimize_dense, by_products])


def problem(pull):
    rng = np.random.default_rng(0)
    M = rng.normal(size=(40, 40))
    return M + M.T, pull * rng.normal(size=(4, 40)), polar(rng.normal(size=(40, 4))).T


@both_forms
@pytest.mark.parametrize("pull", [1e-5, 0.1, 100])
def test_the_result_is_a_minimum(solve, pull):
    M, T, start = problem(pull)
    F = solve(M, T, start)
    G = F @ M - T
    assert_allclose(F @ F.T, np.eye(4), atol=1e-12)
    assert np.linalg.norm(G - F @ G.T @ F) < 1e-7 * np.linalg.norm(G)
    nearby = polar(F.T + 1e-3 * np.random.default_rng(1).normal(size=(50, 40, 4))).mT
    assert (np.sum(nearby * (nearby @ M / 2 - T), axis=(1, 2)) > np.sum(F * (F @ M / 2 - T))).all()


@both_forms
def test_without_a_pull_the_lowest_eigenvectors_are_turned_towards_the_start(solve):
    M, T, start = problem(0)
    lowest = np.linalg.eigh(M)[1].T[:4]
    assert_allclose(solve(M, T, start), polar(start @ lowest.T) @ lowest, atol=5e-3)


@both_forms
def test_without_a_quadratic_term_the_result_is_the_polar_factor(solve):
    M, T, start = problem(1)
    assert_allclose(solve(0 * M, T, start), polar(T.T).T, atol=1e-7)


@both_forms
def test_a_start_at_the_minimum_stays(solve):
    start = np.eye(3, 12)
    assert_allclose(solve(np.diag(np.arange(12.0)), start, start), start, atol=1e-12)
