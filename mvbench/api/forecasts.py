"""What is said of work before it starts: its tasks, and how long they will take."""

from collections import Counter
from collections.abc import Sequence

from mvbench.experiment.estimate.duration import estimate
from mvbench.experiment.execute.runner import Runner, Work, changed
from mvbench.report.wording import listed
from mvbench.text import aligned, counted, plain

_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60}
_NAMED_CELLS = 6


def describe_work(work: Work) -> str:
    """Return for each cell the tasks that are stored and those to do, and why."""
    to_do = Counter(job.title for job in work.jobs)
    waiting = {job.runs[0].solve for job in work.jobs}
    stored = Counter({run.solve: run.title for run in work.stored if run.solve not in waiting}.values())
    undecided, titles = {cell.title for cell in work.plan.undecided}, work.plan.titles
    rows: list[tuple] = [("", "stored", "to do", "")]
    for title in titles:
        remarks = [f"then the winner's {work.plan.config.runs} runs"] * (title in undecided)
        if changes := work.changes.get(title):
            remarks.append(changed(changes))
        if refusal := work.refused.get(title):
            remarks.append(f"{refusal.status}: {refusal.error}")
        rows.append((title, f"{stored[title]:6,}", f"{to_do[title]:5,}", "; ".join(remarks)))
    return "\n".join([*aligned(rows), f"{stored.total():,} tasks stored, {to_do.total():,} to do"])


def describe_time(runner: Runner, works: Sequence[Work]) -> str:
    """Return how long some work will take, and which cells that leaves out. The work cannot be run afterwards."""
    found = estimate(runner, works)
    lines = []
    if found.seconds is not None:
        where = " on this machine; the cluster's time will differ" if runner.scheduler else ""
        lines.append(
            f"estimated time: about {duration(found.seconds)} with {counted(found.workers, 'worker')}{where}"
        )
    if found.unknown:
        names, others = found.unknown[:_NAMED_CELLS], len(found.unknown) - _NAMED_CELLS
        names += [counted(others, "other cell")] * (others > 0)
        lines.append(plain(f"not estimated, as there is no timed run to go by: {listed(names)}"))
    return "\n".join(lines)


def duration(seconds: float) -> str:
    """Return a time in the largest unit of which it has two.

    >>> [duration(seconds) for seconds in (0.2, 100, 150.1, 19_000)]
    ['1 second', '100 seconds', '3 minutes', '5 hours']
    """
    unit = next((unit for unit, size in _UNITS.items() if seconds >= 2 * size), "second")
    return counted(max(round(seconds / _UNITS.get(unit, 1)), 1), unit)
