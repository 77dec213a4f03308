"""Python objects in place of names and files, as a notebook passes them."""

import functools
import json
import linecache
import subprocess
import sys
import textwrap
import threading

import numpy as np
import pytest
from sklearn.cluster import KMeans

import mvbench
from mvbench.data import Dataset
from mvbench.errors import InputError
from mvbench.methods import GMC, Views
from mvbench.plugins import objects
from tests.project import METHODS

CELL = """
import numpy as np
COLUMN, WORDS = 0, {"a", "b", "c"}

def cut(x, c):
    return x.argsort().argsort() * c // len(x)

class Settings:
    shift = 0

def mine(views, n_clusters, random_state, power=1.0):
    open("calls.log", "a").write("call\\n")
    assert "a" in WORDS and power not in {"x", "y", "z"}
    return cut((views[0][:, COLUMN] + Settings.shift) * power, n_clusters)
"""


def cell(source=CELL, file="<cell 1>"):
    """Run a notebook's cell, and return what it defines."""
    source = textwrap.dedent(source)
    linecache.cache[file] = (0, None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec"), names := {"__name__": "__main__"})
    return names


def digest(target):
    return objects.packed(target, {})[1]


@pytest.fixture
def toy(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    return mvbench.load_dataset(project.views, labels=project.labels)


def test_a_cell_that_is_run_again_or_moved_is_the_same_method():
    assert digest(cell()["mine"]) == digest(cell("# A remark\n\n" + CELL, "<cell 7>")["mine"])


@pytest.mark.parametrize(
    "edit",
    [
        ("COLUMN, WORDS = 0", "COLUMN, WORDS = 1"),
        ('"c"}', '"d"}'),
        ("* c //", "* c %"),
        ("shift = 0", "shift = np.zeros(1)"),
        ("power=1.0", "power=2.0"),
        ('"z"', '"w"'),
        ("n_clusters)\n", "n_clusters)\nmine.scaling = 'none'"),
    ],
)
def test_a_change_to_anything_that_a_function_names_makes_another_method(edit):
    assert digest(cell()["mine"]) != digest(cell(CELL.replace(*edit))["mine"])


@pytest.mark.slow
def test_a_method_is_the_same_in_a_new_kernel():
    script = CELL + textwrap.dedent("""
        from dataclasses import dataclass
        from mvbench.methods import Clusterer
        from mvbench.plugins.objects import packed

        @dataclass(kw_only=True)
        class Mine(Clusterer):
            rank: int = 3

        print(packed(mine, {})[1], packed(Mine, {"rank": 2})[1])
    """)
    found = {
        subprocess.run(
            [sys.executable, "-c", script], env={"PYTHONHASHSEED": seed, "PYTHONPATH": ":".join(sys.path)},
            capture_output=True, check=True,
        ).stdout
        for seed in "12"
    }  # fmt: skip
    assert len(found) == 1


@pytest.mark.slow
def test_a_notebooks_function_runs_in_workers_and_again_when_it_changes(project, toy):
    def run(*methods):
        return mvbench.run({"datasets": [toy], "methods": list(methods), "runs": 2}, jobs=1)

    first = run(cell()["mine"])
    assert run(cell(file="<cell 2>")["mine"]).equals(first)
    assert len(project.calls()) == 2
    edited = cell(CELL.replace("WORDS = 0", "WORDS = 3"))
    run(edited["mine"])
    assert len(project.calls()) == 4
    expected = edited["mine"](Views.of(toy.views).scaled("unit"), 3, 0)
    assert (mvbench.load_results("experiment").labels("data", "mine") == expected).all()

    source = "import glob, numpy as np\ndef reader(views): return np.loadtxt(max(glob.glob('found/*')))"
    reader = cell(source)["reader"]
    (project.folder / "found").mkdir()
    for number, labels in enumerate([np.zeros(60), np.arange(60) % 3]):
        np.savetxt(f"found/{number}.txt", labels)
        run(reader)
        assert len(set(mvbench.load_results("experiment").labels("data", "reader")[0])) == len(set(labels))

    with pytest.warns(UserWarning, match="some runs failed"):
        run(cell("def broken(views):\n    return 1 / 0  # my mistake", "<cell 3>")["broken"])
    assert "return 1 / 0  # my mistake" in project.output("partial/report.html", name="experiment")


def test_objects_give_what_their_names_and_files_give(project, toy):
    common = {"in_process": True, "runs": np.int64(2), "select": "oracle", "metrics": ("acc",)}
    named = [
        {"name": "gmc", "params": {"n_neighbors": 9}},
        {"name": "sklearn.cluster:KMeans", "params": {"n_init": 2}, "grid": {"max_iter": [1, 2]}},
        {"name": "mine.py:halves", "params": {"shift": 0.1}, "grid": {"pause": [0.0, 0.0001]}},
    ]
    halves = cell(METHODS.replace("__file__", "'mine.py'"))["halves"]
    given = [
        GMC(n_neighbors=np.int32(9)),
        {"name": KMeans(5, n_init=2, max_iter=50), "grid": {"max_iter": range(1, 3)}},
        {"name": functools.partial(halves, shift=np.float32(0.1)), "grid": {"pause": np.float32([0, 1e-4])}},
    ]
    expected = mvbench.run({"datasets": [project.folder / "toy.npz"], "methods": named}, **common)
    entry = {"name": "toy", "files": project.views, "labels": project.labels}
    found = mvbench.run({"datasets": entry}, methods=given, **common)
    assert found.drop(columns="params").equals(expected.drop(columns="params"))
    assert list(map(json.loads, found.params)) == list(map(json.loads, expected.params))
    assert found.attrs["folder"] != expected.attrs["folder"]


def test_two_lambdas_are_two_methods(toy):
    rows = [
        {"name": lambda views: np.arange(60) % 2, "label": "two"},
        {"name": lambda views: np.arange(60) % 3, "label": "three"},
    ]
    mvbench.run({"datasets": toy, "methods": rows, "runs": 1}, in_process=True)
    results = mvbench.load_results("experiment")
    assert [results.labels("data", label).max() for label in ("two", "three")] == [1, 2]


def test_results_open_again_with_labels_in_the_order_of_the_data(project, toy):
    config = {"name": "first", "datasets": [toy], "methods": ["sc-concat"], "runs": 3}
    summary = mvbench.run(config, in_process=True, out="there")
    for results in (
        mvbench.load_results("first", out="there"),
        mvbench.load_results(summary.attrs["folder"]),
    ):
        assert results.summary.equals(summary)
        labels = results.labels("data", "sc-concat")
        assert labels.shape == (3, 60)
        assert [mvbench.score(project.labels, run)["nmi"] for run in labels] == list(results.runs.nmi)
    assert "SC-concat" in repr(results)
    with pytest.raises(InputError, match="did you mean 'SC-concat'"):
        results.labels("data", "SC-concta")
    with pytest.raises(InputError, match="nothing has been run under results"):
        mvbench.load_results("first")
    assert not (project.folder / "results").exists()


def test_a_dataset_that_was_changed_in_place_is_other_data(toy):
    config = {"datasets": [toy], "methods": ["sc-concat"], "runs": 1}
    assert toy.checksum
    before = mvbench.run(config, in_process=True).attrs["folder"]
    toy.views[0][0, 0] += 1
    assert mvbench.run(config, in_process=True).attrs["folder"] != before


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"methods": [np.eye(2)]}, "is no method"),
        ({"methods": [type("Mine", (), {"fit_predict": print})()]}, "give the class itself"),
        ({"methods": [functools.partial(max, key=threading.Lock())]}, "cannot be sent to a worker"),
        ({"datasets": [np.eye(30)]}, "no true classes"),
        ({"datasets": [Dataset(name="x", views=[np.eye(3)], labels=["a", "b", "a"])]}, "one whole number"),
        ({"datasets": [Dataset(name="x", views=[np.diag([1, np.nan, 1])], labels=[0, 1, 1])]}, "empty cell"),
    ],
)
def test_an_object_that_cannot_serve_is_refused(keys, cause, toy):
    with pytest.raises(InputError, match=cause):
        mvbench.run({"datasets": [toy], "methods": ["sc"]} | keys, in_process=True)


def test_cluster_takes_a_dataset_and_an_estimator_with_its_number(toy, undrawn):
    found = mvbench.cluster(toy, method=GMC(n_clusters=2, n_neighbors=7), notify=lambda _: None)
    assert (found.model.n_clusters, found.model.n_neighbors) == (2, 7)
    assert "Against the given labels" in found.summary
