"""Variables that hold a view in parts, or several views in one: splits, triplets, cells and stacks."""

import re
from typing import Any

import numpy as np
from scipy import sparse

from mvbench.data.matrices import ensure_sparse_room, is_symmetric
from mvbench.data.wording import ORIENTATION, some
from mvbench.errors import InputError

FEW_VIEWS = 10  # a shorter axis of a stack counts views, not samples
MANY_MEMBERS = 30  # a cell with more matrices of one shape has one for each sample
_SPLIT = re.compile(
    r"_?(?:([tT]rain(?:ing)?|[vV]al(?:id|idation)?(?![a-z])|[tT]est(?:ing)?)_?|(?<=[_A-Z\d])(tr|te)$)"
)
_ORDER = ("tr", "va", "te")


def is_matrix(value: Any) -> bool:
    """Tell whether a value holds numbers along two or more axes."""
    return hasattr(value, "dtype") and value.dtype.kind in "biufc" and sum(n > 1 for n in value.shape) > 1


def find_splits(arrays: dict[str, Any]) -> dict[str, list[str]]:
    """Return the variables such as x_train and x_test that belong together, in order, by their joint name."""
    groups: dict[str, dict[str, str]] = {}
    for name, value in arrays.items():
        if (match := _SPLIT.search(name)) and (isinstance(value, list) or np.ndim(value)):
            groups.setdefault(_SPLIT.sub("", name, 1) or "data", {})[(match[1] or match[2])[:2].lower()] = (
                name
            )
    splits = {name: [group[kind] for kind in _ORDER if kind in group] for name, group in groups.items()}
    return {name: parts for name, parts in splits.items() if len(parts) > 1 and name not in arrays}


def join_splits(splits: dict[str, list[Any]], where: str, orientation: str | None) -> dict[str, Any]:
    """Put the parts of each variable together along the axis whose lengths all the variables share."""
    groups = [
        g for parts in splits.values() for g in (zip(*parts) if isinstance(parts[0], list) else [parts])
    ]
    shared = set.intersection(*(set(_axes(group, orientation)) for group in groups))
    if not shared:
        raise InputError(
            f"{where}: the training and test parts of {some(list(splits))} differ in their shapes"
        )
    if len(shared) > 1:
        raise InputError(
            f"{where}: nothing shows along which axis to join {some(list(splits))}; {ORIENTATION}"
        )
    (lengths,) = shared

    def join(parts: Any) -> Any:
        if isinstance(parts[0], list):
            return [join(members) for members in zip(*parts)]
        axis = _axes(parts, orientation)[lengths]
        if sparse.issparse(parts[0]):
            return sparse.hstack(parts) if axis else sparse.vstack(parts)
        return np.concatenate(parts, axis=axis)

    return {name: join(parts) for name, parts in splits.items()}


def _axes(parts: Any, orientation: str | None) -> dict[tuple[int, ...], int]:
    """Return the axes, first or last, along which arrays can be joined, by their lengths there."""
    possible = [axis for axis in (-1, 0) if len({tuple(np.delete(X.shape, axis)) for X in parts}) == 1]
    if len(possible) == 2 and orientation:
        possible = [-1 if orientation == "columns" else 0]
    return {tuple(X.shape[axis] for X in parts): axis for axis in possible}


def from_triplets(value: Any, where: str) -> Any:
    """Return a sparse matrix for a Matrix Market list: (rows, columns, entries), then (row, column, value)."""
    if not (
        isinstance(value, np.ndarray)
        and is_matrix(value)
        and value.shape[1:] == (3,)
        and len(value) > FEW_VIEWS
    ):
        return value
    shape, places = value[0, :2].real, value[1:, :2].real
    if (
        value[0, 2] != len(places)
        or np.any(value[:, :2].real % 1)
        or places.min() < 1
        or (places > shape).any()
    ):
        return value
    ensure_sparse_room(shape, len(places), where)
    return sparse.coo_array(
        (value[1:, 2].astype(float), tuple(places.T.astype(int) - 1)), tuple(shape.astype(int))
    )


def unstack(value: Any, counts: set[int]) -> Any:
    """Return a list if a cell or a stack holds several views, and otherwise one array.

    ``counts`` are the numbers of samples that the classes suggest.
    """
    if isinstance(value, list):
        shapes = {item.shape if isinstance(item, np.ndarray) else None for item in value}
        if len(shapes) != 1 or None in shapes or not (len(value) in counts or len(value) > MANY_MEMBERS):
            return value
        value = np.stack(value)
    if not is_matrix(value) or value.ndim != 3:
        return value
    for axis in (2, 0):
        slices = list(np.moveaxis(value, axis, 0))
        n, d = slices[0].shape
        kernels = n == d and len(slices) not in counts - {n} and all(map(is_symmetric, slices))
        graphs = n == d and n in counts and len(slices) not in counts
        if (kernels and (n in counts or len(slices) < FEW_VIEWS)) or graphs:
            return slices
    few = len(value) < FEW_VIEWS and len(value) not in counts and value.shape[1] > len(value)
    return list(value) if few and (value.shape[1] in counts or value.shape[1] > value.shape[2]) else value
