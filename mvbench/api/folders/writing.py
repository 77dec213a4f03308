"""Replacing the files of an output folder."""

import contextlib
import itertools
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path

from mvbench.api.folders import ledger
from mvbench.api.folders.ledger import Ledger
from mvbench.errors import InputError
from mvbench.experiment.usage.installed import text_digest
from mvbench.files import create_new, encoded, write_atomically

_HASHES_KEPT = 10
"""An earlier version of a file may come back, as by ``git checkout``, and is then no edit."""


def check(folder: Path, names: Iterable[str], inputs: Collection[Path] = ()) -> None:
    """Raise an InputError if writing these files would replace an input, or a file that mvbench did not write."""
    ours = found.files if (found := ledger.read(folder)) else {}
    for name in names:
        if _is_among(path := folder / name, inputs):
            raise InputError(
                f"{path} is an input, and the results would replace it; choose another --name or --out"
            )
        if os.path.lexists(path) and (name not in ours or path.is_dir()):
            raise InputError(
                f"{path} was not written by mvbench, and the results would replace it; move it, or choose another "
                "--name or --out"
            )


def write(
    folder: Path,
    about: Ledger,
    files: Mapping[str, str | bytes],
    notify: Callable[[str], None],
    *,
    inputs: Collection[Path] = (),
    keep: Collection[str] = (),
) -> None:
    """Write a folder's files, and remove those of its earlier ones that are not among them or in ``keep``.

    A file that has been edited since it was written is first copied to a name of its own.
    """
    check(folder, files, inputs)
    earlier = found.files if (found := ledger.read(folder)) else {}
    contents = {name: encoded(content) for name, content in files.items()}
    new = {
        name: list(dict.fromkeys([text_digest(content), *earlier.get(name, [])]))[:_HASHES_KEPT]
        for name, content in contents.items()
    }
    kept = {n: earlier[n] for n in earlier.keys() - new.keys() if n in keep or _is_among(folder / n, inputs)}
    both = earlier | new
    # Whenever this is cut short, the ledger knows every file that is there.
    write_atomically(folder / ledger.NAME, about.model_copy(update={"files": both}).text())
    for name in sorted(earlier.keys() - kept.keys()):
        if (path := folder / name).is_file() and ledger.digest(path) not in both[name]:
            notify(f"{path} has been edited; your version is now {_keep_copy(path)}")
    for name, content in contents.items():
        write_atomically(folder / name, content)
    for name in earlier.keys() - new.keys() - kept.keys():
        _remove(folder / name, folder)
    write_atomically(folder / ledger.NAME, about.model_copy(update={"files": kept | new}).text())


def clear(folder: Path, notify: Callable[[str], None], inputs: Collection[Path] = ()) -> None:
    """Remove what mvbench wrote in a folder, and the folder if nothing else is there."""
    if found := ledger.read(folder):
        write(folder, found, {}, notify, inputs=inputs)
        _remove(folder / ledger.NAME, folder.parent)


def _is_among(path: Path, inputs: Collection[Path]) -> bool:
    return path.exists() and any(other.exists() and path.samefile(other) for other in inputs)


def _keep_copy(path: Path) -> Path:
    copies = (path.with_stem(f"{path.stem}.edited" + f"-{k}" * (k > 1)) for k in itertools.count(1))
    return next(copy for copy in copies if create_new(copy, path.read_bytes()))


def _remove(path: Path, top: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()
        for folder in itertools.takewhile(lambda folder: folder != top, path.parents):
            folder.rmdir()
