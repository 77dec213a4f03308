"""The reference pages of the manual, written from the code: ``make docs``."""

# ruff: noqa: E501  (its long lines are the lines of the pages)

import ast
import functools
import inspect
import itertools
from pathlib import Path

import typer.main

import mvbench
from mvbench import data, errors, methods
from mvbench.api.clustering import Clustering
from mvbench.api.stored import ExperimentResults
from mvbench.cli import app
from mvbench.data import catalog
from mvbench.experiment.config import schema, yamlfile
from mvbench.experiment.config.load import SETTINGS, bundled_configs
from mvbench.methods import _docstrings

DOCS = Path(__file__).parents[1] / "docs" / "reference"


def table(head, rows):
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join(
        "| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |" for line in lines
    )


def commands_page():

    parts = [
        "# Commands",
        "Results go to standard output, and progress to standard error. [Long runs](../guide/long-runs.md) lists the exit statuses.",
    ]
    for name, command in typer.main.get_command(app).commands.items():
        rows = []
        for option in command.params:
            flag = option.opts[0] if option.opts[0].startswith("--") else ""
            default = (
                "" if option.required or option.default is None or option.default is False else option.default
            )
            rows.append([f"`{' '.join(filter(None, [flag, option.metavar]))}`", default, option.help])
        parts += [f"## mvbench {name}", command.help, table(["", "Default", "Meaning"], rows)]
    return parts


def keys(model):
    rows = []
    for name, field in model.model_fields.items():
        default = field.default if name != "name" else None
        shown = ", ".join(default) if isinstance(default, list) else str(default).lower()
        rows.append(
            [f"`{name}`", f"`{shown}`" if default not in (None, "", [], {}) else "", field.description]
        )
    return table(["Key", "Default", "Meaning"], rows)


def config_page():
    inherited = ", ".join(f"`{key}`" for key in SETTINGS)
    return [
        "# Config keys",
        "A config is a YAML file; `mvbench configs quickstart` prints one to start from. Names of datasets and methods\n"
        "ignore letter case, `-` and `_`. Paths are relative to the file that holds them. A config that names code runs it.",
        keys(schema.Config),
        f"`extends` passes on datasets, methods, tuned files and {inherited}.\n"
        "Where parents differ in one of these settings, set it yourself. `--set KEY=VALUE` replaces a key whole, inherited\n"
        "methods included. A tuned file that is not beside the config is looked for among the bundled ones.",
        "## An entry of `datasets`",
        "A [catalog name](datasets.md), a file, or these keys. [Data formats](data-formats.md) explains those for files.",
        keys(schema.DatasetSpec),
        "## An entry of `methods`",
        "A [method's name](methods.md), or these keys.",
        keys(schema.RowSpec),
        "## `table`",
        "[Tables](tables.md) explains these, and `layout`, `focus`, `latex` and `quoted`.",
        keys(schema.TableOptions),
        "## An entry of `figures`",
        "A [kind of figure](figures.md), or these keys.",
        keys(schema.FigureSpec),
        "## `perturb`",
        keys(schema.Perturbations),
        "## Bundled configs",
        table(
            ["Name", "Title"],
            [[f"`{name}`", yamlfile.read(path)["title"]] for name, path in bundled_configs().items()],
        ),
    ]


def methods_page():
    parts = [
        "# Methods",
        "`mvbench methods NAME` explains each parameter. Every method also takes `n_clusters` and `random_state`. In Python\n"
        "each is a scikit-learn estimator in `mvbench.methods`. Their models, and their departures from the papers, are in\n"
        "[MR-AWMSC](../methods/mrawmsc.md), [MVCTM](../methods/mvctm.md), [KMPCM](../methods/kmpcm.md), [`auto`](../methods/auto.md) and the pages on\n"
        "[subspace](../methods/subspace-baselines.md), [graph](../methods/graph-baselines.md), [spectral](../methods/spectral-baselines.md),\n"
        "[anchor](../methods/anchor-baselines.md) and [k-means](../methods/kmeans-baselines.md) baselines, and on [DAIMC](../methods/daimc.md).",
    ]
    rows = []
    for name in methods.names():
        cls = methods.get(name)
        params = {
            key: value
            for key, value in cls().get_params().items()
            if key not in ("n_clusters", "random_state")
        }
        grid = " × ".join(f"`{key}` ({len(values)})" for key, values in cls.info.grid.items())
        what = (
            f"{inspect.getdoc(cls).splitlines()[0]} {cls.info.source}"
            + ". A reconstruction" * cls.info.reconstruction
        )
        rows.append(
            [f"`{name}`", f"`{cls.__name__}`", what, ", ".join(f"`{k}={v}`" for k, v in params.items()), grid]
        )
    return [*parts, table(["Name", "Class", "What it is", "Defaults", "Grid"], rows)]


def datasets_page():
    rows = [
        [f"`{e.name}`", e.samples, e.classes, ", ".join(map(str, e.dims)), e.source, e.variant, e.credit]
        for e in catalog().values()
    ]
    return [
        "# Datasets",
        "`mvbench datasets NAME` also gives the URLs. [Data formats](data-formats.md) says where downloads go.",
        table(["Name", "Samples", "Classes", "Features", "Source", "Variant", "Credit"], rows),
    ]


def docstring(item):
    """Return a NumPy-style docstring as Markdown."""
    text, sections = _docstrings.parse(inspect.getdoc(item).replace("``", "`"))
    parts = [text.strip()]
    for heading, body in sections.items():
        if heading == "Examples":
            parts.append(f"```pycon\n{body.strip()}\n```")
        elif heading in ("References", "Notes"):
            parts.append(" ".join(body.split()))
        else:
            entries = [entry.partition("\n") for entry in _docstrings.entries(body.strip())]
            rows = [[f"`{name.strip()}`", " ".join(meaning.split())] for name, _, meaning in entries]
            parts.append(table([heading, ""], rows))
    return parts


def call(name, function):
    """Return a function's name with its parameters, without their annotations."""
    parameters = []
    for p in inspect.signature(function).parameters.values():
        default = "..." if callable(p.default) and p.default is not p.empty else p.default
        parameters += [p.replace(annotation=p.empty, default=default)] * (p.name not in ("self", "cls"))
    return f"`{name}{inspect.Signature(parameters)}`".replace("'...'", "...")


def public_names():
    """Return the documented functions and classes, by the module that offers them."""
    return {
        "mvbench": [
            getattr(mvbench, name)
            for name in ("run", "reproduce", "load_results", "cluster", "load_dataset", "score")
        ]
        + [Clustering, ExperimentResults],
        "mvbench.data": [data.Dataset, data.read_labels, data.catalog, data.fetch, data.locate],
        "mvbench.methods": [methods.get, methods.names]
        + [getattr(methods, name) for name in ("Clusterer", "Info", "Solution", "Trace", "Views")],
        "mvbench.errors": [errors.InputError, errors.DatasetUnavailable],
    }


def fields(cls):
    """Return the fields of a dataclass that have a string under them."""
    body = ast.parse(inspect.getsource(cls)).body[0].body
    return [
        [f"`{field.target.id}`", " ".join(after.value.value.replace("``", "`").split())]
        for field, after in itertools.pairwise(body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    ]


def python_page():
    parts = [
        "# Python",
        "Each [method](methods.md) is also a scikit-learn estimator in `mvbench.methods`, with its parameters, attributes\n"
        "and reference in `help(MRAWMSC)` or `mvbench methods mr-awmsc`.",
    ]
    for module, items in public_names().items():
        parts.append(f"## {module}")
        for item in items:
            parts.append(f"### {item.__name__}")
            if not inspect.isclass(item):
                parts += [call(item.__name__, item), *docstring(item)]
                continue
            parts += docstring(item) + ([table(["Fields", ""], rows)] if (rows := fields(item)) else [])
            for name in [name for name in vars(item) if name == "_solve" or not name.startswith("_")]:
                member = getattr(item, name)
                if isinstance(member, property | functools.cached_property):
                    parts += [f"#### `{name}`", *docstring(member)]
                elif inspect.isroutine(member):
                    parts += [f"#### {call(name, member)}", *docstring(member)]
    return parts


PAGES = {
    "python.md": python_page,
    "commands.md": commands_page,
    "config.md": config_page,
    "methods.md": methods_page,
    "datasets.md": datasets_page,
}


def text(name):
    return "\n\n".join(["<!-- Written by `make docs`. -->", *PAGES[name]()]) + "\n"


if __name__ == "__main__":
    for page in PAGES:
        (DOCS / page).write_text(text(page), encoding="utf-8", newline="\n")
