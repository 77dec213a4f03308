import numpy as np
import pytest
from numpy.testing import assert_allclose

from mvbench.numerics.procrustes import fixed_polar


@pytest.mark.parametrize("shape", [(9, 4), (4, 4), (4, 9)])
@pytest.mark.parametrize("rank", [1, 3, 4])
def test_a_fixed_polar_factor_is_optimal_and_ignores_rounding_errors(shape, rank):
    rng = np.random.default_rng(1)
    A = rng.normal(size=(shape[0], rank)) @ rng.normal(size=(rank, shape[1]))
    Q = fixed_polar(A)
    assert_allclose(np.linalg.svdvals(Q), 1)
    assert np.vdot(Q, A) == pytest.approx(np.linalg.svdvals(A).sum())
    assert_allclose(fixed_polar(A + 1e-15 * rng.normal(size=shape)), Q, atol=1e-10)
