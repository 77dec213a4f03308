"""Factored matrices against the same matrices written out."""

import numpy as np
import pytest

from mvbench.numerics.factored import Factored
from mvbench.numerics.proximal import max_row_sum
from mvbench.numerics.svd import row_basis
from tests.oracles.steps import svt

N = 30


def factored(k, seed=0):
    return Factored(*np.random.default_rng(seed).normal(size=(2, k, N)))


@pytest.mark.parametrize("widths", [(0, 4), (4, 0), (3, 4), (20, 20), (N, 2)])
def test_the_algebra_is_that_of_whole_matrices(widths):
    A, B = factored(widths[0]), factored(widths[1], seed=1)
    total, expected = A * -2 + B, B.dense - 2 * A.dense
    X = factored(5, seed=2).left
    assert (total.left is None) == (sum(widths) > 7)
    np.testing.assert_allclose(total.dense, expected, atol=1e-12)
    np.testing.assert_allclose(total.premultiplied(X), X @ expected, atol=1e-11)
    np.testing.assert_allclose(total.transpose_premultiplied(X), X @ expected.T, atol=1e-11)
    assert total.norm == pytest.approx(np.linalg.norm(expected))
    for tau in (1e-3, 30, 1e4):
        found = total.extended(B, 0.5).svt(tau)[0]
        np.testing.assert_allclose(found.dense, svt(expected + 0.5 * B.dense, tau), atol=1e-8)


def test_thresholding_survives_repeated_and_zero_rows():
    A = factored(3)
    total = A + A + Factored(np.zeros((1, N)), np.ones((1, N)))
    found = total.svt(1.0)[0]
    assert found.width == 3
    np.testing.assert_allclose(found.dense, svt(2 * A.dense, 1.0), atol=1e-9)


def test_truncation_keeps_the_singular_values_above_the_floor():
    U, V = (np.linalg.qr(part.T)[0].T for part in (factored(4).left, factored(4).right))
    s = np.array([[1], [1e-2], [1e-4], [1e-6]])
    mixing = np.random.default_rng(1).normal(size=(4, 4))
    found = Factored(mixing @ U, np.linalg.solve(mixing.T, s * V)).truncated(1e-5)
    np.testing.assert_allclose(found.left @ found.left.T, np.eye(3), atol=1e-9)
    np.testing.assert_allclose(found.dense, U[:3].T @ (s * V)[:3], atol=1e-9)

    basis = row_basis(s * V, 1e-3)
    np.testing.assert_allclose(basis.T @ basis, V[:2].T @ V[:2], atol=1e-9)


def test_max_row_sum():
    assert max_row_sum(np.array([[1.0, -3.0], [2.5, 0.0]])) == 4
