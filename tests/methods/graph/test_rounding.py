"""Another processor makes other rounding errors. Noise of that size in the data stands in for it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from mvbench.methods import AWP
from mvbench.methods.graph import dgf
from mvbench.metrics import score
from tests.support import benchmark, planted

pytestmark = pytest.mark.filterwarnings("ignore::mvbench.methods.base.ClusteringWarning")


def nudged(X):
    return X * (1 + 1e-15 * np.random.default_rng(0).normal(size=X.shape))


def test_empty_clusters_leave_no_choice_to_rounding_errors():
    views = planted(120, c=15, noise=1.5)[0]
    for seed in range(3):
        first, second = (
            AWP(n_clusters=15, random_state=seed).fit_predict(V) for V in (views, list(map(nudged, views)))
        )
        assert_array_equal(first, second)


def test_the_strongest_of_equal_edges_go_to_the_lower_index():
    edges = sparse.coo_array(np.triu(np.ones((20, 20)), 1))
    first, second = (dgf._strongest(edges, weights, 3) for weights in (edges.data, nudged(edges.data)))
    assert_allclose(first.toarray(), second.toarray())


@pytest.mark.slow
def test_awp_has_one_score_on_3sources():
    data = benchmark("3sources.mat")
    found = [AWP(n_clusters=6, random_state=seed).fit_predict(data.views) for seed in range(10)]
    assert np.mean([score(data.labels, labels)["acc"] for labels in found]) == pytest.approx(0.7302, abs=1e-4)
