"""The options that say how to read a user's files, declared once for every command that reads them."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

# The fields of `FileOptions`, which is not imported here, so that --help stays quick.
_OPTIONS = {
    "id": (str, "COLUMN", "The column of sample IDs; none pairs rows by position."),
    "labels": (str, "COLUMN_OR_FILE", "True classes, used for scores only; none if there are none."),
    "missing": (str, "error|drop|impute|keep", "What to do about missing values."),
    "orientation": (str, "rows|columns", "Where the samples are, if unclear."),
    "views": (str, "A,B", "The variables, sheets, modalities or layers to use."),
    "ignore": (str, "A,B", "Columns or rows to leave out."),
    "header": (int, "LINE", "The line of column names, from 1; 0 for none."),
    "decimal": (str, "MARK", "The decimal mark, if 1,234 could be read either way."),
    "encoding": (str, "NAME", "The encoding of text files; by default UTF-8."),
}


def with_file_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Put the options in place of a command's keyword ``file_options``, which gets those that were given."""

    @functools.wraps(command)
    def call(**options: Any) -> Any:
        given = {name: value for name in _OPTIONS if (value := options.pop(name)) is not None}
        return command(**options, file_options=given)

    signature = inspect.signature(command)
    parameters = list(signature.parameters.values())
    place = list(signature.parameters).index("file_options")
    parameters[place : place + 1] = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[kind | None, typer.Option(metavar=metavar, help=text)],
        )
        for name, (kind, metavar, text) in _OPTIONS.items()
    ]
    call.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return call
