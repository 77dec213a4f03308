"""A config's rows, checked as far as they can be without data."""

from dataclasses import dataclass, field
from typing import Any

from mvbench.errors import InputError, fold, look_up
from mvbench.experiment.config.schema import MAX_TASKS, Config, RowSpec
from mvbench.experiment.plan import grids, multiples, presentation
from mvbench.experiment.plan.methods import Method, Resolver
from mvbench.experiment.results.outline import RowInfo
from mvbench.experiment.selection import DEFAULT, RULES


@dataclass(eq=False)
class Row:
    """A row that runs a method."""

    info: RowInfo
    method: Method
    common_params: dict[str, Any]
    """What the config sets for every method: the scaling and the device."""
    params: dict[str, Any]
    grid: dict[str, list[Any]] = field(default_factory=dict)
    budget: int | None = None
    params_by_dataset: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By the names that the config gives the datasets."""

    @property
    def n_points(self) -> int:
        return min(grids.size(self.grid), self.budget or MAX_TASKS + 1)


@dataclass(eq=False)
class GivenRow:
    """A row of labels that were computed elsewhere, or of quoted scores."""

    info: RowInfo
    spec: RowSpec


def plan_rows(config: Config, resolve: Resolver) -> list[Row | GivenRow]:
    """Return the rows, or raise an InputError that names the row at fault."""
    rows: list[Row | GivenRow] = []
    for spec in config.methods:
        try:
            rows.append(
                _row(spec, config, resolve)
                if spec.runs_method
                else GivenRow(presentation.given_row(spec), spec)
            )
        except InputError as error:
            named = str(error).startswith(spec.label)
            raise InputError(f"methods: {error}" if named else f"methods: {spec.label}: {error}") from None
    by_label = {row.info.label: row for row in rows if isinstance(row, Row)}
    for row in by_label.values():
        _check_ancestry(row, by_label)
    return rows


def _row(spec: RowSpec, config: Config, resolve: Resolver) -> Row:
    method = resolve(spec.name, spec.folder, spec.watch)
    signature = method.signature
    common = {"scaling": config.scaling} if config.scaling else {}
    if "device" in signature.names:
        common["device"] = config.device
    params = multiples.check(method, spec.params)

    if isinstance(spec.grid, str):
        listed = {name: list(values) for name, values in signature.info.grid.items() if name not in params}
    elif both := sorted(spec.grid.keys() & params.keys()):
        raise InputError(f"'{both[0]}' is under both params and grid; keep one")
    else:
        listed = spec.grid
    if grids.size(listed) > MAX_TASKS:
        raise InputError(f"the grid has {grids.size(listed):,} points; the limit is {MAX_TASKS:,} tasks")
    grid = {}
    for name, values in listed.items():
        grid[name] = grids.distinct([multiples.check(method, {name: value})[name] for value in values])

    select = spec.select or config.select
    if spec.grid and select is None:
        rules = ", ".join(f"{name} ({rule.how})" for name, rule in RULES.items())
        raise InputError(f"a grid needs `select`: {rules} or {DEFAULT}")
    info = RowInfo(
        label=spec.label,
        method=method.ref.name,
        select=select or DEFAULT,
        params_from=spec.params_from and _parent_label(spec.params_from, config),
        reconstruction=signature.info.reconstruction,
        default_used_labels=signature.info.default_used_labels,
        seeded=signature.info.seeded,
        incomplete=signature.info.incomplete,
        note=signature.info.note,
        **presentation.row_fields(spec),
    )
    budget = spec.budget if "budget" in spec.model_fields_set else config.budget
    return Row(
        info,
        method,
        method.check(common),
        params,
        {} if select == DEFAULT else grid,
        budget,
        {name: multiples.check(method, given) for name, given in spec.params_by_dataset.items()},
    )


def _parent_label(name: str, config: Config) -> str:
    """Return the label that ``params_from`` means: a label, or else the first row of that method."""
    runnable = [spec for spec in config.methods if spec.runs_method]
    known = {fold(spec.name): spec.label for spec in reversed(runnable)} | {
        fold(s.label): s.label for s in runnable
    }
    return known.get(fold(name)) or look_up("row in params_from:", name, known.values())


def _check_ancestry(row: Row, by_label: dict[str, Row]) -> None:
    seen, parent = [row], row
    while parent.info.params_from:
        if (parent := by_label[parent.info.params_from]) in seen:
            raise InputError(f"methods: {row.info.label}: params_from leads back to '{parent.info.label}'")
        seen.append(parent)
