"""A user's files or arrays become a Dataset: read, orient, join, settle missing values, attach the classes."""

import dataclasses
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mvbench.data.blocks import Block, Labels, as_matrix, only_counts
from mvbench.data.cells import names_classes, text
from mvbench.data.dataset import Dataset
from mvbench.data.formats import read_variables, reading, stem
from mvbench.data.inputs import is_frame
from mvbench.data.joining import join
from mvbench.data.labels import attach, choose_classes, label_file, read_classes, table_columns
from mvbench.data.missing import Gaps, complete_samples, resolve
from mvbench.data.mudata import read_mudata
from mvbench.data.numpy_files import read_mtx, read_npy
from mvbench.data.options import FileOptions
from mvbench.data.orientation import orient
from mvbench.data.variables import interpret
from mvbench.errors import InputError, fold, unknown

if TYPE_CHECKING:  # pandas is imported only for tables
    from mvbench.data.tables import Table


@dataclass
class Contents:
    """What the sources hold, in their order."""

    parts: list["Block | Table"] = field(default_factory=list)
    labels: list[Labels] = field(default_factory=list)
    offered: list[str] = field(default_factory=list)
    """The sheets, variables and columns that an option could name."""
    notes: list[str] = field(default_factory=list)


def load_views(name: str, sources: Mapping[str, Any], options: FileOptions, classes: Any = None) -> Dataset:
    """Return the dataset in some paths, arrays or DataFrames. ``classes`` is an array or a Series."""
    apart = label_file(options.labels or "")
    listed = [
        key
        for key, x in sources.items()
        if apart and isinstance(x, Path) and x.resolve() == apart[0].resolve()
    ]
    if apart and listed and apart[1]:  # a column of one of the views
        options, apart = options.model_copy(update={"labels": apart[1]}), None
    elif len(sources) > 1:
        sources = {key: source for key, source in sources.items() if key not in listed}
    inner = options.model_copy(update={"labels": "none"}) if apart or classes is not None else options
    found = Contents()
    for key, source in sources.items():
        if isinstance(source, Path):
            _read_file(source, inner, found)
        else:
            found.parts.append(_from_memory(key, source))
    blocks = _blocks(found, inner)
    if apart:
        known = [names for block in blocks for names in (block.ids, block.columns) if names]
        found.labels.append(read_classes(*apart, options, known))
    elif classes is not None:
        keys = [text(key) for key in classes.index.tolist()] if is_frame(classes) else None
        cells = classes.to_numpy(dtype=object, na_value="") if is_frame(classes) else classes
        found.labels.append(Labels("labels", [text(cell) for cell in np.ravel(cells).tolist()], keys))
    elif options.labels not in (None, "none") and not found.labels:
        raise InputError(
            f"--labels: {unknown('column, variable or file', options.labels, found.offered[:200])}"
        )

    if options.id == "none":
        found.labels = [dataclasses.replace(item, ids=None) for item in found.labels]
        turned = options.orientation == "columns"
        blocks = [
            dataclasses.replace(b, columns=None) if turned else dataclasses.replace(b, ids=None)
            for b in blocks
        ]
    blocks = orient(blocks, found.labels, options.orientation, found.notes)
    files = [source for source in sources.values() if isinstance(source, Path)] + (
        [apart[0]] if apart else []
    )
    data = _assemble(name, blocks, found.labels, options.missing, found.notes)
    return dataclasses.replace(data, files=tuple(files))


def _assemble(
    name: str, blocks: list[Block], sources: list[Labels], missing: str, notes: list[str]
) -> Dataset:
    joined = join(blocks, notes)
    ids = joined[0].ids
    if any(block.ids is not ids and block.ids != ids for block in blocks if block.ids and not block.numbered):
        for source in (source for source in sources if not source.ids or only_counts(source.ids, ids or ())):
            raise InputError(
                f"{source.where} has no IDs, and the views list their samples differently, so the classes cannot be "
                "matched; give them IDs"
            )
    views, present, kept = resolve(joined, missing, notes)
    labels, class_names = attach(sources, ids, kept, notes) if sources else (None, ())
    if not kept.all():  # without IDs, the numbers of the rows tell which samples are left
        ids = [ids[i] if ids else str(i + 1) for i in np.flatnonzero(kept).tolist()]
    repeats = Counter(block.name for block in blocks)
    return Dataset(
        name=name,
        title=name,
        views=views,
        labels=labels,
        class_names=class_names,
        ids=None if ids is None else tuple(ids),
        view_names=tuple(
            b.name if repeats[b.name] == 1 else f"{b.name} ({v + 1})" for v, b in enumerate(blocks)
        ),
        feature_names=tuple(None if block.columns is None else tuple(block.columns) for block in blocks),
        present=present,
        n_imputed=int((~complete_samples([Gaps.of(b) for b in joined])).sum()) if missing == "impute" else 0,
        n_dropped=int((~kept).sum()),
        scored=labels >= 0 if labels is not None and labels.min() < 0 else None,
        notes=tuple(dict.fromkeys(notes)),
    )


def _from_memory(name: str, view: Any) -> "Block | Table":
    if not is_frame(view):
        return Block(name=name, where=name, values=as_matrix(view, name))
    from mvbench.data.tables import from_frame

    return from_frame(view.to_frame() if view.ndim == 1 else view, name, name)


def _read_file(path: Path, options: FileOptions, found: Contents) -> None:
    name, where = stem(path), str(path)
    with reading(path) as kind:
        if kind in ("mat", "npz"):
            variables = read_variables(path, kind)
            found.offered += variables
            blocks, labels = interpret(variables, path, options, found.notes)
            found.parts += blocks
            found.labels += labels
        elif kind == "mudata":
            blocks, labels = read_mudata(path, options, found.offered)
            found.parts += blocks
            found.labels += labels
        elif kind in ("npy", "mtx"):
            values = read_npy(path) if kind == "npy" else read_mtx(path)
            found.parts.append(Block(name=name, where=where, values=as_matrix(values, where)))
        elif kind == "text":
            from mvbench.data.delimited import read_delimited

            found.parts.append(read_delimited(path, name, options))
        elif kind == "parquet":
            from mvbench.data.sheets import read_parquet

            found.parts.append(read_parquet(path, name))
        else:
            _read_workbook(path, options, found)


def _read_workbook(path: Path, options: FileOptions, found: Contents) -> None:
    from mvbench.data.sheets import read_sheets, sheet_table

    sheets = read_sheets(path)
    found.offered += sheets
    for title, rows in sheets.items():
        where, asked = f"{path}, sheet '{title}'", fold(title) == fold(options.labels or "")
        if len(sheets) > 1 and (asked or names_classes(title)):
            table = sheet_table(rows, title, where, None, None, strict=False)
            if asked or options.labels is None:
                columns = table_columns(table, FileOptions(id=options.id), [])
                found.labels.append(choose_classes(columns, where, "--labels "))
            elif options.labels != "none" and table.find(options.labels) is not None:
                found.labels += table_columns(table, options, []).values()
        elif options.wants(title) or len(sheets) == 1:
            if len(sheets) > 1 and len(rows) == len(rows[0]) == 1:
                found.notes.append(f"{where} holds no table and is not a view")
                continue
            name = title if len(sheets) > 1 else stem(path)
            table = sheet_table(rows, name, where, options.header, options.decimal)
            table.optional = len(sheets) > 1
            found.parts.append(table)
        elif options.labels and any(options.labels in map(text, row) for row in rows[:20]):
            table = sheet_table(rows, title, where, None, None, strict=False)
            found.labels += table_columns(table, options, []).values()


def _blocks(found: Contents, options: FileOptions) -> list[Block]:
    """Split the tables into views and classes, and check that every name in the options was found."""
    tables = [part for part in found.parts if not isinstance(part, Block)]
    split_up: dict[Any, Block | None] = {}
    if tables:
        from mvbench.data.columns import split
        from mvbench.data.keys import find_keys

        known = [
            part.ids
            for part in (*found.parts, *found.labels)
            if isinstance(part, Block | Labels) and part.ids
        ]
        for table, keys in zip(tables, find_keys(tables, options, known)):
            found.offered += [heading for heading in (table.names or {}).values() if heading]
            found.offered += [name for name in options.ignore or () if keys and name in keys[0].values]
            split_up[table], labels = split(table, keys, options)
            found.labels += labels
            found.notes += table.notes
    blocks = [block for part in found.parts if isinstance(block := split_up.get(part, part), Block)]

    id_names = () if options.id in (None, "none") else (options.id or "",)
    for option, names in (("views", options.views), ("id", id_names), ("ignore", options.ignore)):
        for name in names or ():
            if name not in found.offered and (option == "views" or all(t.find(name) is None for t in tables)):
                raise InputError(f"--{option}: {unknown('name', name, found.offered[:200])}")
    if not blocks:
        where = tables[0].where if tables else "the input"
        raise InputError(
            f"{where} has no column of numbers to cluster; check its separator, or give --header"
        )
    if options.views:
        order = [fold(name) for name in options.views]
        blocks.sort(
            key=lambda block: order.index(fold(block.name)) if fold(block.name) in order else len(order)
        )
    return blocks
