"""Every table, figure and claim of the three papers."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from mvbench import papers
from mvbench.api.experiments import Experiment, Session
from mvbench.api.folders import index, writing
from mvbench.api.forecasts import describe_time
from mvbench.api.publishing import FAILED, PARTIAL, Outcome
from mvbench.errors import look_up
from mvbench.experiment.config.load import bundled_configs
from mvbench.papers import claims, committed, published

DIFFERS = 1


def run_all(
    session: Session, names: Sequence[str] = (), *, tolerance: float | None = None, record: Path | None = None
) -> tuple[dict[str, Outcome], int]:
    """Run bundled configs, by default all the papers', and return their outcomes and the exit status.

    Datasets that need a search, for lack of committed winners, come in a second pass. The first leaves a whole set
    of results without them.
    """
    show, notify, root = session.console.show, session.console.notify, session.root
    names = [look_up("config", name, bundled_configs()) for name in names]
    writing.check(root, [index.NAME, *([] if names else index.DOCUMENT_FILES)])
    experiments = {name: session.plan(bundled_configs()[name]) for name in names or papers.CONFIGS}
    infos = [dataset.info for experiment in experiments.values() for dataset in experiment.plan.datasets]
    missing = list(dict.fromkeys(info.name for info in infos if info.unavailable))
    if missing:
        notify(f"unavailable: {', '.join(missing)}; everything else will run")
    expected = {name: committed.means(name) for name in experiments}  # first, as runs may write over them
    postponed = _postponed(session, experiments, expected)
    waiting = ", ".join(sorted(set().union(*postponed.values())))
    outcomes: dict[str, Outcome] = {}
    distances: dict[str, float] = {}

    def run_pass(some: Mapping[str, Experiment]) -> None:
        for number, (name, experiment) in enumerate(some.items(), 1):
            notify(f"\n[{number}/{len(some)}] {name}")
            outcomes[name] = outcome = session.run(experiment)
            if len(gaps := committed.differences(expected[name], outcome.results)):
                distances[name] = gaps.max()
                where = f" ({', '.join(gaps.idxmax())})" if gaps.max() else ""
                show(f"{name}: at most {gaps.max():.4f} from the {len(gaps)} committed means{where}\n")
            if record and not (outcome.is_partial or outcome.postponed) and outcome.status != FAILED:
                committed.record(name, outcome.results, record)
        if not names:
            _write_documents(root, outcomes, notify)
        index.write(root, notify)
        notify(f"wrote {root / index.NAME}")
        if distances:
            largest = max(distances.values())
            show(f"Largest distance from a committed mean, over {len(distances)} tables: {largest:.4f}")

    if postponed:
        notify(f"left for last, to be searched for lack of committed winners: {waiting}")
    later = {name: experiments[name] for name in postponed}
    run_pass(experiments | {n: replace(e, plan=e.plan.anew(postponed[n])) for n, e in later.items()})
    if later:
        notify(f"\nAll is done but {waiting}, for {', '.join(later)}. Timing the methods on subsamples.")
        notify(describe_time(session.runner, [session.preview(experiment) for experiment in later.values()]))
        notify("Starting now. Ctrl-C keeps all that is finished.")
        run_pass(later)

    if missing:
        notify(f"not run, because their data is unavailable: {', '.join(missing)}")
    if tolerance is not None and max(distances.values(), default=float("inf")) > tolerance:
        notify(f"the scores are not within {tolerance:g} of committed ones")
        return outcomes, DIFFERS
    return outcomes, max(outcome.status for outcome in outcomes.values())


def _postponed(
    session: Session, experiments: Mapping[str, Experiment], expected: Mapping[str, pd.DataFrame]
) -> dict[str, set[str]]:
    """Return, by experiment, the datasets that wait for the second pass.

    A dataset with a search still to do waits wherever it has work, searched or not. A search that a config makes
    every time, as for a figure or under ``--retune``, does not count if its scores are committed.
    """
    preview = functools.cache(lambda name: session.preview(experiments[name]))
    to_search: set[str] = set()
    for name, experiment in experiments.items():
        if unsettled := experiment.plan.datasets_without_winners - set(expected[name]["dataset"]):
            to_search |= unsettled & {plan.cell.dataset for plan in preview(name).plan.undecided}
    found = {
        name: to_search & {job.variant.data.name for job in preview(name).jobs}
        for name, experiment in experiments.items()
        if any(dataset.info.name in to_search for dataset in experiment.plan.datasets)
    }
    return {name: datasets for name, datasets in found.items() if datasets}


def _write_documents(root: Path, outcomes: Mapping[str, Outcome], notify: Callable[[str], None]) -> None:
    """Write the claims and the published ranges. Like a table, they never replace ones with more behind them."""
    if any(outcome.is_held_back for outcome in outcomes.values()):
        notify(f"kept the claims in {root} until the searches are done")
        return
    results = {name: outcome.results for name, outcome in outcomes.items()}
    folder = root / PARTIAL if any(outcome.is_partial for outcome in outcomes.values()) else root
    index.write_documents(root, folder, {**claims.files(results), **published.files(results)}, notify)
    notify(f"wrote {folder / 'claims.md'} and {folder / 'published.md'}")


def reproduce(
    *names: str,
    out: str | Path = "results",
    jobs: int | None = None,
    data_dir: str | Path | None = None,
    device: str | None = None,
    scheduler: str | None = None,
    retune: bool = False,
) -> dict[str, pd.DataFrame]:
    """Run bundled configs as ``mvbench reproduce`` does, and compare them with the committed scores.

    Parameters
    ----------
    *names : str
        The configs; by default all those of the three papers, followed by their claims.
    out, jobs, data_dir, scheduler, retune
        As for `run`.
    device : str, optional
        For the methods that take one.

    Returns
    -------
    dict of DataFrame
        Each experiment's summary, as `run` returns it, by the config's name.
    """
    with Session(
        out=out, jobs=jobs, data_dir=data_dir, device=device, scheduler=scheduler, retune=retune
    ) as session:
        outcomes, _ = run_all(session, names)
    return {name: outcome.results.summary for name, outcome in outcomes.items()}
