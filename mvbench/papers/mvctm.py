"""The claims of the MVCTM patent (Huang et al., AAAI 2022)."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mvbench.papers.evidence import Check, Claim, Excerpt
from mvbench.report.wording import merit, metric_title, number

_READINGS = {"MVCTM": "as released", "MVCTM (full)": "full support"}
TABLES = [
    ("mvctm-3sources", "3sources"),
    ("mvctm-hw", "hw"),
    ("mvctm-caltech7", "caltech101-7"),
    ("mvctm-caltech20", "caltech101-20"),
]
_METRICS = ["nmi", "acc", "ari", "fscore", "precision", "recall", "purity"]
_RIVALS = ["SC", "Co-train", "Co-reg", "DiMSC", "WMSC", "AWP", "MCGC", "mPAC", "LMSC", "GMC", "CGD"]


def _best(label: str, metrics: list[str], found: Excerpt) -> list[Check]:
    return [found.best(label, _RIVALS, metric, beside=["DGF", "SC-concat"]) for metric in metrics]


def _pure_blocks(found: Excerpt) -> Iterator[Check]:
    share, _ = found.blocks("MVCTM")
    yield Check("MVCTM is nearly pure", share >= 0.9, f"{share:.1%} of the weight lies within classes")


def _flawed_graphs(found: Excerpt) -> Iterator[Check]:
    _, contrast = found.blocks("DiMSC")
    yield Check("DiMSC has no clear blocks", contrast < 3, f"within classes {contrast:.1f} times between")

    run = found.cell("MCGC").runs[0]
    true, clusters = found.results.truths[run.truth].labels, np.asarray(found.results.records[run.key].labels)
    led, classes = (
        {np.bincount(true[clusters == k]).argmax() for k in np.unique(clusters)},
        len(np.unique(true)),
    )
    yield Check(
        "MCGC has the wrong number", len(led) != classes, f"{len(led)} of {classes} classes lead a cluster"
    )

    share, _ = found.blocks("LMSC")
    yield Check("LMSC is noisy", share < 0.5, f"{share:.1%} of the weight lies within classes")


def _stable(found: Excerpt) -> Iterator[Check]:
    search = found.search("MVCTM")
    for metric in ("acc", "nmi", "purity", "fscore", "precision", "recall"):
        scores = np.array([search.score(trial, metric) for trial in search.cell.search])
        if np.isnan(scores).any():
            raise found.missing("MVCTM", "complete grid")
        low, middle, high = map(number, np.percentile(scores, [0, 50, 100]))
        numbers = f"{low} to {high} over {len(scores)} points, median {middle}"
        yield Check(metric_title(metric), merit(np.ptp(scores), metric) <= 0.1, numbers)


CONFIGS = (
    "mvctm-figure7",
    "mvctm-3sources",
    "mvctm-hw",
    "mvctm-figure6",
    "mvctm-caltech7",
    "mvctm-caltech20",
    "mvctm-defaults",
)
DEFAULTS = "mvctm-defaults"
TITLE = "MVCTM (Huang et al., 2022)"
PREFACE = (
    "Comparisons are judged for both readings: relevance kept to each sample's neighbours, as the authors' code "
    'has it, and spread over all samples, as the patent writes it. We take its baseline "GDC" to be CGD. DGF and '
    "SC-concat, which it lacks, are shown and not counted."
)
CLAIMS = [
    *(
        Claim(
            f"a, {reading}",
            "Best in most cells of the four tables.",
            "In more than half of the pairs of dataset and metric, none of the patent's baselines is higher.",
            TABLES,
            partial(_best, label, _METRICS),
            "most",
        )
        for label, reading in _READINGS.items()
    ),
    *(
        Claim(
            f"b, {reading}",
            "Best on 3sources in every metric but NMI.",
            "Per metric, none of the patent's baselines is higher.",
            TABLES[:1],
            partial(_best, label, _METRICS[1:]),
        )
        for label, reading in _READINGS.items()
    ),
    Claim(
        "c1",
        "Its graph on HW is nearly pure and block diagonal.",
        "Off the diagonal of the stored, pooled graph, at least 90% of the weight lies within classes.",
        [("mvctm-figure6", "hw")],
        _pure_blocks,
    ),
    Claim(
        "c2",
        "On HW, DiMSC's graph has no clear blocks, MCGC's the wrong number of them, and LMSC's much noise.",
        "DiMSC's mean weight within classes is under 3 times that between them; some class is the commonest in "
        "none of MCGC's clusters; under half of LMSC's weight lies within classes.",
        [("mvctm-figure6", "hw")],
        _flawed_graphs,
    ),
    Claim(
        "d",
        "It is stable over its grid on 3sources.",
        "Per metric, the best and the worst grid point differ by at most 0.1.",
        [("mvctm-figure7", "3sources")],
        _stable,
    ),
]
