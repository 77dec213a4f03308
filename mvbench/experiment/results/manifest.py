"""What someone needs to repeat an experiment: its config, versions, data and hardware."""

import contextlib
import functools
import platform
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import psutil

import mvbench
from mvbench.experiment.config.schema import Config
from mvbench.experiment.results.outline import DatasetInfo
from mvbench.experiment.results.records import Usage


@functools.cache
def processor() -> str:
    with contextlib.suppress(OSError, StopIteration), Path("/proc/cpuinfo").open(encoding="utf-8") as lines:
        return next(line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return platform.processor() or platform.machine()


def resolved(config: Config) -> dict[str, Any]:
    """Return a config's keys, with what it inherits and without the paths of this machine."""
    keys = config.model_dump(mode="json", exclude={"extends", "rows"})
    for key in ("datasets", "methods"):
        keys[key] = [entry.model_dump(mode="json", exclude_unset=True) for entry in getattr(config, key)]
    files = [Path(file) for file in config.tuned]
    return keys | {
        "tuned": [f"{f.parent.name}/{f.name}" if f.name == "tuned.yaml" else f.name for f in files]
    }


def describe(config: Config, datasets: list[DatasetInfo], usages: Iterable[Usage]) -> dict[str, Any]:
    hardware = {
        "system": f"{platform.system()} {platform.machine()}",
        "processor": processor(),
        "cores": psutil.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 1e9),
        "device": config.device,
    }
    if config.device != "cpu":
        with contextlib.suppress(ImportError):  # with a scheduler, the GPU is elsewhere
            import torch

            hardware["gpus"] = [
                torch.cuda.get_device_name(index) for index in range(torch.cuda.device_count())
            ]
    return {
        "config": resolved(config),
        "versions": {"mvbench": mvbench.__version__} | _versions(usages),
        "data": {info.name: info.checksum for info in datasets if info.checksum},
        "hardware": hardware,
    }


def _versions(usages: Iterable[Usage]) -> dict[str, str]:
    """Return the versions that made the runs. A cluster's nodes may have had several."""
    found = defaultdict(set)
    for used in {id(used): used for used in usages}.values():
        for key, state in used.items():
            kind, _, name = key.partition(":")
            if kind in ("python", "library", "package") or (kind == "program" and state):
                found[name or kind].add(state.partition(" ")[0])
    return {
        name: ", ".join(sorted(found[name]))
        for name in sorted(found, key=lambda name: (name != "python", name))
    }
