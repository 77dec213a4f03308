"""A run is reused only while everything that it used is unchanged."""

import json
import os
import shutil
import signal
import subprocess
import sys

import h5py
import pytest

from mvbench.experiment.usage.installed import PACKAGE
from tests.project import ONE, THIRDS, Project, wait_until

pytestmark = pytest.mark.slow

BY_COLUMN = """
import glob, importlib, os, pathlib, subprocess, sys
HERE = pathlib.Path(__file__).parent
def f(views, n_clusters, random_state):
    {}
    return views[0][:, int(column)].argsort().argsort() // 50
"""
"""With column 0 its ACC on iris is 0.853, and with column 2 it is 0.933."""
READERS = {
    "open": ("column = (HERE / 'column.txt').read_text()", "column.txt", "{}"),
    "late": ("from deep.er import column", "deep/er.py", "column = {}"),
    "computed": ("column = importlib.import_module('he' + 'lper').column", "helper.py", "column = {}"),
    "outside": (
        "sys.path.insert(0, str(HERE.parent / 'src')); from algo import column",
        "../src/algo.py",
        "column = {}",
    ),
    "program": ("column = subprocess.check_output(['sh', HERE / 'run.sh'], cwd=HERE)", "lib.sh", "echo {}"),
    "forked": (
        "import multiprocessing as mp; column = mp.get_context('fork').Pool(1).apply((HERE / 'c').read_text)",
        "c",
        "{}",
    ),
}
"""Ways to come by a setting: the code, the file that holds the setting, and that file's text."""


def on_iris(project, *rows, **keys):
    return project.config(*rows, **{"datasets": ["iris"], "runs": 1} | keys)


def rows_of(*folders):
    return [{"name": f"{folder}/m.py:f", "label": folder} for folder in folders]


def test_each_way_of_using_a_file_is_seen(project):
    def write(column):
        for name, (_, file, text) in READERS.items():
            project.write(f"{name}/{file}", text.format(column))
        with h5py.File(project.folder / "hdf5/column.h5", "w") as file:
            file["column"] = column

    codes = {name: code for name, (code, _, _) in READERS.items()} | {
        "hdf5": "import h5py; column = h5py.File(HERE / 'column.h5')['column'][()]",
        "optional": "column = 2 * os.path.exists(HERE / 'better')",
        "listed": "column = 2 * len(glob.glob(f'{HERE}/*.npy'))",
        "shadowed": "import sched; column = getattr(sched, 'column', 0)",
    }
    for name, code in codes.items():
        project.write(f"{name}/m.py", BY_COLUMN.format(code))
    project.write("program/run.sh", ". ./lib.sh")
    write(0)
    config = on_iris(project, *rows_of(*codes))
    project.run(config)
    assert project.acc() == dict.fromkeys(codes, 0.853)
    assert ", 0 to do" in project.run(config, "--dry-run").out

    write(2)
    for file, text in {
        "optional/better": "",
        "listed/a.npy": "",
        "shadowed/sched.py": "column = 2",
    }.items():
        project.write(file, text)
    listed = project.run(config, "--dry-run").out
    assert all(f"changed: {file}" in listed for file in ("open/column.txt", "src/algo.py", "hdf5/column.h5"))
    project.run(config)
    assert project.acc() == dict.fromkeys(codes, 0.933)

    write(0)
    assert f"{len(codes)} tasks stored, 0 to do" in project.run(config, "--dry-run").out


def test_what_a_run_writes_does_not_make_it_stale(project):
    source = """
        import pathlib, subprocess, tempfile
        log = open("kept.log", "a")
        def f(views, n_clusters, random_state):
            log.write("one line\\n")
            with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile(dir="."):
                pathlib.Path(folder, "x").write_text("1"); pathlib.Path(folder, "x").read_text()
            pathlib.Path("in.txt").write_text(str(random_state))
            subprocess.run([os.environ["PYTHON"], "-c", "import shutil; shutil.copy('in.txt', 'out.txt')"])
            pathlib.Path("out.txt").read_text()
            return views[0][:, int(pathlib.Path("column.txt").read_text())].argsort().argsort() // 50
    """
    project.write("m.py", source.replace('os.environ["PYTHON"]', repr(sys.executable)))
    project.write("column.txt", "0")
    project.run(config := on_iris(project, "m.py:f", runs=3))
    assert (project.folder / "kept.log").read_text() == "one line\n" * 3
    assert "3 tasks stored, 0 to do" in project.run(config, "--dry-run").out
    project.write("column.txt", "2")
    assert "changed: column.txt" in project.run(config, "--dry-run").out


def test_a_moved_project_keeps_its_runs_and_another_working_folder_has_its_own_files(
    project, tmp_path_factory
):
    project.write("m.py", BY_COLUMN.format("column = open('column.txt').read()"))
    project.write("plain.py", THIRDS)
    project.write("column.txt", "0")
    config = on_iris(project, "m.py:f", {"name": "plain.py:f", "label": "plain"})
    project.run(config)
    moved = Project(shutil.copytree(project.folder, tmp_path_factory.mktemp("moved") / "a"))
    assert "2 tasks stored, 0 to do" in moved.run(config, "--dry-run").out
    (project.folder / "sub").mkdir()
    (below := Project(project.folder / "sub")).write("column.txt", "2")
    assert "1 tasks to do, 1 runs stored" in below.run(f"../{config}", "--out", "../results").err
    assert project.acc() == {"f": 0.933, "plain": 0.933}


def test_watched_files_count_though_nothing_is_seen_to_open_them(project):
    project.write("m.py", THIRDS)
    project.write("lib/a.m", "x = 1")
    project.run(config := on_iris(project, {"name": "m.py:f", "watch": "lib/*.m"}))
    project.write("lib/b.m", "y = 2")
    assert "changed: lib/b.m" in project.run(config, "--dry-run").out


def test_an_installed_package_is_known_by_its_version_and_its_code(project, monkeypatch):
    def install(version, code):
        shutil.rmtree(project.folder / "site", ignore_errors=True)
        files = {"lab/__init__.py": "from .core import f", "lab/core.py": code}
        files[f"lab-{version}.dist-info/METADATA"] = f"Metadata-Version: 2.1\nName: lab\nVersion: {version}\n"
        files[f"lab-{version}.dist-info/RECORD"] = "".join(f"{name},,\n" for name in files)
        for name, text in files.items():
            project.write(f"site/{name}", text)

    install("1.0", ONE)
    monkeypatch.syspath_prepend(project.folder / "site")
    project.run(config := on_iris(project, "lab:f"))
    assert json.loads(project.output("manifest.json"))["versions"]["lab"] == "1.0"
    install("1.0", THIRDS)
    assert "changed: lab" in project.run(config).err
    assert project.acc() == {"f": 0.933}
    install("2.0", THIRDS)
    assert "changed: lab 1.0 to 2.0" in project.run(config, "--dry-run").out


def test_a_built_in_method_depends_on_its_own_modules_and_libraries_alone(project, tmp_path_factory):
    copy = tmp_path_factory.mktemp("copy")
    shutil.copytree(PACKAGE, copy / "mvbench")
    for folder in ("configs", "datasets"):
        shutil.copytree(PACKAGE.parent / folder, copy / folder)

    def command(*words):
        process = project.start(
            "run", config, "--jobs", "1", *words, env=os.environ | {"PYTHONPATH": str(copy)}
        )
        out, err = process.communicate()
        assert process.returncode == 0, err
        return {line.split()[0]: line for line in out.splitlines() if line}

    config = project.config("gmc", "fcm", runs=1)
    command()
    for file in [*(copy / "mvbench/data").rglob("*.py"), copy / "mvbench/methods/graph/gmc.py"]:
        file.write_text(file.read_text(encoding="utf-8") + "# edited\n", encoding="utf-8")
    lines = command("--dry-run")
    assert ("mvbench's code" in lines["GMC"], "changed" in lines["FCM"]) == (True, False)
    (copy / "scipy-99.0.dist-info").mkdir()
    (copy / "scipy-99.0.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: scipy\nVersion: 99.0\n")
    assert " to 99.0" in command("--dry-run")["FCM"]


WAITING = """
import pathlib, time
def f(views, n_clusters, random_state):
    column = {column}
    pathlib.Path(f"reached{{random_state}}").touch()
    while random_state == 0 and not list(pathlib.Path("signals").iterdir()): time.sleep(0.01)
    return views[0][:, int(column)].argsort().argsort() // 50
"""


@pytest.mark.parametrize("edited", ["m.py", "column.txt"])
def test_an_edit_during_a_command_never_gives_a_mixed_cell(project, edited):
    column = "0" if edited == "m.py" else "open('column.txt').read()"
    project.write("m.py", WAITING.format(column=column))
    project.write("column.txt", "0")
    (project.folder / "signals").mkdir()
    process = project.start("run", config := on_iris(project, "m.py:f", runs=2), "--jobs", "1")
    wait_until((project.folder / "reached0").exists)
    project.write(edited, WAITING.format(column=2) if edited == "m.py" else "2")
    project.write("signals/go", "")
    err = process.communicate()[1]
    if edited == "m.py":
        assert list(project.frame("runs.csv")["acc"].round(3)) == [0.853, 0.853]
    else:
        assert (process.returncode, "column.txt changed while its runs went on" in err) == (4, True)
    project.run(config)
    assert project.acc() == {"f": 0.933}


def test_fresh_retires_the_final_runs_before_its_search_starts(project, monkeypatch):
    source = """
        import os, time
        def f(views, n_clusters, random_state, k=0):
            if os.environ.get("PAUSE"):
                open("reached", "w").close(); time.sleep(60)
            return views[0][:, int(os.environ["COLUMN"])].argsort().argsort() // 50
    """
    project.write("m.py", source)
    rows = [
        {"name": "m.py:f", "grid": {"k": [0, 1]}},
        {"name": "m.py:f", "label": "heir", "params_from": "f"},
    ]
    config = on_iris(project, *rows, select="oracle", runs=3)
    monkeypatch.setenv("COLUMN", "0")
    project.run(config)
    table = project.output("table.md")
    assert ", 2 to do" in project.run(config, "--fresh", "--dry-run").out
    assert ", 0 to do" in project.run(config, "--dry-run").out

    monkeypatch.setenv("COLUMN", "2")
    process = project.start("run", config, "--fresh", "--set", "runs=2", env=os.environ | {"PAUSE": "1"})
    wait_until((project.folder / "reached").exists)
    process.send_signal(signal.SIGTERM)
    process.communicate()
    assert project.call("report", config).status == 0
    assert project.output("table.md") == table
    project.run(config)
    assert project.acc() == {"f": 0.933, "heir": 0.933}


def test_plugins_find_nothing_of_one_another_or_of_earlier_runs(project):
    for name, code in {"a": ONE, "b": THIRDS}.items():
        project.write(f"{name}/utils.py", code)
        project.write(
            f"{name}/m.py", "import argparse; argparse.ArgumentParser().parse_args()\nfrom utils import f"
        )
    source = """
        import os, sys, numpy as np
        rng, drawn = np.random.default_rng(0), np.random.rand(150)
        def f(views, n_clusters, random_state):
            assert "utils" not in sys.modules and "USED" not in os.environ and not hasattr(np, "used")
            os.environ["USED"] = np.used = "yes"
            views[0][:] *= 2
            order = list({str(i) for i in range(150)})
            return (3 * (rng.random(150) + drawn + np.random.rand(150) + views[0][:, 0])[list(map(int, order))]).round()
    """
    project.write("state/m.py", source)
    config = on_iris(project, *rows_of("a", "b", "state"), runs=4)
    project.run(config, "--out", "whole")
    project.run(config, "--set", "runs=2", "--jobs", "2")
    project.run(config)
    assert project.output("summary.csv") == project.output("summary.csv", out="whole")
    assert (project.acc()["a"], project.acc()["b"]) == (0.333, 0.933)
    assert project.frame("runs.csv").query("method == 'state'")["nmi"].nunique() == 4
    assert not list(project.folder.rglob("__pycache__"))


def test_the_callers_interpreter_is_left_alone(project):
    project.write("helper.py", "class Note: pass")
    project.write("m.py", "import os, helper\nos.environ['IMPORTED'] = 'yes'\n" + ONE)
    script = """
        import importlib, os, pickle, sys, numpy as np, helper, mvbench
        note, path, state = helper.Note(), sys.path[:], np.random.get_state()[1].copy()
        mvbench.run("exp.yaml", jobs=1)
        mvbench.cluster("toy.npz", method="m.py:f", clusters=3)
        assert (np.random.get_state()[1] == state).all() and sys.path == path
        assert "m" not in sys.modules and "IMPORTED" not in os.environ
        pickle.dumps(note); importlib.reload(helper)
    """
    project.write("notebook.py", script)
    project.config("m.py:f")
    assert subprocess.run([sys.executable, "notebook.py"], cwd=project.folder, check=False).returncode == 0


def test_a_system_without_fork_gives_the_same_results(project):
    project.write("m.py", BY_COLUMN.format("column = (HERE / 'column.txt').read_text()"))
    project.write("column.txt", "2")
    project.write("plain/sitecustomize.py", "import os, random, logging, threading\ndel os.fork")
    config, environment = on_iris(project, "m.py:f", "fcm"), os.environ | {"PYTHONPATH": "plain"}
    assert (process := project.start("run", config, "--jobs", "1", env=environment)).communicate()[0]
    assert (process.returncode, project.acc()) == (0, {"f": 0.933, "FCM": 0.84})
    project.write("column.txt", "0")
    assert "1 tasks stored, 1 to do" in project.run(config, "--dry-run").out
