"""Match labels with the samples, and number them."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from mvbench.arrays import Array
from mvbench.data.assemble.join import BY_POSITION, check_ids
from mvbench.data.ids import is_count, only_counts
from mvbench.data.parts import Labels, Part, Role
from mvbench.data.values import NO_LABEL, number, text
from mvbench.data.wording import some
from mvbench.errors import InputError
from mvbench.text import counted


def attach(
    sources: list[Labels], ids: Sequence[str] | None, kept: Array
) -> tuple[Array, tuple[str, ...], list[str]]:
    """Return the class of each kept sample, from 0 or -1 for none, the names of the classes, and notes."""
    where = sources[0].where
    merged, notes = matched(sources[0], ids, len(kept))
    for source in sources[1:]:
        other, more = matched(source, ids, len(kept))
        old, new = (
            np.array([*map(_spelling, item.names)], dtype=object)[item.codes] for item in (merged, other)
        )
        for i in np.flatnonzero((old != new) & (old != "") & (new != ""))[:1]:
            raise InputError(
                f"sample '{ids[i] if ids else i + 1}' is '{old[i]}' in {where} but '{new[i]}' in {source.where}; "
                "the rows may not be in the same order. Give the files IDs, or correct the classes"
            )
        merged, notes = Labels.of(where, np.where(old == "", new, old).tolist()), notes + more
    labels, names = encode(Labels(where, merged.names, merged.codes[kept]))
    if len(names) == len(labels) > 3:
        raise InputError(f"{where} differs for every sample ({some(names)}), so it holds no classes")
    if lacking := int((labels < 0).sum()):
        notes.append(f"{where} has no class for {counted(lacking, 'sample')}: clustered, not scored")
    alike: dict[str, str] = {}
    for name in names:
        if (twin := alike.setdefault("".join(name.casefold().split()).rstrip(".,;"), name)) != name:
            notes.append(f"{where}: '{twin}' and '{name}' count as different classes")
    return labels, names, notes


def matched(source: Labels, ids: Sequence[str] | None, n: int) -> tuple[Labels, list[str]]:
    """Return the labels of n samples in their order, and notes."""
    keys = source.ids
    if keys is not None and ids is None and len(keys) == n and all(map(str.isdecimal, keys)):
        ranked = sorted(keys, key=int)
        ids = ranked if is_count(ranked) else None  # the numbers of the rows
    same = keys is ids or keys == ids
    if keys and ids and not (same or only_counts(keys, ids) or (len(keys) == n and only_counts(ids, keys))):
        check_ids(keys, source.where)
        unused = dict(zip(keys, source.codes.tolist()))
        codes = np.array([unused.pop(name, len(source.names)) for name in ids])
        if len(unused) == len(keys):
            raise InputError(
                f"{source.where} has no IDs in common with the views ({some(keys)} and {some(ids)}); make the IDs "
                f"agree, or {BY_POSITION}"
            )
        surplus = Part(source.where, "label", list(unused), Role.LEFT_OUT, "no view has such a sample")
        return Labels(source.where, [*source.names, ""], codes), [str(surplus)] if unused else []
    if len(source.codes) != n:
        raise InputError(
            f"{source.where} has {counted(len(source.codes), 'label')}, but there are {n:,} samples"
        )
    if same or is_count(keys or ids or ()):
        return source, []
    return source, [f"{source.where} and the views do not both have IDs, so classes are paired by position"]


def _spelling(value: str) -> str:
    """Return "" for a gap, and one spelling for 1, 1.0 and 1e+00."""
    if value in NO_LABEL:
        return ""
    value = unicodedata.normalize("NFKC", value)
    numeric = None if value.isalnum() else number(value)
    return text(numeric) if numeric is not None and numeric.is_integer() else value


def encode(labels: Labels) -> tuple[Array, tuple[str, ...]]:
    """Return labels as numbers from 0, or -1 for none, and their names in order."""
    used = np.bincount(labels.codes, minlength=len(labels.names))
    spelt = [_spelling(name) if count else "" for name, count in zip(labels.names, used)]
    numbers = {name: number(name) for name in spelt if name}
    if not numbers:
        raise InputError(f"{labels.where} holds no labels")
    words = [name for name, value in numbers.items() if value is None or not np.isfinite(value)]
    if len(words) == 1 < len(numbers) - 1 and used[spelt.index(words[0])] == 1:
        raise InputError(
            f"{labels.where}: {some(words)} is the only label that is not a number; correct or empty it"
        )
    numeric = not words
    if numeric and len(numbers) > used.sum() / 2 and any((value or 0) % 1 for value in numbers.values()):
        shown = some(list(numbers))
        raise InputError(
            f"{labels.where} holds measurements ({shown}), not classes; give another --labels, or none"
        )
    names = sorted(numbers, key=lambda name: (numbers[name] if numeric else 0, name))
    code = {name: k for k, name in enumerate(names)}
    return np.array([code.get(name, -1) for name in spelt])[labels.codes], tuple(names)
