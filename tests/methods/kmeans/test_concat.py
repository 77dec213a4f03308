import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from mvbench.methods import KMeansConcat
from tests.support import planted


def test_it_is_k_means_on_unit_rows_side_by_side():
    views, _ = planted(200, (5, 9), 4, noise=0.3)
    ours = KMeansConcat(n_clusters=4, random_state=0).fit([views[0], 1000 * views[1]])
    theirs = KMeans(4, n_init=10, random_state=0).fit(np.hstack([normalize(X) for X in views]))
    assert adjusted_rand_score(ours.labels_, theirs.labels_) == 1
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
