"""An experiment's page, and the index of all pages under a results root."""

import json
from collections.abc import Callable
from pathlib import Path

from mvbench.experiment.results import Results
from mvbench.files import write_atomically
from mvbench.report.blocks import Block, Details, Entry, Heading, Paragraph, Prose, Table
from mvbench.report.comparison import Comparison
from mvbench.report.formats import as_markdown
from mvbench.report.html import as_html, page_title
from mvbench.report.search import chosen_tables
from mvbench.report.tables import main_tables, title_of
from mvbench.report.wording import dataset_titles


def write_page(results: Results, folder: Path, notify: Callable[[str], None]) -> None:
    """Write figures/ and report.html. ``notify`` is told of each slow step."""
    outline, comparison = results.outline, Comparison(results)
    titles = dataset_titles(outline)
    pictures = []
    if outline.figures or len(results.perturbed) or (comparison and comparison.friedman):
        from mvbench.report.figures import draw_figures

        pictures = draw_figures(results, folder, notify)
    warnings = {
        (cell.label, cell.dataset): dict.fromkeys(
            w for run in cell.runs for w in results.records[run.key].warnings
        )
        for cell in outline.cells
    }
    sections: dict[str, list] = {
        "Failures": [
            Details(f"{cell.label} on {titles[cell.dataset]}: {error.strip().splitlines()[-1]}", error)
            for cell, error in results.failures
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
    write_atomically(folder / "report.html", as_html(title_of(results), blocks))


def write_finding(root: Path, name: str, title: str, blocks: list[Prose]) -> None:
    """Write a document about several experiments, as Markdown and as a page for the index."""
    write_atomically(root / f"{name}.md", as_markdown(title, blocks))
    write_atomically(root / f"{name}.html", as_html(title, blocks))


def write_index(root: Path) -> None:
    """Write index.html, which links to the claims, the published ranges and every experiment's page."""

    def rows(pages: list[Path]) -> list[list[Entry | str]]:
        return [
            [
                Entry(
                    page.stem if page.parent == root else page.parent.name,
                    link=page.relative_to(root).as_posix(),
                ),
                page_title(page.read_text(encoding="utf-8", errors="replace")),
            ]
            for page in pages
            if page.is_file()
        ]

    findings = rows([root / "claims.html", root / "published.html"])
    experiments = rows(sorted(root.glob("*/report.html")))
    parts = {"Findings": findings, "Experiments": experiments}
    tables = [Table(title, ["Page", "Content"], lines, left=2) for title, lines in parts.items() if lines]
    write_atomically(
        root / "index.html", as_html("mvbench results", tables or [Paragraph("Nothing has run yet.")])
    )
