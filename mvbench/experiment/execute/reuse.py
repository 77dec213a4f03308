"""Which stored run, if any, may stand for a run that is asked for."""

import functools
from collections.abc import Callable, Iterable, Mapping

from mvbench.experiment.plan.methods import Method
from mvbench.experiment.plan.runs import Run
from mvbench.experiment.results.records import Record, Usage
from mvbench.experiment.usage.events import CHANGED
from mvbench.experiment.usage.state import CONTENT, Current, describe, of_kind

MORE_MEMORY = 1.25
"""A run that lacked memory is tried again with this many times as much. Free memory is never quite the same."""


def is_reusable(record: Record) -> bool:
    """Tell whether a run would end the same way again. An error may have passed, and a check is soon repeated."""
    return bool(record.used) and (record.status == "ok" or record.limit is not None)


class Reuse:
    """Judges stored runs against the present state of all that they used."""

    def __init__(self, current: Current, free_bytes: Callable[[str], float | None]) -> None:
        self._current, self._free_bytes = current, functools.cache(free_bytes)
        self._judged: dict[tuple[int, Method], tuple[Usage, list[str]]] = {}

    def pick(self, run: Run, stored: list[Record], timeout: float | None) -> tuple[Record | None, list[str]]:
        """Return the stored run that holds, or else what has changed since the latest one."""
        obstacles = []
        for record in stored if len(stored) < 2 else sorted(stored, key=lambda record: record.status != "ok"):
            found = self._changes(record.used, run.method) or self._lifted_limit(record, run, timeout)
            if not found and not lacks_picture(record, run):
                return record, []
            obstacles.append(found)
        return None, obstacles[0] if obstacles else []

    def _changes(self, used: Usage, method: Method) -> list[str]:
        if (key := (id(used), method)) not in self._judged:
            # A file that is new on the search path, or a package that is newly installed, is in no old record.
            new = [key for key in of_kind(method.on_import, *CONTENT, "package") if key not in used]
            changes = self._current.changes(used, method.ref) or [describe(key, method.ref) for key in new]
            self._judged[key] = used, changes  # holding `used` keeps its id from being given to another
        return self._judged[key][1]

    def _lifted_limit(self, record: Record, run: Run, timeout: float | None) -> list[str]:
        if record.limit is None:
            return []
        if record.status == "timed out":
            return ["the timeout"] if timeout is None or timeout > record.limit else []
        free = self._free_bytes(str(run.setting.params.get("device", "cpu")))
        return ["the free memory"] if free is None or free > MORE_MEMORY * record.limit else []


def lacks_picture(record: Record, run: Run) -> bool:
    """Tell whether a figure needs something that this run did not store."""
    lacks_affinity = run.picture and record.affinity is None
    return record.status == "ok" and (
        lacks_affinity or (run.embedding == "needed" and record.embedding is None)
    )


def edited_meanwhile(records: Iterable[Record], method: Method, current: Current) -> list[str]:
    """Name the user's files that some of these runs found in one state and some in another."""
    first: dict[str, str] = {}
    differing: dict[str, None] = {}
    usages: Mapping[int, Usage] = {id(record.used): record.used for record in records}
    for used in usages.values():
        for key, state in of_kind(used, *CONTENT).items():
            if state == CHANGED or first.setdefault(key, state) != state:
                differing[key] = None
    return [describe(key, method.ref) for key in differing if current.here(key, method.ref)]
