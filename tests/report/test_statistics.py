import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mvbench.report.figures.plots import cliques
from mvbench.report.tables import statistics
from mvbench.report.tables.comparison import Comparison, interval_tables
from tests.report.made import made


def test_ties_share_a_rank_and_failures_come_last():
    merits = pd.DataFrame([[0.9, 0.9, 0.1], [np.nan, -0.2, 0.3]], columns=list("abc"))
    assert statistics.ranks(merits).to_numpy().tolist() == [[1.5, 1.5, 3], [3, 2, 1]]
    assert statistics.pairs(merits).loc[0, ["wins", "ties", "losses"]].tolist() == [0, 1, 1]


def test_friedman_against_the_formula_and_demsars_critical_difference():
    merits = pd.DataFrame(np.random.default_rng(0).random((14, 4)))
    test, mean = statistics.friedman(merits), statistics.ranks(merits).mean()
    assert test.statistic == pytest.approx(12 * 14 / 20 * ((mean**2).sum() - 25))
    assert test.critical_difference == pytest.approx(1.25, abs=0.005)  # his example: 4 methods, 14 datasets
    assert statistics.friedman(merits[:2]) is None
    assert statistics.friedman(merits * 0) is None


@pytest.mark.parametrize("seed", range(5))
def test_signed_ranks_against_scipys_enumeration(seed):
    differences = np.random.default_rng(seed).integers(-2, 5, 7).astype(float)
    expected = stats.wilcoxon(differences, method=stats.PermutationMethod()).pvalue
    assert statistics.signed_rank_p(np.append(differences, np.nan)) == pytest.approx(expected)


def test_holm():
    assert statistics.holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_with_a_focus_holm_corrects_for_its_comparisons_alone():
    scores = {f"d{k}": {"A": 0.6, "Ours": 0.9, "B": 0.7, "C": 0.8} for k in range(7)}
    everyone, focused = (Comparison(made(scores, focus=focus)) for focus in ("", "Ours"))
    assert everyone.pairs.p_holm.tolist() == pytest.approx([6 * 2 / 2**7] * 6)
    assert focused.pairs.p_holm.tolist() == pytest.approx([3 * 2 / 2**7] * 3)
    assert "too few" in " ".join(everyone.rank_table().notes)
    assert "too few" not in " ".join(focused.rank_table().notes)
    assert "the 3 comparisons of Ours alone" in focused.tests()[-1].notes[0]


def test_a_focus_that_loses_is_still_the_method_of_each_pair():
    scores = {name: {"A": 0.9, "Ours": 0.6, "B": 0.7} for name in ("one", "two")}
    assert [row[:3] for row in Comparison(made(scores, focus="Ours")).tests()[-1].rows] == [
        ["Ours", "A", "0–0–2"],
        ["Ours", "B", "0–0–2"],
    ]


@pytest.mark.parametrize("focus", ["", "a"])
@pytest.mark.parametrize("methods", [2, 3, 6])
def test_the_stated_number_of_datasets_is_the_least_that_can_be_significant(methods, focus):
    def smallest_p(n):
        merits = pd.DataFrame(
            np.tile(np.arange(methods, dtype=float), (n, 1)), columns=list("abcdef")[:methods]
        )
        return statistics.pairs(merits, focus).p_holm.min()

    needed = statistics.datasets_needed(methods, has_focus=bool(focus))
    assert smallest_p(needed) < 0.05 <= smallest_p(needed - 1)


@pytest.mark.parametrize("share", [0.5, 0.8])
def test_intervals_cover_the_population_mean_where_the_usual_ones_do_not(share):
    rng, covered, usual = np.random.default_rng(0), [], []
    for _ in range(500):
        subsamples = rng.permuted(np.tile(rng.normal(size=100), (20, 1)), axis=1)[:, : round(100 * share)]
        scores = subsamples.mean(axis=1)
        covered.append(abs(scores.mean()) <= statistics.half_width(scores, share))
        usual.append(abs(scores.mean()) <= 2.09 * scores.std(ddof=1) / np.sqrt(20))
    assert 0.92 <= np.mean(covered) <= 0.98
    assert np.mean(usual) < 0.5


def test_differences_are_paired_by_subsample():
    scores = {"A": [0.7, 0.9, 0.8], "B": [0.6, 0.8, 0.7], "broken": [0.9, None, 0.9]}
    (table,) = interval_tables(made({"one": scores}, runs=3, resample=0.5))
    assert [row[0] for row in table.rows] == ["A", "B"]
    assert table.rows[1][3:] == ["-0.100", "-0.100 to -0.100"]
    assert interval_tables(made({"one": scores}, runs=3)) == []


def test_ranks_leave_out_unranked_rows_and_missing_datasets_and_say_what_they_cannot_show():
    scores = {"one": {"A": 0.6, "B": 0.7, "x": 1}, "two": {"A": None, "B": 0.6, "x": 1}, "gone": {}}
    comparison = Comparison(made(scores, rows={"x": {"ranked": False}}))
    table = comparison.rank_table()
    assert table.rows == [["B", "1.00", "1.00", "2–0–0"], ["A", "2.00", "2.00", "0–0–2"]]
    seeds, friedman, _ = comparison.tests()
    text = " ".join([*table.notes, seeds.text, friedman.text])
    for phrase in (
        "lack of scores: gone",
        "too few datasets",
        "not independent evidence",
        "No Friedman test",
    ):
        assert phrase in text


def test_cliques_are_the_longest_runs_within_the_critical_difference():
    assert cliques(np.array([1, 1.5, 2.2, 2.4, 5]), 1.3) == [(0, 2), (1, 3)]
