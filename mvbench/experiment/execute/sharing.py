"""How views reach a worker: small ones through its pipe, and large ones in files that all workers map."""

import pickle
import shutil
import tempfile
import uuid
from collections.abc import Collection, Iterable
from pathlib import Path

import joblib

from mvbench.arrays import Array, Matrix
from mvbench.errors import InputError
from mvbench.experiment.execute.messages import Payload
from mvbench.numerics.views import Views

SHARED_FROM = 2**25
"""Views of fewer bytes are not worth a file."""


def packed(views: Iterable[Matrix], present: Array | None) -> bytes:
    """Return views for a pipe or a network."""
    return pickle.dumps((list(views), present))


def unpacked(payload: Payload) -> Views:
    """Return the views of a payload. Mapped ones take no memory of this process's own unless it changes them."""
    if isinstance(payload, bytes):
        return Views.of(*pickle.loads(payload), keep_single=True)
    present, *views = (joblib.load(file, mmap_mode="c") for file in sorted(payload.iterdir()))
    return Views.of(views, present, keep_single=True)


class SharedCopies:
    """One copy of each large set of views, in a temporary folder that only this user can read."""

    def __init__(self) -> None:
        self._root: Path | None = None
        self._folders: dict[str, Path] = {}

    def __contains__(self, key: str) -> bool:
        return key in self._folders

    def __getitem__(self, key: str) -> Path:
        return self._folders[key]

    def add(self, key: str, views: Iterable[Matrix], present: Array | None) -> None:
        """Write views, of which only one is in memory at a time."""
        try:
            self._root = self._root or Path(tempfile.mkdtemp(prefix="mvbench-views-"))
            (folder := self._root / uuid.uuid4().hex).mkdir()
            joblib.dump(present, folder / "000000")
            for number, X in enumerate(views, 1):
                joblib.dump(X, folder / f"{number:06}")
        except OSError as error:
            raise InputError(
                f"the data that the workers share cannot be written to {tempfile.gettempdir()}: "
                f"{error.strerror or error}; set TMPDIR to a folder with room"
            ) from None
        self._folders[key] = folder

    def keep_only(self, keys: Collection[str]) -> None:
        for key in self._folders.keys() - keys:
            shutil.rmtree(self._folders.pop(key), ignore_errors=True)  # Windows keeps a file that is mapped

    def close(self) -> None:
        if self._root:
            shutil.rmtree(self._root, ignore_errors=True)
