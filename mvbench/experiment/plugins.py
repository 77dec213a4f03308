"""From the name of a method, built in or a user's, to something that any process can build."""

import contextlib
import dataclasses
import functools
import inspect
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from mvbench import methods
from mvbench.errors import InputError, look_up, unknown
from mvbench.experiment import external, sources
from mvbench.experiment.config import is_plugin
from mvbench.methods.base import Clusterer, Info, SingleViewClusterer


@dataclass(frozen=True)
class MethodRef:
    """A method and the hash of its source. It holds only text, so that it travels to any worker."""

    name: str
    module: str
    attribute: str
    digest: str
    local: sources.Sources = field(default_factory=dict, repr=False)
    """The user's own modules."""

    @property
    def builtin(self) -> bool:
        return not is_plugin(self.name)

    def target(self) -> Any:
        """Import the class or function."""
        if self.local:
            sources.activate(self.local)
        return getattr(import_module(self.module), self.attribute)

    def current_digest(self) -> str:
        """Return the hash of the source as this process finds it."""
        if self.module.startswith("mvbench."):
            return sources.own_digest(self.module)
        ours = sources.own_digest(external.__name__)
        if not self.local:  # an installed library, known by its version and the method's own file
            version = getattr(import_module(self.module.partition(".")[0]), "__version__", "")
            file = inspect.getfile(import_module(self.target().__module__))
            return sources.digest({f"{version} {ours}": sources.read_module(Path(file))})
        imported = {n for name, module in self.local.items() for n in sources.imports(name, module)}
        if used := sorted(name for name in imported if name.partition(".")[0] == "mvbench"):
            ours += sources.own_digest(*used, *(methods.get(name).__module__ for name in methods.names()))
        return sources.digest(self.local) + ours

    def build(self, params: Mapping[str, Any]) -> Clusterer:
        """Return the method with these parameters, ready to fit."""
        target = self.target()
        if _is_clusterer(target):
            return target(**params)
        options = {"scaling": getattr(target, "scaling", "unit")} | dict(params)
        common: dict[str, Any] = {
            name: options.pop(name) for name in ("n_clusters", "scaling", "random_state") if name in options
        }
        return external.External(target=target, options=options, **common)


def _is_clusterer(target: Any) -> bool:
    return inspect.isclass(target) and issubclass(target, Clusterer)


class Signature:
    """What planning needs to know of a method: its parameters, their defaults and its `Info`."""

    def __init__(self, method: MethodRef) -> None:
        target = method.target()
        self._checker: type[Clusterer] | None = target if _is_clusterer(target) else None
        self.single_view = self._checker is not None and issubclass(target, SingleViewClusterer)
        self.defaults, self._takes_any = external.parameters(target)
        self.info: Info = target.info if self._checker else external.describe(target, method.attribute)
        if not self._checker:
            self.defaults |= {"n_clusters": None, "scaling": getattr(target, "scaling", "unit")}
        self.defaults.pop("random_state", None)

    def accepts(self, name: str) -> bool:
        return self._takes_any or name in self.defaults

    def check(self, params: Mapping[str, Any]) -> dict[str, Any]:
        """Return parameters in their declared types, or raise an InputError that names the bad one."""
        if "random_state" in params:
            raise InputError("random_state is not a setting: each run gets its own seed")
        if self._checker:
            return self._checker.check_params(params)
        for name in params:
            if not self.accepts(name):
                raise InputError(f"{self.info.label}: {unknown('parameter', name, self.defaults)}")
        common = {name: params[name] for name in ("n_clusters", "scaling") if name in params}
        return {**params, **_Common.check_params(common)}

    def complete(self, params: Mapping[str, Any]) -> dict[str, Any]:
        """Add the defaults, so that a run's key is the same whether or not they were spelt out."""
        for name, value in self.defaults.items():
            if value is inspect.Parameter.empty and name not in params:
                raise InputError(f"{self.info.label} needs the parameter '{name}'; give it under `params`")
        return self.plain_defaults | dict(params)

    @functools.cached_property
    def plain_defaults(self) -> dict[str, Any]:
        """The defaults that JSON can hold. Any other is left to the method, whose source the key covers."""
        plain = (bool, int, float, str, type(None))
        return self.check({k: v for k, v in self.defaults.items() if type(v) in plain and k != "n_clusters"})


class _Common(Clusterer):
    info = Info(label="plug-in", source="")


def resolve(name: str, base_dir: Path = Path()) -> MethodRef:
    """Return the method that a name means. A plug-in's module is run, and a path starts at ``base_dir``."""
    if not is_plugin(name):
        cls = methods.get(name := look_up("method", name, methods.names()))
        return MethodRef(name, cls.__module__, cls.__name__, sources.own_digest(cls.__module__))
    place, colon, attribute = name.rpartition(":")
    if not colon or not attribute.isidentifier():
        raise InputError(f"'{name}' must end with the class or function to run, as in my_method.py:Mine")
    try:
        module, local = (
            _file(base_dir / Path(place).expanduser()) if place.endswith(".py") else _package(place, base_dir)
        )
        if local:
            sources.activate(local)
        with contextlib.redirect_stdout(sys.stderr):
            names = vars(import_module(module))
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"importing {place} failed: {type(error).__name__}: {error}") from error
    target = getattr(sys.modules[module], attribute, None)
    if target is None:
        known = [key for key, value in names.items() if callable(value) and not key.startswith("_")]
        raise InputError(f"{place}: {unknown('class or function', attribute, known)}")
    if not callable(target) or (inspect.isclass(target) and not hasattr(target, "fit_predict")):
        raise InputError(f"{name} must be a function of the views, or a class with fit_predict(views)")
    method = MethodRef(name, module, attribute, "", local)
    return dataclasses.replace(method, digest=method.current_digest())


def _file(path: Path) -> tuple[str, sources.Sources]:
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    name = "mvbench_plugin"  # not the file's stem, which may be that of a library, such as select.py
    main = sources.read_module(path.resolve())
    return name, {name: main} | sources.collect(
        sources.imports(name, main), path.resolve().parent, with_packages=True
    )


def _package(module: str, base_dir: Path) -> tuple[str, sources.Sources]:
    top = module.partition(".")[0]
    spec = PathFinder.find_spec(top, [str(base_dir.resolve()), *sys.path])
    if spec is None or top == "mvbench":
        return module, {}
    root = Path(next(iter(spec.submodule_search_locations or [str(spec.origin)]))).parent
    installed = root.name in ("site-packages", "dist-packages") or top in sys.stdlib_module_names
    return module, {} if installed else sources.collect([module], root, with_packages=True)
