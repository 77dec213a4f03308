"""Give each column of a table its role: IDs, classes, features, or left out."""

from collections import defaultdict

import numpy as np

from mvbench.arrays import Array
from mvbench.data.layout import names
from mvbench.data.layout.classes import one_hot
from mvbench.data.layout.keys import Key, Kind, ids_in
from mvbench.data.layout.tables import INDEX, DataTable, doubtful_comma
from mvbench.data.options import FileOptions
from mvbench.data.parts import Contents, Labels, Role, View
from mvbench.data.readers.base import Frame
from mvbench.data.values import NO_LABEL, decimal_mark, is_decorated, number, text, texts
from mvbench.data.wording import option, some
from mvbench.errors import InputError, fold

NEAR_AN_END = 10  # rows; that is where people put a row of classes
SOME_NUMBERS = 0.2  # a column with this share of numbers is one of numbers with mistakes, not one of words
NO_NUMBERS = "has no column of numbers; if it is a table, check its separator or give --header"
GUESSED = "classes are never features"


def split(table: DataTable, keys: list[Key], options: FileOptions) -> Contents:
    """Return a table's view, unless it has no numbers, its classes, and the roles of its columns."""
    key, found = (keys[0] if keys else None), table.found
    roles = _roles_by_name(table, keys, options)
    others = [j for j in table.cells.columns if j not in roles]
    if key and table.headings:
        table = _without_named_rows(table, key, others, options, Role.CLASSES in dict(roles.values()))
    ids = None
    if key:
        ids = key.values if len(key.values) == len(table.cells) else ids_in(table, key.column)
    found.labels += [table.labels(j, ids) for j in roles if roles[j][0] == Role.CLASSES]

    cells, dtypes, words = table.cells.copy(deep=False), table.cells.dtypes.to_dict(), []
    codes = _codes(table, others)
    for j in others:
        if j in codes or dtypes[j].name == "category":
            words.append(j)
        elif dtypes[j].kind not in "biuf":
            if (numbers := _numbers(table, j)) is None:
                words.append(j)
            else:
                cells[j] = numbers
    features = sorted(set(others) - set(words))
    naming = words + [key.column for key in keys if key.kind == Kind.SURE]
    if options.id != "none":
        _refuse_long_table(table, naming, features)
    wanted = words and not (found.labels or options.labels or options.orientation == "columns")
    hint = f"; {option('labels', table.name(words[0]))} scores against it" if wanted else ""
    roles |= dict.fromkeys(words, (Role.LEFT_OUT, f"words or codes{hint}"))
    found.assign_each(table.where, "column", [(table.name(j), *roles[j]) for j in roles])
    if features:
        dtype = np.float32 if (cells.dtypes[features] == np.float32).all() else float
        values = cells[features].to_numpy(dtype=dtype, copy=isinstance(table.source, Frame))
        values.flags.writeable = True
        view = View(
            name=table.source.name,
            where=table.where,
            values=values,
            ids=ids,
            numbered=key is not None and key.kind == Kind.ROW_NUMBERS,
            features=[table.heading(j) for j in features] if table.headings else None,
            row_headings=[table.heading(j) for j in roles if j < features[0] or (key and j == key.column)],
            rows=cells.index.to_numpy(),
            columns=[table.name(j) for j in features],
            ends=(-1,) if table.headings or words else (-1, 0),
            handle=table.source.handle,
            index=table.source.frame.index[cells.index - 1] if isinstance(table.source, Frame) else None,
        )
        found.views.append(view)
    elif not found.labels:
        if len(roles) == len(keys) and not table.source.sheet:
            raise InputError(f"{table.where} {NO_NUMBERS}")
        found.assign(table.where, "table", [table.source.name], Role.LEFT_OUT, "it has no numbers")
    return found


def _roles_by_name(table: DataTable, keys: list[Key], options: FileOptions) -> dict[int, tuple[Role, str]]:
    """Return the roles that the IDs, the headings and the options decide. A later rule overrides an earlier."""
    classes = [j for j, name in table.headings.items() if j != INDEX and names.names_classes(name)]
    last, headings = table.cells.columns[-1], [fold(name) for name in table.headings.values()]
    if not classes and headings[-1:] == ["y"] and "x" not in headings and _recur(table.texts(last)):
        classes = [last]
    ignored = [j for j in map(table.find, options.ignore or ()) if j is not None]
    roles = dict.fromkeys(classes, (Role.LEFT_OUT, "named like classes"))
    roles |= dict.fromkeys(ignored, (Role.LEFT_OUT, "as --ignore asks"))
    roles |= {key.column: (Role.LEFT_OUT, "more IDs") for key in keys[1:]}
    for key in keys[:1]:
        roles[key.column] = Role.IDS, "if it is a feature, give --id none" if key.kind == Kind.WHOLE else ""
    if (asked := table.find(options.asked_labels)) is not None:
        roles[asked] = Role.CLASSES, ""
    elif classes and options.labels is None and options.orientation != "columns":
        roles[classes[0]] = Role.CLASSES, GUESSED
    return roles


def _recur(cells: list[str]) -> bool:
    """Tell whether cells are words or whole numbers that recur, as classes do."""
    filled = [cell for cell in cells if cell not in NO_LABEL]
    whole = not any((number(value) or 0) % 1 > 0 for value in set(filled))
    return whole and 0 < len(set(filled)) <= len(filled) / 2


def _without_named_rows(
    table: DataTable, key: Key, columns: list[int], options: FileOptions, scored: bool
) -> DataTable:
    """Take out the rows that the options name, and the classes of a table whose samples are its columns."""
    ids, headings = key.values, [table.heading(j) for j in columns]
    asked = {
        name for name in (options.asked_labels, *(options.ignore or ())) if name and table.find(name) is None
    }
    rows = {i for i, name in enumerate(ids) if name in asked} if asked else set()
    if not scored and options.orientation != "rows":
        ends = (*range(len(ids))[:NEAR_AN_END], *range(len(ids))[-NEAR_AN_END:])
        rows |= {i for i in ends if names.names_class_row(ids[i])}
    for i in sorted(rows, reverse=True):
        cells = texts(table.cells.iloc[i][columns])
        if ids[i] == options.labels or (ids[i] not in asked and options.labels is None and _recur(cells)):
            table.found.labels.append(Labels.of(f"{table.where}, row {some([ids[i]])}", cells, headings))
            table = table.without([i], [ids[i]], "" if options.labels else GUESSED, Role.CLASSES)
        elif ids[i] in asked or set(map(number, cells)) == {None}:
            table = table.without(
                [i], [ids[i]], "as --ignore asks" if ids[i] in asked else "named like classes"
            )
    return table


def _codes(table: DataTable, columns: list[int]) -> set[int]:
    """Return the columns whose headings and numbers show IDs or groups, also as a column for each group."""
    codes, families = set(), defaultdict(list)
    for j in columns:
        name = table.heading(j)
        if names.says_id(name) or names.names_groups(name):
            if not any((number(cell) or 0) % 1 > 0 for cell in table.texts(j, names.GLANCE)):
                codes.add(j)
        elif match := names.names_one_class(name):
            families[match[1]].append(j)
    for family in families.values():
        if one_hot([table.labels(j, None) for j in family]) is not None:
            codes.update(family)
    return codes


def _numbers(table: DataTable, column: int) -> Array | None:
    """Return the numbers in a column of text, or None if most of it is words. A stray word is an error."""
    codes, distinct = table.cells[column].astype(object).fillna("").factorize()
    decimal, doubtful = (table.decimal, None) if table.decimal else decimal_mark(distinct)
    if decimal is None and doubtful and "," in doubtful:
        raise doubtful_comma(table.place(column), doubtful)
    parsed = [number(cell, decimal or ".") for cell in distinct]
    stray = np.array([value is None for value in parsed])[codes]
    if not stray.any():
        return np.array(parsed, dtype=float)[codes]
    numeric = np.array([is_decorated(text(cell)) for cell in distinct])[codes]
    is_words = numeric.sum() < min((stray & ~numeric).sum(), SOME_NUMBERS * len(codes))
    if is_words or names.names_locus(table.heading(column)):
        return None

    first = int(stray.argmax())
    cell, row, cells = text(distinct[codes[first]]), table.cells.index[first], texts(table.cells.iloc[first])
    if number(cell) is not None:
        remedy = f"the decimal mark was taken to be '{decimal or '.'}'; use one, and give it as --decimal"
    elif first < NEAR_AN_END and cells[0] and all(number(word) is None for word in cells if word):
        remedy = (
            f"if this row holds the column names, give --header {row}; if it holds classes, "
            f"{option('labels', cells[0])}; otherwise {option('ignore', cells[0])}"
        )
    else:
        remedy = f"correct it, empty it, or leave the column out with {option('ignore', table.name(column))}"
    more = f" ({stray.sum() - 1:,} more in this column)" if stray.sum() > 1 else ""
    raise InputError(f"{table.place(column, row)}: {some([cell])} is not a number{more}; {remedy}")


def _refuse_long_table(table: DataTable, words: list[int], features: list[int]) -> None:
    """Stop at a table with a row for each value, named by columns that each repeat but are distinct together."""
    naming = sorted(words + [j for j in features if names.names_samples(table.heading(j))])
    numeric = [j for j in features if j not in naming] if len(naming) > 1 else []
    values = [table.name(j) for j in numeric if len(numeric) == 1 or names.names_values(table.heading(j))]
    cells = table.cells[naming]
    if values and (cells.nunique() <= len(cells) / 2).all() and not cells.duplicated().any():
        sample, *others = sorted(map(table.name, naming), key=lambda name: not names.names_samples(str(name)))
        raise InputError(
            f"{table.where} is a long table, with a row for each value, but a view has a row for each sample. Make "
            f"it wide, as pandas does with pivot(index={sample!r}, columns={others!r}, values={values[0]!r}), or "
            "give --id none if each row is a sample"
        )
