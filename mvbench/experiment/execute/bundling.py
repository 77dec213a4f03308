"""The user's files that a command keeps for its workers.

A module is kept from the moment that it is first seen, so that an edit cannot change a table half way through.
Other files are kept only for a cluster without the user's disk, once a run there has looked for them.
"""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from mvbench.errors import InputError
from mvbench.experiment.execute.messages import Answer, Bundle
from mvbench.experiment.results.records import Usage
from mvbench.experiment.usage.state import NODE, ON_DISK, Current, absolute, names_in, of_kind, scripts_in
from mvbench.experiment.usage.watcher import SCRIPTS, is_within
from mvbench.plugins.reference import MethodRef

MAX_BYTES = 500_000_000


class Bundler:
    """Grows a bundle. Each growth makes a new one, as workers may be reading the last."""

    def __init__(self, current: Current) -> None:
        self.bundle, self._current = Bundle(), current

    def pin(self, used: Usage, method: MethodRef) -> None:
        """Keep the modules that a run imported."""
        self._add(
            [_path(key, method) for key in of_kind(used, "module")] + [method.cwd] * (not method.builtin)
        )

    def complete(self, answer: Answer, method: MethodRef, sent: Bundle) -> bool:
        """Tell whether a node had all the user's files that its run looked for. If not, add them.

        ``sent`` is the bundle that it had. A difference that no file can mend is noted as the node's own.
        """
        on_disk = of_kind(answer.used, *ON_DISK)
        differing = [key for key, found in on_disk.items() if found != self._current.here(key, method)]
        wanted: list[str] = []
        for key in differing:
            path = _path(key, method)
            is_projects = is_within(path, [method.folder, method.cwd]) and f"{os.sep}." not in path
            if answer.mirrored or path.endswith(".py") or is_projects:
                wanted += _needed(key.partition(":")[0], Path(path))
            else:
                answer.used[f"{NODE}{key.partition(':')[0]}:{path}"] = answer.used.pop(key)
        self._add(wanted)
        return all(path in sent.files or path not in self.bundle.files for path in wanted)

    def _add(self, paths: list[str]) -> None:
        if not (absent := [Path(path) for path in dict.fromkeys(paths) if path not in self.bundle.files]):
            return
        new: dict[str, bytes | None] = {}
        held = sum(len(content or b"") for content in self.bundle.files.values())
        for path in absent:
            with contextlib.suppress(OSError):
                if held + path.stat().st_size > MAX_BYTES:
                    raise InputError(
                        f"{path} would take the files sent to the cluster past {MAX_BYTES // 10**6} MB; put it on a "
                        "disk that the nodes have, and open it by its absolute path"
                    )
                new[str(path)] = content = None if path.is_dir() else path.read_bytes()
                held += len(content or b"")
        if new:
            self.bundle = Bundle({**self.bundle.files, **new})


def _path(key: str, method: MethodRef) -> str:
    return absolute(key.partition(":")[2], method.folder)


def _needed(kind: str, path: Path) -> Iterator[str]:
    """Yield a path with what is likely to be asked for next, as each further miss costs another try."""
    if not path.exists():
        return
    yield str(path)
    yield from scripts_in(kind, str(path))
    if path.is_dir() or path.name.endswith(SCRIPTS):
        folder = path if path.is_dir() else path.parent
        suffixes = "" if kind == "listing" else SCRIPTS if path.is_dir() else path.suffix
        yield from (str(folder / name) for name in names_in(str(folder)) if name.endswith(suffixes))
