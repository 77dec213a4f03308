"""Auto: accuracy on its development sets, robustness, the number of clusters, and large sets."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import SpectralClustering

import mvbench
from benchmarks.harness import Figure, cpu_seconds, growth_to_100_000
from mvbench.methods import Auto
from mvbench.metrics import match_clusters
from tests.methods.auto.made import counts, without_views
from tests.support import planted

# The best published ACC, mostly tuned on the labels.
PUBLISHED = {
    "msrc-v1": 0.909,
    "3sources": 0.888,
    "bbcsport-weighted": 0.969,
    "movies617": 0.331,
    "100leaves": 0.921,
    "uci-digit": 0.970,
    "hw": 0.973,
}


def _acc(views, labels) -> float:
    found = Auto(n_clusters=len(set(labels))).fit_predict(views)
    return mvbench.score(labels, found)["acc"]


def bench_accuracy() -> Iterator[Figure]:
    scores = []
    for name, published in PUBLISHED.items():
        data = mvbench.load_dataset(name)
        rows = np.random.default_rng(0).permutation(data.n_samples)
        model, labels = Auto(n_clusters=data.n_clusters), data.labels[rows]
        seconds = cpu_seconds(lambda: model.fit([X[rows] for X in data.views]))  # noqa: B023
        wrong = match_clusters(labels, model.labels_) != labels
        scores.append(1 - wrong.mean())
        yield Figure(f"Auto on {name}", scores[-1], "ACC", at_least=published, note=f"{seconds:.1f} s")
        doubtful = np.argsort(model.confidence_, kind="stable")[: len(wrong) // 10]
        note = "twice this error rate would be above 1" if wrong.mean() > 0.5 else ""
        ratio = wrong[doubtful].mean() / wrong.mean()
        yield Figure("  errors in the least confident tenth, against all", ratio, "x", at_least=2, note=note)
    yield Figure("Auto, mean of its seven development sets", np.mean(scores), "ACC", at_least=0.852)


def bench_subsamples() -> Iterator[Figure]:
    """On the small sets, one merged pair of classes moves ACC by 0.1, so one fit says little."""
    for name in ("msrc-v1", "3sources", "movies617"):
        data = mvbench.load_dataset(name)
        draws = [np.random.default_rng(seed).permutation(data.n_samples) for seed in range(10)]
        draws = [rows[: data.n_samples * 9 // 10] for rows in draws]
        scores = [_acc([X[rows] for X in data.views], data.labels[rows]) for rows in draws]
        note = f"{min(scores):.3f} to {max(scores):.3f}"
        yield Figure(f"Auto on {name}, mean of ten subsamples of 90%", np.mean(scores), "ACC", note=note)


def bench_robustness() -> Iterator[Figure]:
    data = mvbench.load_dataset("hw")
    clean = _acc(data.views, data.labels)
    noise = np.random.default_rng(0).normal(size=(data.n_samples, 100))
    loss = clean - _acc([*data.views, noise], data.labels)
    yield Figure("Auto on hw, loss from a noise view", loss, "ACC", at_most=0.03)
    loss = clean - min(_acc(without_views(data.views, 0.3, seed), data.labels) for seed in range(3))
    yield Figure("Auto on hw, loss if 30% lack a view, worst of three", loss, "ACC", at_most=0.03)


def bench_number() -> Iterator[Figure]:
    def estimate(views) -> int:
        with warnings.catch_warnings(action="ignore"):
            return Auto().fit(views).n_clusters_

    cases = [(40, 2), (40, 3), (40, 5), (80, 4), (120, 6), (200, 3), (200, 8)]
    right = [estimate([counts(n, c, seed=n + c)[0]]) == c for n, c in cases]
    yield Figure("Planted numbers found in 20,000 counts", sum(right), "sets", at_least=len(cases))
    right = [estimate([counts(n, 1, seed=n)[0]]) == 1 for n in (40, 60, 100, 200)]
    yield Figure("No stable structure found in noise counts", sum(right), "sets", at_least=len(right))
    for name in PUBLISHED:
        data = mvbench.load_dataset(name)
        best, *others = Auto().fit(data.views).evidence_.ranking[:4]
        yield Figure(
            f"Clusters estimated on {name}", best, "", note=f"then {others}; {data.n_clusters} classes"
        )


def _large(n: int):
    return planted(n, dims=(100, 100, 100), c=10, noise=2)


def bench_scaling() -> Iterator[Figure]:
    return growth_to_100_000("auto", _large)


def bench_against_scikit_learn() -> Iterator[Figure]:
    views, _ = _large(20_000)
    peer = SpectralClustering(10, affinity="nearest_neighbors", random_state=0)
    ours = cpu_seconds(lambda: Auto(n_clusters=10).fit(views))
    theirs = cpu_seconds(lambda: peer.fit(np.hstack(views)))
    note = f"{ours:.1f} s and {theirs:.1f} s"
    yield Figure("Auto against SpectralClustering on 20,000", theirs / ours, "x", at_least=2, note=note)


def bench_selection() -> Iterator[Figure]:
    """Read what `make label-free` stored. The first point of a search is the method's default."""
    folder = Path("results/label-free-selection")
    searches = pd.read_csv(folder / "search.csv", encoding="utf-8").groupby(["dataset", "method"])["acc"]
    default, oracle = searches.first().mean(), searches.max().mean()
    chosen = pd.read_csv(folder / "summary.csv", encoding="utf-8")["mean"].mean()
    note = f"mean ACC of {searches.ngroups} cells: default {default:.3f}, label-free {chosen:.3f}, oracle {oracle:.3f}"
    yield Figure(
        "Gap from default to oracle that label-free closes",
        (chosen - default) / (oracle - default),
        "",
        note=note,
    )
