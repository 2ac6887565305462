"""A synced document, in which each passage is a memory."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec.structs import replace

from brain_tui.curation.core import holding, quietly
from brain_tui.curation.memories import intake, purge
from brain_tui.curation.memories.reconcile import Changes
from brain_tui.markdown import adding, generated
from brain_tui.markdown.adding import Arrival
from brain_tui.markdown.blocks import lines_of
from brain_tui.markdown.context import may_stand_for
from brain_tui.markdown.document import Document, Passage, no_secrets
from brain_tui.markdown.revision import Revision
from brain_tui.markdown.rewriting import reworded
from brain_tui.model.bookkeeping import UNREAD, Agreed, SyncedFile, SyncedFolder
from brain_tui.model.encoding import decode
from brain_tui.model.errors import BrainError, WouldChangeMeaning
from brain_tui.model.ids import digest
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.model.vocabulary import PRIVATE
from brain_tui.sources import reading
from brain_tui.sources.documents import DocumentFile
from brain_tui.sources.memory_index import lists_a_note_in
from brain_tui.sources.units import Unit
from brain_tui.sync.container import NO_FILE
from brain_tui.sync.ledger import Ledger
from brain_tui.sync.reader import Reader
from brain_tui.sync.writing import Write
from brain_tui.text.secrets import credentials_in, spans_in, unredacted

_ALWAYS_APPLY = b"---\nalwaysApply: true\n---\n"
"""Without it, Cursor loads a rule only when it is mentioned."""


class SyncedDocument(Reader):
    """A document. An entry's `name` is its passage's digest, and its version that of its memory's text."""

    _data: bytes | None = None
    _file: DocumentFile
    _written: tuple[bytes | None, dict[str, Passage], bool]
    """What the last planned write gives: the bytes, each passage by its key, and `is_clean`."""

    def _load(self, *, only_to_cut: bool = False) -> None:
        self._data = self.read(self.path.name) if self.listing() else None
        # The search for secrets is half of the work, and a cut brings in none.
        is_clean = only_to_cut and self.record.is_clean and self._digest == self.record.digest
        is_a_new_rule = self._data is None and self.path.suffix == ".mdc" and not only_to_cut
        data = _ALWAYS_APPLY if is_a_new_rule else self._data or b""
        self._file = DocumentFile(self.place, decode(data), no_secrets if is_clean else spans_in)

    @property
    def _digest(self) -> str:
        return NO_FILE if self._data is None else digest(self._data)

    def changes(self, progress: Progress) -> Changes:
        self._load()
        if not self.record.digest:
            progress(f"Reading {self.path.name}", 0, 0)
            self._adopt_imported()
        bundle = reading.read(self.place, {self.path.name: self._data or b""})
        self.report.warnings += bundle.warnings if not bundle.units or self._file.document.secrets else []
        # A text may have been written just before a crash, and so be here without an entry.
        arriving = (one for one in self.due() if one.moved_in and one.memory_id not in self.entries)
        self.entries.update({one.memory_id: one for one in arriving})
        in_order = dict.fromkeys((*self.record.memory_ids, *self.entries))
        return self.reconciled(
            [self.entries[name] for name in in_order if name in self.entries], bundle.units
        )

    def _adopt_imported(self) -> None:
        with self.core.reading():
            own = (m for m in self.core.store.memories.all() if intake.document_in_key(m) == self.id)
            for memory in own:
                if memory.id in self.entries or holding.container_of(self.core, memory.id):
                    continue
                agreed = Agreed(UNREAD, UNREAD if self.was_edited(memory) else digest(memory.content))
                self.adopt(memory, intake.digest_in_key(memory), agreed if memory.in_use else Agreed())

    def agreeing(self, entry: SyncedFile, unit: Unit, memory: Memory) -> SyncedFile:
        return entry.but(name=unit.digest, agreed=Agreed(unit.digest, digest(memory.content)))

    def stated(self, entry: SyncedFile, incoming: intake.Incoming, memory: Memory) -> dict[str, Any]:
        return {"content": incoming.text}

    def is_edited_here(self, entry: SyncedFile, memory: Memory) -> bool:
        return entry.agreed.version not in ("", digest(memory.content))

    def listed(self, record: SyncedFolder, units: dict[str, Unit], *, is_read: bool) -> SyncedFolder:
        lines = dict(
            sorted(((name, unit.lines.start + 1) for name, unit in units.items()), key=lambda pair: pair[1])
        )
        record = replace(record, memory_ids=tuple(lines), lines=tuple(lines.values()), paths=self._file.scope)
        return (
            replace(record, digest=self._digest, is_clean=not self._file.document.secrets)
            if is_read
            else record
        )

    def listed_after(self, record: SyncedFolder, written: Sequence[SyncedFile]) -> SyncedFolder:
        (data, passages, is_clean), memories = self._written, self.core.store.memories
        for entry in written:
            if (passage := passages.get(entry.memory_id)) and (memory := memories.get(entry.memory_id)):
                placed = {
                    "context": passage.context,
                    "is_step": passage.is_step,
                    "audience": self.audience_of(self._file.audience),
                }
                memories.put(memory.but(**placed) if self.belongs(entry, memory) else memory)
        lines = {name: passage.start + 1 for name, passage in passages.items() if name in self.entries}
        # Only reading it can tell whose the passages are that had no memory, or that a cut has left behind.
        is_read = record.digest == self._digest and not record.is_index
        seen = (NO_FILE if data is None else digest(data)) if is_read else UNREAD
        return replace(
            record, memory_ids=tuple(lines), lines=tuple(lines.values()), digest=seen, is_clean=is_clean
        )

    def lose(self, entry: SyncedFile) -> SyncedFile:
        """Note that a passage has left its file. One now inside `<private>` tags leaves the brain too."""
        document, memory = self._file.document, self.core.store.memories.get(entry.memory_id)
        hidden = " ".join("".join(document.lines[at] for at in sorted(document.private)).split())
        entry = super().lose(entry)
        if memory and hidden and " ".join(memory.content.split()) in hidden:
            purge.withdraw(self.core, memory)
        return entry

    def _keys(self, *, only_to_cut: bool = False) -> dict[int, str]:
        """The memory id of each unchanged passage, by its first line."""
        self._load(only_to_cut=only_to_cut)
        if self._digest == self.record.digest:
            return {line - 1: name for name, line in self.record.line_of.items()}
        return {
            one.unit.lines.start: one.known.memory.id
            for one in self.changes(quietly).paired
            if one.kind == "same"
        }

    def writes(self, due: Sequence[SyncedFile]) -> Iterator[Write]:
        keys = self._keys(only_to_cut=not any(map(self.wanted, due)))
        present, before = set(keys.values()), self._file.document
        entries = {entry.memory_id: entry for entry in due if entry.memory_id in present or not entry.seen}
        wanted = {name: memory for name, entry in entries.items() if (memory := self.wanted(entry))}
        ledger = Ledger(self.core, self.path, before)
        for name in wanted.keys() & ledger.contexts.keys():
            wanted[name] = wanted[name].but(context=ledger.contexts.pop(name))
        revision = self._put_back(ledger, keys, [wanted[name] for name in wanted if name not in present])
        leaving = [name for name in entries if name not in wanted and name in revision.passages]
        ledger.contexts.update({name: revision.passages[name].context for name in leaving})
        for name, memory in wanted.items():
            if (passage := revision.passages.get(name)) and passage.text != memory.content:
                self._reword(revision, ledger, entries[name], memory.content)
        adding.add(
            revision,
            self._arrivals([(entries[n], m) for n, m in wanted.items() if n not in revision.passages]),
            leaving,
        )
        notes = self._generated(revision, present & entries.keys())
        if self.record.is_index:  # A note keeps its line.
            revision.loosen(lambda one: any(one is revision.passages[name] for name in leaving))
        revision.cut(
            leaving,
            partial(lists_a_note_in, self.path.parent) if self.record.is_index else lambda line: False,
        )
        revision.finish()
        notes += self._generated(revision, wanted.keys() - present)
        done = []
        for name, entry in entries.items():
            seen = digest(revision.passages[name].text) if name in wanted else ""
            done.append(
                entry.but(name=seen or entry.name, agreed=Agreed(seen, seen and digest(wanted[name].content)))
            )
        after = ledger.close(revision, list(entries), is_absent=self._data is None)
        new = None if after is None else self._file.saved.encode(after.text)
        passages = dict(zip(revision.passages, after.passages if after else (), strict=False))
        self._written = new, passages, not (after and after.secrets)
        affected = len(present & entries.keys())
        yield Write(self.path.name, self._data, new, done, ledger.save, affected, list(dict.fromkeys(notes)))

    def _put_back(self, ledger: Ledger, keys: dict[int, str], memories: list[Memory]) -> Revision:
        """A revision that shows the hidden lines of these memories again, where they mean the same."""
        document, stale = self._file.document, {*keys.values(), *(one.id for one in memories)}
        returning = {one.id: one.context for one in memories if ledger.holds(one.id)}
        is_exact = True
        while returning:
            revision = Revision(document, keys, ledger.copy_of_lines(without=stale - returning.keys()))
            if self.record.is_index:
                revision.loosen(lambda one: "](" in one.text)
            revision.put_back(returning, returning if is_exact else None)
            try:
                revision.finish()
            except WouldChangeMeaning:
                returning, is_exact = returning if is_exact else {}, False
                continue
            found = revision.passages
            fitting = {
                name: was
                for name, was in returning.items()
                if name in found and may_stand_for(found[name].context, was)
            }
            if fitting == returning:
                starts = {one.start: key for key, one in found.items()}
                return Revision(revision.document, starts, revision.lines)
            returning = fitting
        return Revision(document, keys, ledger.copy_of_lines(without=stale))

    def _reword(self, revision: Revision, ledger: Ledger, entry: SyncedFile, text: str) -> None:
        """Rewrite a passage. Its secrets stay in the file, and any that the edit drops are kept for undo."""
        document, passage = revision.document, revision.passages[entry.memory_id]
        raw, safe = document.lines[passage.start : passage.end], document.safe[passage.start : passage.end]
        if not (lines := ledger.wording(entry.memory_id, text)):
            lines = reworded(document, passage, text, revision.newline)
            if raw != safe:
                lines = lines_of(unredacted("".join(lines), "".join(raw), ["".join(safe)]))
        if raw != safe:
            ledger.keep_wording(entry.memory_id, passage.text, raw)
        revision.rewrite(entry.memory_id, lines)

    def _arrivals(self, new: list[tuple[SyncedFile, Memory]]) -> list[Arrival]:
        """The passages to add. Any from another document keep the order and form that they have there."""
        origins: dict[str, dict[str, Passage]] = {}
        found = []
        for entry, memory in new:
            passage, source = None, holding.container_of(self.core, memory.id)
            if source and source.is_document:
                if source.id not in origins:
                    there = SyncedDocument(self.core, source, self.report).passages()
                    origins[source.id] = adding.under_their_labels(there, {one.id for _, one in new})
                passage = origins[source.id].get(memory.id)
            passage = (
                passage._replace(text=memory.content)
                if passage and (passage.context or "") == (memory.context or "")
                else adding.passage_for(memory.content, memory.context, memory.is_step)
            )
            if source and source.paths not in (None, self._file.scope):
                passage = adding.limited_to(str(source.paths), passage)
            rank = (source.id, passage.start) if source else (memory.source or "", memory.line or 0)
            found.append((rank, Arrival(memory.id, passage, entry.follows or entry.heir_of)))
        return [arrival for _, arrival in sorted(found, key=lambda pair: pair[0])]

    def passages(self) -> dict[str, Passage]:
        """The document's passages by memory id. Empty if it cannot be read."""
        with suppress(OSError, BrainError):
            keys = self._keys()
            return {keys[one.start]: one for one in self._file.passages if one.start in keys}
        return {}

    def _generated(self, revision: Revision, names: Iterable[str]) -> list[str]:
        """What to tell a person who changes text that a tool has generated."""
        sources = generated.sources_of(revision.document, [revision.passages[name].start for name in names])
        return [
            f"That text of {self.path.name} is generated, so it will return as it was. "
            f"Change {source or 'its source'} too."
            for source in sources
        ]

    def redactions(self, entries: Sequence[SyncedFile], found: list[str]) -> Iterator[Write]:
        keys, ids = self._keys(), {entry.memory_id for entry in entries}
        file, document = self._file, self._file.document
        chosen = {number for number, one in enumerate(file.passages) if keys.get(one.start) in ids}
        own = [at for at in range(len(document.lines)) if file.passage_near(at) in chosen]
        has_credential = any(kind != PRIVATE and at in own for at, kind in document.secrets)
        safe = (Document(document.text, credentials_in) if has_credential else document).safe
        lines = list(document.lines)
        for at in set(own) - document.private:
            lines[at] = safe[at]
        yield Write(self.path.name, self._data, self._data and file.saved.encode("".join(lines)))
