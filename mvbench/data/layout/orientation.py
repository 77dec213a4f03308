"""Decide for each view whether its samples are the rows or the columns, and turn it if need be."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from mvbench.data.ids import is_count, shared
from mvbench.data.layout import names
from mvbench.data.matrices import as_matrix, is_symmetric
from mvbench.data.parts import Contents, Labels, Role, View
from mvbench.data.wording import ORIENTATION, some
from mvbench.errors import InputError

CLEAR = 2  # the weight of one clear sign, such as a heading "gene" or columns called "sample_1"
SOME_SHARED = 0.3  # less overlap between two axes can be chance
FEW_NAMES = 5  # so few shared headings are common measurements, not samples
FEWEST_SAMPLES = 10  # a shorter axis that views share is not taken for the samples without classes
TALL = 30  # rows; a table with features in rows has at least this many


def find_turns(views: list[View], labels: Sequence[Labels], confirmed: bool) -> list[bool]:
    """Tell for each view whether its samples are the columns.

    The names that the sources share decide, or else their sizes. If the names then speak clearly against the
    result, the user must decide, unless it is ``confirmed`` by classes that the user named.
    """
    turns = _by_names(views, labels) or _by_sizes(views, labels)
    against = {
        view: -_lean(view) if turn else _lean(view) for view, turn in zip(views, turns) if view.features
    }
    if not confirmed and against and np.mean(list(against.values())) >= CLEAR:
        raise _question(max(against, key=against.__getitem__))
    return turns


def _lean(view: View) -> int:
    """Weigh the signs that a table's samples are its columns against the signs that they are its rows."""
    if view.samples_in == "rows" or not view.features:
        return 0
    headings = list(filter(None, view.row_headings))
    corner = CLEAR * (any(map(names.names_features, headings)) - any(map(names.names_samples, headings)))
    if not corner and headings and "name" not in map(str.lower, headings):
        corner = -1  # such as "id" or "country"
    return corner + names.sample_likeness(view.features) - names.sample_likeness(view.ids or ())


def _question(view: View) -> InputError:
    rows = f" ({some(view.ids)})" if view.ids else ""
    return InputError(
        f"{view.where}: the samples could be its rows{rows} or its columns ({some(view.features or ())}); {ORIENTATION}"
    )


def _by_names(views: list[View], labels: Sequence[Labels]) -> list[bool] | None:
    """The samples are the axis whose names the views and the classes share. Return None if they do not tell."""
    named = [view for view in views if view.ids and not view.numbered]
    if not named:
        return None
    first, given = named[0], [item.ids for item in labels if item.ids and not is_count(item.ids)]
    as_rows, as_columns = (_holding(samples, named, given) for samples in (first.ids, _headings(first)))
    if as_columns:
        lean = np.mean([_lean(view) if turn else -_lean(view) for view, turn in zip(named, as_columns)])
        tall = first.shape[0] > first.shape[1]
        if not as_rows:
            # Tables of other samples with the same features share their columns too.
            batches = all(as_columns) and not given and (lean <= -CLEAR or (tall and lean <= 0))
            as_columns = None if batches else as_columns
        elif lean >= (CLEAR if len(named) > 1 else 2 * CLEAR):
            as_rows = None
        elif len(named) > 1:
            if lean > 0 or not (lean <= -CLEAR or _rows_are_keyed(named)):
                raise _question(first)
        elif lean > 0 and tall and first.shape[0] >= TALL and not labels and not _rows_are_numbers(first):
            raise _question(first)
        else:
            return None
    if (turns := as_rows or as_columns) is None:
        return None
    turned = dict(zip(named, turns))
    n = first.shape[turned[first]]
    return [turned.get(view, view.shape[0] != n == view.shape[1]) for view in views]


def _headings(view: View) -> Sequence[str] | None:
    return None if view.samples_in == "rows" else view.features


def _holding(
    samples: Sequence[str] | None, named: list[View], given: list[Sequence[str]]
) -> list[bool] | None:
    """Return which views to turn so that all of them, and the classes, hold these samples."""
    overlaps = [(shared(samples, view.ids), shared(samples, _headings(view))) for view in named]
    if min(map(max, overlaps)) < SOME_SHARED or not all(shared(samples, ids) for ids in given):
        return None
    return [columns > rows for rows, columns in overlaps]


def _rows_are_numbers(view: View) -> bool:
    return all(map(str.isdecimal, (view.ids or ())[: names.GLANCE]))


def _rows_are_keyed(named: list[View]) -> bool:
    """Tell whether views that share both axes have plain IDs in their rows, or only a few headings in common."""
    first = named[0]
    common = min(len(set(first.features or ()).intersection(view.features or ())) for view in named)
    headed = any(heading and names.may_be_id(heading) for heading in first.row_headings)
    return headed or _rows_are_numbers(first) or common < FEW_NAMES


def _by_sizes(views: list[View], labels: Sequence[Labels]) -> list[bool]:
    """Samples are rows, unless the number of classes, or the only size that a MAT-file's views share, says not."""
    counts = {len(item.values) for item in labels}
    keyed = any(item.ids and not is_count(item.ids) for item in labels)
    fixed = [view.samples_in == "rows" or bool(view.ids and (keyed or not labels)) for view in views]
    sizes = set.intersection(*({view.shape[0]} if f else set(view.shape) for view, f in zip(views, fixed)))
    either = all(view.samples_in == "either" for view in views)
    if sizes & counts:
        sizes &= counts
    elif labels or not (either or any(fixed)) or max(sizes, default=0) < FEWEST_SAMPLES and len(sizes) < 2:
        return [False] * len(views)
    n = min(sizes)
    clear = [view.shape[0] != n for view in views if view.shape != (n, n)]
    if len(sizes) > 1 or (either and not clear and not all(is_symmetric(view.values) for view in views)):
        shape = " x ".join(map(str, views[0].values.shape))
        raise InputError(
            f"{views[0].where} is {shape}, and nothing shows which axis holds the samples; {ORIENTATION}"
        )
    square = bool(clear) and all(clear)  # a square view lies as the others do
    return [square and not f if view.shape == (n, n) else view.shape[0] != n for view, f in zip(views, fixed)]


def oriented(view: View, turn: bool, remark: str) -> Contents:
    """Return the view as a matrix with samples in rows, and the roles of its two axes."""
    found = Contents()
    if turn and view.features:
        view = _without_annotations(view, found)
    values = view.values
    if values.ndim > 2:
        values = np.moveaxis(values, -1, 0) if turn else values
        shape = " x ".join(map(str, values.shape[1:]))
        remark = f"each is an array of {shape}, flattened to its features"
        values = values.reshape(len(values), -1)
    elif turn:
        values = values.T
    view = dataclasses.replace(view, values=as_matrix(values, view.where))
    if turn:
        columns = view.ids or (None if view.rows is None else view.rows.tolist())
        view = dataclasses.replace(
            view, ids=view.features, features=view.ids, columns=columns, numbered=False, rows=None, index=None
        )
    n, d = view.shape
    kinds = ("column", "row") if turn else ("row", "column")
    graph = "they are a kernel or a graph, so a sample's features are its similarities to all samples"
    found.assign(view.where, kinds[0], view.ids or range(1, n + 1), Role.SAMPLES, remark)
    found.assign(
        view.where,
        kinds[1],
        view.columns or view.features or range(1, d + 1),
        Role.FEATURES,
        graph * is_symmetric(view.values),
    )
    found.views.append(view)
    return found


def _without_annotations(view: View, found: Contents) -> View:
    """Leave out of a table with samples in columns what describes its features, and rows of group codes."""
    assert view.features and view.columns
    annotation = np.array([names.names_annotation(h) or names.names_features(h) for h in view.features])
    codes = np.array(
        [names.names_groups(name) or names.names_classes(name) for name in view.ids or ()]
        or [False] * len(view.values)
    )
    codes[codes] = ~(view.values[codes][:, ~annotation] % 1 > 0).any(axis=1)
    found.assign(
        view.where,
        "column",
        [view.columns[j] for j in np.flatnonzero(annotation)],
        Role.LEFT_OUT,
        "they describe the features",
    )
    found.assign(
        view.where,
        "row",
        [(view.ids or ())[i] for i in np.flatnonzero(codes)],
        Role.LEFT_OUT,
        "codes of groups",
    )
    return dataclasses.replace(
        view,
        values=view.values[~codes][:, ~annotation],
        ids=view.ids and [name for name, out in zip(view.ids, codes) if not out],
        features=[name for name, out in zip(view.features, annotation) if not out],
    )
