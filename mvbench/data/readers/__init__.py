"""Stage 1: files and objects become grids, frames and variables. A reader knows nothing of IDs or classes."""

import importlib
from pathlib import Path
from typing import Any

from mvbench.data.matrices import as_array
from mvbench.data.options import FileOptions
from mvbench.data.readers import anndata, frames
from mvbench.data.readers.base import NO_PICKLES, Source, Variables, decoding, suffix
from mvbench.errors import InputError

# A reader is imported when it is needed, so that a MAT-file does not wait for pandas.
READERS = {
    **dict.fromkeys([".csv", ".tsv", ".txt", ".tab", ".dat", ".data", ".gct"], "delimited.read_text"),
    **dict.fromkeys([".xlsx", ".xlsm"], "workbooks.read_xlsx"),
    **dict.fromkeys([".parquet", ".pq"], "frames.read_parquet"),
    **dict.fromkeys([".h5mu", ".h5ad"], "anndata.read_h5ad"),
    ".h5": "tenx.read_h5",
    ".mtx": "tenx.read_mtx",
    ".mat": "matlab.read_mat",
    ".npz": "npy.read_npz",
    ".npy": "npy.read_npy",
}
_GZIPPED = ("delimited.read_text", "tenx.read_mtx")
_REFUSED = {
    **dict.fromkeys([".pkl", ".pickle", ".joblib", ".pt", ".pth"], NO_PICKLES),
    **dict.fromkeys([".xls", ".ods", ".numbers"], "save it as .xlsx or CSV"),
    **dict.fromkeys([".rds", ".rda", ".rdata"], "write each view from R with write.csv"),
    **dict.fromkeys([".loom", ".zarr"], "convert it to .h5ad with anndata"),
}


def read(item: Any, name: str, options: FileOptions) -> list[Source]:
    """Return what a path or an object holds. An object goes by ``name``."""
    if isinstance(item, Path):
        return _read_path(item, options)
    if anndata.is_annotated(item):
        return [anndata.from_object(item, name)]
    if frames.is_frame(item):
        return [frames.from_object(item, name, name)]
    return [Variables(name=name, where=name, arrays={name: as_array(item, name)}, bare=True)]


def _read_path(path: Path, options: FileOptions) -> list[Source]:
    if not path.exists():
        raise InputError(f"{path}: there is no such file")
    reader = "tenx.read_folder" if path.is_dir() else READERS.get(suffix(path))
    if reader is None:
        remedy = _REFUSED.get(suffix(path), f"the known formats are {', '.join(READERS)}")
        raise InputError(f"{path} cannot be read: {remedy}")
    if path.suffix.lower() == ".gz" and reader not in _GZIPPED:
        raise InputError(f"{path} cannot be read while it is gzipped; unpack it")
    if path.is_file() and path.stat().st_size == 0:
        raise InputError(f"{path} is empty")
    module, _, function = reader.partition(".")
    with decoding(path, options.encoding):
        return getattr(importlib.import_module(f"{__name__}.{module}"), function)(path, options)


def label_file(spec: str) -> tuple[Path, str | None] | None:
    """Split ``FILE`` or ``FILE:COLUMN`` into the path and the column. Return None if it names no file."""
    splits = [(spec[:k], spec[k + 1 :]) for k, char in enumerate(spec) if char == ":"]
    for file, column in [*splits, (spec, "")]:
        if suffix(Path(file)) in READERS:
            return Path(file).expanduser(), column or None
    return None
