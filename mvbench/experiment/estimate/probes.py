"""The time of a built-in method's jobs, extrapolated from fits on subsamples of growing size."""

import functools
import math
import time
import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mvbench.arrays import Array, Matrix
from mvbench.experiment.execute.jobs import Job
from mvbench.experiment.execute.tasks import Task
from mvbench.experiment.plan.variants import DataVariant
from mvbench.numerics.views import Views
from mvbench.plugins import adapter
from mvbench.plugins.loading import load

_STEP = math.sqrt(2)
"""Each subsample has this many times the samples and features of the one before."""
_FEWEST_SAMPLES, _FEWEST_FEATURES = 48, 16
"""A smaller subsample, or a narrower view, says little about the whole."""
_ENOUGH_SAMPLES = 300
"""A fit that fails on more samples than this is not tried on larger subsamples."""
_EXPONENTS = (0.5, 3.0)
"""The bounds on p, where time grows as size ** p. No built-in method is worse than cubic."""
_MOST_STEEPENING = 0.5
"""Fixed costs make a measured p too low. It is raised by twice their share of the time, up to this."""
_QUICK_SECONDS = 0.5
"""Once a fit takes longer, a step is spent on the first job alone."""
_CLOCK_TICK = 1e-4
"""No fit counts as shorter, since a coarse clock may show no time at all."""

Arrays = tuple[list[Matrix], Array | None]
"""Views, and their mask of present samples."""


class Cost(NamedTuple):
    """CPU seconds."""

    cold: float
    """Of a solve that finds nothing in the cache."""
    warm: float
    """Of one that follows another on the same data."""
    assignment: float = 0
    """Of the labels for one seed."""


def subsample(arrays: Arrays, share: float) -> Views:
    """Return a share of the samples, which come shuffled, and the same share of each view's features.

    Both are cut because many solvers take another course where there are more features than samples.
    """
    views, present = arrays
    n, rng = round(share * views[0].shape[0]), np.random.default_rng(0)
    kept = [rng.permutation(X.shape[1])[: max(round(share * X.shape[1]), _FEWEST_FEATURES)] for X in views]
    return Views.of(
        [X[:n][:, np.sort(columns)] for X, columns in zip(views, kept)],
        None if present is None else present[:n],
        keep_single=True,
    )


def time_fit(task: Task, views: Views, whole: int) -> tuple[float, float]:
    """Return the CPU seconds of a task's solve and of one assignment of labels, on a part of so many samples."""
    seed = task.seeds[0]
    model = adapter.build(load(task.method), {**task.params, "random_state": seed}, task.method.attribute)
    model.stands_for = whole
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        start = time.process_time()
        model.solve(views if model.info.incomplete else views.filled())
        solved = time.process_time()
        model.assign_labels(seed)
    return max(solved - start, _CLOCK_TICK), time.process_time() - solved


def _exponent(shares: Sequence[float], seconds: Array) -> float:
    """Return p from the last three subsamples. The shortest of all fits stands for the fixed costs."""
    if len(shares) == 1:
        return 2
    slope = np.polyfit(np.log(shares[-3:]), np.log(seconds[-3:]), 1)[0]
    steepening = min(2 * seconds.min() / seconds[-2], _MOST_STEEPENING)
    return float(np.clip(slope + steepening, *_EXPONENTS))


def array_source() -> Callable[[DataVariant], Arrays]:
    """Return a function that gives a variant's arrays as a worker gets them, and keeps the last few."""
    return functools.lru_cache(8)(lambda variant: (list(variant.views()), variant.present))


class Probe:
    """Times jobs of one method on data of one shape. Each `step` takes a larger subsample.

    A step solves the first job with an empty cache, which shows how time grows with size. It then solves another
    job, each time a different one, which shows how the rest of a grid compares and what the cache saves.
    """

    def __init__(self, jobs: Sequence[Job], arrays_of: Callable[[DataVariant], Arrays]) -> None:
        self._jobs, self._arrays_of = jobs, arrays_of
        self._others = np.random.default_rng(0).permutation(np.arange(1, len(jobs))).tolist()
        fewest = max(_FEWEST_SAMPLES, 2 * jobs[0].task.params["n_clusters"])
        steps = max(int(math.log(jobs[0].variant.shape[0] / fewest, _STEP)), 0)
        self._shares = [_STEP**-k for k in range(steps, -1, -1)]
        """Those that are still to be timed."""
        self._timed: dict[float, tuple[float, float]] = {}
        """By share: the first job's `time_fit`."""
        self._ratios: dict[float, float] = {}
        """By share: another job's solve over the first one's."""
        self.spent = 0.0
        """The seconds of its fits since `start`."""

    def start(self) -> None:
        """Take the steps without which there is no estimate."""
        while self._shares and len(self._timed) < 2:
            self.step()
        self.spent = 0

    def step(self) -> None:
        share, first = self._shares.pop(0), self._jobs[0]
        arrays = self._arrays_of(first.variant)
        try:
            if not self._timed:  # a first fit also pays for imports
                self._time(first, subsample(arrays, share))
            views = subsample(arrays, share)
            cold, assignment = self._time(first, views)
            if self._others and cold < _QUICK_SECONDS:
                self._others.append(self._others.pop(0))
                self._ratios[share] = self._time(self._jobs[self._others[-1]], views)[0] / cold
        except Exception:
            # A subsample may be too small for the parameters. If the whole fails too, the run will report why.
            if self._timed or share * first.variant.shape[0] > _ENOUGH_SAMPLES:
                self._shares.clear()
            return
        self._timed[share] = cold, assignment

    def _time(self, job: Job, views: Views) -> tuple[float, float]:
        seconds = time_fit(job.task, views, job.variant.shape[0])
        self.spent += sum(seconds)
        return seconds

    def cost(self, share: float = 1) -> Cost | None:
        """Return the cost on a share of the data, or None if no fit has succeeded."""
        if not self._timed:
            return None
        shares = list(self._timed)
        cold, assignment = np.array(list(self._timed.values())).T
        factor = share / shares[-1]
        solve = cold[-1] * factor ** _exponent(shares, cold)
        ratio = np.average(list(self._ratios.values()), weights=list(self._ratios)) if self._ratios else 1
        return Cost(float(solve), float(solve * ratio), float(assignment[-1] * factor))

    def next_step(self) -> tuple[float, float]:
        """Return the seconds that the next step will take, and how much of the estimate is in doubt without it.

        The doubt is the time of all the jobs, times how far that is extrapolated.
        """
        if not self._shares or not (step := self.cost(self._shares[0])) or not (whole := self.cost()):
            return math.inf, 0
        total = whole.cold + whole.warm * len(self._others)
        return step.cold + step.assignment, total * (1 / max(self._timed) - 1)
