"""The tables of one brain."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, cast

from tinydb import TinyDB

from brain_tui.model.advice import Rewrite
from brain_tui.model.bookkeeping import Followed, Step, SyncedFile, SyncedFolder, UndoStack
from brain_tui.model.memory import History, Memory
from brain_tui.model.proofs import Verification
from brain_tui.model.records import Finding, Identity, Project, Relation, Run, Session, Tombstone
from brain_tui.store.private_files import explained
from brain_tui.store.storage import JournalStorage
from brain_tui.store.table import JournalTable, R, Records


class _Database(TinyDB):
    table_class = JournalTable


class Store:
    """A brain's tables. Opening costs nothing: files are read on first use and made on first write."""

    def __init__(self, folder: Path, lock_timeout: float = 30) -> None:
        self.folder = folder
        self._database = _Database(folder, lock_timeout, storage=JournalStorage)
        self._storage = cast(JournalStorage, self._database.storage)
        self.mutex = self._storage.mutex
        self.tables: dict[str, Records[Any]] = {}
        self.memories = self._table("memories", Memory)
        self.histories = self._table("histories", History)
        self.sessions = self._table("sessions", Session)
        self.identities = self._table("identities", Identity)
        self.relations = self._table("relations", Relation)
        self.projects = self._table("projects", Project)
        self.findings = self._table("findings", Finding)
        self.runs = self._table("runs", Run)
        self.tombstones = self._table("tombstones", Tombstone)
        self.steps = self._table("steps", Step)
        self.stacks = self._table("stacks", UndoStack)
        self.folders = self._table("folders", SyncedFolder)
        self.files = self._table("files", SyncedFile)
        self.followed = self._table("followed", Followed)
        self.verifications = self._table("verifications", Verification)
        self.rewrites = self._table("rewrites", Rewrite)

    def _table(self, name: str, kind: type[R]) -> Records[R]:
        # TinyDB's query cache would hide what other processes write.
        self.tables[name] = records = Records(self._database.table(name, cache_size=0), kind)
        return records

    @property
    def exists(self) -> bool:
        return self._storage.disk.exists

    @property
    def revision(self) -> int:
        return self._storage.disk.meta.seq

    @property
    def has_pending(self) -> bool:
        return bool(self._storage.before)

    def refresh(self) -> None:
        self._storage.refresh()

    def transaction(self) -> AbstractContextManager[None]:
        return self._storage.transaction()

    def exclusive(self) -> AbstractContextManager[None]:
        """The lock alone, for work that spans several transactions or other files."""
        return self._storage.exclusive()

    def compact(self, *, forget_past: bool = False) -> None:
        """Fold the journal into the snapshot. With `forget_past`, the backup too holds only the present."""
        with self.exclusive(), explained("write to", self.folder):
            self.refresh()
            self._storage.disk.compact(forget_past=forget_past)
