"""MAT-files: SciPy decodes versions 4 to 7, and pymatreader version 7.3."""

import struct
import warnings
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.io import matlab

from mvbench.data.matrices import checked_sparse, ensure_room
from mvbench.data.options import FileOptions
from mvbench.data.readers.base import Source, Variables, origin

_V5, _V73 = 1, 2  # as `matfile_version` numbers them
_COMPRESSED = 15  # the type of a v5 element that holds another, deflated


def read_mat(path: Path, options: FileOptions) -> list[Source]:
    """Return the variables in the file's order, without their axes of length 1."""
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # of objects, which get a note
        version = matlab.matfile_version(file)[0]
        if version == _V73:
            found = _read_v73(path)
        else:
            ensure_room(_inflated_size(path) if version == _V5 else path.stat().st_size, str(path))
            found = matlab.loadmat(file, simplify_cells=True, spmatrix=False)
    variables = {name: _plain(value, str(path)) for name, value in found.items() if not name.startswith("__")}
    return [Variables(**origin(path), arrays=_flat(variables, sort=version == _V73), matlab=True)]


def _read_v73(path: Path) -> dict[str, Any]:
    import h5py
    import pymatreader

    sizes: list[int] = []
    with h5py.File(path, "r") as root:
        root.visititems(lambda _, node: sizes.append(getattr(node, "nbytes", 0)))
        objects = [name for name, node in root.items() if "MATLAB_object_decode" in node.attrs]
    ensure_room(sum(sizes), str(path))
    return pymatreader.read_mat(path, ignore_fields=["#subsystem#", *objects]) | dict.fromkeys(objects)


def _inflated_size(path: Path) -> int:
    """Return the bytes of a v5 file's variables once decompressed, from the tag that opens each."""
    total = 0
    with path.open("rb") as file:
        tag = struct.Struct("<II" if file.read(128).endswith(b"IM") else ">II")
        while len(opening := file.read(8)) == 8:
            kind, size = tag.unpack(opening)
            end = file.tell() + size
            if kind == _COMPRESSED:
                _, size = tag.unpack(zlib.decompressobj().decompress(file.read(min(size, 4096)), 8))
            total += size
            file.seek(end)
    return total


def _plain(value: Any, where: str) -> Any:
    """Return a struct as a dict, a cell as a list or a vector, and an object such as a table as None."""
    if sparse.issparse(value):
        return checked_sparse(value, where)
    if isinstance(value, dict):
        return {name: _plain(item, where) for name, item in value.items()}
    if type(value) is np.ndarray and value.dtype == object:
        value = list(value.ravel("F"))
    if not isinstance(value, list):
        return np.asarray(value) if type(value) is np.ndarray or np.isscalar(value) else None
    items = [_plain(item, where) for item in value]
    if items and all(isinstance(item, dict) and item.keys() == items[0].keys() for item in items):
        return {name: _plain([item[name] for item in items], where) for name in items[0]}
    if items and all(isinstance(item, np.ndarray) and item.size <= 1 for item in items):
        return np.array([item.item() if item.size else np.nan for item in items])
    return items


def _flat(variables: dict[str, Any], sort: bool, prefix: str = "") -> dict[str, Any]:
    """Put the fields of structs beside the variables. Version 7.3 keeps no order, so it is sorted."""
    flat: dict[str, Any] = {}
    for name in sorted(variables) if sort else variables:
        value = variables[name]
        flat |= _flat(value, sort, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
    return flat
