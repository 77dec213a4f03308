"""Tuned files: the winners of earlier searches, each valid for as long as its search would be the same."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from mvbench.errors import InputError
from mvbench.experiment.config import shipped, yamlfile
from mvbench.experiment.results.outline import Outline
from mvbench.experiment.results.records import Record, Usage
from mvbench.experiment.usage.state import CONTENT, LISTINGS, Current, of_kind
from mvbench.plugins.reference import MethodRef

_HEADER = """\
# Winners of mvbench's searches. Name this file under `tuned` to skip them.
# `search` is a hash of the data, the grid and the other settings. A change to these or to `used` searches again.
"""


class Winner(BaseModel):
    """An entry of a tuned file."""

    dataset: Any = ""
    method: Any = ""
    search: str
    params: dict[str, Any]
    used: Usage = {}
    """A plug-in's files and packages as the search found them."""


def read(path: Path) -> list[Winner]:
    """Return the winners in a file. In a checkout, a shipped file's committed winners follow its present ones."""
    if not path.is_file() and not shipped.is_shipped(path):
        raise InputError(f"tuned: there is no file {path}; correct the path, or search with --retune")
    documents = [yamlfile.read(path)] if path.is_file() else []
    if shipped.is_shipped(path):
        documents.append(yamlfile.parse(shipped.read(path), str(path)))
    try:
        return [Winner.model_validate(entry) for document in documents for entry in document or []]
    except (ValidationError, TypeError):
        raise InputError(f"tuned: {path} is not a tuned.yaml that a search wrote") from None


class Winners:
    """The entries of some tuned files. Earlier files take precedence."""

    def __init__(self, paths: Iterable[str], current: Current) -> None:
        self._entries, self._current = [entry for path in paths for entry in read(Path(path))], current

    def find(self, search: str, method: MethodRef) -> Winner | None:
        found = (entry for entry in self._entries if entry.search == search)
        return next((entry for entry in found if not self._current.changes(entry.used, method)), None)


def used_by_search(records: Iterable[Record]) -> Usage:
    """Return what a plug-in's winner depends on. Like any winner, it outlasts an upgrade of mvbench or NumPy."""
    used = {key: state for record in records for key, state in record.used.items()}
    return of_kind(used, *CONTENT, *LISTINGS, "package")


def text(outline: Outline, earlier: Sequence[Winner] = ()) -> str:
    """Return the tuned file of an experiment, with any ``earlier`` winners of other cells; nothing if it has none."""
    winners = [
        Winner(
            dataset=cell.dataset, method=cell.label, search=cell.lock, params=cell.chosen, used=cell.lock_used
        )
        for cell in outline.cells
        if cell.lock
    ]
    for old in earlier:
        if all((old.dataset, old.method) != (winner.dataset, winner.method) for winner in winners):
            winners.append(old)
    entries = [winner.model_dump(exclude_defaults=True) for winner in winners]
    dumped = yaml.safe_dump(entries, sort_keys=False, default_flow_style=None, allow_unicode=True)
    return _HEADER + dumped if entries else ""
