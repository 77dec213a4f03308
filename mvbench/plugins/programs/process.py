"""One call of a method in its interpreter."""

import codecs
import contextlib
import io
import os
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_info

from mvbench.plugins.programs import transfer
from mvbench.plugins.programs.interpreters import DRIVERS, Interpreter
from mvbench.plugins.programs.journal import Journal, announce

_POLL_SECONDS = 0.05
"""How often the journal is read, so that a run which is killed has told what it used."""
_KEPT_CHARACTERS = 8000
"""How much of the end of its output a failed run reports."""


def call(interpreter: Interpreter, file: Path, job: dict[str, Any]) -> tuple[dict[str, Any], str]:
    """Return the driver's answer to a job, and the end of what was printed.

    The answer has ``found`` and ``seconds``, or else ``error`` and perhaps ``out_of_memory``.
    """
    with tempfile.TemporaryDirectory(prefix="mvbench-", ignore_cleanup_errors=True) as folder:
        announce("scratch", scratch := Path(folder).resolve())
        journal = Journal(file, interpreter, scratch)
        journal.add_parameters([job["values"], job["named"]])
        with (scratch / "job").open("wb") as stream:
            transfer.write(stream, job)
        status, printed = _run(interpreter, file.parent, scratch, journal)
        if not (scratch / "done").exists():
            how = f"died ({signal.strsignal(-status)})" if status < 0 else f"ended with status {status}"
            return {"error": f"{interpreter.name} {how} before the method returned"}, printed
        with (scratch / "answer").open("rb") as answer:
            return transfer.read(answer), printed


def _run(interpreter: Interpreter, folder: Path, scratch: Path, journal: Journal) -> tuple[int, str]:
    """Return the interpreter's exit status and the end of its output."""
    one_thread = _has_one_thread()
    # Its temporary files go with ours, which are removed even if it is killed.
    environment = {"MVBENCH_JOB": str(scratch), "MVBENCH_DRIVERS": str(DRIVERS), "TMPDIR": str(scratch)}
    process = subprocess.Popen(
        interpreter.command(one_thread=one_thread),
        cwd=folder,
        env=os.environ | environment | ({"OMP_NUM_THREADS": "1"} if one_thread else {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
    )
    output = _Output(process.stdout)
    waiter = threading.Thread(
        target=process.wait, daemon=True
    )  # `wait` with a timeout sleeps, and wakes late
    waiter.start()
    try:
        while waiter.is_alive():
            journal.catch_up()
            waiter.join(_POLL_SECONDS)
    finally:
        process.kill()
    journal.close()
    output.join(1)  # something that the method started may keep the pipe open
    return process.returncode, output.end.strip()


def _has_one_thread() -> bool:
    """Tell whether this process is held to one thread, as in an experiment. Its interpreter then is too."""
    return os.environ.get("OMP_NUM_THREADS") == "1" or all(
        pool["num_threads"] == 1 for pool in threadpool_info()
    )


class _Output(threading.Thread):
    """Passes what a program prints to standard error, and keeps the end of it."""

    def __init__(self, pipe: Any) -> None:
        super().__init__(daemon=True)
        self._pipe, self.end = pipe, ""
        self.start()

    def run(self) -> None:
        with self._pipe as pipe:
            for text in codecs.iterdecode(
                iter(lambda: pipe.read(io.DEFAULT_BUFFER_SIZE), b""), "utf-8", "replace"
            ):
                self.end = (self.end + text)[-_KEPT_CHARACTERS:]
                with contextlib.suppress(OSError, ValueError):  # nobody may be reading it any more
                    print(text, end="", file=sys.stderr, flush=True)
