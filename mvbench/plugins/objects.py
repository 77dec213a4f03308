"""A method given as a Python object, as in a notebook: pickled for the workers, and known by its content.

What a module defines travels by name, and is imported and watched like any plug-in. What a notebook or a script
defines travels by value, with all the global variables that it names.
"""

import functools
import hashlib
import inspect
import io
import linecache
import marshal
import pickle
import re
from collections.abc import Callable
from types import CodeType
from typing import Any

import cloudpickle

from mvbench.errors import InputError

_CODE = (
    *("co_code", "co_consts", "co_exceptiontable", "co_flags", "co_names", "co_varnames"),
    *("co_freevars", "co_cellvars", "co_argcount", "co_posonlyargcount", "co_kwonlyargcount"),
)
"""What decides how code behaves. Its file and line change each time that a notebook's cell is run."""
_CLASS_ID = re.compile("[0-9a-f]{32}")
"""The random name by which cloudpickle tells one class object from another."""
_ADDRESS = re.compile(" at 0x[0-9a-fA-F]+>")
"""The end of a function's repr, as in the docstring that a dataclass gets."""


class _Pickler(cloudpickle.Pickler):
    """Keeps the file that each piece of code names, which cloudpickle drops, and lists those files."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.files: set[str] = set()

    def reducer_override(self, item: Any) -> Any:
        if isinstance(item, CodeType):
            self.files.add(item.co_filename)
            return marshal.loads, (marshal.dumps(item),)
        return super().reducer_override(item)


class _ContentPickler(cloudpickle.Pickler):
    """Writes all that cloudpickle does, less what differs between processes. The result is only hashed."""

    def persistent_id(self, item: Any) -> Any:
        if isinstance(item, CodeType):
            return [getattr(item, name) for name in _CODE]
        if type(item) in (set, frozenset):
            return [type(item), *sorted(map(_digest, item))]
        if (
            type(item) is str
        ):  # pickle refers back to one that it has met, and equal ones are only sometimes one
            return bytearray(_ADDRESS.sub(">", item).encode(errors="surrogatepass"))
        return None

    def reducer_override(self, item: Any) -> Any:
        reduced = super().reducer_override(item)
        if inspect.isclass(item) and isinstance(reduced, tuple):
            arguments = tuple(a for a in reduced[1] if not (isinstance(a, str) and _CLASS_ID.fullmatch(a)))
            return (reduced[0], arguments, *reduced[2:])
        return reduced


def _digest(item: Any) -> str:
    _ContentPickler(written := io.BytesIO()).dump(item)
    return hashlib.sha256(written.getbuffer()).hexdigest()[:32]


def split(method: Any) -> tuple[Callable, dict[str, Any]]:
    """Return the class or function of a method, and the parameters that an estimator or a partial sets."""
    if isinstance(method, functools.partial) and not method.args:
        return method.func, dict(method.keywords)
    if inspect.isclass(method) or not hasattr(method, "fit_predict"):
        if not callable(method):
            raise InputError(f"{method!r:.60} is no method: give a name, a function, a class or an estimator")
        return method, {}
    if not hasattr(method, "get_params"):
        name = type(method).__name__
        raise InputError(
            f"this {name} has no get_params; give the class itself, and its arguments as `params`"
        )
    return type(method), method.get_params(deep=False)


def name_of(target: Callable) -> str:
    return getattr(target, "__name__", type(target).__name__).strip("<>")


def packed(target: Callable, defaults: dict[str, Any]) -> tuple[bytes, str, tuple[str, ...]]:
    """Return a method for `unpacked`, a hash of its content, and the files in which its code claims to be."""
    pickler = _Pickler(written := io.BytesIO())
    try:
        pickler.dump((target, defaults))
        digest = _digest((target, defaults))
    except Exception as error:
        raise InputError(
            f"{name_of(target)} cannot be sent to a worker: {error}. Make that inside it, not in a global variable"
        ) from None
    sources = {file: linecache.getlines(file) for file in pickler.files}
    return pickle.dumps((written.getvalue(), sources)), digest, tuple(sources)


def unpacked(payload: bytes) -> Callable:
    """Return a method's class or function, with the parameters that it came with as its defaults."""
    pickled, sources = pickle.loads(payload)
    for file, lines in sources.items():  # so that tracebacks quote a notebook's cells
        linecache.cache.setdefault(file, (0, None, lines, file))
    target, defaults = pickle.loads(pickled)
    if not defaults:
        return target
    if inspect.isclass(target):
        return type(
            target.__name__, (target,), {"__init__": functools.partialmethod(target.__init__, **defaults)}
        )
    bound = functools.partial(target, **defaults)
    vars(bound).update(vars(target))  # what it declares, such as its scaling
    return bound
