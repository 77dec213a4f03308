"""An experiment from its config to its results: which runs it needs next, and what they add up to."""

import contextlib
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

import numpy as np

from mvbench.data import label_file, read_labels
from mvbench.errors import InputError, fold, look_up
from mvbench.experiment.config import figures
from mvbench.experiment.config.schema import MAX_TASKS
from mvbench.experiment.plan import presentation
from mvbench.experiment.plan.by_dataset import ByDataset
from mvbench.experiment.plan.cells import CellPlan, Context, Steps
from mvbench.experiment.plan.datasets import DatasetLoader, LoadedDataset, catalog_name, truth_of
from mvbench.experiment.plan.masks import PROTOCOLS
from mvbench.experiment.plan.methods import Method
from mvbench.experiment.plan.rows import GivenRow, Row, plan_rows
from mvbench.experiment.plan.runs import Run, Setting, fingerprint
from mvbench.experiment.results import manifest
from mvbench.experiment.results.outline import Cell, Outline, RunRef
from mvbench.experiment.results.records import Record
from mvbench.experiment.results.results import Results
from mvbench.metrics import METRICS


class Plan:
    """A checked experiment. Making one finds every mistake that can be found without running a method."""

    def __init__(self, context: Context, loader: DatasetLoader, postponed: Collection[str] = ()) -> None:
        self._context, self._loader = context, loader
        self.config = config = context.config
        if not config.datasets:
            raise InputError("it names no datasets; list some under `datasets`")
        for spec in config.datasets:
            catalog_name(spec)  # a misspelt name is reported before anything is downloaded
        self.rows = plan_rows(config, context.resolve)
        self._shown = presentation.fields(config)
        self._shown["focus"] = presentation.focus(config.focus, [row.info for row in self.rows])
        self._check_size()
        opened = [loader.open(spec, describe_only=not self.rows) for spec in config.datasets]
        self.datasets = [data.postponed() if data.info.name in postponed else data for data in opened]
        self._check_datasets()
        self._by_dataset = ByDataset([dataset.info.name for dataset in self.datasets])
        written = [figure.written() for figure in config.figures]
        figures.check(written, [row.info for row in self.rows], [data.info for data in self.datasets])
        self.inputs = [file for dataset in self.datasets if dataset.draws for file in dataset.draws[0].files]
        """The files of data and of labels."""
        self._records: dict[str, Record] = {}
        self._plans: dict[tuple[str, str], CellPlan] = {}
        self._cells = [self._cell(dataset, row) for dataset in self.datasets for row in self.rows]
        self._active = [plan for plan in self._plans.values() if plan.dataset.draws]
        self._waiting: dict[Steps, list[Run] | None] = dict.fromkeys(plan.steps() for plan in self._active)
        """The runs that each unfinished cell waits for; None before it has started."""

    def anew(self, postponed: Collection[str] = ()) -> "Plan":
        """Return the same experiment from its start, with nothing to run on the datasets named."""
        return Plan(self._context, self._loader, postponed)

    def _check_size(self) -> None:
        config = self.config
        repeats = config.runs * (1 + len(config.perturb.levels() if config.perturb else []))
        tasks = len(config.datasets) * sum(
            row.n_points + repeats for row in self.rows if isinstance(row, Row)
        )
        if tasks > MAX_TASKS:
            raise InputError(
                f"it expands to {tasks:,} tasks, and the limit is {MAX_TASKS:,}; set a `budget` or fewer `runs`"
            )

    def _check_datasets(self) -> None:
        names = [fold(dataset.info.name) for dataset in self.datasets]
        for dataset in self.datasets:
            if names.count(fold(dataset.info.name)) > 1:
                raise InputError(f"datasets: two are called '{dataset.info.name}'; give one another `name`")
            for kind, _ in self.config.perturb.levels() if self.config.perturb else []:
                if kind in PROTOCOLS and len(dataset.info.dims) == 1:
                    raise InputError(
                        f"perturb: {kind} takes views away, and '{dataset.info.name}' has only one"
                    )
            for metric in self.config.metrics:
                if METRICS[metric].needs_centers and dataset.draws and dataset.draws[0].centers is None:
                    raise InputError(
                        f"metrics: {metric} needs true centres, which '{dataset.info.name}' lacks"
                    )

    def _cell(self, dataset: LoadedDataset, row: Row | GivenRow) -> Cell:
        if isinstance(row, Row):
            return self._plan(dataset, row).cell
        if row.info.quoted:
            return presentation.quoted_cell(row.spec, dataset.info.name, self._by_dataset)
        return self._read_cell(dataset, row)

    def _plan(self, dataset: LoadedDataset, row: Row) -> CellPlan:
        """Return a cell's plan. A parent's is made first, and so comes first in `_plans`."""
        key = dataset.info.name, row.info.label
        if key not in self._plans:
            parents = (r for r in self.rows if isinstance(r, Row) and r.info.label == row.info.params_from)
            parent = next((self._plan(dataset, other) for other in parents), None)
            place = f"{row.info.label}: params_by_dataset"
            own = self._by_dataset.entry(row.params_by_dataset, dataset.info.name, place)
            self._plans[key] = CellPlan(dataset, row, own, self._context, parent)
        return self._plans[key]

    def _read_cell(self, dataset: LoadedDataset, row: GivenRow) -> Cell:
        cell, files = Cell(dataset=dataset.info.name, label=row.info.label), row.spec.labels
        names = [other.info.name for other in self.datasets]
        with located(f"methods: {cell.label}"):
            if isinstance(files, str):
                if len(names) > 1:
                    raise InputError(f"name the dataset of each file, as in labels: {{{names[0]}: {files}}}")
                files = {names[0]: files}
            file = {look_up("dataset", name, names): file for name, file in (files or {}).items()}.get(
                cell.dataset
            )
            if file is None or not dataset.draws:
                return cell
            if self.config.resample or dataset.info.generated:
                raise InputError("labels from a file cannot follow data that changes with each run")
            path = row.spec.folder / Path(file).expanduser()
            self.inputs.append((label_file(str(path)) or [path])[0])
            for seed, labels in enumerate(read_labels(path, dataset.draws[0])):
                labels = np.unique(labels, return_inverse=True)[1]
                key = fingerprint(dataset.info.checksum, labels.tolist())
                self._records[key] = Record(id=key, labels=labels)
                cell.runs.append(RunRef(key=key, truth=dataset.info.checksum, seed=seed))
        return cell

    def advance(self, answer: Callable[[Run], Record | None]) -> list[Run]:
        """Move every cell on while its runs have an ``answer``, and return those that have none."""
        unanswered: list[Run] = []
        for steps, runs in list(self._waiting.items()):  # a parent comes before the rows that wait for it
            try:
                while all(records := [answer(run) for run in runs or []]):
                    found = list(filter(None, records))
                    self._records |= {record.id: record for record in found}
                    self._waiting[steps] = runs = next(steps) if runs is None else steps.send(found)
                    if not runs:
                        break
                else:
                    unanswered += [run for run, record in zip(runs or [], records) if not record]
            except StopIteration:
                del self._waiting[steps]
        return unanswered

    def settings(self) -> Iterator[Setting]:
        """Yield every setting that this experiment can come to run."""
        return (setting for plan in self._active for setting in plan.settings())

    def cells_of_plugins(self) -> list[tuple[Cell, Method]]:
        return [(plan.cell, plan.row.method) for plan in self._active if not plan.row.method.ref.builtin]

    @property
    def remarks(self) -> list[str]:
        """What the user should know of the methods before the work starts."""
        methods = {row.method: row.info.label for row in reversed(self.rows) if isinstance(row, Row)}
        remarks = [remark for method, label in reversed(methods.items()) for remark in method.remarks(label)]
        return [*remarks, *self._by_dataset.remarks]

    @property
    def titles(self) -> list[str]:
        """The cells that have runs."""
        return [plan.title for plan in self._active]

    @property
    def undecided(self) -> list[CellPlan]:
        """The cells whose final runs wait for a search."""
        return [plan for plan in self._active if not plan.is_decided]

    @property
    def datasets_without_winners(self) -> set[str]:
        """The datasets with a search that no tuned file settles."""
        return {plan.cell.dataset for plan in self._active if plan.lacks_winner}

    def results(self) -> Results:
        """Return what the runs add up to, once `advance` has asked for the last of them."""
        config = self.config
        outline = Outline(
            **config.model_dump(include={"name", "runs", "resample"}),
            **self._shown,
            datasets=[dataset.info for dataset in self.datasets],
            rows=[row.info for row in self.rows],
            cells=self._cells,
            manifest=manifest.describe(
                config, [dataset.info for dataset in self.datasets], (r.used for r in self._records.values())
            ),
        )
        truths = {
            data.checksum: truth_of(
                data, with_points=draw == 0 and any(f.name == "scatter" for f in config.figures)
            )
            for dataset in self.datasets
            for draw, data in dataset.draws.items()
            if self.rows
        }
        return Results(outline, self._records, truths)


@contextlib.contextmanager
def located(place: str) -> Iterator[None]:
    """Put a place before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
