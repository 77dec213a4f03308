"""The scores, against scikit-learn and against brute force."""

import itertools

import numpy as np
import pytest
from sklearn import metrics

from mvbench.errors import InputError
from mvbench.metrics import METRICS, center_deviation, match_clusters, score

GROUPS = [(3, 3), (2, 5), (5, 2), (4, 1), (1, 4), (1, 1)]


def labelings(classes, clusters, n=60):
    rng = np.random.default_rng([classes, clusters])
    true = rng.integers(classes, size=n)
    return true, np.where(rng.random(n) < 0.5, true % clusters, rng.integers(clusters, size=n))


@pytest.mark.parametrize("mean", ["arithmetic", "max", "geometric"])
@pytest.mark.parametrize("groups", GROUPS)
def test_agrees_with_scikit_learn(groups, mean):
    true, found = labelings(*groups)
    scores = score(true, found, nmi=mean)
    assert scores["nmi"] == pytest.approx(
        metrics.normalized_mutual_info_score(true, found, average_method=mean)
    )
    assert scores["ari"] == pytest.approx(metrics.adjusted_rand_score(true, found))
    assert scores["ri"] == pytest.approx(metrics.rand_score(true, found))


@pytest.mark.parametrize("groups", GROUPS)
def test_agrees_with_brute_force(groups):
    true, found = labelings(*groups)
    i, j = np.triu_indices(len(true), 1)
    same_class, same_cluster = true[i] == true[j], found[i] == found[j]
    precision, recall = same_class[same_cluster].mean(), same_cluster[same_class].mean()
    renamings = itertools.permutations(range(max(groups)))
    expected = {
        "precision": precision,
        "recall": recall,
        "fscore": 2 / (1 / precision + 1 / recall),
        "ri": np.mean(same_class == same_cluster),
        "acc": max(np.mean(np.array(names)[found] == true) for names in renamings),
        "purity": sum(np.bincount(true[found == k]).max() for k in set(found)) / len(true),
    }
    scores = score(true, found)
    assert {name: scores[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("true", [[0], [0, 1, 2], [0, 0, 0], [0, 0, 1, 2, 2, 2, 1]])
def test_the_same_partition_scores_exactly_one(true):
    assert score(true, [5 - label for label in true]) == {
        name: 1.0 for name, metric in METRICS.items() if not metric.needs_centers
    }


def test_pair_counts_do_not_overflow():
    true, found = labelings(2, 2, n=300_000)
    assert score(true, found)["ari"] == pytest.approx(metrics.adjusted_rand_score(true, found))


@pytest.mark.parametrize(
    "names", [np.array(["x", "y", "z"]), np.array([-1.5, 0, 1e9]), np.array(["x", 1, 2.5], dtype=object)]
)
def test_labels_may_be_of_any_type(names):
    true, found = labelings(3, 3)
    assert score(names[true], names[found][:, None]) == pytest.approx(score(true, found))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 1], [0, 1, 1]), "2 true labels but 3"),
        (([], []), "one label per sample"),
        ((np.eye(2), [0, 1]), r"shape \(2, 2\)"),
        (([0, np.nan], [0, 1]), "true labels are missing"),
        (([0, 1], ["a", None]), "found labels are missing"),
        (([0, 1], [0, 1], "geometrical"), "did you mean 'geometric'"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    with pytest.raises(InputError, match=message):
        score(*arguments)


@pytest.mark.parametrize("names", [np.arange(5) * 3, np.array(list("abcde"))])
@pytest.mark.parametrize("groups", GROUPS)
def test_matching_keeps_the_partition_and_attains_the_accuracy(groups, names):
    true, found = labelings(*groups)
    renamed = match_clusters(names[true], found)
    assert score(found, renamed)["ari"] == 1
    assert np.mean(renamed == names[true]) == score(true, found)["acc"]


def test_center_deviation_takes_the_best_matching():
    true, found = np.random.default_rng(0).normal(size=(2, 4, 3))
    orders = itertools.permutations(range(4))
    best = min(np.linalg.norm(true - found[list(order)], axis=1).mean() for order in orders)
    assert center_deviation(true, found) == pytest.approx(best)


@pytest.mark.parametrize(("found", "message"), [([[0, 0, 0]], "same features"), ([[0, np.nan]], "NaN")])
def test_bad_centers_are_explained(found, message):
    with pytest.raises(InputError, match=message):
        center_deviation([[0, 0]], found)
