"""Give each variable of a .mat or .npz file its role."""

import dataclasses
from typing import Any

import numpy as np

from mvbench.arrays import Array, dense
from mvbench.data.layout import names, stacks
from mvbench.data.layout.classes import class_vector
from mvbench.data.layout.presence import is_presence, with_ids, with_presence
from mvbench.data.layout.stacks import is_matrix
from mvbench.data.matrices import as_matrix
from mvbench.data.options import FileOptions
from mvbench.data.parts import CHOOSE_VIEWS, Contents, Labels, Role, View
from mvbench.data.readers.base import Variables
from mvbench.data.values import texts
from mvbench.data.wording import option, some
from mvbench.errors import InputError

OBJECTS = "MATLAB's tables, strings and categoricals must first be converted, with table2array or cellstr"
DIGITS = "0123456789"
UNFIT_MASK = "it does not mark the samples that the views lack"


def interpret_variables(source: Variables, options: FileOptions) -> Contents:
    """Return the views and classes among some variables, and the role of each variable."""
    found, where = Contents(), source.where
    arrays = _prepared(source, options, found)
    if source.bare:
        return Contents(_views(source, arrays, set(), options))
    vectors = {name: vector for name in arrays if (vector := class_vector(arrays[name])) is not None}
    if options.labels in arrays and options.labels not in vectors:
        raise InputError(f"{where}: '{options.labels}' is not one class per sample, so it cannot be --labels")
    classes = [name for name in vectors if names.names_class_variable(_last(name)) or name == options.labels]
    masks = [name for name in arrays if names.names_presence(_last(name)) and is_presence(arrays[name])]
    reserved = {*classes, *masks, options.id, *(options.ignore or ())}
    if options.views:
        chosen = [name for name in arrays if name in options.views]
    else:
        chosen = _find_views({name: arrays[name] for name in arrays if name not in reserved}, where)
    if not (chosen or classes or options.views):
        listed = some(list(arrays), 8) or "none"
        raise InputError(f"{where} holds no matrix of samples by features, only {listed}. {OBJECTS}")
    counts = {len(vectors[name]) for name in classes if name not in chosen}
    views = _views(source, {name: arrays[name] for name in chosen}, counts, options)
    roles = dict.fromkeys(chosen, (Role.VIEWS, ""))
    for name in arrays:
        if views and name not in chosen and (described := _describe(views, name, arrays[name], options)):
            views, roles[name] = described[0], (described[1], "")

    sizes = {size for view in views for size in view.shape} or counts
    spare = {name: vectors[name] for name in vectors if name not in roles and name not in masks}
    if scored := _choose_classes(spare, sizes, where, options):
        ids = views[0].ids if views else None
        if ids and (Role.IDS, "") not in roles.values():  # the views list their samples by number
            ids = texts(np.arange(1, len(vectors[scored]) + 1))
        found.labels.append(Labels.of(f"{where}, '{scored}'", texts(vectors[scored]), ids))
        roles[scored] = Role.CLASSES, "" if scored in classes else "--labels none ignores it"
    for name in arrays.keys() - roles:
        reason = OBJECTS if arrays[name] is None else CHOOSE_VIEWS if is_matrix(arrays[name]) else ""
        roles[name] = Role.LEFT_OUT, UNFIT_MASK if name in masks else reason
    found.assign_each(where, "variable", [(name, *roles[name]) for name in arrays])
    found.views += views
    return found


def _prepared(source: Variables, options: FileOptions, found: Contents) -> dict[str, Any]:
    """Return the variables with their splits joined, and the members of a cell apart if an option names one."""
    arrays = {name: stacks.from_triplets(value, source.where) for name, value in source.arrays.items()}
    asked = {*(options.views or ()), options.labels or ""}
    orientation = options.orientation or (None if source.matlab else "rows")
    for name, (parts, whole) in stacks.join_splits(arrays, asked, source.where, orientation).items():
        found.assign(source.where, "variable", parts, Role.SPLITS, "they are joined in this order")
        found.assign(source.where, "variable", [name] * (name in arrays), Role.LEFT_OUT, "its parts are used")
        arrays = {key: value for key, value in arrays.items() if key not in parts} | {name: whole}
    for name in sorted({member.partition("{")[0] for member in asked if "{" in member}):
        if isinstance(arrays.get(name), list):
            arrays |= _members(name, arrays.pop(name))
    return arrays


def _last(name: str) -> str:
    return name.rpartition(".")[2]


def _members(name: str, value: Any) -> dict[str, Any]:
    return {f"{name}{{{v}}}": X for v, X in enumerate(value, 1)} if isinstance(value, list) else {name: value}


def _find_views(arrays: dict[str, Any], where: str) -> list[str]:
    """Return one cell of matrices, or else the loose matrices and any cells of graphs beside them."""
    cells = [name for name in arrays if isinstance(arrays[name], list) and any(map(is_matrix, arrays[name]))]
    loose = [name for name in arrays if is_matrix(arrays[name]) and not names.names_classes(_last(name))]
    graphs = [name for name in cells if all(is_matrix(X) and len(set(X.shape)) == 1 for X in arrays[name])]
    named = [name for name in cells if names.names_views(_last(name))]
    if named or graphs != cells or not loose:
        if len(choices := named or cells + loose) > 1:
            remedy = option("views", choices[0])
            raise InputError(f"{where}: the views could be {some(choices, 6)}; choose with {remedy}")
        return choices
    for name in filter(names.names_class_variable, loose):
        if len(loose) > 1 and np.isin(dense(arrays[name]), (-1, 0, 1)).all():
            raise InputError(
                f"{where}: '{name}' could be a view, or several classes for each sample; choose with "
                f"{option('views', *loose)} or {option('views', *(other for other in loose if other != name))}"
            )
    stems = {name.rstrip(DIGITS) for name in loose if name[-1] in DIGITS} - {"arr_"}
    for name, value in arrays.items():  # X3 of one feature beside X1 and X2
        is_vector = isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and value.size > 1
        if is_vector and name not in loose and name[-1] in DIGITS and name.rstrip(DIGITS) in stems:
            loose.append(name)
    if len({name.rstrip(DIGITS) for name in loose}) == 1 and all(name[-1] in DIGITS for name in loose):
        loose.sort(key=lambda name: (len(name), name))
    return loose + graphs


def _views(source: Variables, chosen: dict[str, Any], counts: set[int], options: FileOptions) -> list[View]:
    members: dict[str, Any] = {}
    for name, value in chosen.items():
        members |= _members(name, stacks.unstack(value, name, source.where, counts, options))
    views = []
    for v, (name, X) in enumerate(members.items(), 1):
        whole = source.bare and len(members) == 1
        where = source.where if whole else f"{source.where}, '{name}'"
        if X is None:
            raise InputError(f"{where} cannot be read: {OBJECTS}")
        is_stack = is_matrix(X) and X.ndim > 2
        images_first = is_stack and X.shape[0] == X.shape[1]  # which leaves the last axis for the samples
        view = View(
            name=f"view {v}" if name.endswith("}") else name,
            where=where,
            values=X if is_stack else as_matrix(X, where),
            samples_in="either" if source.matlab or images_first else "usually rows",
            handle=source.handle if source.bare else name,
        )
        views.append(view)
    return views


def _describe(
    views: list[View], name: str, value: Any, options: FileOptions
) -> tuple[list[View], Role] | None:
    """If a variable gives the views' absent samples, IDs or names, return the views with them, and its role."""
    if names.names_presence(_last(name)) and is_presence(value):
        marked = with_presence(views, value) if views[0].absent is None else None
        return (marked, Role.PRESENCE) if marked else None
    cells = texts(value) if isinstance(value, np.ndarray) and value.size in value.shape else []
    fits = all(len(cells) in view.shape for view in views)
    if name == options.id and not fits:
        raise InputError(f"{views[0].where} is {views[0].shape}, but '{name}' lists {len(cells)} samples")
    guessed = not views[0].ids and names.may_be_id(name)
    if name == options.id or (guessed and fits and len(set(cells)) == len(cells)):
        return [with_ids(view, cells) for view in views], Role.IDS
    if names.names_view_titles(_last(name)) and len(cells) == len(views) and value.dtype.kind == "U":
        return [dataclasses.replace(view, name=title) for view, title in zip(views, cells)], Role.VIEW_NAMES
    return None


def _choose_classes(
    vectors: dict[str, Array], sizes: set[int], where: str, options: FileOptions
) -> str | None:
    """Return the variable of classes: the one asked for, one with a customary name, or the only one that fits."""
    if options.labels:
        return options.labels if options.labels in vectors else None
    found = {name: np.unique(v, return_index=True, return_inverse=True)[1:] for name, v in vectors.items()}
    recurring = [name for name, (first, each) in found.items() if 1 < len(first) <= len(each) / 2]
    fitting = [name for name in recurring if len(vectors[name]) in sizes]
    customary = [name for name in vectors if names.names_class_variable(_last(name))]
    guesses = [name for name in customary if name in fitting] or customary or fitting
    if len({first[each].tobytes() for first, each in map(found.__getitem__, guesses)}) > 1:
        remedy = f"choose with {option('labels', guesses[0])}, or give --labels none"
        raise InputError(f"{where}: the classes could be {some(guesses, 6)}; {remedy}")
    return guesses[0] if guesses else None
