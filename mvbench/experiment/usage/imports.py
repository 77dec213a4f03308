"""Which of mvbench's modules import what, as they really do it.

Built-in methods share a process, so its loaded modules are too many for any one of them. A method has used only
what it reaches in this graph.
"""

import builtins
import sys
from collections import defaultdict
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from mvbench.experiment.usage.installed import own_digest

_python_import = builtins.__import__
_imported: dict[str, set[str]] = defaultdict(set)
_digests: dict[str, str] = {}


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "mvbench"


def _noting_import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    module = _python_import(name, globals, locals, fromlist, level)
    if globals and _is_ours(importer := globals.get("__name__") or ""):
        parts = [getattr(module, part, None) for part in fromlist or ()]
        submodules = [part.__name__ for part in parts if isinstance(part, ModuleType)]
        # `from package import module` takes nothing from the package's own file.
        _imported[importer].update(submodules, [name] * (not parts or len(submodules) < len(parts)))
        source_digest(importer)  # now, as the file may be edited while this process still runs its old code
    return module


def follow() -> None:
    """Note every import from now on."""
    builtins.__import__ = _noting_import


def stop() -> None:
    builtins.__import__ = _python_import


def source_digest(module: str) -> str:
    """Return the hash of one of mvbench's modules as this process imported it."""
    if module not in _digests:
        _digests[module] = own_digest(module)
    return _digests[module]


def reached(roots: Iterable[str]) -> set[str]:
    """Return some of mvbench's modules with all that they have imported, directly or through one another."""
    found, waiting = set(), list(roots)
    while waiting:
        if (module := waiting.pop()) not in found:
            found.add(module)
            waiting += _imported.get(module, ())
    return found


def split(modules: Iterable[str]) -> tuple[dict[str, str], list[str]]:
    """Return the hash of each module that is mvbench's, and the file of the top package of every other one."""
    modules = set(modules)
    tops = {module.partition(".")[0] for module in modules if not _is_ours(module)}
    files = [getattr(sys.modules.get(top), "__file__", None) for top in tops - sys.stdlib_module_names]
    return {module: source_digest(module) for module in modules if _is_ours(module)}, list(
        filter(None, files)
    )
