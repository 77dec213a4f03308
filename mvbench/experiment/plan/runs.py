"""A run, and the keys under which it is sought in the store."""

import functools
import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

from mvbench.experiment.plan.methods import Method
from mvbench.experiment.plan.variants import DataVariant
from mvbench.experiment.results.records import Embedding


def fingerprint(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


@dataclass(frozen=True, eq=False)
class Setting:
    """One method with all its parameters on one dataset."""

    method: Method
    params: dict[str, Any]
    key: str
    """Shared by the runs under every seed and on every variant of the data. ``--fresh`` retires them together."""


@dataclass(eq=False, slots=True)
class Run:
    """One setting on one variant of its data, under one seed."""

    setting: Setting
    variant: DataVariant
    seed: int
    title: str
    timed_on: str = ""
    """For a cold, isolated fit: the hardware."""
    picture: bool = False
    """A figure needs its affinity."""
    embedding: Embedding = ""
    key: str = field(init=False)
    """What is asked for. Which stored run answers it, if any, depends on what each one used."""

    def __post_init__(self) -> None:
        self.key = f"{_inputs(self.setting.key, self.variant.key, self.timed_on)}-{self.seed}"

    @property
    def method(self) -> Method:
        return self.setting.method

    @property
    def solve(self) -> str:
        """Equal for the runs that one solve serves."""
        return self.key if self.method.info.seeded else self.key.partition("-")[0]


_inputs = functools.lru_cache(1)(fingerprint)
"""The runs under one seed after another have the same inputs."""
