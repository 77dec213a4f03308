"""The panels and the caption of each kind of figure."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mvbench.experiment.plan.masks import PROTOCOLS
from mvbench.experiment.results.outline import Cell, Outline
from mvbench.experiment.results.records import Record
from mvbench.experiment.results.results import Results
from mvbench.metrics import match_clusters
from mvbench.report.figures import bars, plots, searches
from mvbench.report.figures.affinity import stored_affinity
from mvbench.report.figures.lettering import MOST_LINES, Scale, row_names, short
from mvbench.report.figures.looks import MOST_METHODS, Look
from mvbench.report.figures.tsne import tsne
from mvbench.report.tables import captions
from mvbench.report.tables.comparison import Comparison
from mvbench.report.tables.extras import kind_title, perturbation_curves
from mvbench.report.tables.scores import means
from mvbench.report.tables.search import Search
from mvbench.report.wording import dataset_titles, listed, metric_title
from mvbench.text import counted

Looks = Mapping[str, Look]
_SOURCES = {
    "embedding_": "the method's own embedding",
    "membership_": "its memberships",
    "affinity_": "the spectral embedding of its affinity",
}


class Panel(NamedTuple):
    title: str
    names: Sequence[str]
    """What names its own file."""
    draw: Callable[[Axes], None]


@dataclass(frozen=True)
class Sheet:
    """Panels that belong together."""

    panels: list[Panel]
    caption: str
    height: float = 2.3
    """The inches of a panel that is a column wide."""
    columns: Sequence[int] = (3,)
    """The most panels in a row. A later number is used if the sheet would be too tall."""
    beside: float = 0.9
    """The inches of a panel's width that its title cannot use, as it is centred on the axes."""
    legend: str = ""
    """A line that explains the legend."""


Parts = Iterator[Sheet | str]
"""The sheets of a figure, and sentences on what they lack."""


def _scored(results: Results) -> list[tuple[Cell, Record]]:
    """Return each cell that has scores, with its first run."""
    cells = [cell for cell in results.outline.cells if cell.runs and results.status(cell) == "ok"]
    return [(cell, results.records[cell.runs[0].key]) for cell in cells]


def _of_cell(results: Results, cell: Cell, draw: Callable[[Axes], None], metric: str = "") -> Panel:
    title = f"{short(cell.label)} on {short(dataset_titles(results.outline)[cell.dataset])}"
    prefix = f"{Scale(metric, results.outline).title} of " if metric else ""
    return Panel(prefix + title, [cell.dataset, cell.label, metric], draw)


def _groups(items: Sequence[str], most: int) -> list[list[str]]:
    """Return items in as few equal groups as hold at most ``most``."""
    parts = np.array_split(range(len(items)), math.ceil(len(items) / most)) if items else []
    return [[items[k] for k in part] for part in parts]


def _affinity(results: Results, _: Looks) -> Parts:
    stored = [(cell, stored_affinity(results, cell)) for cell, _ in _scored(results)]
    panels = [_of_cell(results, cell, partial(plots.affinity, W=found[0])) for cell, found in stored if found]
    caption = (
        "Learned affinities, with samples ordered by class and pooled to at most 400 rows. The diagonal is "
        "left out, and colours stop at the 99th percentile of the weights that are not zero."
    )
    yield Sheet(panels, caption, height=3.1, beside=0.6)


def _convergence(results: Results, _: Looks) -> Parts:
    panels = [
        _of_cell(results, cell, partial(plots.convergence, curves=record.curves))
        for cell, record in _scored(results)
        if record.curves
    ]
    yield Sheet(panels, "Each iteration of the first run.")


def _sensitivity(results: Results, _: Looks, draw: Callable[..., None], height: float) -> Parts:
    panels = []
    for cell in results.outline.cells:
        for metric in results.outline.metrics if (search := Search(results, cell)).axes else []:
            if not np.isnan((surface := searches.Surface.of(search, metric)).scores).all():
                panels.append(_of_cell(results, cell, partial(draw, surface=surface), metric))
    caption = (
        "Scores over each search, one run per point; red marks the chosen point. Each panel has its own scale. "
        "Where more than two parameters varied, a point is the best over the others; a blank one has no score."
    )
    yield Sheet(panels, caption, height, columns=(2, 3))


def _bars(results: Results, looks: Looks) -> Parts:
    """Group the bars by dataset while hatches can tell the methods apart, and else name each bar."""
    titles, labels = dataset_titles(results.outline), [row.label for row in results.outline.rows]
    by_metric = {m: found for m in results.outline.metrics if (found := _bars_of(results, m))}
    caption, panels = "Mean scores; whiskers are one standard deviation over the runs.", []
    if len(titles) > 1 and len(labels) <= MOST_METHODS:
        groups = _groups(list(titles), bars.most_groups(len(labels), titles.values()))
        for (metric, found), names in itertools.product(by_metric.items(), groups):
            own = {label: [found[name, label] for name in names] for label in labels}
            scale, shown = Scale(metric, results.outline), [titles[name] for name in names]
            draw = partial(bars.grouped, bars=own, titles=shown, scale=scale, looks=looks)
            panels.append(Panel("", [metric, names[0] * (len(groups) > 1)], draw))
        yield Sheet(panels, caption, height=1.95, columns=(2,))
        return
    for some in _groups(labels, MOST_LINES):
        panels = []
        for name, (metric, found) in itertools.product(titles, by_metric.items()):
            column = {label: found[name, label] for label in some}
            if not np.isnan([bar.mean for bar in column.values()]).all():
                draw = partial(bars.listed, bars=column, scale=Scale(metric, results.outline))
                panels.append(Panel(titles[name], [name, metric], draw))
        yield Sheet(panels, caption, 0.8 + len(some) * row_names(some)[1], columns=(2,), beside=1.7)


def _bars_of(results: Results, metric: str) -> dict[tuple[str, str], bars.Bar]:
    """Return each cell's bar by its dataset and label, or nothing if no cell has a score."""
    mean, std, found = means(results, metric), means(results, metric, "std"), {}
    for cell in results.outline.cells if mean.notna().any(axis=None) else []:
        place, status, scale = (
            (cell.dataset, cell.label),
            results.status(cell),
            Scale(metric, results.outline),
        )
        if cell.quoted is None:
            text = scale.text(mean.loc[place]) if status == "ok" else status
            found[place] = bars.Bar(mean.loc[place], std.loc[place], text)
        else:
            score, spread, *_ = *cell.quoted.get(metric, [np.nan]), np.nan
            found[place] = bars.Bar(
                score, spread, "not quoted" if np.isnan(score) else f"{scale.text(score)} (quoted)"
            )
    return found


def _weights(results: Results, looks: Looks) -> Parts:
    titles, panels = dataset_titles(results.outline), []
    for dataset in results.outline.datasets:
        weights = {
            cell.label: record.view_weights
            for cell, record in _scored(results)
            if cell.dataset == dataset.name
            and record.view_weights is not None
            and record.view_weights.shape == (len(dataset.dims),)
        }
        views = dataset.view_names or [str(v + 1) for v in range(len(dataset.dims))]
        for some in _groups(list(weights), MOST_METHODS):
            draw = partial(bars.weights, by_label={k: weights[k] for k in some}, views=views, looks=looks)
            panels.append(Panel(titles[dataset.name], [dataset.name], draw))
    caption = "View weights of the first run, as shares of their sum. The dotted line is equal weights."
    yield Sheet(panels, caption, height=1.95, columns=(2, 3))


def _scatter(results: Results, _: Looks) -> Parts:
    for name, title in dataset_titles(results.outline).items():
        runs = [(cell, record) for cell, record in _scored(results) if cell.dataset == name]
        if not runs or (truth := results.truths[runs[0][0].runs[0].truth]).points is None:
            continue
        panels = [
            Panel("True classes", [name, "classes"], partial(plots.scatter, truth=truth, found=truth.labels))
        ]
        for cell, record in runs:
            # Centres live in the scaled space, and the points do not.
            drawable = not truth.projected and cell.params.get("scaling") == "none"
            found = as_classes(truth.labels, np.asarray(record.labels))
            draw = partial(
                plots.scatter, truth=truth, found=found, centers=record.centers if drawable else None
            )
            panels.append(Panel(cell.label, [name, cell.label], draw))
        space = ", on two principal components" if truth.projected else ""
        caption = (
            f"{title}, first run{space}. Each cluster has the colour of the class that it is matched to."
        )
        yield Sheet(panels, caption, height=3.1, columns=(4,), beside=0.4)


def as_classes(true: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Rename clusters by their match on the scored samples. A cluster with none of those gets a new number."""
    scored = (true >= 0) & (found >= 0)
    names = np.arange(found.max() + 1) + true.max() + found.max() + 2
    names[found[scored]] = match_clusters(true[scored], found[scored])
    return np.where(found >= 0, names[found], -1)


def _tsne(results: Results, _: Looks) -> Parts:
    """A sheet compares the methods on one dataset, or shows a single method on every dataset."""
    outline, titles = results.outline, dataset_titles(results.outline)
    lacking: dict[str, list[str]] = {}
    for names in [[name] for name in titles] if len(outline.rows) > 1 else [list(titles)]:
        panels, sources, subsample = [], {}, ""
        for cell in (cell for cell in outline.cells if cell.dataset in names and cell.quoted is None):
            run = next((run for run in cell.runs if results.records[run.key].embedding is not None), None)
            record = results.records[run.key] if run else Record()
            if (
                not run
                or record.embedding is None
                or not record.embedding.size
                or results.status(cell) != "ok"
            ):
                lacking.setdefault(_why_no_embedding(results, cell, record), []).append(cell.label)
                continue
            classes = results.truths[run.truth].labels
            draw = partial(plots.dots, points=tsne(record.embedding), groups=classes[record.embedding_rows])
            panel = _of_cell(results, cell, draw)
            panels.append(panel._replace(title=cell.label) if len(outline.rows) > 1 else panel)
            sources[cell.label] = record.embedding_source
            if len(record.embedding) < len(classes):
                subsample = (
                    f" It shows up to {len(record.embedding):,} random samples, the same for every method."
                )
        shown = (
            f"{words} for {listed(labels)}"
            for source, words in _SOURCES.items()
            if (labels := [label for label in sources if sources[label] == source])
        )
        if panels:
            caption = (
                f"t-SNE on {listed(titles[n] for n in names)}, coloured by true class: {'; '.join(shown)}."
            )
            yield Sheet(panels, caption + subsample, height=3.3, columns=(4,), beside=0.2)
    yield from (f"No t-SNE of {listed(labels)}: {why}." for why, labels in lacking.items())


def _why_no_embedding(results: Results, cell: Cell, record: Record) -> str:
    if not cell.runs or results.status(cell) != "ok":
        return "it has no finished runs on some dataset"
    if record.embedding is None and any(
        row.method for row in results.outline.rows if row.label == cell.label
    ):
        return "no run stored an embedding; `mvbench run` with this figure stores one"
    return "it hands back no embedding_, membership_ or affinity_"


def _apart(frame: pd.DataFrame, looks: Looks) -> list[Looks]:
    """Return the methods of a frame in groups whose curves can be told apart. The focus is in each."""
    labels = list(frame.method.unique())
    focus = [label for label in labels if looks[label].is_focus]
    groups = _groups([label for label in labels if label not in focus], MOST_METHODS - len(focus)) or [[]]
    return [{label: looks[label] for label in group + focus} for group in groups]


def _perturbation(results: Results, looks: Looks) -> Parts:
    outline, titles = results.outline, dataset_titles(results.outline)
    for kind, curves in perturbation_curves(results).groupby("kind", sort=False):
        caption = f"Scores against {kind_title(kind)}; bands are one standard deviation over the runs."
        caption += " A level without a score has no point." * bool(curves["mean"].isna().any())
        for some in _apart(curves.dropna(subset="mean"), looks):
            panels, legend = [], ""
            for (name, metric), frame in curves.groupby(["dataset", "metric"], sort=False):
                if not (drawn := some.keys() & set(frame.dropna(subset="mean").method)):
                    continue
                if filled := drawn & _filled(outline, name, kind):
                    legend = f"[{plots.FILLED_MARK}], hollow markers: {captions.MARKS[plots.FILLED_MARK]}"
                x, scale = kind_title(kind), Scale(metric, outline)
                draw = partial(plots.curves, frame=frame, x=x, scale=scale, looks=some, filled=filled)
                panels.append(Panel(titles[name], [kind, name, metric], draw))
            yield Sheet(panels, caption, columns=(2, 3), legend=legend)


def _filled(outline: Outline, dataset: str, kind: str) -> set[str]:
    """Return the rows that the table marks as given mean-filled views."""
    names = (captions.row_name(row, outline, [dataset], masked=kind in PROTOCOLS) for row in outline.rows)
    return {name.text for name in names if plots.FILLED_MARK in name.marks.split(",")}


def _scaling(results: Results, looks: Looks) -> Parts:
    sizes = {dataset.name: dataset.n_samples for dataset in results.outline.datasets}
    timing = results.timing.assign(samples=results.timing.dataset.map(sizes))
    timed, unfinished = timing[timing.status == "ok"], timing[timing.status != "ok"]
    if timed.samples.nunique() > 1:
        for some in _apart(timed, looks):
            caption = "The time of one cold fit against the number of samples, on logarithmic axes."
            yield Sheet([Panel("", [], partial(plots.times, frame=timed, looks=some))], caption)
        for (label, status), fits in unfinished.groupby(["method", "status"], sort=False):
            yield f"No time of {label} at {listed(f'{n:,}' for n in fits.samples)} samples: {status}."


def _critical_difference(results: Results, _: Looks) -> Parts:
    for metric in results.outline.metrics:
        if (comparison := Comparison(results.shown_as(metrics=[metric]))) and (test := comparison.friedman):
            ranks, difference = comparison.mean_ranks[metric], test.critical_difference
            title = f"Mean rank by {metric_title(metric)} over {counted(len(comparison.datasets), 'dataset')}"
            draw = partial(
                plots.critical_difference, ranks=ranks, difference=difference, focus=results.outline.focus
            )
            caption = (
                f"Critical-difference diagram, with ranks among these {len(ranks)} methods. Nemenyi's test cannot "
                "tell apart the methods that a bar joins."
            )
            height = plots.critical_difference_height(ranks, difference)
            yield Sheet([Panel(title, [], draw)], caption, height, beside=1.7)


SHEETS: dict[str, Callable[[Results, Looks], Parts]] = {
    "affinity": _affinity,
    "convergence": _convergence,
    "sensitivity": partial(_sensitivity, draw=searches.flat, height=2.55),
    "sensitivity-3d": partial(_sensitivity, draw=searches.solid, height=2.65),
    "bars": _bars,
    "weights": _weights,
    "scatter": _scatter,
    "tsne": _tsne,
    "scaling": _scaling,
    "perturbation": _perturbation,
    "critical-difference": _critical_difference,
}
