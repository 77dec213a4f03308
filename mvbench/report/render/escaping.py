"""Keeping any text as text in a terminal, Markdown, LaTeX and a spreadsheet."""

import functools
import re
import unicodedata

import pandas as pd

from mvbench.text import plain

_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|^[-+](?![\w.])|(?<=^\d)[.)](?= )")
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau "
    "upsilon phi chi psi omega"
)
_LATEX = (
    {char: "\\" + char for char in "#$%&_{}"}
    | {char: f"{{{char}}}" for char in "[]*"}  # or they would be read as options of the \\ before them
    | {chr(ord("α") + k): f"$\\{name}$" for k, name in enumerate(_GREEK.split()) if name != "-"}
    | {char: f"$\\{unicodedata.name(char).split()[-1].title()}$" for char in "ΓΔΘΞΠΣΥΦΨΩ"}
    | {"Λ": r"$\Lambda$", "µ": r"$\mu$", "±": r"$\pm$", "×": r"$\times$", "≤": r"$\le$", "≥": r"$\ge$"}
    | {"−": "$-$", "–": "--", "—": "---", "²": "$^2$", "³": "$^3$", "·": r"$\cdot$", "†": r"$\dagger$"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "`": "{`}", "‘": "{`}", "’": "'", "“": "``", "”": "''"}
    | {"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "æ": r"\ae{}", "Æ": r"\AE{}"}
)
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc")
)


def markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", plain(text).strip())


def latex(text: str) -> str:
    """Return ASCII that pdflatex sets with no package. A character that it lacks becomes its code point."""
    text = re.sub(r'(?<![^ (])"', "“", plain(text))  # LaTeX prints " as a closing quote
    escaped = "".join(map(_latex_character, unicodedata.normalize("NFC", text)))
    return escaped.replace("$$", "${}$")


@functools.cache
def printable(char: str) -> str:
    """Return what LaTeX prints for a character: itself, or its code point."""
    return source if (source := _latex_character(char)).startswith("(U+") else char


def _latex_character(char: str) -> str:
    if char in _LATEX or char.isascii():
        return _LATEX.get(char, char)
    letter, *accents = list(unicodedata.normalize("NFD", char))
    if letter.isascii() and letter.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{letter}}}"
    return f"(U+{ord(char):04X})"


def csv(frame: pd.DataFrame) -> str:
    """Return a frame as CSV, with an apostrophe before any text that a spreadsheet would take for a formula."""
    safe = frame.rename(columns=_inert)
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, frame.iloc[:, position].map(_inert))
    return safe.to_csv(index=False, lineterminator="\n", float_format="%.10g")


def _inert(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = value.replace("\r", " ")  # the writer would leave it unquoted, and it would start a new row
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
