"""What a fit in another program uses. Each thing is announced as an audit event, for whoever records this process.

The driver appends to a journal as the method runs: a kind, the working folder and a name, each ended by NUL.

=======  ==========================================================================================
own      the name is a folder of the interpreter's, which its version covers
search   MATLAB's whole path
tree     a folder whose subfolders are put on that path
read     a file that is read; likewise ``written``, ``read or written``, ``path`` and ``listing``
pattern  a pattern of files that is expanded; ``listings`` is a folder that is listed with its subfolders
program  from here on, files may be written unseen
=======  ==========================================================================================
"""

import contextlib
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mvbench.plugins.programs import scripts
from mvbench.plugins.programs.interpreters import DRIVERS, Interpreter

EVENT = "mvbench.used"
_PACKAGE_FILES = ("Meta/package.rds", "packinfo/DESCRIPTION")
"""What marks an installed package of R or of Octave, and changes with its version."""
_UNSEEN_CALL = re.compile(
    r"^[^%\n]*?\b(exist|isfile|addpath|matfile|importdata|source|read\w+|\w+read)\s*(\(.*)", re.M
)
"""MATLAB's functions that find or read a file without ``fopen`` or ``load``, with the rest of their line."""
_QUOTED = re.compile(r"""(\(\s*)?['"]([\w./\\~:][^'"\0]*)['"]""")


def announce(kind: str, name: Path | str, value: Any = None) -> None:
    sys.audit(EVENT, kind, str(name), value)


class Journal:
    """Follows one fit of the method in ``file``."""

    def __init__(self, file: Path, interpreter: Interpreter, scratch: Path) -> None:
        self.path = scratch / "journal"
        self.path.touch()
        self._home, self._started = file.parent, self.path.stat().st_mtime_ns
        self._is_matlab = file.name.endswith(scripts.MATLAB)
        self._offset, self._entries = 0, set[tuple[str, ...]]()
        self._owned = {self._home: True, scratch: False, DRIVERS: False}
        """Whether a folder or file is the user's."""
        self._scripts, self._perhaps_written = set[Path](), set[Path]()
        self._folders = set[tuple[Path, bool]]()
        """Where MATLAB has looked for functions, and whether in subfolders too."""
        self._searched = {self._home: None}
        for name in interpreter.startup:
            announce("installed" if name[0] == "~" else "read", _absolute(self._home, name))
        if self._is_matlab:
            self._add_folder(self._home, deep=True)
        else:
            self._add_scripts(str(path) for path in self._home.iterdir() if path.name.endswith(scripts.R))

    def add_parameters(self, value: Any) -> None:
        """Count the files that parameters name, however the method may open them."""
        if isinstance(value, dict | list):
            for item in value.values() if isinstance(value, dict) else value:
                self.add_parameters(item)
        elif isinstance(value, str) and os.path.isfile(self._home / value):  # noqa: PTH113  (it never raises)
            self._add("read or written", str(self._home), value)

    def catch_up(self) -> None:
        """Announce what the driver has noted since the last call."""
        with self.path.open("rb") as journal:
            journal.seek(self._offset)
            fields = journal.read().split(b"\0")[:-1]
        for raw in zip(fields[::3], fields[1::3], fields[2::3]):
            self._offset += sum(map(len, raw)) + 3
            self._add(*map(os.fsdecode, raw))

    def close(self) -> None:
        self.catch_up()
        for folder, deep in list(self._folders):  # scripts may have been added meanwhile
            self._add_scripts(scripts.callable_files(str(folder), deep=deep))
        for path in self._perhaps_written:  # it may have been written before its entry was read
            with contextlib.suppress(OSError):
                if path.stat().st_mtime_ns > self._started:
                    announce("written", path)

    def _add(self, kind: str, cwd: str, name: str) -> None:
        if (kind, cwd, name) in self._entries:
            return
        self._entries.add((kind, cwd, name))
        with contextlib.suppress(OSError):  # it is no path, or one that the method cannot use either
            if kind == "program":
                announce(kind, "", self._started)
            elif kind == "own":
                _announce_package(Path(name))
                self._owned[Path(name)] = Path(name) == self._home
            elif kind == "search":
                folders = (_absolute(cwd, part) for part in name.split(os.pathsep))
                for folder in filter(self._is_users, folders):
                    self._searched[folder] = None
                    self._add_folder(folder, deep=False)
            elif self._is_users(path := _absolute(cwd, name)):
                self._add_path(kind, path, name)

    def _add_path(self, kind: str, path: Path, name: str) -> None:
        if kind == "tree":
            self._add_folder(path, deep=True)
        elif kind == "pattern":
            fixed = next(place for place in (path, *path.parents) if not re.search(r"[*?]", str(place)))
            announce("path" if fixed == path else "listing", fixed)
        elif kind == "listings":
            for folder in [path, *(Path(parent) for parent, _, _ in os.walk(path))]:
                announce("listing", folder)
        elif kind != "read" or path not in self._scripts:
            announce(kind, path)
            if kind == "read or written":
                self._perhaps_written.add(path)
            elif self._is_matlab and kind in ("read", "path") and not path.exists():  # it tries its path next
                for folder in self._searched:
                    announce(kind, _absolute(folder, name))

    def _is_users(self, path: Path) -> bool:
        """Tell the user's files from installed ones. Of a package, the file that has its version is announced."""
        if path not in self._owned:
            is_root = path == path.parent
            self._owned[path] = not _announce_package(path) and (is_root or self._is_users(path.parent))
        return self._owned[path]

    def _add_folder(self, folder: Path, *, deep: bool) -> None:
        if self._folders.isdisjoint([(folder, deep), (folder, True)]):
            self._folders.add((folder, deep))
            announce("tree" if deep else "scripts", folder)
            self._add_scripts(scripts.callable_files(str(folder), deep=deep))

    def _add_scripts(self, files: Iterable[str]) -> None:
        for file in (file for file in map(Path, files) if file not in self._scripts):
            self._scripts.add(file)
            if not scripts.is_program(file.name):  # compiled, perhaps by the method itself
                announce("read or written", file)
                continue
            with contextlib.suppress(OSError):
                announce("module", file, text := file.read_bytes())
                if self._is_matlab:
                    self._add_quoted(text.decode(errors="replace"), file.parent)

    def _add_quoted(self, code: str, beside: Path) -> None:
        """Count the paths that a script spells out for functions which the driver cannot follow in MATLAB."""
        for function, rest in _UNSEEN_CALL.findall(code):
            kind = {"exist": "path", "isfile": "path", "addpath": "search"}.get(function, "read or written")
            kind = "tree" if "genpath" in rest else kind
            for opening, name in _QUOTED.findall(rest):
                for folder in (self._home, beside) if kind in ("search", "tree") or "." in name else ():
                    self._add(kind, str(folder), name if opening else name.lstrip("/"))  # as in [pwd '/lib']


def _announce_package(folder: Path) -> bool:
    """Tell whether a folder is an installed package, and if so, announce it."""
    marks = [folder / name for name in _PACKAGE_FILES if (folder / name).is_file()]
    for mark in marks:
        announce("installed", mark)
    return bool(marks)


def _absolute(cwd: Path | str, name: str) -> Path:
    return Path(os.path.normpath(Path(cwd, os.path.expanduser(name))))  # noqa: PTH111  (pathlib's raises on ~name)
