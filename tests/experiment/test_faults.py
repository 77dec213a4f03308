"""Faults injected into real processes."""

import os
import random
import signal
import sqlite3
import sys
import time
from contextlib import closing

import psutil
import pytest

from mvbench.api.experiments import Session
from mvbench.machine import available_memory
from tests.project import alive, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="the faults are POSIX signals")]

FAULTS = {
    "raise": "ZeroDivisionError: my own mistake",
    "exit": "SystemExit",
    "short": "one label for each of 60 samples",
    "pair": "its labels alone",
    "nan": "NaN",
    "none": "not None",
    "odd name": "caf\\udce9.csv",
    "segfault": "Segmentation fault",
    "killed": "died (Killed)",
}
FAMILY = """
import ctypes, multiprocessing, os, pathlib, subprocess, time

def start_family():
    pool = multiprocessing.get_context("fork").Pool(1)
    pids = [os.getpid(), pool.apply(os.getpid), subprocess.Popen(["sleep", "60"]).pid]
    daemon = subprocess.run("setsid sleep 60 >/dev/null 2>&1 & echo $!", shell=True, capture_output=True)
    pool.apply_async(time.sleep, (60,))
    for pid in [*pids, int(daemon.stdout)]:
        pathlib.Path(f"{pid}.pid").touch()
    return pool

def f(views, ending):
    pool = start_family()
    if ending == "crash": ctypes.string_at(0)
    if ending == "stuck": sum(range(10**13))  # one call into C, which never lets another thread run
    return [0, 1] * 30
"""
CENSUS = """
import pathlib, psutil
def count(views):
    pids = [int(path.stem) for path in pathlib.Path().glob("*.pid")]
    pathlib.Path("census").write_text(f"{len(pids)} {sum(map(psutil.pid_exists, pids))}")
    return [0, 1] * 30
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to an ancestor")


def survivors(project):
    return [path.stem for path in project.folder.glob("*.pid") if alive(path.stem)]


def stored(project):
    if not (project.folder / "results/runs.sqlite").exists():
        return set()
    with closing(sqlite3.connect(project.folder / "results/runs.sqlite", timeout=60)) as database:
        if not database.execute("PRAGMA user_version").fetchone()[0]:
            return set()
        return set(database.execute("SELECT key, details FROM runs"))


def test_each_fault_fails_its_own_task_and_is_tried_again(project, monkeypatch):
    rows = [{"name": "mine.py:faulty", "label": fault, "params": {"fault": fault}} for fault in FAULTS]
    config = project.config(*rows, "mine.py:halves", runs=1)
    ran = project.run(config, status=4)
    for fault, message in FAULTS.items():
        assert message in next(line for line in ran.err.splitlines() if line.startswith(f"failed: {fault} "))
    assert project.frame().dropna(subset="mean")["method"].unique().tolist() == ["halves"]
    assert project.output("table.md").count("failed") >= len(FAULTS)
    assert "Traceback" in project.output("report.html")

    monkeypatch.setenv("MENDED", "1")
    project.run(config)
    assert project.frame()["mean"].notna().all()
    assert len(project.calls()) == 2 * len(FAULTS) + 1


def test_a_lack_of_time_or_memory_is_a_cell_of_its_own_and_is_tried_again_only_with_more(
    project, monkeypatch
):
    project.write("huge.py", "def f(views): raise AssertionError\nf.memory_bytes = lambda n, dims: 1e15 * n")
    rows = [
        {"name": "mine.py:faulty", "label": fault, "params": {"fault": fault}} for fault in ("slow", "memory")
    ]
    config = project.config(*rows, {"name": "huge.py:f", "label": "huge"}, "gmc", runs=1, timeout=1.5)
    ran = project.run(config, status=4)
    cells = {line.split()[0]: line for line in ran.out.splitlines() if line}
    assert ("timed out" in cells["slow"], "out of memory" in cells["memory"]) == (True, True)
    assert "out of memory" in cells["huge"]
    assert "gmc" in ran.err.partition("would fit")[2]
    assert project.acc()["GMC"] > 0.9

    assert project.run(config, status=4).out == ran.out
    assert len(project.calls()) == 2
    assert "changed: the timeout" in project.run(config, "--dry-run", "--set", "timeout=9").out
    monkeypatch.setattr("mvbench.experiment.execute.runner.available_memory", lambda: 2 * available_memory())
    assert "changed: the free memory" in project.run(config, "--dry-run").out
    project.write("mine.py", (project.folder / "mine.py").read_text() + "# faster now")
    assert "1 tasks stored, 2 to do" in project.run(config, "--dry-run").out


def test_a_run_that_lacks_memory_beside_another_gets_a_try_alone(project):
    source = """
        import os, time
        def f(views, random_state):
            while random_state == 0 and not os.path.exists("crowded"): time.sleep(0.01)
            if random_state == 1 and not os.path.exists("crowded"):
                open("crowded", "w").close()
                raise MemoryError
            return [0, 1] * 30
    """
    project.write("m.py", source)
    project.run(project.config("m.py:f"), "--jobs", "2")
    assert (project.folder / "crowded").exists()


def test_a_search_with_a_failed_point_is_reported_and_not_locked(project):
    project.run(
        project.config({"name": "mine.py:faulty", "grid": {"fault": ["raise", "no"]}}, select="oracle"),
        status=4,
    )
    assert project.frame()["mean"].notna().all()
    assert not (project.folder / "results/exp/tuned.yaml").exists()


@on_linux
def test_a_methods_children_end_with_its_run(project):
    project.write("family.py", FAMILY)
    rows = [
        {"name": "family.py:f", "label": e, "params": {"ending": e}} for e in ("return", "crash", "stuck")
    ]
    project.write("census.py", CENSUS)
    project.run(project.config(*rows, "census.py:count", runs=1, timeout=2), status=4)
    assert list(project.frame("runs.csv")["status"]) == ["ok", "failed", "timed out", "ok"]
    assert (project.folder / "census").read_text() == "12 0"


@on_linux
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL", "its worker is killed"])
def test_nothing_outlives_the_command(project, how):
    project.write("family.py", FAMILY if how.startswith("SIG") else FAMILY.replace("setsid ", ""))
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    config = project.config({"name": "family.py:f", "params": {"ending": "stuck"}}, runs=1)
    process = project.start("run", config, preexec_fn=restore)
    wait_until(lambda: len(survivors(project)) == 4)
    [worker] = psutil.Process(process.pid).children()
    process.send_signal(getattr(signal, how)) if how.startswith("SIG") else worker.kill()
    err = process.communicate(timeout=60)[1]
    wait_until(lambda: not survivors(project) and not alive(worker.pid), 10)
    assert "Traceback" not in err
    if how == "SIGINT":
        assert process.returncode == 130
        assert "run the same command again" in err


def test_eight_kills_lose_no_finished_run(project):
    row = {
        "name": "mine.py:halves",
        "params": {"pause": 0.04},
        "grid": {"shift": [i / 10 for i in range(20)]},
    }
    config, dice, kept = project.config(row, select="oracle", runs=20), random.Random(0), set()
    for _ in range(8):
        before, process = len(project.calls()), project.start("run", config, "--jobs", "1")
        if dice.random() < 0.8:  # otherwise it dies while it starts
            wait_until(
                lambda before=before, process=process: (
                    len(project.calls()) > before or process.poll() is not None
                )
            )
        time.sleep(dice.uniform(0, 0.3))
        process.kill()
        process.communicate()
        assert kept <= (kept := stored(project))
    assert len(kept) > 3
    project.run(config)
    assert kept <= stored(project)
    assert len(project.calls()) <= 39 + 2 * 8  # a kill costs the task in hand, and one being stored
    project.run(config, "--out", "unbroken", "--jobs", "2")
    assert project.output("summary.csv") == project.output("summary.csv", out="unbroken")


def test_two_commands_share_a_results_root(project):
    rows = [{"name": "mine.py:halves", "params": {"shift": shift, "pause": 0.005}} for shift in (0.1, 0.2)]
    processes = [
        project.start("run", project.config(row, name=f"e{i}", runs=40), "--jobs", "1")
        for i, row in enumerate(rows)
    ]
    assert [(process.communicate(), process.returncode)[1] for process in processes] == [0, 0]
    assert len(stored(project)) == 80


def test_a_full_disk_leaves_earlier_outputs_whole(project):
    import resource

    project.run(project.config("mine.py:halves"))
    files = {path: path.read_bytes() for path in (project.folder / "results/exp").iterdir() if path.is_file()}
    full = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))  # noqa: E731
    for words in (["run", "exp.yaml", "--set", "runs=3"], ["report", "exp.yaml"]):
        process = project.start(*words, preexec_fn=full)
        err = process.communicate()[1]
        assert (process.returncode, "--out" in err, "Traceback" in err) == (2, True, False), err
        assert files == {
            path: path.read_bytes() for path in (project.folder / "results/exp").iterdir() if path.is_file()
        }
    assert len(stored(project)) == 2


def test_a_results_root_that_cannot_be_written(project):
    assert (
        "choose another --out" in project.run(project.config("gmc"), "--out", "toy.npz/below", status=2).err
    )


@pytest.mark.parametrize(("share", "workers"), [(0.3, 2), (0.6, 1)])
def test_memory_caps_the_tasks_that_run_at_once(project, share, workers):
    project.write(
        "m.py", f"def f(views): return [0, 1] * 30\nf.memory_bytes = lambda *_: {share * available_memory()}"
    )
    with Session(out=project.folder / "results", jobs=3) as session:
        work = session.prepare(session.plan(project.folder / project.config("m.py:f", runs=2)))
        assert len(next(session.runner._local.run(work.jobs)).running) == workers


def test_a_container_limit_counts(tmp_path):
    files = {"proc/self/cgroup": "0::/job/step", "sys/fs/cgroup/job/step/memory.max": "max"}
    files |= {"sys/fs/cgroup/job/memory.max": "5000", "sys/fs/cgroup/job/memory.stat": "anon 1000\nfile 3000"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert available_memory(tmp_path) == 4000
