import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from mvbench.arrays import dense
from mvbench.numerics.line import DEGREE, Line
from mvbench.numerics.scaling import Scaler
from mvbench.numerics.units import Extent
from mvbench.numerics.views import Views

rng = np.random.default_rng(0)
t = rng.uniform(2, 9, (50, 1))
CLOUD = rng.normal(size=(50, 4))


def test_the_arc_has_the_stated_inner_products_and_can_be_undone():
    X = t * [3, 0, -1] + [1, 2, 3]
    line = Line.through(X)
    points, angles = line.bend(X), (t - t.min()) / np.ptp(t) * np.pi / 2
    assert_allclose(points @ points.T, np.cos(angles - angles.T) ** DEGREE, atol=1e-12)
    assert_allclose(line.straighten(points), X)


@pytest.mark.parametrize(
    "X",
    [
        np.ones((50, 3)),
        CLOUD,
        CLOUD + 1e6,
        np.vstack([CLOUD, np.full(4, 1e9)]),
        CLOUD * [1e9, 1, 1, 1],
        np.hstack([t, t**2]),
        np.hstack([np.tile(t, 200), np.eye(50, 1)]),
        np.eye(3)[np.arange(50) % 3],
    ],
    ids=["constant", "cloud", "offset", "outlier", "large feature", "curve", "last feature", "categories"],
)
def test_these_are_not_lines(X):
    assert Line.through(X) is None


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, sparse.csr_array, sparse.csc_array])
@pytest.mark.parametrize("n", [1, 256, 300])
def test_the_extent_is_the_minimum_and_maximum(n, form):
    X = np.random.default_rng(n).normal(size=(n, 4)) + np.array([9, -9, 0, 9])
    X[::2, 2:] = 0
    assert_array_equal(Extent.of(form(X)), [X.min(axis=0), X.max(axis=0)])


@pytest.mark.parametrize("factor", [1e-20, 1, 1e20])
def test_ordinary_units_get_the_plain_formulas_bit_for_bit(factor):
    X = CLOUD * factor
    views = Views.of(X)
    assert_array_equal(views.scaled("unit")[0], X / np.sqrt(np.einsum("ij,ij->i", X, X))[:, None])
    assert_array_equal(views.scaled("zscore")[0], (X - X.mean(axis=0)) / X.std(axis=0))
    assert_array_equal(views.scaled("minmax")[0], (X - X.min(axis=0)) / np.ptp(X, axis=0))
    assert views.in_ordinary_units(together=False) is views.with_lines_bent() is views


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_each_sample_gets_unit_length_in_any_unit(form):
    factors = np.resize([1e-250, 1, 0, 1e250], (50, 1))
    scaler = Scaler.fit("unit", CLOUD)
    assert_allclose(dense(scaler.apply(form(CLOUD * factors))), scaler.apply(CLOUD) * (factors > 0))


def test_views_that_are_joined_keep_their_proportions():
    views = Views.of([CLOUD * 1e200, CLOUD * 1e190])
    large, small = views.in_ordinary_units(together=True)
    assert 1 <= np.abs(large).max() < 2
    assert_allclose(small, large * 1e-10)
    assert all(1 <= np.abs(X).max() < 2 for X in views.in_ordinary_units(together=False))
