"""Which figures an experiment gets, and how their panels are spread over files."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence

import numpy as np
from matplotlib.figure import Figure

from mvbench.experiment.config.figures import FIGURES, Entry, entries
from mvbench.experiment.results.results import Results
from mvbench.report.figures import canvas, lettering
from mvbench.report.figures.canvas import COLUMN, PAGE
from mvbench.report.figures.looks import looks
from mvbench.report.figures.sheets import SHEETS, Panel, Sheet
from mvbench.report.render.blocks import Files, Paragraph, Picture
from mvbench.text import plain

_MOST_PANELS = 9
_TITLE_LINES = 4
_TALLEST = 8.0
"""The inches of a page that leave room for a legend and a caption."""
_MARGINS = 0.5
"""The inches of a panel's height that hold text, and so do not shrink with its width."""


@canvas.style()
def draw_figures(results: Results, notify: Callable[[str], None]) -> tuple[list[Picture | Paragraph], Files]:
    """Return the figures, named KIND, KIND-2 and so on, with what they lack, and a PDF of each panel of a sheet."""
    outline, asked = results.outline, entries(results.outline.figures)
    unasked = [Entry(n) for n, kind in FIGURES.items() if kind.is_unasked and all(e.name != n for e in asked)]
    picked = [row for entry in asked if entry.methods for row in entry.picked_rows(outline.rows)]
    by_label = looks([row.label for row in picked + outline.rows], outline.focus)
    blocks: list[Picture | Paragraph] = []
    singles: Files = {}
    counts = Counter[str]()
    for entry in asked + unasked:
        parts = list(SHEETS[entry.name](_narrowed(results, entry), by_label))
        pages = [(part, page) for part in parts if isinstance(part, Sheet) for page in _pages(part)]
        for sheet, panels in pages:
            counts[entry.name] += 1
            name = entry.name + f"-{counts[entry.name]}" * (counts[entry.name] > 1)
            notify(f"drawing figures/{name}.png")
            files = f"figures/{name}.pdf"
            if len(panels) > 1:
                files += "; each panel alone is in figures/panels"
                for panel in panels:
                    singles[_path(entry.name, panel, singles)] = canvas.as_pdf(_figure(sheet, [panel]))
            blocks.append(canvas.render(_figure(sheet, panels), name, f"{sheet.caption} ({files})"))
        remarks = [part for part in parts if isinstance(part, str)]
        if not pages and entry in asked:
            about = f" of {outline.focus}, the focus" if _follows_focus(results, entry) else ""
            remarks.insert(0, f"There is no {entry.name} figure{about}: {FIGURES[entry.name].lack}.")
        for remark in remarks:
            notify(plain(remark))
            blocks.append(Paragraph(remark))
    return blocks, singles


def _follows_focus(results: Results, entry: Entry) -> bool:
    has_focus = any(row.label == results.outline.focus for row in results.outline.rows)
    return has_focus and FIGURES[entry.name].follows_focus and not entry.methods


def _narrowed(results: Results, entry: Entry) -> Results:
    """Return the results with only the rows, datasets and metrics that an entry shows, in its order."""
    outline = results.outline
    rows = entry.picked_rows(outline.rows)
    if _follows_focus(results, entry):
        rows = [row for row in rows if row.label == outline.focus]
    datasets = entry.picked_datasets(outline.datasets)
    # Tests use the first metric.
    metrics = list(entry.metrics) or outline.metrics[: 1 if entry.name == "critical-difference" else None]
    if (rows, datasets, metrics) == (outline.rows, outline.datasets, outline.metrics):
        return results
    cells = [results.cell(dataset.name, row.label) for dataset in datasets for row in rows]
    return results.shown_as(rows=rows, datasets=datasets, metrics=metrics, cells=cells)


def _size(sheet: Sheet, columns: int) -> tuple[float, float]:
    width = min(COLUMN, PAGE / columns)
    return width, _MARGINS + (sheet.height - _MARGINS) * width / COLUMN


def _columns(sheet: Sheet, n: int) -> int | None:
    """Return the first of a sheet's numbers of columns with which n panels fit a page."""
    grids = (canvas.grid(n, most) for most in sheet.columns)
    return next((c for rows, c in grids if rows == 1 or rows * _size(sheet, c)[1] <= _TALLEST), None)


def _pages(sheet: Sheet) -> list[list[Panel]]:
    """Return the panels in as few equal groups as fit a figure."""
    n = len(sheet.panels)
    for count in range(math.ceil(n / _MOST_PANELS), n + 1) if n else []:
        parts = np.array_split(range(n), count)
        if all(_columns(sheet, len(part)) for part in parts):
            return [[sheet.panels[k] for k in part] for part in parts]
    return []


def _figure(sheet: Sheet, panels: Sequence[Panel]) -> Figure:
    columns = _columns(sheet, len(panels)) or 1
    size = _size(sheet, columns)
    figure, axes = canvas.panels(len(panels), size, columns)
    titles = [lettering.fitted(panel.title, size[0] - sheet.beside, _TITLE_LINES) for panel in panels]
    for ax, panel, title in zip(axes, panels, titles):
        panel.draw(ax)
        ax.set_title(title, linespacing=1)
    for start in range(0, len(titles), columns):
        more_lines = max(title.count("\n") for title in titles[start : start + columns])
        figure.set_figheight(figure.get_figheight() + lettering.LINE * more_lines)
    lettering.shared_legend(figure, sheet.legend)
    return figure


def _path(kind: str, panel: Panel, taken: Collection[str]) -> str:
    """Return a name that any file system and LaTeX take as it is."""
    words = (re.sub("[^a-z0-9]+", "-", word.lower())[:40].strip("-") for word in panel.names)
    stem = "-".join(filter(None, [kind, *words]))
    paths = (f"figures/panels/{stem}{f'-{k}' * (k > 1)}.pdf" for k in itertools.count(1))
    return next(path for path in paths if path not in taken)
