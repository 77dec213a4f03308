"""What planning needs to know of a method, in plain values that can leave the process which imported it."""

import dataclasses
import inspect
import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np

from mvbench.errors import InputError, unknown
from mvbench.methods.base import Clusterer, Info, SingleViewClusterer
from mvbench.plugins import adapter
from mvbench.plugins.loading import load
from mvbench.plugins.reference import MethodRef

_PLAIN = (bool, int, float, str, type(None))


@dataclass(frozen=True, kw_only=True)
class Signature:
    """A method's parameters and its `Info`."""

    info: Info
    names: tuple[str, ...]
    """The parameters that a config may set."""
    required: tuple[str, ...]
    defaults: dict[str, Any]
    """Those that JSON can hold. Any other is left to the method."""
    single_view: bool
    ignores: tuple[str, ...]
    """Those of ``n_clusters`` and ``random_state`` that it should take and does not."""
    has_checks: bool
    """It checks its parameters or states its memory in code, which only its own process can run."""
    missing: str
    """What `missing_requirements` says."""
    seed_names: tuple[str, ...] = ("random_state",)
    """The names under which it gets the seed."""

    def accepts(self, name: str) -> bool:
        return name in self.names or (adapter.ANY in self.names and name not in adapter.SUPPLIED)

    def check(self, params: Mapping[str, Any]) -> dict[str, Any]:
        """Check the names of parameters, and the values of those that every method has."""
        for name in params:
            if name in self.seed_names:
                raise InputError(f"{name} is not a setting: each run gets its own seed")
            if not self.accepts(name):
                known = [name for name in self.names if name != adapter.ANY]
                raise InputError(f"{self.info.label}: {unknown('parameter', name, known)}")
        if self.has_checks:
            return dict(params)
        return {**params, **_common(params)}

    def complete(self, params: Mapping[str, Any]) -> dict[str, Any]:
        """Add the defaults, so that a run's key is the same whether or not they were spelt out."""
        for name in self.required:
            if name not in params:
                raise InputError(f"{self.info.label} needs the parameter '{name}'; give it under `params`")
        return self.defaults | dict(params)


class _Common(Clusterer):
    info = Info(label="plug-in")


def _common(params: Mapping[str, Any]) -> dict[str, Any]:
    return _Common.check_params({name: params[name] for name in ("n_clusters", "scaling") if name in params})


def describe(method: MethodRef) -> Signature:
    """Import a method and return its signature."""
    target = load(method)
    info = adapter.info_of(target, method.attribute)
    defaults = {k: v for k, v in adapter.parameters(target).items() if k not in adapter.SUPPLIED}
    defaults["scaling"] = _default_scaling(target, defaults)
    wanted = ["n_clusters", "random_state"] if info.seeded else ["n_clusters"]
    takes = set(wanted) if adapter.is_clusterer(target) else adapter.supplied(target)
    plain = {k: v for k, v in defaults.items() if type(v) in _PLAIN and k != adapter.ANY}
    return Signature(
        info=_plain(info),
        names=("n_clusters", *defaults),
        required=tuple(name for name, value in defaults.items() if value is inspect.Parameter.empty),
        defaults=check_params(method, plain),
        single_view=inspect.isclass(target) and issubclass(target, SingleViewClusterer),
        ignores=tuple(name for name in wanted if name not in takes),
        has_checks=hasattr(target, "memory_bytes"),
        missing=missing_requirements(info.requires),
        seed_names=("random_state", *(target.seed_names if isinstance(target, adapter.External) else ())),
    )


def _default_scaling(target: Any, defaults: Mapping[str, Any]) -> Any:
    stated = getattr(target, "scaling", "unit")
    return defaults.get("scaling", stated) if adapter.is_clusterer(target) else stated


def _plain(info: Info) -> Info:
    """Return an `Info` that holds nothing of a plug-in's own types."""
    try:
        grid = {name: list(values) for name, values in info.grid.items()}
        fields = dataclasses.asdict(dataclasses.replace(info, grid={})) | {"grid": grid}
        fields["dense_arrays"] = float(info.dense_arrays)
        return Info(**json.loads(json.dumps(fields, default=np.generic.item)))
    except (AttributeError, TypeError, ValueError):
        raise InputError(
            f"{info.label}: `grid` must map parameters to lists of numbers or words, `dense_arrays` be a number "
            "and `requires` a list of names"
        ) from None


def check_params(method: MethodRef, params: Mapping[str, Any]) -> dict[str, Any]:
    """Return parameters in the types that a method declares, or raise an InputError that names the bad one."""
    target: Any = load(method)
    if not adapter.is_clusterer(target):
        return {**params, **_common(params)}
    own = {name: value for name, value in params.items() if name in adapter.parameters(target)}
    checked = _common({name: params[name] for name in params.keys() - own.keys()}) | target.check_params(own)
    # A value that became a path or an enumeration stays as it was given: the method converts it again.
    return {name: checked[name] if type(checked.get(name, ())) in _PLAIN else params[name] for name in params}


def memory_bytes(method: MethodRef, params: Mapping[str, Any], n_samples: int, dims: Sequence[int]) -> float:
    """Return the memory that a method states for a fit, or raise an InputError if it refuses this shape."""
    model = adapter.build(load(method), params, method.attribute)
    model.check_shape(n_samples, dims)
    return float(model.memory_bytes(n_samples, dims))


def missing_requirements(requires: Sequence[str]) -> str:
    """Say which of some packages and programs this machine lacks; nothing if it has them all."""
    absent = [
        name for name in requires if not (name.isidentifier() and find_spec(name)) and not shutil.which(name)
    ]
    return f"it needs {' and '.join(absent)}, which must be installed first" if absent else ""
