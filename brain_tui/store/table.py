"""TinyDB tables whose documents are typed records, found by the record's own id."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from hashlib import blake2b
from itertools import filterfalse
from typing import Any, Generic, Protocol, TypeVar, cast

import msgspec
from tinydb import Query
from tinydb.table import Document, Table

from brain_tui.model.errors import StoreDamaged
from brain_tui.store.journal import REMOVED
from brain_tui.store.snapshot import damaged
from brain_tui.store.storage import Documents, JournalStorage, Watch


class HasId(Protocol):
    @property
    def id(self) -> str: ...


R = TypeVar("R", bound=HasId)
T = TypeVar("T")
_BATCH = 500
_UNDECODABLE = (msgspec.DecodeError, UnicodeDecodeError)


@lru_cache(maxsize=16_384)
def doc_id_of(record_id: str) -> int:
    """The TinyDB document id for a record id. It is a hash, so finding a record decodes no other."""
    return int.from_bytes(blake2b(record_id.encode(errors="replace"), digest_size=7).digest())


class JournalTable(Table):
    """A stock table, except that a change holds the lock and does not copy the other documents."""

    def _read_table(self) -> dict[str, Mapping[str, Any]]:
        return cast(Any, Documents(cast(JournalStorage, self.storage), self.name))  # type: ignore[no-any-return]

    def _update_table(self, updater: Callable[[Any], None]) -> None:
        storage = cast(JournalStorage, self.storage)
        with storage.transaction():
            documents = Documents(storage, self.name)
            updater(documents)
            documents.save()


class Records(Generic[R]):
    """A table of typed records. They are frozen, so one that was handed out never changes."""

    def __init__(self, table: Table, kind: type[R]) -> None:
        self.name, self.kind = table.name, kind
        self._table = table
        self._storage = cast(JournalStorage, table.storage)
        self._decoder = msgspec.json.Decoder(kind)

    def __len__(self) -> int:
        return len(self._storage.documents(self.name))

    def __contains__(self, record_id: str) -> bool:
        return doc_id_of(record_id) in self._storage.documents(self.name)

    @property
    def mark(self) -> str:
        """A token that changes whenever the table does."""
        return self._storage.disk.meta.marks.get(self.name, "")

    def watch(self) -> Watch:
        self._storage.watches[self.name].append(watch := Watch())
        return watch

    def changed_since(self, mark: str) -> set[int] | None:
        """The ids of documents changed since the table had a `mark`. None if that is too long ago."""
        return self._storage.disk.changed_since(self.name, mark)

    def get(self, record_id: str) -> R | None:
        return self.at(doc_id_of(record_id))

    def at(self, doc_id: int) -> R | None:
        with self._storage.mutex:
            known: R | None = self._storage.decoded[self.name].get(doc_id)
            return known or next(iter(self.at_each([doc_id])), None)

    def at_each(self, doc_ids: Iterable[int]) -> list[R]:
        """The records that exist among these, in the same order."""
        with self._storage.mutex:
            stored, decoded = self._storage.documents(self.name), self._storage.decoded[self.name]
            return [
                decoded.get(doc_id) or decoded.setdefault(doc_id, self.decode(stored[doc_id]))
                for doc_id in doc_ids
                if doc_id in stored
            ]

    def all(self) -> list[R]:
        """Every record, in the order in which they were first stored."""
        with self._storage.mutex:
            stored, decoded = self._storage.documents(self.name), self._storage.decoded[self.name]
            missing = list(filterfalse(decoded.__contains__, stored)) if len(decoded) < len(stored) else []
            # In batches: one call is quicker than many, but other threads wait for it.
            for start in range(0, len(missing), _BATCH):
                batch = missing[start : start + _BATCH]
                decoded.update(zip(batch, self._decode_each(map(stored.__getitem__, batch)), strict=True))
            return list(map(decoded.__getitem__, stored))

    def by_doc_id(self) -> dict[int, R]:
        with self._storage.mutex:
            return dict(zip(self._storage.documents(self.name), self.all(), strict=True))

    def glance(self, kind: type[T]) -> dict[int, T]:
        """By document id, only those fields of each record that `kind` has. Quicker than `all`."""
        with self._storage.mutex:
            stored = self._storage.documents(self.name)
            try:
                return dict(zip(stored, map(msgspec.json.Decoder(kind).decode, stored.values()), strict=True))
            except _UNDECODABLE:
                raise self._damage() from None

    def where(self, **fields: object) -> list[R]:
        """The records with these values, by a TinyDB query. A default is not stored, so it never matches."""
        with self._storage.mutex:
            return self.at_each(found.doc_id for found in self._table.search(Query().fragment(fields)))

    def containing(self, text: str) -> list[R]:
        """Records whose stored form may hold this text; much quicker than decoding them all."""
        # Any other character might be stored escaped.
        plain = "".join(char if " " <= char <= "~" and char not in '"\\' else "\n" for char in text)
        return self._sifted(max(plain.split("\n"), key=len).encode(), is_there=True)

    def without(self, field: str) -> list[R]:
        """Records that have a field at its default, which is not stored. The others are not decoded."""
        return self._sifted(f'"{field}":'.encode(), is_there=False)

    def _sifted(self, needle: bytes, *, is_there: bool) -> list[R]:
        with self._storage.mutex:
            stored = self._storage.documents(self.name).items()
            return self.at_each([doc_id for doc_id, raw in stored if (needle in bytes(raw)) == is_there])

    def put(self, record: R) -> R:
        doc_id, fields = doc_id_of(record.id), msgspec.to_builtins(record)

        def replace(document: Any) -> None:
            document.clear()
            document.update(fields)

        with self._storage.transaction():
            if doc_id in self._storage.documents(self.name):
                self._table.update(replace, doc_ids=[doc_id])
            else:
                self._table.insert(Document(fields, doc_id))
            self._storage.decoded[self.name][doc_id] = record
        return record

    def remove(self, *record_ids: str) -> None:
        self._table.remove(doc_ids=[doc_id_of(record_id) for record_id in dict.fromkeys(record_ids)])

    def changed(self) -> list[R]:
        """The records that the open transaction has added or changed."""
        return self.at_each(self._storage.pending(self.name))

    def pending(self) -> list[tuple[R | None, R | None]]:
        """Each record that the open transaction has changed, before and after."""
        before = self._storage.before.get(self.name, {})
        return [
            (None if before[doc_id] == REMOVED else self.decode(before[doc_id]), self.at(doc_id))
            for doc_id in self._storage.pending(self.name)
        ]

    def decode(self, document: msgspec.Raw) -> R:
        return self._decode_each([document])[0]

    def _decode_each(self, documents: Iterable[msgspec.Raw]) -> list[R]:
        try:
            return self._decoder.decode_lines(b"\n".join(documents))
        except _UNDECODABLE:
            raise self._damage() from None

    def _damage(self) -> StoreDamaged:
        return damaged(self._storage.disk.snapshot_path, f"holds a damaged record in its {self.name} table")
