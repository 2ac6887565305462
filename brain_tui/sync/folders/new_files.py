"""Files that are not yet linked to a memory: renamed ones, ones imported before, and new ones."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import replace

from brain_tui.curation.core import building, tombstones
from brain_tui.curation.memories import comparing, from_files
from brain_tui.curation.transfer import importing
from brain_tui.model.bookkeeping import Agreed, SyncedFile
from brain_tui.model.ids import id_from
from brain_tui.model.memory import Memory
from brain_tui.sources.files import modified
from brain_tui.sync.folders import checksums, notes
from brain_tui.sync.folders.folder import Folder, id_in_name, live_name
from brain_tui.sync.folders.notes import Note

_UNKNOWN = "unknown"
"""The digest of a file that was changed before it was first synced."""


class NewFiles:
    def __init__(self, folder: Folder, unplaced: Iterable[SyncedFile]) -> None:
        self._folder, self._store = folder, folder.core.store
        self._is_first = not folder.entries
        self._unplaced = {entry.memory_id: entry for entry in unplaced}
        self._taken = set(folder.entries) - set(self._unplaced)
        self._by_name = {
            entry.name: entry for entry in sorted(self._unplaced.values(), key=lambda entry: entry.order)
        }
        self._by_text = defaultdict(list)
        # One whose file has just gone is the likeliest to have been renamed.
        for entry in sorted(self._unplaced.values(), key=lambda entry: not entry.seen):
            self._by_text[entry.agreed.said.get("content")].append(entry)

    def place(self, unlinked: list[Note]) -> Iterable[tuple[SyncedFile, Note]]:
        """The entry of each file. The surest matches are made first."""
        for find in (self._same_id, self._same_name, self._same_text, self._imported, self._moved, self._new):
            left = []
            for note in unlinked:
                if entry := find(note):
                    self._taken.add(entry.memory_id)
                    yield entry.but(name=note.name), note
                else:
                    left.append(note)
            unlinked = left

    def _free(self, memory_id: str | None) -> Memory | None:
        return self._store.memories.get(memory_id) if memory_id and memory_id not in self._taken else None

    def _names_another(self, note: Note) -> bool:
        return bool(note.id) and note.id not in self._taken

    def _same_id(self, note: Note) -> SyncedFile | None:
        if not (memory := self._free(note.id)):
            return None
        entry = self._unplaced.get(memory.id)
        if entry and entry.agreed.said and not entry.agreed.digest:
            # Its file has come back, so the state that it gives is news.
            said = {name: crc for name, crc in entry.agreed.said.items() if name != "state"}
            return entry.but(agreed=replace(entry.agreed, said=said)) if memory.state == "archived" else entry
        return entry if entry and entry.agreed.said else self._adopted(memory, note)

    def _same_name(self, note: Note) -> SyncedFile | None:
        entry = self._by_name.get(note.name)
        if not entry or self._names_another(note) or not (memory := self._free(entry.memory_id)):
            return None
        if not entry.agreed.said:
            return self._adopted(memory, note, entry)
        is_over = memory.state != "archived" and not self._folder.wants(entry, memory)
        if self._folder.record.is_truth:
            return None if is_over and memory.in_use else entry
        return None if is_over and not entry.waiting else entry

    def _same_text(self, note: Note) -> SyncedFile | None:
        for entry in (
            () if self._names_another(note) else self._by_text.get(checksums.checksum(note.content), ())
        ):
            memory = self._free(entry.memory_id)
            if memory and (entry.seen or not memory.in_use or self._folder.belongs(entry, memory)):
                is_refused = not entry.seen and memory.state != "archived" and not memory.in_use
                if is_refused and not self._folder.record.is_truth:
                    self._folder.warn(
                        note.name, f"You took this text out; `brain restore {memory.id}` keeps it."
                    )
                if memory.source_key and entry.name != note.name and not note.id:
                    # Or a later import would take the renamed file for a new one.
                    record = note.incoming.record
                    self._store.memories.put(memory.but(source=record.where, source_key=record.key))
                return entry
        return None

    @cached_property
    def _sources(self) -> dict[object, list[Memory]]:
        found: dict[object, list[Memory]] = defaultdict(list)
        synced = {entry.memory_id for entry in self._store.files.all()}
        for memory in self._store.memories.all():
            if memory.source_key and memory.id not in self._folder.entries:
                found[memory.source_key].append(memory)
                if memory.id not in synced and memory.project == self._folder.project:
                    found[memory.source_format, memory.source_digest].append(memory)
        return found

    def _imported(self, note: Note) -> SyncedFile | None:
        if note.id:
            return None
        if memory := self._free(id_in_name(note.name)):
            return self._adopted(memory, note)
        incoming = note.incoming
        for key in (incoming.record.key, (incoming.format, incoming.digest)):
            for known in reversed(self._sources.get(key, ())):
                if memory := self._free(known.id):
                    return self._adopted(memory, note)
        return None

    def _adopted(self, memory: Memory, note: Note, entry: SyncedFile | None = None) -> SyncedFile:
        """There is no last synced state, so work one out from what the memory has been through."""
        core, folder = self._folder.core, self._folder
        if folder.project and memory.project != folder.project and not entry:
            memory = self._store.memories.put(memory.but(project=folder.project))
        entry = (entry or SyncedFile(folder.id, memory.id)).but(kept=None if folder.is_ours else note.copy)
        agreed = checksums.agreed(note.digest, note.stated, memory)
        past = building.past_versions(core, memory.id)
        if folder.record.is_truth:
            # Following writes nothing, so only another text or a verdict against it is looked at.
            is_edited = any(version.reason in ("edited", "merged") for version in past)
            held = agreed.held | ({"content": 0} if is_edited else {})
            return entry.but(agreed=Agreed(_UNKNOWN, agreed.version, agreed.said | {"content": 0}, held))
        if notes.agrees(folder, memory, note):
            return entry.but(agreed=agreed)
        if note.content != memory.content:
            is_behind = any(version.content == note.content for version in past)
        elif note.id:
            is_behind = note.stated["status"] == "candidate" and (memory.protected or not memory.in_use)
        else:
            is_behind = memory.source_digest == note.incoming.digest
        if is_behind and not note.sides:
            return entry.but(agreed=replace(agreed, version=""))
        changed_here = {"content"} if any(version.reason == "edited" for version in past) else set()
        changed_here |= set() if memory.in_use else {"state"}
        held = {name: crc for name, crc in agreed.held.items() if name not in changed_here}
        return entry.but(agreed=Agreed(_UNKNOWN, "", agreed.held, held))

    @cached_property
    def _missing(self) -> from_files.Missing:
        return from_files.Missing(self._folder.core)

    def _moved(self, note: Note) -> SyncedFile | None:
        folder, record = self._folder, note.incoming.record
        memory = folder.record.is_truth and self._missing.claim(
            note.content, folder.record, record.where, record.key
        )
        return self._adopted(memory, note) if memory else None

    def _new(self, note: Note) -> SyncedFile | None:
        folder, core = self._folder, self._folder.core
        if (note.id and note.id in self._store.tombstones) or tombstones.was_purged(core, note.content):
            folder.warn(note.name, "It was purged from this brain, so it is left out. Delete the file.")
            return None
        original = self._store.memories.get(note.id) if note.id else None
        if original and note.content in (
            original.content,
            *(version.content for version in building.past_versions(core, original.id)),
        ):
            folder.warn(note.name, f"It is a second file for {original.id}, so it is left out.")
            return None
        memory = self._built(note, is_own=bool(note.id) and not original)
        refusal = (
            not memory.protected and memory.in_use and comparing.refusal(core, memory.content, memory.project)
        )
        if refusal:
            folder.warn(note.name, f"You {refusal[0]} this text before, so it arrives as rejected.")
            memory = memory.but(status="rejected")
        importing.store_new(core, note.incoming, memory, folder.now)
        folder.report.added += 1
        folder.touched.append(memory.id)
        stated = {
            name: value for name, value in note.stated.items() if name != "status" or value == memory.status
        }
        is_question = note.sides or (refusal and folder.record.is_truth)
        agreed = checksums.agreed(_UNKNOWN if is_question else note.digest, stated, memory)
        agreed = replace(agreed, version="") if refusal else agreed
        return SyncedFile(folder.id, memory.id, agreed=agreed, kept=None if folder.is_ours else note.copy)

    def _built(self, note: Note, *, is_own: bool) -> Memory:
        folder, incoming = self._folder, note.incoming
        fixed = {"project": folder.project} if folder.project or folder.record.is_truth else {}
        if not is_own:
            # Every machine gives a hand-added file the same id, so they agree before it is written down.
            shared = id_from(f"{live_name(note.name)} {note.content}".encode())
            usable = (
                folder.is_ours and shared not in self._store.memories and shared not in self._store.tombstones
            )
            incoming = incoming._replace(record=replace(incoming.record, id=shared if usable else None))
        created = min(folder.now, modified((folder.path / note.name).stat()))
        memory = importing.new_memory(folder.core, incoming, folder.now, created, **fixed)
        if not is_own:
            return memory
        # An export has no seals, and is believed when a person first syncs it.
        status = (
            note.stated["status"] if note.is_sealed or (self._is_first and not note.seal) else "candidate"
        )
        memory = memory.but(**note.stated | {"status": status})
        return memory.but(held=None) if memory.protected else memory
