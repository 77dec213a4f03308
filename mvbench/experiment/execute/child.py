"""The process in which a method runs. Its supervisor starts it, watches it and ends it."""

import atexit
import contextlib
import ctypes
import faulthandler
import gc
import io
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

import psutil

from mvbench.errors import InputError
from mvbench.experiment.execute.memory import free_bytes, is_out_of_memory, private_bytes
from mvbench.experiment.execute.messages import Answer, Fit, Request
from mvbench.experiment.execute.sharing import unpacked
from mvbench.experiment.usage import events, imports
from mvbench.experiment.usage.installed import Installed
from mvbench.experiment.usage.watcher import Watcher
from mvbench.numerics.views import Views
from mvbench.plugins import loading
from mvbench.plugins.reference import MethodRef

_PR_SET_PDEATHSIG = 1


@dataclass
class Setup:
    """What a child starts with. ``plugin`` names its paths as this machine has them."""

    views: Views | None
    plugin: MethodRef | None
    installed: Installed
    pinned: Mapping[str, bytes | None]
    mirror: str
    inherited: list[int]
    """File descriptors of the supervisor's own, which a forked child must not keep open."""


def serve(requests: Connection, log: Connection, setup: Setup) -> None:
    """Answer requests until there is None. Events go to ``log``."""
    _detach(requests, setup.inherited)
    views, watcher, logged = setup.views, None, set[str]()
    if setup.plugin:
        imports.stop()
        loading.enter(setup.plugin)
        watcher = Watcher(setup.plugin, setup.installed, log.send, setup.pinned, setup.mirror)
        watcher.install()

    def seed(value: int) -> None:
        if watcher:
            loading.seed_globally(value)
            watcher.after_import["torch"] = lambda torch: torch.manual_seed(value)

    def log_imports(request: Request) -> None:
        """Tell the supervisor what a built-in method has imported, unless that is what it was last told."""
        nonlocal logged
        roots = request.function.__module__, request.method.module
        if not watcher and (modules := imports.reached(roots)) != logged:
            logged = modules
            log.send(events.imported(modules))

    while message := requests.recv():
        request, payload = message
        if payload is not None:
            views = unpacked(payload)
        del message, payload

        def start(request: Request = request) -> None:
            log_imports(request)
            requests.send(_baseline() if request.timed else 0)

        fit = None
        if request.is_fit:
            assert views is not None
            fit = Fit(
                Views.of(list(views), views.present, keep_single=True) if request.timed else views,
                seed,
                start,
            )
        answer = _answer(request, fit)
        log_imports(request)
        with contextlib.suppress(ValueError):  # the method may have closed it
            sys.stderr.flush()
        requests.send(answer)
    _finish()


def _baseline() -> int:
    """Return the memory held before a fit. What the allocator keeps for reuse would hide the fit's own."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
    return private_bytes(psutil.Process())


def _detach(requests: Connection, inherited: list[int]) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if os.name == "posix":
        os.setpgid(0, 0)  # so that it can be ended together with whatever it starts
        os.register_at_fork(after_in_child=requests.close)  # or a child of its own would hide its death
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    for descriptor in inherited:
        os.close(descriptor)
    faulthandler.enable()
    sys.stdout = sys.stderr
    multiprocessing.set_start_method(None, force=True)  # a plug-in may choose its own


def _answer(request: Request, fit: Fit | None) -> Answer:
    try:
        value = request.function(request.method, *([fit] if fit else []), *request.args)
        return Answer(pickle.dumps(value))
    except BaseException as error:
        if is_out_of_memory(error):
            traceback.clear_frames(error.__traceback__)  # gives back what the fit holds
            limit = free_bytes(fit.device if fit else "cpu")
            return Answer(status="out of memory", error=_text(_traceback(error)), limit=limit)
        is_input_error = isinstance(error, InputError)
        text = str(error) if is_input_error else _traceback(error)
        return Answer(status="failed", error=_text(text), is_input_error=is_input_error)


def _traceback(error: BaseException) -> str:
    """Return a traceback that starts in the user's code, if it passes through any."""
    frames = error.__traceback__
    while frames and str(frames.tb_frame.f_globals.get("__name__")).startswith("mvbench."):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames or error.__traceback__))


def _text(error: str) -> str:
    """Return text that can be written as UTF-8: an error may quote a file name that is not."""
    return error.encode(errors="backslashreplace").decode().strip() or "an error without a message"


def _finish() -> None:
    """Do for a plug-in what the end of a script would, without the slow teardown of every library."""
    _flush_files()  # now, in case a thread never ends
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    _flush_files()


def _flush_files() -> None:
    made_here: list[Any] = gc.get_objects()  # the supervisor's objects are frozen, and not among these
    for item in made_here:
        if issubclass(type(item), io.IOBase):
            with contextlib.suppress(Exception):
                item.flush()
