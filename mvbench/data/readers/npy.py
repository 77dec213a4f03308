"""NumPy's .npy and .npz files. Pickles inside them are never loaded."""

import math
import zipfile
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy
from scipy import sparse

from mvbench.data.matrices import checked_sparse, ensure_room
from mvbench.data.options import FileOptions
from mvbench.data.readers.base import NO_PICKLES, Source, Variables, origin
from mvbench.errors import InputError


def read_npy(path: Path, options: FileOptions) -> list[Source]:
    with path.open("rb") as file:
        ensure_room(_declared_size(file, str(path)), str(path))
    return [Variables(**origin(path), arrays={path.stem: np.load(path, allow_pickle=False)}, bare=True)]


def read_npz(path: Path, options: FileOptions) -> list[Source]:
    """Return the arrays of an archive, or the one matrix that `scipy.sparse.save_npz` wrote."""
    with zipfile.ZipFile(path) as archive:
        members = {f"{path}, '{name.removesuffix('.npy')}',": name for name in archive.namelist()}
        sizes = [_declared_size(archive.open(name), where) for where, name in members.items()]
    ensure_room(sum(sizes), str(path))
    with np.load(path, allow_pickle=False) as arrays:
        if not {"format", "shape", "data"} <= set(arrays):
            return [Variables(**origin(path), arrays=dict(arrays))]
    matrix = checked_sparse(sparse.load_npz(path), str(path))
    return [Variables(**origin(path), arrays={path.stem: matrix}, bare=True)]


def _declared_size(file: IO[bytes], where: str) -> int:
    """Return the bytes that an array takes, with its float64 copy, from its header."""
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise InputError(f"{where} holds Python objects: {NO_PICKLES}")
    return math.prod(shape) * (dtype.itemsize + 8)
