import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator

from mvbench.arrays import dense
from mvbench.numerics import eigen
from mvbench.numerics.eigen import bottom_eigenpairs, top_eigenpairs
from mvbench.numerics.graphs import laplacian, normalized
from mvbench.numerics.rank import RankPenalty
from mvbench.numerics.spectral import laplacian_embedding, normalized_eigenpairs, spectral_embedding
from mvbench.numerics.warm_start import refine

FORMS = [dense, sparse.csr_array, aslinearoperator]


def graph(n, seed=0):
    W = sparse.random_array((n, n), density=min(8 / n, 1), random_state=seed) + sparse.eye_array(n, k=1)
    return sparse.csr_array(W + W.T)


def blocks(*graphs):
    return sparse.csr_array(sparse.block_diag(graphs))


def path(n):
    return sparse.diags_array([np.ones(n - 1)] * 2, offsets=[-1, 1], format="csr")


def check(A, values, vectors):
    A = dense(A)
    spectrum = np.linalg.eigvalsh(A)[::-1]
    atol = 1e-8 * (np.abs(spectrum).max() or 1)
    assert_allclose(values, spectrum[: len(values)], atol=atol, rtol=0)
    assert_allclose(A @ vectors, vectors * values, atol=atol, rtol=0)
    assert_allclose(vectors.T @ vectors, np.eye(len(values)), atol=1e-9)
    assert (vectors.max(axis=0) >= -vectors.min(axis=0) - 1e-8).all()


CASES = {
    "small": lambda: graph(40),
    "connected": lambda: graph(400),
    "tiny entries": lambda: 1e-20 * graph(400),
    "negative": lambda: -laplacian(graph(400)) - 5 * sparse.eye_array(400),
    "copies": lambda: blocks(*[graph(80)] * 5),
    "many components": lambda: normalized(blocks(*[graph(15, seed) for seed in range(30)])),
    "mixed components": lambda: blocks(graph(300), 3 * graph(20), 0 * graph(3), graph(280, 1)),
    "mixed Laplacian": lambda: -laplacian(blocks(graph(300), graph(20), 0 * graph(2), graph(280, 1))),
    "barely joined": lambda: normalized(blocks(*[graph(40, seed) for seed in range(10)]) + 1e-14 * path(400)),
    "grid": lambda: sparse.kronsum(path(20), path(20)),
    "tiny gaps": lambda: -laplacian(path(600)),
    "low rank": lambda: blocks(np.ones((200, 200)), np.ones((100, 100))),
    "identity": lambda: sparse.eye_array(300),
    "zero": lambda: sparse.csr_array((300, 300)),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("case", CASES)
def test_top_pairs_match_lapack(case, form):
    A = CASES[case]()
    values, vectors = top_eigenpairs(form(A), 12)
    assert vectors.shape == (A.shape[0], 12)
    check(A, values, vectors)


@pytest.mark.parametrize("form", FORMS)
def test_results_repeat_exactly_and_a_misleading_start_does_no_harm(form):
    A = graph(400)
    values, vectors = bottom_eigenpairs(form(A), 4)
    assert_array_equal(vectors, bottom_eigenpairs(form(A), 4)[1])
    check(-A, -values, vectors)
    check(A, *top_eigenpairs(form(A), 4, start=vectors))


@pytest.mark.parametrize(
    "W",
    [
        blocks(graph(300), graph(9), graph(280, 1)),
        blocks(graph(300), 0 * graph(2)),
        blocks(path(700), path(30)),
    ],
)
def test_graph_embeddings(W):
    check(normalized(W), *normalized_eigenpairs(W, 6))
    F, L = laplacian_embedding(W, 6), laplacian(W)
    check(-L, -np.diag(F.T @ L @ F), F)


def test_a_long_path_is_solved_by_inversion():
    n = 8000
    F = laplacian_embedding(path(n), 3)
    wave = np.cos(2 * np.pi * (np.arange(n) + 0.5) / n)
    assert abs(F[:, 2] @ wave) == pytest.approx(np.linalg.norm(wave))


@pytest.mark.parametrize("form", [dense, sparse.csr_array])
def test_the_largest_components_get_the_eigenvectors_in_their_order(form):
    U = spectral_embedding(form(blocks(graph(60), graph(4), 0 * graph(2), graph(90))), 2)
    assert_allclose(U, np.repeat([[1, 0], [0, 0], [0, 1]], [60, 6, 90], axis=0))


def test_the_rank_penalty_follows_the_number_of_components():
    F = np.zeros((60, 3))
    rank = RankPenalty(F)
    assert not rank.adjust(blocks(*[graph(15)] * 4))
    assert (rank.weight, rank.count) == (0.5, 4)
    assert rank.F is F
    assert not rank.adjust(graph(60))
    assert rank.weight == 1
    assert_allclose(rank.F, laplacian_embedding(graph(60), 3))
    assert rank.adjust(blocks(*[graph(20)] * 3))
    assert_array_equal(rank.labels, np.arange(60) // 20)


def linked_blocks(*strengths):
    """Return a chain of random graphs, with one edge of each strength between them."""
    W = blocks(*(graph(150, seed) for seed in range(len(strengths) + 1))).tolil()
    for i, strength in enumerate(strengths):
        W[150 * i, 150 * i + 150] = W[150 * i + 150, 150 * i] = strength
    return sparse.csr_array(W)


@pytest.mark.parametrize(("tol", "unit"), [(1e-5, 1), (1e-5, 1e-60), (1e-7, 1)])
def test_a_good_start_is_refined(tol, unit):
    A, start = -laplacian(linked_blocks(1, 2, 3)), laplacian_embedding(linked_blocks(3, 1, 1), 4)
    values, vectors = np.linalg.eigh(A.toarray())
    found = refine(unit * A, 3, start.T[:1], start, tol)
    assert_allclose(found.values / unit, values[-2:-5:-1], atol=tol)
    assert_allclose(np.abs(found.vectors @ vectors[:, -2:-5:-1]), np.eye(3), atol=1e-3)
    assert_allclose(found.vectors @ found.vectors.T, np.eye(3), atol=1e-12)


def test_a_start_that_lacks_an_eigenvector_is_not_trusted(monkeypatch):
    monkeypatch.setattr(eigen, "_REFINE_ABOVE", 0)
    W = linked_blocks(1, 2, 3)
    F = laplacian_embedding(W, 4)
    for start in (F[:, [0, 2, 3]], F[:, [0, 1, 1]]):
        assert refine(-laplacian(W), 2, F.T[:1], start, 1e-5) is None
        assert_allclose(laplacian_embedding(W, 3, start), F[:, :3], atol=1e-6)
