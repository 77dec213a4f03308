import itertools
import re
import shutil

import numpy as np
import pandas as pd
import pytest

from mvbench import methods
from mvbench.data import catalog
from mvbench.experiment.config import yamlfile
from mvbench.experiment.config.load import load_config
from mvbench.machine import bundled
from mvbench.papers import claims, kmpcm, mrawmsc, mvctm, published
from mvbench.papers.evidence import judge
from mvbench.report.figures.affinity import block_structure
from tests.report.made import add_levels, add_search, made

FULL = "MR-AWMSC (81 points)"


def judged(paper, key, **experiments):
    claim = next(claim for claim in paper.CLAIMS if claim.key == key)
    return judge(claim, {name.replace("_", "-"): results for name, results in experiments.items()})


def test_every_claim_finds_its_datasets_and_rows_in_the_bundled_configs():
    claims = [claim for paper in (mrawmsc, mvctm, kmpcm) for claim in paper.CLAIMS]
    experiments = {}
    for name in {name for claim in claims for name, _ in claim.places}:
        config = load_config(name)
        scores = {dataset.name: {row.label: 0.9 for row in config.methods} for dataset in config.datasets}
        experiments[name] = made(scores, runs=1, record={"centers": np.eye(2)})
    for claim in claims:
        judgement = judge(claim, experiments)
        said = " ".join([*judgement.gaps, *(check.numbers for _, check in judgement.checks)])
        assert not re.search("unavailable|no score (on|for)", said), claim.key


def test_both_budgets_are_judged_and_gaps_are_named():
    scores = {"GMC": 0.8, "LRR": None, "ARMSC": 1, "SC-concat": 1, "MR-AWMSC": 0.7, FULL: 0.8}
    experiments = {"table3": made({"msrc-v1": scores}), "table8": made({"caltech101-20": {}})}
    assert judged(mrawmsc, "a, 9 grid points", **experiments).verdict == "fails"
    full = judged(mrawmsc, "a, 81 grid points", **experiments)
    assert (full.verdict, full.passed) == ("holds", 4)
    assert "not counted: ARMSC 1.000, SC-concat 1.000; no score for SSC, LRR" in full.checks[0][1].numbers
    assert {"table4 has not been run", "Caltech101-20 was unavailable"} < set(full.gaps)
    assert judged(mrawmsc, "b1, 81 grid points", **experiments).verdict == "fails"  # a tie is not above
    shown = judged(mrawmsc, "b2", **experiments)
    assert (shown.verdict, len(shown.checks)) == ("cannot be tested", 2)


@pytest.mark.parametrize(("ours", "verdict"), [(0.9, "holds"), (0.75, "partly"), (0.6, "fails")])
def test_the_share_of_checks_gives_the_verdict(ours, verdict):
    results = made({"msrc-v1": {"AW-MSC": 0.8, "SL-MSC": 0.7, "MR-AWMSC": ours}})
    assert judged(mrawmsc, "d1", figure3=results).verdict == verdict


def test_the_order_of_the_ablations_turns_on_the_digits():
    results = made({name: {"AW-MSC": 0.8, "SL-MSC": 0.7} for name in ("msrc-v1", "uci-digit")})
    assert [check.passed for _, check in judged(mrawmsc, "d2", figure3=results).checks] == [True, False]


def test_block_structure():
    W = np.array([[9, 4, 1, 1], [4, 9, 1, 1], [1, 1, 9, 4], [1, 1, 4, 9]])
    assert block_structure(W, np.array([0, 0, 1, 1])) == pytest.approx((2 / 3, 4))


@pytest.mark.parametrize(("between", "verdict"), [(0.01, "holds"), (1, "fails")])
def test_block_diagonal_claims(between, verdict):
    record = {"affinity": np.kron([[1, between], [between, 1]], np.ones((10, 10)))}
    assert judged(mrawmsc, "e", figure2=made({"msrc-v1": {FULL: 0.9}}, record=record)).verdict == verdict
    graphs = made({"hw": dict.fromkeys(["MVCTM", "DiMSC", "MCGC", "LMSC"], 0.9)}, record=record)
    assert judged(mvctm, "c1", mvctm_figure6=graphs).verdict == verdict
    assert judged(mvctm, "c2", mvctm_figure6=graphs).passed == (2 if between == 1 else 0)


@pytest.mark.parametrize(
    ("n", "flags", "verdict"), [(41, [], "holds"), (80, [], "fails"), (41, ["not converged"], "fails")]
)
def test_convergence(n, flags, verdict):
    results = made({"100leaves": {FULL: 0.9}}, record={"curves": {"error": np.ones(n)}, "flags": flags})
    assert judged(mrawmsc, "f", figure4=results).verdict == verdict


@pytest.mark.parametrize(("peak", "verdict"), [((1, 0.01), "holds"), ((0.01, 1), "fails")])
def test_good_regions(peak, verdict):
    results = made({"100leaves": {"MR-AWMSC": 0.9}})
    assert judged(mrawmsc, "g", figure5=results).verdict == "cannot be tested"
    grid = itertools.product((0.01, 1), repeat=2)
    trials = [({"lambda_d": d, "lambda_e": e}, 0.9 if (d, e) == peak else 0.6) for d, e in grid]
    add_search(results, "100leaves", "MR-AWMSC", trials)
    assert judged(mrawmsc, "g", figure5=results).verdict == verdict


def test_noisy_views_are_judged_by_the_loss_and_not_the_score():
    results = made({"msrc-v1": {"AW-MSC": 0.7, "MR-AWMSC": 0.9}})
    add_levels(results, "msrc-v1", "AW-MSC", {1: 0.65, 2: 0.5})
    add_levels(results, "msrc-v1", "MR-AWMSC", {1: 0.8, 2: 0.8})
    assert [check.passed for _, check in judged(mrawmsc, "i", noisy_views=results).checks] == [False, True]


def test_half_of_the_cells_is_not_most():
    tables = {"mvctm_3sources": made({"3sources": {"GMC": 0.7, "MVCTM": 0.8}})}
    assert judged(mvctm, "a, as released", **tables).verdict == "holds"
    tables["mvctm_hw"] = made({"hw": {"GMC": 0.9, "MVCTM": 0.8}})
    assert judged(mvctm, "a, as released", **tables).verdict == "fails"


@pytest.mark.parametrize(("worst", "verdict"), [(0.895, "holds"), (0.6, "fails")])
def test_stability(worst, verdict):
    results = made({"3sources": {"MVCTM": 0.9}})
    add_search(results, "3sources", "MVCTM", [({"alpha": 1}, 0.9), ({"alpha": 2}, worst)])
    assert judged(mvctm, "d", mvctm_figure7=results).verdict == verdict


def test_kmpcm_prefers_small_deviations_and_distinct_centres():
    shifts = {"FCM": 1, "KPCM": 0.2, "KMPCM": 0.1, "KMPCM (λ = 1/n)": 0.3}
    results = made({"square": dict.fromkeys(shifts, 0.9)})
    for label, shift in shifts.items():
        for run in results.cell("square", label).runs:
            results.records[run.key].centers = np.eye(2) + shift
            results.records[run.key].flags = [] if label == "KMPCM" else ["coincident centres"]
    for reading, verdicts in {
        "automatic λ": ["holds"] * 4,
        "λ = 1/n": ["fails", "fails", "partly", "fails"],
    }.items():
        assert [
            judged(kmpcm, f"{key}, {reading}", kmpcm_table1=results).verdict for key in "abcd"
        ] == verdicts


def test_with_nothing_run_no_claim_has_a_verdict():
    lines = claims.files({})["claims.md"].splitlines()
    verdicts = [line.rpartition(": ")[2] for line in lines if line.startswith("### Claim")]
    assert verdicts == ["cannot be tested"] * sum(len(paper.CLAIMS) for paper in (mrawmsc, mvctm, kmpcm))


def test_published_outliers_get_their_cause_or_are_called_unexplained(tmp_path, monkeypatch):
    shutil.copy(bundled("datasets") / "published.csv", tmp_path)
    (tmp_path / "published-notes.yaml").write_text("msrc-v1: {lrr: Tuned harder.}", encoding="utf-8")
    monkeypatch.setattr(published, "bundled", lambda _: tmp_path)
    scores = {"LRR": 0.8, "SSC": 0.7, "ECMSC": 0.79, "GMC": 0.76, "LMSC": None, "Ours": 0.9}
    tables, outliers = published.files({"table3": made({"msrc-v1": scores})})["published.md"].split(
        "## ACC more"
    )
    assert "| ECMSC | 0.790 | 0.781 to 0.795 |  |" in tables
    assert "| GMC | 0.760 | 0.748 | +0.012 |" in tables
    assert "table4 has not been run" in tables
    assert [line for line in outliers.splitlines() if "MSRC" in line] == [
        "| MSRC_v1 | LRR | +0.105 | Tuned harder. |",
        "| MSRC_v1 | SSC | -0.091 | Unexplained: no cause has been established. |",
    ]


def test_published_rows_and_causes_name_known_datasets_and_methods():
    rows = pd.read_csv(bundled("datasets") / "published.csv")
    assert set(rows.dataset) <= set(catalog())
    assert set(rows.method) <= set(methods.names())
    causes = yamlfile.read(bundled("datasets") / "published-notes.yaml") or {}
    assert {(d, m) for d in causes for m in causes[d]} <= set(zip(rows.dataset, rows.method))
