"""A Dask cluster on loopback."""

import json
import os
import shutil
import subprocess
import sys

import psutil
import pytest

from tests.experiment.test_faults import FAMILY, on_linux, survivors
from tests.project import THIRDS, wait_until

pytest.importorskip("distributed")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="the faults are POSIX signals")]

# A node with another disk: for mvbench's workers there, the user's folder is not where the user has it.
BLIND = """
import errno, os, sys
def hide(event, args):
    if event == "open" and str(args[0]).startswith(os.environ["HIDDEN"]):
        raise FileNotFoundError(errno.ENOENT, "not on this node", str(args[0]))
sys.addaudithook(hide)
"""


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.start("scheduler", "--port", "0")
        wait_until(lambda: (file := folder / "scheduler.json").exists() and file.read_text().endswith("}"))
        self.address = json.loads((folder / "scheduler.json").read_text())["address"]

    def start(self, *words, **environment):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *words, *local, "--scheduler-file", "scheduler.json"]
        options = {"cwd": self.folder, "stderr": subprocess.DEVNULL, "env": os.environ | environment}
        self.processes.append(subprocess.Popen(command, **options))

    def add_worker(self, **environment):
        self.start("worker", "--nthreads", "1", "--no-nanny", **environment)


@pytest.fixture
def cluster(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("node"))
    yield started
    for process in started.processes:
        process.kill()
        process.wait()


def test_it_survives_the_loss_of_its_workers_and_says_so(project, cluster):
    row = {"name": "mine.py:halves", "params": {"pause": 0.1}, "grid": {"shift": [i / 10 for i in range(20)]}}
    config = project.config(row, "gmc", select="oracle", runs=4)
    cluster.add_worker()
    client = project.start("run", config, "--scheduler", cluster.address)
    wait_until(lambda: project.calls() or client.poll() is not None)
    psutil.Process(int(project.calls()[0][0])).parent().kill()
    workers = len(project.calls())
    assert any("has no workers" in line for line in client.stderr)
    cluster.add_worker()
    err = client.communicate(timeout=120)[1]
    assert client.returncode == 0, err
    assert len(project.calls()) > workers
    project.run(config, "--out", "local")
    assert project.output("summary.csv") == project.output("summary.csv", out="local")


def test_a_plugin_and_its_files_reach_a_node_without_the_users_disk(project, cluster):
    source = f"""
        import pathlib, sys
        import numpy as np
        sys.path.insert(0, {str(project.folder / "far")!r})
        def f(views, n_clusters, random_state):
            from repo.deep import algo
            import faraway
            assert not __file__.startswith({str(project.folder)!r})
            column = int(np.loadtxt(pathlib.Path(__file__).parent / "column.txt")) + int(open("more.txt").read())
            return algo.f([views[0][:, [0, 0, column + faraway.shift]]], n_clusters, random_state)
    """
    files = {"exp/m.py": source, "exp/repo/__init__.py": "", "exp/repo/deep/algo.py": THIRDS}
    for name, text in (
        files | {"exp/column.txt": "1", "more.txt": "1", "far/faraway.py": "shift = 0"}
    ).items():
        project.write(name, text)
    (cluster.folder / "sitecustomize.py").write_text(BLIND)
    (cluster.folder / "scipy-99.0.dist-info").mkdir()
    (cluster.folder / "scipy-99.0.dist-info/METADATA").write_text(
        "Metadata-Version: 2.1\nName: scipy\nVersion: 99.0\n"
    )
    cluster.add_worker(PYTHONPATH=str(cluster.folder), HIDDEN=str(project.folder))
    words = [project.config("exp/m.py:f", datasets=["iris"]), "--scheduler", cluster.address]
    project.run(*words)
    assert project.acc() == {"f": 0.933}
    assert json.loads(project.output("manifest.json"))["versions"]["scipy"] == "99.0"
    assert "2 tasks stored, 0 to do" in project.run(*words, "--dry-run").out
    assert "scipy 99.0 to" in project.run(words[0], "--dry-run").out
    project.write("more.txt", "-1")
    project.run(*words)
    assert project.acc() == {"f": 0.853}


@on_linux
def test_a_methods_children_end_when_the_client_is_killed(project, cluster):
    project.write("family.py", FAMILY)
    cluster.add_worker()
    config = project.config({"name": "family.py:f", "params": {"ending": "stuck"}}, runs=1)
    client = project.start("run", config, "--scheduler", cluster.address)
    wait_until(lambda: len(survivors(project)) == 4)
    client.kill()
    client.communicate()
    wait_until(lambda: not survivors(project), 20)


def test_another_mvbench_and_a_lost_scheduler_are_named(project, cluster):
    from mvbench.experiment.usage.installed import PACKAGE

    shutil.copytree(PACKAGE, cluster.folder / "mvbench")
    (cluster.folder / "mvbench/extra.py").write_text("")
    cluster.add_worker(PYTHONPATH=str(cluster.folder))
    words = [project.config("gmc"), "--scheduler", cluster.address]
    assert "has another mvbench" in project.run(*words, status=4).err
    cluster.processes.pop().kill()
    client = project.start("run", *words)
    assert any("has no workers" in line for line in client.stderr)
    cluster.processes[0].kill()
    assert "is gone" in client.communicate(timeout=90)[1]
    assert client.returncode == 2
