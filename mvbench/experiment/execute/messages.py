"""What passes between a command and its workers."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mvbench.plugins.reference import MethodRef

if TYPE_CHECKING:  # a command starts its first worker before it imports any numerics
    from mvbench.experiment.results.records import Status, Usage
    from mvbench.numerics.views import Views


@dataclass(frozen=True)
class Request:
    """A call of ``function(method, *args)`` in a worker. A fit gets a `Fit` after the method."""

    function: Callable[..., Any]
    method: MethodRef
    args: tuple = ()
    is_fit: bool = False
    scaling: str = "none"
    """The scaling that a fit will ask for, so that the worker can keep it for the next."""
    timeout: float | None = None
    timed: bool = False
    """A cold fit in a process of its own, whose peak memory is measured."""
    remote: bool = False
    """The worker may lack the user's disk."""


@dataclass
class Answer:
    """The value of a request, or why it has none."""

    value: Any = None
    status: Status = "ok"
    error: str = ""
    is_input_error: bool = False
    limit: float | None = None
    used: Usage = field(default_factory=dict)
    peak_bytes: int | None = None
    mirrored: bool = False
    """It ran on a copy of the bundle, not on the user's disk."""


@dataclass
class Fit:
    """What a function that fits a method gets from its process."""

    views: Views
    seed: Callable[[int], None]
    """Seeds the global generators for a plug-in, PyTorch's even if that is imported later."""
    start: Callable[[], None]
    """Starts the clock for the timeout, and the measuring of memory. Call it once the method is imported."""
    device: str = "cpu"
    """The function sets it, so that a lack of memory is put down to the right device."""


Payload = bytes | Path
"""Views, pickled or in a folder of `mvbench.experiment.execute.sharing`."""


class Data(NamedTuple):
    """The views of a fit. ``payload`` is called only if the worker does not hold them yet."""

    key: str
    payload: Callable[[], Payload]


@dataclass(frozen=True)
class Bundle:
    """Some of the user's files as a command first found them, by absolute path. A folder's content is None."""

    files: Mapping[str, bytes | None] = field(default_factory=dict)
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
