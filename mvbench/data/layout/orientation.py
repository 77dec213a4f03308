"""Decide for each view whether its samples are the rows or the columns."""

from collections.abc import Sequence
from statistics import fmean

from mvbench.data.ids import is_count, shared
from mvbench.data.layout import names
from mvbench.data.matrices import is_symmetric
from mvbench.data.parts import Labels, View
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
    result, the user must decide, unless it is ``confirmed`` by classes that stand apart or were asked for.
    """
    turns = _by_names(views, labels) or _by_sizes(views, labels)
    against = {v: -_lean(v) if turn else _lean(v) for v, turn in zip(views, turns) if _headings(v)}
    enough = 0 if labels and any(turns) else CLEAR  # a row called "class" may as well be a sample
    if against and not confirmed and fmean(against.values()) >= enough:
        raise _question(max(against, key=against.__getitem__))
    return turns


def _headings(view: View) -> Sequence[str]:
    """Return the names of the columns, if those could be the samples."""
    return () if view.samples_in == "rows" else view.features or ()


def _lean(view: View) -> int:
    """Weigh the signs that a table's samples are its columns against the signs that they are its rows."""
    corners = [heading.lower() for heading in view.row_headings if heading]
    corner = CLEAR * (any(map(names.names_features, corners)) - any(map(names.names_samples, corners)))
    if corners and not corner and "name" not in corners:
        corner = -1  # such as "id" or "country"
    return corner + names.sample_likeness(_headings(view)) - names.sample_likeness(view.ids or ())


def _question(view: View) -> InputError:
    rows, columns = f" ({some(view.ids)})" if view.ids else "", some(_headings(view))
    return InputError(
        f"{view.where}: the samples could be its rows{rows} or its columns ({columns}); {ORIENTATION}"
    )


def _by_names(views: list[View], labels: Sequence[Labels]) -> list[bool] | None:
    """The samples are the axis whose names the views and the classes share. Return None if they do not tell."""
    named = [view for view in views if view.ids and not view.numbered]
    if not named:
        return None
    first, given = named[0], [item.ids for item in labels if item.ids and not is_count(item.ids)]
    if len(views) == 1 and any(ids is first.ids for ids in given):  # a column of classes
        return [False]
    as_rows, as_columns = (_holding(samples, named, given) for samples in (first.ids, _headings(first)))
    turns = as_rows
    if as_columns:
        lean = fmean(_lean(view) if turn else -_lean(view) for view, turn in zip(named, as_columns))
        tall = first.shape[0] > first.shape[1]
        if not as_rows:  # but tables of other samples with the same features share their columns too
            batches = all(as_columns) and not given and (lean <= -CLEAR or (tall and lean <= 0))
            turns = None if batches else as_columns
        elif lean >= (CLEAR if len(named) > 1 else 2 * CLEAR):
            turns = as_columns
        elif _is_doubtful(named, lean, tall and not labels):
            raise _question(first)
        elif len(named) == 1:
            return None
    if turns is None:
        return None
    turned = dict(zip(named, turns))
    n = first.shape[turned[first]]
    return [turned.get(view, view.shape[0] != n == view.shape[1]) for view in views]


def _holding(
    samples: Sequence[str] | None, named: list[View], given: list[Sequence[str]]
) -> list[bool] | None:
    """Return which views to turn so that all of them, and the classes, hold these samples."""
    overlaps = [(shared(samples, view.ids), shared(samples, _headings(view))) for view in named]
    if min(map(max, overlaps)) < SOME_SHARED or not all(shared(samples, ids) for ids in given):
        return None
    return [columns > rows for rows, columns in overlaps]


def _is_doubtful(named: list[View], lean: float, tall: bool) -> bool:
    """Tell whether the custom that samples are rows is not enough, where both axes would do."""
    first = named[0]
    numbers = all(map(str.isdecimal, (first.ids or ())[: names.GLANCE]))
    if len(named) == 1:
        return lean > 0 and tall and first.shape[0] >= TALL and not numbers
    common = min(len(set(_headings(first)).intersection(_headings(view))) for view in named)
    keyed = numbers or any(heading and names.may_be_id(heading) for heading in first.row_headings)
    return lean > 0 or not (lean <= -CLEAR or keyed or common < FEW_NAMES)


def _by_sizes(views: list[View], labels: Sequence[Labels]) -> list[bool]:
    """Samples are rows, unless the number of classes, or the only size that a MAT-file's views share, says not."""
    counts = {len(item.codes) for item in labels}
    by_count = bool(labels) and not any(item.ids and not is_count(item.ids) for item in labels)
    fixed = [view.samples_in == "rows" or bool(view.ids and not by_count) for view in views]
    sizes = set.intersection(
        *({v.shape[0]} if is_fixed else set(v.shape) for v, is_fixed in zip(views, fixed))
    )
    either = all(view.samples_in == "either" for view in views)
    if sizes & counts:
        sizes &= counts
    elif labels or not (either or any(fixed)) or (len(sizes) < 2 and sum(sizes) < FEWEST_SAMPLES):
        return [False] * len(views)
    n = min(sizes)
    clear = [view.shape[0] != n for view in views if view.shape != (n, n)]
    if len(sizes) > 1 or (either and not clear and not all(is_symmetric(view.values) for view in views)):
        where, shape = views[0].where, " x ".join(map(str, views[0].values.shape))
        raise InputError(f"{where} is {shape}, and nothing shows which axis holds the samples; {ORIENTATION}")
    square = bool(clear) and all(clear)  # a square view lies as the others do
    return [square if view.shape == (n, n) else view.shape[0] != n for view in views]
