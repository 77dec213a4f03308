"""Labels in a source of their own: true classes, or clusterings that were computed elsewhere."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from mvbench.arrays import Array, dense
from mvbench.data.cells import texts
from mvbench.data.layout import names
from mvbench.data.layout.keys import find_keys
from mvbench.data.layout.modalities import obs_columns, obs_labels
from mvbench.data.layout.tables import find_table
from mvbench.data.options import FileOptions
from mvbench.data.parts import Contents, Labels, Role
from mvbench.data.readers.base import Annotated, Frame, Grid, Source, Variables
from mvbench.data.wording import option, some
from mvbench.errors import InputError, fold, unknown

NO_LABELS = "holds no labels: they are whole numbers or words, one per sample"
MOST_CLASSES = 1000  # a wider sparse matrix is not made dense to see whether it is one-hot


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


def read_classes(
    source: Source,
    column: str | None,
    options: FileOptions,
    known: Sequence[Sequence[str]],
    sizes: Collection[int],
) -> Contents:
    """Return the true classes: the column that was asked for, the only one, or the one with a customary name."""
    columns, found = label_columns(source, column, options, known, sizes)
    if len(columns) > 1 and all(len(item.codes) == 1 for item in columns.values()):  # written along one line
        columns = {"1": Labels.of(source.where, [item.names[0] for item in columns.values()])}
    elif len(columns) > 1 and not column and all(set(item.names) <= {"0", "1"} for item in columns.values()):
        marks = np.column_stack([np.array(item.names, dtype=int)[item.codes] for item in columns.values()])
        if marks.sum(axis=1).max() == 1:  # one-hot
            codes = np.where(marks.any(axis=1), marks.argmax(axis=1), len(columns))
            found.labels.append(Labels(source.where, [*columns, ""], codes, next(iter(columns.values())).ids))
            found.assign(source.where, "column", list(columns), Role.CLASSES)
            return found
    customary = list(columns) if len(columns) == 1 else list(filter(names.names_class_variable, columns))
    if not column and len(customary) != 1:
        first = next(iter(customary or columns))
        choice = option("labels", first if getattr(source, "sheet", False) else f"{source.handle}:{first}")
        raise InputError(
            f"{source.where}: the classes could be {some(list(columns), 6)}; choose with {choice}"
        )
    name = pick(columns, column, source.where) if column else customary[0]
    kind = "variable" if isinstance(source, Variables) else "column"
    found.labels.append(columns[name])
    found.assign(source.where, kind, [name], Role.CLASSES)
    found.assign(source.where, kind, [other for other in columns if other != name], Role.LEFT_OUT)
    return found


def pick(columns: Collection[str], name: str, where: str) -> str:
    """Return the column or variable that a name spells."""
    if matches := [other for same in (str, fold) for other in columns if same(other) == same(name)]:
        return matches[0]
    raise InputError(f"{where}: {unknown('column or variable', name, columns)}")


def label_columns(
    source: Source,
    column: str | None,
    options: FileOptions,
    known: Sequence[Sequence[str]],
    sizes: Collection[int],
) -> tuple[dict[str, Labels], Contents]:
    """Return by name all that could be labels in a source, and the roles of the rest.

    ``known`` are the IDs of the samples, and ``sizes`` the numbers of samples that there could be.
    """
    found = Contents()
    if isinstance(source, Grid | Frame):
        return _table_columns(source, column, options, known, sizes)
    if isinstance(source, Annotated):
        columns = {name: obs_labels(source, name, options) for name in obs_columns(source)}
    else:
        assert isinstance(source, Variables)
        vectors = {name: v for name, value in source.arrays.items() if (v := class_vector(value)) is not None}
        columns = {name: Labels.of(f"{source.where}, '{name}'", texts(v)) for name, v in vectors.items()}
        found.assign(
            source.where, "variable", [name for name in source.arrays if name not in vectors], Role.LEFT_OUT
        )
    if not columns:
        raise InputError(f"{source.where} {NO_LABELS}")
    return columns, found


def _table_columns(
    source: Grid | Frame,
    column: str | None,
    options: FileOptions,
    known: Sequence[Sequence[str]],
    sizes: Collection[int],
) -> tuple[dict[str, Labels], Contents]:
    options = FileOptions(id=options.id, labels=column)
    table = find_table(source, options, {name for ids in known for name in ids})
    n, is_numbering = len(table.cells), texts(table.cells.iloc[0]) == [str(j) for j in table.cells.columns]
    if is_numbering and not table.headings and n - 1 in sizes and n not in sizes:
        table = table.without([0], [1], "pandas numbers unnamed columns so", Role.HEADER)
    if len(table.cells) not in sizes:  # or else the empty rows are samples without a label
        table = table.without_empty_rows()
    keys = find_keys([table], options, known)[0][
        : table.cells.shape[1] - 1
    ]  # few samples make labels look like IDs
    table.assign([key.column for key in keys[:1]], Role.IDS)
    table.assign([key.column for key in keys[1:]], Role.LEFT_OUT, "more IDs")
    columns = {}
    for j in table.cells.columns.difference([key.column for key in keys]):
        name = str(j + 1 if str(table.name(j)) in columns else table.name(j))
        name = column if column and table.find(column) == j else name
        columns[name] = table.labels(j, keys[0].values if keys else None)
    return columns, table.found
