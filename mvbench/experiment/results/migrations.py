"""The store's formats, as the steps that lead from an empty file to the present one."""

import json
import sqlite3


def _format_1(db: sqlite3.Connection) -> None:
    for table in (
        "runs (key TEXT PRIMARY KEY, status TEXT NOT NULL, details TEXT NOT NULL, labels BLOB, affinity BLOB)",
        "datasets (checksum TEXT PRIMARY KEY, labels BLOB NOT NULL, centers TEXT, points TEXT, projected INTEGER)",
        "experiments (name TEXT PRIMARY KEY, outline TEXT NOT NULL)",
    ):
        db.execute(f"CREATE TABLE {table}")


def _format_2(db: sqlite3.Connection) -> None:
    """A run notes what it used and what it answers, and may have several curves.

    Earlier runs get no request. They stay in their tables, but cannot be reused: nothing says what they used.
    """
    db.execute("CREATE TABLE usages (key TEXT PRIMARY KEY, things TEXT NOT NULL)")
    for column in ("used", "request", "setting"):
        db.execute(f"ALTER TABLE runs ADD COLUMN {column} TEXT")
    for column in ("request", "setting"):
        db.execute(f"CREATE INDEX runs_by_{column} ON runs ({column})")
    db.create_function("with_curves", 1, _with_curves)
    db.execute("UPDATE runs SET details = with_curves(details)")


def _with_curves(text: str) -> str:
    details = json.loads(text)
    quantity, history = details.pop("quantity"), details.pop("history")
    return json.dumps(details | {"curves": {quantity: history} if history else {}})


def _format_3(db: sqlite3.Connection) -> None:
    """A run may keep an embedding of some samples."""
    for column in ("embedding", "embedding_rows"):
        db.execute(f"ALTER TABLE runs ADD COLUMN {column} BLOB")


_STEPS = [_format_1, _format_2, _format_3]
VERSION = len(_STEPS)


def upgrade(db: sqlite3.Connection, version: int) -> None:
    """Bring a store to the present format. Call it inside a transaction."""
    for step in _STEPS[version:]:
        step(db)
    db.execute(f"PRAGMA user_version = {VERSION}")
