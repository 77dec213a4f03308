"""The scores that ship with mvbench, against which a reproduction is compared."""

from pathlib import Path

import pandas as pd

from mvbench import report
from mvbench.experiment.plan import tuned
from mvbench.experiment.results.results import Results
from mvbench.files import write_atomically
from mvbench.machine import bundled

_CELL = ["dataset", "method", "metric"]


def _means(name: str) -> pd.DataFrame:
    path = bundled("configs") / "committed" / f"{name}.csv"
    return (
        pd.read_csv(path, dtype=dict.fromkeys(_CELL, str))
        if path.is_file()
        else pd.DataFrame(columns=[*_CELL, "mean"])
    )


def table(name: str, datasets: list[str]) -> str | None:
    """Return a bundled config's table as it was committed, if it has scores for any of these datasets."""
    if not _means(name)["dataset"].isin(datasets).any():
        return None
    return (bundled("configs") / "committed" / f"{name}.txt").read_text(encoding="utf-8").rstrip()


def differences(name: str, results: Results) -> pd.Series:
    """Return how far each mean is from the committed one; infinite where it should be there and is not."""
    expected = _means(name)
    if expected.empty:
        return pd.Series(dtype=float)
    available = [info.name for info in results.outline.datasets if not info.unavailable]
    expected = expected[expected["dataset"].isin(available)].set_index(_CELL)["mean"]
    found = results.summary.set_index(_CELL)["mean"].reindex(expected.index)
    return (found - expected).abs().round(5).fillna(float("inf"))  # the committed means have six decimals


def record(name: str, results: Results, configs: Path) -> None:
    """Make these the committed scores, and their winners the tuned ones where the config has its own file."""
    scored = results.summary.dropna(subset="mean")
    if len(scored):
        text = scored[[*_CELL, "mean"]].to_csv(index=False, float_format="%.6f", lineterminator="\n")
        write_atomically(configs / "committed" / f"{name}.csv", text)
        write_atomically(configs / "committed" / f"{name}.txt", report.table_text(results) + "\n")
    if f"{name}.yaml" in results.outline.manifest["config"]["tuned"] and (
        winners := tuned.text(results.outline)
    ):
        write_atomically(configs / "tuned" / f"{name}.yaml", winners)
