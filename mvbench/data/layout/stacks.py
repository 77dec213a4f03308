"""Variables that hold a view in parts, or several views in one: splits, triplets, cells and stacks."""

import re
from collections import defaultdict
from typing import Any

import numpy as np
from scipy import sparse

from mvbench.data.matrices import ensure_sparse_room, is_symmetric
from mvbench.data.options import FileOptions
from mvbench.data.wording import ORIENTATION, option, some
from mvbench.errors import InputError

FEW = 10  # a shorter axis of a stack counts views, not samples; a shorter list is not one of triplets
MANY_MEMBERS = 30  # a cell with more matrices of one shape has one for each sample
_SPLIT = re.compile(r"_?([tT]rain(ing)?|[tT]est(ing)?|[vV]al(id|idation)?(?![a-z])|(?<=[_A-Z\d])t[re]$)_?")
_ORDER = ("tr", "va", "te")


def is_matrix(value: Any) -> bool:
    """Tell whether a value holds numbers along two or more axes."""
    return hasattr(value, "dtype") and value.dtype.kind in "biufc" and sum(n > 1 for n in value.shape) > 1


def join_splits(
    arrays: dict[str, Any], asked: set[str], where: str, orientation: str | None
) -> dict[str, tuple[list[str], Any]]:
    """Join variables such as x_train and x_test, unless one is ``asked`` for. Return their names and the whole.

    They are joined along the axis whose lengths all of them share, which is that of the samples.
    """
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for name in arrays:
        if match := _SPLIT.search(name):
            groups[_SPLIT.sub("", name, 1) or "data"][match[1][:2].lower()] = name
    splits = {
        name: [group[k] for k in _ORDER if k in group] for name, group in groups.items() if len(group) > 1
    }
    axes = {name: _axes([arrays[part] for part in parts], orientation) for name, parts in splits.items()}
    shared: set[tuple[int, ...]] = set()
    for name in sorted(axes, key=lambda name: not is_matrix(arrays[splits[name][0]])):
        shared = (shared & set(axes[name]) or shared) if shared else set(axes[name])
    if not shared or any(asked.intersection(parts) for parts in splits.values()):
        return {}
    if len(shared) > 1:
        raise InputError(
            f"{where}: nothing shows along which axis to join {some(list(splits))}; {ORIENTATION}"
        )
    (lengths,) = shared

    def join(parts: Any) -> Any:
        if isinstance(parts[0], list):
            return [join(members) for members in zip(*parts)]
        axis = _axes(parts, orientation)[lengths]
        if any(map(sparse.issparse, parts)):
            return sparse.hstack(parts) if axis else sparse.vstack(parts)
        return np.concatenate(parts, axis=axis)

    fitting = {name: parts for name, parts in splits.items() if lengths in axes[name]}
    return {name: (parts, join([arrays[part] for part in parts])) for name, parts in fitting.items()}


def _axes(parts: Any, orientation: str | None) -> dict[tuple[int, ...], int]:
    """Return the axes, first or last, along which arrays or cells of them can be joined, by their lengths there."""
    if all(isinstance(part, list) for part in parts):
        each = [_axes(members, orientation) for members in zip(*parts)] or [{}]
        return {lengths: axis for lengths, axis in each[0].items() if all(lengths in axes for axes in each)}
    if not all(getattr(part, "ndim", 0) for part in parts):
        return {}
    possible = [axis for axis in (-1, 0) if len({tuple(np.delete(X.shape, axis)) for X in parts}) == 1]
    if len(possible) == 2 and orientation:
        possible = [-1 if orientation == "columns" else 0]
    return {tuple(X.shape[axis] for X in parts): axis for axis in possible}


def from_triplets(value: Any, where: str) -> Any:
    """Return a sparse matrix for a Matrix Market list: (rows, columns, entries), then (row, column, value)."""
    is_list = isinstance(value, np.ndarray) and value.dtype.kind in "iuf" and value.shape[1:] == (3,)
    if not is_list or len(value) <= FEW or value[0, 2] != len(value) - 1:
        return value
    shape, places = value[0, :2], value[1:, :2]
    if np.any(value[:, :2] % 1) or places.min() < 1 or (places > shape).any():
        return value
    ensure_sparse_room(shape, len(places), where)
    rows, columns = places.T.astype(int) - 1
    return sparse.coo_array((value[1:, 2].astype(float), (rows, columns)), tuple(shape.astype(int)))


def unstack(value: Any, name: str, where: str, counts: set[int], options: FileOptions) -> Any:
    """Return a list if a cell or a stack holds several views, and otherwise one array.

    ``counts`` are the numbers of samples that the file's classes suggest.
    """
    if isinstance(value, list):
        alike = all(isinstance(X, np.ndarray) and X.shape == value[0].shape for X in value)
        if not (alike and (len(value) in counts or len(value) > MANY_MEMBERS)):
            return value
        value = np.stack(value)
    if not is_matrix(value) or value.ndim != 3:
        return value
    for slices in (np.moveaxis(value, 2, 0), value):
        m, n, d = slices.shape
        if n != d or m in counts - {n} or (n not in counts and not all(map(is_symmetric, slices))):
            continue
        if n in counts or m < FEW or name in (options.views or ()):
            return list(slices)
        if not options.orientation:
            raise InputError(
                f"{where}: '{name}' holds {m} symmetric matrices of {n} x {n}; give {option('views', name)} if "
                f"they are kernels, or --orientation {'rows' if slices is value else 'columns'} if they are samples"
            )
    m, n, d = value.shape
    return list(value) if m < min(FEW, n) and m not in counts and (n in counts or n > d) else value
