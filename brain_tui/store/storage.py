"""The TinyDB storage: encoded documents in memory, changed in transactions that the journal records."""

import threading
from collections import defaultdict
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
from tinydb.storages import Storage

from brain_tui.model.errors import StoreDamaged, StoreError
from brain_tui.store.disk import Disk, apply
from brain_tui.store.journal import REMOVED, Tables
from brain_tui.store.lock import locked
from brain_tui.store.private_files import explained

_WATCHED = 5_000
"""The most changed documents that a watch tracks. Beyond that, a rebuild is quicker."""


class Watch:
    """What has changed in a table since a reader last looked."""

    def __init__(self) -> None:
        self.before: dict[int, Any] = {}
        """The records as that reader knew them, by document id."""
        self.is_lost = True
        """The changes were not tracked, so the reader must rebuild from the whole table."""


class JournalStorage(Storage):
    def __init__(self, folder: Path, lock_timeout: float) -> None:
        self.folder = folder
        self.lock_timeout = lock_timeout
        self.mutex = threading.RLock()
        self.decoded: dict[str, dict[int, Any]] = defaultdict(dict)
        """Records that the tables have decoded, dropped here when their document changes."""
        self.before: Tables = {}
        """What the open transaction has replaced."""
        self.watches: dict[str, list[Watch]] = defaultdict(list)
        self._disk: Disk | None = None
        self._writing = False
        self._locked = False

    @property
    def disk(self) -> Disk:
        with self.mutex:
            if self._disk is None:
                self.refresh()
            assert self._disk is not None
            return self._disk

    def refresh(self) -> None:
        """Catch up with other processes."""
        with self.mutex, explained("read", self.folder):
            if self._writing:
                return
            try:
                self._catch_up()
            except StoreDamaged as damage:
                self._disk = None
                if self._locked:
                    raise
                # Without the lock, a writer caught halfway can look like damage.
                try:
                    with self.exclusive():
                        self._catch_up()
                except StoreError:
                    raise damage from None

    def _catch_up(self) -> None:
        applied = self._disk.catch_up() if self._disk else None
        if applied is None:
            self._disk = None
            self.decoded.clear()
            for watch in (watch for watches in self.watches.values() for watch in watches):
                watch.before, watch.is_lost = {}, True
            self._disk = Disk(self.folder)
        for changes in applied or ():
            self._forget(changes)

    def _forget(self, changes: Tables) -> None:
        for name, documents in changes.items():
            for doc_id in documents:
                old = self.decoded[name].pop(doc_id, None)
                for watch in self.watches[name]:
                    watch.is_lost |= len(watch.before) >= _WATCHED
                    if not watch.is_lost:
                        watch.before.setdefault(doc_id, old)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Hold the lock against other threads and processes. It may be taken again inside."""
        with self.mutex:
            if self._locked:
                yield
                return
            # Waiting lets go of the mutex, so that the UI can still read meanwhile.
            with locked(self.folder, self.lock_timeout, threading.Condition(self.mutex).wait):
                self._locked = True
                try:
                    yield
                finally:
                    self._locked = False

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit all changes made inside, or none. A nested transaction is part of the outer one."""
        with self.mutex:
            if self._writing:
                yield
                return
            self.refresh()  # The slow first read happens before anyone has to wait for us.
            with self.exclusive():
                self.refresh()
                with explained("write to", self.folder):
                    self.disk.create()
                self._writing = True
                try:
                    yield
                    self._commit()
                except BaseException:
                    self._roll_back()
                    raise
                finally:
                    self._writing, self.before = False, {}
                if self.disk.wants_compacting:
                    # The write is safe in the journal; a later one will try again.
                    with suppress(OSError, MemoryError):
                        self.disk.compact()

    def _roll_back(self) -> None:
        for name, documents in self.before.items():
            table = self.documents(name)
            if any(doc_id not in table and old != REMOVED for doc_id, old in documents.items()):
                self.disk.distrust()  # A removed document comes back last; the files know its place.
        apply(self.disk.tables, self.before)
        self._forget(self.before)

    def _commit(self) -> None:
        changes = {name: self.pending(name) for name in self.before}
        if changes := {name: documents for name, documents in changes.items() if documents}:
            with explained("write to", self.folder):
                self.disk.commit(changes)

    def pending(self, name: str) -> dict[int, msgspec.Raw]:
        """The documents of a table that the open transaction has made different."""
        table = self.documents(name)
        touched = self.before.get(name, {}).items()
        return {doc_id: new for doc_id, old in touched if (new := table.get(doc_id, REMOVED)) != old}

    def documents(self, name: str) -> dict[int, msgspec.Raw]:
        return (self._disk or self.disk).tables.setdefault(name, {})

    def stage(self, name: str, doc_id: int, document: object) -> None:
        """Set a document, or remove it with None."""
        assert self._writing, "a change needs a transaction"
        encoded = msgspec.Raw(msgspec.json.encode(document))
        self.before.setdefault(name, {}).setdefault(doc_id, self.documents(name).get(doc_id, REMOVED))
        apply(self.disk.tables, changes := {name: {doc_id: encoded}})
        self._forget(changes)

    def read(self) -> dict[str, Any]:
        return {name: Documents(self, name) for name in self.disk.tables}

    def write(self, data: dict[str, Any]) -> None:
        with self.transaction():
            for name in {*self.disk.tables, *data}:
                wanted = {int(doc_id): document for doc_id, document in data.get(name, {}).items()}
                for doc_id in {*self.documents(name), *wanted}:
                    self.stage(name, doc_id, wanted.get(doc_id))


class Documents(MutableMapping[int | str, Any]):
    """A table as TinyDB expects it. Documents are decoded when asked for, and changes wait for `save`."""

    def __init__(self, storage: JournalStorage, name: str) -> None:
        self._storage, self._name = storage, name
        self._stored = storage.documents(name)
        # TinyDB's updaters change documents in place, so every one handed out may have changed.
        self._touched: dict[int, Any] = {}

    def __getitem__(self, doc_id: int | str) -> Any:
        if doc_id not in self:
            raise KeyError(doc_id)
        if int(doc_id) not in self._touched:
            self._touched[int(doc_id)] = msgspec.json.decode(self._stored[int(doc_id)])
        return self._touched[int(doc_id)]

    def __setitem__(self, doc_id: int | str, document: Any) -> None:
        self._touched[int(doc_id)] = document

    def __delitem__(self, doc_id: int | str) -> None:
        self._touched[int(doc_id)] = None

    def __contains__(self, doc_id: object) -> bool:
        number = int(str(doc_id))
        return self._touched[number] is not None if number in self._touched else number in self._stored

    def __iter__(self) -> Iterator[int]:
        return (doc_id for doc_id in {**self._stored, **self._touched} if doc_id in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def save(self) -> None:
        for doc_id, document in self._touched.items():
            self._storage.stage(self._name, doc_id, document)
