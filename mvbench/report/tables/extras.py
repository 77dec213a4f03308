"""The tables of cold fit times and of scores on perturbed data."""

import numpy as np
import pandas as pd

from mvbench.experiment.plan.masks import PROTOCOLS
from mvbench.experiment.results.outline import Cell
from mvbench.experiment.results.results import Results
from mvbench.report.render.blocks import Table, TableEntry
from mvbench.report.render.latex import safe_name
from mvbench.report.tables import captions
from mvbench.report.tables.scores import highlighted
from mvbench.report.wording import dataset_titles, mean_std, merit, metric_title, setting

_LEVELS = {
    "noise": "feature noise",
    "outliers": "share of outliers",
    "noise_views": "added noise views",
    "missing": "share of incomplete samples",
    "missing_per_view": "share missing from each view",
}


def kind_title(kind: str) -> str:
    return _LEVELS.get(kind, kind.replace("_", " "))


def timing_tables(results: Results) -> list[Table]:
    outline, titles = results.outline, dataset_titles(results.outline)
    timed = list(dict.fromkeys(cell.dataset for cell in outline.cells if cell.timing))
    units = ["s", "MB"]
    header = ["Method", *units * len(timed)]
    groups = ["", *(titles[name] for name in timed for _ in units)]
    rows = [
        [row.label, *(text for name in timed for text in _cost(results, results.cell(name, row.label)))]
        for row in outline.rows
        if not row.quoted
    ]
    note = "One cold fit at the parameters of the scores, alone in its process, with no shared work."
    return (
        [Table("Fit time and peak memory", header, rows, [note], name="timing", groups=groups)]
        if timed
        else []
    )


def _cost(results: Results, cell: Cell) -> tuple[str, str]:
    if cell.timing is None:
        return "not run", "not run"
    if (record := results.records[cell.timing.key]).status != "ok":
        return record.status, record.status
    return f"{record.seconds:.3f}", "n/a" if record.peak_bytes is None else f"{record.peak_bytes / 1e6:.1f}"


def perturbation_curves(results: Results) -> pd.DataFrame:
    """Return dataset, kind, method, level, status, marks, metric, mean and std. Level 0 is the clean data."""
    rows = []
    for cell in results.outline.cells:
        for kind in dict.fromkeys(step.kind for step in cell.perturbed):
            levels = {0.0: cell.runs} | {
                step.level: step.runs for step in cell.perturbed if step.kind == kind
            }
            for level, runs in sorted(levels.items()):
                status = results.status(cell.model_copy(update={"runs": runs}))
                place = (cell.dataset, kind, cell.label, level, status, captions.run_marks(results, runs))
                for metric in results.outline.metrics:
                    values = pd.Series([results.scores(run).get(metric, np.nan) for run in runs], dtype=float)
                    rows.append((*place, metric, values.mean(skipna=False), values.std(skipna=False)))
    columns = ["dataset", "kind", "method", "level", "status", "marks", "metric", "mean", "std"]
    return pd.DataFrame(rows, columns=columns)


def perturbation_tables(results: Results) -> list[Table]:
    """Return, for each dataset and kind, the first metric with methods in rows and levels in columns."""
    outline, curves, tables = results.outline, perturbation_curves(results), []
    metric = outline.metrics[0]
    for (dataset, kind), group in curves[curves.metric == metric].groupby(["dataset", "kind"], sort=False):
        header, columns = ["Method"], []
        for level, scores in group.groupby("level"):
            by_row = scores.set_index("method").reindex([row.label for row in outline.rows])
            by_row = by_row.fillna({"status": "not run", "marks": ""})
            entries = [
                TableEntry(mean_std(mean, std, metric, outline) if status == "ok" else status, marks=marks)
                for status, marks, mean, std in zip(
                    by_row.status, by_row.marks, by_row["mean"], by_row["std"]
                )
            ]
            header.append(setting(level))
            columns.append(highlighted(outline, entries, merit(by_row["mean"], metric, outline)))
        names = [captions.row_name(row, outline, [dataset], masked=kind in PROTOCOLS) for row in outline.rows]
        rows = [line for row, line in zip(outline.rows, zip(names, *columns)) if not row.quoted]
        title = f"{metric_title(metric)} on {dataset_titles(outline)[dataset]} against {kind_title(kind)}"
        note = (
            "Every method meets the same perturbed data, with its parameters from the clean data (level 0)."
        )
        notes = [*captions.units(outline, [metric]), note, *captions.legend(rows)]
        tables.append(Table(title, header, rows, notes, name=f"{kind.replace('_', '')}-{safe_name(dataset)}"))
    return tables
