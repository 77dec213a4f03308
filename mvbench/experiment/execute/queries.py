"""Questions about the machine on which a worker runs."""

from collections.abc import Callable
from typing import Any

from mvbench.experiment.execute import memory
from mvbench.experiment.execute.messages import Request
from mvbench.experiment.usage import state
from mvbench.plugins.reference import MethodRef


def request(query: Callable[..., Any], *args: Any) -> Request:
    return Request(query, MethodRef(query.__name__, __name__, query.__name__), args)


def states(_: MethodRef, keys: list[str]) -> dict[str, str]:
    return {key: state.state(*key.split(":", 1)) for key in keys}


def free_bytes(_: MethodRef, device: str) -> float | None:
    return memory.free_bytes(device)
