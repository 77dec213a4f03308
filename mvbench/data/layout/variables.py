"""Give each variable of a .mat or .npz file its role."""

import dataclasses
from typing import Any

import numpy as np

from mvbench.arrays import Array, dense
from mvbench.data.cells import texts
from mvbench.data.layout import names, stacks
from mvbench.data.layout.classes import class_vector
from mvbench.data.layout.presence import is_presence, with_ids, with_presence
from mvbench.data.layout.stacks import is_matrix
from mvbench.data.matrices import as_array, as_matrix
from mvbench.data.options import FileOptions
from mvbench.data.parts import Contents, Labels, Role, View
from mvbench.data.readers.base import Variables
from mvbench.data.wording import option, some
from mvbench.errors import InputError

OBJECTS = "MATLAB's tables, strings and categoricals must first be converted, with table2array or cellstr"


def interpret_variables(source: Variables, options: FileOptions) -> Contents:
    """Return the views and classes among some variables, and the role of each variable."""
    found, where = Contents(), source.where
    arrays = _prepared(source, options, found)
    vectors = {name: vector for name, value in arrays.items() if (vector := class_vector(value)) is not None}
    if options.labels in arrays and options.labels not in vectors and not source.bare:
        raise InputError(f"{where}: '{options.labels}' is not one class per sample, so it cannot be --labels")
    customary = [name for name in vectors if names.names_class_variable(_last(name))]
    masks = [name for name in arrays if names.names_presence(_last(name)) and is_presence(arrays[name])]
    reserved = {*customary, *masks, options.labels, options.id}
    if source.bare:
        chosen = list(arrays)
    elif options.views:
        chosen = [name for name in arrays if name in options.views]
    else:
        chosen = _find_views({name: value for name, value in arrays.items() if name not in reserved}, where)
    counts = {
        len(vectors[name]) for name in vectors if name in (*customary, options.labels) and name not in chosen
    }
    views = _views(source, {name: stacks.unstack(arrays[name], counts) for name in chosen})
    if source.bare:
        return Contents(views)
    if not views and not counts and not options.views:
        listed = some(list(arrays), 8) or "none"
        raise InputError(
            f"{where} holds no matrix of samples by features; its variables are {listed}. {OBJECTS}"
        )
    roles = dict.fromkeys(chosen, (Role.VIEWS, ""))

    for name in masks if views else ():
        if name not in roles and (marked := with_presence(views, arrays[name])):
            views, roles[name] = marked, (Role.PRESENCE, "")
            break
    sizes = set.intersection(*(set(view.shape) for view in views)) if views else set()
    spare = {
        name: len(np.unique(v)) / len(v)
        for name, v in vectors.items()
        if name not in roles and len(v) in sizes
    }
    id_name = next((name for name in spare if names.may_be_id(name) and spare[name] == 1), None)
    ids = None
    if id_name := options.id if options.id in arrays else id_name:
        ids, roles[id_name] = texts(np.asarray(arrays[id_name])), (Role.IDS, "")
        if views and len(ids) not in sizes:
            raise InputError(
                f"{views[0].where} is {views[0].shape}, but '{id_name}' lists {len(ids)} samples"
            )
        views = [with_ids(view, ids) for view in views]

    fitting = [
        name for name, distinct in spare.items() if distinct <= 0.5 and len(np.unique(vectors[name])) > 1
    ]
    customary = [name for name in customary if name not in roles]
    guesses = (
        [name for name in customary if name in fitting] or customary or [n for n in fitting if n not in masks]
    )
    if classes := _choose_classes(vectors, guesses, where, options):
        numbers = [str(i + 1) for i in range(len(vectors[classes]))] if views and views[0].ids else None
        found.labels.append(Labels(f"{where}, '{classes}'", texts(vectors[classes]), ids or numbers))
        roles[classes] = Role.CLASSES, "" if options.labels or customary else "--labels none ignores it"

    for name, value in arrays.items():
        if (
            names.names_view_titles(_last(name))
            and np.shape(vectors.get(name)) == (len(views),)
            and value.dtype.kind == "U"
        ):
            views = [dataclasses.replace(view, name=title) for view, title in zip(views, texts(value))]
            roles[name] = Role.VIEW_NAMES, ""
    for name in arrays:
        roles.setdefault(name, (Role.LEFT_OUT, _why_left_out(arrays[name], name in masks)))
    for role in dict.fromkeys(roles.values()):
        found.assign(where, "variable", [name for name in roles if roles[name] == role], *role)
    found.views += views
    return found


def _prepared(source: Variables, options: FileOptions, found: Contents) -> dict[str, Any]:
    """Return the variables with their splits joined, and with the members of a cell apart if an option names one."""
    arrays = {name: stacks.from_triplets(value, source.where) for name, value in source.arrays.items()}
    splits = stacks.find_splits(arrays)
    asked = (*(options.views or ()), options.labels or "")
    if splits and not any(part in asked for parts in splits.values() for part in parts):
        used = [part for parts in splits.values() for part in parts]
        found.assign(source.where, "variable", used, Role.SPLITS, "test samples come after training samples")
        parts = {name: [arrays.pop(part) for part in parts] for name, parts in splits.items()}
        arrays |= stacks.join_splits(
            parts, source.where, options.orientation or (None if source.matlab else "rows")
        )
    for name in {member.partition("{")[0] for member in asked if "{" in member}:
        if isinstance(arrays.get(name), list):
            arrays |= {f"{name}{{{v + 1}}}": member for v, member in enumerate(arrays.pop(name))}
    return arrays


def _last(name: str) -> str:
    return name.rpartition(".")[2]


def _find_views(arrays: dict[str, Any], where: str) -> list[str]:
    """Return one cell of matrices, or else the loose matrices and any cells of graphs beside them."""
    cells = [name for name, value in arrays.items() if isinstance(value, list) and any(map(is_matrix, value))]
    loose = [
        name for name, value in arrays.items() if is_matrix(value) and not names.names_classes(_last(name))
    ]
    graphs = [name for name in cells if all(is_matrix(X) and len(set(X.shape)) == 1 for X in arrays[name])]
    named = [name for name in cells if names.names_views(_last(name))]
    if named or len(graphs) < len(cells) or (cells and not loose):
        choices = named or cells + loose
        if len(choices) > 1:
            raise InputError(
                f"{where}: the views could be {some(choices, 6)}; choose with {option('views', choices[0])}"
            )
        return choices
    marks = [
        n
        for n in loose
        if names.names_class_variable(_last(n)) and np.isin(dense(arrays[n]), (-1, 0, 1)).all()
    ]
    if marks and len(loose) > 1:
        raise InputError(
            f"{where}: '{marks[0]}' could be a view, or several classes for each sample; choose with "
            f"{option('views', *loose)} or {option('views', *(name for name in loose if name not in marks))}"
        )
    stems = {name.rstrip("0123456789") for name in loose if name[-1].isdigit()} - {"arr_"}
    for name, value in arrays.items():  # X3 of one feature beside X1 and X2
        is_vector = isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and value.size > 1
        if is_vector and name not in loose and name[-1].isdigit() and name.rstrip("0123456789") in stems:
            loose.append(name)
    if len({name.rstrip("0123456789") for name in loose}) == 1 and all(name[-1].isdigit() for name in loose):
        loose.sort(key=lambda name: (len(name), name))
    return loose + graphs


def _views(source: Variables, chosen: dict[str, Any]) -> list[View]:
    members: dict[str, Any] = {}
    for name, value in chosen.items():
        members |= (
            {f"{name}{{{v + 1}}}": X for v, X in enumerate(value)}
            if isinstance(value, list)
            else {name: value}
        )
    views = []
    for v, (name, X) in enumerate(members.items()):
        whole = source.bare and len(members) == 1
        where = source.where if whole else f"{source.where}, '{name}'"
        if X is None:
            raise InputError(f"{where} cannot be read: {OBJECTS}")
        X = as_array(X, where)
        square_first = X.ndim > 2 and X.shape[0] == X.shape[1]  # images, with the samples last
        view = View(
            name=source.name if whole else f"view {v + 1}" if name.endswith("}") else name,
            where=where,
            values=X if X.ndim > 2 else as_matrix(X, where),
            samples_in="either" if source.matlab or square_first else "usually rows",
            handle=source.handle if source.bare else name,
        )
        views.append(view)
    return views


def _choose_classes(
    vectors: dict[str, Array], guesses: list[str], where: str, options: FileOptions
) -> str | None:
    """Return the variable of classes that was asked for, or else the guess, if all guesses group alike."""
    if options.labels:
        return options.labels if options.labels in vectors else None
    groupings = set()
    for name in guesses:
        _, first, inverse = np.unique(vectors[name], return_index=True, return_inverse=True)
        groupings.add(first[inverse].tobytes())
    if len(groupings) > 1:
        raise InputError(
            f"{where}: the classes could be {some(guesses, 6)}; choose with {option('labels', guesses[0])}, or give "
            "--labels none"
        )
    return guesses[0] if guesses else None


def _why_left_out(value: Any, is_mask: bool) -> str:
    if value is None:
        return OBJECTS
    if is_mask:
        return "it does not mark the samples that the views lack"
    return "--views chooses the views" if isinstance(value, list) or is_matrix(value) else ""
