"""Blocks as one HTML page that needs no other file and runs no script."""

import base64
import functools
import urllib.parse
from collections.abc import Iterable
from importlib import resources
from typing import TYPE_CHECKING

from mvbench.report.render import fitting
from mvbench.report.render.blocks import Block
from mvbench.report.render.formats import caption

if TYPE_CHECKING:
    import jinja2


@functools.cache
def _template() -> "jinja2.Template":
    import jinja2

    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "base64": lambda data: base64.b64encode(data).decode("ascii"),
        "caption": caption,
        "panels": lambda table: fitting.split_columns(table, fitting.SCREEN),
        "quote": urllib.parse.quote,
    }
    return environment.from_string(
        (resources.files("mvbench.report.render") / "page.html").read_text(encoding="utf-8")
    )


def as_html(title: str, blocks: Iterable[Block]) -> str:
    return _template().render(title=title, blocks=blocks)
