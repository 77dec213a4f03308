"""A function in a MATLAB or R file, as a plug-in."""

import warnings
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from mvbench.arrays import Array
from mvbench.errors import InputError
from mvbench.methods.base import ClusteringWarning
from mvbench.plugins.adapter import ANY, External, Outcome, checked_labels
from mvbench.plugins.attributes import OPTIONAL
from mvbench.plugins.programs import header, interpreters, process, scripts
from mvbench.plugins.programs.journal import announce

_LABELS = ("labels", "cluster", "clustering")
"""Where a struct or list has the labels. R's kmeans and pam use the last two names."""
_FIELDS = (*_LABELS, *OPTIONAL, *(name.rstrip("_") for name in OPTIONAL))
_SUPPLIED = {"seed": "random_state", "random_state": "random_state", "present": "present"}
"""The arguments after the views and k that mvbench fills, with the name that a Python plug-in has for each."""
_ITS_OWN = object()
"""The default of a parameter, which only the function knows."""


class Program(External):
    """Calls ``function(X, k, ...)``. Each further argument gets what its name asks for."""

    seed_names = ("seed",)

    def __init__(self, file: Path, function: str) -> None:
        self._file, self._is_r = file, file.name.endswith(scripts.R)
        self._function = function if self._is_r else file.stem
        announce("module", file, file.read_bytes())
        self._header = found = header.read(file, function)
        vars(self).update(found.declared)

        self._interpreter = None
        for interpreter in (able := interpreters.for_file(file.name)):
            announce("interpreter", interpreter.name)
            if interpreter.find():
                self._interpreter = interpreter
                break
        else:
            self.requires = ["Rscript" if self._is_r else " or ".join(each.name for each in able)]

        arguments = found.arguments
        if arguments[-1] in header.REST and len(arguments) < 3:  # it also takes the views or k
            arguments = ["X", "k", arguments[-1]]
        self._n_leading, self._named = len(arguments[:2]), arguments[2:]
        open_ended = (name for name in self._named if name in found.structs or name in header.REST)
        self._struct = next((name for name in open_ended if name not in _SUPPLIED), None)
        """The argument that takes every parameter which has no argument of its own."""
        own = [
            _SUPPLIED.get(name, name) for name in self._named if name not in (self._struct, "~", *header.REST)
        ]
        # The seed reaches every program, through the generators of its interpreter.
        names = ["n_clusters"] * (self._n_leading == 2) + ["random_state", *own] + [ANY] * bool(self._struct)
        self.parameters = dict.fromkeys(names, _ITS_OWN)

    def __call__(self, views: list[Any], **options: Any) -> Outcome:
        assert self._interpreter
        start, seed = perf_counter(), options["random_state"] or 0
        values = [views, options.get("n_clusters")][: self._n_leading]
        named = self._arguments(options, seed)
        if not self._is_r:  # MATLAB passes by position, so a gap is filled with []
            count = max((place + 1 for place, name in enumerate(self._named) if name in named), default=0)
            values, named = values + [named.get(name) for name in self._named[:count]], {}
        job = {
            "folder": str(self._file.parent),
            "file": self._file.name,
            "name": self._function,
            "seed": seed,
            "values": {f"at{place}": value for place, value in enumerate(values)},
            "named": named,
            "outputs": self._outputs(),
            "fields": _FIELDS,
        }
        answer, printed = process.call(self._interpreter, self._file, job)
        try:
            labels = _labels(answer, views[0].shape[0])
        except InputError as error:
            text = f"{self._interpreter.name} printed:\n{printed}\n" * bool(printed) + str(error)
            raise (MemoryError if answer.get("out_of_memory") else InputError)(text) from None
        untimed = max(perf_counter() - start - answer["seconds"].item(), 0)
        return Outcome(labels, _attributes(answer["found"]), untimed)

    def _arguments(self, options: dict[str, Any], seed: int) -> dict[str, Any]:
        """Return the arguments after the views and k that have a value, by name."""
        given = options | {"seed": seed}
        rest = {
            name: options[name] for name in options if name not in ("n_clusters", *_SUPPLIED, *self._named)
        }
        named = {name: given[name] for name in self._named if name in given}
        if self._struct == "...":
            return named | rest
        if self._struct == "varargin":  # inputParser would refuse a field that it does not expect
            return named | {self._struct: rest}
        if self._struct in named:  # a parameter has the struct's own name
            if not rest:
                return named
            rest[self._struct] = named[self._struct]
        return named | ({self._struct: rest | {"seed": seed}} if self._struct else {})

    def _outputs(self) -> list[str]:
        """Return the outputs to ask MATLAB for. It refuses to return one that the function has not set."""
        names, structs = self._header.outputs or ["labels"], self._header.structs
        count = max(
            (place + 1 for place, name in enumerate(names) if name in (*_FIELDS, *structs)), default=1
        )
        return names[:count] if "labels" in names else ["labels", *names[1:count]]


def _labels(answer: dict[str, Any], n_samples: int) -> Array:
    """Return the labels in a driver's answer, or raise an InputError of one line."""
    if "error" in answer:
        raise InputError(" ".join(answer["error"].split()) or "an error without a message")
    if (labels := next((answer["found"][name] for name in _LABELS if name in answer["found"]), None)) is None:
        raise InputError("the method must return its labels, or a struct or list that has them as `labels`")
    with np.errstate(invalid="ignore"):  # R's NA is a NaN that signals
        return checked_labels(labels, n_samples)


def _attributes(found: dict[str, Any]) -> dict[str, Any]:
    learned = {name: found.get(name, found.get(name.rstrip("_"))) for name in OPTIONAL}
    for name, value in learned.items():
        if isinstance(value, str):  # a driver describes what it cannot send
            warnings.warn(
                f"{name} is not shown: it must be numbers, not {value}", ClusteringWarning, stacklevel=2
            )
    return {name: value for name, value in learned.items() if not isinstance(value, str)}
