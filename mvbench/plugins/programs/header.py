"""What a MATLAB or R function takes and returns, read from its text, so that planning needs no interpreter."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mvbench.errors import InputError, unknown
from mvbench.plugins.programs import scripts

DECLARABLE = ("scaling", "accepts_sparse", "seeded", "dense_arrays", "grid")
REST = ("varargin", "...")
_STRUCT_ARGUMENT = re.compile(r"para?m?s?|parameters|opts?|options|settings|config|cfg|~", re.I)
_STRUCT_OUTPUT = re.compile(r"info|extras?|details|stats|out(put)?|results?", re.I)
"""Names that stand for a struct even where the function only hands it on."""
_AS_NUMBER = r"[-+*/^<>:]\s*{0}\b|\b{0}\s*(\.?[-+*/^<>]|=)"
"""A name in arithmetic, or one that is given a default."""
_DECLARATION = re.compile(r"^[ \t]*[%#]+[ \t]*mvbench:(.*=.*)", re.M)

_M_COMMENT = re.compile(r"^[ \t]*[%#]\{[ \t]*$(?s:.*?)^[ \t]*[%#]\}[ \t]*$|\.\.\..*\n|[%#].*", re.M)
_M_FUNCTION = re.compile(r"\s*function\b\s*(?:(\[[^\]]*\]|\w+)\s*=)?\s*[\w.]+[ \t]*(?:\(([^)]*)\))?")
_R_TEXT_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#[^\n]*""", re.S)
_R_ASSIGNMENT = re.compile(r"(?<![\w.$@])([\w.]+)\s*(?:<<?-|=(?!=))\s*((?:function|\\)\s*\()?")
_INNERMOST = re.compile(r"\([^(){}\[\]]*\)|\[[^(){}\[\]]*\]|\{[^(){}\[\]]*\}")


@dataclass(frozen=True)
class Header:
    arguments: list[str]
    outputs: list[str]
    """Empty in R, where a function has one."""
    structs: set[str]
    """The arguments and outputs that hold named values: a struct in MATLAB, a list in R."""
    declared: dict[str, Any]
    """What comments such as ``% mvbench: seeded = false`` say."""


def read(file: Path, function: str) -> Header:
    """Return the header of a function, or raise an InputError if the file has no such function."""
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    if file.name.endswith(scripts.MATLAB):
        arguments, outputs = _in_matlab(code := _M_COMMENT.sub(" ", text), file)
        use = r"(?<![\w.]){0}(\.[A-Za-z(]|\s*=\s*struct\b)|\b(isfield|getfield|fieldnames|isstruct)\s*\(\s*{0}\b"
    else:
        arguments, outputs = _in_r(code := _R_TEXT_OR_COMMENT.sub(" ", text), file, function), []
        use = r"(?<![\w.$]){0}(\$|\[\[\s+\]\]|\s*=\s*list\(\))"
    structs = {name for name in arguments + outputs if re.search(use.format(re.escape(name)), code)}
    structs.update(filter(_STRUCT_ARGUMENT.fullmatch, arguments), filter(_STRUCT_OUTPUT.fullmatch, outputs))
    if len(arguments) == 3 and not re.search(_AS_NUMBER.format(re.escape(arguments[2])), code):
        structs.add(arguments[2])  # as in f(X, k, params), under another name
    return Header(arguments, outputs, structs, _declared(text, file))


def _in_matlab(code: str, file: Path) -> tuple[list[str], list[str]]:
    example = f"function labels = {file.stem}(X, k, params)"
    if not (found := _M_FUNCTION.match(code)):
        raise InputError(f"{file.name} is not a function; its first line of code must be like: {example}")
    outputs = re.findall(r"\w+", found[1] or "")
    arguments = re.findall(r"(?:^|,)\s*(\w+|~)", found[2] or "")
    if not outputs or not arguments:
        raise InputError(f"{file.name} must take the views and return the labels, as in: {example}")
    return arguments, outputs


def _in_r(code: str, file: Path, function: str) -> list[str]:
    """Return the arguments of the last definition at the top level. ``code`` has no strings or comments."""
    found = {}
    for assignment in _R_ASSIGNMENT.finditer(code):
        if assignment[2] or assignment[1] == function:
            before = code[: assignment.start()]
            if sum(map(before.count, "({")) == sum(map(before.count, ")}")):
                found[assignment[1]] = assignment
    if function not in found and not re.search(r"\bsource\b", code):
        raise InputError(f"{file.name}: {unknown('function', function, found)}")
    if (
        function not in found or not found[function][2]
    ):  # it is made elsewhere; the driver drops what it lacks
        return ["X", "k", "params"]
    rest, nested = code[found[function].end() :], 1
    while nested:
        rest, nested = _INNERMOST.subn(" ", rest)
    if not (arguments := re.findall(r"(?:^|,)\s*([\w.]+)", rest.partition(")")[0])):
        raise InputError(f"{file.name}: {function} must take the views, as in: function(X, k, params)")
    return arguments


def _declared(text: str, file: Path) -> dict[str, Any]:
    declared: dict[str, Any] = {}
    for line in _DECLARATION.findall(text):
        try:
            declared |= tomllib.loads(line)
        except tomllib.TOMLDecodeError:
            examples = 'seeded = false, scaling = "none" or grid = {alpha = [0.1, 1]}'
            raise InputError(f"{file.name}: cannot read 'mvbench:{line}'; write as in {examples}") from None
    for name in declared:
        if name not in DECLARABLE:
            raise InputError(f"{file.name}: {unknown('setting', name, DECLARABLE)}")
    return declared
