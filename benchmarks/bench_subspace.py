"""The self-representation solvers on wide data, where no rotation makes the problem smaller."""

import io
import os
import pickle
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

import mvbench
from benchmarks.harness import Figure, cpu_seconds, unit
from mvbench.arrays import dense
from tests.support import grid_corners, relative_error

RELEASE = "6ea78fd"
"""The commit of release 0.1.0."""
TARGETS = {
    "mr-awmsc": 50,
    "csmsc": 60,
    "dimsc": 45,
    "lrr": 25,
    "ssc": 35,
    "fcmsc": 90,
    "ecmsc": 90,
    "armsc": 90,
    "lmsc": 15,
}
"""In U, on the wide set."""
FIT = """
import ast, pickle, sys, time, warnings, numpy, sklearn.cluster, threadpoolctl, mvbench
warnings.simplefilter("ignore")
views = pickle.load(sys.stdin.buffer)
model = mvbench.methods.get(sys.argv[1])(n_clusters=2, random_state=0, **ast.literal_eval(sys.argv[2]))
with threadpoolctl.threadpool_limits(1):
    start = time.process_time()
    model.fit(views)
    numpy.savez(sys.argv[3], seconds=time.process_time() - start, affinity=model.affinity_)
"""


def wide_set() -> list[np.ndarray]:
    """Return a stand-in for Caltech101-20, with its shape: random rectified features of 2,386 digits."""
    rng = np.random.default_rng(0)
    rows = rng.permutation(10_000)[:2386]
    views = [dense(X)[rows] for X in mvbench.load_dataset("hdigit").views]
    X = np.hstack([view / view.max() for view in views])
    X -= X.mean(axis=0)
    X /= np.sqrt(np.mean(np.sum(X**2, axis=1)))
    return [np.maximum(X @ rng.normal(size=(X.shape[1], d)), 0) for d in (48, 40, 254, 1984, 512, 928)]


def bench_caltech_shape() -> Iterator[Figure]:
    views = wide_set()
    for name, target in TARGETS.items():
        params = {"view": 3} if name in ("lrr", "ssc") else {}
        model = mvbench.methods.get(name)(n_clusters=20, random_state=0, **params)
        seconds = cpu_seconds(lambda model=model: model.fit(views))
        yield Figure(f"{model.info.label} on the wide set", seconds / unit(), "U", at_most=target)


@contextmanager
def released() -> Iterator[Path]:
    """Unpack the release from the repository's history."""
    archive = subprocess.run(["git", "archive", RELEASE], capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        yield Path(folder)


def side_by_side(release: Path, name: str, params: dict) -> tuple[float, float, float]:
    """Return the seconds of a fit on WebKB-1051 in the release and here, and the distance of their affinities."""
    seconds, affinities, result = [], [], release / "fit.npz"
    views = pickle.dumps(mvbench.load_dataset("webkb-1051").views)
    for root in (release, Path(mvbench.__file__).parents[1]):
        command = [sys.executable, "-c", FIT, name, repr(params), result]
        subprocess.run(command, input=views, cwd=root, env=os.environ | {"PYTHONPATH": str(root)}, check=True)
        with np.load(result) as found:
            seconds.append(float(found["seconds"]))
            affinities.append(found["affinity"])
    return seconds[0], seconds[1], relative_error(affinities[1], affinities[0])


def bench_against_the_release() -> Iterator[Figure]:
    with released() as release:
        for name in TARGETS:
            before, now, error = side_by_side(release, name, {})
            note = f"{before:.1f} s and {now:.1f} s; the affinities differ by {error:.0e}"
            label = mvbench.methods.get(name).info.label
            yield Figure(f"{label} on WebKB-1051, against 0.1.0", before / now, "x", at_least=3, note=note)


def bench_parity_across_the_grid() -> Iterator[Figure]:
    with released() as release:
        for name in TARGETS:
            info = mvbench.methods.get(name).info
            before, now, errors = zip(*(side_by_side(release, name, p) for p in grid_corners(info.grid)))
            title = f"{info.label} on WebKB-1051, from 0.1.0 at its grid's corners"
            yield Figure(
                title, max(errors), "", at_most=1e-4, note=f"{sum(before):.0f} s and {sum(now):.0f} s"
            )
