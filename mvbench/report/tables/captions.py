"""What a table must say about how its scores were made, and the letters that mark its rows and cells."""

from collections.abc import Collection, Iterable, Sequence

from mvbench.experiment.results.outline import Cell, DatasetInfo, Outline, RowInfo, RunRef
from mvbench.experiment.results.results import Failure, Results
from mvbench.experiment.selection import DEFAULT, RULES
from mvbench.report.render.blocks import TableEntry
from mvbench.report.wording import dataset_titles, is_percentage, listed, metric_title, sentence
from mvbench.text import counted

_FLAGS = {
    "not converged": ("n", "did not converge in some run"),
    "fewer clusters": ("f", "returned fewer clusters in some run"),
    "more clusters": ("m", "returned more clusters than were asked for in some run"),
    "coincident centres": ("c", "had coincident centres in some run"),
}
"""The mark and the meaning of each flag that a run can have."""
MARKS = {
    "r": "a reconstruction, without the authors' equations or code",
    "d": "its default parameters were chosen with benchmark labels in view",
    "v": "the best single view, chosen with the labels",
    "t": "not tuned, beside rows that were",
    "p": "its parameters were set for each dataset by the config",
    "q": "quoted from elsewhere, not measured here; takes no part in bolding, ranks or tests",
    "a": "absent views were filled with their means",
    "u": "takes no part in bolding, ranks or tests",
    **dict(_FLAGS.values()),
}
_EXPLAINED = ("not run", "timed out")
"""The outcomes whose cause belongs in a caption."""
_SCALINGS = {"unit": "unit-length samples", "zscore": "z-scored features", "minmax": "features in [0, 1]"}
_DIVISORS = {
    "arithmetic": "the arithmetic mean of the entropies",
    "geometric": "the geometric mean of the entropies",
    "max": "the larger entropy",
}


def rule(name: str) -> str:
    return f"{name} ({RULES[name].how})"


def row_name(
    row: RowInfo, outline: Outline, datasets: Collection[str] | None = None, *, masked: bool = False
) -> TableEntry:
    """Return a row's label with the marks that it earns on some datasets; by default, on any.

    ``masked`` says that views were taken from their samples.
    """
    cells = [cell for cell in outline.cells if cell.runs and (datasets is None or cell.dataset in datasets)]
    own = [cell for cell in cells if cell.label == row.label]
    tuned = {cell.dataset for cell in cells if cell.select != DEFAULT}
    incomplete = {info.name for info in outline.datasets if info.n_incomplete or masked}
    earned = {
        "r": row.reconstruction,
        "d": row.default_used_labels,
        "v": any(cell.best_view for cell in own),
        "t": row.method and any(_is_default(cell) and cell.dataset in tuned for cell in own),
        "p": any(cell.by_dataset for cell in own),
        "q": row.quoted,
        "a": row.method and not row.incomplete and any(cell.dataset in incomplete for cell in own),
        "u": not row.ranked and not row.quoted,
    }
    return TableEntry(row.label, marks=",".join(mark for mark, applies in earned.items() if applies))


def _is_default(cell: Cell) -> bool:
    return cell.select == DEFAULT and not cell.by_dataset


def units(outline: Outline, metrics: Sequence[str]) -> list[str]:
    """Return a sentence that says which scores are percentages, if any are."""
    others = [metric_title(metric) for metric in metrics if not is_percentage(metric, outline)]
    if len(others) == len(metrics):
        return []
    return [f"Scores are percentages, except for {listed(others)}." if others else "Scores are percentages."]


def run_marks(results: Results, runs: Iterable[RunRef]) -> str:
    flags = {flag for run in runs for flag in results.records[run.key].flags}
    return ",".join(mark for flag, (mark, _) in _FLAGS.items() if flag in flags)


def legend(lines: Iterable[Iterable[TableEntry | str]]) -> list[str]:
    """Return the meaning of each mark that a table uses."""
    used = "".join(entry.marks for line in lines for entry in line if isinstance(entry, TableEntry))
    return [f"[{mark}] {meaning}." for mark, meaning in MARKS.items() if mark in used]


def protocol(results: Results, datasets: Sequence[DatasetInfo]) -> list[str]:
    """Return sentences on the dataset variants, runs, scaling, selection rule and NMI divisor."""
    outline, titles = results.outline, dataset_titles(results.outline)
    variants = _grouped((d.variant, titles[d.name]) for d in datasets if d.variant)
    notes = [sentence(f"{listed(names)}: {variant}") for variant, names in variants.items()]
    notes += [
        f"{titles[d.name]} was not run: the dataset was unavailable." for d in datasets if d.unavailable
    ]
    notes += [
        f"{titles[d.name]} has not been run yet: mvbench reproduce does its searches last."
        for d in datasets
        if d.postponed
    ]
    notes += [f"{titles[d.name]}: {gaps}." for d in datasets if (gaps := _gaps(d))]
    names = {dataset.name for dataset in datasets}
    unfinished = [f for f in results.failures if f.cell.dataset in names and f.status in _EXPLAINED]
    for cause, labels in _grouped((_cause(failure), failure.cell.label) for failure in unfinished).items():
        notes.append(sentence(f"{listed(labels)}: {cause}"))
    cells = [cell for cell in outline.cells if cell.dataset in names and cell.runs]
    if cells:
        notes += [_runs(results, cells), *_scaling(cells), _selection(results, cells)]
        if "nmi" in outline.metrics:
            notes.append(f"NMI divides by {_DIVISORS[outline.nmi]}.")
    remarks = _grouped(
        (note, row.label) for row in outline.rows if (cells or row.quoted) and (note := _note(row))
    )
    for note, labels in remarks.items():
        notes.append(sentence(note if note.startswith(labels[0] + " ") else f"{listed(labels)}: {note}"))
    return notes


def _note(row: RowInfo) -> str:
    # An outline that release 0.1.0 stored has both in ``note``.
    return " ".join(filter(None, [row.note.removesuffix(row.config_note).strip(), row.config_note]))


def _gaps(dataset: DatasetInfo) -> str:
    """Say what was done about a dataset's missing values."""
    done = {
        "missing values were imputed in {}": dataset.n_imputed,
        "{} with missing values had to be dropped": dataset.n_dropped,
        "whole views are absent in {}": dataset.n_incomplete,
    }
    return "; ".join(text.format(counted(n, "sample")) for text, n in done.items() if n)


def _cause(failure: Failure) -> str:
    return f"not run, as {failure.summary}" if failure.status == "not run" else f"some run {failure.summary}"


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, member in pairs:
        groups.setdefault(key, []).append(member)
    return groups


def _rule_and_exceptions(pairs: Iterable[tuple[str, str]]) -> str:
    """Return the commonest of (statement, label) pairs, then each other statement with its labels."""
    (usual, _), *others = sorted(_grouped(pairs).items(), key=lambda group: -len(group[1]))
    return "; ".join([usual, *(f"for {listed(labels)}, {statement}" for statement, labels in others)])


def _runs(results: Results, cells: list[Cell]) -> str:
    def statement(n: int) -> str:
        return "one run" if n == 1 else f"{'mean±std' if results.outline.table.std else 'mean'} of {n} runs"

    text = _rule_and_exceptions((statement(len(cell.runs)), cell.label) for cell in cells)
    if share := results.outline.resample:
        text += f"; each run clusters a random {100 * share:g}% of the samples, the same for every method"
    return sentence(text[0].upper() + text[1:])


def _scaling(cells: list[Cell]) -> list[str]:
    used = [(str(cell.params["scaling"]), cell.label) for cell in cells if "scaling" in cell.params]
    pairs = [(_SCALINGS.get(name, name), label) for name, label in used]
    return [f"Scaling: {_rule_and_exceptions(pairs)}."] if pairs else []


def _searched(cells: list[Cell]) -> str:
    """Say what one row's searches compared. Multiples and ``params_by_dataset`` make that differ by dataset."""
    fewest, most = min(cell.n_points for cell in cells), max(cell.n_points for cell in cells)
    if most <= 1 and cells[0].best_view:
        return "over the views"
    return f"over {f'{max(fewest, 1)} to ' * (fewest < most)}{counted(most, 'grid point')}"


def _set_by_config(outline: Outline, cells: list[Cell]) -> list[str]:
    """Say whose parameters ``params_by_dataset`` set, which ones, and where if not on every dataset."""
    titles, n_datasets, statements = dataset_titles(outline), len({cell.dataset for cell in cells}), []
    for row in outline.rows:
        if own := [cell for cell in cells if cell.label == row.label and cell.by_dataset]:
            where = f", on {listed(titles[cell.dataset] for cell in own)} only" * (len(own) < n_datasets)
            statements.append((listed(name for cell in own for name in cell.by_dataset) + where, row.label))
    return [
        f"for {listed(labels)}, parameters set for each dataset by the config ({which})"
        for which, labels in _grouped(statements).items()
    ]


def _selection(results: Results, cells: list[Cell]) -> str:
    rows = {row.label: row for row in results.outline.rows}
    searches: dict[tuple[str, str], list[Cell]] = {}
    for cell in cells:
        if cell.select != DEFAULT:
            searches.setdefault((cell.select, cell.label), []).append(cell)
    rules: dict[str, list[tuple[str, str]]] = {}
    for (select, label), own in searches.items():
        parent = rows[label].params_from
        rules.setdefault(select, []).append((f"the winner of {parent}" if parent else _searched(own), label))
    parts = [f"{rule(name)}, {_rule_and_exceptions(pairs)}" for name, pairs in rules.items()]
    by_config = {cell.label for cell in cells if cell.by_dataset}
    parts += _set_by_config(results.outline, cells)
    unsearched = [cell.label for cell in cells if cell.select == DEFAULT and rows[cell.label].method]
    if fixed := [label for label in unsearched if label not in by_config]:
        parts.append(f"no search for {listed(fixed)}" if parts else "default (no search)")
    if given := [cell.label for cell in cells if not rows[cell.label].method]:
        parts.append(f"unknown for {listed(given)}, read from a file")
    return f"Selection: {'; '.join(parts)}."
