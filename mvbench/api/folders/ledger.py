"""``.mvbench.json``: which work an output folder belongs to, and which of its files mvbench wrote."""

import contextlib
import json
import re
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError, field_validator

from mvbench.experiment.config.figures import FIGURES
from mvbench.experiment.usage.installed import text_digest

NAME = ".mvbench.json"
Kind = Literal["experiment", "clustering", "index", "unreadable"]


class Ledger(BaseModel):
    kind: Kind
    work: str = ""
    """Empty in a folder without a ledger of its own."""
    title: str = ""
    datasets: list[str] = []
    """Those on which an experiment has scores."""
    files: dict[str, list[str]] = {}
    """The hashes that each file has had as mvbench wrote it, the latest first. With any other, it was edited."""
    config: Any = Field(default=None, exclude=True)
    """In a folder without a ledger of its own: the title and the datasets of the config that made it."""

    @field_validator("files")
    @classmethod
    def _inside(cls, files: dict[str, list[str]]) -> dict[str, list[str]]:
        if any(PurePosixPath(name).is_absolute() or re.search(r"\.\.|[\\:]", name) for name in files):
            raise ValueError("a file lies outside the folder")
        return files

    def text(self) -> str:
        return json.dumps(self.model_dump(), indent=1, sort_keys=True) + "\n"


def digest(path: Path) -> str:
    """Return a hash of a file that stays the same where git changes its line endings."""
    return text_digest(path.read_bytes())


def read(folder: Path) -> Ledger | None:
    """Return a folder's ledger, or None if mvbench has written nothing there."""
    try:
        return Ledger.model_validate(json.loads((folder / NAME).read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return _inferred(folder)
    except (OSError, ValueError, ValidationError):
        return Ledger(kind="unreadable")


# The files that each kind of work writes, and how they begin. The first marks a folder as one of that kind.
_PAGE = rb"<!doctype html>.{0,200}Content-Security-Policy\" content=\"default-src 'none'; img-src data:;.*?<title>"
_FIGURE = r"figures/({})(-\d+)?\.(png|pdf)"
_BEGINNINGS: dict[Kind, dict[str, bytes]] = {
    "experiment": {
        "summary.csv": rb"dataset,method,metric,mean,std,runs,params\s",
        "report.html": _PAGE,
        "(runs|search|perturbed|timing).csv": rb"dataset,method,(params|point|kind|status),",
        "pairs.csv": rb"method,rival,wins,",
        "(table|statistics).md": rb"# ",
        r"(table|statistics|tables/[a-z0-9.-]+)\.tex": rb"% Needs \\usepackage\{booktabs\}",
        "tuned.yaml": rb"# Winners of mvbench",
        "manifest.json": rb'\{\s+"config"',
        _FIGURE.format("|".join(FIGURES)): b"",
        rf"figures/panels/({'|'.join(FIGURES)})[a-z0-9-]*\.pdf": rb"%PDF",
    },
    "clustering": {
        "report.html": _PAGE + b"Clusters of ",
        "labels.csv": rb"id,cluster\b",
        "markers.csv": rb"cluster,view,feature,effect",
        _FIGURE.format("samples|sizes|number|views"): b"",
    },
    "index": {
        r"(index|claims|published)\.(html|md)": rb"# (The papers' claims|Our baselines beside)|" + _PAGE,
    },
}
_WRITING_SECONDS = 600
"""A file that is later than its folder's page by more than this was edited."""


def is_output_name(name: str, kind: Kind) -> bool:
    """Tell whether work of some kind may write a file of this name."""
    return any(re.fullmatch(pattern, name) for pattern in _BEGINNINGS[kind])


def files_in(folder: Path) -> dict[str, Path]:
    return {
        path.relative_to(folder).as_posix(): path
        for where in ("*", "figures/*", "figures/panels/*", "tables/*")
        for path in folder.glob(where)
    }


def _inferred(folder: Path) -> Ledger | None:
    """Recognise mvbench's files where there is no ledger: in a clone of committed results, or from release 0.1.0."""
    present = files_in(folder)
    for kind, beginnings in _BEGINNINGS.items():
        ours = {name: path for name, path in present.items() if _begins(name, path, beginnings)}
        if any(re.fullmatch(next(iter(beginnings)), name) for name in ours):
            written = ours.get("report.html", max(ours.values(), key=_time))
            files = {
                n: [digest(p)] if _time(p) < _time(written) + _WRITING_SECONDS else []
                for n, p in ours.items()
            }
            return Ledger(kind=kind, files=files, **_contents(ours))
    return None


def _time(path: Path) -> float:
    return path.stat().st_mtime


def _begins(name: str, path: Path, beginnings: dict[str, bytes]) -> bool:
    for pattern, beginning in beginnings.items():
        if re.fullmatch(pattern, name):
            with contextlib.suppress(OSError), path.open("rb") as file:
                return bool(re.match(beginning, file.read(1000), re.DOTALL))
    return False


def _contents(files: dict[str, Path]) -> dict:
    import pandas as pd

    contents: dict = {}
    with contextlib.suppress(KeyError, ValueError):
        summary = pd.read_csv(files["summary.csv"], usecols=["dataset", "mean"], dtype=str)
        contents["datasets"] = summary.dropna()["dataset"].unique().tolist()
        config = json.loads(files["manifest.json"].read_bytes())["config"]
        contents |= {"title": config["title"], "config": [config["title"], config["datasets"]]}
    return contents
