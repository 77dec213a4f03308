"""Completes an estimator's docstring with the parameters and attributes that its base classes describe."""

import inspect
import re

_INHERITED = ("Parameters", "Attributes")
_HEADING = re.compile(r"\n\n(\w[\w ]*)\n-{3,}\n")


def completed(cls: type) -> str:
    """Return a class's NumPy-style docstring with its ancestors' entries after its own."""
    summary, sections = parse(cls.__doc__)
    ancestry = [parse(base.__doc__)[1] for base in cls.__mro__ if base.__module__.startswith(__package__)]
    merged = {}
    for title in _INHERITED:
        by_name: dict[str, str] = {}
        for found in ancestry:
            for entry in entries(found.get(title, "")):
                by_name.setdefault(entry.partition(" ")[0], entry)
        merged[title] = "\n".join(filter(None, by_name.values()))
    merged |= {title: body for title, body in sections.items() if title not in _INHERITED}
    return "\n\n".join([summary, *(f"{title}\n{'-' * len(title)}\n{body}" for title, body in merged.items())])


def parse(docstring: str | None) -> tuple[str, dict[str, str]]:
    """Return the text before the first heading, and each section by its title."""
    summary, *parts = _HEADING.split(inspect.cleandoc(docstring or ""))
    return summary, dict(zip(parts[::2], parts[1::2]))


def entries(section: str) -> list[str]:
    """Return each name of a section, with the lines that describe it."""
    return re.split(r"\n(?=\S)", section)
