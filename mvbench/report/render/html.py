"""Blocks as one HTML page that needs no other file and runs no script."""

import base64
import functools
import urllib.parse
from collections.abc import Iterable
from typing import TYPE_CHECKING

from mvbench.report.render import fitting
from mvbench.report.render.blocks import Block
from mvbench.report.render.formats import caption

if TYPE_CHECKING:
    import jinja2


@functools.cache
def _environment() -> "jinja2.Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("mvbench.report.render", ""),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "base64": lambda data: base64.b64encode(data).decode("ascii"),
        "caption": caption,
        "panels": lambda table: fitting.split_columns(table, fitting.SCREEN),
        "quote": urllib.parse.quote,
    }
    return environment


def as_html(title: str, blocks: Iterable[Block]) -> str:
    return _environment().get_template("page.html").render(title=title, blocks=blocks)


def as_fragment(blocks: Iterable[Block]) -> str:
    """Return blocks for a notebook, which styles them itself. Its MathJax is told to leave names as text."""
    body = _environment().get_template("blocks.html").render(blocks=blocks)
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{body}</div>'
