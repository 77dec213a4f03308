import json
import pickle

import numpy as np
import pytest
from scipy import sparse

import mvbench
from mvbench.experiment.plan.variants import shuffled_order

CLASS = """
import numpy as np

class Mine:
    def __init__(self, n_clusters, power=1):
        self.n_clusters = n_clusters

    def fit_predict(self, views):
        from helpers.cut import cut  # imported late, as people do
        print("chatter")
        self.affinity_ = views[0] @ views[0].T
        return cut(views[0][:, 0], self.n_clusters)
"""
CUT = "def cut(x, c):\n    return x.argsort().argsort() * c // len(x)\n"


@pytest.mark.slow
def test_editing_a_local_module_reruns_only_the_rows_that_use_it(project):
    project.write("select.py", CLASS)  # the name of a standard module
    project.write("helpers/cut.py", CUT)
    config = project.config("select.py:Mine", "mine.py:halves", figures=["affinity"])
    assert "chatter" not in project.run(config).out
    before = project.frame().set_index("method")["mean"]
    project.write("helpers/cut.py", CUT.replace("* c // len(x)", "% c"))
    assert "2 tasks to do" in project.run(config).err
    after = project.frame().set_index("method")["mean"]
    assert len(project.calls()) == 2
    assert list(after["Mine"]) != list(before["Mine"])


@pytest.mark.slow
def test_a_package_and_a_scikit_learn_clusterer(project):
    project.write("lab/__init__.py", "")
    project.write("lab/cut.py", CUT)
    project.write(
        "lab/method.py",
        "from .cut import cut\ndef first(views, n_clusters): return cut(views[0][:, 0], n_clusters)",
    )
    kmeans = {"name": "sklearn.cluster:KMeans", "params": {"n_init": 5}}
    summary = mvbench.run(
        project.folder / project.config("lab.method:first", kmeans, "mine.py:halves"),
        out=project.folder / "r",
        jobs=1,
    )
    acc = summary[summary["metric"] == "acc"].set_index("method")
    assert acc["mean"]["KMeans"] > 0.95
    assert acc["mean"]["first"] == acc["mean"]["halves"]
    assert json.loads(acc["params"]["KMeans"])["n_clusters"] == 3


SPY = """
import pickle
def f(views{arguments}):
    pickle.dump(locals(), open("seen.pickle", "wb"))
    views[0] *= 1  # they are the method's own to change
    return [0, 1, 2] * 20
{declared}
"""


def seen_by_a_plugin(project, arguments="", declared="", **keys):
    project.write("spy.py", SPY.format(arguments=arguments, declared=declared))
    ran = project.run_here(project.config("spy.py:f", runs=1, **keys))
    return pickle.loads((project.folder / "seen.pickle").read_bytes()), ran


@pytest.mark.parametrize(
    ("declared", "largest", "kind"),
    [("", 1, np.ndarray), ("f.scaling = 'none'; f.accepts_sparse = True", 3, sparse.csr_array)],
)
def test_what_a_plugin_receives(project, declared, largest, kind):
    np.savez(project.folder / "toy.npz", X1=3 * np.eye(60, 70), labels=project.labels)
    [X] = seen_by_a_plugin(project, declared=declared)[0]["views"]
    assert isinstance(X, kind)
    assert X.max() == largest


@pytest.mark.parametrize("arguments", ["", ", present"])
def test_absent_views_are_marked_for_a_plugin_that_asks_and_filled_for_any_other(project, arguments):
    first, second = project.views[0], np.where(np.arange(60)[:, None] < 10, np.nan, project.views[1])
    np.savez(project.folder / "toy.npz", X1=first, X2=second, labels=project.labels)
    seen, ran = seen_by_a_plugin(
        project, arguments, "f.scaling = 'none'", datasets=[{"files": "toy.npz", "missing": "keep"}]
    )
    absent = np.isnan(second[shuffled_order(60), 0])
    expected = np.zeros(second.shape[1]) if arguments else second[10:].mean(axis=0)
    np.testing.assert_allclose(seen["views"][1][absent], np.tile(expected, (10, 1)))
    assert not arguments or (seen["present"] == np.c_[np.ones(60), ~absent]).all()
    assert ("f [a]" in ran.out) == (not arguments)
    assert "whole views are absent in 10 samples" in " ".join(ran.out.split())


def test_a_plugin_without_a_seed_or_a_number_of_clusters_is_named_first(project):
    ran = seen_by_a_plugin(project)[1]
    assert "f takes no n_clusters" in ran.err.partition("to do")[0]
    assert "f takes no random_state" in ran.err.partition("to do")[0]
    assert "takes no" not in seen_by_a_plugin(project, ", n_clusters", "f.seeded = False")[1].err


def test_a_plugin_that_ignores_the_seed_is_solved_once(project):
    project.write("mine.py", (project.folder / "mine.py").read_text() + "halves.seeded = False")
    project.run_here(project.config("mine.py:halves", runs=4))
    assert (len(project.calls()), project.frame()["runs"][0]) == (1, 4)


def test_a_missing_requirement_costs_its_own_row(project):
    project.write("m.py", "def f(views): import no_such_package\nf.requires = ['numpy', 'no_such_package']")
    ran = project.run_here(project.config("m.py:f", "gmc", "amgl"), status=3)
    assert "f: not run, as it needs no_such_package, which must" in " ".join(ran.out.split())
    assert "GMC" in project.output("statistics.md")


CONTRACT = """
from dataclasses import dataclass
from mvbench.methods import GMC, Clusterer, Info, Solution

@dataclass(kw_only=True)
class Embedder(Clusterer):
    info = Info(label="Embedder", seeded=False, grid={"rank": [1, 5]})
    rank: int = 2

    def _solve(self, views):
        self.history_ = {"primal": [1, 0.1], "dual": [2, 0.2]}
        return Solution(embedding=views[0][:, : self.rank])

class Bare(Clusterer):
    def __init__(self, n_clusters=2, rank=5):
        self.n_clusters, self.rank = n_clusters, rank

    def _solve(self, views):
        return Solution(embedding=views[0][:, : self.rank])

class Merged(GMC):
    def fit_predict(self, views):
        return 0 * super().fit_predict(views)
"""


@pytest.mark.parametrize("how", ["run_here", pytest.param("run", marks=pytest.mark.slow)])
def test_plugins_that_derive_from_the_contract(project, how):
    project.write("m.py", CONTRACT)
    rows = [{"name": "m.py:Embedder", "grid": "paper"}, "m.py:Bare", "m.py:Merged"]
    run = getattr(project, how)
    run(project.config(*rows, select="oracle"))
    acc = project.acc()
    assert (acc["Embedder"], acc["Merged"]) == (acc["Bare"], 0.333)
    assert acc["Bare"] > 0.8
    ran = run(project.config({"name": "m.py:Embedder", "params": {"rank": "many"}}), status=2)
    assert "rank='many' is not allowed" in ran.err


@pytest.mark.slow
def test_a_bad_optional_attribute_costs_its_figure_and_never_the_score(project):
    source = """
        class Odd:
            history_ = {"primal": [1, 0.1], "dual": [2, 0.2]}
            affinity_, view_weights_, cluster_centers_ = [[1]], "equal", [[float("nan")]]
            def fit_predict(self, views): return [0, 1, 2, 3] * 15
    """
    project.write("m.py", source)
    ran = project.run(project.config("m.py:Odd", figures=["affinity", "convergence", "weights"]))
    assert "Odd [m]" in ran.out
    assert {path.stem for path in (project.folder / "results/exp/figures").iterdir()} == {"convergence"}
    assert "affinity_ is not shown: its shape is (1, 1)" in project.output("report.html")


def test_in_process_an_error_reaches_the_caller(project):
    config = project.config({"name": "mine.py:faulty", "params": {"fault": "raise"}})
    with pytest.raises(ZeroDivisionError):
        mvbench.run(project.folder / config, out=project.folder / "results", in_process=True)


def test_labels_computed_elsewhere(project):
    np.savetxt(
        project.folder / "matlab.csv", np.c_[project.labels + 1, np.arange(60) % 3], fmt="%d", delimiter=","
    )
    ran = project.run(project.config({"label": "MATLAB", "labels": "matlab.csv:1,2"}))
    assert "computed elsewhere" in " ".join(ran.out.split())
    assert list(project.frame("runs.csv")["acc"]) == pytest.approx([1, 21 / 60], abs=1e-6)
