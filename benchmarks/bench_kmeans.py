"""Lloyd's algorithm, k-means, OPMC and FastMICE."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

import mvbench
from benchmarks.harness import Figure, cpu_seconds, fit_in_units, unit
from mvbench.data.catalogued.mixture import mixture
from mvbench.data.dataset import Dataset
from mvbench.numerics.kmeans import indicator, kmeans
from mvbench.numerics.lloyd import lloyd
from mvbench.numerics.scaling import unit_rows


def _inertia(X: np.ndarray, labels: np.ndarray) -> float:
    X = X.astype(float)
    return float(np.vdot(X, X) - (np.square(indicator(labels).T @ X).sum(axis=1) / np.bincount(labels)).sum())


def _against_scikit_learn(name: str, data: Dataset, seeds: int) -> Iterator[Figure]:
    """Compare whole fits with 10 starts each. scikit-learn gets the views already scaled and joined."""
    X, seconds, inertia = np.hstack([unit_rows(view) for view in data.views]), np.zeros(2), np.zeros(2)
    for seed in range(seeds):
        ours = mvbench.methods.get("kmeans")(n_clusters=data.n_clusters, random_state=seed)
        theirs = KMeans(data.n_clusters, n_init=ours.n_init, random_state=seed)
        seconds += cpu_seconds(partial(ours.fit, data.views)), cpu_seconds(partial(theirs.fit, X))
        inertia += _inertia(X, ours.labels_), _inertia(X, theirs.labels_)
    note = f"{seconds[0] / seeds:.2f} s and {seconds[1] / seeds:.2f} s"
    yield Figure(
        f"k-means on {name}, against scikit-learn", seconds[1] / seconds[0], "x", at_least=2, note=note
    )
    excess = 100 * (inertia[0] / inertia[1] - 1)
    yield Figure(f"k-means on {name}, inertia above scikit-learn's", excess, "%", at_most=0.1)


def bench_kmeans_methods() -> Iterator[Figure]:
    yield fit_in_units("fastmice", "hdigit", at_most=6)
    yield fit_in_units("opmc", "hdigit", at_most=30)
    yield from _against_scikit_learn("hdigit", mvbench.load_dataset("hdigit"), seeds=3)
    yield from _against_scikit_learn("100,000 samples", mixture(100_000), seeds=2)


def bench_lloyd() -> Iterator[Figure]:
    views, rng = mvbench.load_dataset("hdigit").views, np.random.default_rng(0)
    seconds = cpu_seconds(lambda: [lloyd(X, 10, max_iter=100, n_init=10, rng=rng) for X in views])
    yield Figure("Lloyd's algorithm, 10 starts on each view of hdigit", seconds / unit(), "U", at_most=2)


def bench_large_embedding() -> Iterator[Figure]:
    """Ten principal components of the mixture, whose clusters overlap and so take many passes."""
    views = mixture(1_000_000).views
    axes = PCA(10, whiten=True).fit(np.hstack([X[:20_000] for X in views]))
    blocks = zip(*(np.array_split(X, 50) for X in views))
    U = unit_rows(np.vstack([axes.transform(np.hstack(block)) for block in blocks]).astype(float))
    small, large = (cpu_seconds(partial(kmeans, U[:n], 10, n_init=20, seed=0)) for n in (100_000, len(U)))
    yield Figure("k-means, 20 starts on a million rows of 10 columns", large / unit(), "U", at_most=10)
    yield Figure("k-means, time for a million rows over 100,000", large / small, "x", at_most=12)
