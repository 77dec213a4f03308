"""An experiment's ranks, tests and intervals, in tables and words."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from mvbench.experiment.results.outline import Outline
from mvbench.experiment.results.results import Results
from mvbench.metrics import METRICS
from mvbench.report.render.blocks import Paragraph, Prose, Table
from mvbench.report.render.latex import safe_name
from mvbench.report.tables import captions, statistics
from mvbench.report.tables.scores import means
from mvbench.report.tables.statistics import ALPHA, FRIEDMAN_LEAST
from mvbench.report.wording import dataset_titles, listed, merit, metric_title, score_text
from mvbench.text import counted

_SEEDS = (
    "Each dataset counts once, by its mean score. Seeds of one k-means are not independent evidence: "
    "their spread says nothing about other data."
)


@dataclass
class Comparison:
    """The ranked rows of an experiment, on the datasets where all were tried. Tests use the first metric."""

    results: Results

    @property
    def metric(self) -> str:
        return self.results.outline.metrics[0]

    @cached_property
    def labels(self) -> list[str]:
        """The ranked rows, but for any that could be tried nowhere, as for lack of a package."""
        outline = self.results.outline
        tried = {cell.label for cell in outline.cells if self.results.status(cell) != "not run"}
        return [row.label for row in outline.rows if row.ranked and row.label in tried]

    @cached_property
    def datasets(self) -> list[str]:
        def complete(name: str) -> bool:
            statuses = {self.results.status(self.results.cell(name, label)) for label in self.labels}
            return "ok" in statuses and "not run" not in statuses

        return [dataset.name for dataset in self.results.outline.datasets if complete(dataset.name)]

    @property
    def focus(self) -> str:
        """The row that is tested against each other one, unless there is none or it could be tried nowhere."""
        return focus if (focus := self.results.outline.focus) in self.labels else ""

    def __bool__(self) -> bool:
        return len(self.labels) > 1 and bool(self.datasets)

    def merits(self, metric: str) -> pd.DataFrame:
        return merit(
            means(self.results, metric).loc[self.datasets, self.labels], metric, self.results.outline
        )

    @cached_property
    def mean_ranks(self) -> pd.DataFrame:
        """Methods in rows, the best first, and metrics in columns."""
        by_metric = {m: statistics.ranks(self.merits(m)).mean() for m in self.results.outline.metrics}
        return pd.DataFrame(by_metric).sort_values(self.metric, kind="stable")

    @cached_property
    def friedman(self) -> statistics.Friedman | None:
        return statistics.friedman(self.merits(self.metric))

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """The pairs of the focus, or else every pair with the one of the better mean rank first."""
        return statistics.pairs(self.merits(self.metric)[self.mean_ranks.index], self.focus)

    def rank_table(self) -> Table:
        won, n = statistics.wins(self.merits(self.metric)), len(self.datasets)
        rows = []
        for label, ranks in self.mean_ranks.iterrows():
            wins, losses = won.loc[label].sum(), won[label].sum()
            ties = n * (len(self.labels) - 1) - wins - losses
            rows.append([label, *(f"{rank:.2f}" for rank in ranks), f"{wins}–{ties}–{losses}"])
        notes = [
            f"1 is best, and scores that are printed alike are tied. Wins, ties and losses count "
            f"{metric_title(self.metric)} against every other method on every dataset."
        ]
        if self.merits(self.metric).isna().any(axis=None):
            notes.append("A cell without a score ranks last.")
        titles = dataset_titles(self.results.outline)
        if left_out := [title for name, title in titles.items() if name not in self.datasets]:
            notes.append(f"Left out for lack of scores: {listed(left_out)}.")
        if n < (needed := statistics.datasets_needed(len(self.labels), has_focus=bool(self.focus))):
            notes.append(
                f"There are too few datasets for a corrected pairwise test to reach significance: among "
                f"{len(self.labels)} methods, even one that wins everywhere needs {needed}."
            )
        header = ["Method", *map(metric_title, self.mean_ranks.columns), "Wins–ties–losses"]
        return Table(f"Mean ranks over {counted(n, 'dataset')}", header, rows, notes, name="ranks")

    def tests(self) -> list[Prose]:
        """Return the Friedman test and the pairwise tests, or why there are none."""
        return [
            Paragraph(_SEEDS),
            Paragraph(self._friedman_text()),
            *self._pair_tables("pairs.csv has them all."),
        ]

    def paper_tables(self) -> list[Table]:
        """Return the ranks, with Friedman's test among their notes, and the pairwise tests."""
        ranks = self.rank_table()
        notes = [*ranks.notes, self._friedman_text()] if self.friedman else ranks.notes
        return [replace(ranks, notes=notes), *self._pair_tables()]

    def _pair_tables(self, *about_the_rest: str) -> list[Table]:
        if len(self.datasets) < 2:
            return []
        leader = self.focus or self.mean_ranks.index[0]
        shown = self.pairs[(self.pairs.method == leader) | (self.pairs.p_holm < ALPHA)]
        rows = [
            [p.method, p.rival, f"{p.wins}–{p.ties}–{p.losses}", f"{p.p:.3g}", f"{p.p_holm:.3g}"]
            for p in shown.itertuples()
        ]
        note = "Exact two-sided Wilcoxon signed-rank tests over the datasets, with Holm's correction for "
        if self.focus:
            note += f"the {counted(len(self.pairs), 'comparison')} of {self.focus} alone."
        else:
            note += (
                f"{counted(len(self.pairs), 'pair')}. Shown: the pairs of the best-ranked method, and any other "
                f"below {ALPHA} after correction."
            )
            note = " ".join([note, *about_the_rest])
        header = ["Method", "Rival", "Wins–ties–losses", "p", "Corrected p"]
        return [
            Table(
                f"Pairwise tests on {metric_title(self.metric)}", header, rows, [note], left=2, name="tests"
            )
        ]

    def _friedman_text(self) -> str:
        n, k = len(self.datasets), len(self.labels)
        if (test := self.friedman) is None:
            return (
                f"No Friedman test: it needs {FRIEDMAN_LEAST} datasets, {FRIEDMAN_LEAST} methods and scores "
                f"that differ, and this experiment has {counted(n, 'dataset')} and {k} methods."
            )
        finding = "do not all rank alike" if test.p < ALPHA else "cannot be told apart"
        text = (
            f"Friedman test on {metric_title(self.metric)}: χ² = {test.statistic:.2f} with {k - 1} degrees of "
            f"freedom, p = {test.p:.2g}, so at the {ALPHA} level the methods {finding}. Nemenyi's critical "
            f"difference between mean ranks is {test.critical_difference:.2f}."
        )
        if test.critical_difference >= k - 1:
            text += " No two ranks can be that far apart: there are too few datasets."
        return text + (" With fewer than 10 datasets the p-value is rough." if n < 10 else "")


def interval_tables(results: Results) -> list[Table]:
    """Return, under ``resample``, intervals for the first metric and for its paired difference from the best."""
    outline, tables = results.outline, []
    if not outline.resample or outline.runs < 2:
        return []
    metric, ranked = outline.metrics[0], [row.label for row in outline.rows if row.ranked]
    low, high = METRICS[metric].bounds
    for dataset in outline.datasets:
        runs = results.runs[results.runs.dataset == dataset.name]
        scores = runs.pivot(index="seed", columns="method", values=metric)[runs.method.unique()].dropna(
            axis=1
        )
        if (rivals := scores.filter(ranked)).empty:
            continue
        best, shared = (
            merit(rivals.mean(), metric, outline).idxmax(),
            0 if dataset.generated else outline.resample,
        )
        rows = []
        for label, values in scores.items():
            gap = (
                ["", ""]
                if label == best
                else _interval(values - scores[best], shared, (low - high, high - low), outline)
            )
            rows.append([label, *_interval(values, shared, (low, high), outline), *gap])
        note = (
            f"From {len(scores)} paired subsamples of {100 * outline.resample:g}%. The intervals allow for any "
            "overlap of the subsamples. They are approximate, and are not corrected for the number of methods, "
            "for picking the best, or for tuning on the same labels."
        )
        if shared > 0.5:
            note += " Where a method's runs jump about they are too wide, and resample: 0.5 narrows them."
        header = ["Method", metric_title(metric), "95% interval", f"Minus {best}", "95% interval"]
        title, name = (
            f"Intervals on {dataset_titles(outline)[dataset.name]}",
            f"intervals-{safe_name(dataset.name)}",
        )
        tables.append(Table(title, header, rows, [*captions.units(outline, [metric]), note], name=name))
    return tables


def _interval(values: pd.Series, share: float, bounds: tuple[float, float], outline: Outline) -> list[str]:
    mean, half = values.mean(), statistics.half_width(values.to_numpy(), share)
    ends = max(mean - half, bounds[0]), min(mean + half, bounds[1])
    middle, low, high = (score_text(value, outline.metrics[0], outline) for value in (mean, *ends))
    return [middle, f"{low} to {high}"]
