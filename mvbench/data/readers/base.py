"""What the readers return, and what they say when a file cannot be decoded."""

import importlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mvbench.arrays import Array
from mvbench.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

HEAD_ROWS = 200  # enough to see how a table is laid out
NO_PICKLES = "pickles can run code, so they are never loaded; save plain arrays with numpy.savez, or a CSV"

# What the first bytes show of a file that a library failed on, but that may well be sound.
_SOUND = {
    rb"# Created by Octave": "is in Octave's text format; save it with: save -v7 FILE.mat",
    rb"[-+\d\s.eE]+$": "holds numbers as plain text; give it the suffix .txt",
    rb"version https://git-lfs": "is a Git LFS pointer, not the data; run: git lfs pull",
    rb"\xd0\xcf\x11\xe0": "is an .xls or password-protected workbook; save it as a plain .xlsx",
    rb"MATLAB": "is cut short, or has a variable of a rare type ({}); save only full or double matrices, with -v7",
    rb"\x89HDF": "is an HDF5 file that is cut short, or laid out in an unknown way ({}); export its matrices",
}


@dataclass(frozen=True, kw_only=True, eq=False)
class Source:
    name: str
    where: str
    """What messages call it."""
    files: tuple[Path, ...] = ()
    sheet: bool = False
    """It is one of several sheets."""

    @property
    def handle(self) -> str | None:
        """What ``--labels`` would call it."""
        return self.name if self.sheet else str(self.files[0]) if self.files else None


@dataclass(frozen=True, kw_only=True, eq=False)
class Grid(Source):
    """The cells of a text file or a sheet."""

    head: Sequence[Sequence[Any]]
    """The first rows, as typed."""
    body: Callable[[int, int, set[int], str], tuple["pd.DataFrame", Array]]
    """Takes the number of rows to skip, the number of columns, those to keep as text, and the decimal mark.
    Returns the cells, indexed by row number from 1 and column from 0, and marks the rows of empty cells."""
    separator: str | None = None
    hidden: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Frame(Source):
    """A table whose headings and index are known."""

    frame: "pd.DataFrame"


@dataclass(frozen=True, kw_only=True, eq=False)
class Variables(Source):
    """Named arrays. A cell is a list, a field is called "struct.field", and an unreadable object is None."""

    arrays: dict[str, Any]
    bare: bool = False
    """It is one array, which has no name of its own."""
    matlab: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Modality:
    """An AnnData. Its matrices and the columns of ``obs`` are read when they are called."""

    obs_names: Sequence[str]
    obs: dict[str, Callable[[], list[str]]] = field(default_factory=dict)
    matrices: dict[str, Callable[[], tuple[Any, Sequence[str] | None]]]
    """"X", "raw", "layers/counts", "obsm/X_pca" and so on. Each gives its values and its feature names."""
    feature_types: Sequence[str] = ()
    index: Any = None

    def ids(self, column: str | None) -> Sequence[str]:
        """Return this column of ``obs`` if there is one, and otherwise the names of the cells."""
        return self.obs[column]() if column in self.obs else self.obs_names


@dataclass(frozen=True, kw_only=True, eq=False)
class Annotated(Source):
    """Single-cell data. What belongs to the whole file is the modality called ""."""

    modalities: dict[str, Modality]


def suffix(path: Path) -> str:
    return Path(path.stem if path.suffix.lower() == ".gz" else path.name).suffix.lower()


def stem(path: Path) -> str:
    if path.is_dir():
        return path.resolve().name
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def origin(path: Path) -> dict[str, Any]:
    """Return the fields of a `Source` that is a whole file."""
    return {"name": stem(path), "where": str(path), "files": (path,)}


def library(name: str, path: Path) -> Any:
    """Import a library of the extra ``mvbench[formats]``."""
    try:
        return importlib.import_module(name)
    except ImportError:
        package = name.partition(".")[0]
        raise InputError(f"{path}: this format needs {package}; run: pip install {package}") from None


@contextmanager
def decoding(path: Path, encoding: str = "utf-8") -> Iterator[None]:
    """Turn what a library raises on a file into an InputError that names the cause."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except (PermissionError, BlockingIOError):
        raise InputError(
            f"{path} cannot be opened: permission is denied, or another program holds it"
        ) from None
    except Exception as error:  # each library has its own errors, and they list none
        with path.open("rb") as file:
            start = file.read(32)
        if isinstance(error, UnicodeError):
            raise InputError(
                f"{path} is not {encoding} text; name its encoding, such as --encoding cp1252 (Excel on Windows) "
                "or --encoding utf-16, or save it as 'CSV UTF-8'"
            ) from None
        cause = f"is damaged or is not a {suffix(path)} file ({{}}); save or copy it again"
        cause = next((_SOUND[mark] for mark in _SOUND if re.match(mark, start)), cause)
        raise InputError(f"{path} {cause.format(str(error).strip() or type(error).__name__)}") from error
