"""Bringing one folder and the brain in step. What does the work loads only when there is some."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.errors import BrainError
from brain_tui.model.keywords import Progress
from brain_tui.sync.folders import notes
from brain_tui.sync.folders.folder import Folder


class FolderContainer(Folder):
    def reconcile(self, due: list[SyncedFile], progress: Progress) -> bool:
        from brain_tui.sync.folders import reconciling

        entries = {entry.memory_id: entry for entry in (*self.changed_entries(), *due)}
        return reconciling.reconcile(self, list(entries.values()), progress)

    def purge(self, entries: list[SyncedFile]) -> Callable[[], list[str]]:
        self.core.store.files.remove(*(entry.id for entry in entries))
        self.list_members()
        return partial(self._remove, entries)

    def _remove(self, entries: list[SyncedFile]) -> list[str]:
        from brain_tui.sync.folders.index import Index

        unreached = []
        for entry in entries:
            try:
                if (entry.seen or entry.waiting) and not self.record.followed:
                    self.require()
                index = Index(self)
                if entry.seen or entry.name not in self.listing():
                    index.unlist(entry, for_good=True)
                if not (
                    index.save() and (not entry.seen or self.swap(entry.name, self.read(entry.name), None))
                ):
                    raise BrainError("It changed meanwhile.")
            except (OSError, BrainError):
                if entry.seen or entry.waiting:
                    unreached.append(f"Could not reach {self.path / entry.name}; remove it yourself.")
        return unreached

    def redact(self, entries: list[SyncedFile], secrets: list[str]) -> list[str]:
        found, unreached = list(secrets), []
        names = [entry.name for entry in entries if entry.seen]
        for name in filter(None, (*names, self.format.index_name)):
            try:
                self.require()
                if data := self.read(name):
                    # The index is other memories' too, so it loses only the secrets of these.
                    found += notes.secrets_in(data) if name in names else []
                    safe = notes.masked(notes.redacted(data) if name in names else data, found)
                    if safe != data and not self.swap(name, data, safe):
                        raise BrainError("It changed meanwhile.")
            except (OSError, BrainError):
                unreached.append(f"Could not reach {self.path / name}; remove the secret there yourself.")
        for entry in entries:
            if entry.dispute and entry.dispute.data:
                entry = entry.but(
                    dispute=replace(entry.dispute, data=notes.masked(entry.dispute.data, found))
                )
            self.core.store.files.put(entry.but(kept=entry.kept and notes.masked(entry.kept, found)))
        return unreached
