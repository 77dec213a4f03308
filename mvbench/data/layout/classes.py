"""Labels in a source of their own: true classes, or clusterings that were computed elsewhere."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, dense
from mvbench.data.layout import names
from mvbench.data.layout.keys import find_keys
from mvbench.data.layout.modalities import obs_columns, obs_labels
from mvbench.data.layout.tables import find_table
from mvbench.data.options import FileOptions
from mvbench.data.parts import Contents, Labels, Role
from mvbench.data.readers.base import Annotated, Frame, Grid, Source, Variables
from mvbench.data.values import number, texts
from mvbench.data.wording import option, some
from mvbench.errors import InputError, fold, unknown

NO_LABELS = "holds no labels: they are whole numbers or words, one per sample"
MOST_CLASSES = 1000  # a wider sparse matrix is not made dense to see whether it is one-hot
Columns = tuple[dict[str, Labels], Contents]


class Samples(NamedTuple):
    """What the samples may be while the views are not yet oriented."""

    ids: Sequence[Sequence[str]]
    counts: Collection[int]


def class_vector(value: Any) -> Array | None:
    """Return one class per sample, NaN for none, from a vector, one-hot rows or a copy for each view."""
    if isinstance(value, list):
        copies: list[Any] = [class_vector(item) for item in value]
        return copies[0] if copies and all(np.array_equal(copy, copies[0]) for copy in copies) else None
    if value is None or value.ndim not in (1, 2) or 0 in value.shape or max(value.shape) < 2:
        return None
    if value.dtype.kind not in "biufUS" or (sparse.issparse(value) and min(value.shape) > MOST_CLASSES):
        return None
    if sparse.issparse(value) and value.nnz > max(value.shape):
        return None
    value = dense(value).reshape(value.shape[0], -1)
    value = value if value.shape[0] >= value.shape[1] else value.T
    first = value[:, 0]
    if value.dtype.kind == "f" and (np.isinf(first).any() or np.any(first % 1 > 0)):
        return None
    if value.shape[1] == 1 or (value == first[:, None]).all():
        return first
    if value.dtype.kind in "US" or (hot := (value == 1).sum(axis=1)).max() != 1:
        return None
    plain = np.isin(np.nan_to_num(value), (-1, 0, 1)).all()
    return np.where(hot, (value == 1).argmax(axis=1) + 1, np.nan) if plain else None


def read_classes(source: Source, column: str | None, options: FileOptions, samples: Samples) -> Contents:
    """Return the true classes: the column that was asked for, the only one, or the one with a customary name."""
    columns, found = label_columns(source, column, options, samples)
    items = list(columns.values())
    if len(items) > 1 and len(items[0].codes) == 1:  # written along one line
        used, labels = list(columns), Labels.of(source.where, [item.names[0] for item in items])
    elif not column and (codes := one_hot(items)) is not None:
        used, labels = list(columns), Labels(source.where, [*columns, ""], codes, items[0].ids)
    else:
        customary = [name for name in columns if names.names_class_variable(name) or len(columns) == 1]
        used = [pick(columns, column, source.where)] if column else customary
        if len(used) != 1:
            remedy = option("labels", f"{source.files[0]}:{next(iter(used or columns))}")
            raise InputError(
                f"{source.where}: the classes could be {some([*columns], 6)}; choose with {remedy}"
            )
        labels = columns[used[0]]
    roles = [(name, Role.CLASSES if name in used else Role.LEFT_OUT, "") for name in columns]
    found.assign_each(source.where, "variable" if isinstance(source, Variables) else "column", roles)
    found.labels.append(labels)
    return found


def one_hot(columns: list[Labels]) -> Array | None:
    """Return the column that has each row's only 1, or their number if none has."""
    values = [np.array(list(map(number, column.names)), dtype=float) for column in columns]
    if len(columns) < 2 or not np.isin(np.hstack(values), (0, 1)).all():
        return None
    marks = np.column_stack([own[column.codes] for own, column in zip(values, columns)])
    codes = np.where(marks.any(axis=1), marks.argmax(axis=1), len(columns))
    return codes if marks.sum(axis=1).max() == 1 else None


def pick(columns: Collection[str], name: str, where: str) -> str:
    """Return the column or variable that a name spells."""
    if matches := [other for same in (str, fold) for other in columns if same(other) == same(name)]:
        return matches[0]
    raise InputError(f"{where}: {unknown('column or variable', name, columns)}")


def label_columns(source: Source, asked: str | None, options: FileOptions, samples: Samples) -> Columns:
    """Return by name all that could be labels in a source, and the roles of the rest."""
    if isinstance(source, Grid | Frame):
        return _table_columns(source, FileOptions(id=options.id, labels=asked), samples)
    found, columns = Contents(), {}
    if isinstance(source, Annotated):
        columns = {name: obs_labels(source, name, options) for name in obs_columns(source)}
    elif isinstance(source, Variables):
        vectors = {name: v for name in source.arrays if (v := class_vector(source.arrays[name])) is not None}
        columns = {name: Labels.of(f"{source.where}, '{name}'", texts(v)) for name, v in vectors.items()}
        found.assign(source.where, "variable", sorted(source.arrays.keys() - vectors), Role.LEFT_OUT)
    if not columns:
        raise InputError(f"{source.where} {NO_LABELS}")
    return columns, found


def _table_columns(source: Grid | Frame, options: FileOptions, samples: Samples) -> Columns:
    table = find_table(source, options, {name for ids in samples.ids for name in ids})
    n, is_numbering = len(table.cells), texts(table.cells.iloc[0]) == [str(j) for j in table.cells.columns]
    if is_numbering and not table.headings and n - 1 in samples.counts and n not in samples.counts:
        table = table.without([0], [1], "pandas numbers unnamed columns so", Role.HEADER)
    if len(table.cells) not in samples.counts or table.cells.shape[1] > 1:  # or else they lack a label
        table = table.without_empty_rows()
    (keys,) = find_keys([table], options, samples.ids)
    keys = keys[: table.cells.shape[1] - 1]  # few samples make labels look like IDs
    table.assign([key.column for key in keys[:1]], Role.IDS)
    table.assign([key.column for key in keys[1:]], Role.LEFT_OUT, "more IDs")
    columns = {}
    for j in table.cells.columns.difference([key.column for key in keys]):
        name = str(j + 1 if str(table.name(j)) in columns else table.name(j))
        if options.labels and table.find(options.labels) == j:
            name = options.labels
        columns[name] = table.labels(j, keys[0].values if keys else None)
    return columns, table.found
