"""Which files are code in MATLAB or R."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from mvbench.errors import InputError

MATLAB, R = (".m",), (".R", ".r")
_CALLABLE = re.compile(r".*\.(m|p|mlx|oct|mex\w*)")
"""The files in which MATLAB or Octave may find a function."""
_PART_OF_FOLDER = re.compile(r"private|[+@].*")
"""Subfolders that are on MATLAB's path whenever their parent is."""


def is_program(file: str) -> bool:
    return file.endswith(MATLAB + R)


def with_function(name: str) -> str:
    """Return a method's name as ``file:function``. MATLAB calls a function by the name of its file."""
    file, _, function = (name, "", "") if is_program(name) else name.rpartition(":")
    if file.endswith(R) and not function:
        raise InputError(f"'{name}' must end with the function to run, as in {name.rstrip(':')}:my_method")
    if not file.endswith(MATLAB):
        return name
    if not re.fullmatch(r"[A-Za-z]\w*", stem := Path(file).stem, re.ASCII):
        raise InputError(f"MATLAB cannot call {file}; rename it with letters, digits and _, a letter first")
    if function not in ("", stem):
        raise InputError(f"MATLAB can call only the first function of a file; write {file} alone")
    return f"{file}:{stem}"


def callable_files(folder: str, *, deep: bool) -> Iterator[str]:
    """Yield the files that MATLAB may call with a folder on its path, or if ``deep``, with all its subfolders."""
    for parent, folders, files in os.walk(folder):
        entered = (name for name in folders if deep or _PART_OF_FOLDER.fullmatch(name))
        folders[:] = sorted(name for name in entered if name[0] != "." and name != "site-packages")
        yield from (str(Path(parent, name)) for name in sorted(files) if _CALLABLE.fullmatch(name))
