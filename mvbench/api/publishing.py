"""Printing an experiment's table and writing its folder."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from mvbench import report
from mvbench.api.console import Console
from mvbench.experiment import tuned
from mvbench.experiment.results import Results
from mvbench.files import write_atomically

UNAVAILABLE, FAILED = 3, 4
PARTIAL = "partial"
"""The folder, inside an experiment's own, for a table that must not replace a fuller one."""


@dataclass
class Outcome:
    results: Results
    folder: Path

    @property
    def partial(self) -> bool:
        return self.folder.parent.name == self.results.outline.name and self.folder.name == PARTIAL

    @property
    def unavailable(self) -> list[str]:
        return [info.name for info in self.results.outline.datasets if info.unavailable]

    @property
    def status(self) -> int:
        """The exit status."""
        return FAILED if self.results.failures else UNAVAILABLE if self.unavailable else 0


def destination(results: Results, root: Path) -> Outcome:
    """Choose the folder: a table with scores is never replaced by one that could not run."""
    outcome = Outcome(results, root / results.outline.name)
    try:
        earlier = pd.read_csv(outcome.folder / "summary.csv", usecols=["dataset", "mean"], dtype=str).dropna()
    except (OSError, ValueError):
        return outcome
    nothing_ran = len(results.summary) > 0 and results.summary["mean"].isna().all()
    if earlier["dataset"].isin(outcome.unavailable).any() or (nothing_ran and len(earlier)):
        outcome.folder /= PARTIAL
    return outcome


def publish(outcome: Outcome, console: Console, text: Callable[[Results], str] = report.table_text) -> None:
    """Print the table, then write it with its figures and page."""
    results, folder = outcome.results, outcome.folder
    console.show(text(results))
    for cell, error in results.failures:
        console.notify(f"failed: {cell.label} on {cell.dataset}: {error.splitlines()[-1]}")
    report.write_tables(results, folder)
    if winners := tuned.text(results.outline):
        write_atomically(folder / "tuned.yaml", winners)
    report.write_page(results, folder, console.notify)
    if outcome.partial:
        console.notify(f"kept the scores in {folder.parent}, which this run could not all compute")
    elif (folder / PARTIAL / "manifest.json").is_file():
        shutil.rmtree(folder / PARTIAL, ignore_errors=True)
    console.notify(f"wrote {folder / 'report.html'}" + (", with the tracebacks" if results.failures else ""))
