"""SNF, against SNFtool's output and its own equations."""

import numpy as np
import pytest
from scipy import sparse

from mvbench.methods import SNF
from mvbench.methods.graph import snf
from mvbench.metrics import score
from tests.oracles import snf as textbook
from tests.support import benchmark, planted, reference, relative_error

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.slow
@pytest.mark.parametrize(("run", "file"), [("msrc_v1", "MSRC_v1.mat"), ("uci-digit301", "UCI-digit.mat")])
def test_gives_the_graph_and_labels_of_snftool(run, file):
    expected, data = reference(f"modern/snf_{run}.npz"), benchmark(file)
    model = SNF(n_clusters=data.n_clusters).fit([X[expected["rows"]] for X in data.views])
    np.testing.assert_allclose(model.affinity_, expected["graph"], rtol=1e-6)
    assert score(expected["labels"], model.labels_)["ari"] == 1


@pytest.mark.parametrize(("single", "limit"), [(False, 1e-10), (True, 1e-5)])
def test_fusion_follows_the_equations_across_panels(single, limit):
    views, _ = planted(n=150, noise=1)
    found, trace = snf.fuse(views, k=7, mu=0.4, rounds=5, single=single)
    np.testing.assert_allclose(found, textbook.fuse(views, 7, 0.4, 5), rtol=limit)
    assert len(trace.history) == 5
    assert trace.history[-1] < trace.history[0]


def test_duplicates_tie_to_the_higher_index_whatever_the_rounding_errors():
    views = [np.tile(X, (3, 1)) for X in planted(n=20, noise=1)[0]]
    found, _ = snf.fuse(views, k=5, mu=0.5, rounds=3, single=False)
    assert relative_error(found, textbook.fuse(views, 5, 0.5, 3)) < 1e-10


def test_one_view_is_clustered_without_fusion():
    (X,), _ = planted(n=40, dims=(5,))
    model = SNF(n_clusters=3, scaling="none").fit([X])
    assert relative_error(model.affinity_, textbook.half(textbook.affinity(X, 20, 0.5))) < 1e-10


def test_a_sparse_view_has_the_distances_of_its_z_scores():
    views, _ = planted(n=40, noise=1)
    padded = [sparse.csr_array(np.pad(X, [(0, 0), (0, 400)])) for X in views]
    found, expected = (SNF(n_clusters=3).fit(data).affinity_ for data in (padded, views))
    assert relative_error(found, expected) < 1e-10


@pytest.mark.parametrize("mu", [1e-3, 0.1])
@pytest.mark.parametrize("single", [False, True])
def test_a_kernel_that_underflows_gives_a_finite_graph(mu, single):
    found, _ = snf.fuse(planted(n=40)[0], k=5, mu=mu, rounds=3, single=single)
    assert np.isfinite(found).all()


def test_labels_do_not_depend_on_the_basis_of_the_eigenvectors():
    rng = np.random.default_rng(0)
    labels = np.arange(50) % 4
    U = np.eye(4)[labels] + 0.1 * rng.normal(size=(50, 4))
    found = snf.discretize(U)
    assert score(labels, found)["acc"] == 1
    np.testing.assert_array_equal(snf.discretize(U @ np.linalg.qr(rng.normal(size=(4, 4)))[0]), found)
