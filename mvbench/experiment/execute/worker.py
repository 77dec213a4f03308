"""A command's handle on one worker. A crash, a kill or a timeout fails the request in hand alone."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Mapping

from mvbench.experiment.execute import family
from mvbench.experiment.execute.messages import Answer, Bundle, Data, Request

ONE_THREAD = dict.fromkeys(
    [
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
        "NUMBA_NUM_THREADS",
    ],
    "1",
)
"""The environment of an experiment's workers, so that results do not depend on how many there are."""
_STOP_SECONDS = 2


class Worker:
    """Carries out requests one at a time, in a process that starts on demand and again after it dies."""

    def __init__(self, environment: Mapping[str, str] = ONE_THREAD) -> None:
        self._environment = dict(environment)
        self._process: subprocess.Popen | None = None
        self._data_key = self._bundle_key = ""
        self._closed = False
        self._lock = threading.Lock()

    def call(self, request: Request, data: Data | None = None, bundle: Bundle | None = None) -> Answer:
        """Return the answer to a request."""
        process = self.start()
        assert process.stdin and process.stdout
        payload = data.payload() if data and data.key != self._data_key else None
        new_bundle = bundle if bundle and bundle.key != self._bundle_key else None
        try:
            pickle.dump((request, payload, new_bundle), process.stdin)
            process.stdin.flush()
            del payload
            answer: Answer = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self._stop()
            return Answer(status="failed", error=f"the worker ended with status {process.returncode}")
        self._data_key = data.key if data else self._data_key
        self._bundle_key = bundle.key if bundle else self._bundle_key
        if answer.status == "ok":
            answer.value = pickle.loads(answer.value)
        return answer

    def start(self) -> subprocess.Popen:
        """Start the process, unless it is running. It takes a second to be ready, and this does not wait."""
        if self._process and self._process.poll() is not None:
            self._stop()
        with self._lock:
            if self._closed:
                raise InterruptedError("the worker was closed")
            if not self._process:
                paths = os.pathsep.join(filter(None, sys.path))
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "mvbench.experiment.execute.main", str(os.getpid())],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    # With a fixed hash seed, sets have the same order in every worker.
                    env={**os.environ, "PYTHONPATH": paths, "PYTHONHASHSEED": "0", **self._environment},
                    start_new_session=True,  # Ctrl-C reaches the command alone
                )
            return self._process

    def close(self) -> None:
        """Stop the process, with all that it started, now and for good. Any thread may call it."""
        self._closed = True
        self._stop()

    def _stop(self) -> None:
        with self._lock:
            process, self._process, self._data_key, self._bundle_key = self._process, None, "", ""
            if not process:
                return
            if os.name != "posix":  # there is no signal that lets it tidy up
                family.kill(family.descendants(process.pid))
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_STOP_SECONDS)
            if process.returncode != 0:
                family.end_session(process.pid)
            with contextlib.suppress(OSError), process:  # closes the pipes
                process.kill()
