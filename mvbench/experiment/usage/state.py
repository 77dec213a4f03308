"""The state that each thing in a `Usage` has now, and what has changed."""

import functools
import hashlib
import os
import platform
import stat
from collections.abc import Callable
from pathlib import Path

from mvbench.experiment.results.records import Usage
from mvbench.experiment.usage import installed
from mvbench.plugins.programs.scripts import callable_files
from mvbench.plugins.reference import MethodRef

NODE = "node-"
CONTENT = ("module", "file")
LISTINGS = ("listing", "scripts", "tree")
ON_DISK = (*CONTENT, "path", *LISTINGS)
"""The kinds whose name is a path."""
VERSIONED = ("python", "library", "package", "program")
Stamp = tuple[int, ...]
real_stat = os.stat
"""In a plug-in's process, a `Watcher` puts its own function in the place of `os.stat`."""


def stamp(path: str) -> Stamp | None:
    """Return what changes whenever a file does, starting with the time of that; None if there is no such file."""
    try:
        found = real_stat(path)
    except (OSError, ValueError):
        return None
    # A copy may bring any modification time with it. Only on Windows is ctime that of the file's creation.
    return (
        found.st_ctime_ns if os.name == "posix" else found.st_mtime_ns,
        found.st_mtime_ns,
        found.st_size,
        found.st_ino,
    )


def file_digest(path: str) -> str:
    return _file_digest(path, stamp(path))


@functools.lru_cache(maxsize=10_000)
def _file_digest(path: str, _: Stamp | None) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def names_in(folder: str) -> list[str]:
    return sorted(entry.name for entry in Path(folder).iterdir() if entry.name != "__pycache__")


def scripts_in(kind: str, folder: str) -> list[str]:
    """Return the files that make up a state of the kind "scripts" or "tree"; none for any other kind."""
    return list(callable_files(folder, deep=kind == "tree")) if kind in ("scripts", "tree") else []


def _scripts_digest(kind: str, folder: str) -> str:
    names = [relative(file, folder) for file in scripts_in(kind, folder)]
    return installed.digest(repr(names).encode()) if names else ""


def path_mode(path: str) -> int:
    """Return a path's type and permissions; 0 if there is no such path."""
    try:
        return real_stat(path).st_mode
    except (OSError, ValueError):
        return 0


def path_kind(path: str) -> str:
    found = path_mode(path)
    return "folder" if stat.S_ISDIR(found) else "file" if found else ""


_STATES: dict[str, Callable[[str], str]] = {
    "python": lambda _: platform.python_version(),
    "mvbench": installed.own_digest,
    "library": installed.version,
    "package": installed.version_and_digest,
    "program": installed.program_version,
    "module": lambda path: installed.text_digest(Path(path).read_bytes()),
    "file": file_digest,
    "path": path_kind,
    "listing": lambda path: installed.digest(repr(names_in(path)).encode()),
    "scripts": functools.partial(_scripts_digest, "scripts"),
    "tree": functools.partial(_scripts_digest, "tree"),
}


def state(kind: str, name: str) -> str:
    """Return the state of one thing on this machine; "" if it is not there. A path must be absolute."""
    try:
        return _STATES[kind.removeprefix(NODE)](name)
    except (OSError, ValueError):
        return ""


def relative(path: str, folder: str) -> str:
    """Return the name that a `Usage` has for a path."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path


def absolute(name: str, folder: str) -> str:
    return os.path.normpath(Path(folder, name))


def of_kind(used: Usage, *kinds: str) -> Usage:
    return {key: value for key, value in used.items() if key.partition(":")[0] in kinds}


class Current:
    """The state of things as one command first found them, so that all its lookups agree."""

    def __init__(self, ask_cluster: Callable[[list[str]], dict[str, str]] | None = None) -> None:
        self._state = functools.cache(state)
        self._ask_cluster, self._on_cluster = ask_cluster, dict[str, str]()

    def here(self, key: str, method: MethodRef) -> str:
        """Return the state of one thing on this machine."""
        kind, name = key.split(":", 1)
        if kind == "cwd":
            return relative(method.cwd, method.folder)
        return self._state(kind, absolute(name, method.folder) if kind in ON_DISK else name)

    def changes(self, used: Usage, method: MethodRef) -> list[str]:
        """Name each thing that is no longer as a run found it."""
        now = {key: found for key, was in used.items() if (found := self.here(key, method)) != was}
        # A cluster has libraries and files of its own, and the run would use those again.
        theirs = [key for key in now if key.partition(":")[0] in VERSIONED or key.startswith(NODE)]
        if self._ask_cluster and theirs:
            if unasked := [key for key in theirs if key not in self._on_cluster]:
                self._on_cluster |= self._ask_cluster(unasked)
            now |= {key: self._on_cluster[key] for key in theirs}
        changed = [
            describe(key, method, used[key], found) for key, found in now.items() if found != used[key]
        ]
        return list(dict.fromkeys(changed))


def describe(key: str, method: MethodRef, was: str = "", now: str = "") -> str:
    """Name a thing for a message, with its versions if it has any."""
    kind, name = key.split(":", 1)
    if kind in VERSIONED:
        before, after = (text.partition(" ")[0] or "not installed" for text in (was, now))
        return (name or "Python") + (f" {before} to {after}" if before != after else "")
    if kind in ON_DISK:
        path = relative(absolute(name, method.folder), method.cwd)
        return f"the set of scripts in {path}/" if kind in ("scripts", "tree") else path
    return {"cwd": "the working folder", "mvbench": "mvbench's code"}.get(kind, name)
