"""The time on the wall clock that some experiments still need."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from mvbench.experiment.estimate.probes import Cost, Probe, array_source
from mvbench.experiment.execute.jobs import Job
from mvbench.experiment.execute.runner import Runner, Work
from mvbench.experiment.results.store import Store
from mvbench.plugins.programs.scripts import is_program

PROBING_SECONDS = 30.0
"""After the smallest subsamples, timing goes on for the square root of the estimate in seconds, up to this."""
_EXPERIMENT_SECONDS, _TASK_SECONDS, _PLUGIN_SECONDS, _RUN_SECONDS = 2.0, 0.002, 0.025, 0.0002
"""The runner's own time: to start workers and write a folder, for a task, for a plug-in's process, and for a run."""
_PROGRAM_SECONDS = 0.15
"""What Octave or R takes to start."""


@dataclass(frozen=True)
class Estimate:
    seconds: float | None
    """None if every cell with work is among the unknown."""
    workers: int
    unknown: list[str]
    """The titles of the cells whose fits it leaves out."""


def estimate(runner: Runner, works: Sequence[Work]) -> Estimate:
    """Estimate the time of some work, done in order on this machine. It writes nothing, and uses the work up.

    A built-in method on the CPU is timed on subsamples. A plug-in is never fitted, as it may write files or take
    any time, and a GPU's time cannot be told from small fits. Those two go by their stored runs, if any.
    """
    settings = _settings_by_title(works)
    rounds = runner.rehearse(works)
    groups: dict[Hashable, list[Job]] = defaultdict(list)
    for job in (job for jobs in rounds for job in jobs):
        groups[_group(job)].append(job)
    arrays_of = array_source()
    probes = {key: Probe(jobs, arrays_of) for key, jobs in groups.items() if _can_probe(jobs[0])}
    with Store(runner.root, writable=False) as store:
        costs = {key: _stored_cost(groups[key], settings, store) for key in groups if key not in probes}

    def seconds() -> float:
        return len(works) * _EXPERIMENT_SECONDS + _wall_seconds(rounds, costs, runner)

    with threadpool_limits(1):  # as in a worker
        for key, probe in probes.items():
            probe.start()
            costs[key] = probe.cost()
        while key := _worth_a_step(probes, seconds()):
            probes[key].step()
            costs[key] = probes[key].cost()
    unknown = dict.fromkeys(jobs[0].title for key, jobs in groups.items() if costs[key] is None)
    return Estimate(seconds() if any(costs.values()) else None, runner.workers, list(unknown))


def _group(job: Job) -> Hashable:
    """Jobs with the same group cost about the same. A single-view method's cost depends on the view."""
    view = job.task.params.get("view") if job.runs[0].method.signature.single_view else None
    return job.title, job.task.method, view, job.variant.kind, job.variant.level, job.variant.shape[0]


def _can_probe(job: Job) -> bool:
    return job.task.method.builtin and job.task.device == "cpu"


def _settings_by_title(works: Iterable[Work]) -> dict[str, set[str]]:
    """Return the settings of each cell's runs that are known so far."""
    settings = defaultdict(set)
    for work in works:
        for run in [*work.stored, *(job.runs[0] for job in work.jobs)]:
            settings[run.title].add(run.setting.key)
    return settings


def _stored_cost(jobs: Sequence[Job], settings: dict[str, set[str]], store: Store) -> Cost | None:
    seconds = store.mean_seconds(settings[jobs[0].title] | {job.runs[0].setting.key for job in jobs})
    return None if seconds is None else Cost(seconds, seconds)


def _worth_a_step(probes: dict[Hashable, Probe], estimated: float) -> Hashable | None:
    """Return the probe with the most doubt for each second of its next step, among those that can be afforded."""
    left = min(math.sqrt(estimated), PROBING_SECONDS) - sum(probe.spent for probe in probes.values())
    steps = {key: probe.next_step() for key, probe in probes.items()}
    worth = {key: doubt / seconds for key, (seconds, doubt) in steps.items() if seconds < left}
    return max(worth, key=worth.__getitem__, default=None)


def _wall_seconds(
    rounds: Iterable[Sequence[Job]], costs: dict[Hashable, Cost | None], runner: Runner
) -> float:
    """Add up the rounds. The workers share each one's jobs, but it lasts at least as long as its longest."""
    total, cached = 0.0, set()
    for jobs in rounds:
        shared = longest = 0.0
        for job in jobs:
            task, group = job.task, _group(job)
            cost = costs[group] or Cost(0, 0)
            is_warm = (group, job.variant.key) in cached and not task.timed
            cached.add((group, job.variant.key))
            seconds = (cost.warm if is_warm else cost.cold) + len(task.seeds) * cost.assignment
            seconds = min(seconds, task.timeout or seconds)
            seconds += _TASK_SECONDS if task.method.builtin else _PLUGIN_SECONDS
            seconds += _PROGRAM_SECONDS * is_program(task.method.module)
            shared += seconds / runner.at_once(job) + len(task.seeds) * _RUN_SECONDS
            longest = max(longest, seconds)
        total += max(shared, longest)
    return total
