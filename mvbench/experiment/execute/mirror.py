"""A stand-in for the user's disk, on a node that does not share it."""

import dataclasses
import os
import shutil
import tempfile
from pathlib import Path

from mvbench.experiment.execute.messages import Bundle
from mvbench.plugins.reference import MethodRef


class Mirror:
    """A temporary folder that holds a bundle's files under their absolute paths."""

    def __init__(self) -> None:
        self.root = ""
        """Empty while the bundle's own paths serve."""
        self._holds = ""

    def provide(self, bundle: Bundle) -> None:
        """Copy out a bundle, unless this machine has the same files in the same places."""
        if bundle.key == self._holds:
            return
        self.remove()
        if not all(_is_here(Path(path), content) for path, content in bundle.files.items()):
            self.root = os.path.realpath(tempfile.mkdtemp(prefix="mvbench-"))
            for path, content in bundle.files.items():
                copy = Path(self.path(path))
                (copy if content is None else copy.parent).mkdir(parents=True, exist_ok=True)
                if content is not None:
                    copy.write_bytes(content)
                    copy.chmod(0o700)  # it may be a program
        self._holds = bundle.key

    def path(self, original: str) -> str:
        return self.root + original

    def plugin(self, method: MethodRef) -> MethodRef:
        """Return a plug-in with its paths as this machine has them."""
        if not self.root:
            return method
        for folder in (method.folder, method.cwd):
            Path(self.path(folder)).mkdir(parents=True, exist_ok=True)
        return dataclasses.replace(
            method,
            folder=self.path(method.folder),
            cwd=self.path(method.cwd),
            search_path=tuple(map(self.path, method.search_path)),
            watched=tuple(map(self.path, method.watched)),
        )

    def remove(self) -> None:
        if self.root:
            shutil.rmtree(self.root, ignore_errors=True)
        self.root = self._holds = ""


def _is_here(path: Path, content: bytes | None) -> bool:
    try:
        return path.is_dir() if content is None else path.read_bytes() == content
    except OSError:
        return False
