"""The command line: parse, call, print. Numerics are imported only once a command runs."""

import gc
import io
import sys

import typer

from mvbench.cli import clustering, experiments, listings
from mvbench.cli.common import guarded

_OBJECTS_PER_COLLECTION = 200_000
"""At Python's own threshold, a table of 100,000 runs spends much of its time in the garbage collector."""

app = typer.Typer(
    name="mvbench",
    rich_markup_mode=None,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _version(wanted: bool) -> None:
    if wanted:
        from mvbench import __version__

        print(f"mvbench {__version__}")
        raise typer.Exit


@app.callback()
def _main(_: bool = typer.Option(False, "--version", callback=_version, help="Print the version.")) -> None:
    """Reproduce three clustering papers, add your method to their tables, or cluster your own data.

    Start with: mvbench run quickstart
    """


app.command()(guarded(experiments.run))
app.command(cls=experiments.GridCommand)(guarded(experiments.grid))
app.command()(guarded(experiments.reproduce))
app.command()(guarded(clustering.cluster))
app.command()(guarded(experiments.report))
app.command()(guarded(listings.datasets))
app.command()(guarded(listings.methods))
app.command()(guarded(listings.configs))


def main() -> None:
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console that is not UTF-8 may lack some symbols
    app(prog_name="mvbench")
