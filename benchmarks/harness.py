"""Time, memory, the unit U, and peers. A benchmark is a generator ``bench_*`` of `Figure` in a module ``bench_*``."""

import functools
import multiprocessing
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits


@dataclass
class Figure:
    """One measurement, and the target that it is held to, if any."""

    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    note: str = ""


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """Return the least CPU time of some calls."""
    times = []
    for _ in range(repeats):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            start = time.process_time()
            work()
        times.append(time.process_time() - start)
    return min(times)


@functools.cache
def unit() -> float:
    """Return U: the CPU seconds of one dense symmetric eigendecomposition of order 2000."""
    A = np.random.default_rng(0).normal(size=(2000, 2000))
    A += A.T
    return cpu_seconds(lambda: np.linalg.eigh(A), repeats=2)


def fit_in_units(method: str, dataset: str, at_most: float | None = None, **params: object) -> Figure:
    """Time one cold `fit` on a catalogued dataset."""
    import mvbench

    data = mvbench.load_dataset(dataset)
    model = mvbench.methods.get(method)(n_clusters=data.n_clusters, random_state=0, **params)
    settings = "".join(f", {name}={value}" for name, value in params.items())
    seconds = cpu_seconds(lambda: model.fit(data.views))
    return Figure(f"{model.info.label} on {dataset}{settings}", seconds / unit(), "U", at_most=at_most)


@dataclass
class Cost:
    """What a fit took in a process of its own."""

    seconds: float
    peak_bytes: int
    """Of the whole process."""
    extra_bytes: int
    """By which the fit raised that peak."""
    acc: float


def fit_alone(method: str, make: Callable[[], tuple[list, np.ndarray]], **params: object) -> Cost:
    """Measure one cold `fit` on the views that ``make`` returns with their labels. It must be picklable."""
    # The process forks from a server that has only imported, so its peak is its own.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["mvbench.data.load", "mvbench.methods.base", "sklearn.cluster"])
    with ProcessPoolExecutor(1, context) as pool:
        return pool.submit(_fit, method, make, params).result()


def _fit(method: str, make: Callable[[], tuple[list, np.ndarray]], params: dict[str, object]) -> Cost:
    import mvbench

    views, labels = make()
    model = mvbench.methods.get(method)(n_clusters=len(set(labels)), random_state=0, **params)
    before = _peak_bytes()
    with threadpool_limits(1):
        seconds = cpu_seconds(lambda: model.fit(views))
    peak = _peak_bytes()
    return Cost(seconds, peak, peak - before, mvbench.score(labels, model.labels_)["acc"])


def _peak_bytes() -> int:
    import resource  # not on Windows

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def growth_to_100_000(
    method: str, make: Callable[[int], tuple[list, np.ndarray]], at_most: float = 15
) -> Iterator[Figure]:
    """Hold a method that should be about linear in n to its targets, on the data ``make(n)``."""
    import mvbench

    small, large = (fit_alone(method, functools.partial(make, n)) for n in (10_000, 100_000))
    label = mvbench.methods.get(method).info.label
    note = f"{small.seconds:.1f} s and {large.seconds:.1f} s; ACC {large.acc:.3f}"
    ratio = large.seconds / small.seconds
    yield Figure(f"{label}, time for 100,000 samples over 10,000", ratio, "x", at_most=at_most, note=note)
    yield Figure(f"{label}, peak memory for 100,000 samples", large.peak_bytes / 1e9, "GB", at_most=4)


@contextmanager
def peers(*requirements: str) -> Iterator[None]:
    """Make packages importable from a throwaway folder. Their dependencies must be named too."""
    with tempfile.TemporaryDirectory() as target:
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", target]
        subprocess.run([*pip, *requirements], check=True, capture_output=True)
        sys.path.append(target)
        try:
            yield
        finally:
            sys.path.remove(target)
