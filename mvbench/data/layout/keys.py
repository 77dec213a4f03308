"""Which column of each table holds the IDs."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from mvbench.data.ids import RELATED, is_count, shared
from mvbench.data.layout import names
from mvbench.data.layout.tables import INDEX, NEARLY_ALL, DataTable
from mvbench.data.options import FileOptions
from mvbench.data.values import MISSING, is_decorated, is_padded, number
from mvbench.errors import fold

MOSTLY = 0.5  # the share of distinct cells that is enough where the heading or the place speaks for IDs
CLOSELY_RELATED = 0.8  # the overlap that shows whole numbers to be IDs when nothing else does
FEW_ROWS, MANY_ROWS = 8, 20  # few cells can be distinct by chance, and many hardly


class Kind(IntEnum):
    """Why a column could hold IDs, the best reason first."""

    SURE = 0
    """Distinct words, numbers such as 007, or a heading such as "id"."""
    WHOLE = 1
    """Distinct whole numbers, which could as well be a feature."""
    SAVED_INDEX = 2
    """Whole numbers with no heading, as pandas and R write."""
    ROW_NUMBERS = 3
    """The same, where they only count the rows."""


@dataclass(frozen=True)
class Key:
    column: int
    kind: Kind
    values: list[str]


def find_keys(
    tables: Sequence[DataTable], options: FileOptions, known: Sequence[Sequence[str]]
) -> list[list[Key]]:
    """Return the ID columns of each table, the one to join by first. ``known`` are IDs from elsewhere."""
    found = [
        _candidates(table, options, {name for t in tables if t is not table for name in t.headings.values()})
        for table in tables
    ]
    chosen = []
    for table, keys in zip(tables, found):
        others = [*known, *(key.values for more in found if more is not keys for key in more)]
        chosen.append(_choose(table, keys, others, options))
    return chosen


def ids_in(table: DataTable, column: int) -> list[str]:
    """Return IDs as typed, unless they all went through floats, as 7.0 did."""
    ids = table.texts(column)
    return [name[:-2] for name in ids] if all(name.endswith(".0") or not name for name in ids) else ids


def _candidates(table: DataTable, options: FileOptions, elsewhere: set[str]) -> list[Key]:
    """Return the columns that could be IDs. ``elsewhere`` are the headings of the other tables."""
    taken = {table.find(name) for name in (options.asked_labels, *(options.ignore or ()))}
    keys: list[Key] = []
    for position, (j, dtype) in enumerate(table.cells.dtypes.items()):
        name = table.heading(j)
        unsure = all(key.kind != Kind.SURE for key in keys)
        first = position == sum(key.kind >= Kind.SAVED_INDEX for key in keys)
        eligible = dtype.kind not in "biuf" or first or names.says_id(name) or (unsure and name in elsewhere)
        if not eligible or j in taken or (j != INDEX and names.names_classes(name)):
            continue
        kind = _kind(table, j, first)
        if kind is not None and (unsure or kind != Kind.WHOLE):
            values = ids_in(table, j)
            counts = kind == Kind.SAVED_INDEX and _counts_rows(table, j)
            keys.append(Key(j, Kind.ROW_NUMBERS if counts else kind, values))
    return keys


def _counts_rows(table: DataTable, column: int) -> bool:
    numbers = table.cells[column]
    if numbers.dtype.kind == "i":  # much faster than comparing their text
        return bool(numbers.iloc[0] in (0, 1) and (numbers.diff()[1:] == 1).all())
    return is_count(list(filter(None, ids_in(table, column))))


def _kind(table: DataTable, column: int, first: bool) -> Kind | None:
    """Judge a column by its heading and its first cells."""
    name, cells = table.heading(column), list(filter(None, table.texts(column, names.GLANCE)))
    if not cells:
        return None
    distinct = len(set(cells)) / len(cells)
    digits = sum(map(str.isdecimal, cells))
    whole = digits > 0 and digits + sum(cell in MISSING for cell in cells) >= NEARLY_ALL * len(cells)
    n_words = sum(number(cell) is None and not is_decorated(cell) for cell in cells)
    words = not whole and n_words > len(cells) / 2
    unnamed = bool(table.headings) and first and (not name or name.startswith("Unnamed"))
    if column == INDEX or (unnamed and (whole or words) and distinct >= MOSTLY):
        return Kind.SAVED_INDEX if whole and unnamed else Kind.SURE
    if names.says_id(name) and (first or distinct >= MOSTLY):
        return Kind.SURE
    named = bool(name) and names.may_be_id(name)
    if words:
        likely = named or (first and len(cells) >= FEW_ROWS)
        return Kind.SURE if distinct >= (MOSTLY if likely else NEARLY_ALL) else None
    if not whole or distinct < NEARLY_ALL:
        return None
    if (named and first) or any(map(is_padded, cells)):
        return Kind.SURE
    return Kind.WHOLE if 2 * len(cells) > FEW_ROWS else None


def _choose(
    table: DataTable, keys: list[Key], others: list[Sequence[str]], options: FileOptions
) -> list[Key]:
    never_features = [key for key in keys if key.kind != Kind.WHOLE]
    if options.id == "none":
        return never_features
    if (column := table.find(options.id)) is not None:
        asked = Key(column, Kind.SURE, ids_in(table, column))
        return [asked, *(key for key in never_features if key.column != column)]
    overlap = {key.column: max((shared(key.values, other) for other in others), default=0) for key in keys}

    def preference(key: Key) -> tuple:
        name, common = table.heading(key.column), overlap[key.column] >= RELATED
        is_gene_number = names.names_features(name) and key.values[0].isdecimal()  # symbols read better
        plain = not names.may_be_id(name) and not names.names_features(name)
        return key.kind == Kind.ROW_NUMBERS, not common, key.kind, plain, is_gene_number, fold(name) * common

    keys = [key for key in keys if key.kind != Kind.WHOLE or _confirmed(table, key, overlap[key.column])]
    keys.sort(key=preference)
    return keys[:1] + [key for key in keys[1:] if key.kind != Kind.WHOLE]


def _confirmed(table: DataTable, key: Key, overlap: float) -> bool:
    """Tell whether whole numbers are IDs: other files have them too, or they lead the table and skip none."""
    numbers, filled = {int(cell) for cell in key.values if cell.isdecimal()}, sum(map(bool, key.values))
    leading = key.column == next(j for j in table.cells.columns if j != INDEX)
    name = table.heading(key.column)
    if len(numbers) < NEARLY_ALL * filled or (name[:1].isalpha() and names.is_placeholder(name)):
        return False
    if overlap >= (RELATED if leading and len(numbers) >= MANY_ROWS else CLOSELY_RELATED):
        return True
    return leading and len(numbers) == filled == max(numbers) - min(numbers) + 1
