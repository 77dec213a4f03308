"""Finding MATLAB, Octave and R: their command lines and their versions."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from mvbench.plugins.programs import scripts

DRIVERS = Path(__file__).with_name("drivers")
_STATEMENT = "addpath(getenv('MVBENCH_DRIVERS')); mvbench_fit"


@dataclass(frozen=True)
class Interpreter:
    name: str
    executable: str
    fit: tuple[str, ...]
    """The arguments that run the driver. They are the same for every method, whose paths travel as data."""
    ask_version: tuple[str, ...] = ("--version",)
    one_thread: tuple[str, ...] = ()
    startup: tuple[str, ...] = ()
    """The user's files that it runs as it starts."""

    def find(self) -> str | None:
        return shutil.which(self.executable)

    def command(self, *, one_thread: bool) -> list[str]:
        return [self.find() or self.executable, *self.one_thread * one_thread, *self.fit]

    def version(self) -> str:
        """Return the version, or "" if it is not installed."""
        if not (executable := self.find()):
            return ""
        # MATLAB takes many seconds to start, so it is asked only where a wrapper hides its installation.
        info = Path(executable).resolve().parent.parent / "VersionInfo.xml"
        if self is MATLAB and info.is_file():
            text = info.read_bytes().partition(b"<version>")[2]
        else:
            command, pipe = [executable, *self.ask_version], subprocess.PIPE
            text = subprocess.run(
                command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=subprocess.STDOUT
            ).stdout
        found = re.search(rb"\d+(\.\d+){2,}", text)
        return found[0].decode() if found else "unknown"


_BATCH = ("-wait",) * (os.name == "nt") + ("-batch",)
MATLAB = Interpreter(
    "MATLAB", "matlab", (*_BATCH, _STATEMENT), (*_BATCH, "disp(version)"), ("-singleCompThread",)
)
OCTAVE = Interpreter(
    "Octave",
    "octave",
    ("--no-window-system", "--no-history", "--quiet", "--eval", _STATEMENT),
    startup=("~/.octaverc", "~/.config/octave/octaverc", ".octaverc"),
)
R = Interpreter(
    "R",
    "Rscript",
    (str(DRIVERS / "fit.R"),),
    startup=("~/.Rprofile", "~/.Renviron", ".Rprofile", ".Renviron"),
)
BY_NAME = {interpreter.name: interpreter for interpreter in (MATLAB, OCTAVE, R)}


def for_file(file: str) -> list[Interpreter]:
    """Return the interpreters that can run a file. The first that is installed does."""
    return [MATLAB, OCTAVE] if file.endswith(scripts.MATLAB) else [R]
