"""AnnData and MuData, as objects and as files of any age. Neither library is needed."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from mvbench.arrays import Array
from mvbench.data.matrices import checked_sparse, ensure_room
from mvbench.data.options import FileOptions
from mvbench.data.readers.base import Annotated, Modality, Source, decoding, origin
from mvbench.data.values import text, texts
from mvbench.errors import InputError

GROUPS = ("layers", "obsm", "obsp")


def is_annotated(item: Any) -> bool:
    return hasattr(item, "obs_names") and hasattr(item, "obsm")


def from_object(item: Any, name: str) -> Annotated:
    """Return the modalities of an AnnData or a MuData in memory."""
    members = dict(getattr(item, "mod", {}))
    modalities = {key: _in_memory(member) for key, member in ({"": item} | members).items()}
    return Annotated(name=name, where=name, modalities=modalities)


def _in_memory(data: Any) -> Modality:
    def load(values: Any, names: Any) -> tuple[Any, list[str] | None]:
        names = getattr(values, "columns", names)
        values = values.to_memory() if hasattr(values, "to_memory") else values  # backed by a file
        return values, None if names is None else texts(names)

    found = {"X": (data.X, data.var_names)}
    if getattr(data, "raw", None) is not None:
        found["raw"] = data.raw.X, data.raw.var_names
    for group in GROUPS:
        for key, values in (getattr(data, group, None) or {}).items():
            found[f"{group}/{key}"] = values, data.var_names if group == "layers" else None
    return Modality(
        obs_names=texts(data.obs_names),
        obs={str(key): functools.partial(texts, column) for key, column in data.obs.items()},
        matrices={key: functools.partial(load, *pair) for key, pair in found.items() if pair[0] is not None},
        feature_types=texts(data.var["feature_types"]) if "feature_types" in data.var else (),
        index=data.obs_names,
    )


def read_h5ad(path: Path, options: FileOptions) -> list[Source]:
    """Return the modalities of an .h5ad or .h5mu file."""
    import h5py

    with h5py.File(path, "r") as root:
        if "obs" not in root:
            raise InputError(
                f"{path} is an HDF5 file, but not from AnnData, MuData or 10x Genomics; save its arrays with "
                "numpy.savez"
            )
        members = root.get("mod", {})
        order = [*map(text, members.attrs.get("mod-order", [])), *members] if members else []
        groups = {"": root} | {name: members[name] for name in order}
        modalities = {name: _on_disk(path, group) for name, group in groups.items()}
    return [Annotated(**origin(path), modalities=modalities)]


def _on_disk(path: Path, group: Any) -> Modality:
    import h5py

    def later(decode: Callable[..., Any], *arguments: Any, name: str = group.name) -> Callable[[], Any]:
        def load() -> Any:
            with decoding(path), h5py.File(path, "r") as root:
                return decode(root[name], *arguments)

        return load

    matrices = {"X": later(_matrix, "X", "var")} if "X" in group else {}
    for raw in ("raw/", "raw."):  # the second before anndata 0.7
        if f"{raw}X" in group:
            matrices["raw"] = later(_matrix, f"{raw}X", f"{raw}var")
    for kind in GROUPS:
        for key in _members(group[kind]) if kind in group else ():
            matrices[f"{kind}/{key}"] = later(_matrix, f"{kind}/{key}", "var" if kind == "layers" else None)
    typed = "var" in group and "feature_types" in _members(group["var"])
    return Modality(
        obs_names=_index(group, "obs"),
        obs={name: later(_column, "obs", name) for name in _columns(group["obs"])},
        matrices=matrices,
        feature_types=_column(group, "var", "feature_types") if typed else (),
    )


def read_dataset(node: Any) -> Array:
    """Return an HDF5 dataset's content, if it fits in memory as float64."""
    ensure_room(node.size * (node.dtype.itemsize + 8), f"{node.file.filename}, {node.name},")
    return node[()]


def read_sparse(node: Any, build: Callable[..., Any], shape: Any) -> Any:
    """Return the compressed sparse matrix in an HDF5 group."""
    data, indices, indptr = (read_dataset(node[part]) for part in ("data", "indices", "indptr"))
    matrix = build((data, indices.astype(np.int64), indptr.astype(np.int64)), shape=tuple(map(int, shape)))
    return checked_sparse(matrix, node.file.filename)


def _members(node: Any) -> list[str]:
    """Return the names in a group or, as before anndata 0.7, the fields of a dataset of records."""
    return list(node) if hasattr(node, "keys") else list(node.dtype.names or ())


def _child(node: Any, name: str) -> Any:
    """Return a member: as a group if it has parts, and otherwise as an array."""
    if not hasattr(node, "keys"):
        return read_dataset(node)[name]
    return node[name] if hasattr(node[name], "keys") else read_dataset(node[name])


def _index_name(frame: Any) -> str:
    return text(frame.attrs["_index"]) if "_index" in frame.attrs else _members(frame)[0]


def _index(group: Any, frame: str) -> list[str]:
    return _column(group, frame, _index_name(group[frame]))


def _columns(frame: Any) -> list[str]:
    order = [text(name) for name in frame.attrs.get("column-order", _members(frame))]
    return [name for name in order if name not in (_index_name(frame), "__categories")]


def _column(group: Any, frame: str, name: str) -> list[str]:
    """Return a column of a frame as text. Each generation of anndata keeps categories in its own place."""
    values = _child(group[frame], name)
    if not isinstance(values, np.ndarray):
        return _encoded(values)
    for place in (f"{frame}/__categories/{name}", f"uns/{name}_categories"):
        if place in group and values.dtype.kind == "i":
            return _decoded(values, _encoded(group[place]))
    return texts(values)


def _encoded(node: Any) -> list[str]:
    if not hasattr(node, "keys"):
        return texts(read_dataset(node))
    if "codes" in node:
        return _decoded(read_dataset(node["codes"]), _encoded(node["categories"]))
    return ["" if gap else cell for cell, gap in zip(_encoded(node["values"]), read_dataset(node["mask"]))]


def _decoded(codes: Array, categories: list[str]) -> list[str]:
    return [categories[code] if code >= 0 else "" for code in codes.tolist()]


def _matrix(group: Any, key: str, var: str | None) -> tuple[Any, list[str] | None]:
    """Return a dense or sparse matrix, or a frame of numbers, and the names of its features."""
    parent, _, name = key.partition("/")
    node = _child(group[parent], name) if name else _child(group, key)
    names = _index(group, var) if var else None
    if isinstance(node, np.ndarray):
        return node, names
    if "indptr" in node:
        kind = text(node.attrs.get("encoding-type", node.attrs.get("h5sparse_format")))
        shape = node.attrs.get("shape", node.attrs.get("h5sparse_shape"))
        return read_sparse(
            node, sparse.csc_array if kind.startswith("csc") else sparse.csr_array, shape
        ), names
    names = _columns(node) if "_index" in node.attrs else []
    columns = [_child(node, name) for name in names]
    if not columns or not all(isinstance(column, np.ndarray) for column in columns):
        raise InputError(
            f"{group.file.filename}: '{key}' is not a matrix of numbers; choose another with --views"
        )
    return np.column_stack(columns), names
