"""YAML as people mean it: ``1e-3`` is a number, ``no`` is a word, and a key given twice is an error."""

import re
from pathlib import Path
from typing import Any, ClassVar

import yaml

from mvbench.errors import InputError

MAX_BYTES = 2**20
MAX_VALUES = 200_000
MAX_CHARACTERS = 10_000_000
"""The most values, and the most text, that a document may hold once its aliases are expanded."""


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[dict] = {}  # type: ignore[misc]

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, seen = super().compose_mapping_node(anchor), set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key '{key.value}' is given twice; keep one"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return node


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]{0,99})",
    "float": r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+|\.inf)|\.nan",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None)


def _check_size(root: yaml.Node) -> None:
    stack, count, characters = [root], 0, 0
    while stack:
        node = stack.pop()
        if isinstance(node, yaml.ScalarNode):
            if (characters := characters + len(node.value)) > MAX_CHARACTERS:
                raise yaml.YAMLError(
                    f"it expands to more than {MAX_CHARACTERS:,} characters; remove some aliases"
                )
        else:
            children = (
                node.value
                if isinstance(node, yaml.SequenceNode)
                else [n for pair in node.value for n in pair]
            )
            stack += children
            if (count := count + len(children)) > MAX_VALUES:
                raise yaml.YAMLError(f"it expands to more than {MAX_VALUES:,} values; remove nested aliases")


def parse(text: str | bytes, where: str) -> Any:
    """Return the value of a YAML text. ``where`` names it in errors."""
    try:
        loader = _Loader(text)
        if (root := loader.get_single_node()) is None:
            return None
        _check_size(root)
        return loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        problem = str(error.problem).replace("'\\t' that cannot start any token", "tab; indent with spaces")
        if "\xa0".encode() in (text if isinstance(text, bytes) else text.encode()):
            problem += "; it has no-break spaces, as text from a web page does: replace them with plain ones"
        raise InputError(f"{where}{line}: {problem}") from None
    except yaml.reader.ReaderError as error:
        raise InputError(f"{where}: not UTF-8 text at position {error.position}; save it as UTF-8") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{where}: {error}") from None
    except RecursionError:
        raise InputError(f"{where}: it is nested too deeply") from None


def read(path: Path) -> Any:
    """Return the value of a YAML file."""
    try:
        with path.open("rb") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(text) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 2**20} MB, the limit for a YAML file")
    return parse(text, str(path))
