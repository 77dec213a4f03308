"""What the commands share: options, the reading of ``NAME=VALUE``, and exit statuses."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from mvbench.errors import DatasetUnavailable, InputError

Out = Annotated[Path, typer.Option(metavar="DIR", help="The results root.")]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Worker processes; by default, one for each core.")
]
DataDir = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Look here first for benchmark files, as MVBENCH_DATA does."),
]
Device = Annotated[
    str | None, typer.Option(metavar="NAME", help="cpu, cuda or cuda:N, for the dense solvers.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run the tasks on this Dask scheduler.")
]
Name = Annotated[str | None, typer.Option(metavar="FOLDER", help="The output folder's name.")]
Retune = Annotated[bool, typer.Option("--retune", help="Search again, ignoring tuned files.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Retire the stored runs, and compute them again.")]
InProcess = Annotated[
    bool, typer.Option("--in-process", help="Fit without workers, for a debugger. No run is reused.")
]
DryRun = Annotated[
    bool,
    typer.Option(
        "--dry-run", help="List the tasks stored and to do, what has changed, and the estimated time."
    ),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a config key; may be repeated."),
]
RESULTS = Path("results")


def assignments(items: list[str] | None, option: str, *, lists: bool = False) -> dict[str, Any]:
    """Return ``NAME=VALUE`` items with their values read as YAML, or as comma-separated lists."""
    from mvbench.experiment.config.yamlfile import parse

    found = {}
    for item in items or []:
        name, equals, text = item.partition("=")
        name = name.strip().replace("-", "_")
        if not equals or not name or not text.strip():
            raise InputError(f"{option} {item}: write it as NAME=VALUE")
        if name in found:
            raise InputError(f"{option}: '{name}' is given twice")
        found[name] = parse(f"[{text.strip('[] ')}]" if lists else text, f"{option} {item}")
    return found


def show(text: str) -> None:
    """Print a result."""
    from mvbench.api.console import to_stdout

    to_stdout(text)


def guarded(command: Callable[..., int | None]) -> Callable[..., None]:
    """Turn a command's result, or an error that is meant for the user, into an exit status."""

    @functools.wraps(command)
    def call(**options: Any) -> None:
        from mvbench.api.console import clock

        try:
            with clock():
                status = command(**options)
        except InputError as error:
            _stop(f"error: {error}", 2)
        except DatasetUnavailable as error:
            _stop(str(error), 3)
        except MemoryError:
            _stop("error: there is not enough memory for this input", 2)
        except OSError as error:
            _stop(f"error: {error}", 2)
        except KeyboardInterrupt:
            again = "without --fresh" if options.get("fresh") else "again"
            advice = f" Finished runs are stored; to go on, run the same command {again}."
            _stop("\nInterrupted." + (advice if "fresh" in options else ""), 130)
        raise typer.Exit(status or 0)

    return call


def _stop(message: str, status: int) -> NoReturn:
    print(message, file=sys.stderr)
    raise typer.Exit(status)
