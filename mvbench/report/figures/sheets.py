"""Which figures an experiment gets, and how their panels are spread over files."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from mvbench.experiment.config.schema import FIGURES
from mvbench.experiment.results.outline import Cell
from mvbench.experiment.results.records import Record
from mvbench.experiment.results.results import Results
from mvbench.metrics import match_clusters
from mvbench.report.figures import canvas, plots
from mvbench.report.figures.affinity import stored_affinity
from mvbench.report.render.blocks import Paragraph, Picture
from mvbench.report.tables.comparison import Comparison
from mvbench.report.tables.extras import kind_title, perturbation_curves
from mvbench.report.tables.scores import means
from mvbench.report.tables.search import Search
from mvbench.report.wording import dataset_titles, metric_title
from mvbench.text import counted

_MOST_PANELS = 9
Panel = tuple[str, Callable[[Axes], None]]
"""A title, and what draws under it."""


@dataclass(frozen=True)
class Sheet:
    """Panels that belong together."""

    panels: list[Panel]
    caption: str
    size: tuple[float, float] = (3.0, 2.6)
    columns: int = 3

    def pages(self) -> list[list[Panel]]:
        """Return the panels in as few equal groups as fit a figure."""
        n = len(self.panels)
        return [
            [self.panels[k] for k in part] for part in np.array_split(range(n), math.ceil(n / _MOST_PANELS))
        ]


def draw_figures(results: Results, notify: Callable[[str], None]) -> list[Picture | Paragraph]:
    """Return the figures, named KIND, KIND-2 and so on, and why any that was asked for is not there."""
    blocks: list[Picture | Paragraph] = []
    for kind in [*results.outline.figures, *_UNASKED]:
        sheets, lack = _SHEETS[kind], FIGURES.get(kind)
        pages = [(sheet, panels) for sheet in sheets(results) if sheet.panels for panels in sheet.pages()]
        if lack and not pages:
            blocks.append(Paragraph(f"There is no {kind} figure: {lack}."))
        for k, (sheet, panels) in enumerate(pages):
            name = f"{kind}-{k + 1}" if k else kind
            notify(f"drawing figures/{name}.png")
            with canvas.style():
                figure, axes = canvas.panels(len(panels), sheet.size, sheet.columns)
                for ax, (title, draw) in zip(axes, panels):
                    ax.set_title(plots.short(title, round(14 * sheet.size[0])))
                    draw(ax)
                plots.shared_legend(figure)
                blocks.append(canvas.render(figure, name, sheet.caption))
    return blocks


def _first_runs(results: Results) -> list[tuple[str, Cell, Record]]:
    """Return a panel's title, the cell and its first run, for each cell that has scores."""
    titles = dataset_titles(results.outline)
    cells = [cell for cell in results.outline.cells if results.status(cell) == "ok"]
    return [(f"{c.label} on {titles[c.dataset]}", c, results.records[c.runs[0].key]) for c in cells]


def _affinity(results: Results) -> Iterator[Sheet]:
    stored = [(title, stored_affinity(results, cell)) for title, cell, _ in _first_runs(results)]
    panels: list[Panel] = [(title, partial(plots.affinity, W=found[0])) for title, found in stored if found]
    caption = (
        "Learned affinities, with samples ordered by class and pooled to at most 400 rows. The diagonal is "
        "left out, and colours stop at the 99th percentile of the weights that are not zero."
    )
    yield Sheet(panels, caption, (3.0, 2.6), 2 if len(panels) == 4 else 3)


def _convergence(results: Results) -> Iterator[Sheet]:
    panels: list[Panel] = [
        (title, partial(plots.convergence, curves=record.curves))
        for title, _, record in _first_runs(results)
        if record.curves
    ]
    yield Sheet(panels, "Each iteration of the first run.")


def _sensitivity(results: Results) -> Iterator[Sheet]:
    titles, panels = dataset_titles(results.outline), []
    for cell in results.outline.cells:
        if (search := Search(results, cell)).axes:
            for metric in results.outline.metrics:
                title = f"{metric_title(metric)} of {cell.label} on {titles[cell.dataset]}"
                panels.append((title, partial(plots.sensitivity, search=search, metric=metric)))
    caption = (
        "Scores over each search, one run per point; red marks the chosen point. Each panel has its own scale. "
        "Where more than two parameters varied, a square is the best over the others; a blank one has no score."
    )
    yield Sheet(list(panels), caption, (3.7, 3.0), 2)


def _bars(results: Results) -> Iterator[Sheet]:
    titles, panels = dataset_titles(results.outline), []
    for metric in results.outline.metrics:
        mean, std = means(results, metric), means(results, metric, "std")
        if mean.notna().any(axis=None):
            gaps = [
                [results.status(results.cell(name, label)) for label in mean.columns] for name in mean.index
            ]
            draw = partial(plots.bars, mean=mean.rename(index=titles), std=std, statuses=np.array(gaps))
            panels.append((metric_title(metric), draw))
    width = np.clip(0.22 * len(titles) * (len(results.outline.rows) + 1) + 1, 4, 12)
    yield Sheet(
        list(panels), "Mean scores; whiskers are one standard deviation over the runs.", (width, 2.8), 1
    )


def _weights(results: Results) -> Iterator[Sheet]:
    titles, panels = dataset_titles(results.outline), []
    labels = [row.label for row in results.outline.rows]
    for dataset in results.outline.datasets:
        weights = {
            cell.label: record.view_weights
            for _, cell, record in _first_runs(results)
            if cell.dataset == dataset.name
            and record.view_weights is not None
            and record.view_weights.shape == (len(dataset.dims),)
        }
        if weights:
            views = dataset.view_names or [str(v + 1) for v in range(len(dataset.dims))]
            panels.append(
                (titles[dataset.name], partial(plots.weights, by_label=weights, views=views, labels=labels))
            )
    yield Sheet(
        list(panels),
        "View weights of the first run, as shares of their sum. The dotted line is equal weights.",
    )


def _scatter(results: Results) -> Iterator[Sheet]:
    for name, title in dataset_titles(results.outline).items():
        runs = [(cell, record) for _, cell, record in _first_runs(results) if cell.dataset == name]
        if not runs or (truth := results.truths[runs[0][0].runs[0].truth]).points is None:
            continue
        panels: list[Panel] = [("True classes", partial(plots.scatter, truth=truth, found=truth.labels))]
        for cell, record in runs:
            # Centres live in the scaled space, and the points do not.
            drawable = not truth.projected and cell.params.get("scaling") == "none"
            found = as_classes(truth.labels, np.asarray(record.labels))
            draw = partial(
                plots.scatter, truth=truth, found=found, centers=record.centers if drawable else None
            )
            panels.append((cell.label, draw))
        space = ", on two principal components" if truth.projected else ""
        caption = (
            f"{title}, first run{space}. Each cluster has the colour of the class that it is matched to."
        )
        yield Sheet(panels, caption, (2.4, 2.2), 4 if len(panels) in (7, 8) else 3)


def as_classes(true: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Rename clusters by their match on the scored samples. A cluster with none of those gets a new number."""
    scored = (true >= 0) & (found >= 0)
    names = np.arange(found.max() + 1) + true.max() + found.max() + 2
    names[found[scored]] = match_clusters(true[scored], found[scored])
    return np.where(found >= 0, names[found], -1)


def _perturbation(results: Results) -> Iterator[Sheet]:
    titles, labels = dataset_titles(results.outline), [row.label for row in results.outline.rows]
    for kind, curves in perturbation_curves(results).groupby("kind", sort=False):
        panels: list[Panel] = [
            (
                titles[name],
                partial(plots.curves, frame=frame, labels=labels, x=kind_title(kind), y=metric_title(m)),
            )
            for (name, m), frame in curves.groupby(["dataset", "metric"], sort=False)
        ]
        caption = f"Scores against {kind_title(kind)}; bands are one standard deviation over the runs."
        yield Sheet(panels, caption, columns=2 if len(panels) == 4 else 3)


def _scaling(results: Results) -> Iterator[Sheet]:
    sizes = {dataset.name: dataset.n_samples for dataset in results.outline.datasets}
    timed = results.timing.assign(samples=results.timing.dataset.map(sizes)).query("status == 'ok'")
    if timed.samples.nunique() > 1:
        labels = [row.label for row in results.outline.rows]
        draw = partial(plots.times, frame=timed.sort_values("samples"), labels=labels)
        caption = "One cold fit against the number of samples. The dotted line grows in proportion to it."
        yield Sheet([("Fit time", draw)], caption, (3.5, 3.2))


def _critical_difference(results: Results) -> Iterator[Sheet]:
    if (comparison := Comparison(results)) and (test := comparison.friedman):
        ranks = comparison.mean_ranks[comparison.metric]
        title = f"Mean rank by {metric_title(comparison.metric)} over {counted(len(comparison.datasets), 'dataset')}"
        draw = partial(plots.critical_difference, ranks=ranks, difference=test.critical_difference)
        caption = (
            "Critical-difference diagram. Nemenyi's test cannot tell apart the methods that a bar joins."
        )
        yield Sheet([(title, draw)], caption, (5.6, 1.5 + 0.14 * len(ranks)))


_UNASKED = {"perturbation": _perturbation, "critical-difference": _critical_difference}
_SHEETS = _UNASKED | {
    "affinity": _affinity,
    "convergence": _convergence,
    "sensitivity": _sensitivity,
    "bars": _bars,
    "weights": _weights,
    "scatter": _scatter,
    "scaling": _scaling,
}
