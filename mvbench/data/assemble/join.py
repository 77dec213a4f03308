"""Line up the rows of several views: by ID wherever they carry IDs."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from mvbench.arrays import Array
from mvbench.data.ids import only_counts, shared
from mvbench.data.parts import View
from mvbench.data.values import text
from mvbench.data.wording import some
from mvbench.errors import InputError
from mvbench.text import counted

BY_POSITION = "give --id none to pair rows by position"


def join(views: list[View], remedy: str = BY_POSITION) -> tuple[list[View], list[str]]:
    """Return views with the same rows, and notes. The first view's order holds; later views add their others."""
    named = next((view.ids for view in views if view.ids and not view.numbered), None)
    keyed = [v for v in views if named and v.ids and not (v.numbered and only_counts(v.ids, named))]
    plain = [view for view in views if view not in keyed]
    for view in keyed:
        check_ids(view.ids or (), view.where, view.rows)
    if all(view.ids == keyed[0].ids for view in keyed[1:]):
        _check_lengths(views)
        ids = next((view.ids for view in (*keyed, *views) if view.ids), None)
        notes = [
            f"{v.where}: no IDs, so rows are paired with {keyed[0].where} by position" for v in plain if keyed
        ]
        return [dataclasses.replace(view, ids=ids) for view in views], notes
    if shared(views[0].features, views[1].features):
        remedy += ", or --orientation columns if each column is a sample"
    if plain:
        raise InputError(
            f"{plain[0].where} has no IDs, and the other views list their samples differently, so its rows cannot be "
            f"matched; give it IDs, or {remedy}"
        )
    for view in views:
        others = [other for other in views if other is not view]
        if not any(shared(view.ids, other.ids) for other in others):
            raise InputError(
                f"{view.where} and {others[0].where} have no IDs in common ({some(view.ids or ())} and "
                f"{some(others[0].ids or ())}); make the IDs agree, in letter case and leading zeros too, or {remedy}"
            )
    ids = list(dict.fromkeys(name for view in views for name in view.ids or ()))
    return [_placed(view, ids) for view in views], []


def check_ids(ids: Sequence[str], where: str, rows: Array | None = None) -> None:
    """Raise an InputError unless every sample has an ID of its own."""
    hashes = np.sort(np.fromiter(map(hash, ids), np.int64, len(ids)))  # faster than a set
    if all(ids) and (np.diff(hashes).all() or len(set(ids)) == len(ids)):
        return
    numbers = np.arange(1, len(ids) + 1) if rows is None else rows
    if "" in ids:
        raise InputError(f"{where}, row {numbers[ids.index('')]} has no ID; fill it in or remove the row")
    repeated = [name for name, count in Counter(ids).items() if count > 1]
    places = [str(number) for number, name in zip(numbers, ids) if name == repeated[0]]
    raise InputError(
        f"{where} has {counted(len(repeated), 'duplicate ID')} ({some(repeated)}), the first in rows "
        f"{' and '.join(places[:2])}; every sample needs an ID of its own, unless rows are paired by "
        "position (--id none)"
    )


def _check_lengths(views: list[View]) -> None:
    if len({view.shape[0] for view in views}) > 1:
        sizes = ", ".join(f"{view.where} has {counted(view.shape[0], 'row')}" for view in views)
        remedy = "every view needs one row per sample, or IDs to join by"
        if set.intersection(*(set(view.shape) for view in views)):
            remedy += ". If each column is a sample, transpose them (for files: --orientation columns)"
        raise InputError(f"the views differ in length: {sizes}; {remedy}")


def _placed(view: View, ids: list[str]) -> View:
    """Move each row to its place among all the samples; the other places are marked absent, whatever they hold."""
    position = {name: i for i, name in enumerate(view.ids or ())}
    source = np.array([position.get(name, -1) for name in ids])
    absent = source < 0 if view.absent is None else (source < 0) | view.absent[source]
    rows = None if view.rows is None else view.rows[source]
    return dataclasses.replace(view, values=view.values[source], ids=ids, rows=rows, absent=absent)


def joined_index(views: list[View], ids: Sequence[str] | None) -> Any:
    """Return the first pandas index of some views, in the order of the joined ``ids``.

    A sample that it lacks gets its entry in another index, or else its ID.
    """
    indexed = [view for view in views if view.index is not None]
    if not indexed:
        return None
    first = indexed[0]
    if not first.ids or not ids or (len(first.ids) == len(ids) and set(first.ids) != set(ids)):
        return first.index  # its rows were paired by position
    entries = {text(entry): entry for view in indexed[1:] for entry in view.index}
    position = {name: i for i, name in enumerate(first.ids)}
    lacking = [name for name in ids if name not in position]
    position |= {name: i for i, name in enumerate(lacking, len(position))}
    index = first.index
    if lacking:
        import pandas as pd

        index = index.append(pd.Index([entries.get(name, name) for name in lacking], name=index.name))
    return index[[position[name] for name in ids]]
