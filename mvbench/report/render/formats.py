"""Blocks as terminal text and Markdown."""

import textwrap
from collections.abc import Iterable

from mvbench.report.render import escaping, fitting
from mvbench.report.render.blocks import Heading, Prose, Table, TableEntry
from mvbench.text import aligned, plain

_WRAP = 100
_SIGNS = {"": "", "best": "*", "second": "+"}
_LEGEND = {"best": "* best", "second": "+ second"}


def as_text(blocks: Iterable[Prose]) -> str:
    return "\n\n".join(_text_table(b) if isinstance(b, Table) else _wrapped(b.text) for b in blocks)


def _wrapped(text: str) -> str:
    return textwrap.fill(plain(text), _WRAP, break_on_hyphens=False)


def _text_entry(entry: TableEntry) -> str:
    return plain(entry.text) + _SIGNS[entry.style] + (f" [{entry.marks}]" if entry.marks else "")


def _text_table(table: Table) -> str:
    panels = "\n\n".join(map(_text_panel, fitting.split_columns(table, fitting.SCREEN)))
    styles = {entry.style for line in table.entries for entry in line}
    legend = ", ".join(text for style, text in _LEGEND.items() if style in styles)
    notes = " ".join([f"{legend}."] * bool(legend) + list(table.notes))
    return "\n".join(filter(None, [plain(table.title), panels, _wrapped(notes)]))


def _text_panel(table: Table) -> str:
    header, *rows = [list(map(_text_entry, line)) for line in table.entries]
    if not table.groups:
        return "\n".join(aligned([header, *rows], ruled=True))
    titles = [text for title, span in table.spans for text in (title, *[""] * (span - 1))]
    headings, rule, groups, *lines = aligned([header, titles, *rows], ruled=True)
    return "\n".join([groups, headings, rule, *lines])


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
    header = [f"{escaping.markdown(table.group_of(k))} {text}".lstrip() for k, text in enumerate(header)]
    lines = "\n".join(f"| {' | '.join(line)} |" for line in (header, ["---"] * len(header), *rows))
    return [table.title and f"**{escaping.markdown(table.title)}**", lines, escaping.markdown(caption(table))]
