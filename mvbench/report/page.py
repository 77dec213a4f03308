"""An experiment's page, and the index of all pages under a results root."""

import json
from collections.abc import Callable, Mapping

from mvbench.experiment.results.results import Results
from mvbench.report.render.blocks import (
    Block,
    Details,
    Files,
    Heading,
    Paragraph,
    Picture,
    Prose,
    Table,
    TableEntry,
    picture_files,
)
from mvbench.report.render.formats import as_markdown
from mvbench.report.render.html import as_html
from mvbench.report.tables.collection import main_tables, title_of
from mvbench.report.tables.comparison import Comparison
from mvbench.report.tables.search import chosen_tables
from mvbench.report.wording import dataset_titles


def page_files(results: Results, notify: Callable[[str], None]) -> Files:
    """Return figures/ and report.html. ``notify`` is told of each slow step."""
    outline, comparison = results.outline, Comparison(results)
    titles = dataset_titles(outline)
    pictures: list[Picture | Paragraph] = []
    panels: Files = {}
    if outline.figures or len(results.perturbed) or (comparison and comparison.friedman):
        from mvbench.report.figures.drawing import draw_figures

        pictures, panels = draw_figures(results, notify)
    warnings = {
        (cell.label, cell.dataset): dict.fromkeys(
            w for run in cell.runs for w in results.records[run.key].warnings
        )
        for cell in outline.cells
    }
    sections: dict[str, list] = {
        "Failures": [
            Details(
                f"{failure.cell.label} on {titles[failure.cell.dataset]}: {failure.summary}", failure.error
            )
            for failure in results.failures
        ],
        "Figures": pictures,
        "Ranks and tests": [comparison.rank_table(), *comparison.tests()] if comparison else [],
        "Warnings": [
            Details(f"{label} on {titles[dataset]}", "\n".join(texts))
            for (label, dataset), texts in warnings.items()
            if texts
        ],
        "Settings": [
            *chosen_tables(results),
            Details(
                "Config, versions and hardware", json.dumps(outline.manifest, indent=2, ensure_ascii=False)
            ),
        ],
    }
    blocks: list[Block] = [*main_tables(results)]
    blocks += [block for name, parts in sections.items() if parts for block in (Heading(name), *parts)]
    return picture_files(blocks) | panels | {"report.html": as_html(title_of(results), blocks)}


def document_files(name: str, title: str, blocks: list[Prose]) -> Files:
    """Return a document about several experiments, as Markdown and as a page for the index."""
    return {f"{name}.md": as_markdown(title, blocks), f"{name}.html": as_html(title, blocks)}


def index_page(
    findings: Mapping[str, str], experiments: Mapping[str, str], clusterings: Mapping[str, str]
) -> str:
    """Return a page that links to documents and to folders' pages. Each is given by name, with its title."""
    parts = {
        "Findings": (findings, "{}.html"),
        "Experiments": (experiments, "{}/report.html"),
        "Clusterings": (clusterings, "{}/report.html"),
    }
    tables = [
        Table(
            heading,
            ["Page", "Content"],
            [[TableEntry(n, link=link.format(n)), t] for n, t in titles.items()],
            left=2,
        )
        for heading, (titles, link) in parts.items()
        if titles
    ]
    return as_html("mvbench results", tables or [Paragraph("Nothing has run yet.")])
