"""The commands, timed on the wall clock as a user would time them."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import mvbench
from benchmarks.harness import Figure, unit

TRIVIAL = """
def trivial(views, n_clusters, random_state):
    return [i % n_clusters for i in range(len(views[0]))]

def unseeded(views, n_clusters):
    return trivial(views, n_clusters, 0)

unseeded.seeded = False
"""
RELEASED_TABLE = 10.4
"""The time in U that release 0.1.0 takes to print a table of 100,000 stored runs."""
ESTIMATED = {
    "narrow, 2,000 samples": ["grid", "--lambda-e", "--lambda-d", "0.01,1"],
    "wide, 210 samples": ["run", "table3", "--retune"],
    "text, 544 samples": ["run", "table6", "--retune", "--set", "rows=SSC,DiMSC,GMC,MR-AWMSC"],
}


def seconds(*words: str, cwd: str = ".", until_output: bool = False) -> float:
    """Return how long a command takes to end, or to print its first result."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "mvbench", *words]
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        first = time.perf_counter()
        process.stdout.read()
    if process.returncode:
        raise RuntimeError(f"mvbench {' '.join(words)} ended with status {process.returncode}")
    return (first if until_output else time.perf_counter()) - start


def bench_start() -> Iterator[Figure]:
    yield Figure("mvbench --help", min(seconds("--help") for _ in range(3)), "s", at_most=0.3)
    for listing in ("datasets", "methods", "configs"):
        yield Figure(f"mvbench {listing}", seconds(listing), "s", at_most=2)
    with tempfile.TemporaryDirectory() as folder:
        yield Figure("mvbench run quickstart", seconds("run", "quickstart", cwd=folder), "s", at_most=30)
        again = seconds("run", "quickstart", cwd=folder, until_output=True)
        yield Figure("a fully stored table is printed", again, "s", at_most=3)


def bench_tasks() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "mine.py").write_text(TRIVIAL, encoding="utf-8")
        Path(folder, "many.yaml").write_text("datasets: iris\nmethods: mine.py:trivial\n", encoding="utf-8")
        total = seconds("run", "many.yaml", "--set", "runs=500", "--jobs", "1", cwd=folder)
        yield Figure(
            "overhead per task of a plug-in, over 500", total * 2, "ms", at_most=100, note="the whole command"
        )
        total = seconds(
            "run", "many.yaml", "--set", "runs=5000", "--set", "methods=fcm", "--jobs", "1", cwd=folder
        )
        total -= pd.read_csv(Path(folder, "results/many/runs.csv"))["seconds"].sum()
        note = "the whole command, less the fits"
        yield Figure(
            "overhead per task of a built-in method, over 5,000", total / 5, "ms", at_most=5, note=note
        )
        large = ("run", "many.yaml", "--set", "runs=100000", "--set", "methods=mine.py:unseeded")
        yield Figure("100,000 runs of one solve", seconds(*large, cwd=folder), "s")
        stored = min(seconds(*large, cwd=folder, until_output=True) for _ in range(3))
        yield Figure(
            "100,000 stored runs: their table is printed",
            stored / unit(),
            "U",
            at_most=RELEASED_TABLE / 4,
            note=f"{stored:.1f} s; release 0.1.0 takes {RELEASED_TABLE:g} U",
        )
        small = seconds("run", "many.yaml", cwd=folder, until_output=True)
        yield Figure("100,000 stored runs: a plug-in's table of ten is printed", small, "s", at_most=3)


def estimated_seconds(*words: str, cwd: str) -> float:
    """Return the time that ``--dry-run`` gives for a command."""
    command = [sys.executable, "-m", "mvbench", *words, "--dry-run"]
    printed = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=True).stdout
    [(count, name)] = re.findall(r"about (\d+) (second|minute|hour)", printed)
    return int(count) * {"second": 1, "minute": 60, "hour": 3600}[name]


def bench_estimates() -> Iterator[Figure]:
    for dataset in ("msrc-v1", "bbcsport-weighted"):
        mvbench.load_dataset(dataset)  # a download is no part of the time
    for shape, words in ESTIMATED.items():
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            estimate = estimated_seconds(*words, cwd=folder)
            dry_run, real = time.perf_counter() - start, seconds(*words, cwd=folder)
        note = f"{estimate:.0f} s and {real:.0f} s; the dry run took {dry_run:.0f} s"
        name = f"estimate over real time: {shape}"
        yield Figure(name, estimate / real, "x", at_least=0.5, at_most=2, note=note)


def bench_workers() -> Iterator[Figure]:
    times = []
    for jobs in ("1", "2"):
        with tempfile.TemporaryDirectory() as folder:
            times.append(seconds("grid", "--lambda-e", "--lambda-d", "--jobs", jobs, cwd=folder))
    yield Figure(
        "MR-AWMSC's 81-point grid on uci-digit", times[0] / unit(), "U", at_most=100, note="the whole command"
    )
    note = f"{times[0]:.0f} s and {times[1]:.0f} s, whole commands"
    yield Figure("mvbench grid: two workers against one", times[0] / times[1], "x", at_least=1.8, note=note)
