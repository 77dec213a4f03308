"""A user's folder for tests of whole experiments: a small dataset, plug-ins and configs."""

import contextlib
import io
import subprocess
import sys
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
import yaml

from mvbench.cli import app
from tests.support import planted

METHODS = """
import os, pathlib, signal, time
import numpy as np

def halves(views, n_clusters, random_state, shift=0.0, pause=0.0):
    time.sleep(pause)
    with open(pathlib.Path(__file__).with_name("calls.log"), "a") as log:
        print(os.getsid(0) if os.name == "posix" else 0, shift, random_state, file=log)
    x = views[0][:, 0] + shift * np.random.default_rng(random_state).normal(size=len(views[0]))
    return x.argsort().argsort() * n_clusters // len(x)

def faulty(views, n_clusters, fault):
    n = len(views[0])
    with open(pathlib.Path(__file__).with_name("calls.log"), "a") as log:
        print(0, fault.replace(" ", "-"), 0, file=log)
    if not os.environ.get("MENDED"):
        if fault == "raise": raise ZeroDivisionError("my own mistake")
        if fault == "exit": raise SystemExit(1)
        if fault == "short": return [0, 1]
        if fault == "pair": return np.zeros(n), 0.5
        if fault == "nan": return np.full(n, np.nan)
        if fault == "none": return None
        if fault == "segfault": os.kill(os.getpid(), signal.SIGSEGV)
        if fault == "odd name": raise ValueError("cannot open caf\\udce9.csv")
        if fault == "killed": os.kill(os.getpid(), signal.SIGKILL)
        if fault == "memory": return np.ones(2**50)
        if fault == "slow": time.sleep(600)
    return np.arange(n) % n_clusters
"""
ONE = "import numpy as np\ndef f(views, n_clusters, random_state): return np.zeros(len(views[0]))\n"
THIRDS = "def f(views, n_clusters, random_state): return views[0][:, 2].argsort().argsort() // 50\n"
"""On iris, these two have an ACC of 0.333 and of 0.933."""


@dataclass
class Ran:
    status: int
    out: str
    err: str


class Project:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.views, self.labels = planted(n=60, noise=1.0)
        order = np.argsort(self.labels, kind="stable")
        self.views, self.labels = [X[order] for X in self.views], self.labels[order]
        np.savez(
            self.folder / "toy.npz", **{f"X{v + 1}": X for v, X in enumerate(self.views)}, labels=self.labels
        )
        self.write("mine.py", METHODS)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(textwrap.dedent(text), encoding="utf-8")

    def config(self, *methods, name="exp", **keys):
        keys = {"datasets": ["toy.npz"], "methods": list(methods), "runs": 2} | keys
        self.write(f"{name}.yaml", yaml.safe_dump(keys, sort_keys=False))
        return f"{name}.yaml"

    def call(self, *words):
        """Run a command in this process."""
        out, err = io.StringIO(), io.StringIO()
        with (
            contextlib.chdir(self.folder),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
            pytest.raises(SystemExit) as ended,
        ):
            app(list(words), prog_name="mvbench")
        return Ran(ended.value.code, out.getvalue(), err.getvalue())

    def run(self, *words, status=0):
        ran = self.call("run", *words, *([] if "--jobs" in words else ["--jobs", "1"]))
        assert ran.status == status, ran.err
        return ran

    def run_here(self, *words, status=0):
        """Run an experiment without workers, which is much quicker."""
        return self.run(*words, "--in-process", status=status)

    def acc(self, **where):
        return self.frame(**where).query("metric == 'acc'").set_index("method")["mean"].round(3).to_dict()

    def start(self, *words, **options):
        """Start a command as a process of its own."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, "-m", "mvbench", *words], cwd=self.folder, **pipes | options)

    def output(self, file, name="exp", out="results"):
        return (self.folder / out / name / file).read_text(encoding="utf-8")

    def frame(self, file="summary.csv", **where):
        return pd.read_csv(io.StringIO(self.output(file, **where)))

    def calls(self):
        log = self.folder / "calls.log"
        return [line.split() for line in log.read_text().splitlines()] if log.exists() else []


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


def alive(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
