"""``datasets``, ``methods`` and ``configs``: list them all, or describe one."""

import inspect
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mvbench.cli.common import DataDir, show
from mvbench.cli.file_options import with_file_options
from mvbench.errors import InputError, look_up
from mvbench.text import aligned, plain

if TYPE_CHECKING:
    from mvbench.data import Dataset

One = Annotated[str | None, typer.Argument(metavar="[NAME]", help="Describe this one.")]


def _print_columns(rows: Sequence[Sequence[object]]) -> None:
    show("\n".join(aligned(rows)))


@with_file_options
def datasets(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME|FILE", help="Describe this one, or show how these files are read."),
    ] = None,
    fetch: Annotated[bool, typer.Option("--fetch", help="Download it now.")] = False,
    data_dir: DataDir = None,
    *,
    file_options: dict[str, Any],
) -> None:
    """List the benchmark datasets, describe one, or show how your own files would be read."""
    from mvbench import data

    if names and (len(names) > 1 or file_options or not data.is_name(names[0])):
        if fetch:
            raise InputError("--fetch takes one name from the catalog, and no options for reading files")
        return _show_roles(data.load_dataset(names, data_dir=data_dir, keep_absent=True, **file_options))
    if file_options:
        raise InputError(
            f"--{next(iter(file_options))} needs files, as in: mvbench datasets rna.csv protein.csv"
        )

    def state(entry: data.Entry) -> str:
        if not entry.needs_download:
            return "built in"
        return "on disk" if data.locate(entry.name, data_dir) else "to download"

    if not names:
        if fetch:
            raise InputError("name the dataset to fetch, as in: mvbench datasets msrc-v1 --fetch")
        rows = [
            (e.name, e.samples, e.classes, len(e.dims), state(e), e.variant) for e in data.catalog().values()
        ]
        return _print_columns([("name", "samples", "classes", "views", "data", "variant"), *rows])
    entry = data.entry(names[0])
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


def _show_roles(dataset: "Dataset") -> None:
    """Print what each part of each source was taken for, then the other notes, then the result."""
    from mvbench.data import preview

    lines = []
    for where in dict.fromkeys(part.where for part in dataset.roles):
        parts = [part for part in dataset.roles if part.where == where]
        rows = [("", part.role, f"{part.subject}; {part.remark}".removesuffix("; ")) for part in parts]
        lines += [where, *aligned(rows), ""]
    told = set(map(str, dataset.roles))
    lines += [note for note in dataset.notes if note not in told]
    lines += preview(dataset)
    lines.append(f"classes: {dataset.n_clusters or 'none'}")
    show("\n".join(map(plain, lines)))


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
