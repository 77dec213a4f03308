"""From the events of one run to its `Usage`."""

import functools
import shutil
from collections.abc import Iterable

from mvbench.experiment.results.records import Usage
from mvbench.experiment.usage import imports
from mvbench.experiment.usage.installed import Installed
from mvbench.experiment.usage.state import LISTINGS, NODE, relative, stamp, state
from mvbench.experiment.usage.watcher import Event, is_within
from mvbench.plugins.programs.scripts import is_program
from mvbench.plugins.reference import MethodRef

CHANGED = "changed during the run"
"""A state that no file has, so the run is never reused."""
_CLOCK_LAG_NS = 20_000_000
"""File times come from a coarser clock than Python's."""


def imported(modules: Iterable[str]) -> Event:
    """Return the event that says that some modules, of mvbench and of libraries, are in use."""
    return Event("imported", "", imports.split(modules))


class Recorder:
    """Sums up events. It reads each version once, as the process that it lives in keeps its libraries."""

    def __init__(self) -> None:
        self.installed = Installed()
        self._state, self._owners = functools.cache(state), functools.cache(self.installed.owners)

    def usage(self, events: list[Event], method: MethodRef, mirror: str = "") -> Usage:
        """Return what a run used. ``method`` and the events name paths as this machine has them."""
        used = {"python:": self._state("python", "")}
        for kind, name, value in events:
            if kind == "imported":
                used |= {f"mvbench:{module}": digest for module, digest in value[0].items()}
                names = (name for file in value[1] for name in self._owners(file))
                used |= {f"library:{name}": self._state("library", name) for name in names}
            elif kind == "mvbench":
                used[f"mvbench:{name}"] = state("mvbench", name)
            elif kind == "package" and f"library:{name}" not in used:
                used[f"package:{name}"] = self._state("package", name)
            elif kind == "interpreter":
                used[f"program:{name}"] = self._state("program", name)
            elif kind == "installed":
                used[f"{NODE}file:{name}"] = state("file", name)
        return used if method.builtin else used | _on_disk(events, method, mirror)


def remove_scratch(events: list[Event]) -> None:
    """Remove the temporary folders that a process has left, as it does when it is killed."""
    for event in events:
        if event.kind == "scratch":
            shutil.rmtree(event.name, ignore_errors=True)


def outputs(events: list[Event]) -> list[str]:
    """Return the files and folders that a run wrote, itself or through a program that it started."""
    started = min((event.value for event in events if event.kind == "program"), default=None)
    written = [event.name for event in events if event.kind == "written"]
    for kind, path, before in events:
        if kind in ("read", "read or written", "path"):
            now = stamp(path)
            is_file = kind != "path" or before != "folder"
            by_program = started is not None and is_file and now and now[0] >= started - _CLOCK_LAG_NS
            if by_program or (kind == "read or written" and now != before):
                written.append(path)
    return written


def _on_disk(events: list[Event], method: MethodRef, mirror: str) -> Usage:
    """Return the user's files that a run depended on. What it wrote is no input, even if it read it back."""
    written, used = outputs(events), dict[str, str]()
    for kind, path, value in events:
        if kind in ("read", "read or written"):
            entry, value = "file", state("file", path) if stamp(path) == value else CHANGED
        elif kind in ("module", "path", "search", *LISTINGS):
            entry, value = kind.replace("search", "path"), state(kind, path) if kind in LISTINGS else value
        else:
            continue
        if is_within(path, written):
            continue
        if mirror and not is_within(path, [mirror]):
            if kind != "search":
                used.setdefault(f"{NODE}{entry}:{path}", value)
            continue
        used.setdefault(f"{entry}:{relative(path, method.folder)}", value)
        if is_program(method.module):  # its working folder is its own
            continue
        # A relative path, or one made from the working folder, means another file when that folder is another.
        if kind != "search" and not (kind == "module" and is_within(path, [method.folder])):
            used["cwd:"] = relative(method.cwd, method.folder)
    return dict(sorted(used.items()))
