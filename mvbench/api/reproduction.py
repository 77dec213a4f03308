"""Every table, figure and claim of the three papers."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from mvbench import papers, report
from mvbench.api.experiments import Session
from mvbench.api.folders import ledger, writing
from mvbench.api.folders.ledger import Ledger
from mvbench.api.publishing import FAILED, PARTIAL, Outcome
from mvbench.errors import look_up
from mvbench.experiment.config.load import bundled_configs
from mvbench.papers import claims, committed, published
from mvbench.report.render.blocks import Files

DIFFERS = 1
_DOCUMENTS = {"claims": claims, "published": published}
_DOCUMENT_FILES = [f"{name}.{suffix}" for name in _DOCUMENTS for suffix in ("md", "html")]


def run_all(
    session: Session, names: Sequence[str] = (), *, tolerance: float | None = None, record: Path | None = None
) -> tuple[dict[str, Outcome], int]:
    """Run bundled configs, by default all the papers', and return their outcomes and the exit status."""
    show, notify, root = session.console.show, session.console.notify, session.root
    names = [look_up("config", name, bundled_configs()) for name in names]
    writing.check(root, ["index.html", *([] if names else _DOCUMENT_FILES)])
    experiments = {name: session.plan(bundled_configs()[name]) for name in names or papers.CONFIGS}
    infos = [dataset.info for experiment in experiments.values() for dataset in experiment.plan.datasets]
    missing = list(dict.fromkeys(info.name for info in infos if info.unavailable))
    if missing:
        notify(f"unavailable: {', '.join(missing)}; everything else will run")

    outcomes, distances = {}, []
    for number, (name, experiment) in enumerate(experiments.items(), 1):
        notify(f"\n[{number}/{len(experiments)}] {name}")
        expected = committed.means(name)  # first, as the run may write over them
        outcomes[name] = outcome = session.run(experiment)
        if len(gaps := committed.differences(expected, outcome.results)):
            distances.append(gaps.max())
            where = f" ({', '.join(gaps.idxmax())})" if gaps.max() else ""
            show(f"{name}: at most {gaps.max():.4f} from the {len(gaps)} committed means{where}\n")
        if record and not outcome.is_partial and outcome.status != FAILED:
            committed.record(name, outcome.results, record)

    if not names:
        results = {name: outcome.results for name, outcome in outcomes.items()}
        folder = root / PARTIAL if any(outcome.is_partial for outcome in outcomes.values()) else root
        _write(folder, {**claims.files(results), **published.files(results)}, notify)
        notify(f"wrote {folder / 'claims.md'} and {folder / 'published.md'}")
    _write(root, {"index.html": _index(root)}, notify)
    notify(f"wrote {root / 'index.html'}")
    if distances:
        show(f"Largest distance from a committed mean, over {len(distances)} tables: {max(distances):.4f}")
    if missing:
        notify(f"not run, because their data is unavailable: {', '.join(missing)}")
    if tolerance is not None and max(distances, default=float("inf")) > tolerance:
        notify(f"the scores are not within {tolerance:g} of committed ones")
        return outcomes, DIFFERS
    return outcomes, max(outcome.status for outcome in outcomes.values())


def _write(folder: Path, files: Files, notify: Callable[[str], None]) -> None:
    writing.write(folder, Ledger(kind="index"), files, notify, keep=["index.html", *_DOCUMENT_FILES])


def _index(root: Path) -> str:
    findings = {
        name: document.TITLE for name, document in _DOCUMENTS.items() if (root / f"{name}.html").is_file()
    }
    folders = {page.parent.name: ledger.read(page.parent) for page in sorted(root.glob("*/report.html"))}
    return report.index_page(findings, {name: found.title for name, found in folders.items() if found})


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
