"""Values as a stream of doubles, which MATLAB, Octave and R all read and write without a package.

Each value is its kind, two sizes and then its content. Matrices go column by column. A sparse one has the number of
its entries, and then their rows, columns and values, counted from 1. Text is UTF-8, a byte to a double. A struct
has each name before its value.
"""

from collections.abc import Mapping
from enum import IntEnum
from numbers import Real
from typing import Any, BinaryIO

import numpy as np
from scipy import sparse

from mvbench.arrays import Array

_BLOCK = 2**22
"""How many values of a matrix are turned into columns at a time, so that a view is not copied whole."""


class Kind(IntEnum):
    NOTHING, NUMBERS, LOGICAL, SPARSE, TEXT, LIST, STRUCT = range(7)


def write(file: BinaryIO, value: Any) -> None:
    """Write a matrix, or anything that JSON can hold. A list of numbers, or of such rows, becomes a matrix."""

    def put(*parts: Any) -> None:
        for part in parts:
            file.write(np.ascontiguousarray(part, dtype="<f8").data)

    if value is None:
        put(Kind.NOTHING, 0, 0)
    elif isinstance(value, str):
        text = np.frombuffer(value.encode(errors="surrogateescape"), dtype=np.uint8)
        put(Kind.TEXT, 1, len(text), text)
    elif isinstance(value, Mapping):
        put(Kind.STRUCT, 1, len(value))
        for name, item in value.items():
            write(file, str(name))
            write(file, item)
    elif sparse.issparse(value):
        entries = value.tocoo()
        put(Kind.SPARSE, value.shape, entries.nnz, entries.row + 1, entries.col + 1, entries.data)
    elif isinstance(value, list | tuple) and not _is_matrix(value):
        put(Kind.LIST, 1, len(value))
        for item in value:
            write(file, item)
    else:
        matrix = np.atleast_2d(value)
        put(Kind.LOGICAL if matrix.dtype == bool else Kind.NUMBERS, matrix.shape)
        step = max(_BLOCK // len(matrix), 1)
        put(*(matrix[:, start : start + step].T for start in range(0, matrix.shape[1], step)))


def _is_matrix(items: list | tuple) -> bool:
    rows = items if items and all(isinstance(item, list | tuple) for item in items) else [items]
    return all(len(row) == len(rows[0]) and all(isinstance(x, Real) for x in row) for row in rows)


def read(file: BinaryIO) -> Any:
    """Read what a driver wrote: matrices, text and structs of them."""

    def take(count: int) -> Array:
        return np.fromfile(file, dtype="<f8", count=count)

    kind, rows, columns = map(int, take(3))
    if kind == Kind.TEXT:
        return take(columns).astype(np.uint8).tobytes().decode(errors="replace")
    if kind == Kind.STRUCT:
        return {read(file): read(file) for _ in range(columns)}
    if kind == Kind.SPARSE:
        i, j, values = take(3 * int(take(1)[0])).reshape(3, -1)
        return sparse.csr_array((values, (i.astype(int) - 1, j.astype(int) - 1)), shape=(rows, columns))
    return take(rows * columns).reshape(columns, rows).T
