import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mvbench.numerics.eigen import fix_signs
from mvbench.numerics.procrustes import nearest_polar, polar
from mvbench.numerics.ties import first_largest, ranks


def test_rounding_errors_break_no_tie():
    values = np.array([[0.3, 0.1 + 0.2, 0], [-1e-17, 1e-17, -1], [0.3, 0.3001, 0]])
    assert_array_equal(first_largest(values, axis=1), [0, 0, 1])
    assert_array_equal(ranks(np.array([0.1 + 0.2, 1e-30, 0.3, 0, 2e-30])), [3, 1, 3, 0, 2])
    assert fix_signs(np.array([[-0.3], [0.1 + 0.2]]))[0, 0] > 0


@pytest.mark.parametrize("rows", [5, 9])
def test_nearest_polar_is_the_limit_of_a_small_pull_to_the_reference(rows):
    rng = np.random.default_rng(0)
    A, reference = rng.normal(size=(2, 4, rows, 5))
    A[1, :, 0] = A[2, :, 1:4] = A[3] = 0
    found = nearest_polar(A + 1e-15 * rng.normal(size=A.shape) * A.any(axis=(1, 2), keepdims=True), reference)
    assert_allclose(found, polar(A + 1e-8 * reference), atol=1e-5)
