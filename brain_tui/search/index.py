"""The full-text index, kept in step with the store's memories whenever it is used."""

import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar

import msgspec

from brain_tui.model.memory import Memory
from brain_tui.search.cache import Cache
from brain_tui.store.store import Store
from brain_tui.text.terms import has_cjk, is_stop_word, pieces, stem, terms, tokens

T = TypeVar("T")
_COMMON = 200
"""The number of memories from which a term's count is cached: it is slow to take and drifts slowly."""


def searchable(memory: Memory) -> str:
    text = f"{memory.title}\n{memory.content}" if memory.has_own_title else memory.content
    return f"{memory.context}\n{text}" if memory.context else text


def quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'


def any_of(wanted: Iterable[str]) -> str:
    return f"({' OR '.join(map(quoted, wanted))})"


def _checksum(text: str) -> int:
    data = text.encode()
    return zlib.crc32(data) << 31 ^ zlib.adler32(data)


def _digest(memory: Memory) -> int:
    context = [memory.context] if memory.context else []
    return _checksum("\n".join((memory.content, memory.title, *memory.tags, *memory.entities, *context)))


@lru_cache(maxsize=100_000)
def _indexed_as(token: str) -> tuple[str, str]:
    """A token's stems, and the other forms that a filter may ask for: as typed, or single CJK characters."""
    stems = [stem(piece) for piece in pieces(token) if not is_stop_word(piece)]
    forms = list(token) if has_cjk(token) else [piece for piece in pieces(token) if piece not in stems]
    return " ".join(stems), " ".join(forms)


@lru_cache(maxsize=100_000)
def _tag_terms(tag: str) -> str:
    return " ".join(terms(tag))


def label_terms(memory: Memory) -> set[str]:
    """The terms of a memory's tags and entities."""
    return set(" ".join(map(_tag_terms, (*memory.tags, *memory.entities))).split())


class _IndexRow(NamedTuple):
    doc: int
    stems: str
    forms: str
    tags: str
    digest: int
    wording: int


def _row(doc: int, memory: Memory) -> _IndexRow:
    from brain_tui.text.judge import normalise

    parts = [_indexed_as(token) for token in tokens(searchable(memory))]
    stems = " ".join([part[0] for part in parts if part[0]])
    forms = " ".join({part[1]: None for part in parts if part[1]})
    tags = " ".join(sorted(label_terms(memory).difference(stems.split())))
    return _IndexRow(doc, stems, forms, tags, _digest(memory), _checksum(normalise(memory.content)))


class Index:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.cache = Cache(store)
        self._counts: dict[str, int] = {}
        self._average_length = 0.0
        self._measured_at = 0

    def kept(self, name: str) -> str | None:
        """The value that `keep` stored under a name. None if the index has been rebuilt since."""
        return self.using(lambda: self.cache.state(name))

    def keep(self, states: Mapping[str, str]) -> None:
        self.using(lambda: self.cache.keep(states))

    def using(self, work: Callable[[], T]) -> T:
        """Run work on an index that matches the store."""

        def in_step() -> T:
            self._catch_up()
            return work()

        return self.cache.attempt(in_step)

    def update(self) -> None:
        self.using(lambda: None)

    def _catch_up(self) -> None:
        store, memories = self.store, self.store.memories
        while True:
            self.cache.check_file()
            # Read in this order, the store is never older than the index.
            indexed = self.cache.state("mark")
            with store.mutex:
                store.refresh()
                if store.has_pending or (mark := memories.mark) == indexed:
                    return
                changed = None if indexed is None else memories.changed_since(indexed)
                if changed is not None and len(changed) < 2_000:
                    current = {doc: memories.at(doc) for doc in changed}
                else:
                    changed, current = None, dict(memories.by_doc_id())
            if self._write(indexed, mark, current, whole=changed is None):
                return

    def _write(
        self, indexed: str | None, mark: str, current: dict[int, Memory | None], *, whole: bool
    ) -> bool:
        scope = "" if whole else f"WHERE doc IN ({','.join(map(str, current))})"
        known = dict(self.cache.rows(f"SELECT doc, digest FROM texts {scope}"))
        # FTS5 is quickest when rows arrive in order.
        rows = sorted(_row(doc, m) for doc, m in current.items() if m and known.get(doc) != _digest(m))
        gone = [doc for doc in known if not current.get(doc)] + [row.doc for row in rows if row.doc in known]
        with self.cache.writing() as database:
            if self.cache.state("mark") != indexed:
                return False  # Another process was quicker.
            _replace_rows(database, sorted(gone), rows)
            database.execute("REPLACE INTO state VALUES ('mark', ?)", (mark,))
        return True

    def with_wording(self, normalised: str) -> list[Memory]:
        """The memories whose normalised text has this checksum. The caller must still compare the texts."""
        docs = self.cache.column("SELECT doc FROM texts WHERE wording = ?", _checksum(normalised))
        return self.store.memories.at_each(docs)

    def matching(self, expression: str, limit: int = -1) -> list[int]:
        # One row in place of thousands: crossing into Python is the slow part.
        sql = "SELECT group_concat(rowid) FROM (SELECT rowid FROM terms WHERE terms MATCH ? LIMIT ?)"
        return msgspec.json.decode(f"[{self.cache.column(sql, expression, limit)[0] or ''}]", type=list[int])

    def best(self, expression: str, limit: int = -1) -> list[int]:
        sql = "SELECT rowid FROM terms WHERE terms MATCH ? ORDER BY bm25(terms, 1, 1, 0.4) LIMIT ?"
        return self.cache.column(sql, expression, limit)

    def count(self, term: str) -> int:
        """How many memories hold a term."""
        self._forget_drifted()
        if term not in self._counts:
            found = sum(self.cache.column("SELECT doc FROM vocabulary WHERE term = ?", term))
            if found < _COMMON:
                return int(found)
            self._counts[term] = found
        return self._counts[term]

    def terms_from(self, start: str) -> dict[str, int]:
        """The indexed terms with this prefix, and their counts."""
        sql = "SELECT term, doc FROM vocabulary WHERE term >= ? AND term < ?"
        return dict(self.cache.rows(sql, start, start + "\U0010ffff"))

    @property
    def average_length(self) -> float:
        self._forget_drifted()
        if not self._average_length:
            # Document ids are random, so the first few thousand are a fair sample.
            sql = "SELECT avg(length) FROM (SELECT length FROM texts LIMIT 3000)"
            self._average_length = self.cache.column(sql)[0] or 1.0
        return self._average_length

    def _forget_drifted(self) -> None:
        size = len(self.store.memories)
        if abs(size - self._measured_at) > size // 20:
            self._counts, self._average_length, self._measured_at = {}, 0.0, size


def _replace_rows(database: sqlite3.Connection, gone: list[int], rows: list[_IndexRow]) -> None:
    database.executemany("DELETE FROM terms WHERE rowid = ?", ((doc,) for doc in gone))
    database.executemany("DELETE FROM texts WHERE doc = ?", ((doc,) for doc in gone))
    database.executemany(
        "INSERT INTO terms (rowid, stems, forms, tags) VALUES (?, ?, ?, ?)", (row[:4] for row in rows)
    )
    database.executemany(
        "INSERT INTO texts VALUES (?, ?, ?, ?)",
        ((row.doc, row.digest, row.wording, row.stems.count(" ") + 1) for row in rows),
    )
