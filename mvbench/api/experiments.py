"""Running experiments."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from mvbench import report
from mvbench.api import purposes
from mvbench.api.console import LIBRARY, Console
from mvbench.api.folders import choosing, writing
from mvbench.api.folders.choosing import Purpose
from mvbench.api.objects import plain_keys
from mvbench.api.publishing import ALWAYS_WRITTEN, Outcome, place, publish, remember
from mvbench.api.purposes import ConfigSource
from mvbench.errors import DatasetUnavailable
from mvbench.experiment.config.load import bundled_name, find_config, load_config
from mvbench.experiment.execute.runner import Runner, Work
from mvbench.experiment.execute.worker import Worker
from mvbench.experiment.plan.cells import Context
from mvbench.experiment.plan.datasets import DatasetLoader
from mvbench.experiment.plan.plan import Plan, located
from mvbench.experiment.plan.tuned import Winners
from mvbench.experiment.results.results import Results
from mvbench.papers import committed
from mvbench.text import plain


@dataclass(frozen=True)
class Experiment:
    """A checked config, ready to run."""

    plan: Plan
    purpose: Purpose
    bundled: str
    """The name of the bundled config that it is or varies, if any."""


@dataclass(kw_only=True)
class Session:
    """The settings, datasets and workers that the experiments of one command share. Use it in a ``with``."""

    out: str | Path = "results"
    jobs: int | None = None
    data_dir: str | Path | None = None
    device: str | None = None
    scheduler: str | None = None
    retune: bool = False
    fresh: bool = False
    in_process: bool = False
    console: Console = LIBRARY
    first_worker: Worker | None = None
    """One that is already starting."""

    def __post_init__(self) -> None:
        self.root, notify = Path(self.out).expanduser(), self.console.notify
        self.datasets = DatasetLoader(None if self.data_dir is None else Path(self.data_dir), notify)
        self.runner = Runner(
            self.root,
            notify,
            jobs=self.jobs,
            scheduler=self.scheduler,
            in_process=self.in_process,
            first_worker=self.first_worker,
        )
        self._to_retire: list[Plan] = []

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.runner.close()

    def plan(
        self, source: ConfigSource, overrides: Mapping[str, Any] | None = None, default_name: str = ""
    ) -> Experiment:
        """Check an experiment. Only a dataset's download writes anything."""
        overrides = {**({"device": self.device} if self.device else {}), **(overrides or {})}
        overrides = plain_keys(overrides, self.runner.resolve, self.datasets)
        if isinstance(source, Mapping):
            source = plain_keys(source, self.runner.resolve, self.datasets)
        config = load_config(source, overrides)
        purpose = purposes.of_experiment(source, overrides, config, self.root)
        if default_name and not purpose.is_named:
            config, purpose = (
                config.model_copy(update={"name": default_name}),
                replace(purpose, name=default_name),
            )
        with located(config.name if isinstance(source, Mapping) else str(source)):
            winners = Winners([] if self.retune else config.tuned, self.runner.current)
            plan = Plan(Context(config, self.runner.resolve, winners, self.root), self.datasets)
        self._to_retire += [plan] * self.fresh
        return Experiment(
            plan, purpose, "" if isinstance(source, Mapping) else bundled_name(find_config(source))
        )

    def prepare(self, experiment: Experiment) -> Work:
        """List an experiment's work, and check that its folder can be written."""
        work = self.runner.prepare(experiment.plan, ignore_store=bool(self._to_retire))
        writing.check(choosing.choose(self.root, experiment.purpose), ALWAYS_WRITTEN, experiment.plan.inputs)
        for remark in experiment.plan.remarks:
            self.console.notify(plain(remark))
        return work

    def preview(self, experiment: Experiment) -> Work:
        """List an experiment's work on a copy of its plan, which may be used up."""
        return self.runner.prepare(experiment.plan.anew(), ignore_store=bool(self._to_retire))

    def run(self, experiment: Experiment, text: Callable[[Results], str] = report.table_text) -> Outcome:
        """Run an experiment, print its table and write its folder."""
        work, plan = self.prepare(experiment), experiment.plan
        # The runs of every experiment planned so far go, as the command may be resumed in any of them.
        if self._to_retire:
            self.runner.retire(self._to_retire)
            self._to_retire = []
        outcome = place(self.runner.finish(work), self.root, experiment.purpose)
        self.console.show(text(outcome.results))
        remember(outcome, self.root)
        publish(outcome, self.console, plan.inputs, plan.config.tuned)
        if experiment.bundled and (table := committed.table(experiment.bundled, outcome.unavailable)):
            self.console.show(f"\nCommitted table, not recomputed: this copy ships with mvbench.\n\n{table}")
        return outcome


def run(
    config: ConfigSource,
    *,
    out: str | Path = "results",
    jobs: int | None = None,
    data_dir: str | Path | None = None,
    scheduler: str | None = None,
    retune: bool = False,
    fresh: bool = False,
    in_process: bool = False,
    **overrides: Any,
) -> pd.DataFrame:
    """Run an experiment as ``mvbench run`` does, write its folder, and return its summary.

    Parameters
    ----------
    config : str, path or dict
        A YAML file, a bundled name, or the keys themselves. Among keys, a function, a class or an estimator may
        stand for a method's name, a `Dataset` for a dataset's, and NumPy's values for numbers and lists.
    out : path
        The results root.
    jobs : int, optional
        Worker processes; by default, one for each core.
    data_dir : path, optional
        Where to look first for benchmark files.
    scheduler : str, optional
        The address of a Dask scheduler to run the tasks on.
    retune, fresh : bool
        Ignore tuned files; retire the stored runs and compute them again.
    in_process : bool
        Fit in this process, for a debugger. Errors are raised, and no run is reused now or later.
    **overrides
        Keys in place of the config's, such as ``runs=3`` or ``device="cuda"``.

    Returns
    -------
    DataFrame
        ``dataset, method, metric, mean, std, runs, params``. A cell without a score has NaN for its mean, with
        a warning. Its ``attrs["folder"]`` is the folder that was written, which `load_results` takes.

    Raises
    ------
    DatasetUnavailable
        If none of the datasets could be had.
    """
    with Session(
        out=out,
        jobs=jobs,
        data_dir=data_dir,
        scheduler=scheduler,
        retune=retune,
        fresh=fresh,
        in_process=in_process,
    ) as session:
        outcome = session.run(session.plan(config, overrides))
    if len(outcome.unavailable) == len(outcome.results.outline.datasets):
        raise DatasetUnavailable(str(session.datasets.named(outcome.unavailable[0])))
    if outcome.status:
        warnings.warn(
            f"some runs failed or could not run; see {outcome.folder / 'report.html'}", stacklevel=2
        )
    summary = outcome.results.summary
    summary.attrs["folder"] = str(outcome.folder.absolute())
    return summary
