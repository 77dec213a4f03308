"""Finding a config, checking it, and merging what it inherits."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mvbench import methods
from mvbench.errors import InputError, fold, look_up, refusal
from mvbench.experiment.config import shipped, yamlfile
from mvbench.experiment.config.schema import Config, RowSpec
from mvbench.files import default_folder_name
from mvbench.machine import bundled
from mvbench.plugins.programs.scripts import with_function
from mvbench.plugins.reference import is_plugin

SETTINGS = ("scaling", "metrics", "nmi", "runs", "select", "budget", "timeout", "device", "table")
"""The keys that pass from a parent as they are. Datasets, methods and tuned files are merged."""


def bundled_configs() -> dict[str, Path]:
    """Return the configs that ship with mvbench, by name."""
    return {path.stem: path for path in sorted(bundled("configs").glob("*.yaml"))}


def bundled_name(path: Path) -> str:
    """Return the name of the bundled config that a file is, or is an exact copy of; "" for any other."""
    original = bundled_configs().get(path.stem)
    return path.stem if original and original.read_bytes() == path.read_bytes() else ""


def find_config(name: str | Path, folder: Path = Path()) -> Path:
    """Return the file of a config given by path or by bundled name."""
    path = folder / Path(name).expanduser()
    if path.is_file():
        return path
    if path.suffix or len(Path(name).parts) > 1:
        hint = f"; the bundled one is just '{path.stem}'" if path.stem in bundled_configs() else ""
        raise InputError(f"there is no config file {path}{hint}")
    local = {other.stem: other for other in sorted(folder.glob("*.yaml"))}
    known = local | bundled_configs()
    return known[look_up("config", str(name), known)]


def load_config(source: str | Path | Mapping[str, Any], overrides: Mapping[str, Any] | None = None) -> Config:
    """Return a config with its inheritance resolved, every row labelled and its tuned files as full paths.

    ``source`` is a path, a bundled name or the keys themselves. ``overrides`` replace whole keys.
    """
    return _Loader().load(source if isinstance(source, Mapping) else find_config(source), overrides or {})


class _Loader:
    def __init__(self) -> None:
        self.parents: dict[Path, Config | None] = {}

    def load(self, source: Path | Mapping[str, Any], overrides: Mapping[str, Any]) -> Config:
        where, folder, keys = "config", Path(), source
        if isinstance(source, Path):
            where, folder, keys = str(source), source.parent, yamlfile.read(source)
            if not isinstance(keys, dict):
                state = "is empty" if keys is None else "holds no keys"
                raise InputError(f"{where} {state}; `mvbench configs quickstart` prints one to start from")
            keys = {"name": default_folder_name(source.stem)} | keys
        try:
            own = _validate({**keys, **overrides}, where)  # type: ignore[dict-item]
            own._folder = folder
            for key in ("datasets", "methods"):
                for entry in getattr(own, key):
                    entry._folder = Path() if key in overrides else folder
            parents = [self.parent(find_config(name, folder)) for name in own.extends]
            tuned = [_tuned_file(name, Path() if "tuned" in overrides else folder) for name in own.tuned]
            return _merge(own, parents, tuned, inherit_rows="methods" not in overrides)
        except InputError as error:
            raise InputError(str(error) if str(error).startswith(where) else f"{where}: {error}") from None

    def parent(self, path: Path) -> Config:
        key = path.resolve()
        if key not in self.parents:
            self.parents[key] = None
            self.parents[key] = self.load(path, {})
        if (config := self.parents[key]) is None:
            raise InputError(f"extends: {path} inherits from itself")
        return config


def _tuned_file(name: str, folder: Path) -> str:
    """``tuned/NAME.yaml`` stands for a bundled config's winners, unless there is such a file beside the config."""
    own = folder / Path(name).expanduser()
    if not own.exists() and Path(name).parent == Path("tuned") and own.stem in bundled_configs():
        return str(shipped.path(own.stem, "tuned.yaml"))
    return str(own)


def _validate(keys: dict[str, Any], where: str) -> Config:
    try:
        config = Config.model_validate(keys)
        json.dumps(config.model_dump(), ensure_ascii=False).encode()
        return config
    except UnicodeEncodeError:
        raise InputError(
            f"{where}: it holds text that is not Unicode; if that is a file's name, rename it"
        ) from None
    except ValidationError as error:
        first = error.errors()[0]
    # Pydantic also names the branch of a union that it tried, which is no part of the file.
    steps = [step for step in first["loc"] if isinstance(step, int) or not ("[" in step or step == "str")]
    place = "".join(f", entry {step + 1}" if isinstance(step, int) else f": {step}" for step in steps)
    cause = refusal(first["msg"])
    if steps[-1:] == ["grid"]:
        cause = "write `paper`, or parameters with their values, such as {alpha: [0.1, 1]}"
    elif first["type"] != "value_error":
        cause = f"{first['input']!r:.60} is not allowed: {cause}"
    raise InputError(f"{where}{place}: {cause}")


def _labelled(row: RowSpec) -> RowSpec:
    if not row.runs_method or is_plugin(row.name):
        return row.model_copy(update={"label": row.label or with_function(row.name).rpartition(":")[2]})
    name = look_up("method", row.name, methods.names())
    return row.model_copy(update={"name": name, "label": row.label or methods.get(name).info.label})


def _merge(own: Config, parents: list[Config], tuned: list[str], *, inherit_rows: bool) -> Config:
    merged: dict[str, Any] = {
        "tuned": list(dict.fromkeys(tuned + [f for parent in parents for f in parent.tuned]))
    }
    for key in SETTINGS:
        if parents and key not in own.model_fields_set:
            merged[key] = getattr(parents[0], key)
            if any(getattr(parent, key) != merged[key] for parent in parents):
                raise InputError(f"extends: the parents differ in '{key}'; set it in this config")
    inherited = {(spec.name, *spec.files): spec for parent in parents for spec in parent.datasets}
    merged["datasets"] = own.datasets or list(inherited.values())

    rows = {fold(row.label): row for parent in parents if inherit_rows for row in parent.methods}
    added = set()
    for row in map(_labelled, own.methods):
        if fold(row.label) in added:
            raise InputError(f"methods: two rows are called '{row.label}'; give one of them another `label`")
        added.add(fold(row.label))
        rows[fold(row.label)] = row
    labels = [row.label for row in rows.values()]
    shown = [look_up("row", label, labels) for label in own.rows] if inherit_rows else []
    merged["methods"] = [rows[fold(label)] for label in dict.fromkeys(shown or labels)]
    if fold(own.focus) in rows.keys() - set(map(fold, shown or labels)):  # `rows` leaves it out
        merged["focus"] = ""
    return own.model_copy(update=merged)
