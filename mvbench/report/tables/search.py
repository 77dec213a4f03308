"""A cell's search, laid out over the parameters that varied, and the parameters that each row ended with."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mvbench.arrays import Array
from mvbench.experiment.plan.grids import order
from mvbench.experiment.results.outline import Cell, Trial
from mvbench.experiment.results.results import Results
from mvbench.report.render.blocks import Table, TableEntry
from mvbench.report.tables import captions
from mvbench.report.wording import dataset_titles, merit, metric_title, score_text, setting, settings


@dataclass(frozen=True)
class Search:
    results: Results
    cell: Cell

    @property
    def axes(self) -> dict[str, list[Any]]:
        """The values of each parameter that varied: numbers in rising order, then the others as tried."""
        tried: dict[str, list[Any]] = {}
        for trial in self.cell.search:
            for name, value in trial.point.items():
                if value not in tried.setdefault(name, []):
                    tried[name].append(value)
        return {name: sorted(values, key=order) for name, values in tried.items() if len(values) > 1}

    def score(self, trial: Trial, metric: str) -> float:
        return self.results.scores(trial.run).get(metric, np.nan)

    def is_winner(self, trial: Trial) -> bool:
        return bool(self.cell.runs) and all(self.cell.chosen.get(k) == v for k, v in trial.point.items())

    def place(self, trial: Trial, names: list[str]) -> tuple[int, ...] | None:
        """Return a trial's position on the named axes, or None if it did not set one of them."""
        axes = self.axes
        return tuple(axes[n].index(trial.point[n]) for n in names) if set(names) <= set(trial.point) else None

    def surface(self, metric: str, names: list[str]) -> Array:
        """Return the scores over the named axes: the best over any other parameter, and NaN if there is none."""
        found = np.full([len(self.axes[name]) for name in names], np.nan)
        for trial in self.cell.search:
            place, value = self.place(trial, names), self.score(trial, metric)
            if place and (np.isnan(found[place]) or merit(value, metric) > merit(found[place], metric)):
                found[place] = value
        return found

    def entry(self, trial: Trial, metric: str) -> TableEntry:
        if (status := self.results.records[trial.run.key].status) != "ok":
            return TableEntry(status)
        marks = captions.run_marks(self.results, [trial.run])
        text = score_text(self.score(trial, metric), metric, self.results.outline)
        return TableEntry(text, "best" if self.is_winner(trial) else "", marks)


def search_tables(results: Results) -> list[Table]:
    """Return each search as a matrix of the first metric if two parameters varied, and else as a list."""
    searches = [Search(results, cell) for cell in results.outline.cells if cell.search]
    return [_search_table(search) for search in searches]


def _search_table(search: Search) -> Table:
    cell, outline, axes = search.cell, search.results.outline, search.axes
    names, title = list(axes), f"{cell.label} on {dataset_titles(outline)[cell.dataset]}"
    rows: list[list[TableEntry | str]]
    if len(names) == 2 and all(search.place(trial, names) for trial in cell.search):
        metric, (down, across) = outline.metrics[0], axes.values()
        found = {search.place(trial, names): search.entry(trial, metric) for trial in cell.search}
        rows = [
            [setting(a), *(found.get((i, j), "") for j in range(len(across)))] for i, a in enumerate(down)
        ]
        header, left = [f"{names[0]} \\ {names[1]}", *map(setting, across)], 1
        title = f"{metric_title(metric)} of {title}"
    else:
        trials = sorted(cell.search, key=lambda trial: search.place(trial, names) or ())
        rows = [
            [
                *(setting(t.point.get(name, "")) for name in names),
                *(search.entry(t, m) for m in outline.metrics),
            ]
            for t in trials
        ]
        header, left = [*names, *map(metric_title, outline.metrics)], len(names)
    notes = ["One run per point.", *captions.units(outline, outline.metrics)]
    if cell.runs and cell.chosen:
        notes.append(f"Chosen by {captions.rule(cell.select)}: {settings(cell.chosen)}.")
    return Table(title, header, rows, notes + captions.legend(rows), left)


def chosen_tables(results: Results) -> list[Table]:
    """Return a table of the parameters that selection chose or the config set for single datasets, if any."""
    titles = dataset_titles(results.outline)
    rows = []
    for cell in results.outline.cells:
        given = settings({name: cell.params.get(name, value) for name, value in cell.by_dataset.items()})
        if text := "; ".join(filter(None, [settings(cell.chosen), given and f"set by the config: {given}"])):
            rows.append([titles[cell.dataset], cell.label, text])
    return [Table("Chosen parameters", ["Dataset", "Method", "Parameters"], rows, left=3)] if rows else []
