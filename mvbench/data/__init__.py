"""Datasets: the catalog, and users' files by way of three stages, `readers`, `layout` and `assemble`."""

from typing import TYPE_CHECKING

from mvbench.lazy import exports

if TYPE_CHECKING:
    from mvbench.data.catalogued.download import fetch as fetch
    from mvbench.data.catalogued.download import locate as locate
    from mvbench.data.catalogued.entries import Entry as Entry
    from mvbench.data.catalogued.entries import catalog as catalog
    from mvbench.data.catalogued.entries import entry as entry
    from mvbench.data.catalogued.entries import is_name as is_name
    from mvbench.data.dataset import Dataset as Dataset
    from mvbench.data.dataset import preview as preview
    from mvbench.data.load import check_views as check_views
    from mvbench.data.load import load_dataset as load_dataset
    from mvbench.data.options import FileOptions as FileOptions
    from mvbench.data.predictions import read_labels as read_labels
    from mvbench.data.readers import label_file as label_file

_EXPORTS = {
    "catalogued.download": ("fetch", "locate"),
    "catalogued.entries": ("Entry", "catalog", "entry", "is_name"),
    "dataset": ("Dataset", "preview"),
    "load": ("check_views", "load_dataset"),
    "options": ("FileOptions",),
    "predictions": ("read_labels",),
    "readers": ("label_file",),
}
_MODULES = {name: f"{__name__}.{module}" for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULES)
__getattr__ = exports(__name__, _MODULES)  # so that listing the catalog loads no numerical library
