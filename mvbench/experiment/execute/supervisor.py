"""A worker's own process, which runs no method. It keeps the libraries and the data, and forks a child for the work.

Built-in methods share one child, and with it their cache. Each fit of a plug-in has a new one, so that it finds
nothing of the fits before it. However a child ends, the supervisor ends all that it started. Requests come
pickled on standard input, and answers go to standard output.
"""

import contextlib
import dataclasses
import functools
import gc
import importlib
import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import time
from collections.abc import Hashable
from multiprocessing.connection import wait
from pathlib import Path

import psutil

from mvbench.experiment.execute import family, tasks  # noqa: F401  (imported once, for every child)
from mvbench.experiment.execute.child import Setup, serve
from mvbench.experiment.execute.memory import private_bytes
from mvbench.experiment.execute.messages import Answer, Bundle, Payload, Request
from mvbench.experiment.execute.mirror import Mirror
from mvbench.experiment.execute.sharing import unpacked
from mvbench.experiment.results.records import Usage
from mvbench.experiment.usage import events
from mvbench.experiment.usage.watcher import Event, is_within
from mvbench.machine import available_memory, oom_kills
from mvbench.numerics.views import Views
from mvbench.plugins.adapter import Adapter

_TICK_SECONDS, _SAMPLE_SECONDS = 0.05, 0.002
"""How often the command is checked for life, and how often memory is sampled."""
_EXIT_SECONDS = 2
"""How long a plug-in's process may take to close its files and pools."""
_USUAL_IMPORTS = ("sklearn.cluster", "sklearn.decomposition", "sklearn.neighbors", "sklearn.preprocessing")
"""What most plug-ins import. Loaded here, they cost no fit anything."""


class _Child:
    """A running child, and the requests that may share it."""

    def __init__(self, sharing: Hashable, setup: Setup) -> None:
        context = multiprocessing.get_context("fork" if family.CAN_FORK else "spawn")
        self.sharing, self.events = sharing, list[Event]()
        self.used: Usage = {}
        """What the last built-in method used."""
        self.oom_kills = oom_kills()
        self.requests, their_requests = context.Pipe()
        self.log, their_log = context.Pipe(duplex=False)
        gc.freeze()  # a collection in the child would otherwise copy every page that it shares
        self.process = context.Process(target=serve, args=(their_requests, their_log, setup))  # type: ignore[attr-defined]
        self.process.start()
        gc.unfreeze()
        their_requests.close()
        their_log.close()

    def read_log(self) -> None:
        with contextlib.suppress(EOFError, OSError):
            while self.log.poll():
                self.events.append(self.log.recv())

    def end(self, *, gently: bool) -> None:
        if gently:
            with contextlib.suppress(OSError):
                self.requests.send(None)
            self.process.join(_EXIT_SECONDS)
        family.end_child(self.process)
        self.read_log()
        events.remove_scratch(self.events)
        self.requests.close()
        self.log.close()


class _Peak:
    """The most memory that a child and its descendants have held beyond what it started with."""

    def __init__(self, pid: int, baseline: int) -> None:
        self.bytes, self._pid, self._baseline = 0, pid, baseline
        self._descendants: list[psutil.Process] = []
        self._listed_at = 0.0

    def sample(self) -> None:
        if time.monotonic() - self._listed_at > _TICK_SECONDS:
            self._descendants, self._listed_at = family.descendants(self._pid), time.monotonic()
        with contextlib.suppress(psutil.Error):
            held = private_bytes(psutil.Process(self._pid), self._descendants)
            self.bytes = max(self.bytes, held - self._baseline)


class Supervisor:
    def __init__(self, command: psutil.Process, descriptors: list[int]) -> None:
        self._command, self._descriptors = command, descriptors
        self._recorder, self._mirror, self._bundle = events.Recorder(), Mirror(), Bundle()
        self._data: Payload | Views | None = None
        self._shared: Path | None = None
        """The command's folder of shared views."""
        self._child: _Child | None = None

    def answer(self, request: Request, payload: Payload | None, bundle: Bundle | None) -> Answer:
        """Carry out a request. The data and the bundle come only when they are new."""
        self._data, self._bundle = payload or self._data, bundle or self._bundle
        if isinstance(payload, Path):
            self._shared = payload.parent
            self._end_child(gently=True)  # it would keep the views that it was forked with
        is_alone = request.timed or (request.is_fit and not request.method.builtin)
        sharing = None if is_alone else request.method.builtin or request.method
        if self._child and (is_alone or self._child.sharing != sharing or not self._child.process.is_alive()):
            self._end_child(gently=True)
        if not request.method.builtin:
            if request.remote:
                self._mirror.provide(self._bundle)
            request = dataclasses.replace(request, method=self._mirror.plugin(request.method))
        if not self._child:
            self._child, payload = _Child(sharing, self._setup(request)), None
        child = self._child
        answer = self._wait_for(child, request, payload)
        # After a failure a process is not trusted again: a CUDA error, for one, spoils every later call.
        if is_alone or answer.status != "ok":
            self._end_child(gently=answer.status != "timed out")
        child.read_log()
        self._add_usage(answer, request, child)
        return answer

    def _setup(self, request: Request) -> Setup:
        if isinstance(self._data, Payload):
            self._data = unpacked(self._data)
        plugin = None if request.method.builtin else request.method
        if plugin:
            self._loaded  # noqa: B018
            if self._data and not request.timed:
                with contextlib.suppress(ValueError, MemoryError):  # the child meets it again, and reports it
                    self._data.double().scaled(request.scaling)  # type: ignore[arg-type]
        inherited = self._descriptors if family.CAN_FORK else []
        pinned = {} if self._mirror.root else self._bundle.files
        return Setup(self._data, plugin, self._recorder.installed, pinned, self._mirror.root, inherited)

    @functools.cached_property
    def _loaded(self) -> Event:
        """What every plug-in finds imported, and so may use unseen."""
        for module in _USUAL_IMPORTS:
            importlib.import_module(module)
        Adapter.check_params({})  # builds its validators once, for every child
        return events.imported(sys.modules)

    def _add_usage(self, answer: Answer, request: Request, child: _Child) -> None:
        if request.method.builtin:
            if child.events:
                child.used, child.events = self._recorder.usage(child.events[-1:], request.method), []
            answer.used = child.used
            return
        root, seen = self._mirror.root, child.events
        answer.used = self._recorder.usage([self._loaded, *seen], request.method, root)
        answer.mirrored = bool(root)
        if root and any(is_within(path, [root]) for path in events.outputs(seen)):
            self._mirror.remove()  # the next fit must find the user's files, not this one's

    def _wait_for(self, child: _Child, request: Request, payload: Payload | None) -> Answer:
        deadline, peak = float("inf"), None
        with contextlib.suppress(EOFError, OSError):
            child.requests.send((request, payload))
            while time.monotonic() < deadline:
                ready = wait([child.requests, child.log], _SAMPLE_SECONDS if peak else _TICK_SECONDS)
                child.read_log()
                if peak:
                    peak.sample()
                if child.requests in ready:
                    if isinstance(message := child.requests.recv(), Answer):
                        message.peak_bytes = peak.bytes if peak else None
                        return message
                    deadline = time.monotonic() + (request.timeout or float("inf"))
                    peak = _Peak(child.process.pid, message) if request.timed else None
                elif not self._command_lives():
                    raise SystemExit
                elif not child.process.is_alive() and not child.requests.poll():
                    break
            else:
                error = f"timed out after {request.timeout:g} s"
                return Answer(status="timed out", error=error, limit=request.timeout)
        child.process.join(_EXIT_SECONDS)
        return _death(child.process.exitcode, oom_kills() > child.oom_kills)

    def _command_lives(self) -> bool:
        with contextlib.suppress(psutil.Error):
            return self._command.is_running() and self._command.status() != psutil.STATUS_ZOMBIE
        return False

    def _end_child(self, *, gently: bool) -> None:
        if self._child:
            self._child.end(gently=gently)
            self._child = None

    def close(self) -> None:
        self._end_child(gently=False)
        self._mirror.remove()
        if self._shared and self._is_deserted():
            shutil.rmtree(self._shared, ignore_errors=True)

    def _is_deserted(self) -> bool:
        """Tell whether the command has ended. One that is killed closes its pipes a moment before that shows."""
        if self._command_lives():
            time.sleep(_TICK_SECONDS)
        return not self._command_lives()


def _death(status: int | None, memory_ran_out: bool) -> Answer:
    if status is None or status >= 0:
        return Answer(status="failed", error=f"the method's process ended with status {status}")
    if status == -9 and memory_ran_out:
        error = "the system ended the method's process for lack of memory"
        return Answer(status="out of memory", error=error, limit=available_memory())
    perhaps = ", perhaps for lack of memory" * (status == -9)
    return Answer(status="failed", error=f"the method's process died ({signal.strsignal(-status)}){perhaps}")


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise SystemExit


def supervise() -> None:
    """Answer requests until the input closes or the command, whose process ID is the one argument, ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command decides when to stop
    signal.signal(signal.SIGTERM, _stop)
    family.adopt_orphans()
    # Take the two pipes away from methods: what they print goes to standard error.
    source, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    with contextlib.suppress(EOFError, BrokenPipeError, pickle.UnpicklingError, psutil.Error, SystemExit):
        supervisor = Supervisor(psutil.Process(int(sys.argv[1])), [source.fileno(), answers.fileno()])
        with contextlib.closing(supervisor):
            while True:
                pickle.dump(supervisor.answer(*pickle.load(source)), answers)
                answers.flush()
    os._exit(0)  # there is nothing to save, and tearing down the libraries is slow
