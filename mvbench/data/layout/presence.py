"""Variables that say which samples each view has: a mask of ones and zeros, or a list for each view."""

import dataclasses
from typing import Any

import numpy as np

from mvbench.arrays import dense
from mvbench.data.layout.axes import oriented
from mvbench.data.layout.stacks import is_matrix
from mvbench.data.parts import View
from mvbench.data.values import texts

MOST_VIEWS = 20  # a wider matrix of ones and zeros is a view itself


def is_presence(value: Any) -> bool:
    """Tell whether a value has the form of a mask, or of lists of sample numbers."""
    if isinstance(value, list):
        return all(isinstance(v, np.ndarray) and v.dtype.kind in "iuf" and v.ndim < 2 for v in value)
    narrow = is_matrix(value) and value.ndim == 2 and min(value.shape) <= MOST_VIEWS
    return narrow and bool(np.isin(dense(value), (0, 1)).all())


def with_presence(views: list[View], value: Any) -> list[View] | None:
    """Return the views with their absent samples marked, or None if they have values where it says not."""
    sizes = set.intersection(*(set(view.shape) for view in views))
    if not isinstance(value, list):
        listed = dense(value if value.shape[1] == len(views) else value.T) == 1
    elif len(value) != len(views):
        return None
    else:
        numbers = np.hstack(value)
        first = numbers.min(initial=1)  # Python counts from 0, and MATLAB from 1
        n = min((size for size in sizes if size > numbers.max(initial=0) - first), default=0)
        only_listed = all(own.size in view.shape for view, own in zip(views, value))
        if only_listed and any(own.size != n for own in value):
            return [with_ids(view, texts(own)) for view, own in zip(views, value)]
        listed = np.column_stack([np.isin(np.arange(n) + first, own) for own in value])
    n, m = listed.shape
    if m != len(views) or n not in sizes or any(view.values.ndim != 2 for view in views):
        return None
    filled = np.column_stack([abs(view.values).sum(axis=int(view.shape[0] == n)) > 0 for view in views])
    for absent in (~listed, listed):  # some files mark what is missing
        if not (absent & filled).any():
            return [dataclasses.replace(view, absent=absent[:, v]) for v, view in enumerate(views)]
    return None


def with_ids(view: View, ids: list[str]) -> View:
    """Return a view with these samples, which one of its axes holds, in its rows."""
    if view.shape[0] != len(ids):
        view = oriented(view, True, "").views[0]
    return dataclasses.replace(view, ids=ids, samples_in="rows")
