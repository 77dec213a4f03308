"""The pieces that notes and errors are made of."""

import re
import shlex
from collections.abc import Sequence

LONGEST_NAME = 60  # a title or a remark is cut here, so that a note stays on a line or two
ORIENTATION = "give --orientation rows if each row is a sample, or --orientation columns if each column is"


def some(names: Sequence[object], limit: int = 3) -> str:
    """Return the first few names in quotes, with control characters escaped. Numbers stay bare."""
    shown = [
        repr(name[:LONGEST_NAME] + "..." * (len(name) > LONGEST_NAME)) if isinstance(name, str) else str(name)
        for name in names[:limit]
    ]
    return ", ".join(shown) + (", ..." if len(names) > limit else "")


def pasteable(word: str) -> str:
    """Return a word as a shell takes it: in double quotes where they do, as Windows knows no others."""
    quoted = shlex.quote(word)
    return quoted if quoted == word or re.search(r'["$`\\!]', word) else f'"{word}"'


def option(name: str, *values: object) -> str:
    """Return an option with its values, ready to paste."""
    return f"--{name} {pasteable(','.join(map(str, values)))}"
