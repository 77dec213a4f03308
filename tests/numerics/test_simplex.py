import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from mvbench.numerics.edges import Edges
from mvbench.numerics.simplex import project_columns, project_simplex, project_to_sparse, simplex_qp
from tests.oracles.graphs import project


@pytest.mark.parametrize("width", [1, 7, 203])
@pytest.mark.parametrize("scale", [0, 1e-3, 1, 1e4])
def test_projections_match_root_finding(width, scale):
    rng = np.random.default_rng(0)
    rows = scale * rng.normal(size=(20, width))
    expected = np.array([project(row) for row in rows])
    guess = rng.random(rows.shape) < 0.3
    guess[:, 0] = True
    assert_allclose(project_simplex(rows), expected, atol=1e-10)
    assert_allclose(project_simplex(rows[0]), expected[0], atol=1e-10)
    assert_allclose(project_to_sparse(rows).toarray(), expected, atol=1e-10)
    assert_allclose(project_columns(rows.T, guess.T).T, expected, atol=1e-10)
    assert_allclose(project_columns(rows.T).T, expected, atol=1e-10)


def test_huge_entries_are_projected():
    rows = np.array([[-1e20, -3e20, -1e20]])
    for found in (project_simplex(rows), project_to_sparse(rows).toarray()):
        assert_allclose(found, [[0.5, 0, 0.5]])


def test_rows_on_edges_are_projected_like_dense_rows():
    rng = np.random.default_rng(0)
    allowed, rows = rng.random((500, 500)) < 0.2, rng.normal(size=(500, 500))
    rows[:, ::7] = -np.inf
    edges = Edges.of([sparse.csr_array(1.0 * allowed)])
    found = edges.graph(edges.project(rows[allowed])).toarray()
    assert_allclose(found, project_simplex(np.where(allowed, rows, -np.inf)), atol=1e-12)


def test_simplex_qp_meets_the_optimality_conditions_even_if_singular():
    rng = np.random.default_rng(0)
    for _ in range(200):
        B = rng.normal(size=rng.integers(1, 13, size=2))
        H, g = B @ B.T, rng.normal(size=len(B)) * rng.integers(3)
        x = simplex_qp(H, g)
        gradient = H @ x - g
        assert x.min() >= 0
        assert x.sum() == pytest.approx(1)
        assert gradient @ x - gradient.min() < 1e-9
