"""Singular value thresholding against a full SVD."""

import numpy as np
import pytest

from mvbench.numerics import svt as module
from mvbench.numerics.svt import svt
from tests.oracles import lowrank as textbook

R, N = 200, 230
SPECTRA = {
    "decaying": np.geomspace(30, 1e-9, R),
    "a few far above the rest": np.r_[np.full(5, 1e5), np.full(R - 5, 0.1)],
    "more than a first block": np.r_[np.full(25, 3.0), np.full(R - 25, 0.1)],
    "one just above a crowd": np.r_[1.05, np.linspace(0.95, 0.5, R - 1)],
    "exactly low rank": np.r_[4.0, 2.0, np.zeros(R - 2)],
    "all above": np.linspace(3, 2, R),
    "all below": np.linspace(0.99, 0.5, R),
}


def with_spectrum(values, seed=0):
    rng = np.random.default_rng(seed)
    U, V = (np.linalg.qr(rng.normal(size=(size, R)))[0] for size in (R, N))
    return U * values @ V.T


@pytest.mark.parametrize("share", [0.01, 0.5, 0.999, 1.001, 10])
def test_it_is_exact_on_both_sides_of_its_shortcuts(share):
    A = np.random.default_rng(0).normal(size=(8, 13))
    tau = share * np.linalg.norm(A, 2)
    found = svt(A, tau)
    np.testing.assert_allclose(found.dense(), textbook.svt(A, tau), atol=1e-12)
    rank = int((np.linalg.svd(A, compute_uv=False) > tau).sum())
    np.testing.assert_allclose(found.left @ found.left.T, np.eye(rank), atol=1e-12)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("spectrum", SPECTRA)
def test_it_keeps_its_tolerance_from_no_start_and_from_a_wrong_one(spectrum, dtype):
    A = with_spectrum(SPECTRA[spectrum]).astype(dtype)
    expected, tol = textbook.svt(A.astype(float), 1), 1e-6 * np.linalg.norm(A)
    for start in (A[:0, :R], svt(with_spectrum(SPECTRA["decaying"], seed=1), 1).start):
        found = svt(A, 1, start, tol).dense()
        assert found.dtype == dtype
        assert np.linalg.norm(found - expected) < 2 * tol


def test_a_near_start_spares_the_eigendecomposition(monkeypatch):
    A = with_spectrum(SPECTRA["decaying"])
    start = svt(A, 1).start
    A += 1e-3 * with_spectrum(np.ones(R), seed=1)
    monkeypatch.delattr(module, "_diagonalized")
    assert np.linalg.norm(svt(A, 1, start, 1e-6).dense() - textbook.svt(A, 1)) < 1e-6
