"""The claims of Lin and Chen (2022) about MR-AWMSC."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mvbench.papers.evidence import Check, Claim, Excerpt
from mvbench.report.wording import merit, number, setting, settings
from mvbench.text import counted

_FAIR, _FULL = "MR-AWMSC", "MR-AWMSC (81 points)"
_READINGS = {_FAIR: "9 grid points", _FULL: "81 grid points"}
_DATASETS = ["msrc-v1", "100leaves", "movies617", "bbcsport-weighted", "uci-digit", "caltech101-20"]
_TABLES = [(f"table{k}", dataset) for k, dataset in enumerate(_DATASETS, 3)]
_METRICS = ["acc", "nmi", "ari", "fscore"]
_RIVALS = ["SSC", "LRR", "ECMSC", "DiMSC", "LMSC", "CSMSC", "FCMSC", "GMC", "NKSS", "MVC-LFA"]
_SMALL, _LARGE = (0.001, 0.01), (0.2, 1)
_REGIONS: dict[str, dict[str, tuple[float, float]]] = {
    "msrc-v1": {"lambda_d": _SMALL, "lambda_e": _SMALL},
    "100leaves": {"lambda_d": (0.4, 1), "lambda_e": _SMALL},
    "movies617": {"lambda_d": (0.4, 1), "lambda_e": _SMALL},
    "bbcsport-weighted": {"lambda_d": _LARGE, "lambda_e": _LARGE},
    "uci-digit": {"lambda_d": _SMALL, "lambda_e": _SMALL},
    "caltech101-20": {"lambda_d": _LARGE, "lambda_e": _LARGE},
}
_REBUILT = "Our ARMSC is rebuilt from MR-AWMSC's model, so these numbers are shown and decide nothing."


def _highest(label: str, found: Excerpt) -> Iterator[Check]:
    for metric in _METRICS:
        if (found.dataset, metric) != ("caltech101-20", "nmi"):
            yield found.best(label, _RIVALS, metric, beside=["ARMSC", "SC-concat"])


def _above_gmc(label: str, found: Excerpt) -> list[Check]:
    return [found.compare(label, "GMC", metric) for metric in _METRICS]


def _above_armsc(found: Excerpt) -> list[Check]:
    return [found.compare(label, "ARMSC", "acc") for label in _READINGS]


def _single_views_win(found: Excerpt) -> list[Check]:
    return [found.compare(a, b, "acc") for a in ("SSC", "LRR") for b in ("ECMSC", "DiMSC", "FCMSC")]


def _beats_ablations(found: Excerpt) -> list[Check]:
    return [found.compare(_FAIR, ablation, "acc") for ablation in ("AW-MSC", "SL-MSC")]


def _order_of_ablations(found: Excerpt) -> list[Check]:
    if found.dataset == "uci-digit":
        return [found.compare("SL-MSC", "AW-MSC", "acc", or_equal=True)]
    return [found.compare("AW-MSC", "SL-MSC", "acc")]


def _block_diagonal(found: Excerpt) -> Iterator[Check]:
    share, contrast = found.blocks(_FULL)
    yield Check(
        "visible blocks", contrast >= 3, f"weights within classes are {contrast:.1f} times those between"
    )
    yield Check("weight in blocks", share >= 0.5, f"{share:.1%} of the weight lies within classes")


def _converges(found: Excerpt) -> Iterator[Check]:
    record = found.records(_FULL)[0]
    if not record.curves:
        raise found.missing(_FULL, "iteration history")
    n, met = max(map(len, record.curves.values())), "not converged" not in record.flags
    yield Check("iterations", met and 30 <= n <= 60, f"{'converged' if met else 'not converged'} after {n}")


def _good_region(found: Excerpt) -> Iterator[Check]:
    search, region = found.search(_FAIR), _REGIONS[found.dataset]
    trials = search.cell.search
    scores = np.array([search.score(trial, "acc") for trial in trials])
    inside = np.array([all(a <= t.point.get(k, np.nan) <= b for k, (a, b) in region.items()) for t in trials])
    if np.isnan(scores).any() or inside.all() or not inside.any():
        raise found.missing(_FAIR, "complete grid")
    where = ", ".join(f"{name} {a:g} to {b:g}" for name, (a, b) in region.items())
    here, there, best = scores[inside], scores[~inside], settings(trials[scores.argmax()].point)
    yield Check(
        "mean ACC",
        merit(here.mean(), "acc") > merit(there.mean(), "acc"),
        f"{number(here.mean())} inside ({where}), {number(there.mean())} outside",
    )
    yield Check(
        "best ACC",
        merit(scores.max() - here.max(), "acc") <= 0.01,
        f"{number(here.max())} inside, {number(scores.max())} over the grid ({best})",
    )


def _crowded_weights(found: Excerpt) -> Iterator[Check]:
    if (weights := found.records("ARMSC")[0].view_weights) is None:
        raise found.missing("ARMSC", "view weights")
    largest = weights.max() / weights.sum()
    yield Check("largest weight", largest >= 0.9, f"{number(largest)} among {counted(len(weights), 'view')}")


def _losses(found: Excerpt, label: str) -> dict[float, float]:
    """Return the ACC lost at each number of noise views."""
    steps = [step for step in found.cell(label).perturbed if step.kind == "noise_views"]
    scores = {
        s.level: np.mean([found.results.scores(run).get("acc", np.nan) for run in s.runs]) for s in steps
    }
    if not scores or np.isnan(list(scores.values())).any():
        raise found.missing(label, "score with noise views")
    return {level: found.mean(label, "acc") - float(score) for level, score in scores.items()}


def _noisy_views(found: Excerpt) -> Iterator[Check]:
    ours, equal = _losses(found, _FAIR), _losses(found, "AW-MSC")
    for level in ours:
        numbers = f"ACC lost: {_FAIR} {number(ours[level])}, AW-MSC {number(equal[level])}"
        yield Check(
            f"{setting(level)} added", merit(ours[level], "acc") < merit(equal[level], "acc"), numbers
        )


CONFIGS = (
    "table2",
    "table3",
    "noisy-views",
    "table6",
    "figure2",
    "table5",
    "table4",
    "table7",
    "figure4",
    "table8",
    "comparison",
    "figure3",
    "defaults",
    "figure5",
)
"""Cheapest first, given the runs of those before them."""
TABLES = [table for table in _TABLES if table[1] != "uci-digit"]
DEFAULTS = "defaults"
TITLE = "MR-AWMSC (Lin and Chen, 2022)"
PREFACE = (
    "The method is rebuilt from the paper's prose, so a failure may be the reconstruction's. The baselines search "
    "at most 9 grid points. Comparisons with them are judged twice: with the same 9 for MR-AWMSC, and with the "
    "paper's own 81."
)
CLAIMS = [
    *(
        Claim(
            f"a, {reading}",
            "Highest ACC, ARI and F-score on all six datasets, and highest NMI on all but Caltech101-20.",
            "Per dataset and metric, none of the paper's baselines is higher. ARMSC, which we rebuilt from this "
            "model, and SC-concat, which the paper lacks, are shown and not counted.",
            _TABLES,
            partial(_highest, label),
        )
        for label, reading in _READINGS.items()
    ),
    *(
        Claim(
            f"b1, {reading}",
            "Above GMC on every metric.",
            "Per dataset and metric, its mean is higher than GMC's.",
            _TABLES,
            partial(_above_gmc, label),
        )
        for label, reading in _READINGS.items()
    ),
    Claim("b2", "Above ARMSC in ACC.", _REBUILT, _TABLES, _above_armsc, "untestable"),
    Claim(
        "c",
        "SSC and LRR on one view beat ECMSC, DiMSC and FCMSC on MSRC_v1 and Caltech101-20.",
        "Per dataset and pair, the single-view method has the higher ACC.",
        [_TABLES[0], _TABLES[-1]],
        _single_views_win,
    ),
    Claim(
        "d1",
        "Its view weights beat equal weights (AW-MSC) and weights from the error (SL-MSC) everywhere.",
        "Per dataset and ablation, its ACC is higher. All three use the grid point that was best for MR-AWMSC, "
        "which favours the claim.",
        [("figure3", dataset) for dataset in _DATASETS],
        _beats_ablations,
    ),
    Claim(
        "d2",
        "SL-MSC is below AW-MSC, except on UCI-digit.",
        "SL-MSC has the lower ACC on each dataset but UCI-digit, where it does not.",
        [("figure3", dataset) for dataset in _DATASETS],
        _order_of_ablations,
    ),
    Claim(
        "e",
        "The learned affinity is block diagonal.",
        "Off the diagonal of the stored, pooled affinity, the mean weight within classes is at least 3 times that "
        "between them, and at least half of the weight lies within classes.",
        [("figure2", "msrc-v1"), ("figure2", "bbcsport-weighted")],
        _block_diagonal,
    ),
    Claim(
        "f",
        "It converges after about 45 iterations.",
        "The stopping rule is met after 30 to 60. The paper leaves the penalty's growth open and we chose it with "
        "this figure in view, so agreement is weak evidence.",
        [("figure4", "100leaves"), ("figure4", "uci-digit")],
        _converges,
    ),
    Claim(
        "g",
        "Each dataset has a stated region of good parameters.",
        "The mean ACC in the region is above that outside, and its best ACC is within 0.01 of the grid's best.",
        [("figure5", dataset) for dataset in _DATASETS],
        _good_region,
    ),
    Claim(
        "h",
        "ARMSC's weights crowd onto one view.",
        f"One view has at least 0.9 of the weight. {_REBUILT}",
        _TABLES,
        _crowded_weights,
        "untestable",
    ),
    Claim(
        "i",
        "Its weights lessen the harm of a noisy view.",
        "For each number of added views of pure noise, it loses less ACC than AW-MSC, which differs only in "
        "having equal weights.",
        [("noisy-views", "msrc-v1"), ("noisy-views", "bbcsport-weighted")],
        _noisy_views,
    ),
]
