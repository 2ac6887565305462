"""The SQLite file that holds what can be worked out again. Deleting or damaging it loses nothing."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from brain_tui.model.errors import StoreError
from brain_tui.store.private_files import opened
from brain_tui.store.store import Store

T = TypeVar("T")
FILE = "index.sqlite"
_VERSION = 2
"""The cache's version. Raise it when the schema or the way text is split changes."""
_TABLES = {
    "state": "TABLE state (name TEXT PRIMARY KEY, value TEXT)",
    "texts": "TABLE texts (doc INTEGER PRIMARY KEY, digest INTEGER, wording INTEGER, length INTEGER)",
    "scanned": "TABLE scanned (doc INTEGER PRIMARY KEY, digest INTEGER)",
    "vectors": "TABLE vectors (digest TEXT PRIMARY KEY, vector BLOB)",
    "terms": "VIRTUAL TABLE terms USING fts5(stems, forms, tags, prefix='1 2', "
    "tokenize=\"ascii tokenchars '+#'\")",
    "vocabulary": "VIRTUAL TABLE vocabulary USING fts5vocab(terms, row)",
}


class Cache:
    """The connection to the cache. It never calls the store while holding `_mutex`, so cannot deadlock."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._path = store.folder / FILE
        self._mutex = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None
        self._file_failed = False

    def attempt(self, work: Callable[[], T]) -> T:
        """Run work that uses the cache. After an error, retry on a new file, and then in memory."""
        for last_resort in (False, True):
            try:
                return work()
            except (sqlite3.Error, OSError) as error:
                with self._mutex:
                    self.close()
                    self._file_failed = last_resort
                    if getattr(error, "sqlite_errorcode", None) not in (
                        sqlite3.SQLITE_BUSY,
                        sqlite3.SQLITE_LOCKED,
                    ):
                        self._delete()
        try:
            return work()
        except sqlite3.Error as error:
            raise StoreError(f"The search index failed: {error}. It needs SQLite with FTS5.") from error

    def check_file(self) -> None:
        """Connect to the file once the brain exists, and to a new file if the old one was deleted."""
        wanted = self._store.exists and not self._file_failed
        with self._mutex:
            if wanted and (not self._path.exists() or self._path.stat().st_ino != self._inode):
                self.close()
            if self._connection is None:
                self._open(on_disk=wanted)

    def _open(self, *, on_disk: bool) -> None:
        if on_disk:
            if not self._path.exists():
                with opened(self._path, os.O_WRONLY | os.O_CREAT):
                    pass  # So that only its owner can read it.
            self._inode = self._path.stat().st_ino
        self._connection = sqlite3.connect(
            self._path if on_disk else ":memory:", timeout=60, isolation_level=None, check_same_thread=False
        )
        for setting in ("synchronous=OFF", "journal_mode=TRUNCATE", "temp_store=MEMORY", "cache_size=-16000"):
            self._connection.execute(f"PRAGMA {setting}")
        if self.rows("PRAGMA user_version") != [(_VERSION,)]:
            with self.writing() as database:
                if self.rows("PRAGMA user_version") != [(_VERSION,)]:
                    _make_tables(database)

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._mutex:
            if self._connection is None:
                raise sqlite3.OperationalError("the index was closed")
            return self._connection.execute(sql, values).fetchall()

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def state(self, name: str) -> str | None:
        return next(iter(self.column("SELECT value FROM state WHERE name = ?", name)), None)

    def keep(self, states: Mapping[str, str]) -> None:
        with self.writing() as database:
            database.executemany("REPLACE INTO state VALUES (?, ?)", states.items())

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._mutex:
            self.rows("BEGIN IMMEDIATE")
            assert self._connection is not None
            with self._connection as database:
                yield database

    def erase(self) -> None:
        """Leave no byte of what was indexed. Other processes keep the same file and see it empty."""
        if not self._path.exists():
            return
        try:
            self._file_failed = False
            self.check_file()
            with self.writing() as database:
                _make_tables(database)
            self.rows("VACUUM")
        except (sqlite3.Error, OSError):
            self.close()
            self._delete()

    def _delete(self) -> None:
        for path in (self._path, self._path.with_name(f"{FILE}-journal")):
            with suppress(OSError):
                path.unlink()

    def close(self) -> None:
        with self._mutex:
            if self._connection:
                self._connection.close()
            self._connection = self._inode = None


def _make_tables(database: sqlite3.Connection) -> None:
    for name in reversed(_TABLES):
        database.execute(f"DROP TABLE IF EXISTS {name}")
    for definition in _TABLES.values():
        database.execute(f"CREATE {definition}")
    database.execute("CREATE INDEX texts_by_wording ON texts (wording)")
    database.execute(f"PRAGMA user_version = {_VERSION}")
