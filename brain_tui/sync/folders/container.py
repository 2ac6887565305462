"""Bringing one folder and the brain in step. What does the work loads only when there is some."""

from msgspec.structs import replace

from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.errors import BrainError
from brain_tui.model.keywords import Progress
from brain_tui.sync.folders import copies
from brain_tui.sync.folders.folder import Folder


class FolderContainer(Folder):
    def reconcile(self, due: list[SyncedFile], progress: Progress) -> bool:
        from brain_tui.sync.folders import reconciling

        ties = {tie.memory_id: tie for tie in (*self.changed_ties(), *due)}
        return reconciling.reconcile(self, list(ties.values()), progress)

    def purge(self, ties: list[SyncedFile]) -> list[str]:
        from brain_tui.sync.folders.index import Index

        unreached = []
        for tie in ties:
            try:
                if (tie.seen or tie.waiting) and not self.record.followed:
                    self.require()
                index = Index(self)
                if tie.seen or tie.name not in self.listing():
                    index.unlist(tie)
                if not (index.save() and (not tie.seen or self.swap(tie.name, self.read(tie.name), None))):
                    raise BrainError("It changed meanwhile.")
            except (OSError, BrainError):
                if tie.seen or tie.waiting:
                    unreached.append(f"Could not reach {self.path / tie.name}; remove it yourself.")
        self.core.store.files.remove(*(tie.id for tie in ties))
        self.list_members()
        return unreached

    def redact(self, ties: list[SyncedFile], secrets: list[str]) -> list[str]:
        found, unreached = list(secrets), []
        names = [tie.name for tie in ties if tie.seen]
        for name in filter(None, (*names, self.format.index_name)):
            try:
                self.require()
                if data := self.read(name):
                    # The index is other memories' too, so it loses only the secrets of these.
                    found += copies.secrets_in(data) if name in names else []
                    safe = copies.masked(copies.redacted(data) if name in names else data, found)
                    if safe != data and not self.swap(name, data, safe):
                        raise BrainError("It changed meanwhile.")
            except (OSError, BrainError):
                unreached.append(f"Could not reach {self.path / name}; remove the secret there yourself.")
        for tie in ties:
            if tie.dispute and tie.dispute.data:
                tie = tie.but(dispute=replace(tie.dispute, data=copies.masked(tie.dispute.data, found)))
            self.core.store.files.put(tie.but(kept=tie.kept and copies.masked(tie.kept, found)))
        return unreached
