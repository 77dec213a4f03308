"""The claims of Lin, Qi, Chen and Fan (2018) about KMPCM."""

from collections.abc import Iterator
from functools import partial

from mvbench.papers.evidence import Check, Claim, Excerpt
from mvbench.report.wording import number

_READINGS = {"KMPCM": "automatic λ", "KMPCM (λ = 1/n)": "λ = 1/n"}
_SQUARE = [("kmpcm-table1", "square")]
_GAUSSIANS = [("kmpcm-table2", "gauss-2"), ("kmpcm-table3", "gauss-3")]
_UCI = [("kmpcm-table4", name) for name in ("iris", "wine", "wdbc", "seeds", "glass", "ionosphere")]
_RIVALS = ["FCM", "PCM", "KFCM", "KFCM (narrow)", "KPCM"]


def _metrics(found: Excerpt) -> list[str]:
    return ["deviation"] if found.dataset == "square" else ["nmi", "ri"]


def _improves(label: str, found: Excerpt) -> list[Check]:
    return [found.compare(label, "KPCM", metric) for metric in _metrics(found)]


def _centers_apart(label: str, found: Excerpt) -> Iterator[Check]:
    ours, plain = ([("coincident centres" in r.flags) for r in found.records(row)] for row in (label, "KPCM"))
    if any(ours) or any(plain):
        numbers = f"{label} in {sum(ours)} of {len(ours)} runs, KPCM in {sum(plain)} of {len(plain)}"
        yield Check("coincident centres", not any(ours), numbers)


def _robust(label: str, found: Excerpt) -> Iterator[Check]:
    ours = found.mean(label, "deviation")
    for rival, factor in {"FCM": 0.5, "KPCM": 1.1}.items():
        theirs = found.mean(rival, "deviation")
        numbers = f"{label} {number(ours)}, {rival} {number(theirs)}"
        yield Check(f"deviation against {rival}", ours <= factor * theirs, numbers)


def _best(label: str, found: Excerpt) -> list[Check]:
    return [found.best(label, _RIVALS, metric) for metric in _metrics(found)]


_NO_RIVAL_BETTER = "Per dataset and metric, none of FCM, PCM, KFCM at either width and KPCM is better."
_CLAIMS = {
    "a": (
        "It improves on KPCM.",
        "Per dataset and metric, its mean is better than KPCM's.",
        _SQUARE + _GAUSSIANS + _UCI,
        _improves,
    ),
    "b": (
        "Its penalty prevents coincident centres.",
        "On each dataset where either it or KPCM has them in some run, it has them in none.",
        _SQUARE + _GAUSSIANS + _UCI,
        _centers_apart,
    ),
    "c": (
        "It stays robust to noise and outliers.",
        "Its centre deviation on Square is at most half of FCM's, and at most 1.1 times KPCM's.",
        _SQUARE,
        _robust,
    ),
    "d": ("It has the smallest centre deviation on Square.", _NO_RIVAL_BETTER, _SQUARE, _best),
    "e": ("It is best on overlapping clusters.", _NO_RIVAL_BETTER, _GAUSSIANS, _best),
    "f": ("It is best on UCI data.", _NO_RIVAL_BETTER, _UCI, _best),
}

CONFIGS = ("kmpcm-table1", "kmpcm-table2", "kmpcm-table3", "kmpcm-table4")
TABLES: list[tuple[str, str]] = []
DEFAULTS = ""
TITLE = "KMPCM (Lin, Qi, Chen and Fan, 2018)"
PREFACE = (
    "The generated sets are stand-ins built from the paper's description, and the six UCI sets are our choice. "
    "Each claim is judged twice: at the paper's λ = 1/n, and at our default penalty, which starts at n(c − 1)/2c and "
    "is halved until FCM's clusters survive. Its constants were chosen with these sets' labels in view, which "
    "favours the claims."
)
CLAIMS = [
    Claim(f"{key}, {reading}", statement, rule, places, partial(checks, label))
    for key, (statement, rule, places, checks) in _CLAIMS.items()
    for label, reading in _READINGS.items()
]
