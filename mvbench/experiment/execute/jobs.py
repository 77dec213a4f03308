"""What the runner hands to an executor, and what it gets back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from mvbench.experiment.execute.messages import Answer, Request
from mvbench.experiment.execute.tasks import Task
from mvbench.experiment.plan.runs import Run
from mvbench.experiment.plan.variants import DataVariant
from mvbench.experiment.results.records import Record

TICK_SECONDS = 0.1


@dataclass(eq=False)
class Job:
    """A task with what stays in the command: its runs, one for each seed, and the bytes that its worker needs."""

    task: Task
    runs: list[Run]
    memory: float

    @property
    def variant(self) -> DataVariant:
        return self.runs[0].variant

    @property
    def title(self) -> str:
        return self.runs[0].title


class Progress(NamedTuple):
    finished: list[tuple[Job, list[Record]]]
    running: list[Job]


class Executor(Protocol):
    def run(self, jobs: Sequence[Job]) -> Iterator[Progress]:
        """Do the jobs, and report whenever one ends and at least once a tick."""

    def ask(self, request: Request) -> Answer:
        """Carry out one request that needs no data, where the jobs would run."""

    def close(self) -> None:
        """Stop all work at once."""
