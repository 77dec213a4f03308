import numpy as np
import pytest
from scipy import sparse

from mvbench.arrays import dense
from mvbench.numerics.device import to_device
from mvbench.numerics.views import Views, cached

PRESENT = np.c_[np.ones(30, dtype=bool), np.arange(30) % 3 > 0]


def incomplete():
    rng = np.random.default_rng(0)
    return Views.of([rng.normal(size=(30, 4)), (50 + rng.normal(size=(30, 3))) * PRESENT[:, [1]]], PRESENT)


def test_a_scaling_uses_the_present_samples_alone():
    X = incomplete().scaled("zscore")[1]
    np.testing.assert_allclose(X[PRESENT[:, 1]].mean(axis=0), 0, atol=1e-12)
    np.testing.assert_allclose(X[PRESENT[:, 1]].std(axis=0), 1)
    assert not X[~PRESENT[:, 1]].any()


def test_a_view_that_no_sample_has_stays_zero_at_unit_length():
    views = Views.of([np.eye(3), np.zeros((3, 2))], np.array([[True, False]] * 3))
    assert not dense(views.scaled("unit")[1]).any()


@pytest.mark.parametrize("zeros", [0, 200])
def test_an_absent_sample_is_filled_with_the_mean_of_the_present_ones(zeros):
    views = Views.of([np.pad(X, [(0, 0), (0, zeros)]) for X in incomplete()], PRESENT)
    filled, X = views.filled(), dense(views[1])
    assert filled.present is None
    np.testing.assert_allclose(dense(filled[1]), np.where(PRESENT[:, [1]], X, X[PRESENT[:, 1]].mean(axis=0)))


@pytest.mark.slow
def test_a_sparse_tensor_counts_in_the_cache_by_its_entries():
    pytest.importorskip("torch")
    calls = []

    @cached
    def identity(views, n):
        calls.append(n)
        return to_device(sparse.eye_array(n, format="csr"), "torch-cpu")

    views = incomplete()
    for n in (9000, 9001, 9000):  # dense, the two would not fit together
        identity(views, n)
    assert calls == [9000, 9001]


def test_cached_arrays_cannot_be_changed():
    first, _ = cached(lambda views: (np.zeros(3), np.ones(3)))(incomplete())
    with pytest.raises(ValueError, match="read-only"):
        first[0] = 1
