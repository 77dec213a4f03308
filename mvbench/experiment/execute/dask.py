"""Running jobs on a Dask cluster."""

import pickle
import queue
import time
import uuid
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from distributed import Client

from mvbench.errors import InputError
from mvbench.experiment.execute import node
from mvbench.experiment.execute.bundling import Bundler
from mvbench.experiment.execute.jobs import TICK_SECONDS, Job, Progress
from mvbench.experiment.execute.messages import Answer, Bundle, Request
from mvbench.experiment.execute.sharing import packed

_IN_FLIGHT = 4096
_CHECK_SECONDS = 2
_REMINDER_SECONDS = 600


class DaskExecutor:
    """Sends tasks, data and plug-ins to a scheduler. Its workers need mvbench installed, and no shared disk."""

    def __init__(self, address: str, bundler: Bundler, notify: Callable[[str], None]) -> None:
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        self._address, self._bundler, self._notify = address, bundler, notify
        self._name = uuid.uuid4().hex
        self._sent: tuple[Bundle | None, Any] = None, None
        self._checked_at, self._reminded_at = time.monotonic(), -float("inf")

    def run(self, jobs: Sequence[Job]) -> Iterator[Progress]:
        waiting, unfinished = deque(jobs), Counter(job.variant.key for job in jobs)
        data: dict[str, Any] = {}
        running: dict[Any, tuple[Job, Bundle]] = {}
        done: queue.SimpleQueue = queue.SimpleQueue()
        while waiting or running:
            while waiting and len(running) < _IN_FLIGHT and done.empty():
                job = waiting.popleft()
                if (key := job.variant.key) not in data:
                    data[key] = self._send(packed(job.variant.views(), job.variant.present))
                future = self._submit(job.task.request(remote=True), key, data[key])
                running[future] = job, self._bundler.bundle
                future.add_done_callback(done.put)
            finished = []
            try:
                future = done.get(timeout=TICK_SECONDS)
            except queue.Empty:
                self._check_cluster()
            else:
                (job, sent), answer = running.pop(future), self._answer(future)
                if not self._bundler.complete(answer, job.task.method, sent):
                    waiting.appendleft(job)
                    continue
                self._bundler.pin(answer.used, job.task.method)
                finished.append((job, job.task.records(answer)))
                unfinished[job.variant.key] -= 1
                if not unfinished[job.variant.key]:
                    del data[job.variant.key]
            yield Progress(finished, [next(iter(running.values()))[0]] if running else [])

    def ask(self, request: Request) -> Answer:
        future = self._submit(request, "", b"")
        while not future.done():
            time.sleep(TICK_SECONDS)
            self._check_cluster()
        return self._answer(future)

    def _submit(self, request: Request, key: str, payload: Any) -> Any:
        if self._sent[0] is not (bundle := self._bundler.bundle):
            self._sent = bundle, self._send(bundle)
        arguments = self._name, node.source_digest(), request, key, payload, self._sent[1]
        return self._client.submit(node.call, *arguments, pure=False)

    def _send(self, value: Any) -> Any:
        # As a task, not by `scatter`: the scheduler can then make it again when the worker that held it dies.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(pickle.loads, pickle.dumps(value), pure=False)

    def _answer(self, future: Any) -> Answer:
        try:
            return future.result()
        except Exception as error:
            self._workers()
            return Answer(
                status="failed", error=f"Dask could not run the task: {type(error).__name__}: {error}"
            )

    def _workers(self) -> int:
        """Return the number of the cluster's workers, or raise if its scheduler is gone."""
        with suppress(Exception):
            if self._client.status == "running":
                return len(self._client.nthreads())
        raise InputError(
            f"the Dask scheduler at {self._address} is gone. Finished runs are stored; start it again, and run "
            "the same command"
        )

    def _check_cluster(self) -> None:
        if (now := time.monotonic()) - self._checked_at < _CHECK_SECONDS:
            return
        self._checked_at = now
        if self._workers():
            self._reminded_at = -float("inf")
        elif now - self._reminded_at > _REMINDER_SECONDS:
            self._reminded_at = now
            self._notify(
                f"waiting: {self._address} has no workers, as after a batch job's time limit. Start some, or "
                "press Ctrl-C; finished runs are stored"
            )

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone
            if self._client.status == "running":
                self._client.cancel(list(self._client.futures))
                self._client.run(node.stop, self._name, callback_timeout=1)
        with suppress(Exception):
            self._client.close(timeout=1)
