"""Stage 2: every row, column, sheet and variable gets one role. Where a guess could be wrong unseen, it stops."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mvbench.data.ids import is_count
from mvbench.data.layout import names
from mvbench.data.layout.axes import oriented
from mvbench.data.layout.classes import Samples, read_classes
from mvbench.data.layout.columns import NO_NUMBERS, split
from mvbench.data.layout.keys import Key, Kind, find_keys
from mvbench.data.layout.modalities import interpret_modalities
from mvbench.data.layout.orientation import find_turns
from mvbench.data.layout.tables import INDEX, DataTable, find_table, from_frame
from mvbench.data.layout.variables import interpret_variables
from mvbench.data.matrices import as_matrix
from mvbench.data.options import FileOptions
from mvbench.data.parts import CHOOSE_VIEWS, Contents, Labels, Role, View
from mvbench.data.readers import label_file
from mvbench.data.readers.base import Annotated, Frame, Grid, Source, Variables
from mvbench.data.values import text
from mvbench.data.wording import some
from mvbench.errors import InputError, fold, unknown

MOST_SUGGESTED = 200  # names that a misspelt one is compared with


def interpret(
    sources: Sequence[Source], options: FileOptions, classes: Sequence[Source] | Labels = ()
) -> Contents:
    """Return the views of some sources with samples in rows, their classes, and the role of every part.

    ``classes`` are given apart from the views: as they are, or as the sources in the file that ``labels`` names.
    """
    inner = options.model_copy(update={"labels": "none"}) if classes else options
    sheets = [item for item in sources if isinstance(item, Grid) and item.sheet and not _is_view(item, inner)]
    contents = [_first_reading(source, inner) for source in sources if source not in sheets]
    found = _with_tables_split(contents, inner)

    ids = [axis for view in found.views for axis in (view.ids, view.features) if axis]
    samples, within = Samples(ids, {size for view in found.views for size in view.shape}), len(found.labels)
    for sheet in sheets:
        found.extend(_other_sheet(sheet, inner, samples))
    if isinstance(classes, Labels):
        found.labels.append(classes)
    elif classes:
        first, *others = sorted(classes, key=lambda source: not names.names_classes(source.name))
        _, column = label_file(options.labels or "") or (None, None)
        found.extend(read_classes(first, column, options, samples))
        found.assign(str(first.files[0]), "sheet", [sheet.name for sheet in others], Role.LEFT_OUT)
    _check_names(found, [item for item in contents if isinstance(item, DataTable)], sources, inner)
    if not found.views:
        raise InputError(f"{sources[0].where} {NO_NUMBERS}")
    order = {fold(name): place for place, name in enumerate(options.views or ())}
    found.views.sort(key=lambda view: order.get(fold(view.name), len(order)))
    return _orient(found, options, confirmed=bool(options.asked_labels) or len(found.labels) > within)


def plain_view(source: Source) -> View:
    """Return an array or a DataFrame that is all features, with samples in rows. Nothing is guessed or left out."""
    if isinstance(source, Variables):
        (array,) = source.arrays.values()
        return View(name=source.name, where=source.where, values=as_matrix(array, source.where))
    if not isinstance(source, Frame):
        raise InputError(f"{source.where} is an AnnData or a MuData; pass the views of load_dataset(it)")
    table, options = from_frame(source), FileOptions(id="none", orientation="rows")
    ids = table.texts(INDEX)
    kind = Kind.ROW_NUMBERS if not table.heading(INDEX) and is_count(ids) else Kind.SURE
    found = split(table, [Key(INDEX, kind, ids)], options)
    if others := [name for part in found.parts if part.role != Role.IDS for name in part.names]:
        raise InputError(
            f"{source.where}: the column {some(others, 1)} holds text, IDs or classes, not measurements; make IDs "
            "the index with set_index, and drop the rest"
        )
    return replace(found.views[0], values=np.ascontiguousarray(found.views[0].values))


def _first_reading(source: Source, options: FileOptions) -> Contents | DataTable:
    if isinstance(source, Grid | Frame):
        return find_table(source, options)
    if isinstance(source, Variables):
        return interpret_variables(source, options)
    assert isinstance(source, Annotated)
    return interpret_modalities(source, options)


def _is_view(sheet: Grid, options: FileOptions) -> bool:
    if options.views:
        return sheet.name in options.views
    is_classes = fold(sheet.name) == fold(options.labels or "") or names.names_classes(sheet.name)
    unwanted = sheet.hidden or sheet.name in (options.ignore or ())
    return not (is_classes or unwanted or len(sheet.head) == len(sheet.head[0]) == 1)


def _other_sheet(sheet: Grid, options: FileOptions, samples: Samples) -> Contents:
    """Return the classes on a sheet that is not a view, if it has those that are wanted."""
    asked = options.asked_labels
    if fold(sheet.name) == fold(asked or "") or (not options.labels and names.names_classes(sheet.name)):
        return read_classes(sheet, None, options, samples)
    if asked and any(asked in map(text, row) for row in sheet.head):
        return read_classes(sheet, asked, options, samples)
    found = Contents()
    found.assign(str(sheet.files[0]), "sheet", [sheet.name], Role.LEFT_OUT, CHOOSE_VIEWS)
    return found


def _with_tables_split(contents: list[Contents | DataTable], options: FileOptions) -> Contents:
    """Split the tables together, as the IDs and the empty rows of each are judged by those of the others."""
    others = [view for item in contents if isinstance(item, Contents) for view in item.views]
    tables = [item for item in contents if isinstance(item, DataTable)]
    known = [view.ids for view in others if view.ids]
    # Empty rows are absent samples if the views are equally long with them, and place them differently.
    lengths = {len(table.cells) for table in tables} | {view.shape[0] for view in others}
    places = {tuple(table.empty.nonzero()[0]) for table in tables} | {() for _ in others}
    keys = find_keys(tables, options, known)
    are_samples = len(lengths) == 1 < len(places) and (options.id == "none" or not any(keys))
    if any(places) and not are_samples:
        tables = [table.without_empty_rows() for table in tables]
        keys = find_keys(tables, options, known)
    found, done = Contents(), (split(table, own, options) for table, own in zip(tables, keys))
    for item in contents:
        found.extend(item if isinstance(item, Contents) else next(done))
    return found


def _check_names(
    found: Contents, tables: list[DataTable], sources: Sequence[Source], options: FileOptions
) -> None:
    """Raise an InputError if an option names something that the sources do not have."""
    offered = [heading for table in tables for heading in table.headings.values() if heading]
    offered += [name for part in found.parts for name in part.names if isinstance(name, str)]
    suggested = offered[:MOST_SUGGESTED]
    if options.asked_labels and not found.labels:
        raise InputError(f"--labels: {unknown('column, variable or file', options.labels, suggested)}")
    offered += [source.name for source in sources]
    asked = {"views": options.views, "id": {options.id} - {None, "none"}, "ignore": options.ignore}
    for key, name in ((key, name) for key, group in asked.items() for name in group or ()):
        if name not in offered and (key == "views" or all(table.find(name) is None for table in tables)):
            raise InputError(f"--{key}: {unknown('name', name, suggested)}")


def _orient(found: Contents, options: FileOptions, confirmed: bool) -> Contents:
    views, labels = found.views, found.labels
    if options.id == "none":
        labels = [replace(item, ids=None) for item in labels]
        views = views if options.orientation else [replace(view, ids=None) for view in views]
    if options.orientation:
        turns = [options.orientation == "columns" and view.samples_in != "rows" for view in views]
    else:
        turns = find_turns(views, labels, confirmed)
    result = Contents([], labels, found.parts)
    for view, turn in zip(views, turns):
        guessed = turn and not options.orientation and not (view.samples_in == "either" and labels)
        result.extend(oriented(view, turn, "--orientation overrides this" if guessed else ""))
    if options.id == "none":
        result.views = [replace(view, ids=None) for view in result.views]
    return result
