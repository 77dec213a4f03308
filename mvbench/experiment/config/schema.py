"""The keys of a config. Their descriptions are also the reference in the manual."""

import contextlib
import re
from itertools import accumulate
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
from mvbench.errors import fold, look_up, unknown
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


def _named_once(entries: Any) -> Any:
    """Refuse two spellings of one name, of which only one could count."""
    seen: dict[str, Any] = {}
    for name in entries if isinstance(entries, dict) else ():
        if (first := seen.setdefault(fold(str(name)), name)) != name:
            raise ValueError(f"'{first}' and '{name}' are the same name; keep one")
    return entries


def _quoted_scores(scores: Any) -> dict[str, list[float]]:
    """Return the mean of each metric, followed by its standard deviation if that is given."""
    if not isinstance(scores, dict | None):
        raise ValueError("write each dataset's scores by metric, as in {orl: {acc: 0.81, nmi: [0.92, 0.01]}}")
    given = {look_up("metric", str(name), METRICS): value for name, value in (scores or {}).items()}
    return {metric: _quoted_score(metric, value) for metric, value in given.items() if value is not None}


def _quoted_score(metric: str, value: Any) -> list[float]:
    numbers, (low, high) = [], METRICS[metric].bounds
    with contextlib.suppress(ValueError):
        numbers = [float(str(x)) for x in _listed(value)]
    if len(numbers) not in (1, 2):
        raise ValueError(
            f"{metric}: {value!r:.60} is not a score; write a fraction such as 0.81, or [0.81, 0.02] with its "
            "standard deviation"
        )
    # Scores spread over their whole range have a standard deviation of half of it.
    for x, (least, most) in zip(numbers, [(low, high), (0, (high - low) / 2)]):
        if not least <= x <= most or x == float("inf"):
            hint = f"; if it is a percentage, write {x / 100:g}" if least <= x / 100 <= most < x else ""
            raise ValueError(f"{metric}: {x:g} is outside {least:g} to {most:g}{hint}")
    return numbers


def _latex(source: str) -> str:
    """Refuse what would break the table around a label."""
    bare = re.sub(r"\\[^\\]", "", re.sub(r"\\[()]", "$", source))
    if not (source.isascii() and source.isprintable()):
        raise ValueError("write it on one line in ASCII and in single quotes, as in '$\\beta$-MVC'")
    if stray := re.search(r"[%&#\\]", bare):
        raise ValueError(f"a bare {stray[0]} would break the table; write \\%, \\& or \\#, and no line break")
    depths = list(accumulate(((char == "{") - (char == "}") for char in bare), initial=0))
    if bare.count("$") % 2 or min(depths) < 0 or depths[-1]:
        raise ValueError(f"a $ or a brace has no partner in {source}")
    if re.search(r"[_^]", re.sub(r"\$.*?\$|\{.*\}", "", bare)):
        raise ValueError(
            f"_ and ^ need mathematics around them; put $ on either side of the formula in {source}"
        )
    return source


ONCE = BeforeValidator(_named_once)
LIST, WORDS, DISTINCT = BeforeValidator(_listed), BeforeValidator(_words), AfterValidator(_distinct)

Select = Annotated[str, _one_of("selection rule", *RULES, DEFAULT)]
Count = Annotated[int, Field(ge=1)]
Level = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Grid = dict[str, Annotated[list[JsonValue], Field(min_length=1), LIST]]
QuotedScores = Annotated[dict[str, list[float]], BeforeValidator(_quoted_scores), ONCE]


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

    name: str = Field(
        "", description="A built-in method, `file.py:Name`, `package.module:Name`, `file.m` or `file.R:name`."
    )
    label: str = Field("", description="The row's name in tables, `rows` and `params_from`.")
    latex: Annotated[str, AfterValidator(_latex)] = Field(
        "", description="LaTeX that stands for the label in `.tex` files, such as `'$\\ell_1$-MVC'`."
    )
    params: dict[str, JsonValue] = Field(
        {}, description="Fixed parameters. Here and in grids, `2c` is twice the number of clusters."
    )
    params_by_dataset: Annotated[dict[str, dict[str, JsonValue]], ONCE] = Field(
        {}, description="Parameters for single datasets, which there replace those of `params` and `grid`."
    )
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
    quoted: Annotated[dict[str, QuotedScores], ONCE] | None = Field(
        None, description="In place of `name`: scores printed elsewhere, as fractions, by dataset and metric."
    )

    @property
    def runs_method(self) -> bool:
        return self.labels is None and self.quoted is None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.runs_method and not self.name:
            raise ValueError("a method needs 'name'")
        if self.quoted is not None:
            if not self.label or self.name or self.labels is not None:
                raise ValueError("a quoted row runs nothing: give it a 'label', and no 'name' or 'labels'")
            if self.ranked and "ranked" in self.model_fields_set:
                raise ValueError("a quoted row is never ranked; remove 'ranked'")
        if not self.runs_method and (self.params or self.params_by_dataset or self.grid or self.params_from):
            kind = "a row of labels from a file" if self.quoted is None else "a quoted row"
            raise ValueError(f"{kind} has no params, grid or params_from")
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

    noise: Annotated[list[Amount], LIST, DISTINCT] = Field(
        [], description="Gaussian noise on every feature, in multiples of that feature's standard deviation."
    )
    outliers: Annotated[list[Annotated[Amount, Field(le=1)]], LIST, DISTINCT] = Field(
        [],
        description="Added samples, as a share of n, uniform in each feature's range; they are not scored.",
    )
    noise_views: Annotated[list[Annotated[int, Field(ge=0, le=100)]], LIST, DISTINCT] = Field(
        [], description="Numbers of added Gaussian views, each as wide as the median view but at most 1,000."
    )
    missing: Annotated[list[Annotated[Amount, Field(le=1)]], LIST, DISTINCT] = Field(
        [],
        description="Shares of the samples that lack at least one view. Each keeps a random subset of its views.",
    )
    missing_per_view: Annotated[list[Annotated[Amount, Field(lt=1)]], LIST, DISTINCT] = Field(
        [],
        description="Shares of the samples taken from every view. One that is left with none gets a view back.",
    )

    def levels(self) -> list[tuple[str, float]]:
        """Return each kind with each of its levels but 0, which is the clean data and is always scored."""
        return [(kind, level) for kind, levels in self for level in sorted(levels) if level]


class TableOptions(_Keys):
    """The value of ``table``."""

    percent: bool = Field(False, description="Print scores as percentages; a distance stays as it is.")
    std: bool = Field(True, description="`false` leaves out the standard deviations.")
    digits: Annotated[int, Field(ge=0, le=6)] | None = Field(
        None, description="Decimal places: 3, or 1 with `percent`. Scores that are printed alike are tied."
    )

    @model_validator(mode="after")
    def _some_digits(self) -> Self:
        if self.digits == 0 and not self.percent:
            raise ValueError("with 0 digits every score is 0 or 1; add `percent: true`, or ask for more")
        return self


class Config(_Keys):
    """An experiment."""

    name: Annotated[str, AfterValidator(folder_name)] = Field(
        "experiment", description="The output folder; by default the file's stem."
    )
    title: str = Field("", description="The heading of its tables, and their caption in LaTeX.")
    note: str = Field("", description="A sentence under each of its main tables.")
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
    layout: Annotated[str, _one_of("layout", "methods", "datasets", "wide")] = Field(
        "methods",
        description="`methods`: a table for each dataset. `datasets`: one table for all, with methods in "
        "columns. `wide`: one table with methods in rows.",
    )
    table: TableOptions | None = Field(None, description="How scores are printed.")
    focus: str = Field(
        "",
        description="The row that tests compare with each other one, and that figures about one method show.",
    )
    timing: bool = Field(
        False, description="Also measure a cold, isolated fit of each cell: time and memory."
    )
    perturb: Perturbations | None = Field(None, description="Also score each cell on damaged data.")
    resample: Annotated[float, Field(gt=0, lt=1)] | None = Field(
        None, description="Give each run its own subsample of this share, the same for every method."
    )
