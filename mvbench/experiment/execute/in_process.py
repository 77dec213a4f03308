"""Running jobs in the caller's own process, for a debugger. Nothing is isolated, timed out or recorded."""

import contextlib
import sys
from collections.abc import Iterator, Sequence

from threadpoolctl import threadpool_limits

from mvbench.experiment.execute.jobs import Job, Progress
from mvbench.experiment.execute.messages import Answer, Fit, Request
from mvbench.experiment.execute.tasks import execute
from mvbench.experiment.usage.watcher import is_within
from mvbench.numerics.views import Views
from mvbench.plugins import loading
from mvbench.plugins.reference import MethodRef


class InProcessExecutor:
    """Does one job after another. Whatever a method raises reaches the caller."""

    def run(self, jobs: Sequence[Job]) -> Iterator[Progress]:
        key, views = "", None
        with threadpool_limits(1):  # as in a worker, so that the scores are the same
            for job in jobs:
                yield Progress([], [job])
                if views is None or job.variant.key != key:
                    key = job.variant.key
                    views = Views.of(list(job.variant.views()), job.variant.present, keep_single=True)
                method = job.task.method
                seed = (lambda _: None) if method.builtin else loading.seed_globally
                with _entered(method):
                    records = execute(method, Fit(views, seed, lambda: None), job.task)
                yield Progress([(job, records)], [])

    def ask(self, request: Request) -> Answer:
        with _entered(request.method):
            return Answer(request.function(request.method, *request.args))

    def close(self) -> None:
        pass


@contextlib.contextmanager
def _entered(method: MethodRef) -> Iterator[None]:
    """Set this process up for a plug-in, and afterwards forget its modules, so that the next fit imports them anew."""
    if method.builtin:
        yield
        return
    path, argv, modules = sys.path[:], sys.argv, set(sys.modules)
    with contextlib.chdir(method.cwd):
        loading.enter(method)
        try:
            yield
        finally:
            folders = [method.folder, *(entry for entry in sys.path if entry not in path)]
            libraries = [entry for entry in path if not is_within(method.folder, [entry])]
            for name in sys.modules.keys() - modules:
                file = getattr(sys.modules[name], "__file__", None) or ""
                if is_within(file, folders) and not is_within(file, libraries):
                    del sys.modules[name]
            sys.path[:], sys.argv = path, argv
