"""Scores of a clustering against known classes, all from one contingency table."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from mvbench.arrays import Array
from mvbench.errors import InputError, unknown

NMIDivisor = Literal["arithmetic", "max", "geometric"]


class Counts:
    """The contingency table of classes (rows) and clusters (columns), with the counts of pairs that follow."""

    def __init__(self, true: ArrayLike, found: ArrayLike, nmi: NMIDivisor) -> None:
        self.table, self.nmi = _contingency(true, found)[0], nmi
        self.class_sizes, self.cluster_sizes = self.table.sum(axis=1), self.table.sum(axis=0)
        self.cells = self.table[self.table > 0]
        self.n = int(self.cells.sum())
        # Python integers, as products of pair counts overflow 64 bits from about 100,000 samples.
        self.pairs = self.n * (self.n - 1) // 2
        self.same_class, self.same_cluster, self.both = (
            int(sizes @ (sizes - 1)) // 2 for sizes in (self.class_sizes, self.cluster_sizes, self.cells)
        )
        self.either = self.same_class + self.same_cluster


@dataclass(frozen=True)
class Metric:
    """A score, and what tables need to know of it."""

    title: str
    compute: Callable[..., float]
    """Takes `Counts`, or else the true and the found centres."""
    bounds: tuple[float, float] = (0, 1)
    higher_is_better: bool = True
    needs_centers: bool = False
    note: str = ""
    """A sentence for the caption of a table that shows it."""


def score(true: ArrayLike, found: ArrayLike, nmi: NMIDivisor = "arithmetic") -> dict[str, float]:
    """Score a clustering against known classes.

    Parameters
    ----------
    true, found : array-like of shape (n_samples,)
        Labels of any type. The numbers of classes and clusters may differ.
    nmi : {"arithmetic", "max", "geometric"}
        The mean of the two entropies that divides the mutual information.

    Returns
    -------
    dict
        ``acc``, the share of samples that are right under the best one-to-one matching of clusters to classes;
        ``nmi``; ``purity``; and ``ari``, ``fscore``, ``precision``, ``recall`` and ``ri``, which count pairs.

    Examples
    --------
    >>> score(["a", "a", "b", "b"], [1, 1, 1, 0])["acc"]
    0.75
    """
    counts = Counts(true, found, nmi)
    return {name: metric.compute(counts) for name, metric in METRICS.items() if not metric.needs_centers}


def score_centers(true: ArrayLike, found: ArrayLike) -> dict[str, float]:
    """Return the metrics that compare centres, given as rows."""
    return {name: metric.compute(true, found) for name, metric in METRICS.items() if metric.needs_centers}


def match_clusters(true: ArrayLike, found: ArrayLike) -> Array:
    """Return ``found`` with each cluster renamed to its class under the best one-to-one matching.

    Surplus clusters are numbered on from the largest class. Where the classes are not integers, they are
    called "unmatched 1", "unmatched 2" and so on.

    >>> match_clusters([0, 0, 1, 1, 1], [7, 7, 3, 3, 5]).tolist()
    [0, 0, 1, 1, 2]
    """
    table, classes, clusters = _contingency(true, found)
    rows, columns = _assignment(-table)
    surplus = np.arange(1, table.shape[1] - len(rows) + 1)
    if np.issubdtype(classes.dtype, np.integer):
        classes = np.append(classes, classes.max() + surplus)
    elif len(surplus):
        classes = np.array([*classes.tolist(), *(f"unmatched {k}" for k in surplus)], dtype=object)
    partner = np.full(table.shape[1], -1)
    partner[columns] = rows
    partner[partner < 0] = table.shape[0] - 1 + surplus
    return classes[partner[clusters]]


def center_deviation(true_centers: ArrayLike, found_centers: ArrayLike) -> float:
    """Return the mean Euclidean distance between true and found centres under the best one-to-one matching.

    Centres are rows. If their numbers differ, the surplus ones are left out.

    >>> center_deviation([[0, 0], [8, 0]], [[8, 1], [0, 2]])
    1.5
    """
    true, found = np.asarray(true_centers, dtype=float), np.asarray(found_centers, dtype=float)
    if true.ndim != 2 or true.shape[1:] != found.shape[1:] or not (true.size and found.size):
        raise InputError(
            f"the true centres have shape {true.shape} and the found ones {found.shape}; "
            "give both as one row per centre, with the same features"
        )
    distances = np.linalg.norm(true[:, None] - found, axis=2)
    if not np.isfinite(distances).all():
        raise InputError("the centres hold NaN or infinity; give finite coordinates")
    return float(distances[_assignment(distances)].mean())


def _assignment(costs: Array) -> tuple[Array, Array]:
    from scipy.optimize import linear_sum_assignment  # slow to import, and configs need only METRICS

    return linear_sum_assignment(costs)


def _share(part: int, whole: int) -> float:
    """Where there is no pair to get wrong, none was."""
    return part / whole if whole else 1.0


def _entropy(counts: Array) -> float:
    shares = counts / counts.sum()
    return float(-shares @ np.log(shares))


def _ari(counts: Counts) -> float:
    chance = counts.same_class * counts.same_cluster
    return _share(2 * (counts.both * counts.pairs - chance), counts.either * counts.pairs - 2 * chance)


def _nmi(counts: Counts) -> float:
    class_sizes, cluster_sizes, cells, mean = (
        counts.class_sizes,
        counts.cluster_sizes,
        counts.cells,
        counts.nmi,
    )
    a, b = _entropy(class_sizes), _entropy(cluster_sizes)
    divisors = {"arithmetic": (a + b) / 2, "max": max(a, b), "geometric": math.sqrt(a * b)}
    if mean not in divisors:
        raise InputError(unknown("NMI divisor", mean, divisors))
    if len(cells) == len(class_sizes) == len(cluster_sizes):  # the same partition
        return 1.0
    return max(a + b - _entropy(cells), 0.0) / divisors[mean] if a and b else 0.0


def _contingency(true: ArrayLike, found: ArrayLike) -> tuple[Array, Array, Array]:
    """Return the counts by class (rows) and cluster (columns), the classes, and each sample's column."""
    (classes, rows), (clusters, columns) = _encode(true, "true"), _encode(found, "found")
    if len(rows) != len(columns):
        raise InputError(f"there are {len(rows)} true labels but {len(columns)} found; give one per sample")
    counts = np.bincount(rows * len(clusters) + columns, minlength=len(classes) * len(clusters))
    return counts.reshape(len(classes), len(clusters)), classes, columns


def _encode(labels: ArrayLike, which: str) -> tuple[Array, Array]:
    """Return the distinct labels, and each sample's position among them."""
    labels = np.asarray(labels)
    if labels.ndim == 2 and 1 in labels.shape:  # as MATLAB stores vectors
        labels = labels.ravel()
    if labels.ndim != 1 or not labels.size:
        raise InputError(f"the {which} labels have shape {labels.shape}; give one label per sample")
    if labels.dtype == object:  # may be of several types, which cannot be sorted
        import pandas as pd

        codes, distinct = pd.factorize(labels)
        missing = (codes < 0).any()
    else:
        distinct, codes = np.unique(labels, return_inverse=True)
        missing = (distinct != distinct).any()
    if missing:
        raise InputError(f"some {which} labels are missing (NaN or None); score only the labelled samples")
    return distinct, codes


METRICS = {
    "acc": Metric("ACC", lambda c: int(c.table[_assignment(-c.table)].sum()) / c.n),
    "nmi": Metric("NMI", _nmi),
    "ari": Metric("ARI", _ari, bounds=(-0.5, 1)),
    "fscore": Metric("F-score", lambda c: _share(2 * c.both, c.either)),
    "precision": Metric("Precision", lambda c: _share(c.both, c.same_cluster)),
    "recall": Metric("Recall", lambda c: _share(c.both, c.same_class)),
    "purity": Metric("Purity", lambda c: int(c.table.max(axis=0).sum()) / c.n),
    "ri": Metric("RI", lambda c: _share(c.pairs - c.either + 2 * c.both, c.pairs)),
    "deviation": Metric(
        "Centre deviation",
        center_deviation,
        bounds=(0, math.inf),
        higher_is_better=False,
        needs_centers=True,
        note="Centre deviation is the mean distance between found and true centres; lower is better.",
    ),
}
"""Every metric, by the name that configs use. To add one, add it here."""
