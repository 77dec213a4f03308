"""An experiment's tables, for the terminal and for files."""

import json
from dataclasses import replace

from mvbench.experiment.results.outline import Outline
from mvbench.experiment.results.results import Results
from mvbench.report.render import escaping
from mvbench.report.render.blocks import Files, Heading, Paragraph, Table
from mvbench.report.render.formats import as_markdown, as_text
from mvbench.report.render.latex import as_latex, bare_files
from mvbench.report.tables.comparison import Comparison, interval_tables
from mvbench.report.tables.extras import perturbation_tables, timing_tables
from mvbench.report.tables.scores import ALL_DATASETS, ALL_SCORES, score_tables
from mvbench.report.tables.search import search_tables


def title_of(results: Results) -> str:
    return results.outline.title or results.outline.name


def main_tables(results: Results) -> list[Table]:
    """Return the scores, and whichever of intervals, perturbations and timings the experiment has."""
    kinds = (score_tables, interval_tables, perturbation_tables, timing_tables)
    return [table for kind in kinds for table in kind(results)]


def table_text(results: Results) -> str:
    """Return the experiment's tables for a terminal, with mean ranks if it has several datasets."""
    comparison = Comparison(results)
    ranks = [comparison.rank_table()] if comparison and len(comparison.datasets) > 1 else []
    return as_text([Heading(title_of(results)), *main_tables(results), *ranks])


def grid_text(results: Results) -> str:
    """Return the experiment's searches for a terminal."""
    return as_text(search_tables(results) or [Paragraph("No grid point was run.")])


def table_files(results: Results) -> Files:
    """Return every file of an experiment but its page and figures."""
    title, tables = title_of(results), main_tables(results)
    files: Files = {
        "summary.csv": escaping.csv(results.summary),
        "runs.csv": escaping.csv(results.runs),
        "table.md": as_markdown(title, tables),
        **_latex_files("table.tex", tables, results.outline),
        "manifest.json": json.dumps(results.outline.manifest, indent=2, ensure_ascii=False) + "\n",
    }
    frames = {"search.csv": results.search, "perturbed.csv": results.perturbed, "timing.csv": results.timing}
    if comparison := Comparison(results):
        blocks = [comparison.rank_table(), *comparison.tests()]
        files["statistics.md"] = as_markdown(f"{title}: ranks and tests", blocks)
        files |= _latex_files("statistics.tex", comparison.paper_tables(), results.outline)
        if len(comparison.datasets) > 1:
            frames["pairs.csv"] = comparison.pairs
    return files | {name: escaping.csv(frame) for name, frame in frames.items() if len(frame)}


def _latex_files(name: str, tables: list[Table], outline: Outline) -> Files:
    """Return some tables in one file of floats, and each as a bare tabular."""
    names = {row.label: row.latex for row in outline.rows}
    tables = [replace(table, title=_caption(table, outline.title), latex=names) for table in tables]
    return {name: as_latex(outline.name, tables), **bare_files(tables)}


def _caption(table: Table, title: str) -> str:
    """Return the experiment's title, followed by the table's own unless it stands for the whole experiment."""
    if not title or table.name in (ALL_SCORES, ALL_DATASETS):
        return title or table.title
    return f"{title}{'' if title.endswith(('.', '?', '!')) else '.'} {table.title}"
