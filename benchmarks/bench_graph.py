"""GMC, MCGC and MVCTM, and the neighbour search, eigensolver and k-means that most methods share."""

import multiprocessing
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import faiss  # noqa: F401  (loads the thread pool that is to be limited)
import numpy as np
from scipy import linalg
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits

import mvbench
from benchmarks.harness import Figure, cpu_seconds, fit_in_units
from mvbench.numerics.eigen import top_eigenpairs
from mvbench.numerics.graphs import normalized
from mvbench.numerics.kernels import gaussian_kernel
from mvbench.numerics.kmeans import kmeans
from mvbench.numerics.neighbors import nearest, smallest, sq_distances
from mvbench.numerics.views import Views


def blobs(n: int, c: int = 10, views: int = 3) -> tuple[list[np.ndarray], np.ndarray]:
    """Views of 100 features in which the noise is twice the spread of the centres, and the labels."""
    rng = np.random.default_rng(0)
    labels = rng.integers(c, size=n)
    return [rng.normal(size=(c, 100))[labels] + 2 * rng.normal(size=(n, 100)) for _ in range(views)], labels


def bench_methods() -> Iterator[Figure]:
    yield fit_in_units("gmc", "hw", at_most=1)
    yield fit_in_units("mcgc", "hw", at_most=5)
    yield fit_in_units("mvctm", "hw", at_most=2.5)
    yield fit_in_units("mvctm", "hw", at_most=60, support="full")


def bench_shared() -> Iterator[Figure]:
    def against(name: str, ours: Callable, theirs: Callable) -> Figure:
        return Figure(name, cpu_seconds(theirs, 2) / cpu_seconds(ours, 2), "x")

    for c in (10, 100):
        (X,), _ = blobs(2000, c, views=1)
        N = normalized(gaussian_kernel(Views.of(X)))
        lapack = partial(linalg.eigh, N, subset_by_index=(2000 - c, 1999))
        yield against(f"{c} eigenpairs of order 2000, against LAPACK", partial(top_eigenpairs, N, c), lapack)
        U = top_eigenpairs(N, c)[1]
        ours, theirs = partial(kmeans, U, c, n_init=20, seed=0), KMeans(c, n_init=20, random_state=0)
        yield against(f"k-means, 2000 samples, c={c}, against scikit-learn", ours, partial(theirs.fit, U))
    peer = NearestNeighbors(n_neighbors=32).fit(X).kneighbors
    yield against(
        "32 neighbours of 2000 samples, against scikit-learn", lambda: nearest(Views.of(X), 32), peer
    )


def bench_recall() -> Iterator[Figure]:
    rng, n = np.random.default_rng(0), 100_000
    cloud = rng.normal(size=(n, 15)) @ rng.normal(size=(15, 100)) + rng.normal(size=(n, 100))
    sets = {
        "10 blobs": blobs(n, views=1)[0][0],
        "a 15-dimensional cloud": cloud,
        "pure noise": rng.normal(size=(n, 100)),
    }
    for name, X in sets.items():
        found, true = nearest(Views.of(X), 20)[0], smallest(sq_distances(X[:300], X), 21)[:, 1:]
        recall = np.mean([np.isin(a, b).mean() for a, b in zip(true, found)])
        yield Figure(f"Recall of 20 neighbours, 100,000 x 100, {name}", float(recall), "")


def _fit_alone(method: str, n: int) -> tuple[float, float, float]:
    """Return the CPU seconds, the peak gigabytes of the process and the ACC of one fit."""
    import resource

    views, labels = blobs(n)
    model = mvbench.methods.get(method)(n_clusters=10)
    with threadpool_limits(1):
        seconds = cpu_seconds(lambda: model.fit(views))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return seconds, peak / 1e9, mvbench.score(labels, model.labels_)["acc"]


def bench_large() -> Iterator[Figure]:
    for method in ("gmc", "mvctm"):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            (small, _, _), (large, peak, acc) = pool.map(_fit_alone, [method] * 2, [10_000, 100_000])
        name, note = method.upper(), f"{small:.1f} s and {large:.1f} s; ACC {acc:.3f}"
        yield Figure(
            f"{name}, time for 100,000 samples over 10,000", large / small, "x", at_most=15, note=note
        )
        yield Figure(f"{name}, peak memory for 100,000 samples", peak, "GB", at_most=4)
