"""Bringing one document and the brain in step. The parser loads only when there is work to do."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.errors import BrainError, InvalidInput
from brain_tui.model.keywords import Progress
from brain_tui.sync import disk
from brain_tui.sync.documents.file import DocumentFile
from brain_tui.text.secrets import redact

if TYPE_CHECKING:
    from brain_tui.sync.documents.outward import Draft
    from brain_tui.sync.documents.reading import Reading


class DocumentContainer(DocumentFile):
    def reconcile(self, due: list[SyncedFile], progress: Progress) -> bool:
        from brain_tui.sync.documents import inward, outward, reading

        if self.record.is_index and not self.record.followed and not self.path.parent.is_dir():
            return False
        with self.core.reading():
            found = [] if self.record.digest else reading.adopted(self)
        self.entries = {entry.memory_id: entry for entry in (*due, *found)} | self.entries
        try:
            before = reading.read(self, self.read(), self.record.memory_ids)
        except (OSError, InvalidInput) as error:
            self.fail("", error)
            self.unreadable += self.report.errors[-1:] if isinstance(error, InvalidInput) else []
            return False
        if not self.record.digest:
            progress(f"Reading {self.name}", 0, 0)
        before, changed = inward.take_in(self, before)
        with self.core.reading():
            texts, memories = outward.wanted_texts(self)
        if not texts:
            return changed
        draft = outward.Draft(self, before)
        draft.follow(texts, memories)
        try:
            return self._write(draft, before) or changed
        except (OSError, InvalidInput) as error:
            self.fail("", error)
            return changed

    def _write(self, draft: "Draft", before: "Reading") -> bool:
        from brain_tui.sync.documents import inward, reading

        if draft.data != before.data:
            if not draft.save():
                self.warn("", disk.CHANGED_MEANWHILE)
                return True
            self.report.written += 1
            self.report.wrote(self.id, before.data, draft.data)
        self.entries = draft.entries
        return inward.take_in(self, reading.read(self, draft.data, draft.order), is_ours=True)[1]

    def purge(self, entries: list[SyncedFile]) -> Callable[[], list[str]]:
        def cut(draft: "Draft", before: "Reading") -> None:
            draft.cut_for_good([entry.memory_id for entry in entries])

        write = self._erasing(entries, cut, "it")
        self.core.store.files.remove(*(entry.id for entry in entries))
        self.core.store.folders.put(replace(self.record, digest="to be read again"))
        return write

    def redact(self, entries: list[SyncedFile], secrets: list[str]) -> list[str]:
        def reword(draft: "Draft", before: "Reading") -> None:
            for entry in entries:
                if passage := before.places.get(entry.memory_id):
                    draft.reword(entry.memory_id, redact(passage.text)[0], keep_secrets=False)

        return self._erasing(entries, reword, "the secret")()

    def _erasing(
        self, entries: list[SyncedFile], change: Callable[["Draft", "Reading"], None], what: str
    ) -> Callable[[], list[str]]:
        """The change is worked out now, and written by what this gives."""
        from brain_tui.sync.documents import outward, reading

        unreached = [f"Could not reach {self.id}; remove {what} there yourself."]
        if not any(entry.seen for entry in entries):
            return list
        try:
            before = reading.read(self, self.read(), self.record.memory_ids)
            change(draft := outward.Draft(self, before), before)
        except (OSError, BrainError):
            return unreached.copy

        def write() -> list[str]:
            with suppress(OSError, BrainError):
                if draft.data == before.data or draft.save():
                    self.report.files.append(self.id)
                    return []
            return unreached

        return write
