"""How a claim is judged: it is split into checks on stored runs, and their results give the verdict."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from mvbench.data import entry
from mvbench.errors import fold
from mvbench.experiment.results.outline import Cell
from mvbench.experiment.results.records import Record
from mvbench.experiment.results.results import Results
from mvbench.report.figures.affinity import block_structure, stored_affinity
from mvbench.report.tables.search import Search
from mvbench.report.wording import listed, merit, metric_title, number

Experiments = Mapping[str, Results]


class Missing(Exception):
    """What a check needs has not been computed. The message says what."""


@dataclass(frozen=True)
class Check:
    what: str
    passed: bool
    numbers: str


@dataclass(frozen=True)
class Excerpt:
    """One dataset of one experiment. Rows are named by their labels, whatever the letter case."""

    results: Results
    dataset: str

    @classmethod
    def find(cls, experiments: Experiments, config: str, dataset: str) -> "Excerpt":
        if config not in experiments:
            raise Missing(f"{config} has not been run")
        found = {info.name: info for info in experiments[config].outline.datasets}
        if dataset not in found or found[dataset].unavailable:
            raise Missing(f"{entry(dataset).title} was unavailable")
        if found[dataset].postponed:
            raise Missing(f"{entry(dataset).title} has not been run yet")
        return cls(experiments[config], dataset)

    def scored(self) -> dict[str, Cell]:
        cells = [cell for cell in self.results.outline.cells if cell.dataset == self.dataset]
        return {fold(cell.label): cell for cell in cells if self.results.status(cell) == "ok"}

    def missing(self, label: str, what: str) -> Missing:
        return Missing(f"{label} has no {what} on {entry(self.dataset).title}")

    def cell(self, label: str) -> Cell:
        if (cell := self.scored().get(fold(label))) is None:
            raise self.missing(label, "score")
        return cell

    def records(self, label: str) -> list[Record]:
        return [self.results.records[run.key] for run in self.cell(label).runs]

    def scores(self, label: str, metric: str) -> np.ndarray:
        found = [self.results.scores(run) for run in self.cell(label).runs]
        if any(metric not in scores for scores in found):
            raise self.missing(label, metric)
        return np.array([scores[metric] for scores in found])

    def mean(self, label: str, metric: str) -> float:
        return float(self.scores(label, metric).mean())

    def search(self, label: str) -> Search:
        if not (search := Search(self.results, self.cell(label))).axes:
            raise self.missing(label, "stored search")
        return search

    def blocks(self, label: str) -> tuple[float, float]:
        """Return `block_structure` of a row's affinity."""
        if (found := stored_affinity(self.results, self.cell(label))) is None:
            raise self.missing(label, "stored affinity")
        return block_structure(*found)

    def compare(self, label: str, rival: str, metric: str, *, or_equal: bool = False) -> Check:
        """Check that one row's mean is better than another's."""
        ours, theirs = self.scores(label, metric), self.scores(rival, metric)
        lead = merit(ours.mean(), metric) - merit(theirs.mean(), metric)
        numbers = f"{label} {number(ours.mean())}, {rival} {number(theirs.mean())}"
        if entry(self.dataset).generated and len(ours) == len(theirs) > 1:
            error = np.std(ours - theirs, ddof=1) / np.sqrt(len(ours))
            numbers += f" (standard error of the difference over draws {number(error)})"
        return Check(metric_title(metric), lead > 0 or (or_equal and lead == 0), numbers)

    def best(self, label: str, rivals: Sequence[str], metric: str, beside: Sequence[str] = ()) -> Check:
        """Check that no rival is better. The rows ``beside`` are shown, and do not count."""
        scored = self.scored()
        if not (present := [rival for rival in rivals if fold(rival) in scored]):
            raise self.missing(f"every rival of {label}", "score")
        strongest = max(present, key=lambda rival: merit(self.mean(rival, metric), metric))
        check = self.compare(label, strongest, metric, or_equal=True)
        parts = [check.numbers]
        if shown := [
            f"{other} {number(self.mean(other, metric))}" for other in beside if fold(other) in scored
        ]:
            parts.append(f"not counted: {', '.join(shown)}")
        if absent := [rival for rival in rivals if rival not in present]:
            parts.append(f"no score for {listed(absent)}")
        return Check(check.what, check.passed, "; ".join(parts))


@dataclass(frozen=True)
class Claim:
    key: str
    statement: str
    rule: str
    places: Iterable[tuple[str, str]]
    """The config and the dataset of each piece of evidence."""
    checks: Callable[[Excerpt], Iterable[Check]]
    needs: Literal["all", "most", "untestable"] = "all"


@dataclass
class Judgement:
    claim: Claim
    checks: list[tuple[str, Check]] = field(default_factory=list)
    """Each with its dataset's title."""
    gaps: list[str] = field(default_factory=list)

    @property
    def passed(self) -> int:
        return sum(bool(check.passed) for _, check in self.checks)

    @property
    def verdict(self) -> str:
        if self.claim.needs == "untestable" or not self.checks:
            return "cannot be tested"
        share = self.passed / len(self.checks)
        if self.claim.needs == "most":
            return "holds" if share > 0.5 else "fails"
        return "holds" if share == 1 else "partly" if share >= 0.5 else "fails"


def judge(claim: Claim, experiments: Experiments) -> Judgement:
    """Run a claim's checks. A dataset that lacks something is left out whole, and named."""
    judgement = Judgement(claim)
    for config, dataset in claim.places:
        try:
            checks = list(claim.checks(Excerpt.find(experiments, config, dataset)))
        except Missing as gap:
            judgement.gaps.append(str(gap))
        else:
            judgement.checks += [(entry(dataset).title, check) for check in checks]
    return judgement
