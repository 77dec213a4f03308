"""Inputs on which a straightforward solver is slow. Each target is a quarter of what the first release took."""

from collections.abc import Iterator

from benchmarks.bench_wide import INPUTS, text
from benchmarks.harness import Figure, cpu_seconds, fit_alone, unit
from mvbench.numerics.neighbors import nearest
from mvbench.numerics.views import Views


def _fit(label: str, method: str, name: str, at_most: float) -> Figure:
    cost = fit_alone(method, INPUTS[name])
    return Figure(f"{label}, {name}", cost.seconds / unit(), "U", at_most=at_most, note=f"ACC {cost.acc:.3f}")


def bench_wide_text() -> Iterator[Figure]:
    yield _fit("KMPCM", "kmpcm", "50,000 sparse features", at_most=13.1 / 4)
    yield _fit("ECMSC", "ecmsc", "50,000 sparse features", at_most=18 / 4)


def bench_many_clusters() -> Iterator[Figure]:
    yield _fit("mPAC", "mpac", "100 clusters", at_most=15.7 / 4)


def bench_sparse_neighbors() -> Iterator[Figure]:
    view = Views.of(text(n=50_000)[0])
    seconds = cpu_seconds(lambda: nearest(view, 20, "cosine"))
    yield Figure(
        "Exact neighbours in a sparse view of 50,000 samples", seconds / unit(), "U", at_most=74.6 / 4
    )
