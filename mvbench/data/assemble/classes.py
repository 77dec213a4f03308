"""Match labels with the samples, and number them."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from mvbench.arrays import Array
from mvbench.data.assemble.join import BY_POSITION, check_ids
from mvbench.data.cells import NO_LABEL, number, text
from mvbench.data.ids import is_count, only_counts
from mvbench.data.parts import Contents, Labels, Role
from mvbench.data.wording import counted, some
from mvbench.errors import InputError


def attach(
    sources: list[Labels], ids: Sequence[str] | None, kept: Array
) -> tuple[Array, tuple[str, ...], list[str]]:
    """Return the class of each kept sample, from 0 or -1 for none, the names of the classes, and notes."""
    where = sources[0].where
    merged, notes = matched(sources[0], ids, len(kept))
    for source in sources[1:]:
        values, more = matched(source, ids, len(kept))
        notes += more
        for i, (old, new) in enumerate(zip(merged, values)):
            if old and new and old != new:
                raise InputError(
                    f"sample '{ids[i] if ids else i + 1}' is '{old}' in {where} but '{new}' in {source.where}; the "
                    "rows may not be in the same order. Give the files IDs, or correct the classes"
                )
            merged[i] = old or new
    labels, names = encode(merged if kept.all() else [v for v, keep in zip(merged, kept) if keep], where)
    if len(names) == len(labels) > 3:
        raise InputError(f"{where} differs for every sample ({some(names)}), so it holds no classes")
    if lacking := int((labels < 0).sum()):
        notes.append(f"{where} has no class for {counted(lacking, 'sample')}: clustered, not scored")
    alike: dict[str, str] = {}
    for name in names:
        if (other := alike.setdefault("".join(name.casefold().split()).rstrip(".,;"), name)) != name:
            notes.append(f"{where}: '{other}' and '{name}' count as different classes")
    return labels, names, notes


def matched(source: Labels, ids: Sequence[str] | None, n: int) -> tuple[list[str], list[str]]:
    """Return one label for each of n samples, "" where there is none, and notes."""
    spelling = {value: _spelling(value) for value in set(source.values)}
    values, keys = list(map(spelling.__getitem__, source.values)), source.ids
    if keys is not None and ids is None and len(keys) == n and all(map(str.isdecimal, keys)):
        ranked = sorted(keys, key=int)
        ids = ranked if is_count(ranked) else None  # the numbers of the rows
    same = keys is ids or keys == ids
    if keys and ids and not (same or only_counts(keys, ids) or (len(keys) == n and only_counts(ids, keys))):
        check_ids(keys, source.where)
        by_id = dict(zip(keys, values))
        values = [by_id.pop(name, "") for name in ids]
        if len(by_id) == len(keys):
            raise InputError(
                f"{source.where} has no IDs in common with the views ({some(keys)} and {some(ids)}); make the IDs "
                f"agree, or {BY_POSITION}"
            )
        surplus = Contents()
        surplus.assign(source.where, "label", list(by_id), Role.LEFT_OUT, "no view has such a sample")
        return values, [str(part) for part in surplus.parts]
    if len(values) != n:
        raise InputError(f"{source.where} has {counted(len(values), 'label')}, but there are {n:,} samples")
    if same or is_count(keys or ids or ()):
        return values, []
    return values, [f"{source.where} and the views do not both have IDs, so classes are paired by position"]


def _spelling(value: str) -> str:
    """Return "" for a gap, and one spelling for 1, 1.0 and 1e+00."""
    if value in NO_LABEL:
        return ""
    value = unicodedata.normalize("NFKC", value)
    numeric = None if value.isalnum() else number(value)
    return text(numeric) if numeric is not None and numeric.is_integer() else value


def encode(values: Sequence[str], where: str) -> tuple[Array, tuple[str, ...]]:
    """Return labels as numbers from 0, or -1 for none, and their names in order."""
    numbers = {name: number(name) for name in set(values) - {""}}
    if not numbers:
        raise InputError(f"{where} holds no labels")
    numeric = all(value is not None and np.isfinite(value) for value in numbers.values())
    if numeric and 2 * len(numbers) > len(values) and any((value or 0) % 1 for value in numbers.values()):
        raise InputError(
            f"{where} holds measurements ({some(values)}), not classes; give another --labels, or none"
        )
    names = sorted(numbers, key=lambda name: (numbers[name] if numeric else 0, name))
    code = {"": -1} | {name: k for k, name in enumerate(names)}
    return np.fromiter(map(code.__getitem__, values), int, len(values)), tuple(names)
