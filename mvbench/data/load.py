"""The two ways in: `load_dataset` for names, files and objects, and `check_views` for what `fit` is given."""

import dataclasses
import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from mvbench.arrays import Array, Matrix
from mvbench.data.assemble import assemble
from mvbench.data.assemble.join import join
from mvbench.data.assemble.missing import Gaps, describe_cells, resolve
from mvbench.data.catalogued.download import Folder
from mvbench.data.catalogued.entries import entry, is_name
from mvbench.data.catalogued.load import load_entry
from mvbench.data.dataset import Dataset
from mvbench.data.layout import interpret, plain_view
from mvbench.data.matrices import SMALLER
from mvbench.data.options import FileOptions
from mvbench.data.parts import Labels
from mvbench.data.readers import label_file, read
from mvbench.data.readers.base import Source, stem
from mvbench.data.readers.frames import is_frame
from mvbench.data.values import texts
from mvbench.errors import InputError, refusal, unknown


def load_dataset(
    source: Any, *, data_dir: Folder = None, draw: int = 0, keep_absent: bool = False, **file_options: Any
) -> Dataset:
    """Load a catalogued dataset, or the one in some files or objects.

    Parameters
    ----------
    source : str, path, object, list or dict
        A name from the catalog; or files, arrays, sparse matrices, DataFrames, AnnData or MuData objects.
    data_dir : path, optional
        The folder to search for a catalogued file before downloading it. By default ``MVBENCH_DATA``.
    draw : int
        Which draw of a generated set.
    keep_absent : bool
        The method can use samples that lack whole views. Such views then stay absent by default, and with
        ``missing="impute"``, which fills only single cells.
    **file_options
        The fields of `FileOptions`. Here ``labels`` may also be an array or a Series.

    Returns
    -------
    Dataset
        Views of shape (n_samples, n_features). Its ``notes`` tell all that was guessed, left out or filled.

    Examples
    --------
    >>> load_dataset("uci-digit")
    Dataset('uci-digit', 2000 samples, features [216, 76, 64], 10 classes)
    """
    classes = file_options.pop("labels", None)
    if isinstance(classes, str | int | os.PathLike):
        file_options["labels"], classes = str(classes), None
    options = _checked(file_options)
    given = _named_views(source)
    items = {key: Path(x).expanduser() if _is_path(x) else x for key, x in given.items()}
    paths = [item for item in items.values() if isinstance(item, Path)]
    if len(items) == len(paths) == 1 and is_name(*given.values()):
        item = entry(str(paths[0]))
        own = options.model_dump(exclude_defaults=True, exclude={"views", "missing"})
        if own or classes is not None:
            key = next(iter(own), "labels")
            raise InputError(f"--{key} is for your own files; the catalog knows how to read {item.name}")
        return load_entry(item, data_dir, draw, options, keep_absent)
    name = "data" if isinstance(source, Mapping) or not paths else "+".join(dict.fromkeys(map(stem, paths)))
    try:
        return _load_own(name, items, options, classes, keep_absent)
    except MemoryError:
        raise InputError(f"{name} does not fit in memory; {SMALLER}") from None


def _load_own(name: str, items: dict, options: FileOptions, classes: Any, keep_absent: bool) -> Dataset:
    outside: Labels | list[Source] = []
    file, column = label_file(options.labels or "") or (None, None)
    target = file and file.resolve()
    views = {key: x for key, x in items.items() if not (isinstance(x, Path) and x.resolve() == target)}
    if column and len(views) < len(items):  # a column of one of the views
        options = options.model_copy(update={"labels": column})
    elif file:
        outside, items = read(file, "labels", FileOptions(encoding=options.encoding)), views or items
    elif is_frame(classes):
        outside = Labels.of("labels", texts(classes.squeeze()), texts(classes.index))
    elif classes is not None:
        outside = Labels.of("labels", texts(np.asarray(classes, dtype=object)))
    sources = [source for key, item in items.items() for source in read(item, key, options)]
    companions = {(path,) for source in sources for path in source.files[1:]}  # a 10x matrix has read these
    sources = [source for source in sources if source.files not in companions]
    data = assemble(name, interpret(sources, options, outside), options, keep_absent)
    files = [*(path for source in sources for path in source.files), *([file] if file else [])]
    return dataclasses.replace(data, files=tuple(dict.fromkeys(files)))


def check_views(views: Any) -> tuple[list[Matrix], Array | None]:
    """Check what is passed to an estimator. DataFrames are joined by their index, in the order of the first.

    Returns
    -------
    views : list of arrays or CSR matrices of shape (n_samples, n_features)
        Finite and float64, but a float32 array stays so.
    present : ndarray of shape (n_samples, n_views), or None
        Which views each sample has, if some lack any. A row of NaN is an absent sample.
    """
    items = _named_views(views)
    if paths := [name for name, item in items.items() if _is_path(item)]:
        raise InputError(f"{paths[0]} is a file name, not a matrix; read it with load_dataset first")
    found = [plain_view(source) for name, item in items.items() for source in read(item, name, FileOptions())]
    found = found if len(found) > 1 else [dataclasses.replace(found[0], ids=None)]
    joined, notes = join(found, remedy="pass arrays (.to_numpy()) to pair rows by position")
    gaps = [Gaps.of(view) for view in joined]
    if cells := describe_cells(gaps):
        raise InputError(
            f"{'; '.join(cells)}. Fill them in, or let load_dataset(views, missing='drop') or missing='impute' do it"
        )
    for note in notes:
        warnings.warn(note, stacklevel=2)
    resolved = resolve(gaps, "keep", keep_absent=True)
    return resolved.views, resolved.present


def _named_views(views: Any) -> dict[str, Any]:
    """Return the views in a list or a dict, or a single view, by name. A list of plain rows is one view."""
    if isinstance(views, np.ndarray) and views.dtype == object and views.size and np.ndim(views.flat[0]) == 2:
        views = list(views.flat)  # a cell array from scipy.io.loadmat
    if isinstance(views, list | tuple | Mapping) and not views:
        raise InputError("there are no views: pass a list of matrices with samples in rows")
    if isinstance(views, Mapping):
        return {str(name): view for name, view in views.items()}
    if isinstance(views, Dataset):
        raise InputError("pass the dataset's views (data.views), not the dataset")
    if not isinstance(views, list | tuple) or all(map(_is_row, views)):
        views = [views]
    return {f"view {v + 1}": view for v, view in enumerate(views)}


def _is_row(item: Any) -> bool:
    if isinstance(item, list | tuple):
        return not item or np.isscalar(item[0]) or item[0] is None
    return isinstance(item, int | float | np.number) or (isinstance(item, np.ndarray) and item.ndim == 1)


def _is_path(item: Any) -> bool:
    return isinstance(item, str | os.PathLike)


def _checked(file_options: dict[str, Any]) -> FileOptions:
    try:
        return FileOptions(**file_options)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        if first["type"] == "extra_forbidden":
            raise InputError(unknown("option", name, FileOptions.model_fields)) from None
        raise InputError(f"--{name} {first['input']} is not allowed: {refusal(first['msg'])}") from None
