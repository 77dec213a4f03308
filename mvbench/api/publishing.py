"""Placing an experiment's results and writing its folder."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from mvbench import report
from mvbench.api.console import Console
from mvbench.api.folders import choosing, index, ledger, writing
from mvbench.api.folders.choosing import Purpose
from mvbench.api.folders.ledger import Ledger
from mvbench.experiment.plan import tuned
from mvbench.experiment.results.results import Results
from mvbench.experiment.results.store import Store
from mvbench.papers import notes
from mvbench.text import plain

UNAVAILABLE, FAILED = 3, 4
PARTIAL = "partial"
"""The folder, inside an experiment's own, for a table that must not replace a fuller one."""
ALWAYS_WRITTEN = ("summary.csv", "runs.csv", "table.md", "table.tex", "manifest.json", "report.html")


@dataclass
class Outcome:
    results: Results
    folder: Path
    is_partial: bool = False
    is_held_back: bool = False
    """Its folder has scores on a dataset that is postponed, so nothing is written until that has run again."""

    @property
    def root(self) -> Path:
        is_nested = self.is_partial and not self.is_held_back
        return self.folder.parent.parent if is_nested else self.folder.parent

    @property
    def unavailable(self) -> list[str]:
        return [info.name for info in self.results.outline.datasets if info.unavailable]

    @property
    def postponed(self) -> list[str]:
        return [info.name for info in self.results.outline.datasets if info.postponed]

    @property
    def status(self) -> int:
        """The exit status."""
        statuses = {failure.status for failure in self.results.failures}
        return FAILED if statuses - {"not run"} else UNAVAILABLE if statuses or self.unavailable else 0


def place(results: Results, root: Path, purpose: Purpose) -> Outcome:
    """Give an experiment its folder. A table with scores is never replaced by one that could not run."""
    folder = choosing.claim(root, purpose)
    results.outline.name, results.outline.work = folder.name, choosing.work_of(folder, purpose)
    notes.add(results.outline, purpose.work)
    outcome, earlier = Outcome(results, folder), ledger.read(folder)
    nothing_ran = len(results.summary) > 0 and not _scored(results)
    if earlier and set(earlier.datasets) & set(outcome.postponed):
        return Outcome(results, folder, is_partial=True, is_held_back=True)
    if earlier and (set(earlier.datasets) & set(outcome.unavailable) or (nothing_ran and earlier.datasets)):
        return Outcome(results, folder / PARTIAL, is_partial=True)
    return outcome


def _scored(results: Results) -> list[str]:
    return results.summary.dropna(subset="mean")["dataset"].unique().tolist()


def remember(outcome: Outcome, root: Path) -> None:
    """Note in the store which runs an experiment's folder shows, for ``mvbench report``."""
    if not outcome.is_partial:
        with Store(root) as store:
            store.save_results(outcome.results)


def publish(
    outcome: Outcome,
    console: Console,
    inputs: Collection[Path] = (),
    tuned_files: Collection[str] = (),
) -> None:
    """Name the failures, and write the table with its figures and page, and the index."""
    results, folder, outline = outcome.results, outcome.folder, outcome.results.outline
    for failure in results.failures:
        console.notify(
            plain(f"{failure.status}: {failure.cell.label} on {failure.cell.dataset}: {failure.summary}")
        )
    if outcome.is_held_back:
        console.notify(f"kept the scores in {folder} until the searches are done")
        return
    files = report.table_files(results) | report.page_files(results, console.notify)
    # A config may name its own tuned.yaml. That file then loses none of its winners.
    own = folder / "tuned.yaml"
    is_read = own.is_file() and any(Path(file).is_file() and own.samefile(file) for file in tuned_files)
    if winners := tuned.text(outline, tuned.read(own) if is_read else []):
        files["tuned.yaml"] = winners
    about = Ledger(
        kind="experiment", work=outline.work, title=report.title_of(results), datasets=_scored(results)
    )
    writing.write(folder, about, files, console.notify, inputs=inputs)
    if outcome.is_partial:
        console.notify(f"kept the scores in {folder.parent}, which this run could not all compute")
    else:
        writing.clear(folder / PARTIAL, console.notify, inputs)
    index.refresh(outcome.root, console.notify)
    tracebacks = any(failure.status == "failed" for failure in results.failures)
    console.notify(f"wrote {folder / 'report.html'}" + ", with the tracebacks" * tracebacks)
