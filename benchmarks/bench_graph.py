"""GMC, MCGC and MVCTM, and the neighbour search, eigensolver and k-means that most methods share."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import faiss  # noqa: F401  (loads the thread pool that is to be limited)
import numpy as np
from scipy import linalg
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors

from benchmarks.harness import Figure, cpu_seconds, fit_in_units, growth_to_100_000
from mvbench.numerics.eigen import top_eigenpairs
from mvbench.numerics.graphs import normalized
from mvbench.numerics.kernels import gaussian_kernel
from mvbench.numerics.kmeans import kmeans
from mvbench.numerics.neighbors import nearest, smallest, sq_distances
from mvbench.numerics.views import Views


def blobs(n: int, c: int = 10, views: int = 3, noise: float = 2) -> tuple[list[np.ndarray], np.ndarray]:
    """Views of 100 features in which the noise is a multiple of the spread of the centres, and the labels."""
    rng = np.random.default_rng(0)
    labels = rng.integers(c, size=n)
    return [
        rng.normal(size=(c, 100))[labels] + noise * rng.normal(size=(n, 100)) for _ in range(views)
    ], labels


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


def bench_large() -> Iterator[Figure]:
    for method in ("gmc", "mvctm"):
        yield from growth_to_100_000(method, blobs, at_most=13)


def bench_overlapping() -> Iterator[Figure]:
    """The same on noisier blobs, which take more rounds."""
    for method in ("gmc", "mvctm"):
        for figure in growth_to_100_000(method, partial(blobs, noise=3), at_most=13):
            yield replace(figure, name=f"{figure.name}, noisier blobs")
