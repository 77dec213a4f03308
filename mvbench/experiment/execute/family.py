"""Ending a process together with all that it started."""

import contextlib
import ctypes
import os
import signal
import sys
from collections.abc import Iterable
from multiprocessing.process import BaseProcess

import psutil

CAN_FORK = hasattr(os, "fork")
_ADOPTS = CAN_FORK and sys.platform == "linux"
_PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """On Linux, become the parent of every descendant that loses its own, so that not even a daemon gets away."""
    if _ADOPTS:
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)


def descendants(pid: int | None) -> list[psutil.Process]:
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid).children(recursive=True)
    return []


def kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


def end_child(child: BaseProcess) -> None:
    """End this process's only child, which leads a process group, and everything that came from it."""
    assert child.pid
    if not _ADOPTS and child.is_alive():
        kill(descendants(child.pid))
    if os.name == "posix":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()
    child.join()
    with contextlib.suppress(ChildProcessError):  # raised once none is left, which is nearly always at once
        while _ADOPTS:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                kill(descendants(None))


def end_session(leader: int) -> None:
    """End what is left of the session that a process led."""
    for pid in psutil.pids() if os.name == "posix" else []:
        with contextlib.suppress(OSError):
            if pid and os.getsid(pid) == leader:
                os.kill(pid, signal.SIGKILL)
