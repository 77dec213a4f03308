import numpy as np
import pytest
from scipy import linalg, sparse

from mvbench.arrays import dense
from mvbench.numerics.graphs import adaptive_graph, laplacian
from mvbench.numerics.svd import to_features, view_svd
from mvbench.numerics.sylvester import SparseSylvester, solve_diagonalized
from mvbench.numerics.views import Views
from tests.support import planted

rng = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("X", "rank"),
    [
        (rng.normal(size=(30, 4)) @ rng.normal(size=(4, 9)), 4),
        (rng.normal(size=(30, 4)) @ rng.normal(size=(4, 90)), 4),
        (rng.normal(size=(150, 40)) @ rng.normal(size=(40, 120)), 40),
        (rng.normal(size=(150, 120)) * np.geomspace(1, 1e-8, 120), 120),
        (sparse.random_array((30, 5000), density=0.02, random_state=0, format="csr"), 30),
    ],
)
def test_a_thin_svd_keeps_the_rank_and_can_be_undone(X, rank):
    view = Views.of([X])
    rotated = view_svd(view, "cpu")
    np.testing.assert_allclose(rotated.s, np.linalg.svd(dense(X), compute_uv=False)[:rank], rtol=1e-7)
    np.testing.assert_allclose(rotated.Vt @ rotated.Vt.T, np.eye(rank), atol=1e-12)
    np.testing.assert_allclose(np.vstack(list(to_features(view, "cpu", rotated.X))), dense(X).T, atol=1e-10)


@pytest.mark.parametrize("c", [1e6, 1e3, 1, 1e-5])
def test_both_sylvester_solvers_on_a_disconnected_graph(c):
    L = laplacian(adaptive_graph(Views.of(planted()[0][0]), 5))
    b, Q = np.linalg.eigh(L.toarray())
    assert b[2] < 1e-12
    a, R = np.geomspace(1e3, 1, 70), np.random.default_rng(1).normal(size=(70, 90))
    R[5] = 0
    expected = linalg.solve_sylvester(np.diag(a), c * L.toarray(), R)
    np.testing.assert_allclose(solve_diagonalized(a, R, c * b, Q), expected, atol=1e-8)
    for modes in (8, 1):  # too few to span even the null space: slower, but right
        Z, guess = expected / 2, expected / 4
        change = SparseSylvester.of(L, Q[:, :modes]).solve(a, c, R - a[:, None] * Z, Z, guess, 1e-9)
        np.testing.assert_allclose(Z + change, expected, atol=1e-8)
