"""Running jobs on this machine's cores and GPUs."""

import os
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import groupby

from mvbench.experiment.execute import memory
from mvbench.experiment.execute.bundling import Bundler
from mvbench.experiment.execute.jobs import TICK_SECONDS, Job, Progress
from mvbench.experiment.execute.messages import Answer, Bundle, Data, Request
from mvbench.experiment.execute.sharing import SHARED_FROM, SharedCopies, packed
from mvbench.experiment.execute.worker import ONE_THREAD, Worker
from mvbench.experiment.results.records import Record
from mvbench.machine import available_memory
from mvbench.numerics.device import gpu_count


class _Lane:
    """A worker process, the thread that waits for it, and the jobs that it will do next."""

    job: Job
    had_company = False
    """Another job ran beside this one."""
    data_key = ""
    """The data that its worker holds."""

    def __init__(self, environment: dict[str, str]) -> None:
        self.worker, self.thread = Worker(ONE_THREAD | environment), ThreadPoolExecutor(1)
        self.waiting: deque[Job] = deque()

    def claim(self, unclaimed: deque[deque[Job]], lanes: list["_Lane"]) -> bool:
        """Find work if there is any: a cell's jobs, or else the later half of the longest queue.

        Neighbouring jobs share most of what a worker caches, so they stay together.
        """
        if not self.waiting and unclaimed:
            self.waiting = unclaimed.popleft()
        elif not self.waiting:
            longest = max((lane.waiting for lane in lanes), key=len)
            self.waiting.extendleft([longest.pop() for _ in range((len(longest) + 1) // 2)])
        return bool(self.waiting)

    def start(self, data: Data, bundle: Bundle) -> Future:
        self.job = job = self.waiting.popleft()
        self.had_company, self.data_key = False, data.key
        return self.thread.submit(self.worker.call, job.task.request(), data, bundle)


class LocalExecutor:
    """Up to ``size`` workers for the CPU and one for each GPU, as far as memory allows."""

    def __init__(self, size: int, bundler: Bundler, first: Worker | None = None) -> None:
        self._size, self._bundler, self._memory = size, bundler, available_memory()
        self._lanes: dict[str, list[_Lane]] = {}
        self._shared = SharedCopies()
        if first:
            self._lanes_for("cpu")[0].worker = first

    def _lanes_for(self, device: str) -> list[_Lane]:
        if device not in self._lanes:
            environments: list[dict[str, str]] = [{}] * (self._size if device == "cpu" else 1)
            if device == "cuda":
                visible = os.environ.get("CUDA_VISIBLE_DEVICES")
                names = visible.split(",") if visible else map(str, range(gpu_count()))
                environments = [{"CUDA_VISIBLE_DEVICES": name} for name in names]
            self._lanes[device] = [_Lane(environment) for environment in environments]
        return self._lanes[device]

    def run(self, jobs: Sequence[Job]) -> Iterator[Progress]:
        stretches: dict[str, deque[deque[Job]]] = defaultdict(deque)
        for (device, *_), group in groupby(jobs, lambda job: (job.task.device, job.variant.key, job.title)):
            stretches[device].append(deque(group))
        running: dict[Future, _Lane] = {}
        finished: list[tuple[Job, list[Record]]] = []
        while True:
            for device, unclaimed in stretches.items():
                for lane in (lanes := self._lanes_for(device)):
                    if (
                        lane not in running.values()
                        and lane.claim(unclaimed, lanes)
                        and self._has_room(lane.waiting[0], [other.job for other in running.values()])
                    ):
                        running[lane.start(self._data_for(lane), self._bundler.bundle)] = lane
            for lane in running.values():
                lane.had_company |= len(running) > 1
            yield Progress(finished, [lane.job for lane in running.values()])
            if not running:
                return
            done, _ = wait(running, TICK_SECONDS, FIRST_COMPLETED)
            finished = [pair for future in done for pair in self._ended(running.pop(future), future.result())]

    def _data_for(self, lane: _Lane) -> Data:
        """Return the data of a lane's next job. A shared copy lasts while some worker holds it."""
        variant = lane.waiting[0].variant
        others = (other for lanes in self._lanes.values() for other in lanes if other is not lane)
        self._shared.keep_only({variant.key, *(other.data_key for other in others)})
        if memory.views_bytes(variant.data.views) < SHARED_FROM:
            return Data(variant.key, lambda: packed(variant.views(), variant.present))
        if variant.key not in self._shared:
            self._shared.add(variant.key, variant.views(), variant.present)
        return Data(variant.key, lambda: self._shared[variant.key])

    def _ended(self, lane: _Lane, answer: Answer) -> list[tuple[Job, list[Record]]]:
        """Return a lane's job with its records. One that lacked memory in company first gets a try alone."""
        job, records = lane.job, lane.job.task.records(answer)
        self._bundler.pin(answer.used, job.task.method)
        if records[0].status == "out of memory" and lane.had_company:
            job.memory = float("inf")
            lane.waiting.appendleft(job)
            return []
        return [(job, records)]

    def ask(self, request: Request) -> Answer:
        answer = self._lanes_for("cpu")[0].worker.call(request, bundle=self._bundler.bundle)
        self._bundler.pin(answer.used, request.method)
        return answer

    def _has_room(self, job: Job, others: list[Job]) -> bool:
        if job.task.timed or any(other.task.timed for other in others):
            return not others
        data = {each.variant.key: memory.held_bytes(each.variant.data.views) for each in (job, *others)}
        return not others or sum(each.memory for each in (job, *others)) + sum(data.values()) <= self._memory

    def close(self) -> None:
        for lanes in self._lanes.values():
            for lane in lanes:
                lane.worker.close()
                lane.thread.shutdown(wait=False)
        self._shared.close()
