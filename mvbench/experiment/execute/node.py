"""What runs on a Dask worker. Each of its threads drives a worker of ours, as a local lane does."""

import functools
import threading
import time

from distributed import get_worker

from mvbench.experiment.execute.messages import Answer, Bundle, Data, Request
from mvbench.experiment.execute.worker import Worker
from mvbench.experiment.usage.installed import PACKAGE, digest, text_digest

_IDLE_SECONDS = 60
"""A client that was killed cannot say that it is done, so a worker that gets no work ends by itself."""
_POLL_SECONDS = 0.2
_SEATS: dict[tuple[str, int], "_Seat"] = {}
_LOCK = threading.Lock()


@functools.cache
def source_digest() -> str:
    """Return a hash of all of mvbench's code."""
    files = sorted(PACKAGE.rglob("*.py"), key=lambda file: file.as_posix())
    return digest(" ".join(text_digest(f.read_bytes()) for f in files if "_bundled" not in f.parts).encode())


class _Seat:
    """The worker of one client and thread, which is ended once Dask no longer wants its work."""

    def __init__(self, key: tuple[str, int]) -> None:
        self.key, self.worker, self.dask = key, Worker(), get_worker()
        self.task: object = None
        self.used_at = time.monotonic()
        threading.Thread(target=self._guard, daemon=True).start()

    def _guard(self) -> None:
        while True:
            time.sleep(_POLL_SECONDS)
            with _LOCK:
                if _SEATS.get(self.key) is not self:
                    return
                task = self.dask.state.tasks.get(self.task)
                is_idle = self.task is None and time.monotonic() - self.used_at > _IDLE_SECONDS
                if is_idle or (task and task.state == "cancelled"):
                    del _SEATS[self.key]
                    break
        self.worker.close()


def call(client: str, source: str, request: Request, key: str, payload: bytes, bundle: Bundle) -> Answer:
    """Carry out a request for a client whose mvbench has the hash ``source``."""
    if source != source_digest():
        error = "this Dask worker has another mvbench; install the same one on every node, and restart its workers"
        return Answer(status="failed", error=error)
    place = client, threading.get_ident()
    with _LOCK:
        seat = _SEATS[place] = _SEATS.get(place) or _Seat(place)
        seat.task = seat.dask.get_current_task()
    try:
        return seat.worker.call(request, Data(key, lambda: payload) if key else None, bundle)
    finally:
        seat.used_at, seat.task = time.monotonic(), None


def stop(client: str) -> None:
    with _LOCK:
        seats = [_SEATS.pop(place) for place in list(_SEATS) if place[0] == client]
    for seat in seats:
        seat.worker.close()
