"""The parts of an outline that need no run. ``mvbench report`` takes them from the config as it is now."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from mvbench.errors import InputError, fold, unknown
from mvbench.experiment.config.schema import Config, RowSpec, TableOptions
from mvbench.experiment.plan.by_dataset import ByDataset
from mvbench.experiment.results.outline import Cell, Outline, RowInfo, TableStyle
from mvbench.text import plain

KEYS = ("title", "note", "metrics", "nmi", "figures", "layout", "table", "focus")
"""The keys that only say how runs are shown. So does ``rows``."""
ROW_KEYS = ("latex", "note", "ranked")
"""Those of an entry of ``methods``."""
_FROM_FILE = "Its labels were computed elsewhere, under a protocol that mvbench cannot check."


def fields(config: Config) -> dict[str, Any]:
    """Return the outline's fields for `KEYS`. The focus is as it was typed."""
    table = config.table or TableOptions.model_validate({})
    usual = TableStyle().digits - 2 * table.percent  # so that percentages tie where fractions do
    style = TableStyle(
        percent=table.percent, std=table.std, digits=usual if table.digits is None else table.digits
    )
    return config.model_dump(include=set(KEYS)) | {"table": style}


def focus(name: str, rows: Sequence[RowInfo]) -> str:
    """Return the label that ``focus`` means: a label, or else the first row of that method."""
    if not name:
        return ""
    known = {fold(row.method): row for row in reversed(rows)} | {fold(row.label): row for row in rows}
    if (row := known.get(fold(name))) is None:
        raise InputError(f"focus: {unknown('row', name, [row.label for row in rows])}")
    if not row.ranked:
        why = "quoted" if row.quoted else "not ranked"
        raise InputError(f"focus: '{row.label}' is {why}, so it takes no part in tests; choose a ranked row")
    return row.label


def row_fields(spec: RowSpec) -> dict[str, Any]:
    """Return the fields of a row's `RowInfo` for `ROW_KEYS`."""
    note = spec.note or (_FROM_FILE if spec.labels is not None else "")
    return {"latex": spec.latex, "config_note": note, "ranked": spec.ranked and spec.quoted is None}


def given_row(spec: RowSpec) -> RowInfo:
    """Describe a row that runs no method."""
    return RowInfo(
        label=spec.label, method="", quoted=spec.quoted is not None, seeded=True, **row_fields(spec)
    )


def quoted_cell(spec: RowSpec, dataset: str, by_dataset: ByDataset) -> Cell:
    scores = by_dataset.entry(spec.quoted or {}, dataset, f"{spec.label}: quoted")
    return Cell(dataset=dataset, label=spec.label, quoted=scores)


def applied(
    outline: Outline, config: Config, keys: Collection[str], notify: Callable[[str], None]
) -> Outline:
    """Return a stored outline as some keys of a config show it. Of ``methods``, quoted rows and `ROW_KEYS` count."""
    outline = outline.model_copy(update={key: value for key, value in fields(config).items() if key in keys})
    if "methods" in keys:
        outline = _with_rows(outline, config.methods, notify)
    return outline.model_copy(update={"focus": focus(outline.focus, outline.rows)})


def _with_rows(outline: Outline, specs: Sequence[RowSpec], notify: Callable[[str], None]) -> Outline:
    shown = {fold(spec.label): row_fields(spec) for spec in specs}
    quoted = {fold(spec.label) for spec in specs if spec.quoted is not None}
    rows = [
        row.model_copy(update=shown.get(fold(row.label), {}))
        for row in outline.rows
        if not row.quoted and fold(row.label) not in quoted
    ]
    names = [dataset.name for dataset in outline.datasets]
    cells, by_dataset = {(cell.dataset, cell.label): cell for cell in outline.cells}, ByDataset(names)
    for position, spec in enumerate(specs):
        if spec.quoted is not None:
            rows.insert(position, given_row(spec))
            cells |= {(name, spec.label): quoted_cell(spec, name, by_dataset) for name in names}
    for remark in by_dataset.remarks:
        notify(plain(remark))
    return outline.model_copy(
        update={"rows": rows, "cells": [cells[n, row.label] for n in names for row in rows]}
    )
