"""Variables that say which samples each view has: a mask of ones and zeros, or a list for each view."""

import dataclasses
from typing import Any

import numpy as np

from mvbench.arrays import dense
from mvbench.data.cells import texts
from mvbench.data.layout.stacks import is_matrix
from mvbench.data.parts import View

MOST_VIEWS = 20  # a wider matrix of ones and zeros is a view itself


def is_presence(value: Any) -> bool:
    """Tell whether a value has the form of a mask, or of lists of sample numbers."""
    if isinstance(value, list):
        vectors = all(
            np.ndim(item) == 1 and item.dtype.kind in "iuf" for item in value if not isinstance(item, list)
        )
        return vectors and all(np.ndim(item) == 1 and len(set(item // 1)) == len(item) for item in value)
    narrow = is_matrix(value) and value.ndim == 2 and min(value.shape) <= MOST_VIEWS
    return narrow and bool(np.isin(dense(value), (0, 1)).all())


def with_presence(views: list[View], value: Any) -> list[View] | None:
    """Return the views with their absent samples marked, or None if they have values where it says not."""
    sizes = set.intersection(*(set(view.shape) for view in views))
    if isinstance(value, list):
        if len(value) != len(views):
            return None
        first = min(1, *(int(numbers.min(initial=1)) for numbers in value))
        n = min((size for size in sizes if size > max(v.max(initial=0) for v in value) - first), default=None)
        if n is None or (len(sizes) > 1 and n not in map(len, value) and _hold_only(views, value)):
            return [with_ids(v, texts(k)) for v, k in zip(views, value)] if _hold_only(views, value) else None
        listed = np.column_stack([np.isin(np.arange(n) + first, numbers) for numbers in value])
    else:
        listed = dense(value if value.shape[1] == len(views) else value.T) == 1
    n, m = listed.shape
    if m != len(views) or n not in sizes or any(view.values.ndim != 2 for view in views):
        return None
    filled = np.column_stack([abs(view.values).sum(axis=int(view.shape[0] == n)) > 0 for view in views])
    for absent in (~listed, listed):  # some files mark what is missing
        if not (absent & filled).any():
            return [dataclasses.replace(view, absent=absent[:, v]) for v, view in enumerate(views)]
    return None


def _hold_only(views: list[View], lists: list[Any]) -> bool:
    """Tell whether each view holds just the samples of its list."""
    return all(len(numbers) in view.shape for view, numbers in zip(views, lists))


def with_ids(view: View, ids: list[str]) -> View:
    """Return a view with these samples, which one of its axes holds, in its rows."""
    values = view.values
    if view.shape[0] != len(ids):
        values = values.T if values.ndim == 2 else np.moveaxis(values, -1, 0)
    return dataclasses.replace(view, values=values, ids=ids, samples_in="rows")
