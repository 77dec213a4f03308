"""Hooks that report what a plug-in's process imports, reads and writes. They stay for the life of that process.

Each event is sent as it happens, so that it also arrives from a forked child, or from a run that is then killed.
"""

import contextlib
import os
import re
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.machinery import SourceFileLoader
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple

from mvbench.experiment.usage.installed import PACKAGE, Installed, text_digest
from mvbench.experiment.usage.state import path_kind, path_mode, real_stat, stamp
from mvbench.plugins.programs import journal
from mvbench.plugins.programs.scripts import is_program
from mvbench.plugins.reference import MethodRef

SCRIPTS = (".m", ".R", ".r", ".jl", ".sh", ".py")
"""What another program may read. Its own reading cannot be seen."""
_SYSTEM: tuple[str, ...] = (
    "/proc/",
    "/sys/",
    "/dev/",
    "/etc/",
    "/lib",
    "/usr/lib",
    "/usr/share/",
    "/System/",
)
_SYSTEM += tuple(os.path.join(prefix, "lib", "") for prefix in (sys.prefix, sys.base_prefix))
"""Where libraries look for themselves."""
_SEEKERS = ("importlib.metadata", "mvbench.plugins.loading")
"""Modules that look at the search path, which is watched as such."""


class Event(NamedTuple):
    kind: str
    name: str
    value: Any = None


def is_within(path: str, folders: Sequence[str]) -> bool:
    return any((path + os.sep).startswith(folder.rstrip(os.sep) + os.sep) for folder in folders)


class Watcher:
    """Watches one plug-in.

    Parameters
    ----------
    pinned : mapping
        The text of modules by path. It is imported in place of the file, which may have been edited since.
    mirror : str
        On a node without the user's disk: the folder that stands for that disk's root.
    """

    def __init__(
        self,
        method: MethodRef,
        installed: Installed,
        report: Callable[[Event], None],
        pinned: Mapping[str, bytes | None],
        mirror: str = "",
    ) -> None:
        self.method, self.installed, self.pinned, self.mirror = method, installed, pinned, mirror
        self.after_import: dict[str, Callable[[ModuleType], None]] = {"h5py": self._watch_h5py}
        self._report, self._seen = report, set[Event]()
        self._own_files = set(method.sources)
        self._first_search_path = set(sys.path)
        self._project = [method.folder, method.cwd, *filter(installed.is_users_folder, method.search_path)]
        self._thread = threading.local()

    def install(self) -> None:
        if is_program(self.method.module):  # all the Python that runs is mvbench's, which says what counts
            sys.addaudithook(lambda event, args: self._announced(*args) if event == journal.EVENT else None)
        else:
            self._watch_modules()
            self._watch_stat()
            sys.meta_path.insert(0, self)
            sys.addaudithook(self._audit)
        for path in self.method.watched:
            self._read(path)

    def _note(self, kind: str, name: str, value: Any = None) -> None:
        if (event := Event(kind, name, value)) not in self._seen:
            self._seen.add(event)
            self._report(event)

    @contextlib.contextmanager
    def _unwatched(self) -> Iterator[bool]:
        """Keep the hooks from seeing their own work. Yields whether this thread was being watched."""
        before, self._thread.busy = getattr(self._thread, "busy", False), True
        try:
            yield not before
        finally:
            self._thread.busy = before

    def _announced(self, kind: str, name: str, value: Any) -> None:
        """Note what a method in MATLAB or R uses."""
        if kind in ("read", "read or written"):
            self._read(name, kind)
        elif kind == "written":
            self._written(name)
        elif kind == "path":
            if self._relevant(name):
                self._note(kind, name, path_kind(name))
        else:
            self._note(kind, name, text_digest(value) if kind == "module" else value)

    # Modules

    def _watch_modules(self) -> None:
        get_code, exec_module = SourceFileLoader.get_code, SourceFileLoader.exec_module

        def watched_get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            with self._unwatched():
                path = os.path.abspath(loader.path)
                if self.installed.holds(path):
                    self._installed_module(name, path)
                    return get_code(loader, name)
                return self._compile(loader, path)

        def watched_exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
            exec_module(loader, module)
            if hook := self.after_import.get(module.__name__):
                hook(module)

        SourceFileLoader.get_code = watched_get_code  # type: ignore[assignment,method-assign]
        SourceFileLoader.exec_module = watched_exec_module  # type: ignore[assignment,method-assign]

    def _installed_module(self, name: str, path: str) -> None:
        if is_within(path, [str(PACKAGE)]):
            self._note("mvbench", name)
        else:
            for owner in self.installed.owners(path):
                self._note("package", owner)

    def _compile(self, loader: SourceFileLoader, path: str) -> CodeType:
        """Compile the very text that is hashed. Cached bytecode can miss an edit within the same second."""
        text = self.pinned.get(path)
        text = loader.get_data(path) if text is None else text
        self._note("module", path, text_digest(text))
        self._own_files.add(path)
        return loader.source_to_code(text, path)

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> None:
        """Note where among the user's folders a module is sought, as a new file there would take its place."""
        with self._unwatched():
            if self.mirror and path is None:
                self._mirror_search_path()
            for entry in map(str, sys.path if path is None else path):
                if self.installed.is_users_folder(folder := os.path.abspath(entry)):
                    place = os.path.join(folder, name.rpartition(".")[2])
                    package = [os.path.join(place, "__init__.py")] if path_kind(place) == "folder" else []
                    for candidate in (place, place + ".py", *package):
                        self._note("search", candidate, path_kind(candidate))

    def _mirror_search_path(self) -> None:
        """Before each absolute path that the plug-in added to the search path, put its copy."""
        for entry in [str(entry) for entry in sys.path if entry not in self._first_search_path]:
            copy = self.mirror + entry
            if os.path.isabs(entry) and not is_within(entry, [self.mirror]) and copy not in sys.path:
                sys.path.insert(list(map(str, sys.path)).index(entry), copy)

    # Files

    def _watch_stat(self) -> None:
        def watched_stat(path: Any, *, dir_fd: int | None = None, follow_symlinks: bool = True) -> Any:
            with self._unwatched() as watched:
                if watched and dir_fd is None and (found := self._relevant(path)):
                    self._note("path", found, path_kind(found))
            return real_stat(path, dir_fd=dir_fd, follow_symlinks=follow_symlinks)

        for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if real_stat in supported:
                supported.add(watched_stat)
        os.stat = watched_stat

    def _watch_h5py(self, h5py: Any) -> None:
        """HDF5 opens its files in C, unseen by Python, and MATLAB's newer files are HDF5."""
        open_file = h5py.File.__init__

        def watched_open(file: Any, name: Any, mode: str = "r", *args: Any, **kwargs: Any) -> None:
            flags = {"r": os.O_RDONLY, "r+": os.O_RDWR, "a": os.O_RDWR}.get(mode, os.O_TRUNC)
            self._audit("open", (name, mode, flags))
            open_file(file, name, mode, *args, **kwargs)

        h5py.File.__init__ = watched_open

    def _audit(self, event: str, args: tuple) -> None:
        if handler := _HANDLERS.get(event):
            with self._unwatched() as watched, contextlib.suppress(OSError, ValueError):
                if watched:
                    handler(self, *args)

    def _opened(self, path: Any, _: Any, flags: int) -> None:
        if flags & (os.O_TRUNC | os.O_APPEND | os.O_EXCL | os.O_WRONLY):
            self._written(path)
        else:
            self._read(path, "read or written" if flags & os.O_RDWR else "read")

    def _read(self, path: Any, kind: str = "read") -> None:
        if found := self._relevant(path):
            if stat.S_ISREG(path_mode(found)):
                self._note(kind, found, stamp(found))
            else:
                self._note("path", found, path_kind(found))

    def _written(self, path: Any) -> None:
        # `tempfile` opens the folder itself for writing, which must not make outputs of all that it holds.
        if isinstance(path, str | bytes | os.PathLike) and path_kind(os.fsdecode(path)) != "folder":
            self._note("written", os.path.abspath(os.fsdecode(path)))

    def _made_folder(self, path: Any, *_: Any) -> None:
        if not path_mode(path):
            self._written(path)

    def _listed(self, path: Any) -> None:
        """Libraries list folders in search of modules, so only the user's own listings count."""
        if _caller().f_code.co_filename in self._own_files and (found := self._relevant(path or ".")):
            self._note("listing", found)

    def _started_program(self, program: Any, arguments: Any, cwd: Any = None, *_: Any) -> None:
        """Count the files that the command names, and the scripts beside them and beside the plug-in."""
        if not any(frame.f_code.co_filename in self._own_files for frame in _frames()):
            return
        self._note("program", "", time.time_ns())
        words = [arguments] if isinstance(arguments, str | bytes | os.PathLike) else list(arguments)
        texts = [os.fsdecode(word) for word in words]
        pieces = [piece for text in texts for piece in re.split(r"""[\s'"(),;=<>|&]+""", text)]
        paths = [os.path.join(os.fsdecode(cwd or ""), text) for text in dict.fromkeys(texts + pieces) if text]
        named = [os.path.abspath(path) for path in paths if stat.S_ISREG(path_mode(path))]
        folders = {os.path.dirname(file) for file in named if file.endswith(SCRIPTS)}
        if not folders or not all(file.endswith(".py") for file in named if file.endswith(SCRIPTS)):
            folders |= {self.method.folder, os.path.abspath(cwd or self.method.folder)}
        # The plug-in's neighbours in Python matter only to a program that is itself a Python script.
        suffixes = SCRIPTS if any(file.endswith(".py") for file in named) else SCRIPTS[:-1]
        beside = [os.path.join(f, name) for f in folders for name in os.listdir(f) if name.endswith(suffixes)]
        for file in named + beside:
            self._read(file, "read or written")
        if self.mirror:  # it may lack some of them, which the client then sends
            for path in filter(lambda path: not path_mode(path), paths):
                self._read(path)

    def _loaded_extension(self, name: str, path: str | None, *_: Any) -> None:
        if path and self.installed.holds(path):
            self._installed_module(name, path)
        elif path:
            self._read(path)

    def _relevant(self, path: Any) -> str:
        """Return an absolute path, or "" if the result cannot depend on it in a way that a version does not cover."""
        if not isinstance(path, str | bytes | os.PathLike):
            return ""
        found = os.path.abspath(os.fsdecode(path))
        if (
            "__pycache__" in found
            or self.installed.holds(found)
            or _module_of(_caller()).startswith(_SEEKERS)
        ):
            return ""
        if is_within(found, self._project):
            return "" if found in self._own_files else found
        return "" if found.startswith(_SYSTEM) or self._library_is_importing() else found

    def _library_is_importing(self) -> bool:
        for frame in _frames():
            top = _module_of(frame).partition(".")[0]
            if frame.f_code.co_filename in self._own_files or top == self.method.module.partition(".")[0]:
                return False
            if frame.f_code.co_name == "<module>":
                return top != "__main__"
        return False


def _frames() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _caller() -> FrameType:
    """Return the frame that asked for a file, past these hooks and the standard library's path functions."""
    passed = ("os", "glob", "pathlib", "genericpath", "posixpath", "ntpath")
    for frame in _frames():
        if _module_of(frame) != __name__ and _module_of(frame).partition(".")[0] not in passed:
            break
    return frame


_HANDLERS: dict[str, Callable[..., None]] = {
    "open": Watcher._opened,
    "import": Watcher._loaded_extension,
    "ctypes.dlopen": lambda watcher, path: watcher._read(path) if os.sep in str(path) else None,
    "sqlite3.connect": lambda watcher, path: watcher._read(path, "read or written"),
    "os.listdir": Watcher._listed,
    "os.scandir": Watcher._listed,
    "os.mkdir": Watcher._made_folder,
    "os.remove": lambda watcher, path, folder: watcher._written(path) if folder == -1 else None,
    "os.rename": lambda watcher, old, new, *_: (watcher._written(old), watcher._written(new))[0],
    "os.system": lambda watcher, command: watcher._started_program(None, command),
    "subprocess.Popen": Watcher._started_program,
}
