"""The committed scores, against which a reproduction is compared."""

import io
from pathlib import Path

import pandas as pd

from mvbench import report
from mvbench.experiment.config import shipped
from mvbench.experiment.plan import tuned
from mvbench.experiment.results.results import Results
from mvbench.files import write_atomically

_CELL = ["dataset", "method", "metric"]


def means(name: str) -> pd.DataFrame:
    """Return dataset, method, metric and mean for each committed score of a bundled config."""
    text = shipped.read(shipped.path(name, "summary.csv")) or b"dataset,method,metric,mean"
    return pd.read_csv(io.BytesIO(text), usecols=[*_CELL, "mean"], dtype=dict.fromkeys(_CELL, str)).dropna()


def table(name: str, datasets: list[str]) -> str | None:
    """Return a bundled config's committed table, if it has scores for any of these datasets."""
    if not datasets or not means(name)["dataset"].isin(datasets).any():
        return None
    return shipped.read(shipped.path(name, "table.md")).decode().rstrip()


def differences(expected: pd.DataFrame, results: Results) -> pd.Series:
    """Return how far each mean is from the expected one; infinite where it should be there and is not."""
    if expected.empty:
        return pd.Series(dtype=float)
    tried = [info.name for info in results.outline.datasets if not (info.unavailable or info.postponed)]
    wanted = expected[expected["dataset"].isin(tried)].set_index(_CELL)["mean"]
    found = results.summary.set_index(_CELL)["mean"].reindex(wanted.index)
    return (found - wanted).abs().round(8).fillna(float("inf"))  # a summary has ten digits


def record(name: str, results: Results, folder: Path) -> None:
    """Write an experiment's scores, and any winners of its own, where a copy of its config in ``folder`` finds them."""
    if len(scored := results.summary.dropna(subset="mean")):
        text = scored[[*_CELL, "mean"]].to_csv(index=False, float_format="%.6f", lineterminator="\n")
        write_atomically(folder / "committed" / f"{name}.csv", text)
        write_atomically(folder / "committed" / f"{name}.txt", report.table_text(results) + "\n")
    has_own = {f"{name}.yaml", f"{name}/tuned.yaml"} & set(results.outline.manifest["config"]["tuned"])
    if has_own and (winners := tuned.text(results.outline)):
        write_atomically(folder / "tuned" / f"{name}.yaml", winners)
