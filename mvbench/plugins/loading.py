"""Importing a method. A plug-in is imported only in a process of its own, which this module sets up."""

import inspect
import os
import random
import sys
from collections.abc import Callable
from importlib import import_module, invalidate_caches
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType, SimpleNamespace

import numpy as np

from mvbench.errors import InputError, unknown
from mvbench.plugins import objects
from mvbench.plugins.programs.program import Program
from mvbench.plugins.programs.scripts import is_program
from mvbench.plugins.reference import MethodRef


def enter(method: MethodRef) -> None:
    """Give this process what a script in the plug-in's folder would have, and no arguments."""
    os.chdir(method.cwd)
    sys.path.insert(0, method.folder)
    sys.path += [entry for entry in method.search_path if entry not in sys.path]
    sys.argv = [str(Path(method.folder, method.module))]
    invalidate_caches()


def seed_globally(seed: int) -> None:
    """Seed the global generators of Python, NumPy and PyTorch, from which much research code draws."""
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)


def load(method: MethodRef) -> Callable:
    """Return a method's class or function, or raise an InputError that says why there is none."""
    if method.builtin:
        return getattr(import_module(method.module), method.attribute)
    if is_program(method.module):
        return Program(Path(method.folder, method.module), method.attribute)
    place = method.name.rpartition(":")[0]
    try:
        module = _module(method)
        target = getattr(module, method.attribute, None)
    except MemoryError:
        raise
    except BaseException as error:
        raise InputError(f"importing {place} failed: {type(error).__name__}: {error}") from error
    if target is None:
        known = [key for key, value in vars(module).items() if callable(value) and not key.startswith("_")]
        raise InputError(f"{place}: {unknown('class or function', method.attribute, known)}")
    if not callable(target) or (inspect.isclass(target) and not hasattr(target, "fit_predict")):
        raise InputError(f"{method.name} must be a function of the views, or a class with fit_predict(views)")
    return target


def _module(method: MethodRef) -> object:
    if method.pickled:
        return SimpleNamespace(**{method.attribute: objects.unpacked(method.pickled)})
    is_file = method.module.endswith(".py")
    return _import_file(Path(method.folder, method.module)) if is_file else import_module(method.module)


def _import_file(path: Path) -> ModuleType:
    """Import a file under its own name, by which its helpers and subprocesses find it, if that name is free."""
    name, file = path.stem, str(path)
    if getattr(sys.modules.get(name), "__file__", None) != file and (
        name in sys.modules or name in sys.stdlib_module_names or "." in name or path.with_suffix("").is_dir()
    ):
        name = "mvbench_plugin"
    if name not in sys.modules:
        spec = spec_from_file_location(name, file)
        assert spec and spec.loader
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]
