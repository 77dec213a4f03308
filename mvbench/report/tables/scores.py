"""The tables of scores, in either layout, and the tables that describe datasets."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mvbench.experiment.results.outline import Cell, DatasetInfo, Outline
from mvbench.experiment.results.results import Results
from mvbench.metrics import METRICS
from mvbench.report.render.blocks import Table, TableEntry
from mvbench.report.tables import captions
from mvbench.report.wording import dataset_titles, mean_std, merit, metric_title, sentence
from mvbench.text import counted


def means(results: Results, metric: str, column: str = "mean") -> pd.DataFrame:
    """Return a metric with datasets in rows and methods in columns; NaN where there is no score."""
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


def _contests(results: Results) -> dict[tuple[str, str], list[TableEntry]]:
    """Return the entry of every row for each dataset and metric."""
    outline, contests = results.outline, {}
    for metric in outline.metrics:
        mean, std = means(results, metric), means(results, metric, "std")
        for dataset in mean.index:
            entries = []
            for label, m, s in zip(mean.columns, mean.loc[dataset], std.loc[dataset]):
                status = results.status(results.cell(dataset, label))
                entries.append(TableEntry(mean_std(m, s) if status == "ok" else status))
            contests[dataset, metric] = highlighted(outline, entries, merit(mean.loc[dataset], metric))
    return contests


def score_tables(results: Results) -> list[Table]:
    """Return the experiment's main tables: its scores or, if it has no methods, its datasets."""
    outline = results.outline
    if not outline.rows:
        return [dataset_table(outline)]
    contests = _contests(results)
    if outline.layout == "datasets":
        return [_across_datasets(results, contests), *_generators(outline.datasets)]
    return [t for d in outline.datasets for t in (_on_dataset(results, d, contests), *_generators([d]))]


def _on_dataset(
    results: Results, dataset: DatasetInfo, contests: dict[tuple[str, str], list[TableEntry]]
) -> Table:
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
    return Table(title, header, rows, _notes(results, [dataset], rows))


def _across_datasets(results: Results, contests: dict[tuple[str, str], list[TableEntry]]) -> Table:
    outline = results.outline
    header = ["Dataset", "Metric", *(captions.row_name(row, outline) for row in outline.rows)]
    rows: list[list[TableEntry | str]] = []
    for name, title in dataset_titles(outline).items():
        marks = [captions.run_marks(results, results.cell(name, row.label).runs) for row in outline.rows]
        for k, metric in enumerate(outline.metrics):
            entries = [replace(entry, marks=mark) for entry, mark in zip(contests[name, metric], marks)]
            rows.append(["" if k else title, metric_title(metric), *entries])
    notes = _notes(results, outline.datasets, [header, *rows])  # type: ignore[list-item]
    return Table(f"Scores on {counted(len(outline.datasets), 'dataset')}", header, rows, notes, left=2)  # type: ignore[arg-type]


def _notes(
    results: Results, datasets: Sequence[DatasetInfo], lines: Sequence[Sequence[TableEntry | str]]
) -> list[str]:
    notes = captions.protocol(results, datasets)
    notes += [METRICS[metric].note for metric in results.outline.metrics if METRICS[metric].note]
    return notes + captions.legend(lines)


def _found_centers(results: Results, cell: Cell) -> str:
    if (status := results.status(cell)) != "ok":
        return status
    if (centers := results.records[cell.runs[0].key].centers) is None:
        return "n/a"
    return " ".join(f"({', '.join(f'{x:.3f}' for x in center)})" for center in sorted(centers.tolist()))


def _generators(datasets: Sequence[DatasetInfo]) -> list[Table]:
    tables = []
    for dataset in datasets:
        if keys := list(dict.fromkeys(key for part in dataset.parameters for key in part)):
            rows = [[str(part.get(key, "")) for key in keys] for part in dataset.parameters]
            tables.append(Table(f"How {dataset.title} is drawn", [key.capitalize() for key in keys], rows))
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
    notes = [sentence(f"{titles[d.name]}: {d.variant}") for d in outline.datasets if d.variant]
    notes += [
        f"{titles[d.name]} was unavailable; its row is the catalog's."
        for d in outline.datasets
        if d.unavailable
    ]
    return Table("Datasets", ["Dataset", "Samples", "Classes", "Views", "Features per view"], rows, notes)
