"""Give each column of a table its role: IDs, classes, features, or left out."""

import numpy as np

from mvbench.arrays import Array
from mvbench.data.cells import decimal_mark, is_decorated, number, text, texts
from mvbench.data.layout import names
from mvbench.data.layout.keys import Key, Kind, ids_in
from mvbench.data.layout.tables import INDEX, Table, doubtful_comma
from mvbench.data.options import FileOptions
from mvbench.data.parts import Contents, Labels, Role, View
from mvbench.data.readers.base import Frame
from mvbench.data.wording import option, some
from mvbench.errors import InputError, fold

NEAR_AN_END = 10  # rows; that is where people put a row of classes
SOME_NUMBERS = 0.2  # a column with this share of numbers is one of numbers with mistakes, not one of words


def split(table: Table, keys: list[Key], options: FileOptions) -> Contents:
    """Return a table's view, unless it has no numbers, its classes, and the roles of its columns."""
    key, found = (keys[0] if keys else None), table.found
    taken = [key.column for key in keys]
    classes = _class_columns(table, options, taken)
    scored = classes[:1] if options.labels is None or table.find(options.asked_labels) is not None else []
    ignored = [j for j in map(table.find, options.ignore or ()) if j is not None and j not in taken + scored]
    others = [j for j in table.cells.columns if j not in {*taken, *classes, *ignored}]
    if key and table.headings:
        table = _without_named_rows(table, key, others, options, find_classes=not classes)
    ids = key and (key.values if len(key.values) == len(table.cells) else ids_in(table, key.column))
    found.labels += [
        Labels(f"{table.where}, column {some([table.name(j)])}", table.texts(j), ids) for j in scored
    ]

    numbers = {j: _numbers(table, j) for j in others}
    features = [j for j in others if numbers[j] is not None]
    words = [j for j in others if numbers[j] is None]
    if options.id != "none":
        _refuse_long_table(table, [*words, *(k.column for k in keys if k.kind == Kind.SURE)], features)
    guessed = key is not None and key.kind == Kind.WHOLE
    table.assign(taken[:1], Role.IDS, "if it is a feature, give --id none" * guessed)
    table.assign(taken[1:], Role.LEFT_OUT, "more IDs")
    table.assign(scored, Role.CLASSES, "" if options.labels else "classes are never features")
    table.assign([j for j in classes if j not in scored + ignored], Role.LEFT_OUT, "named like classes")
    table.assign(ignored, Role.LEFT_OUT, "as --ignore asks")
    if words:
        hint = f"; {option('labels', table.name(words[0]))} scores against it"
        table.assign(
            words, Role.LEFT_OUT, "words or codes" + hint * (not found.labels and not options.labels)
        )
    if features:
        source = table.source
        view = View(
            name=source.name,
            where=table.where,
            values=np.column_stack([numbers[j] for j in features]),  # type: ignore[misc]
            ids=ids,
            numbered=key is not None and key.kind == Kind.ROW_NUMBERS,
            features=[table.heading(j) for j in features] if table.headings else None,
            row_headings=[table.heading(j) for j in taken + words if j in taken or j < features[0]],
            rows=table.cells.index.to_numpy(),
            columns=[table.name(j) for j in features],
            handle=source.handle,
            index=source.frame.index[table.cells.index - 1] if isinstance(source, Frame) else None,
        )
        found.views.append(view)
    return found


def _class_columns(table: Table, options: FileOptions, taken: list[int]) -> list[int]:
    """Return the columns of classes, which are never features. One that was asked for comes first."""
    headings = {j: name for j, name in table.headings.items() if j != INDEX and j not in taken}
    classes = [j for j, name in headings.items() if names.names_classes(name)]
    last = table.cells.columns[-1]
    if not classes and fold(table.heading(last)) == "y" and "x" not in map(fold, headings.values()):
        classes = [last] if _are_classes(table.texts(last)) else []
    asked = table.find(options.asked_labels)
    return classes if asked is None else [asked, *(j for j in classes if j != asked)]


def _are_classes(cells: list[str]) -> bool:
    """Tell whether cells are words or whole numbers that recur."""
    values = set(cells) - {""}
    return (
        len(values) > 0
        and 2 * len(values) <= len(cells)
        and not any((number(v) or 0) % 1 > 0 for v in values)
    )


def _without_named_rows(
    table: Table, key: Key, columns: list[int], options: FileOptions, find_classes: bool
) -> Table:
    """Take out the rows that ``--ignore`` names, and the classes of a table whose samples are its columns."""
    ids = key.values
    asked = [
        name for name in (options.asked_labels, *(options.ignore or ())) if name and table.find(name) is None
    ]
    ends = {*range(len(ids))[:NEAR_AN_END], *range(len(ids))[-NEAR_AN_END:]}
    customary = [i for i in sorted(ends) if names.names_classes(ids[i])] if find_classes else []
    marked = {i: ids[i] for i in customary if options.orientation != "rows" and ids[i] not in asked}
    marked |= {ids.index(name): name for name in asked if name in ids}
    for i, name in sorted(marked.items(), reverse=True):
        cells = texts(table.cells.iloc[i][columns])
        is_classes = name == options.asked_labels or (name not in asked and _are_classes(cells))
        row = np.arange(len(table.cells)) == i
        if is_classes and options.labels in (None, name):
            headings = [table.heading(j) for j in columns]
            table.found.labels.append(Labels(f"{table.where}, row {some([name])}", cells, headings))
            table = table.without(
                row, marked, "" if options.labels else "classes are never features", Role.CLASSES
            )
        elif is_classes or name in asked:
            table = table.without(row, marked, "named like classes" if is_classes else "as --ignore asks")
    return table


def _are_codes(table: Table, column: int) -> bool:
    """Tell whether a column's heading and numbers show IDs, groups, or one group as ones and zeros."""
    name = table.heading(column)
    if names.says_id(name) or names.names_groups(name):
        return not any((number(cell) or 0) % 1 > 0 for cell in table.texts(column, names.GLANCE))
    return bool(names.names_one_class(name)) and set(map(number, table.texts(column))) <= {0, 1}


def _numbers(table: Table, column: int) -> Array | None:
    """Return the numbers in a column, or None if it holds words or codes. A stray word is an error."""
    series = table.cells[column]
    if series.dtype == "category" or _are_codes(table, column):
        return None
    if series.dtype.kind in "biuf":
        return series.to_numpy(dtype=float, na_value=np.nan)
    codes, distinct = series.astype(object).fillna("").factorize()
    decimal, doubtful = (table.decimal, None) if table.decimal else decimal_mark(distinct)
    if decimal is None and doubtful and "," in doubtful:
        raise doubtful_comma(f"{table.where}, column {some([table.name(column)])}", doubtful)
    parsed = [number(cell, decimal or ".") for cell in distinct]
    stray = np.array([value is None for value in parsed])[codes]
    if not stray.any():
        return np.array(parsed, dtype=float)[codes]
    numeric = np.array([is_decorated(text(cell)) for cell in distinct])[codes]
    if numeric.sum() < min((stray & ~numeric).sum(), SOME_NUMBERS * len(codes)):
        return None
    raise _not_a_number(table, column, np.flatnonzero(stray), decimal or ".")


def _not_a_number(table: Table, column: int, strays: Array, decimal: str) -> InputError:
    row, cells = table.cells.index[strays[0]], texts(table.cells.iloc[strays[0]])
    cell = text(table.cells.loc[row, column])
    if number(cell) is not None:
        remedy = f"the decimal mark was taken to be '{decimal}'; use one mark, and give it as --decimal"
    elif strays[0] < NEAR_AN_END and all(number(word) is None for word in cells if word):
        remedy = f"if this row holds the column names, give --header {row}"
        if cells[0]:
            remedy += (
                f"; if it holds classes, {option('labels', cells[0])}; otherwise {option('ignore', cells[0])}"
            )
    else:
        name = column + 1 if "," in table.heading(column) else table.name(column)
        remedy = f"correct it, empty it, or leave the column out with {option('ignore', name)}"
    more = f" ({len(strays) - 1:,} more in this column)" if len(strays) > 1 else ""
    place = f"{table.where}, row {row}, column {some([table.name(column)])}"
    return InputError(f"{place}: {some([cell])} is not a number{more}; {remedy}")


def _refuse_long_table(table: Table, words: list[int], features: list[int]) -> None:
    """Stop at a table with a row for each value, named by columns that each repeat but are distinct together."""
    naming = [j for j in features if names.may_be_id(table.heading(j)) and table.heading(j)]
    values = [j for j in features if j not in naming]
    values = [j for j in values if len(values) == 1 or names.names_values(table.heading(j))]
    naming = sorted(naming + words)
    if not values or len(naming) < 2:
        return
    cells = table.cells[naming]
    if (2 * cells.nunique() > len(cells)).any() or cells.duplicated().any():
        return
    headings = [table.heading(j) for j in naming]
    sample = next(filter(names.names_samples, headings), headings[0])
    others = [name for name in headings if name != sample]
    raise InputError(
        f"{table.where} is a long table, with a row for each {' and '.join(headings)}, but a view has a row for "
        f"each sample. Make it wide, as pandas does with pivot(index={sample!r}, columns={others!r}, "
        f"values={table.heading(values[0])!r}), or give --id none if each row is a sample"
    )
