"""The tables of scores, in each layout, and the tables that describe datasets."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mvbench.experiment.results.outline import Cell, DatasetInfo, Outline
from mvbench.experiment.results.results import Results
from mvbench.metrics import METRICS
from mvbench.report.render import fitting
from mvbench.report.render.blocks import Table, TableEntry
from mvbench.report.render.latex import safe_name
from mvbench.report.tables import captions
from mvbench.report.wording import dataset_titles, mean_std, merit, metric_title, sentence
from mvbench.text import counted

Contests = dict[tuple[str, str], list[TableEntry]]
"""The entry of every row, for each dataset and metric."""
ALL_SCORES, ALL_DATASETS = "scores", "datasets"
"""The names of the tables that stand for a whole experiment."""
_NOT_QUOTED = "–"


def means(results: Results, metric: str, column: str = "mean") -> pd.DataFrame:
    """Return a metric with datasets in rows and methods in columns; NaN where none was measured."""
    outline, summary = results.outline, results.summary
    wide = summary[summary.metric == metric].pivot(index="dataset", columns="method", values=column)
    return wide.reindex(index=[d.name for d in outline.datasets], columns=[row.label for row in outline.rows])


def highlighted(outline: Outline, entries: Sequence[TableEntry], merits: Sequence[float]) -> list[TableEntry]:
    """Return one entry per row, with the best and second of the ranked rows styled. Ties share a place."""
    contest = [value if row.ranked else np.nan for row, value in zip(outline.rows, merits)]
    scored = [value for value in contest if not np.isnan(value)]
    places = sorted(set(scored), reverse=True)[: min(2, len(scored) - 1)]
    styles = dict(zip(places, ("best", "second")))
    return [replace(e, style=styles.get(value, "")) for e, value in zip(entries, contest)]  # type: ignore[arg-type]


def _score(results: Results, cell: Cell, metric: str, mean: float, std: float) -> str:
    if cell.quoted is not None:
        if metric not in cell.quoted:
            return _NOT_QUOTED
        mean, std, *_ = *cell.quoted[metric], np.nan
    elif (status := results.status(cell)) != "ok":
        return status
    return mean_std(mean, std, metric, results.outline)


def _contests(results: Results) -> Contests:
    outline, contests = results.outline, {}
    for metric in outline.metrics:
        mean, std = means(results, metric), means(results, metric, "std")
        for dataset in mean.index:
            entries = [
                TableEntry(_score(results, results.cell(dataset, label), metric, m, s))
                for label, m, s in zip(mean.columns, mean.loc[dataset], std.loc[dataset])
            ]
            contests[dataset, metric] = highlighted(
                outline, entries, merit(mean.loc[dataset], metric, outline)
            )
    return contests


def score_tables(results: Results) -> list[Table]:
    """Return the experiment's main tables: its scores or, if it has no methods, its datasets."""
    outline = results.outline
    if not outline.rows:
        return [dataset_table(outline)]
    contests = _contests(results)
    if outline.layout == "methods":
        return [t for d in outline.datasets for t in (_on_dataset(results, d, contests), *_generators([d]))]
    return [_across_datasets(results, contests), *_generators(outline.datasets)]


def _on_dataset(results: Results, dataset: DatasetInfo, contests: Contests) -> Table:
    outline = results.outline
    header = ["Method", *map(metric_title, outline.metrics)]
    shows_centers = any(METRICS[metric].needs_centers for metric in outline.metrics)
    rows: list[list[TableEntry | str]] = []
    for k, row in enumerate(outline.rows):
        cell = results.cell(dataset.name, row.label)
        name = captions.row_name(row, outline, [dataset.name])
        marks = ",".join(filter(None, [name.marks, captions.run_marks(results, cell.runs)]))
        rows.append([replace(name, marks=marks), *(contests[dataset.name, m][k] for m in outline.metrics)])
        if shows_centers:
            rows[-1].append(_found_centers(results, cell))
    if shows_centers:
        header.append("Centres found in draw 0")
    title = dataset_titles(outline)[dataset.name]
    if dataset.n_samples:
        title += f" ({counted(dataset.n_samples, 'sample')}, {dataset.n_classes} classes)"
    return Table(
        title, header, rows, _notes(results, [dataset], rows), name=f"{ALL_SCORES}-{safe_name(dataset.name)}"
    )


def _across_datasets(results: Results, contests: Contests) -> Table:
    """Return one table for all datasets. With methods in columns, it is turned if it is too wide and that helps."""
    outline, titles = results.outline, dataset_titles(results.outline)
    names = [captions.row_name(row, outline) for row in outline.rows]
    marks = {
        name: [captions.run_marks(results, results.cell(name, row.label).runs) for row in outline.rows]
        for name in titles
    }
    places = [(name, metric) for name in titles for metric in outline.metrics]
    lines = [
        [replace(e, marks=mark) for e, mark in zip(contests[name, m], marks[name])] for name, m in places
    ]
    wide = Table(
        f"Scores on {counted(len(titles), 'dataset')}",
        ["Method", *(metric_title(metric) for _, metric in places)],
        list(zip(names, *lines)),
        _notes(results, outline.datasets, [names, *lines]),
        name=ALL_SCORES,
        groups=["", *(titles[name] for name, _ in places)],
    )
    if outline.layout == "wide":
        return wide
    rows: list[list[TableEntry | str]] = [
        [titles[name] if metric == outline.metrics[0] else "", metric_title(metric), *line]
        for (name, metric), line in zip(places, lines)
    ]
    step = len(outline.metrics)
    rules = range(step, len(rows), step) if step > 1 else ()
    table = replace(wide, header=["Dataset", "Metric", *names], rows=rows, left=2, groups=(), rules=rules)
    return wide if fitting.width(table) > max(fitting.TWO_COLUMNS, fitting.width(wide)) else table


def _notes(
    results: Results, datasets: Sequence[DatasetInfo], lines: Sequence[Sequence[TableEntry | str]]
) -> list[str]:
    outline = results.outline
    notes = [sentence(outline.note)] * bool(outline.note) + captions.units(outline, outline.metrics)
    notes += captions.protocol(results, datasets)
    notes += [METRICS[metric].note for metric in outline.metrics if METRICS[metric].note]
    return notes + captions.legend(lines)


def _found_centers(results: Results, cell: Cell) -> str:
    if (status := results.status(cell)) != "ok":
        return status if cell.quoted is None else _NOT_QUOTED
    if (centers := results.records[cell.runs[0].key].centers) is None:
        return "n/a"
    return " ".join(f"({', '.join(f'{x:.3f}' for x in center)})" for center in sorted(centers.tolist()))


def _generators(datasets: Sequence[DatasetInfo]) -> list[Table]:
    tables = []
    for dataset in datasets:
        if keys := list(dict.fromkeys(key for part in dataset.parameters for key in part)):
            rows = [[str(part.get(key, "")) for key in keys] for part in dataset.parameters]
            header, name = [key.capitalize() for key in keys], f"generator-{safe_name(dataset.name)}"
            tables.append(Table(f"How {dataset.title} is drawn", header, rows, name=name))
    return tables


def dataset_table(outline: Outline) -> Table:
    titles = dataset_titles(outline)
    rows = [
        [
            titles[d.name],
            *(str(n or "?") for n in (d.n_samples, d.n_classes, len(d.dims))),
            ", ".join(map(str, d.dims)),
        ]
        for d in outline.datasets
    ]
    notes = [sentence(outline.note)] * bool(outline.note)
    notes += [sentence(f"{titles[d.name]}: {d.variant}") for d in outline.datasets if d.variant]
    notes += [
        f"{titles[d.name]} was unavailable; its row is the catalog's."
        for d in outline.datasets
        if d.unavailable
    ]
    return Table(
        "Datasets",
        ["Dataset", "Samples", "Classes", "Views", "Features per view"],
        rows,
        notes,
        name=ALL_DATASETS,
    )
