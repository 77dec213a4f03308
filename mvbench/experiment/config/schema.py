"""The keys of a config. Their descriptions are also the reference in the manual."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    PrivateAttr,
    model_serializer,
    model_validator,
)

from mvbench.data import FileOptions
from mvbench.errors import look_up, unknown
from mvbench.experiment.config.figures import FIGURES
from mvbench.experiment.selection import DEFAULT, RULES
from mvbench.files import folder_name
from mvbench.metrics import METRICS

MAX_TASKS = 1_000_000


def _listed(value: Any) -> Any:
    return [] if value is None else value if isinstance(value, list | tuple) else [value]


def _words(value: Any) -> Any:
    return [word.strip() for word in value.split(",")] if isinstance(value, str) else _listed(value)


def _one_of(kind: str, *known: str) -> AfterValidator:
    return AfterValidator(lambda name: look_up(kind, name, known))


def _distinct(values: list) -> list:
    return list(dict.fromkeys(values))


LIST, WORDS, DISTINCT = BeforeValidator(_listed), BeforeValidator(_words), AfterValidator(_distinct)

Select = Annotated[str, _one_of("selection rule", *RULES, DEFAULT)]
Count = Annotated[int, Field(ge=1)]
Level = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Grid = dict[str, Annotated[list[JsonValue], Field(min_length=1), LIST]]


class _Keys(BaseModel):
    """A mapping whose unknown keys are errors that suggest the nearest known one."""

    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)

    _folder: Path = PrivateAttr(Path())

    @property
    def folder(self) -> Path:
        """Where relative paths start: the folder of the file that holds these keys."""
        return self._folder

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            if "name" not in cls.model_fields or not isinstance(value, str):
                raise ValueError(
                    f"expected keys such as '{next(iter(cls.model_fields))}: ...', not {value!r:.60}"
                )
            return {"name": value}
        for key in value:
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
        # A key left empty is not set, except where null is a value of its own, as in `budget: null`.
        return {
            key: item
            for key, item in value.items()
            if item is not None or cls.model_fields[key].default is None
        }


class DatasetSpec(_Keys, FileOptions):
    """An entry of ``datasets``."""

    name: str = Field("", description="A catalog name or one file; with `files`, the name that tables print.")
    files: Annotated[list[str], LIST] = Field([], description="Your own files, relative to the config.")
    clusters: Count | None = Field(
        None, description="The number of clusters; by default, that of the classes."
    )

    @model_validator(mode="after")
    def _named(self) -> Self:
        if not self.name and not self.files:
            raise ValueError("a dataset needs 'name' or 'files'")
        return self


class RowSpec(_Keys):
    """An entry of ``methods``."""

    name: str = Field("", description="A built-in method, `file.py:Name` or `package.module:Name`.")
    label: str = Field("", description="The row's name in tables, `rows` and `params_from`.")
    params: dict[str, JsonValue] = Field({}, description="Fixed parameters.")
    grid: Grid | Literal["paper"] = Field(
        {}, description="Values to search, or `paper` for the method's grid."
    )
    params_from: str | None = Field(None, description="A row whose parameters and winner this one takes.")
    select: Select | None = Field(None, description="Overrides the config's `select`.")
    budget: Count | None = Field(None, description="Overrides the config's `budget`; `null` lifts it.")
    ranked: bool = Field(True, description="`false` keeps the row out of bolding, ranks and tests.")
    watch: Annotated[list[str], LIST] = Field(
        [], description="Further files, folders or patterns whose change makes a plug-in run again."
    )
    note: str = Field("", description="A sentence for the caption.")
    labels: str | dict[str, str] | None = Field(
        None, description="In place of `name`: a file of labels computed elsewhere, or one for each dataset."
    )

    @model_validator(mode="after")
    def _method_or_labels(self) -> Self:
        if self.labels is None and not self.name:
            raise ValueError("a method needs 'name'")
        if self.labels is not None and (self.params or self.grid or self.params_from):
            raise ValueError("a row of labels from a file has no params, grid or params_from")
        if self.labels is not None and not (self.label or self.name):
            raise ValueError("a row of labels from a file needs a 'label' to name it")
        return self


class FigureSpec(_Keys):
    """An entry of ``figures``."""

    name: Annotated[str, _one_of("figure", *FIGURES)] = Field(
        "", validate_default=True, description="The kind."
    )
    methods: Annotated[list[str], WORDS] = Field([], description="The labels of the rows to show, in order.")
    metrics: Annotated[list[Annotated[str, _one_of("metric", *METRICS)]], WORDS, DISTINCT] = Field(
        [], description="In place of the config's."
    )
    datasets: Annotated[list[str], WORDS] = Field([], description="The datasets to show, in order.")

    @model_serializer
    def written(self) -> str | dict[str, Any]:
        picks = {key: value for key, value in self if value}
        return picks if len(picks) > 1 else self.name


class Perturbations(_Keys):
    """The value of ``perturb``."""

    noise: Annotated[list[Level], LIST, DISTINCT] = Field(
        [], description="Gaussian noise on every feature, in multiples of that feature's standard deviation."
    )
    outliers: Annotated[list[Annotated[Level, Field(le=1)]], LIST, DISTINCT] = Field(
        [],
        description="Added samples, as a share of n, uniform in each feature's range; they are not scored.",
    )
    noise_views: Annotated[list[Annotated[Count, Field(le=100)]], LIST, DISTINCT] = Field(
        [], description="Numbers of added Gaussian views, each as wide as the median view but at most 1,000."
    )
    missing: Annotated[list[Annotated[Level, Field(le=1)]], LIST, DISTINCT] = Field(
        [],
        description="Shares of the samples that lack at least one view. Each keeps a random subset of its views.",
    )
    missing_per_view: Annotated[list[Annotated[Level, Field(lt=1)]], LIST, DISTINCT] = Field(
        [],
        description="Shares of the samples taken from every view. One that is left with none gets a view back.",
    )

    def levels(self) -> list[tuple[str, float]]:
        return [(kind, level) for kind, levels in self for level in sorted(levels)]


class Config(_Keys):
    """An experiment."""

    name: Annotated[str, AfterValidator(folder_name)] = Field(
        "experiment", description="The output folder; by default the file's stem."
    )
    title: str = Field("", description="The heading of its tables.")
    extends: Annotated[list[str], WORDS] = Field(
        [], description="Configs to inherit from, bundled or by path."
    )
    datasets: Annotated[list[DatasetSpec], WORDS] = Field([], description="They replace any inherited ones.")
    methods: Annotated[list[RowSpec], WORDS] = Field(
        [],
        description="Added to the inherited ones; the same label replaces a row. With none, describes the data.",
    )
    rows: Annotated[list[str], WORDS] = Field(
        [], description="Keep only the rows with these labels, in this order."
    )
    scaling: Annotated[str, _one_of("scaling", "none", "unit", "zscore", "minmax")] | None = Field(
        None, description="`none`, `unit`, `zscore` or `minmax`, in place of every method's default."
    )
    metrics: Annotated[
        list[Annotated[str, _one_of("metric", *METRICS)]], Field(min_length=1), WORDS, DISTINCT
    ] = Field(["acc", "nmi", "ari", "fscore"], description=f"Any of {', '.join(METRICS)}.")
    nmi: Annotated[str, _one_of("NMI divisor", "arithmetic", "max", "geometric")] = Field(
        "arithmetic",
        description="NMI's divisor: the `arithmetic` or `geometric` mean of the entropies, or `max`.",
    )
    runs: Count = Field(10, description="Runs per cell, with seeds from 0.")
    select: Select | None = Field(
        None,
        description=f"{', '.join(f'`{name}`' for name in RULES)} or `{DEFAULT}`; required once there is a grid.",
    )
    budget: Count | None = Field(None, description="The most grid points that a row may search.")
    tuned: Annotated[list[str], LIST] = Field(
        [], description="Files of earlier winners, which skip the search."
    )
    timeout: Annotated[Level, Field(le=1e6)] | None = Field(
        None, description="Seconds that one task may take."
    )
    device: str = Field("cpu", description="`cpu`, `cuda` or `cuda:N`, for the methods that take a device.")
    figures: Annotated[list[FigureSpec], WORDS] = Field(
        [], description=f"Any of {', '.join(FIGURES)}, or [entries](figures.md) that pick what they show."
    )
    layout: Annotated[str, _one_of("layout", "methods", "datasets")] = Field(
        "methods", description="`methods`: a table for each dataset. `datasets`: one table for all."
    )
    timing: bool = Field(
        False, description="Also measure a cold, isolated fit of each cell: time and memory."
    )
    perturb: Perturbations | None = Field(None, description="Also score each cell on damaged data.")
    resample: Annotated[float, Field(gt=0, lt=1)] | None = Field(
        None, description="Give each run its own subsample of this share, the same for every method."
    )
