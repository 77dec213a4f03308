"""``index.html``, and the other files that lie in the results root itself."""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

from mvbench import report
from mvbench.api.folders import ledger, writing
from mvbench.api.folders.ledger import Ledger
from mvbench.errors import InputError
from mvbench.papers import claims, published
from mvbench.report.render.blocks import Files

NAME = "index.html"
_DOCUMENTS = {"claims": claims.TITLE, "published": published.TITLE}
DOCUMENT_FILES = [f"{name}.{suffix}" for name in _DOCUMENTS for suffix in ("md", "html")]
_LOCK = ".mvbench.lock"
_WAIT_SECONDS = 60


def refresh(root: Path, notify: Callable[[str], None]) -> None:
    """Write the index again after a command. If it cannot be, the command's own results still stand."""
    try:
        write(root, notify)
    except InputError as error:
        notify(f"the index is not updated: {error}")


def write(root: Path, notify: Callable[[str], None]) -> None:
    """Write the index of all the pages that are under the root by now."""
    with _alone(root):
        _write(root, {NAME: _page(root)}, notify)


def write_documents(root: Path, folder: Path, files: Files, notify: Callable[[str], None]) -> None:
    """Write some of the `DOCUMENT_FILES`, in the root or in a folder under it."""
    with _alone(root):
        _write(folder, files, notify)


def _write(folder: Path, files: Files, notify: Callable[[str], None]) -> None:
    if (found := ledger.read(folder)) and found.kind in ("experiment", "clustering"):
        raise InputError(f"{folder} is the folder of another result; choose another --out")
    writing.write(folder, Ledger(kind="index"), files, notify, keep=[NAME, *DOCUMENT_FILES])


@contextlib.contextmanager
def _alone(root: Path) -> Iterator[None]:
    """Let one command at a time in. SQLite's lock on an empty file holds on any system, and ends with its process."""
    path = root / _LOCK
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as db:
            db.execute("BEGIN EXCLUSIVE")
            yield
    except sqlite3.Error as error:
        raise InputError(f"cannot lock {path}: {error}") from None


def _page(root: Path) -> str:
    findings = {name: title for name, title in _DOCUMENTS.items() if (root / f"{name}.html").is_file()}
    experiments: dict[str, str] = {}
    clusterings: dict[str, str] = {}
    for page in sorted(root.glob("*/report.html")):
        if found := ledger.read(page.parent):
            (clusterings if found.kind == "clustering" else experiments)[page.parent.name] = found.title
    return report.index_page(findings, experiments, clusterings)
