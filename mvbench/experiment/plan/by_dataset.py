"""The keys of a row that have an entry for each dataset: ``params_by_dataset`` and ``quoted``."""

from collections.abc import Mapping, Sequence
from typing import Any

from mvbench import data
from mvbench.errors import InputError, fold, unknown


class ByDataset:
    """Finds the entries for an experiment's datasets.

    Entries for other datasets are allowed, so that a row can be inherited or tried on fewer. While one of the
    experiment's datasets has no entry, though, such a name may be meant for it.
    """

    def __init__(self, datasets: Sequence[str]) -> None:
        self._datasets = {fold(name): name for name in datasets}
        self.remarks: dict[str, None] = {}

    def entry(self, entries: Mapping[str, dict[str, Any]], dataset: str, place: str) -> dict[str, Any]:
        """Return a dataset's entry, which is empty if it has none. ``place`` names the row and its key."""
        for name, entry in entries.items():
            if fold(name) == fold(dataset):
                return entry
        for name in [name for name in entries if fold(name) not in self._datasets]:
            try:
                data.entry(name)
            except InputError:
                raise InputError(
                    f"methods: {place}: {unknown('dataset', name, self._datasets.values())}"
                ) from None
            self.remarks[f"{place}: '{name}' is not among the datasets, so its entry is not used"] = None
        return {}
