"""``run``, ``grid``, ``reproduce`` and ``report``."""

import contextlib
import dataclasses
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from mvbench.cli.common import (
    RESULTS,
    DataDir,
    Device,
    DryRun,
    Fresh,
    InProcess,
    Jobs,
    Name,
    Out,
    Retune,
    Scheduler,
    Settings,
    assignments,
    show,
)

if TYPE_CHECKING:
    from mvbench.api.experiments import Experiment, Session

ConfigName = Annotated[
    str, typer.Argument(metavar="CONFIG", help="A YAML file, or a bundled name such as table3.")
]
Lambda = Annotated[
    str | None, typer.Option(metavar="[VALUES]", help="Alone, the paper's nine values; or 0.01,0.1.")
]


@contextlib.contextmanager
def _session(arguments: dict[str, Any]) -> Iterator["Session"]:
    """Open the session that a command's arguments describe."""
    from mvbench.experiment.execute.worker import Worker

    with contextlib.closing(Worker()) as worker:
        if "sklearn" not in sys.modules:  # it then loads its libraries while this process does
            worker.start()
        from mvbench.api.console import Console
        from mvbench.api.experiments import Session

        given = {
            field.name: arguments[field.name]
            for field in dataclasses.fields(Session)
            if field.name in arguments
        }
        with Session(console=Console(), first_worker=worker, **given) as session:
            yield session


def _carry_out(session: "Session", experiment: "Experiment", *, dry_run: bool, as_grid: bool = False) -> int:
    from mvbench import report
    from mvbench.api.forecasts import describe_time, describe_work

    if dry_run:
        show(describe_work(work := session.prepare(experiment)))
        if work.jobs:
            show(describe_time(session.runner, [work]))
        return 0
    return session.run(experiment, report.grid_text if as_grid else report.table_text).status


def _overrides(settings: list[str] | None, name: str | None) -> dict[str, Any]:
    return assignments(settings, "--set") | ({} if name is None else {"name": name})


def run(
    config: ConfigName,
    settings: Settings = None,
    dry_run: DryRun = False,
    retune: Retune = False,
    fresh: Fresh = False,
    in_process: InProcess = False,
    name: Name = None,
    out: Out = RESULTS,
    jobs: Jobs = None,
    data_dir: DataDir = None,
    device: Device = None,
    scheduler: Scheduler = None,
) -> int:
    """Run an experiment and print its table."""
    with _session(locals()) as session:
        return _carry_out(session, session.plan(config, _overrides(settings, name)), dry_run=dry_run)


class GridCommand(TyperCommand):
    """Lets ``--lambda-e`` and ``--lambda-d`` stand without a value."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        bare = [
            arg in ("--lambda-e", "--lambda-d") and after[:2] in ("--", "-h")
            for arg, after in zip(args, [*args[1:], "--"])
        ]
        return super().parse_args(ctx, [f"{arg}=paper" if alone else arg for arg, alone in zip(args, bare)])


def grid(
    lambda_e: Lambda = None,
    lambda_d: Lambda = None,
    dataset: Annotated[
        str, typer.Option(metavar="NAME", help="A catalog name, or a file with labels.")
    ] = "uci-digit",
    method: Annotated[
        str, typer.Option(metavar="NAME", help="Any method, built in or your own.")
    ] = "mr-awmsc",
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUES", help="Values to sweep, such as alpha=0.1,1 or alpha=paper."),
    ] = None,
    settings: Settings = None,
    dry_run: DryRun = False,
    fresh: Fresh = False,
    in_process: InProcess = False,
    name: Name = None,
    out: Out = RESULTS,
    jobs: Jobs = None,
    data_dir: DataDir = None,
    device: Device = None,
    scheduler: Scheduler = None,
) -> int:
    """Sweep a method's parameters and print the matrix.

    A parameter that is left out keeps its default. With none given, the method's whole grid is swept.
    """
    from mvbench.api.sweeps import sweep_config, sweep_name

    flags = [
        f"{key}={text}" for key, text in (("lambda_e", lambda_e), ("lambda_d", lambda_d)) if text is not None
    ]
    values = assignments(flags + (param or []), "--param", lists=True)
    with _session(locals()) as session:
        swept = session.runner.resolve(method)
        config, overrides = sweep_config(swept, dataset, values), _overrides(settings, name)
        experiment = session.plan(config, overrides, default_name=sweep_name(swept, dataset))
        return _carry_out(session, experiment, dry_run=dry_run, as_grid=True)


def reproduce(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[CONFIG]...", help="Only these bundled configs.")
    ] = None,
    tolerance: Annotated[
        float | None,
        typer.Option(metavar="X", help="Exit with status 1 if a mean is farther from the committed one."),
    ] = None,
    record: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also write the winners and scores into this folder of configs."),
    ] = None,
    retune: Retune = False,
    fresh: Fresh = False,
    out: Out = RESULTS,
    jobs: Jobs = None,
    data_dir: DataDir = None,
    device: Device = None,
    scheduler: Scheduler = None,
) -> int:
    """Make every table, figure and claim of the three papers."""
    from mvbench.api.reproduction import run_all

    with _session(locals()) as session:
        return run_all(session, names or (), tolerance=tolerance, record=record)[1]


def report(config: ConfigName, settings: Settings = None, name: Name = None, out: Out = RESULTS) -> int:
    """Rebuild tables and figures from stored runs."""
    from mvbench.api.console import Console
    from mvbench.api.rebuilding import rebuild

    return rebuild(config, out.expanduser(), _overrides(settings, name), Console()).status
