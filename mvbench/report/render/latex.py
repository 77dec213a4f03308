"""Tables as LaTeX that needs only booktabs: floats for a paper, and bare tabulars.

The page is not known here. ``floats.tex`` measures each table when it is compiled, and picks the float and the font
size. A table that may not fit is written once for each of `_PAGES` that divides it differently.
"""

import hashlib
import math
import re
from collections.abc import Mapping, Sequence
from importlib import resources
from typing import NamedTuple

from mvbench.report.render import escaping, fitting
from mvbench.report.render.blocks import Files, Table, TableEntry
from mvbench.report.render.formats import caption


class _Page(NamedTuple):
    """The room for a float, in the points of `fitting`."""

    width: float
    height: float


_JOURNAL = _Page(fitting.TWO_COLUMNS, 620)
_NARROW = _Page(340, 535)
"""The text of LaTeX's own article class, and of Springer's proceedings."""
_IN_TIMES = _Page(640, 620)
"""A journal's page again, in a font whose bold figures are a quarter narrower."""
_PAGES = (_IN_TIMES, _JOURNAL, _NARROW)
_CAPTION_SCALE, _CAPTION_SKIPS = 1.7, 35
"""A caption may be set in 12 pt, and has space around it."""
_PANEL_GAP = 8
_FILLED = 0.9
"""The share of a paragraph's lines that its words fill."""
_FLOATS_HELD = 20
"""LaTeX holds 52 floats until it can place them, and the paper has its own."""
_LONGEST_WORD = 24
"""A longer word in a caption or a note, such as a path, may be broken anywhere."""
_LONGEST_NAME = 40
_SCORE = re.compile(r"-?(\d+)(?:\.\d+)?(?:±(\d+)(?:\.\d+)?)?")
_STYLES = {"": "{}", "best": r"\textbf{{{}}}", "second": r"\textit{{{}}}"}


def safe_name(text: str) -> str:
    """Return a name for a label or a file. Names that differ by more than letter case, - and _ stay distinct."""
    name = text.lower().replace("_", "-")
    if len(name) <= _LONGEST_NAME and re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
        return name
    words = "-".join(re.findall(r"[a-z0-9]+", name))[:_LONGEST_NAME]
    return f"{words}--{hashlib.sha256(text.encode()).hexdigest()[:8]}".lstrip("-")


def as_latex(experiment: str, tables: Sequence[Table]) -> str:
    """Return a file that can be compiled or input. Each table's title is its caption."""
    start = (resources.files("mvbench.report.render") / "floats.tex").read_text(encoding="utf-8")
    floats = [_floats(table, f"tab:{safe_name(experiment)}:{table.name}") for table in tables]
    if (n := sum(text.count("\n\\mvbenchfloat") + 1 for text in floats)) > _FLOATS_HELD:
        start += f"\\extrafloats{{{n}}}%\n"
    return "\n\n".join([start.rstrip(), *floats, r"\mvbenchend"]) + "\n"


def bare_files(tables: Sequence[Table]) -> Files:
    """Return each table as a tabular, with its notes in a comment; and its panels, if a journal's page needs any."""
    files: Files = {}
    for table in tables:
        panels = _panels(table, _JOURNAL)
        parts = {f".part{k}": panel for k, panel in enumerate(panels, 1) if len(panels) > 1}
        comment = f"% Needs \\usepackage{{booktabs}}.\n% {_notes(table)}".rstrip()
        for suffix, part in ({"": table} | parts).items():
            files[f"tables/{table.name}{suffix}.tex"] = f"{comment}\n{_tabular(part)}%\n"
    return files


def _floats(table: Table, label: str) -> str:
    head, notes, after = f"\\caption{{{_prose(table.title)}}}\\label{{{label}}}", _notes(table), ""
    has_notes = _notes_height(table, _NARROW) <= _room(table, _NARROW)
    if not has_notes:  # no float holds them, so they become running text
        notes, after = "", f"\n\\par{{\\footnotesize\\sloppy\\tablename~\\ref{{{label}}}: {notes}\\par}}"
    *larger, smallest = dict.fromkeys(tuple(map(_stacked, _pages(table, page, has_notes))) for page in _PAGES)
    if not larger:
        return _series(smallest, head, notes) + after
    shared = r"\mvbenchcaption", r"\mvbenchnotes"
    text = _series(smallest, *shared)
    for bodies in reversed(larger):
        text = f"\\mvbencheither{{%\n{_series(bodies, *shared)}}}{{% The same table, for a smaller page.\n{text}}}"
    return f"\\def\\mvbenchcaption{{{head}}}%\n\\def\\mvbenchnotes{{{notes}}}%\n{text}{after}"


def _series(bodies: Sequence[str], head: str, notes: str) -> str:
    """Return floats with one number: the first has the caption, and the last has the notes."""
    heads, feet = [head] + [r"\mvbenchcontinued"] * (len(bodies) - 1), [""] * (len(bodies) - 1) + [notes]
    return "%\n".join(
        f"\\mvbenchfloat{{{a}}}{{%\n{body}}}%\n{{{b}}}" for a, body, b in zip(heads, bodies, feet)
    )


def _paragraph_height(text: str, page: _Page, scale: float = 1) -> float:
    return math.ceil(scale * fitting.text_width(text) / (_FILLED * page.width)) * scale * fitting.LINE


def _notes_height(table: Table, page: _Page) -> float:
    return _paragraph_height(caption(table), page)


def _room(table: Table, page: _Page) -> float:
    return page.height - _CAPTION_SKIPS - _paragraph_height(f"Table 000: {table.title}", page, _CAPTION_SCALE)


def _panels(table: Table, page: _Page) -> list[Table]:
    columns = fitting.split_columns(table, page.width)
    return [panel for part in columns for panel in fitting.split_rows(part, _room(table, page))]


def _pages(table: Table, page: _Page, with_notes: bool) -> list[list[Table]]:
    """Return the panels of each float. The last has none if the notes need a float of their own."""
    pages: list[list[Table]] = []
    free = -math.inf
    for panel in _panels(table, page):
        if (height := fitting.height(panel)) > free:
            pages.append([])
            free = _room(table, page)
        pages[-1].append(panel)
        free -= height + _PANEL_GAP
    return [*pages, []] if with_notes and _notes_height(table, page) > max(free, 0) else pages


def _stacked(panels: Sequence[Table]) -> str:
    body = f"\\\\ \\addlinespace[{_PANEL_GAP}pt]\n".join(map(_tabular, panels))
    return f"\\begin{{tabular}}{{@{{}}c@{{}}}}\n{body}\n\\end{{tabular}}" if len(panels) > 1 else body


def _notes(table: Table) -> str:
    return _with_names(caption(table), table.latex)


def _with_names(text: str, names: Mapping[str, str]) -> str:
    """Return prose in which rows are named by their LaTeX, if they have any."""
    if not any(names.values()):
        return _prose(text)
    labels = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pieces = re.split(rf"(?<![\w-])({labels})(?![\w-])", text)
    return "".join(f"{{{names[piece]}}}" if names.get(piece) else _prose(piece) for piece in pieces)


def _prose(text: str) -> str:
    def breakable(word: str) -> str:
        if sum(len(escaping.printable(char)) for char in word) <= _LONGEST_WORD:
            return escaping.latex(word)
        return r"\hspace{0pt plus 0.1pt}".join(
            escaping.latex(word[k : k + 2]) for k in range(0, len(word), 2)
        )

    return " ".join(map(breakable, text.split(" ")))


def _tabular(table: Table) -> str:
    header, *rows = table.entries
    columns = [[row[k] for row in rows] for k in range(len(header))]
    names = [[_cell(table, entry) + _marks(entry) for entry in column] for column in columns[: table.left]]
    body = zip(*names, *(_scores(table, column) for column in columns[table.left :]))
    lines = [
        "\\begin{tabular}{" + "l" * table.left + "".join(map(_alignment, columns[table.left :])) + "}",
        r"\toprule",
        *_group_titles(table),
        _row([_cell(table, entry, is_heading=True) + _marks(entry) for entry in header]),
        r"\midrule",
    ]
    for k, (row, texts) in enumerate(zip(rows, body)):
        cells = [
            _across(texts[column], span) if span > 1 else texts[column]
            for column, _, span in table.cells(row)
        ]
        lines += [r"\midrule"] * (k in table.rules) + [_row(cells)]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _across(text: str, span: int) -> str:
    return f"\\multicolumn{{{span}}}{{c}}{{{text}}}"


def _group_titles(table: Table) -> list[str]:
    cells, rules, start = [], "", 1
    for lines, span in fitting.group_lines(table) if table.groups else []:
        if title := _lines(list(map(escaping.latex, lines)), "b", "c"):
            cells.append(_across(title, span))
            rules += f"\\cmidrule(lr){{{start}-{start + span - 1}}}"
        else:
            cells += [""] * span
        start += span
    return [_row(cells), rules] if rules else []


def _lines(lines: Sequence[str], position: str, alignment: str) -> str:
    if len(lines) == 1:
        return lines[0]
    return f"\\begin{{tabular}}[{position}]{{@{{}}{alignment}@{{}}}}" + r"\\".join(lines) + r"\end{tabular}"


def _cell(table: Table, entry: TableEntry, *, is_heading: bool = False) -> str:
    if source := table.latex.get(entry.text):
        return f"{{{source}}}"
    lines = [escaping.latex(line) for line in fitting.lines_of(table, entry, is_heading=is_heading)]
    return _STYLES[entry.style].format(_lines(lines, *("bc" if is_heading else "tl")))


def _marks(entry: TableEntry) -> str:
    return f"\\textsuperscript{{{entry.marks}}}" if entry.marks else ""


def _alignment(column: Sequence[TableEntry]) -> str:
    """Centre a column of scores, with room after it for their marks."""
    ems = max(map(fitting.marks_width, column), default=0) / fitting.SIZE
    return f"c@{{\\hspace{{{ems:.1f}em}}\\hspace{{2\\tabcolsep}}}}" if ems else "c"


def _scores(table: Table, column: Sequence[TableEntry]) -> list[str]:
    """Return the cells of a centred column, with their decimal points in line. Marks take no room."""
    found = [_SCORE.fullmatch(entry.text) for entry in column]
    most = [max((len(score[k] or "") for score in found if score), default=0) for k in (1, 2)]
    cells = []
    for entry, score in zip(column, found):
        text, before, after = _cell(table, entry), "", ""
        if score:
            lacking = [n - len(digits) if digits else 0 for n, digits in zip(most, score.groups())]
            before, after = (f"\\phantom{{{'0' * n}}}" if n else "" for n in lacking)
        if not table.latex.get(entry.text):
            text = re.sub(r"(?<![\w-])-(?=\d)", "$-$", text)
        cells.append(before + text + (f"\\rlap{{{_marks(entry)}}}" if entry.marks else "") + after)
    return cells
