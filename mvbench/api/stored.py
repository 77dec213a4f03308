"""`load_results`: an experiment's scores and labels, from the runs that it last used."""

from pathlib import Path

import numpy as np
import pandas as pd

from mvbench import report
from mvbench.arrays import Array
from mvbench.errors import InputError, look_up
from mvbench.experiment.results.results import Results
from mvbench.experiment.results.store import Store
from mvbench.report.render.html import as_fragment
from mvbench.report.tables.collection import main_tables


class ExperimentResults:
    """The result of `load_results`. It prints as its tables, in a notebook too.

    Attributes
    ----------
    summary : DataFrame
        ``dataset, method, metric, mean, std, runs, params``, as `run` returns it.
    runs : DataFrame
        One row for each run: ``dataset, method, params, seed, status, seconds`` and a column for each metric.
    folder : Path
        Where its tables and figures are.
    """

    def __init__(self, results: Results, folder: Path) -> None:
        self._results, self.folder = results, folder
        self.summary: pd.DataFrame = results.summary.copy()
        self.runs: pd.DataFrame = results.runs.copy()

    def labels(self, dataset: str, method: str) -> Array:
        """Return the clusters that a row found on a dataset.

        Parameters
        ----------
        dataset, method : str
            As `summary` names them. The method may also be given as the config names it.

        Returns
        -------
        ndarray of shape (n_runs, n_samples)
            In the order of the seeds and of the dataset's samples. -1 marks one that a subsample left out.

        Raises
        ------
        InputError
            If there is no such cell, or it has no score.
        """
        results, outline = self._results, self._results.outline
        names = [row.method for row in outline.rows]
        rows = {row.method: row.label for row in outline.rows if row.method and names.count(row.method) == 1}
        rows |= {row.label: row.label for row in outline.rows}
        dataset = look_up("dataset", dataset, [info.name for info in outline.datasets])
        cell = results.cell(dataset, rows[method if method in rows else look_up("method", method, rows)])
        if (status := results.status(cell)) != "ok":
            raise InputError(f"{cell.label} has no labels on {dataset}: {status}")
        return np.array([results.records[run.key].labels for run in cell.runs])

    def __repr__(self) -> str:
        return report.table_text(self._results)

    def _repr_html_(self) -> str:
        return as_fragment(main_tables(self._results))


def load_results(name: str | Path, *, out: str | Path = "results") -> ExperimentResults:
    """Open an experiment that has run. Nothing is computed or written.

    Parameters
    ----------
    name : str or path
        The name of its folder under ``out``, or the path of that folder.
    out : path
        The results root.

    Returns
    -------
    ExperimentResults

    Raises
    ------
    InputError
        If no such experiment has run there.
    """
    root, path = Path(out).expanduser(), Path(name).expanduser()
    if len(path.parts) > 1 and path.is_dir():
        root = path.parent
    with Store(root, writable=False) as store:
        if not store.experiments():
            raise InputError(f"nothing has been run under {root}; give the results root as `out`")
        results = store.results(path.stem if path.suffix in (".yaml", ".yml") else path.name)
    return ExperimentResults(results, root / results.outline.name)
