"""Every method at its defaults on inputs that nothing was tuned on: time in U, and extra peak memory."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import sparse

import mvbench
from benchmarks.bench_scale import LINEAR
from benchmarks.harness import Figure, fit_alone, unit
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
    *LINEAR,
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


def _text() -> tuple[list[sparse.csr_array], np.ndarray]:
    return text(), np.arange(500) % 5


def _blobs(n: int, dims: tuple[int, ...] = (60, 120, 30), c: int = 5) -> tuple[list[np.ndarray], np.ndarray]:
    return planted(n, dims, c, noise=1.5)


def _hdigit() -> tuple[list[np.ndarray], np.ndarray]:
    data = mvbench.load_dataset("hdigit")
    return data.views, data.labels


INPUTS = {
    "50 samples": partial(_blobs, 50),
    "500 samples": partial(_blobs, 500),
    "2,000 samples": partial(_blobs, 2000),
    "50,000 sparse features": _text,
    "12 views": partial(_blobs, 500, dims=(30,) * 12),
    "100 clusters": partial(_blobs, 500, c=100),
    "hdigit": _hdigit,
}


def _measure(methods: list[str], inputs: list[str]) -> Iterator[Figure]:
    for name in inputs:
        for method in methods:
            label, cost = mvbench.methods.get(method).info.label, fit_alone(method, INPUTS[name])
            yield Figure(
                f"{label}, {name}", cost.seconds / unit(), "U", note=f"{cost.extra_bytes / 1e6:.0f} MB"
            )


def bench_shapes() -> Iterator[Figure]:
    return _measure(
        mvbench.methods.names(), ["50,000 sparse features", "12 views", "100 clusters", "50 samples"]
    )


def bench_growth() -> Iterator[Figure]:
    return _measure(mvbench.methods.names(), ["500 samples", "2,000 samples"])


def bench_hdigit() -> Iterator[Figure]:
    return _measure(list(FOR_HDIGIT), ["hdigit"])
