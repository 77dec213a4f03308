"""The baselines on dense transition matrices: SNF and ETLMSC."""

import importlib
from collections.abc import Iterator
from unittest import mock

import numpy as np

import mvbench
from benchmarks.harness import Figure, cpu_seconds, fit_in_units, peers, unit
from mvbench.errors import InputError
from mvbench.methods import ETLMSC, SNF, Views
from mvbench.methods.graph import etlmsc
from mvbench.numerics.kernels import gaussian_kernel
from mvbench.numerics.kmeans import kmeans

ORDER_CASES = {"uci-digit": (0.0055, 0.03), "bbcsport-weighted": (0.04,), "msrc-v1": (0.03, 0.08)}


def bench_etlmsc() -> Iterator[Figure]:
    yield fit_in_units("etlmsc", "uci-digit", at_most=8)
    yield fit_in_units("etlmsc", "uci-digit", at_most=8, axis="column")


def bench_class_order() -> Iterator[Figure]:
    """What ETLMSC's solver gains from samples sorted by class, beside the method, which shuffles them."""
    for name, costs in ORDER_CASES.items():
        data = mvbench.load_dataset(name)
        views, c, by_class = Views.of(data.views), data.n_clusters, np.argsort(data.labels, kind="stable")
        kernels = [gaussian_kernel(view) for view in views.each()]
        for cost in (*costs, etlmsc.default_lambda(views)):
            S, _ = etlmsc.solve(
                etlmsc.Splitting(kernels, by_class, lambda_e=cost, axis="row", dtype=np.float64)
            )
            U = etlmsc.markov_embedding(S, c)
            leaked = _mean_acc(
                data.labels[by_class], [kmeans(U, c, n_init=1, seed=seed) for seed in range(10)]
            )
            try:
                models = (ETLMSC(n_clusters=c, lambda_e=cost, random_state=seed) for seed in range(10))
                shuffled = f"{_mean_acc(data.labels, [model.fit_predict(views) for model in models]):.3f}"
            except InputError:
                shuffled = "rank too low"
            title = f"ETLMSC's solver on sorted {name}, lambda_e={cost:.2g}"
            yield Figure(title, leaked, "ACC", note=f"shuffled: {shuffled}")


def _mean_acc(truth: np.ndarray, runs: list[np.ndarray]) -> float:
    return float(np.mean([mvbench.score(truth, labels)["acc"] for labels in runs]))


def bench_snf_beside_snfpy() -> Iterator[Figure]:
    """Both take 20 rounds on 20 neighbours. snfpy gets its best case: it is spared the labels and its array checks."""
    data = mvbench.load_dataset("hw")
    ours = cpu_seconds(lambda: SNF(n_clusters=data.n_clusters).fit(data.views))
    yield Figure("SNF on hw", ours / unit(), "U")
    with peers("snfpy"):
        snfpy = importlib.import_module("snf.compute")
        # Its checks also use an argument that scikit-learn has since removed.
        with mock.patch.object(snfpy, "check_array", lambda X, **_: X):
            graphs: list = []
            building = cpu_seconds(lambda: graphs.extend(snfpy.make_affinity(*data.views, K=20, mu=0.5)))
            fusing = cpu_seconds(lambda: snfpy.snf(*graphs, K=20, t=20))
    note = f"{building:.1f} s for the graphs and {fusing:.1f} s for fusion, against {ours:.1f} s in all"
    yield Figure("SNF on hw, snfpy's time over ours", (building + fusing) / ours, "x", at_least=3, note=note)
