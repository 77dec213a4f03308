"""``runs.sqlite``: every finished run under a results root, shared by its experiments.

It uses SQLite's rollback journal, which unlike a write-ahead log also works on a cluster's network disk. A row never
changes its content, so the outline of an experiment stays whole whatever runs later.
"""

import hashlib
import json
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from mvbench.arrays import Array
from mvbench.errors import InputError, look_up
from mvbench.experiment.results.migrations import VERSION, upgrade
from mvbench.experiment.results.outline import Outline
from mvbench.experiment.results.records import Record, Truth, Usage
from mvbench.experiment.results.results import Results, references

_LABEL = "<i4"
_ARRAYS = {"labels": _LABEL, "affinity": "<f4", "embedding": "<f2", "embedding_rows": _LABEL}
"""The fields of a record that are stored as compressed bytes, with their types."""
_COLUMNS = f"key, status, details, {', '.join(_ARRAYS)}, used, request"
_OWN_COLUMN = ("id", "status", *_ARRAYS, "used")
"""The fields of a record that are not among its details."""
_SECONDS = '"seconds":'
"""Where the time stands in the details. Inside a JSON string these quotes would be escaped."""
_KEYS_PER_QUERY = 500


class StoredRun(NamedTuple):
    """A record to store. Without a ``request`` it is shown in its table, and never reused."""

    record: Record
    request: str | None = None
    setting: str | None = None


def _pack(array: Array | None, dtype: str) -> bytes | None:
    return None if array is None else zlib.compress(array.astype(dtype).tobytes(), 1)


def _unpack(blob: bytes | None, dtype: str) -> Any:
    return None if blob is None else np.frombuffer(zlib.decompress(blob), dtype)


def _text(array: Array | None) -> str | None:
    return None if array is None else json.dumps(array.tolist())


def _array(text: str | None) -> Array | None:
    return None if text is None else np.array(json.loads(text))


def _row(record: Record) -> tuple:
    details = {name: value for name, value in vars(record).items() if name not in _OWN_COLUMN}
    text = json.dumps(details, default=np.ndarray.tolist)
    return record.id, record.status, text, *(_pack(getattr(record, n), dtype) for n, dtype in _ARRAYS.items())


def _fields(status: str, details: str, blobs: Sequence[bytes | None]) -> dict[str, Any]:
    """Return the fields of a record that a row holds, but for its ID and its usage."""
    found = json.loads(details)
    found |= {name: np.array(found[name]) for name in ("view_weights", "centers") if found[name] is not None}
    found["curves"] = {name: np.array(curve) for name, curve in found["curves"].items()}
    found |= {name: _unpack(blob, dtype) for (name, dtype), blob in zip(_ARRAYS.items(), blobs)}
    if (pixels := found["affinity"]) is not None:
        found["affinity"] = pixels.reshape([round(len(pixels) ** 0.5)] * 2)
    if (points := found["embedding"]) is not None:
        n = len(found["embedding_rows"])
        found["embedding"] = points.reshape(n, -1 if n else 0)
    return found | {"status": status}


class Store:
    """The store under a results root. Unless it is to be written, nothing is created or upgraded on disk."""

    def __init__(self, root: Path, *, writable: bool = True) -> None:
        self.path = root / "runs.sqlite"
        self._usages: dict[str | None, Usage] = {None: {}}
        with self._explained():
            if writable:
                root.mkdir(parents=True, exist_ok=True)
            place = self.path if writable or self.path.exists() else ":memory:"
            self._db = sqlite3.connect(place, timeout=120, isolation_level=None)
            if not writable and self._version() < VERSION:
                on_disk, self._db = self._db, sqlite3.connect(":memory:", isolation_level=None)
                on_disk.backup(self._db)
                on_disk.close()
            if writable or self._version() < VERSION:
                # Even if it is up to date, so that a read-only store shows before any work.
                with self._writing():
                    upgrade(self._db, self._version())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def _version(self) -> int:
        query = "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
        [(version, tables)] = self._db.execute(query).fetchall()
        if version > VERSION:
            raise InputError(
                f"{self.path} was written by a newer mvbench (format {version}; this one reads {VERSION}); "
                "upgrade, or choose another --out"
            )
        if tables and not version:
            raise InputError(f"{self.path} is another program's database; move it, or choose another --out")
        return version

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            raise InputError(
                f"cannot use {self.path}: {getattr(error, 'strerror', None) or error}. Earlier results are "
                "untouched; check the folder's free space and permissions, or choose another --out"
            ) from None
        except (sqlite3.DatabaseError, zlib.error, json.JSONDecodeError) as error:
            raise InputError(
                f"{self.path} is damaged ({error}). Move it away or delete it, and its runs are computed again; "
                "the tables beside it are untouched"
            ) from None

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def _rows(self, query: str, keys: Iterable[str]) -> Iterator[tuple]:
        """Run a query, whose ``{}`` stands for a list of keys, on a few keys at a time."""
        keys = sorted(dict.fromkeys(keys))  # so that the index is read in order
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            some = keys[start : start + _KEYS_PER_QUERY]
            yield from self._db.execute(query.format(",".join("?" * len(some))), some).fetchall()

    def _usage(self, key: str | None) -> Usage:
        """Return what a run used. Runs that used the same share one dict."""
        if key not in self._usages:
            [(text,)] = self._db.execute("SELECT things FROM usages WHERE key = ?", [key]).fetchall()
            self._usages[key] = json.loads(text)
        return self._usages[key]

    def _records(self, rows: Iterable[tuple]) -> Iterator[tuple[str, Record]]:
        """Yield the request and the record of each row.

        Runs under many seeds often differ only in their ID and their time. The rest is then decoded once, and shared.
        """
        decoded: dict[tuple, Record] = {}
        for key, status, details, *blobs, used, request in rows:
            before, _, rest = details.partition(_SECONDS)
            seconds, _, after = rest.partition(",")
            if first := decoded.get(alike := (status, before, after, *blobs, used)):
                yield request, first.repeated(key, float(seconds))
            else:
                fields = _fields(status, details, blobs)
                decoded[alike] = first = Record(id=key, used=self._usage(used), **fields)
                yield request, first

    def answers(self, requests: Iterable[str]) -> dict[str, list[Record]]:
        """Return the runs that have answered each request and are not retired, the latest first."""
        found = defaultdict(list)
        query = f"SELECT {_COLUMNS} FROM runs WHERE request IN ({{}}) ORDER BY request DESC, rowid DESC"
        with self._explained():
            for request, record in self._records(self._rows(query, requests)):
                found[request].append(record)
        return found

    def mean_seconds(self, settings: Iterable[str]) -> float | None:
        """Return the mean time of these settings' successful runs, reusable or not; None if there are none."""
        query = "SELECT json_extract(details, '$.seconds') FROM runs WHERE setting IN ({}) AND status = 'ok'"
        with self._explained():
            times = [seconds for [seconds] in self._rows(query, settings)]
        return sum(times) / len(times) if times else None

    def save(self, entries: Sequence[StoredRun]) -> None:
        """Store runs."""
        usages = {id(entry.record.used): entry.record.used for entry in entries}
        dumped = {key: json.dumps(used, sort_keys=True) for key, used in usages.items()}
        texts = [dumped[id(entry.record.used)] for entry in entries]
        keys = {text: hashlib.sha256(text.encode()).hexdigest()[:32] for text in set(texts)}
        rows = [
            (*_row(entry.record), keys[text], entry.request, entry.setting)
            for entry, text in zip(entries, texts)
        ]
        with self._writing():
            self._db.executemany("INSERT OR IGNORE INTO usages (things, key) VALUES (?, ?)", keys.items())
            self._db.executemany(
                f"INSERT OR IGNORE INTO runs ({_COLUMNS}, setting) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                rows,
            )

    def retire(self, settings: Iterable[str]) -> None:
        """Keep every run of these settings from being reused, in one step. Tables that show them still open."""
        with self._writing():
            list(self._rows("UPDATE runs SET request = NULL, setting = NULL WHERE setting IN ({})", settings))

    def save_results(self, results: Results) -> None:
        """Note which runs an experiment used, with the truths that score them."""
        truths = [
            (
                checksum,
                _pack(truth.labels, _LABEL),
                _text(truth.centers),
                _text(truth.points),
                truth.projected,
            )
            for checksum, truth in results.truths.items()
        ]
        with self._writing():
            self._db.executemany(
                "INSERT INTO datasets VALUES (?, ?, ?, ?, ?) ON CONFLICT (checksum) DO UPDATE "
                "SET points = excluded.points, projected = excluded.projected WHERE excluded.points IS NOT NULL",
                truths,
            )
            outline = results.outline
            self._db.execute(
                "REPLACE INTO experiments VALUES (?, ?)", (outline.name, outline.model_dump_json())
            )

    def experiments(self) -> dict[str, str]:
        """Return the work that made each experiment, by the experiment's name; "" where that was not noted."""
        with self._explained():
            query = (
                "SELECT name, coalesce(json_extract(outline, '$.work'), '') FROM experiments ORDER BY name"
            )
            return dict(self._db.execute(query))

    def results(self, name: str) -> Results:
        """Return an experiment as it last ran."""
        if name not in (names := self.experiments()):
            name = look_up(f"experiment in {self.path}:", name, names)
        with self._explained():
            [(text,)] = self._rows("SELECT outline FROM experiments WHERE name IN ({})", [name])
            outline = Outline.model_validate_json(text)
            runs = [run for cell in outline.cells for run in references(cell)]
            rows = self._rows("SELECT * FROM datasets WHERE checksum IN ({})", {run.truth for run in runs})
            truths = {
                checksum: Truth(
                    labels=_unpack(labels, _LABEL),
                    centers=_array(c),
                    points=_array(p),
                    projected=bool(projected),
                )
                for checksum, labels, c, p, projected in rows
            }
            rows = self._rows(f"SELECT {_COLUMNS} FROM runs WHERE key IN ({{}})", {run.key for run in runs})
            records = {record.id: record for _, record in self._records(rows)}
        return Results(outline, records, truths)
