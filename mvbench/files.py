"""Writing a file whole or not at all."""

import uuid
from pathlib import Path

from mvbench.errors import InputError


def write_atomically(path: Path, data: str | bytes) -> None:
    """Replace a file in one step, so that a kill or a full disk leaves the earlier one whole."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data.encode("utf-8") if isinstance(data, str) else data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror}; free some space or choose another --out"
        ) from None


def folder_name(name: str) -> str:
    """Return ``name`` if it can be one folder under the results root on any system."""
    if not name.strip(". ") or len(name.encode()) > 200 or any(c in '<>:"/\\|?*' or c < " " for c in name):
        raise InputError(
            f"the name {name!r} cannot be a folder's; keep it short and leave out < > : \" / \\ | ? *"
        )
    return name
