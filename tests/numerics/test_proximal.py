import numpy as np
import pytest

from mvbench.numerics.proximal import max_abs, shrink_columns, soft
from mvbench.numerics.svt import svt


def thresholded(A, tau):
    return svt(A, tau).dense()


A = np.random.default_rng(0).normal(size=(8, 13)) * (np.arange(13) > 0)
NORMS = {
    soft: lambda X: np.abs(X).sum(),
    shrink_columns: lambda X: np.linalg.norm(X, axis=0).sum(),
    thresholded: lambda X: np.linalg.norm(X, "nuc"),
}


@pytest.mark.parametrize("prox", NORMS)
@pytest.mark.parametrize("tau", [0.1, 2.5, 50])
def test_no_nearby_point_is_better(prox, tau):
    def cost(X):
        return tau * NORMS[prox](X) + np.sum((X - A) ** 2) / 2

    best = prox(A, tau)
    moves = [*np.random.default_rng(1).normal(size=(20, *A.shape)), best, -best, A - best, best - A]
    assert all(cost(best) <= cost(best + 1e-3 * move) for move in moves)


def test_entrywise_thresholds():
    assert soft(np.array([3.0, -3.0, 1.0]), np.array([1.0, 2.0, 4.0])).tolist() == [2, -1, 0]
    assert max_abs(np.array([1.0, -2.0])) == 2
