"""Blocks as terminal text, Markdown and LaTeX."""

import textwrap
from collections.abc import Iterable

from mvbench.report.render import escaping
from mvbench.report.render.blocks import Heading, Prose, Table, TableEntry
from mvbench.text import aligned, plain

_WRAP = 100
_SIGNS = {"": "", "best": "*", "second": "+"}
_LEGEND = {"best": "* best", "second": "+ second"}

# The test is whether \begin{document} has been seen.
_LATEX_START = r"""% Needs \usepackage{booktabs}. \input this file, or compile it as it is.
\expandafter\ifx\csname @notprerr\endcsname\documentclass \let\mvbenchend\relax \else
\documentclass{article}\usepackage{booktabs}\def\mvbenchend{\end{document}}\begin{document}\fi"""
# The most characters in a row that each size fits into the text of an article.
_LATEX_SIZES = [(66, "small"), (72, "footnotesize"), (84, "scriptsize")]


def as_text(blocks: Iterable[Prose]) -> str:
    return "\n\n".join(_text_table(b) if isinstance(b, Table) else _wrapped(b.text) for b in blocks)


def _wrapped(text: str) -> str:
    return textwrap.fill(plain(text), _WRAP, break_on_hyphens=False)


def _text_entry(entry: TableEntry) -> str:
    return plain(entry.text) + _SIGNS[entry.style] + (f" [{entry.marks}]" if entry.marks else "")


def _text_table(table: Table) -> str:
    lines = aligned([list(map(_text_entry, line)) for line in table.entries], ruled=True)
    styles = {entry.style for line in table.entries for entry in line}
    legend = ", ".join(text for style, text in _LEGEND.items() if style in styles)
    notes = " ".join([f"{legend}."] * bool(legend) + list(table.notes))
    return "\n".join(filter(None, [plain(table.title), *lines, _wrapped(notes)]))


def caption(table: Table) -> str:
    """Return a table's notes for a format that has bold and italics."""
    styles = {entry.style for line in table.entries for entry in line}
    legend = ["Best in bold, second in italics." if "second" in styles else "Best in bold."]
    return " ".join(legend * ("best" in styles) + list(table.notes))


def as_markdown(title: str, blocks: Iterable[Prose]) -> str:
    parts = []
    for block in (Heading(title, 1), *blocks):
        if isinstance(block, Table):
            parts += _markdown_table(block)
        else:
            prefix = "#" * block.level + " " if isinstance(block, Heading) else ""
            parts.append(prefix + escaping.markdown(block.text))
    return "\n\n".join(filter(None, parts)) + "\n"


def _markdown_entry(entry: TableEntry) -> str:
    stars = {"": "", "best": "**", "second": "*"}[entry.style]
    return (
        stars + escaping.markdown(entry.text) + stars + (f"<sup>{entry.marks}</sup>" if entry.marks else "")
    )


def _markdown_table(table: Table) -> list[str]:
    header, *rows = [list(map(_markdown_entry, line)) for line in table.entries]
    lines = "\n".join(f"| {' | '.join(line)} |" for line in (header, ["---"] * len(header), *rows))
    return [table.title and f"**{escaping.markdown(table.title)}**", lines, escaping.markdown(caption(table))]


def as_latex(tables: Iterable[Table]) -> str:
    return "\n\n".join([_LATEX_START, *map(_latex_table, tables), r"\mvbenchend"]) + "\n"


def _latex_entry(entry: TableEntry) -> str:
    form = {"": "{}", "best": r"\textbf{{{}}}", "second": r"\textit{{{}}}"}[entry.style]
    marks = f"\\textsuperscript{{{entry.marks}}}" if entry.marks else ""
    return form.format(escaping.latex(entry.text)) + marks


def _latex_table(table: Table) -> str:
    header, *rows = [" & ".join(map(_latex_entry, line)) + r" \\" for line in table.entries]
    characters = sum(max(len(entry.text) for entry in column) + 1 for column in zip(*table.entries))
    size = next((name for most, name in _LATEX_SIZES if characters <= most), "tiny")
    columns = "l" * table.left + "c" * (len(table.header) - table.left)
    return "\n".join(
        [
            r"\begin{table*}[tp]",
            f"\\caption{{{escaping.latex(table.title)}}}",
            f"\\smallskip\\centering\\{size}\\setlength{{\\tabcolsep}}{{3pt}}",
            f"\\makebox[\\linewidth]{{\\begin{{tabular}}{{{columns}}}",
            *[r"\toprule", header, r"\midrule", *rows, r"\bottomrule"],
            r"\end{tabular}}",
            f"\\par\\smallskip\\parbox{{\\linewidth}}{{\\footnotesize {escaping.latex(caption(table))}}}",
            r"\end{table*}",
        ]
    )
