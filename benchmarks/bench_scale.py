"""The linear-time methods on a million samples, alone and through the commands."""

import contextlib
import functools
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil

import mvbench
from benchmarks.harness import Figure, fit_alone, unit

LINEAR = ("kmeans", "smvsc", "fpmvs-cag", "eomsc-ca", "fimvc-via", "lmvsc", "daimc", "opmc", "fastmice")


def mixture(n: int) -> tuple[list, np.ndarray]:
    data = mvbench.load_dataset(f"mixture-{n}")
    return data.views, data.labels


def bench_million() -> Iterator[Figure]:
    for method in LINEAR:
        small, large = (fit_alone(method, functools.partial(mixture, n)) for n in (100_000, 1_000_000))
        label = mvbench.methods.get(method).info.label
        note = f"ACC {large.acc:.3f}; {large.extra_bytes / 1e9:.1f} GB beside the views"
        target = 60 if method == "smvsc" else None
        yield Figure(f"{label} on a million samples", large.seconds / unit(), "U", at_most=target, note=note)
        note = f"{small.seconds:.1f} s and {large.seconds:.1f} s"
        yield Figure(
            f"{label}, a million over 100,000", large.seconds / small.seconds, "x", at_most=12, note=note
        )


def whole_command(*words: str, cwd: str) -> tuple[float, float]:
    """Return a command's seconds, and the peak GB of all its processes together, with shared pages counted once."""
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    command = psutil.Popen([sys.executable, "-m", "mvbench", *words], cwd=cwd, **quiet)
    while command.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(
                peak, sum(p.memory_full_info().pss for p in [command, *command.children(recursive=True)])
            )
        time.sleep(0.2)
    if command.returncode:
        raise RuntimeError(f"mvbench {' '.join(words)} ended with status {command.returncode}")
    return time.perf_counter() - start, peak / 1e9


def bench_million_through_commands() -> Iterator[Figure]:
    if sys.platform != "linux":  # only Linux says how much memory is shared
        return
    with tempfile.TemporaryDirectory() as folder:
        views, labels = mixture(1_000_000)
        for name, dtype in (("single", np.float32), ("double", np.float64)):
            arrays = {f"X{v}": X.astype(dtype) for v, X in enumerate(views, 1)}
            np.savez(Path(folder, f"{name}.npz"), **arrays, labels=labels)
        del views, arrays
        for name in ("single", "double"):
            config = f"datasets: {name}.npz\nmethods: [smvsc, fpmvs-cag, fimvc-via, kmeans]\nruns: 1\n"
            Path(folder, f"{name}.yaml").write_text(config, encoding="utf-8")
            seconds, peak = whole_command("run", f"{name}.yaml", "--jobs", "2", cwd=folder)
            title = f"mvbench run, a million in {name} precision, two workers"
            yield Figure(title, peak, "GB", at_most=8, note=f"four methods in {seconds:.0f} s")
        seconds, peak = whole_command(
            "cluster", "single.npz", "--method", "smvsc", "--clusters", "10", cwd=folder
        )
        yield Figure("mvbench cluster, SMVSC on a million", peak, "GB", at_most=8, note=f"{seconds:.0f} s")
