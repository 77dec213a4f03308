"""The catalog, downloads, readers and generators."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mvbench.data.dataset import Dataset
    from mvbench.data.download import fetch, locate
    from mvbench.data.entries import Entry, catalog
    from mvbench.data.inputs import check_views
    from mvbench.data.labels import read_labels
    from mvbench.data.loading import load_dataset
    from mvbench.data.options import FileOptions

__all__ = [
    "Dataset",
    "Entry",
    "FileOptions",
    "catalog",
    "check_views",
    "fetch",
    "load_dataset",
    "locate",
    "read_labels",
]

_MODULES = {
    "Dataset": "dataset",
    "Entry": "entries",
    "FileOptions": "options",
    "catalog": "entries",
    "check_views": "inputs",
    "fetch": "download",
    "load_dataset": "loading",
    "locate": "download",
    "read_labels": "labels",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that listing the catalog loads no numerical library."""
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
