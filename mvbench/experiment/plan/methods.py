"""A method as planning sees it. Whatever needs a plug-in's code is asked of a worker, so none of it runs here."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mvbench import methods
from mvbench.arrays import Matrix
from mvbench.errors import InputError, look_up
from mvbench.experiment.execute.memory import copies_bytes
from mvbench.experiment.execute.messages import Answer, Request
from mvbench.experiment.results.records import Usage
from mvbench.methods.base import Clusterer
from mvbench.plugins import objects, signature
from mvbench.plugins.reference import MethodRef, in_folder, is_plugin, locate

Ask = Callable[[Request], Answer]
_WITHOUT = {
    "n_clusters": "it is not told the number of clusters",
    "random_state": "it gets no seed but that of the global generators; if it needs none, set seeded = False",
}


class Method:
    """A built-in method or a plug-in."""

    def __init__(self, ref: MethodRef, ask: Ask) -> None:
        self.ref, self._ask = ref, ask
        self.on_import: Usage = {}
        """What importing a plug-in uses today."""
        self._answers: dict[str, Any] = {}
        self.signature: signature.Signature = self._call(signature.describe)
        self.info = self.signature.info

    def _call(self, function: Callable[..., Any], *args: Any) -> Any:
        key = json.dumps([function.__name__, args], default=repr)
        if key in self._answers:
            return self._answers[key]
        if self.ref.builtin:
            return self._answers.setdefault(key, function(self.ref, *args))
        answer = self._ask(Request(function, self.ref, args))
        if answer.status != "ok":
            cause = answer.error.splitlines()[-1]
            raise InputError(
                answer.error if answer.is_input_error else f"{self.ref.name} cannot be used: {cause}"
            )
        self.on_import = self.on_import or answer.used
        return self._answers.setdefault(key, answer.value)

    def check(self, params: Mapping[str, Any]) -> dict[str, Any]:
        """Return parameters in their declared types, or raise an InputError that names the bad one."""
        checked = self.signature.check(params)
        return (
            dict(self._call(signature.check_params, checked))
            if checked and self.signature.has_checks
            else checked
        )

    def remarks(self, label: str) -> list[str]:
        """Name the arguments that a plug-in would be expected to take, and does not."""
        return [f"{label} takes no {name}, so {_WITHOUT[name]}" for name in self.signature.ignores]

    def memory_bytes(self, params: Mapping[str, Any], n_samples: int, dims: Sequence[int]) -> float:
        """Return the memory that a fit needs, or raise an InputError if the method refuses this shape."""
        if self.signature.has_checks:
            return self._call(signature.memory_bytes, params, n_samples, dims)
        stand_in = Clusterer(n_clusters=params.get("n_clusters", 1))
        stand_in.info = self.info  # type: ignore[misc]
        stand_in.check_shape(n_samples, dims)
        return stand_in.memory_bytes(n_samples, dims)


class Resolver:
    """Finds methods by name, and describes each only once."""

    def __init__(self, ask: Ask) -> None:
        self._ask, self._found = ask, dict[MethodRef, Method]()
        self._objects: dict[str, tuple[bytes, str, tuple[str, ...]]] = {}

    def add(self, target: Callable, defaults: dict[str, Any]) -> str:
        """Take in a class or function as it is now, and return the name that means it."""
        found = objects.packed(target, defaults)
        self._objects[name := f"<object {found[1][:12]}>:{objects.name_of(target)}"] = found
        return name

    def __call__(self, name: str, base: Path = Path(), watch: Sequence[str] = ()) -> Method:
        """Return the method that a name means. A plug-in's path, and those of ``watch``, start at ``base``."""
        if name in self._objects:
            pickled, digest, sources = self._objects[name]
            ref = replace(in_folder(name, digest, Path.cwd(), base, watch), pickled=pickled, sources=sources)
        elif is_plugin(name):
            ref = locate(name, base, watch)
        elif watch:
            raise InputError("`watch` is for your own methods")
        else:
            cls = methods.get(name := look_up("method", name, methods.names()))
            ref = MethodRef(name, cls.__module__, cls.__name__)
        if ref not in self._found:
            self._found[ref] = Method(ref, self._ask)
        return self._found[ref]


def those_that_fit(views: Sequence[Matrix], free: float) -> str:
    """Name the built-in methods that need no more than some memory beside these views."""

    def needed(model: Clusterer) -> float:
        copies = copies_bytes(views, model.info, model.scaling)
        return copies + model.memory_bytes(views[0].shape[0], [X.shape[1] for X in views])

    names = [name for name in methods.names() if needed(methods.get(name)()) <= free]
    return f"these methods would fit: {', '.join(names)}" if names else "no built-in method would fit"
