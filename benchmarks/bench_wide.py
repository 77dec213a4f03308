"""Every method at its defaults on inputs that nothing was tuned on: time in U, and extra peak memory."""

import multiprocessing
import resource
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

import mvbench
from benchmarks.harness import Figure, cpu_seconds, unit
from tests.support import planted

FOR_HDIGIT = (
    "auto",
    "sc-concat",
    "gmc",
    "mvctm",
    "wmsc",
    "awp",
    "dgf",
    "sgf",
    "amgl",
    "fcm",
    "kmpcm",
    "mr-awmsc",
)


def text(n: int = 500, words: int = 50_000, topics: int = 5) -> list[sparse.csr_array]:
    """Return two views of word counts. Frequencies follow Zipf's law, and a third of the words are on topic."""
    rng, views = np.random.default_rng(0), []
    rows = np.repeat(np.arange(n), 150)
    for _ in range(2):
        ranks = (words ** rng.random(len(rows))).astype(int)
        shifts = (rng.random(len(rows)) < 1 / 3) * (1 + rows % topics) * (words // (topics + 1))
        views.append(sparse.csr_array((np.ones(len(rows)), (rows, (ranks + shifts) % words)), (n, words)))
    return views


def _blobs(n: int, dims: tuple[int, ...] = (60, 120, 30), c: int = 5) -> tuple[list[np.ndarray], int]:
    return planted(n, dims, c, noise=1.5)[0], c


INPUTS = {
    "50 samples": lambda: _blobs(50),
    "500 samples": lambda: _blobs(500),
    "2,000 samples": lambda: _blobs(2000),
    "50,000 sparse features": lambda: (text(), 5),
    "12 views": lambda: _blobs(500, dims=(30,) * 12),
    "100 clusters": lambda: _blobs(500, c=100),
    "hdigit": lambda: (mvbench.load_dataset("hdigit").views, 10),
}


def _peak_mb() -> float:
    return (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    )


def _fit(method: str, name: str) -> tuple[float, float]:
    views, c = INPUTS[name]()
    model, before = mvbench.methods.get(method)(n_clusters=c, random_state=0), _peak_mb()
    with threadpool_limits(1):
        return cpu_seconds(lambda: model.fit(views)), _peak_mb() - before


def _measure(methods: list[str], inputs: list[str]) -> Iterator[Figure]:
    # Each fit forks from a server that has only imported, so its peak is its own.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "mvbench.methods.base", "sklearn.cluster"])
    for name in inputs:
        for method in methods:
            label = mvbench.methods.get(method).info.label
            with ProcessPoolExecutor(1, context) as pool:
                seconds, megabytes = pool.submit(_fit, method, name).result()
            yield Figure(f"{label}, {name}", seconds / unit(), "U", note=f"{megabytes:.0f} MB")


def bench_shapes() -> Iterator[Figure]:
    return _measure(
        mvbench.methods.names(), ["50,000 sparse features", "12 views", "100 clusters", "50 samples"]
    )


def bench_growth() -> Iterator[Figure]:
    return _measure(mvbench.methods.names(), ["500 samples", "2,000 samples"])


def bench_hdigit() -> Iterator[Figure]:
    return _measure(list(FOR_HDIGIT), ["hdigit"])
