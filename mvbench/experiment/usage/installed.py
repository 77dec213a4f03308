"""What is installed: which distribution a file belongs to, and each one's version."""

import contextlib
import csv
import functools
import hashlib
import os
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from mvbench.plugins.programs import interpreters

PACKAGE = Path(__file__).parents[2]
_STANDARD_LIBRARY = tuple({sysconfig.get_path(name) + os.sep for name in ("stdlib", "platstdlib")})
_SCRIPTS = sysconfig.get_path("scripts")
_SITE_NAMES = {"site-packages", "dist-packages"}


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def text_digest(text: bytes) -> str:
    """Return a hash of source code that is the same under Windows's line endings."""
    return digest(text.replace(b"\r\n", b"\n"))


def own_digest(module: str) -> str:
    """Return the hash of one of mvbench's modules, or "" if there is none of that name."""
    place = PACKAGE.parent.joinpath(*module.split("."))
    files = [file for file in (place / "__init__.py", place.with_suffix(".py")) if file.is_file()]
    return text_digest(files[0].read_bytes()) if files else ""


def version(name: str) -> str:
    """Return a distribution's version, or "" if it is not installed."""
    with contextlib.suppress(metadata.PackageNotFoundError):
        return metadata.version(name)
    return ""


def version_and_digest(name: str) -> str:
    """Return a distribution's version with a hash, which also shows an edit or a rebuild under that version."""
    if not (number := version(name)):
        return ""
    distribution = metadata.distribution(name)
    rows = sorted(row for row in csv.reader(_record(distribution)) if row and not row[0].startswith(".."))
    # Python files are read, as people edit them in place. For the others, the installer's hashes serve.
    parts = [row[1] for row in rows if not row[0].endswith((".py", ".pyc")) and ".dist-info/" not in row[0]]
    for top in sorted({row[0].partition("/")[0] for row in rows}):
        place = Path(str(distribution.locate_file(top)))
        for file in sorted(place.rglob("*.py")) if place.is_dir() else [place] * top.endswith(".py"):
            with contextlib.suppress(OSError):
                parts.append(text_digest(file.read_bytes()))
    return f"{number} ({digest(' '.join(parts).encode())[:8]})"


def program_version(name: str) -> str:
    """Return an interpreter's version with a hash of the drivers that it runs, or "" if it is not installed."""
    if not (number := interpreters.BY_NAME[name].version()):
        return ""
    drivers = sorted(file for file in interpreters.DRIVERS.rglob("*") if file.is_file())
    return f"{number} ({text_digest(b' '.join(file.read_bytes() for file in drivers))[:8]})"


def _record(distribution: metadata.Distribution) -> list[str]:
    return (distribution.read_text("RECORD") or "").splitlines()


class Installed:
    """The files of the standard library and of the distributions on ``sys.path``."""

    def __init__(self) -> None:
        self._owners: dict[str, list[str]] = {}
        self._sites: set[str] = set()
        for site in map(os.path.realpath, sys.path):
            for distribution in metadata.distributions(path=[site]):
                tops = {line.partition(",")[0].partition("/")[0] for line in _record(distribution)}
                if not tops and Path(site).name in _SITE_NAMES:  # Linux distributions remove the record
                    tops = set((distribution.read_text("top_level.txt") or "").split())
                if tops and (name := distribution.metadata["Name"]):
                    self._sites.add(site + os.sep)
                    for top in tops:
                        self._owners.setdefault(site + os.sep + top, []).append(name)

    def owners(self, path: str) -> list[str]:
        """Return the distributions that installed a file's top folder; several share a namespace package."""
        path = _real(path)
        tops = (
            site + path[len(site) :].partition(os.sep)[0] for site in self._sites if path.startswith(site)
        )
        return [name for top in tops for name in self._owners.get(top, [])]

    def holds(self, path: str) -> bool:
        """Tell whether a path is Python's, mvbench's or a distribution's."""
        is_standard = path.startswith(_STANDARD_LIBRARY) and _SITE_NAMES.isdisjoint(path.split(os.sep))  # noqa: PTH206
        return is_standard or (path + os.sep).startswith(f"{PACKAGE}{os.sep}") or bool(self.owners(path))

    def is_users_folder(self, entry: str) -> bool:
        """Tell a folder of the user's own modules from the other entries of a search path."""
        is_library = _real(entry) + os.sep in self._sites or self.holds(entry.rstrip(os.sep) + os.sep)
        return not is_library and not entry.endswith(".zip") and entry != _SCRIPTS


def _real(path: str) -> str:
    folder, name = os.path.split(path)
    return _real_folder(folder).rstrip(os.sep) + os.sep + name


_real_folder = functools.cache(os.path.realpath)
