"""``cluster``."""

from typing import Annotated, Any

import typer

from mvbench.cli.common import RESULTS, DataDir, Device, Name, Out, assignments, show
from mvbench.cli.file_options import with_file_options
from mvbench.errors import InputError


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


@with_file_options
def cluster(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="One file for each view, or one with all.")
    ],
    clusters: Annotated[str, _option("K", "The number of clusters, or auto to estimate it.")] = "auto",
    method: Annotated[str, _option("NAME", "Any method, built in or your own.")] = "auto",
    param: Annotated[
        list[str] | None, _option("NAME=VALUE", "A parameter of the method; may be repeated.")
    ] = None,
    seed: Annotated[int, _option("N", "The random seed.")] = 0,
    *,
    file_options: dict[str, Any],
    name: Name = None,
    out: Out = RESULTS,
    data_dir: DataDir = None,
    device: Device = None,
) -> None:
    """Cluster your own views, and write labels.csv and a report."""
    if clusters != "auto" and not clusters.isdecimal():
        raise InputError(f"--clusters must be a whole number or auto, not '{clusters}'")
    from mvbench.api import clustering

    result = clustering.cluster(
        files[0] if len(files) == 1 else files,
        clusters="auto" if clusters == "auto" else int(clusters),
        method=method,
        params=assignments(param, "--param"),
        seed=seed,
        name=name,
        out=out,
        data_dir=data_dir,
        device=device or "cpu",
        **file_options,
    )
    show(result.summary)
