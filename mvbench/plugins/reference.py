"""From the name of a method to a reference that any process can follow. Nothing of the user's is run here."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mvbench.errors import InputError
from mvbench.plugins.programs.scripts import is_program, with_function


@dataclass(frozen=True)
class MethodRef:
    """Where a method is found. It holds only text and bytes, so that it travels to any worker."""

    name: str
    """A name in the registry, or a plug-in as the config spells it."""
    module: str
    """A dotted name, or the name of a file in `folder`."""
    attribute: str
    folder: str = ""
    """Where a plug-in's own modules are looked for first. A run names the files that it used relative to it."""
    cwd: str = ""
    search_path: tuple[str, ...] = ()
    """The caller's ``sys.path``."""
    watched: tuple[str, ...] = ()
    """Files that count as used, whether or not the plug-in is seen to open them."""

    pickled: bytes = field(default=b"", repr=False, compare=False)
    """A method that was given as an object. `module` is then a hash of its content."""
    sources: tuple[str, ...] = field(default=(), compare=False)
    """The files that the code in it names, such as a notebook's cells."""

    @property
    def builtin(self) -> bool:
        return not self.folder


def is_plugin(name: str) -> bool:
    """Tell the name of a user's method from that of a built-in one."""
    return ":" in name or name.endswith(".py") or is_program(name)


def locate(name: str, base: Path = Path(), watch: Sequence[str] = ()) -> MethodRef:
    """Return the plug-in that ``file.py:Name`` or ``package.module:Name`` means. Paths start at ``base``."""
    module, colon, attribute = with_function(name).rpartition(":")
    if not is_program(module) and (not colon or not attribute.isidentifier()):
        raise InputError(f"'{name}' must end with the class or function to run, as in my_method.py:Mine")
    folder = base.resolve()
    if module.endswith(".py") or is_program(module):
        if not (file := base / Path(module).expanduser()).is_file():
            raise InputError(f"there is no file {file}")
        folder, module = file.resolve().parent, file.resolve().name
    return in_folder(name, module, folder, base, watch)


def in_folder(name: str, module: str, folder: Path, base: Path, watch: Sequence[str]) -> MethodRef:
    """Return a plug-in's reference, with the caller's working folder and search path."""
    watched = tuple(file for pattern in watch for file in _matches(pattern, base))
    search_path = tuple(os.path.realpath(entry) for entry in sys.path if entry)
    attribute = with_function(name).rpartition(":")[2]
    return MethodRef(name, module, attribute, str(folder), str(Path.cwd()), search_path, watched)


def _matches(pattern: str, base: Path) -> list[str]:
    whole = Path(pattern).expanduser()
    start = Path(whole.anchor) if whole.anchor else base
    try:
        found = list(start.glob(str(whole.relative_to(whole.anchor)))) if whole.name else [start]
    except ValueError as error:
        raise InputError(f"watch: {pattern}: {error}") from None
    files = [file for path in found for file in (path, *path.rglob("*")) if file.is_file()]
    if not files:
        raise InputError(f"watch: no file matches {base / pattern}")
    return sorted(str(file.resolve()) for file in files if "__pycache__" not in file.parts)
