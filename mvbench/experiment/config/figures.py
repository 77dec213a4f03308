"""The kinds of figure, and what an entry of ``figures`` picks. `mvbench.report.figures` draws them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mvbench.errors import InputError, fold, look_up
from mvbench.experiment.results.outline import DatasetInfo, RowInfo


class Kind(NamedTuple):
    lack: str
    """Why there may be no such figure."""
    has_scores: bool = False
    follows_focus: bool = False
    """It is about one method, so it shows the ``focus`` unless its entry picks methods."""
    is_unasked: bool = False
    """It is drawn wherever it can be, even if no entry names it."""


_NO_SEARCH = "nothing was searched; give a grid, or pass --retune if a tuned file skipped it"
FIGURES = {
    "affinity": Kind("no run stored an affinity; `mvbench run` does if it is asked for", follows_focus=True),
    "convergence": Kind("no run recorded its iterations", follows_focus=True),
    "sensitivity": Kind(_NO_SEARCH, has_scores=True, follows_focus=True),
    "sensitivity-3d": Kind(_NO_SEARCH, has_scores=True, follows_focus=True),
    "bars": Kind("there are no scores", has_scores=True),
    "weights": Kind("no run weighted the views"),
    "scatter": Kind(
        "no dataset with scores has stored coordinates; `mvbench run` stores them if it is asked for"
    ),
    "tsne": Kind("no run stored an embedding"),
    "scaling": Kind("it needs `timing: true`, and datasets of several sizes"),
    "perturbation": Kind("it needs scores under `perturb`", has_scores=True, is_unasked=True),
    "critical-difference": Kind("there is no Friedman test", has_scores=True, is_unasked=True),
}


@dataclass(frozen=True)
class Entry:
    """An entry of ``figures``. Where it picks nothing, it shows what the tables show."""

    name: str
    methods: Sequence[str] = ()
    metrics: Sequence[str] = ()
    datasets: Sequence[str] = ()

    def picked_rows(self, rows: Sequence[RowInfo]) -> list[RowInfo]:
        """Return the rows that it shows, in its order."""
        known = {fold(row.label): row for row in rows}
        return [known[key] for key in dict.fromkeys(map(fold, self.methods)) or known if key in known]

    def picked_datasets(self, datasets: Sequence[DatasetInfo]) -> list[DatasetInfo]:
        """Return the datasets that it shows, in its order. It may give a dataset's name or its title."""
        known = {fold(info.title): info for info in datasets} | {fold(info.name): info for info in datasets}
        picked = [known[fold(name)] for name in self.datasets if fold(name) in known]
        return list({info.name: info for info in (picked if self.datasets else datasets)}.values())


Written = str | Mapping[str, Any]
"""An entry as configs and outlines hold it: a kind, or its keys."""


def entries(figures: Iterable[Written]) -> list[Entry]:
    """Return each distinct entry."""
    found = [Entry(figure) if isinstance(figure, str) else Entry(**figure) for figure in figures]
    return [entry for k, entry in enumerate(found) if entry not in found[:k]]


def check(figures: Iterable[Written], rows: Sequence[RowInfo], datasets: Sequence[DatasetInfo]) -> None:
    """Raise an InputError if an entry picks what the experiment lacks, or what its kind does not show."""
    for entry in entries(figures):
        try:
            for label in entry.methods:
                look_up("method", label, [row.label for row in rows])
            for name in entry.datasets:
                look_up("dataset", name, [d.title for d in datasets] + [d.name for d in datasets])
            if entry.metrics and not FIGURES[entry.name].has_scores:
                raise InputError("it shows no scores, so leave out `metrics`")
        except InputError as error:
            raise InputError(f"figures: {entry.name}: {error}") from None


def asked(figures: Iterable[Written], row: RowInfo, dataset: DatasetInfo) -> set[str]:
    """Return the kinds of figure that may show a cell."""
    return {e.name for e in entries(figures) if e.picked_rows([row]) and e.picked_datasets([dataset])}
