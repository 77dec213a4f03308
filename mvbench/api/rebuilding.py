"""``mvbench report``: an experiment's tables and figures again, from the runs that it last used."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mvbench import report
from mvbench.api import purposes
from mvbench.api.console import Console
from mvbench.api.folders.choosing import Purpose
from mvbench.api.publishing import Outcome, place, publish, remember
from mvbench.errors import InputError, fold, look_up
from mvbench.experiment.config import figures
from mvbench.experiment.config.load import bundled_configs, load_config
from mvbench.experiment.config.schema import Config
from mvbench.experiment.plan import presentation
from mvbench.experiment.results import manifest
from mvbench.experiment.results.outline import Outline
from mvbench.experiment.results.store import Store


def rebuild(name: str, root: Path, overrides: Mapping[str, Any], console: Console) -> Outcome:
    """Write an experiment's folder again.

    ``name`` is a config, whose present way of showing results applies, or the name of a stored experiment.
    """
    with Store(root, writable=False) as store:
        if not (stored := store.experiments()):
            raise InputError(
                f"nothing has been run under {root}; use `mvbench run {name}` first, or give --out"
            )
        if name in stored and not Path(name).is_file() and name not in bundled_configs():
            config = load_config({"name": name}, {key: overrides[key] for key in overrides.keys() - {"rows"}})
            purpose = Purpose("experiment", config.name, (stored.get(config.name, ""),), is_named=True)
            shown, rows = {*overrides}, Config.model_validate({"rows": overrides.get("rows")}).rows
        else:
            config = load_config(name, overrides)
            purpose, shown, rows = (
                purposes.of_experiment(name, overrides, config, root),
                {"methods", *presentation.KEYS},
                config.rows,
            )
        source = _stored_name(stored, purpose)
        if not source and purpose.is_variation:  # some rows of the bundled experiment
            source = _stored_name(stored, purposes.of_experiment(name, {}, load_config(name), root))
        if not source:
            raise InputError(f"'{config.name}' has not been run under {root}; use `mvbench run {name}` first")
        results = store.results(source)
    _refuse_new_settings(overrides, config, results.outline)
    outline = presentation.applied(results.outline, config, shown, console.notify)
    figures.check([figure.written() for figure in config.figures], outline.rows, outline.datasets)
    results.outline = _only(rows, outline)
    outcome = place(results, root, purpose)
    if outcome.folder.name not in stored:
        remember(outcome, root)
    console.show(report.table_text(results))
    publish(outcome, console, tuned_files=config.tuned)
    return outcome


def _stored_name(stored: Mapping[str, str], purpose: Purpose) -> str:
    if purpose.is_named:
        return purpose.name if purpose.name in stored else ""
    found = [name for name, work in stored.items() if purpose.has_name(name) and work in purpose.work]
    return next(
        iter(found), purpose.name if stored.get(purpose.name) == "" and not purpose.is_variation else ""
    )


def _refuse_new_settings(overrides: Mapping[str, Any], config: Config, outline: Outline) -> None:
    asked, used = manifest.resolved(config), outline.manifest["config"]
    for key in overrides.keys() - {"name", "rows", *presentation.KEYS}:
        if key not in asked or _computed(asked, key) != _computed(used, key):
            raise InputError(
                f"the stored runs were made with another `{key}`, and report computes nothing; use `mvbench run`, or "
                f"set only {', '.join(sorted(presentation.KEYS))} or rows"
            )


def _computed(keys: Mapping[str, Any], key: str) -> Any:
    """Return as much of a key's value as the runs depend on."""
    if key != "methods":
        return keys.get(key)
    return [
        {name: value for name, value in row.items() if name not in presentation.ROW_KEYS}
        for row in keys[key]
        if row.get("quoted") is None
    ]


def _only(labels: list[str], outline: Outline) -> Outline:
    if not labels:
        return outline
    known = {row.label: row for row in outline.rows}
    rows = [
        known[look_up("stored row", label, known)] for label in {fold(name): name for name in labels}.values()
    ]
    cells = {(cell.dataset, cell.label): cell for cell in outline.cells}
    kept = [cells[dataset.name, row.label] for dataset in outline.datasets for row in rows]
    focus = outline.focus if any(row.label == outline.focus for row in rows) else ""
    return outline.model_copy(update={"rows": rows, "cells": kept, "focus": focus})
