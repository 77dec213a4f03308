"""The errors that users are meant to read, and the lookup of names that they type."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the place, the cause and the remedy; the CLI exits with status 2."""


class DatasetUnavailable(OSError):
    """A catalogued dataset is neither on disk nor downloadable; the CLI exits with status 3."""


def refusal(message: str) -> str:
    """Return one of pydantic's messages in the words of ours."""
    return message.removeprefix("Value error, ").replace("Input should", "it must")


def fold(name: str) -> str:
    """Return a name without the letter case, ``-`` and ``_`` that lookups ignore."""
    return name.lower().replace("-", "").replace("_", "")


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Return a message saying that ``name`` is not known, with the nearest name or else all of them."""
    folded = {fold(option): option for option in known}
    nearest = difflib.get_close_matches(fold(str(name)), folded, n=1)
    hint = (
        f"did you mean '{folded[nearest[0]]}'?"
        if nearest
        else f"known: {', '.join(folded.values()) or 'none'}"
    )
    return f"unknown {kind} '{name}'; {hint}"


def look_up(kind: str, name: str, known: Iterable[str]) -> str:
    """Return the known name that ``name`` spells, or raise an InputError that suggests one."""
    folded = {fold(option): option for option in known}
    if fold(name) not in folded:
        raise InputError(unknown(kind, name, folded.values()))
    return folded[fold(name)]
