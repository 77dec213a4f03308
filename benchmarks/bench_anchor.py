"""The anchor-graph baselines: LMVSC, SMVSC, FPMVS-CAG, EOMSC-CA and FIMVC-VIA."""

from collections.abc import Iterator

import numpy as np

import mvbench
from benchmarks.harness import Figure, cpu_seconds, fit_in_units, unit
from mvbench.methods.anchor import lmvsc

TARGETS = {"smvsc": 1.5, "fpmvs-cag": 1.5, "fimvc-via": 1.5, "eomsc-ca": 2, "lmvsc": 4}


def bench_anchor_graphs() -> Iterator[Figure]:
    for method, target in TARGETS.items():
        yield fit_in_units(method, "hdigit", at_most=target)


def bench_lmvsc_graphs() -> Iterator[Figure]:
    """Time the quadratic programs and the embedding at the largest number of anchors, without k-means."""
    data = mvbench.load_dataset("hdigit")
    rows = np.random.default_rng(0).permutation(len(data.labels))[:100]
    anchors = [X[rows] for X in data.views]
    seconds = cpu_seconds(lambda: lmvsc.solve(data.views, anchors, data.n_clusters, alpha=1))
    yield Figure("LMVSC on hdigit, given 100 anchors", seconds / unit(), "U", at_most=1.5)
