"""Comparing lists of sample IDs."""

from collections.abc import Sequence

RELATED = 0.5  # lists that share this much are of the same samples


def is_count(names: Sequence[str]) -> bool:
    """Tell whether names run 0, 1, 2, ... or 1, 2, 3, ..."""
    if not names or names[0] not in ("0", "1"):
        return False
    return list(names) == [f"{k}" for k in range(int(names[0]), int(names[0]) + len(names))]


def shared(first: Sequence[str] | None, second: Sequence[str] | None) -> float:
    """Return the share of the shorter list of names that is also in the other."""
    if not first or not second:
        return 0.0
    if first is second:
        return 1.0
    shorter, longer = sorted((first, second), key=len)
    names = set(shorter)
    return len(names.intersection(longer)) / len(names)


def only_counts(numbers: Sequence[str], ids: Sequence[str]) -> bool:
    """Tell whether names are the numbers of the rows, which say nothing about these IDs."""
    if not is_count(numbers):
        return False
    other_origin = {str(k + (1 if numbers[0] == "0" else 0)) for k in range(len(numbers))}
    return shared(numbers, ids) < RELATED or set(ids) == other_origin
