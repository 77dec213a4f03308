"""Carrying out a plan: skip what is stored, check the rest, run it, and store each run as it ends."""

import functools
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from joblib import cpu_count
from tqdm import tqdm

from mvbench.errors import InputError
from mvbench.experiment.execute import memory, queries
from mvbench.experiment.execute.bundling import Bundler
from mvbench.experiment.execute.in_process import InProcessExecutor
from mvbench.experiment.execute.jobs import Executor, Job
from mvbench.experiment.execute.local import LocalExecutor
from mvbench.experiment.execute.reuse import Reuse, edited_meanwhile, is_reusable, lacks_picture
from mvbench.experiment.execute.tasks import Task
from mvbench.experiment.execute.worker import Worker
from mvbench.experiment.plan.methods import Resolver, those_that_fit
from mvbench.experiment.plan.plan import Plan, located
from mvbench.experiment.plan.runs import Run, fingerprint
from mvbench.experiment.results.records import Record
from mvbench.experiment.results.results import Results, references
from mvbench.experiment.results.store import Store, StoredRun
from mvbench.experiment.usage.state import Current
from mvbench.machine import available_memory
from mvbench.numerics.device import check_device

_MAX_WORKERS = 1024
_COMMIT_SECONDS = 0.1
"""Runs that end closer together than this share one commit."""


@dataclass
class Work:
    """How far a plan has come."""

    plan: Plan
    ignores_store: bool = False
    """Its stored runs are about to be retired."""
    records: dict[str, Record] = field(default_factory=dict)
    """The runs that have ended, by their keys."""
    stored: list[Run] = field(default_factory=list)
    """Those of them that were found in the store."""
    jobs: list[Job] = field(default_factory=list)
    """What to do next."""
    changes: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    """By a cell's title: why its stored runs no longer hold."""
    refused: dict[str, Record] = field(default_factory=dict)
    """By a cell's title: a run that was not even tried, for lack of memory or of a package."""

    def answer(self, run: Run) -> Record | None:
        record = self.records.get(run.key)
        return None if record is None or lacks_picture(record, run) else record


class Runner:
    """Runs plans against one store. Its workers serve every plan."""

    def __init__(
        self,
        root: Path,
        notify: Callable[[str], None],
        *,
        jobs: int | None = None,
        scheduler: str | None = None,
        in_process: bool = False,
        first_worker: Worker | None = None,
    ) -> None:
        if jobs is not None and jobs < 1:
            raise InputError(f"--jobs must be at least 1, not {jobs}")
        if in_process and scheduler:
            raise InputError("--in-process and --scheduler exclude each other")
        self.root, self.notify, self.scheduler, self.in_process = root, notify, scheduler, in_process
        self.current = Current((lambda keys: self._ask(queries.states, keys)) if scheduler else None)
        self._bundler, self._reuse = Bundler(self.current), Reuse(self.current, self._free_bytes)
        self._cores = cpu_count()
        size = min(jobs or self._cores, _MAX_WORKERS)
        self.workers = 1 if in_process else size
        self._local: Executor = (
            InProcessExecutor() if in_process else LocalExecutor(size, self._bundler, first_worker)
        )
        self._remote: Executor | None = None
        self._memory = available_memory()
        self.resolve = Resolver(self._local.ask)

    def close(self) -> None:
        """Stop every worker at once."""
        self._local.close()
        if self._remote:
            self._remote.close()

    def retire(self, plans: Iterable[Plan]) -> None:
        """Retire every stored run that these plans could reuse, so that no later command mixes old with new."""
        settings = {setting.key for plan in plans for setting in plan.settings()}
        with Store(self.root) as store:
            store.retire(settings)

    def prepare(self, plan: Plan, *, ignore_store: bool = False) -> Work:
        """Return the first jobs of a plan, checked. Nothing is computed or written."""
        if not self.scheduler:
            check_device(plan.config.device)
        work = Work(plan, ignore_store)
        with Store(self.root, writable=False) as store:
            self._find_jobs(work, None if ignore_store else store)
        return work

    def finish(self, work: Work) -> Results:
        """Do all the work, searches first."""
        plan = work.plan
        with Store(self.root) as store:
            while work.jobs:
                for title, changes in work.changes.items():
                    self.notify(f"{title} runs again; {changed(changes)}")
                work.changes.clear()
                self.notify(
                    f"{plan.config.name}: {len(work.jobs):,} tasks to do, {len(work.stored):,} runs stored"
                )
                # Timed fits have this machine to themselves, after the rest.
                self._execute([job for job in work.jobs if not job.task.timed], self._executor(), work, store)
                self._execute([job for job in work.jobs if job.task.timed], self._local, work, store)
                self._find_jobs(work, store)
            results = plan.results()
            # No worker made these: labels from files, and runs that were not even tried.
            store.save([StoredRun(record) for record in results.records.values() if not record.used])
        for cell, method in plan.cells_of_plugins():
            records = (results.records[run.key] for run in references(cell))
            if edited := edited_meanwhile(records, method, self.current):
                cell.failure = f"{', '.join(edited)} changed while its runs went on; run the command again"
                cell.lock = ""
        return results

    def rehearse(self, works: Iterable[Work]) -> list[list[Job]]:
        """Return the jobs that finishing these in turn would take, in rounds that each wait for the one before.

        Nothing is computed: a blank record stands for each run, so every search is won by its first point or by
        a stored one. The plans cannot be finished afterwards.
        """
        rounds, done = [], set[str]()
        with Store(self.root, writable=False) as store:
            for work in works:
                while work.jobs:
                    rounds.append([job for job in work.jobs if any(run.key not in done for run in job.runs)])
                    for job in work.jobs:
                        keys = [run.key for run in job.runs]
                        work.records |= dict.fromkeys(keys, _blank(job.variant.data.n_samples))
                        done.update(keys)
                    self._find_jobs(work, None if work.ignores_store else store)
        return rounds

    def at_once(self, job: Job) -> float:
        """Return how many jobs like this one this machine does at full speed at the same time."""
        if job.task.timed or job.task.device != "cpu":
            return 1
        return max(min(self.workers, self._cores, self._memory // job.memory), 1)

    def _executor(self) -> Executor:
        if self.scheduler and not self._remote:
            try:
                from mvbench.experiment.execute.dask import DaskExecutor
            except ImportError:
                raise InputError(
                    "--scheduler needs Dask; install mvbench with its extra, mvbench[cluster]"
                ) from None
            self.notify(f"connecting to {self.scheduler}")
            self._remote = DaskExecutor(self.scheduler, self._bundler, self.notify)
        return self._remote or self._local

    def _ask(self, query: Callable[..., Any], *args: Any) -> Any:
        """Put a question to the machine on which the jobs run."""
        answer = self._executor().ask(queries.request(query, *args))
        if answer.status != "ok":
            raise InputError(answer.error.splitlines()[-1])
        return answer.value

    def _free_bytes(self, device: str) -> float | None:
        is_here = not self.scheduler and not memory.is_gpu(device)
        return self._memory if is_here else self._ask(queries.free_bytes, device)

    def _find_jobs(self, work: Work, store: Store | None) -> None:
        work.jobs, sought = [], set()
        while missing := [run for run in work.plan.advance(work.answer) if run not in sought]:
            sought.update(missing)
            stored = store.answers(run.key for run in missing) if store and not self.in_process else {}
            timeout, unstored = work.plan.config.timeout, []
            for run in missing:
                record, changes = self._reuse.pick(run, stored.get(run.key, []), timeout)
                if record:
                    work.records[run.key] = record
                    work.stored.append(run)
                    continue
                unstored.append(run)
                if changes:
                    work.changes[run.title] |= dict.fromkeys(changes)
            queued = {run.key for job in work.jobs for run in job.runs}
            self._add_jobs([run for run in unstored if not work.answer(run) and run.key not in queued], work)
        place = {key: index for index, key in enumerate(dict.fromkeys(job.variant.key for job in work.jobs))}
        # By data, then the heaviest first.
        work.jobs.sort(key=lambda job: (place[job.variant.key], -job.memory))

    def _add_jobs(self, runs: Iterable[Run], work: Work) -> None:
        """Add one job for each solve, unless it is plain that it cannot run here."""
        solves: dict[str, dict[int, Run]] = defaultdict(dict)
        for run in runs:
            if run.picture or run.embedding or run.seed not in solves[run.solve]:
                solves[run.solve][run.seed] = run
        for by_seed in solves.values():
            job, refusal = self._job([by_seed[seed] for seed in sorted(by_seed)], work.plan.config.timeout)
            if refusal:
                work.records |= dict.fromkeys((run.key for run in job.runs), refusal)
                work.refused[job.title] = refusal
            else:
                work.jobs.append(job)

    def _job(self, runs: list[Run], timeout: float | None) -> tuple[Job, Record | None]:
        run = runs[0]
        variant, method, params = run.variant, run.method, run.setting.params
        n, dims = variant.shape
        order = (
            np.argsort(np.asarray(variant.data.labels)[variant.rows], kind="stable") if run.picture else None
        )
        seeds = tuple(run.seed for run in runs)
        task = Task(method.ref, params, seeds, timeout, bool(run.timed_on), order, run.embedding)
        is_local = task.timed or not self.scheduler
        with located(run.title):
            needed = method.memory_bytes(params, n, dims)
            if is_local:
                check_device(params.get("device", "cpu") if method.ref.builtin else task.device)
        if memory.is_gpu(task.device):
            needed = 0  # its worker compares that with the card's memory
        needed += memory.copies_bytes(variant.data.views, method.info, params["scaling"], variant.absent)
        free = max(self._memory - memory.held_bytes(variant.data.views), 0)
        refusal = None
        if is_local and method.signature.missing:
            refusal = Record(status="not run", error=method.signature.missing)
        elif is_local and (lack := memory.shortage(needed, free, n)):
            refusal = Record(
                status="out of memory", error=f"{lack}; {those_that_fit(variant.data.views, free)}"
            )
        if refusal:
            refusal.id = fingerprint(refusal.error)
        return Job(task, runs, needed + memory.worker_bytes(n)), refusal

    def _execute(self, jobs: list[Job], executor: Executor, work: Work, store: Store) -> None:
        if not jobs:
            return
        unsaved: list[StoredRun] = []
        saved_at, last_used = 0.0, dict[str, str]()
        hidden = False if "ipykernel" in sys.modules else None  # a notebook is no terminal, but shows a bar
        with tqdm(
            total=len(jobs), unit="task", disable=hidden, leave=False, miniters=0, smoothing=0.05
        ) as bar:
            try:
                for finished, running in executor.run(jobs):
                    for job, records in finished:
                        for run, record in zip(job.runs, records):
                            if record.labels is not None:
                                record.labels = job.variant.in_file_order(record.labels)
                            if record.embedding is not None:
                                record.embedding_rows = job.variant.rows[: len(record.embedding)]
                            last_used = record.used = last_used if record.used == last_used else record.used
                            work.records[run.key] = record
                            keys = (run.key, run.setting.key) if is_reusable(record) else (None, None)
                            unsaved.append(StoredRun(record, *keys))
                    if unsaved and time.monotonic() - saved_at > _COMMIT_SECONDS:
                        store.save(unsaved)
                        unsaved, saved_at = [], time.monotonic()
                    bar.set_postfix_str("; ".join(dict.fromkeys(job.title for job in running)), refresh=False)
                    bar.update(len(finished))
            finally:
                store.save(unsaved)


@functools.lru_cache(1)
def _blank(n_samples: int) -> Record:
    return Record(
        labels=np.zeros(n_samples, dtype=int), affinity=np.zeros((0, 0)), embedding=np.zeros((0, 0))
    )


def changed(things: Iterable[str]) -> str:
    """Say what has changed, naming at most a few things."""
    names = list(things)
    return f"changed: {', '.join(names[:4])}" + (f" and {len(names) - 4} more" if len(names) > 4 else "")
