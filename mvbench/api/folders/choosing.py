"""Which folder a piece of work gets."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mvbench.api.folders import ledger
from mvbench.api.folders.ledger import Kind
from mvbench.errors import InputError
from mvbench.files import create_new


@dataclass(frozen=True)
class Purpose:
    """A piece of work, as far as its folder is concerned."""

    kind: Kind
    name: str
    work: tuple[str, ...]
    """What tells it from other work of that name: its own mark, then any that also stand for it."""
    is_named: bool = False
    """The user chose the folder, so it is theirs to give to this work."""
    is_variation: bool = False
    """It varies a bundled config, whose own folder it leaves alone."""
    config: Any = None
    """Its title and datasets, by which it knows its folder if that has no ledger."""

    def names(self) -> Iterator[str]:
        if not self.is_variation:
            yield self.name
        yield from (f"{self.name}-{number}" for number in itertools.count(2))

    def has_name(self, name: str) -> bool:
        return bool(re.fullmatch(re.escape(self.name) + (r"-\d+" if self.is_variation else r"(-\d+)?"), name))


def choose(root: Path, purpose: Purpose) -> Path:
    """Return the folder that this work has, or else the first of its names that is free. Nothing is written."""
    if purpose.is_named:
        if (found := ledger.read(root / purpose.name)) and found.kind not in (purpose.kind, "unreadable"):
            raise InputError(f"{root / purpose.name} holds another kind of result; choose another --name")
        return root / purpose.name
    for folder in sorted(root.glob("*")):
        found = ledger.read(folder) if purpose.has_name(folder.name) else None
        if found and found.kind == purpose.kind and found.work in purpose.work:
            return folder
    return next(root / name for name in purpose.names() if _is_free(root / name, purpose))


def _is_free(folder: Path, purpose: Purpose) -> bool:
    if found := ledger.read(folder):
        is_unclaimed = found.kind == purpose.kind == "experiment" and not found.work
        return is_unclaimed and folder.name == purpose.name and found.config in (None, purpose.config)
    in_the_way = any(ledger.is_output_name(name, purpose.kind) for name in ledger.files_in(folder))
    return not in_the_way and not folder.is_file()


def claim(root: Path, purpose: Purpose) -> Path:
    """Return this work's folder, marked as its own, so that a command running beside this one takes another."""
    while True:
        folder = choose(root, purpose)
        found = ledger.read(folder)
        if found and (purpose.is_named or (found.kind == purpose.kind and found.work in ("", *purpose.work))):
            return folder
        if not found and create_new(
            folder / ledger.NAME, ledger.Ledger(kind=purpose.kind, work=purpose.work[0]).text()
        ):
            return folder


def work_of(folder: Path, purpose: Purpose) -> str:
    """Return the mark that a folder keeps. A copy of a bundled config does not make the paper's folder its own."""
    found = ledger.read(folder)
    return found.work if found and found.work in purpose.work else purpose.work[0]
