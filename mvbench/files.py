"""Writing a file whole or not at all."""

import contextlib
import re
import uuid
from collections.abc import Iterator
from pathlib import Path

from mvbench.errors import InputError

_WINDOWS_DEVICES = re.compile(r"(CON|PRN|AUX|NUL|CON(IN|OUT)\$|(COM|LPT)[0-9¹²³]) *(\..*)?", re.IGNORECASE)
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\0-\x1f\ud800-\udfff]')
_LONGEST_NAME_BYTES = 200


def encoded(data: str | bytes) -> bytes:
    """Return text as UTF-8. What is not Unicode, as in the name of an old file, is written as an escape."""
    return data.encode("utf-8", "backslashreplace") if isinstance(data, str) else data


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror}; free some space or choose another --out"
        ) from None


def write_atomically(path: Path, data: str | bytes) -> None:
    """Replace a file in one step, so that a kill or a full disk leaves the earlier one whole."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
    with _explained(path):
        try:
            draft.write_bytes(encoded(data))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def create_new(path: Path, data: str | bytes) -> bool:
    """Write a file unless there is one of that name, and tell whether it was written."""
    with _explained(path):
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            return False
    try:
        write_atomically(path, data)
    except BaseException:
        path.unlink()
        raise
    return True


def folder_name(name: str) -> str:
    """Return ``name`` if it can be one folder under the results root on any system."""
    if not name.strip(". ") or len(encoded(name)) > _LONGEST_NAME_BYTES or _FORBIDDEN.search(name):
        raise InputError(
            f"the name {name!r} cannot be a folder's; keep it short and leave out < > : \" / \\ | ? *"
        )
    if _WINDOWS_DEVICES.fullmatch(name) or name.endswith((".", " ")):
        raise InputError(f"the name {name!r} cannot be a folder's on Windows; choose another --name")
    return name


def default_folder_name(text: str) -> str:
    """Return a folder's name that is made from the name of a file."""
    name = _FORBIDDEN.sub("_", text).encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore").rstrip(". ")
    return f"_{name}" if _WINDOWS_DEVICES.fullmatch(name) or not name else name
