"""One row on one dataset: the runs that it needs, first to choose its parameters and then to score them."""

import itertools
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mvbench.errors import InputError
from mvbench.experiment.config import figures
from mvbench.experiment.config.schema import Config
from mvbench.experiment.plan import grids, multiples
from mvbench.experiment.plan.datasets import LoadedDataset
from mvbench.experiment.plan.methods import Method, Resolver
from mvbench.experiment.plan.rows import Row
from mvbench.experiment.plan.runs import Run, Setting, fingerprint
from mvbench.experiment.plan.tuned import Winners, used_by_search
from mvbench.experiment.results import manifest
from mvbench.experiment.results.outline import Cell, Perturbed, RunRef, Trial
from mvbench.experiment.results.records import Record
from mvbench.experiment.results.results import worst_status
from mvbench.experiment.selection import RULES
from mvbench.experiment.usage.state import relative

Params = dict[str, Any]
Steps = Generator[list[Run], list[Record], Any]
"""Yields the runs that it needs next, and is sent their records."""


@dataclass(frozen=True)
class Context:
    """What the cells of an experiment share."""

    config: Config
    resolve: Resolver
    winners: Winners
    root: Path
    """The results root. A plug-in is known by its place relative to it, so that the two can be moved together."""


class CellPlan:
    """Fills in a `Cell` as `steps` goes on."""

    def __init__(
        self,
        dataset: LoadedDataset,
        row: Row,
        by_dataset: Params,
        context: Context,
        parent: "CellPlan | None",
    ) -> None:
        grid = {name: values for name, values in row.grid.items() if name not in by_dataset}
        self.row = replace(row, params=row.params | by_dataset, grid=grid)
        """The row as it is on this dataset."""
        self.dataset, self.context, self.parent = dataset, context, parent
        self.cell = Cell(dataset=dataset.info.name, label=row.info.label, by_dataset=by_dataset)
        self.title = f"{row.info.label} on {dataset.info.title}"
        self.given: Params | None = None
        """Once they are known, the parameters that the config or a search set. ``params_from`` takes them over."""

    @property
    def is_decided(self) -> bool:
        return self.given is not None or bool(self.cell.failure)

    @property
    def lacks_winner(self) -> bool:
        """It has several points to choose from, and no tuned file names the best."""
        return len(list(itertools.islice(self._candidates(), 2))) > 1

    def steps(self) -> Steps:
        """Ask for the search, if there is one, and then for the final runs."""
        inherited: Params = {}
        if parent := self.parent:
            while not parent.is_decided:
                yield []
            if parent.given is None:
                cause = f"it takes its parameters from {parent.cell.label}, whose search failed"
                self.cell.failure, self.cell.outcome = cause, parent.cell.outcome
                return
            inherited = self._inherited(parent.given)
            self._note_inheritance(parent.cell, inherited)
        given = inherited | self.row.params
        winner = yield from self._choose(given)
        if winner is not None:
            self.given, self.cell.chosen = given | winner, self.cell.chosen | winner
            yield from self._score(self._setting(self.given))

    def settings(self) -> Iterator[Setting]:
        """Yield every setting that this cell can come to run, whichever point wins."""
        yield from map(self._setting, self._candidates())
        if (rule := RULES.get(self.row.info.select)) and rule.guide and self.row.grid:
            yield self._guide(rule.guide)

    def _candidates(self) -> Iterator[Params]:
        for theirs in self.parent._candidates() if self.parent else [{}]:
            given = self._inherited(theirs) | self.row.params
            points = self._points(given)
            tuned = self.context.winners.find(self._search_key(given, points), self.row.method.ref)
            yield from (
                given | point
                for point in ([multiples.check(self.row.method, tuned.params)] if tuned else points)
            )

    def _inherited(self, theirs: Params) -> Params:
        method = self.row.method
        return multiples.check(method, {k: v for k, v in theirs.items() if method.signature.accepts(k)})

    def _note_inheritance(self, theirs: Cell, inherited: Params) -> None:
        cell = self.cell
        cell.chosen = {k: inherited[k] for k in theirs.chosen if k in inherited and k not in self.row.params}
        taken = inherited.keys() - self.row.params.keys() - self.row.grid.keys()
        cell.by_dataset = {k: inherited[k] for k in theirs.by_dataset if k in taken} | cell.by_dataset
        if cell.chosen:
            cell.select, cell.n_points = theirs.select, theirs.n_points
            cell.best_view = theirs.best_view and "view" in cell.chosen

    def _grid_points(self, given: Params) -> list[Params]:
        row, n_clusters = self.row, self.dataset.n_clusters
        if not row.grid:
            return [{}]
        start = multiples.in_params(row.method, row.method.signature.defaults | given, n_clusters)
        return grids.points(multiples.in_grid(row.method, row.grid, given, n_clusters), start, row.budget)

    def _points(self, given: Params) -> list[Params]:
        """Return the grid's points. A rule that uses the labels tries a single-view method on each view too."""
        row, n_views, points = self.row, len(self.dataset.info.dims), self._grid_points(given)
        rule = RULES.get(row.info.select)
        has_free_view = row.method.signature.single_view and n_views > 1 and "view" not in given | row.grid
        if rule and rule.uses_labels and has_free_view:
            return [point | {"view": view} for view in range(n_views) for point in points]
        return points

    def _search_key(self, given: Params, points: list[Params]) -> str:
        ref = self.row.method.ref
        # A built-in method's winners outlast a new release, and hold on any device.
        fixed = {k: v for k, v in (self.row.common_params | given).items() if k != "device"}
        identity = ref.name if ref.builtin else [ref.module, ref.attribute]
        data = self.dataset.info.checksum, self.dataset.n_clusters
        return "s" + fingerprint(data, identity, fixed, points, self.row.info.select)

    def _choose(self, given: Params) -> Steps:
        """Return the winning point, or None if the search failed."""
        cell, row, points = self.cell, self.row, self._points(given)
        if points == [{}]:
            return {}
        rule, key = RULES[row.info.select], self._search_key(given, points)
        cell.select, cell.best_view = row.info.select, rule.uses_labels and "view" in points[0]
        cell.n_points = len(self._grid_points(given)) if row.grid else cell.n_points
        if tuned := self.context.winners.find(key, row.method.ref):
            cell.lock, cell.lock_used = key, tuned.used
            return multiples.check(row.method, tuned.params)

        whole = self.dataset.variant()
        settings = [self._setting(given | point) for point in points] + (
            [self._guide(rule.guide)] if rule.guide else []
        )
        runs = [Run(setting, whole, 0, self.title) for setting in settings]
        records = yield runs
        guide = records.pop() if rule.guide else Record(labels=whole.data.labels)
        cell.search = [Trial(point=point, run=ref) for point, ref in zip(points, _references(runs, records))]
        scored = [
            (point, record.labels) for point, record in zip(points, records) if record.labels is not None
        ]
        if not scored:
            cell.failure, cell.outcome = "no point of its search has a score", worst_status(records)
            return None
        if guide.labels is None:
            cell.failure = (
                f"{rule.guide}, which {cell.select} selection compares with, failed:\n{guide.error}"
            )
            return None
        if len(scored) == len(points):
            cell.lock, cell.lock_used = key, used_by_search(records)
        merits = [rule.merit(guide.labels, labels) for _, labels in scored]
        return scored[merits.index(max(merits))][0]

    def _score(self, setting: Setting) -> Steps:
        cell, config = self.cell, self.context.config
        cell.params = setting.params

        def repeats(kind: str = "", level: float = 0) -> list[Run]:
            variants = (
                self.dataset.variant(seed, config.resample, kind, level) for seed in range(config.runs)
            )
            return [Run(setting, variant, seed, self.title) for seed, variant in enumerate(variants)]

        levels = config.perturb.levels() if config.perturb else []
        runs = repeats() + [run for kind, level in levels for run in repeats(kind, level)]
        asked = figures.asked([f.written() for f in config.figures], self.row.info, self.dataset.info)
        runs[0].picture, runs[0].embedding = "affinity" in asked, "needed" if "tsne" in asked else "kept"
        if cell.search and config.runs > 1 and "tsne" not in asked:
            runs[1].embedding = "kept"  # the search has already made the first run, without one
        if config.timing:
            runs.append(Run(setting, self.dataset.variant(), 0, self.title, timed_on=manifest.processor()))
        references = _references(runs, (yield runs))
        cell.timing = references.pop() if config.timing else None
        cell.runs, *damaged = (
            references[k : k + config.runs] for k in range(0, len(references), config.runs)
        )
        cell.perturbed = [
            Perturbed(kind=kind, level=level, runs=some) for (kind, level), some in zip(levels, damaged)
        ]

    def _setting(self, given: Params) -> Setting:
        return self._complete(self.row.method, self.row.common_params | given)

    def _guide(self, name: str) -> Setting:
        return self._complete(self.context.resolve(name), {})

    def _complete(self, method: Method, given: Params) -> Setting:
        n_clusters = self.dataset.n_clusters
        try:
            params = method.signature.complete({"n_clusters": n_clusters} | given)
        except InputError as error:
            where = f" for {self.cell.dataset}" if self.row.params_by_dataset else ""
            raise InputError(f"methods: {error}{where}") from None
        params = multiples.in_params(method, params, n_clusters)
        ref = method.ref
        place = "" if ref.builtin else relative(ref.folder, str(self.context.root.resolve()))
        key = fingerprint(self.dataset.info.checksum, place, ref.module, ref.attribute, params)
        return Setting(method, params, key)


def _references(runs: list[Run], records: list[Record]) -> list[RunRef]:
    return [RunRef(record.id, run.variant.data.checksum, run.seed) for run, record in zip(runs, records)]
