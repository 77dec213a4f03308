import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning

from mvbench.methods.base import ClusteringWarning
from mvbench.methods.graph.mvctm import MVCTM, view_problem
from mvbench.metrics import score
from mvbench.numerics.views import Views
from tests.methods.cases import first_quick
from tests.oracles import graphs as oracle
from tests.support import benchmark, planted, reference

SUPPORTS = ["neighbors", "full"]


@pytest.mark.parametrize(("support", "n"), [("neighbors", 800), ("full", 70)])
@pytest.mark.parametrize(("alpha", "beta", "mu"), first_quick((1, 1, 0.3), (0.05, 0.05, 0.1), (0.05, 10, 1)))
def test_relevance_matches_an_exact_solver(support, n, alpha, beta, mu):
    views = Views.of(planted(n, noise=1.5)[0]).each()
    problem, S = (
        view_problem(views[0], 5, "correlation", support),
        view_problem(views[1], 5, "cosine", "full").G,
    )
    pull, rho = beta * mu, alpha + beta * mu**2
    if support == "full":
        Z = problem.solve(S, alpha, pull, rho, problem.G)[0]
    else:
        edges = problem.edges
        Z = edges.graph(problem.solve(pull * edges.weights(S), rho, edges.weights(problem.G))[0])
    expected = oracle.relevance(problem.G.toarray(), S.toarray(), alpha, beta, mu, support == "full")
    assert_allclose(Z.toarray(), expected, atol=2e-5)
    assert_allclose(Z.sum(axis=1), 1)


@pytest.mark.parametrize("support", SUPPORTS)
def test_every_step_matches_the_dense_form(support):
    views = planted(36, noise=1.5)[0]
    S, Z, mu, history = oracle.mvctm(views, 3, 6, 0.5, 2, support == "full")
    model = MVCTM(n_clusters=3, n_neighbors=6, alpha=0.5, beta=2, support=support).fit(views)
    assert model.rank_constraint_met_
    assert len(history) > 2
    assert_allclose(model.history_, history, rtol=1e-4)
    assert_allclose(model.affinity_.toarray(), S, atol=1e-4)
    assert_allclose([Zv.toarray() for Zv in model.relevance_], Z, atol=1e-4)
    assert_allclose(model.view_weights_, mu, atol=1e-4)


def test_only_full_relevance_reaches_beyond_the_neighbours():
    for support in SUPPORTS:
        model = MVCTM(n_clusters=3, n_neighbors=5, support=support).fit(planted()[0])
        beyond = (model.graphs_[0] + model.graphs_[0].T).toarray() + np.eye(90) == 0
        assert model.relevance_[0].toarray()[beyond].any() == (support == "full")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "acc"), [("MSRC_v1", 0.86), ("3sources", 0.76), ("BBCSport", 0.81), ("HW", 0.96)]
)
def test_accuracy(name, acc):
    data = benchmark(f"{name}.mat")
    assert score(data.labels, MVCTM(n_clusters=data.n_clusters).fit_predict(data.views))["acc"] >= acc


@pytest.mark.slow
def test_labels_match_the_authors_program():
    labels = MVCTM(n_clusters=7).fit_predict(benchmark("MSRC_v1.mat").views)
    assert score(reference("mvctm_MSRC_v1.npz")["labels"], labels)["ari"] == 1


@pytest.mark.slow
def test_a_shattered_graph_still_gives_c_clusters():
    data = benchmark("MSRC_v1.mat")
    with pytest.warns(ConvergenceWarning), pytest.warns(ClusteringWarning, match="rank constraint"):
        model = MVCTM(n_clusters=7, beta=10).fit(data.views)
    assert model.n_components_ > 50
    assert not model.rank_constraint_met_
    assert len(np.unique(model.labels_)) == 7
    assert score(data.labels, model.labels_)["acc"] > 0.7


@pytest.mark.parametrize(("planted_clusters", "noise"), [(3, 3), (8, 0.01)])
def test_too_few_or_too_many_components_give_c_clusters_whatever_the_seed(planted_clusters, noise):
    views = planted(c=planted_clusters, noise=noise)[0]
    with pytest.warns(ConvergenceWarning), pytest.warns(ClusteringWarning, match="rank constraint"):
        first, second = (
            MVCTM(n_clusters=3, n_neighbors=8, max_iter=1, random_state=seed).fit_predict(views)
            for seed in (0, 1)
        )
    assert len(np.unique(first)) == 3
    assert_array_equal(first, second)
