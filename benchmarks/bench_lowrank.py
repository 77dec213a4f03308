"""MR-AWMSC, ARMSC, LRR and CSMSC on the CPU."""

import itertools
from collections.abc import Iterator

import mvbench
from benchmarks.harness import Figure, cpu_seconds, fit_in_units
from mvbench.data.dataset import Dataset
from mvbench.methods import MRAWMSC
from mvbench.numerics.views import Views
from tests.oracles import lowrank as textbook

TEXTBOOK_ITERATIONS = 2


def search(data: Dataset, **params: object) -> None:
    """Fit MR-AWMSC at each point of the paper's grid on one `Views`, as a worker does."""
    views, grid = Views.of(data.views), MRAWMSC.info.grid
    for point in itertools.product(*grid.values()):
        MRAWMSC(n_clusters=data.n_clusters, random_state=0, **dict(zip(grid, point)), **params).fit(views)


def bench_lowrank_fits() -> Iterator[Figure]:
    for method, target in [("mr-awmsc", 2), ("lrr", 2), ("csmsc", 3), ("armsc", 10)]:
        yield fit_in_units(method, "uci-digit", at_most=target)


def bench_lowrank_wide_data() -> Iterator[Figure]:
    for method in ("mr-awmsc", "csmsc"):
        yield fit_in_units(method, "bbcsport-weighted")


def bench_mrawmsc_against_the_textbook() -> Iterator[Figure]:
    data = mvbench.load_dataset("100leaves")
    model, views = MRAWMSC(n_clusters=data.n_clusters, random_state=0), textbook.unit(data.views)
    fast = cpu_seconds(lambda: model.fit(data.views))
    graphs = cpu_seconds(lambda: [textbook.laplacian(X, 10, "adaptive") for X in views])
    some = cpu_seconds(lambda: textbook.mrawmsc(views, 0.01, 1, max_iter=TEXTBOOK_ITERATIONS))
    slow = graphs + (some - graphs) / TEXTBOOK_ITERATIONS * model.n_iter_
    note = f"the textbook's {model.n_iter_} iterations are extrapolated from {TEXTBOOK_ITERATIONS}, without k-means"
    yield Figure("MR-AWMSC against its textbook form on 100leaves", slow / fast, "x", at_least=300, note=note)
