"""Matrix Market files, alone or as 10x Genomics writes them with their barcodes and features, and its .h5."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from scipy import io, sparse

from mvbench.data.matrices import ensure_sparse_room
from mvbench.data.options import FileOptions
from mvbench.data.readers.anndata import read_dataset, read_h5ad, read_sparse
from mvbench.data.readers.base import Annotated, Modality, Source, Variables, decoding, origin, stem, suffix
from mvbench.data.readers.delimited import open_text
from mvbench.data.values import texts
from mvbench.data.wording import pasteable
from mvbench.errors import InputError


def read_folder(path: Path, options: FileOptions) -> list[Source]:
    matrices = [
        file for file in sorted(path.iterdir()) if suffix(file) == ".mtx" and _beside(file, "barcodes")
    ]
    if not matrices:
        raise InputError(
            f"{path} is a folder without a 10x matrix.mtx and barcodes.tsv; name the files in it, or the "
            "subfolder that has these"
        )
    if len({stem(file) for file in matrices}) > 1:
        raise InputError(
            f"{path} holds several 10x matrices; name one, such as {pasteable(str(matrices[0]))}"
        )
    with decoding(matrices[0]):
        return read_mtx(matrices[0], options)


def read_mtx(path: Path, options: FileOptions) -> list[Source]:
    """Return a matrix, with the names of its cells and features if their files lie beside it."""
    rows, columns, entries, *_ = io.mminfo(path)
    ensure_sparse_room((rows, columns), entries, str(path))
    matrix = io.mmread(path, spmatrix=False)
    cell_file, feature_file = _beside(path, "barcodes"), _beside(path, "features") or _beside(path, "genes")
    if not cell_file and not feature_file:
        return [Variables(**origin(path), arrays={stem(path): matrix}, bare=True)]
    if not cell_file or not feature_file:
        raise InputError(f"{path} needs both barcodes.tsv and features.tsv beside it, or neither")
    cells, features = (_lines(file, options.encoding) for file in (cell_file, feature_file))
    if (rows, columns) not in ((len(features), len(cells)), (len(cells), len(features))):
        raise InputError(
            f"{path} is {rows:,} x {columns:,}, but {feature_file.name} has {len(features):,} lines and "
            f"{cell_file.name} has {len(cells):,}; they need one line for each, and no header"
        )
    modality = _modality(
        matrix.T if rows == len(features) else matrix,
        [line[0] for line in cells],
        [line[1] if len(line) > 1 else line[0] for line in features],  # ID, symbol, type
        [line[2] for line in features] if all(len(line) > 2 for line in features) else (),
    )
    name = stem(path).removesuffix("matrix").strip("._-") or stem(path.parent)
    files = (path, cell_file, feature_file)
    return [Annotated(name=name, where=str(path), files=files, modalities={"": modality})]


def read_h5(path: Path, options: FileOptions) -> list[Source]:
    """Return the matrix of Cell Ranger 3 or later, or the one that version 2 wrote for each genome."""
    import h5py

    modalities = {}
    with h5py.File(path, "r") as root:
        groups = {name: node for name, node in root.items() if f"{name}/barcodes" in root}
        for name, group in groups.items():
            names, types, barcodes = (
                next((texts(read_dataset(group[key])) for key in keys if key in group), [])
                for keys in (("features/name", "gene_names"), ("features/feature_type",), ("barcodes",))
            )
            matrix = read_sparse(group, sparse.csc_array, read_dataset(group["shape"]))
            modalities[name if len(groups) > 1 else ""] = _modality(matrix.T, barcodes, names, types)
    return [Annotated(**origin(path), modalities=modalities)] if modalities else read_h5ad(path, options)


def _modality(matrix: Any, barcodes: list[str], names: list[str], types: Sequence[str]) -> Modality:
    return Modality(obs_names=barcodes, matrices={"X": lambda: (matrix, names)}, feature_types=types)


def _beside(matrix: Path, kind: str) -> Path | None:
    """Return the file of barcodes or features that goes with a matrix. GEO gives all three one prefix."""
    if not stem(matrix).endswith("matrix"):
        return None
    name = stem(matrix).removesuffix("matrix") + kind
    return next(filter(Path.is_file, (matrix.with_name(name + end) for end in (".tsv.gz", ".tsv"))), None)


def _lines(path: Path, encoding: str) -> list[list[str]]:
    with decoding(path, encoding), open_text(path, encoding) as file:
        return [line.strip().split("\t") for line in file if line.strip()]
