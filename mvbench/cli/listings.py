"""``datasets``, ``methods`` and ``configs``: list them all, or describe one."""

import inspect
from collections.abc import Sequence
from typing import Annotated

import typer

from mvbench.cli.common import DataDir, show
from mvbench.errors import InputError, look_up

One = Annotated[str | None, typer.Argument(metavar="[NAME]", help="Describe this one.")]


def _print_columns(rows: Sequence[Sequence[object]]) -> None:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows)]
    for row in rows:
        show("  ".join(str(cell).ljust(width) for cell, width in zip(row, widths)).rstrip())


def datasets(
    name: One = None,
    fetch: Annotated[bool, typer.Option("--fetch", help="Download it now.")] = False,
    data_dir: DataDir = None,
) -> None:
    """List the benchmark datasets, or describe one."""
    from mvbench import data

    def state(entry: data.Entry) -> str:
        return (
            "built in"
            if not entry.needs_download
            else "on disk"
            if data.locate(entry.name, data_dir)
            else "to download"
        )

    if name is None:
        if fetch:
            raise InputError("name the dataset to fetch, as in: mvbench datasets msrc-v1 --fetch")
        rows = [
            (e.name, e.samples, e.classes, len(e.dims), state(e), e.variant) for e in data.catalog().values()
        ]
        return _print_columns([("name", "samples", "classes", "views", "data", "variant"), *rows])
    entry = data.catalog()[look_up("dataset", name, data.catalog())]
    if fetch and entry.needs_download:
        data.fetch(entry.name, data_dir)
    path = data.locate(entry.name, data_dir) if entry.needs_download else None
    views = [f"{view} ({dim})" for view, dim in zip(entry.view_names, entry.dims)] or map(str, entry.dims)
    facts = [
        ("name", entry.name),
        ("variant", entry.variant),
        ("samples", entry.samples),
        ("classes", entry.classes),
    ]
    facts += [("features", ", ".join(views)), ("credit", entry.credit), ("data", str(path or state(entry)))]
    return _print_columns([*facts, *(("URL", url) for url in entry.urls)])


def methods(name: One = None) -> None:
    """List the methods, or describe one."""
    from mvbench import methods as registry

    if name is None:
        summaries = [
            (key, str(inspect.getdoc(registry.get(key))).partition("\n")[0]) for key in registry.names()
        ]
        return _print_columns(summaries)
    cls = registry.get(name)
    show(f"{cls.info.label}: {cls.info.source}\n\n{inspect.getdoc(cls)}\n")
    grid = {key: ", ".join(map(str, values)) for key, values in cls.info.grid.items()}
    rows = [(key, value, grid.get(key, "")) for key, value in cls().get_params().items()]
    return _print_columns([("parameter", "default", "grid"), *rows])


def configs(name: One = None) -> None:
    """List the bundled configs, or print one as a start for your own."""
    from mvbench.experiment.config import yamlfile
    from mvbench.experiment.config.load import bundled_configs

    files = bundled_configs()
    if name is None:
        return _print_columns([(key, yamlfile.read(path)["title"]) for key, path in files.items()])
    path = files[look_up("config", name, files)]
    return show(path.read_text(encoding="utf-8").rstrip())
