"""FCM beside scikit-fuzzy and fuzzy-c-means, and how KMPCM grows with the number of samples."""

import functools
import warnings
from collections.abc import Callable, Iterator

import numpy as np
from sklearn.datasets import make_blobs

from benchmarks.harness import Figure, cpu_seconds, fit_alone, peers
from mvbench.methods.fuzzy._points import Points
from mvbench.methods.fuzzy._solver import Objective, fuzzy_c_means, minimize, start, sweep

CLUSTERS = 10


def _blobs(n: int) -> tuple[np.ndarray, np.ndarray]:
    return make_blobs(n, n_features=16, centers=CLUSTERS, cluster_std=3, random_state=0)


def _per_iteration(run: Callable[[int], object], steps: int) -> float:
    """Return the seconds of one iteration, from a short and a longer run, so that set-up cancels."""
    short, long = (cpu_seconds(functools.partial(run, count), repeats=3) for count in (2, steps))
    return (long - short) / (steps - 2)


def bench_fcm() -> Iterator[Figure]:
    X, steps = _blobs(100_000)[0], 12
    points = Points.of(X)
    first = start(points, CLUSTERS, 2, "k-means++", seed=0)

    def memberships(V: np.ndarray) -> np.ndarray:
        return np.hstack(sweep(points, V, Objective(2)).U)

    def ours(steps: int) -> np.ndarray:
        return fuzzy_c_means(points, first, 2, max_iter=steps, tol=0)[0]

    def in_float64(steps: int) -> np.ndarray:
        return minimize(points, first, Objective(2), max_iter=steps, tol=0)[0]

    with peers("scikit-fuzzy", "fuzzy-c-means", "networkx", "tabulate"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import fcmeans
        from skfuzzy.cluster import cmeans

        U = memberships(first)

        def scikit_fuzzy(steps: int) -> np.ndarray:
            return cmeans(X.T, CLUSTERS, m=2, error=0, maxiter=steps, init=U)[1]

        def fcmeans_fit(steps: int) -> None:
            fcmeans.FCM(n_clusters=CLUSTERS, max_iter=steps, error=1e-9, random_state=0).fit(X)

        expected = scikit_fuzzy(steps)
        for name, solve, limit in (("as fitted", ours, 1e-5), ("all in float64", in_float64, 1e-10)):
            difference = np.abs(memberships(solve(steps)) - expected).max()
            yield Figure(f"FCM's memberships less scikit-fuzzy's, {name}", difference, "", at_most=limit)

        seconds, double = _per_iteration(ours, steps), _per_iteration(in_float64, steps)
        for name, peer in (("scikit-fuzzy", scikit_fuzzy), ("fuzzy-c-means", fcmeans_fit)):
            theirs = _per_iteration(peer, steps)
            note = (
                f"{1000 * seconds:.1f} ms in float32; the closing float64 iterations: {theirs / double:.1f} x"
            )
            yield Figure(
                f"FCM iteration, 100,000 x 16, against {name}", theirs / seconds, "x", at_least=5, note=note
            )


def bench_kmpcm_growth() -> Iterator[Figure]:
    small, large = (
        fit_alone("kmpcm", functools.partial(_blobs, n), max_iter=5, tol=0) for n in (50_000, 500_000)
    )
    ratios = {"time": large.seconds / small.seconds, "extra memory": large.extra_bytes / small.extra_bytes}
    for name, ratio in ratios.items():
        title = f"KMPCM {name}, from 50,000 to 500,000 samples"
        yield Figure(title, ratio, "x", at_most=15, note="linear growth is 10")
