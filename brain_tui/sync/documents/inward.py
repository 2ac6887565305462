"""What a document does to its memories. They follow it, and only a person's verdict is asked about."""

from datetime import datetime
from functools import cached_property

from msgspec.structs import replace

from brain_tui.curation.core import tombstones
from brain_tui.curation.memories import from_files
from brain_tui.curation.transfer import importing
from brain_tui.markdown.document import Passage
from brain_tui.model.bookkeeping import Dispute, SyncedFile
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import digest
from brain_tui.model.memory import Memory
from brain_tui.sources.mapping import UnitKeys
from brain_tui.sync import disputes
from brain_tui.sync.documents.file import NO_FILE, DocumentFile, agreeing
from brain_tui.sync.documents.reading import ADOPTED, Reading


def take_in(file: DocumentFile, reading: Reading, *, is_ours: bool = False) -> tuple[Reading, bool]:
    """One transaction. Gives the reading with the new memories placed, and whether anything changed.

    `is_ours` says that the file is as we have just written it.
    """
    core, store = file.core, file.core.store
    must_wait = bool(reading.new and file.record.digest and not file.takes_new)
    # Git is asked before the store is locked.
    dates = {} if must_wait else {passage: reading.document.date_of(passage) for passage in reading.new}
    counted = len(file.touched)
    with core.operation("sync", undoable=False) as operation:
        intake = _Intake(file, reading)
        for entry in list(file.entries.values()):
            intake.known(entry, is_ours=is_ours)
        for passage, date in dates.items():
            intake.new(passage, date)
        places = dict(sorted(intake.places.items(), key=lambda place: place[1].start))
        now_seen = NO_FILE if reading.data is None else digest(reading.data)
        record = replace(
            store.folders.get(file.id) or file.record,
            memory_ids=tuple(places),
            lines=tuple(passage.start + 1 for passage in places.values()),
            paths=reading.document.scope,
            digest=file.record.digest if must_wait else now_seen,
        )
        file.record = store.folders.put(record)
        operation.ids = file.touched[counted:]
        changed = must_wait or bool(store.files.pending() or store.folders.pending())
    return reading._replace(places=places, new=[]), changed


class _Intake:
    def __init__(self, file: DocumentFile, reading: Reading) -> None:
        self._file, self._core, self._store = file, file.core, file.core.store
        self._document, self.places = reading.document, dict(reading.places)
        self._keys = UnitKeys(file.path)
        self._has_new_scope = self._document.scope != file.record.paths

    def known(self, entry: SyncedFile, *, is_ours: bool) -> None:
        file, memory = self._file, self._store.memories.get(entry.memory_id)
        passage = self.places.get(entry.memory_id)
        if file.is_settled(entry, memory):
            entry = disputes.withdraw(file, entry)
        try:
            if not passage:
                entry = self._gone(entry, memory)
            elif memory and digest(passage.text) != entry.seen:
                entry = self._changed(entry, memory, passage)
            elif memory and entry.moved_in and memory.home != file.id:
                pass  # It is on its way out, and must not take this file's context along.
            elif memory and is_ours and passage.context != memory.context:
                self._store.memories.put(memory.but(context=self._accepted(passage).fields.get("context")))
            elif memory and (passage.context != memory.context or self._has_new_scope):
                self._update(memory, self._accepted(passage), memory.content)
        except InvalidInput as error:
            self._leave_out(passage, error)
        self._put(entry)

    def new(self, passage: Passage, date: datetime) -> None:
        file, core = self._file, self._core
        try:
            incoming = self._accepted(passage)
        except InvalidInput as error:
            self._leave_out(passage, error)
            return
        text, project = incoming.fields["content"], incoming.fields.get("project")
        if memory := self._missing.claim(text, file.record, file.id, incoming.record.key):
            entry = self._changed(SyncedFile(file.id, memory.id), memory, passage)
        else:
            memory = importing.new_memory(core, incoming, file.now, min(date, file.now))
            is_refused = self._refused.has(text, project)
            memory = memory.but(status="rejected") if is_refused else memory
            importing.store_new(core, incoming, memory, file.now)
            file.report.added += 1
            file.touched.append(memory.id)
            entry = agreeing(SyncedFile(file.id, memory.id), passage.text, text, passage.blocks)
            if is_refused:
                entry = self._asked(entry, memory, text, disputes.is_back(memory, file.name))
        self.places[memory.id] = passage
        self._put(entry)

    @cached_property
    def _missing(self) -> from_files.Missing:
        return from_files.Missing(self._core)

    @cached_property
    def _refused(self) -> from_files.Refused:
        return from_files.Refused(self._core)

    def _put(self, entry: SyncedFile) -> None:
        self._file.entries[entry.memory_id] = entry
        if self._store.files.get(entry.id) != entry:
            self._store.files.put(entry)

    def _accepted(self, passage: Passage) -> importing.Incoming:
        record = self._document.record(passage, self._keys.of(passage.text))
        incoming = importing.accept(record, self._file.id, self._file.record.format)
        if tombstones.was_purged(self._core, incoming.fields["content"]):
            raise InvalidInput("Its text was purged from this brain. Take it out of the file.")
        return incoming

    def _leave_out(self, passage: Passage | None, error: InvalidInput) -> None:
        line = passage.start + 1 if passage else 0
        self._file.warn("", f"The passage on line {line} is left out. {error}")

    def _gone(self, entry: SyncedFile, memory: Memory | None) -> SyncedFile:
        file = self._file
        if not entry.seen:
            return entry
        if memory and file.wants(entry, memory) and memory.home in (None, file.id):
            self._store.memories.put(from_files.gone(memory, file.core.now()))
            file.report.archived += 1
            file.touched.append(memory.id)
        return agreeing(disputes.withdraw(file, entry), None, None)

    def _changed(self, entry: SyncedFile, memory: Memory, passage: Passage) -> SyncedFile:
        file, incoming = self._file, self._accepted(passage)
        text = incoming.fields["content"]
        if entry.seen == ADOPTED:
            memory = self._store.memories.put(from_files.as_passage(memory, incoming.fields))
        is_edited_here = file.is_open(entry) or entry.agreed.version not in ("", digest(memory.content))
        is_wanted = file.wants(entry, from_files.returned(memory))
        entry = agreeing(entry, passage.text, text, passage.blocks)
        if is_wanted and not (is_edited_here and text != memory.content):
            self._update(memory, incoming, text)
            return disputes.withdraw(file, entry)
        is_back = text == memory.content and not memory.in_use
        reason = disputes.is_back if is_back else disputes.both_changed
        return self._asked(entry, memory, text, reason(memory, file.name))

    def _asked(self, entry: SyncedFile, memory: Memory, text: str, reason: str) -> SyncedFile:
        item = disputes.ask(self._file, entry, memory, {"content": text}, reason)
        return entry.but(dispute=Dispute(item, entry.name, entry.name, None, "", entry.agreed))

    def _update(self, memory: Memory, incoming: importing.Incoming, text: str) -> None:
        """The memory takes the text and the surroundings that its passage has now."""
        file, stated = self._file, incoming.fields
        changes = {"content": text, "context": stated.get("context")}
        if self._has_new_scope or memory.is_missing:
            changes["scope"] = stated.get("scope")
        new = from_files.follow(self._core, memory, changes, file.name, file.now)
        if (new.content, new.state, new.status) != (memory.content, memory.state, memory.status):
            file.report.updated += 1
            file.touched.append(memory.id)
            importing.flag_secrets(self._core, incoming, new, file.now)
