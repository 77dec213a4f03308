"""The catalog: what is known of each named dataset without opening its file."""

import functools
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import yaml

from mvbench.errors import fold, look_up
from mvbench.machine import bundled


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One named dataset."""

    name: str
    title: str
    variant: str
    samples: int
    classes: int
    dims: tuple[int, ...]
    credit: str
    view_names: tuple[str, ...] = ()
    """Empty where the order of the views is not known."""
    source: Literal["download", "embedded", "scikit-learn", "generated", "any size"] = "download"
    file: str = ""
    checksum: str = ""
    urls: tuple[str, ...] = ()
    options: dict[str, Any] = field(default_factory=dict, hash=False)
    """The `FileOptions` that its file needs."""

    @property
    def generated(self) -> bool:
        """Each ``draw`` gives other points."""
        return self.source == "generated"

    @property
    def needs_download(self) -> bool:
        """The set does not come with the installation. `locate` tells whether it is on disk already."""
        return self.source == "download"

    @property
    def parameters(self) -> list[dict[str, str]]:
        """The rows of a table that describes a generated set; empty for any other."""
        from mvbench.data.catalogued import generators

        return generators.parameters(self.name) if self.generated else []


@functools.cache
def catalog() -> dict[str, Entry]:
    """Return the `Entry` of every named dataset, by name."""
    text = (bundled("datasets") / "catalog.yaml").read_text(encoding="utf-8")
    entries = {}
    for name, fields in yaml.safe_load(text).items():
        fields |= {key: tuple(value) for key, value in fields.items() if isinstance(value, list)}
        entries[name] = Entry(name=name, **fields)
    return entries


def is_name(word: str | Path) -> bool:
    """Tell whether this is a name from the catalog, if only a misspelt one, and not a file or a folder."""
    path = Path(word)
    bare = not path.suffix and len(path.parts) == 1 and str(word) == path.name
    return bare and (fold(path.name) in map(fold, catalog()) or bool(_sized(path.name)) or not path.exists())


def entry(name: str) -> Entry:
    """Return the entry that a name spells, whatever its letter case, ``-`` and ``_``.

    A set of any size takes the number of samples after its name, as in ``mixture-50000`` or ``mixture-1m``.
    """
    return _sized(name) or catalog()[look_up("dataset", name, catalog())]


def _sized(name: str) -> Entry | None:
    parts = re.fullmatch(r"([a-z]+)([0-9]{1,12})([km]?)", fold(name))
    if not parts or not (base := catalog().get(parts[1])) or base.source != "any size":
        return None
    n = int(parts[2]) * {"": 1, "k": 1000, "m": 1_000_000}[parts[3]]
    return replace(base, name=f"{base.name}-{n}", title=f"{base.title}-{n:,}", samples=n)
