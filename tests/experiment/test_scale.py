"""Large data: one shared copy, single precision, the memory check, and the generated set of any size."""

import contextlib
import os
import signal
import tempfile

import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

import mvbench
from mvbench import methods
from mvbench.errors import InputError
from mvbench.experiment.execute import memory
from mvbench.experiment.execute.sharing import SharedCopies, unpacked
from mvbench.experiment.plan.variants import DataVariant
from mvbench.methods import Clusterer, Info, Solution, Views
from tests.project import wait_until
from tests.support import planted

MAPPED = """
import os, time, numpy as np, psutil
from dataclasses import dataclass
from mvbench.methods import Clusterer, Info, Solution

@dataclass(kw_only=True)
class Mapped(Clusterer):
    info = Info(label="Mapped", single_precision=True)
    scaling: str = "none"

    def _solve(self, views):
        files = sorted(m.path for m in psutil.Process().memory_maps() if "mvbench-views-" in m.path)
        with open("calls.log", "a") as log:
            print(os.getsid(0), views[0].dtype, views[0].flags.owndata, *files, file=log)
        while len(open("calls.log").readlines()) < int(os.environ.get("COMPANY", 2)):
            time.sleep(0.01)
        return Solution(labels=np.arange(views.n_samples) % 10)
"""


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The folder of temporary files, for this process and those that it starts."""
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_shared_views_come_back_whole_and_their_files_go(scratch):
    X = np.random.default_rng(0).normal(size=(30, 40))
    views, present = [X.astype(np.float32), sparse.csr_array(X * (X > 2))] * 6, X[:, :12] > 0
    copies = SharedCopies()
    copies.add("a", iter(views), present)
    found = unpacked(copies["a"])
    assert [(X.dtype, abs(X - Y).max()) for X, Y in zip(found, views)] == [(X.dtype, 0) for X in views]
    assert (found.present == present).all()
    copies.add("b", views, None)
    copies.keep_only({"b"})
    assert ("a" in copies, unpacked(copies["b"]).present) == (False, None)
    copies.close()
    assert not list(scratch.iterdir())


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists("/proc/self/maps"), reason="it reads the maps of a Linux process")  # noqa: PTH110
def test_two_workers_map_one_copy_which_even_a_killed_command_does_not_leave(project, scratch, monkeypatch):
    project.write("mapped.py", MAPPED)
    monkeypatch.setenv("COMPANY", "3")  # so both wait for ever
    config = project.config("mapped.py:Mapped", datasets=["mixture-30k"])
    with project.start("run", config, "--jobs", "2") as command:
        wait_until(lambda: len(project.calls()) == 2)
        command.send_signal(signal.SIGKILL)
    first, second = project.calls()
    assert first[0] != second[0]
    assert first[1:] == second[1:]
    assert first[1:3] == ["float32", "False"]
    assert len(first[3:]) == 3
    wait_until(lambda: not list(scratch.iterdir()), seconds=20)


@pytest.mark.parametrize("form", ["arrays", "frames", "npz", "mat", "gaps"])
def test_single_precision_input_stays_single(form, tmp_path):
    views = [X.astype(np.float32) for X in planted()[0]]
    named, source = {f"X{v}": X for v, X in enumerate(views, 1)}, views
    if form == "frames":
        source = list(map(pd.DataFrame, views))
    elif form == "npz":
        np.savez(source := tmp_path / "x.npz", **named)
    elif form == "mat":
        io.savemat(source := tmp_path / "x.mat", named)
    elif form == "gaps":
        views[0][3], views[1][4, 5] = np.nan, np.nan
    data = mvbench.load_dataset(source, missing="impute")
    assert [X.dtype for X in data.views] == [np.float32] * 3
    for kind, level in [("", 0), ("noise", 1), ("outliers", 0.1), ("missing", 0.5)]:
        assert {X.dtype.name for X in DataVariant(data, 0, None, kind, level).views()} == {"float32"}


@pytest.mark.parametrize("scaling", ["none", "unit", "zscore", "minmax"])
def test_only_a_method_that_asks_gets_single_precision(scaling):
    seen = {}

    class Spy(Clusterer):
        def _solve(self, views):
            seen[self.info.single_precision] = views[0]
            return Solution(labels=np.arange(90) % 8)

    class Single(Spy):
        info = Info(label="single", single_precision=True)

    views = [(1000 + X).astype(np.float32) for X in planted()[0]]
    Spy(scaling=scaling).fit(views), Single(scaling=scaling).fit(views)
    assert (seen[False] == Views.of(views).scaled(scaling)[0]).all()
    assert (seen[True] == seen[False].astype(np.float32)).all()
    assert (seen[False].dtype, seen[True].dtype) == (np.float64, np.float32)


def test_the_copies_of_a_fit_are_counted():
    views = [np.zeros((100, 10), np.float32)]
    plain, single = Info(label="a"), Info(label="b", single_precision=True, incomplete=True)
    assert memory.copies_bytes(views, plain, "unit", 0.1) == 4000 + 8000 + 8000
    assert memory.copies_bytes(views, single, "unit", 0.1) == 4000
    assert memory.copies_bytes(views, single, "none") == 0
    words = [sparse.eye_array(100, 1000, format="csr")]
    assert memory.copies_bytes(words, plain, "none", 0.5) == 12 * (100 + 50 * 1000)


def test_no_method_claims_a_billion_samples_for_nothing():
    assert [
        name for name in methods.names() if methods.get(name)().memory_bytes(10**9, [100] * 3) < 8e9
    ] == []


@pytest.mark.parametrize(
    "name", ["kmeans", "opmc", "fastmice", "lmvsc", "smvsc", "fimvc-via", "daimc", "gmc"]
)
def test_a_large_vocabulary_is_not_counted_as_dense(name):
    assert methods.get(name)().memory_bytes(200_000, [50_000]) < 5e9


def test_a_linear_method_is_refused_where_its_copies_do_not_fit(project, monkeypatch):
    monkeypatch.setattr("mvbench.experiment.execute.runner.available_memory", lambda: 20e6)
    config = project.config("fcm", datasets=["mixture-3000"], runs=1)
    assert "out of memory: FCM on mixture-3000: it needs about" in project.run(config, status=4).err


def test_the_mixture_has_any_size_and_needs_all_its_views():
    data = mvbench.load_dataset("Mixture-1k")
    assert (data.name, data.n_samples, data.n_clusters) == ("mixture-1000", 1000, 10)
    assert data.checksum == mvbench.load_dataset("mixture-1_000").checksum
    assert data.checksum != mvbench.load_dataset("mixture-1000", draw=1).checksum
    assert mvbench.load_dataset("mixture-20").n_clusters == 10

    def acc(views):
        return mvbench.score(data.labels, methods.WMSC(n_clusters=10, random_state=0).fit_predict(views))[
            "acc"
        ]

    assert max(acc([X]) for X in data.views) + 0.2 < acc(data.views) < 0.99


@pytest.mark.parametrize(("size", "cause"), [("19", "at least 20"), ("900000m", "GiB of memory")])
def test_a_mixture_that_cannot_be_is_refused(size, cause):
    with pytest.raises(InputError, match=cause):
        mvbench.load_dataset(f"mixture-{size}")


def test_cluster_surveys_a_sample_in_which_a_rare_view_appears(tmp_path, monkeypatch, undrawn):
    monkeypatch.setattr("mvbench.api.clustering._SURVEYED", 100)
    views, labels = planted(n=600)
    views[2][20:] = np.nan
    with contextlib.chdir(tmp_path):
        found = mvbench.cluster(views, method="sc-concat", missing="impute", notify=lambda _: None)
        kept = mvbench.cluster(views, method="daimc", clusters=3, notify=lambda _: None)
    assert mvbench.score(labels, found.labels.cluster)["acc"] == 1
    assert len(kept.labels) == 600
