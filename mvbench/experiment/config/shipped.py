"""The scores and winners that ship with mvbench. Their one copy is under ``results/``."""

import contextlib
import subprocess
from pathlib import Path

from mvbench.machine import bundled


def path(experiment: str, file: str) -> Path:
    return bundled("results") / experiment / file


def is_shipped(file: Path) -> bool:
    return file.parent.parent == bundled("results")


def read(file: Path) -> bytes:
    """Return a shipped file, or nothing if there is none.

    In a checkout ``results/`` is also where runs write, so there the file is taken from the last commit.
    """
    checkout = bundled("results").parent
    if (checkout / ".git").exists():
        with contextlib.suppress(OSError, subprocess.CalledProcessError):
            command = ["git", "show", f"HEAD:./{file.relative_to(checkout).as_posix()}"]
            return subprocess.run(command, cwd=checkout, capture_output=True, check=True).stdout
    return file.read_bytes() if file.is_file() else b""
