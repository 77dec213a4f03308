"""Completes an estimator's docstring with the parameters and attributes that its base classes describe."""

import inspect
import re

_INHERITED = ("Parameters", "Attributes")
_HEADING = re.compile(r"\n\n(\w[\w ]*)\n-{3,}\n")


def completed(cls: type) -> str:
    """Return a class's NumPy-style docstring with its ancestors' entries after its own."""
    summary, sections = _parse(cls)
    ancestry = [_parse(base)[1] for base in cls.__mro__ if base.__module__.startswith(__package__)]
    merged = {}
    for title in _INHERITED:
        entries: dict[str, str] = {}
        for found in ancestry:
            for entry in re.split(r"\n(?=\S)", found.get(title, "")):
                entries.setdefault(entry.partition(" ")[0], entry)
        merged[title] = "\n".join(filter(None, entries.values()))
    merged |= {title: body for title, body in sections.items() if title not in _INHERITED}
    return "\n\n".join([summary, *(f"{title}\n{'-' * len(title)}\n{body}" for title, body in merged.items())])


def _parse(cls: type) -> tuple[str, dict[str, str]]:
    """Return the text before the first heading, and each section by its title."""
    summary, *parts = _HEADING.split(inspect.cleandoc(cls.__doc__ or ""))
    return summary, dict(zip(parts[::2], parts[1::2]))
