"""A synced folder of notes, in which each file is a memory."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from brain_tui.curation.core import holding
from brain_tui.curation.memories import intake
from brain_tui.curation.memories.reconcile import Changes, Outcome
from brain_tui.markdown.context import standing_alone
from brain_tui.model.bookkeeping import UNREAD, Agreed, SyncedFile, SyncedFolder
from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput, NotFound, WouldChangeMeaning
from brain_tui.model.fields import prose
from brain_tui.model.ids import digest
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.sources import reading
from brain_tui.sources.units import Unit
from brain_tui.sync import checksums, ledger
from brain_tui.sync.index_lines import IndexLines
from brain_tui.sync.reader import Reader
from brain_tui.sync.writing import Write
from brain_tui.text import secrets

_PERSONS = ("status", "state", "project", "confirmed", "author")
"""The fields in which a note that agents load has no say."""
_REPORT_EVERY = 250


class Note(NamedTuple):
    data: bytes
    unit: Unit


class SyncedNotes(Reader):
    """A folder of notes. An entry's `name` is its file's, and `kept` a redacted copy to restore it from."""

    _data: dict[str, bytes]

    def changes(self, progress: Progress) -> Changes:
        """Read and reconcile the changed files. An unreadable one is left out, and not taken as deleted."""
        known = {entry.name: entry.seen for entry in self.entries.values() if entry.seen}
        names, self._data = [name for name, seen in self.files.items() if known.get(name) != seen], {}
        units = {}
        for number, name in enumerate(names):
            if number % _REPORT_EVERY == _REPORT_EVERY - 1:
                progress("Reading", number, len(names))
            try:
                self._data[name] = self.read(name) or b""
                units[name] = self.parse(name, self._data[name])
            except (OSError, InvalidInput) as error:
                self.fail(name, error)
        with self.core.reading():
            self._adopt_known(list(units.values()))
        broken = {self.live_name(name) for name in names if name not in units}
        entries = [
            entry
            for entry in self.entries.values()
            if not entry.seen or self.files.get(entry.name) != entry.seen
        ]
        changes = self.reconciled(
            [one for one in entries if self.live_name(one.name) not in broken], list(units.values())
        )
        self._refuse_if_emptied(sum(one.is_there and one.is_wanted for one in changes.gone))
        return changes

    def live_name(self, name: str) -> str:
        return name

    def parse(self, name: str, data: bytes) -> Unit:
        if any("\ud800" <= letter <= "\udfff" for letter in name):
            raise InvalidInput("Its name is not valid Unicode.")
        bundle = reading.read(self.place, {name: data})
        if not bundle.units:
            raise InvalidInput(bundle.skipped[0].reason)
        bundle.units[0].key = f"{self.id}/{name}"
        return bundle.units[0]

    def _adopt_known(self, units: list[Unit]) -> None:
        """Link files to the memories they were written from or imported as before a first sync or a crash."""
        linked, memories = {entry.name for entry in self.entries.values()}, self.core.store.memories
        if not (units := [unit for unit in units if unit.id or unit.name not in linked]):
            return
        imported: dict[object, Memory] = {}
        for memory in memories.all() if not all(unit.id for unit in units) else ():
            if memory.source_key and not holding.container_of(self.core, memory.id):
                imported[memory.source_key] = memory
                if (
                    memory.project == self.project
                    and memory.source_format == self.record.format
                    and not os.path.lexists(memory.source or "")
                ):
                    imported[memory.content] = memory
        for unit in units:
            ours = unit.id or unit.name.removesuffix(".md").rpartition("-")[2]
            own = memories.get(ours) or imported.get(unit.key) or imported.get(unit.fields["content"])
            if own and own.id not in self.entries:
                self.adopt_note(own, unit)

    def adopt_note(self, memory: Memory, unit: Unit) -> None:
        is_ours = unit.name.endswith(f"-{memory.id}.md")
        said = checksums.of_each(self._fields(self.accepted(unit, memory)))
        held = {"content": 0} if self.was_edited(memory) else {}
        self.adopt(memory, unit.name, Agreed(UNREAD, "", said, held))
        self.entries[memory.id] = self.entries[memory.id].but(
            created=is_ours, moved_in=memory.home == self.id
        )

    def _refuse_if_emptied(self, lost: int) -> None:
        """Raise if a named folder has lost all its notes at once. One note that leaves its index may go."""
        has_index = bool(self.layout.index_name) and (self.path / str(self.layout.index_name)).exists()
        if (
            not self.record.followed
            and lost > has_index
            and all(self.live_name(name) != name for name in self.files)
        ):
            raise NotFound(
                f"{self.path} is suddenly empty, so it was not synced. "
                "Bring its files back, or `brain sync remove` it."
            )

    def _fields(self, incoming: intake.Incoming) -> dict[str, Any]:
        return {
            name: value
            for name, value in incoming.fields.items()
            if name in checksums.SHARED and name not in _PERSONS
        }

    def agreeing(self, entry: SyncedFile, unit: Unit, memory: Memory) -> SyncedFile:
        said = checksums.of_each(self._fields(intake.accept(unit, self.record.format)))
        agreed = Agreed(
            unit.digest, self.version_of(memory), said, {"content": checksums.checksum(memory.content)}
        )
        return entry.but(
            name=unit.name,
            agreed=agreed,
            kept=redacted(self._data[unit.name]) if unit.secrets else self._data[unit.name],
        )

    def take(self, entry: SyncedFile, outcome: Outcome) -> SyncedFile:
        """Take in a file. One that says the same as before, as with other line ends, counts as unchanged."""
        if entry.seen not in ("", UNREAD) and (memory := self.memory_of(entry)):
            now = self.agreeing(entry, outcome.unit, memory)
            if now.agreed.said == entry.agreed.said:
                entry = now.but(agreed=replace(entry.agreed, digest=now.seen))
                outcome = outcome._replace(kind="same")
        return super().take(entry, outcome)

    def stated(self, entry: SyncedFile, incoming: intake.Incoming, memory: Memory) -> dict[str, Any]:
        fields = self._fields(incoming)
        changes = {name: fields[name] for name in checksums.changed(fields, entry.agreed.said) | {"content"}}
        changes |= {"metadata": memory.metadata | changes["metadata"]} if "metadata" in changes else {}
        return changes | ({"project": self.project} if entry.seen == UNREAD and self.project else {})

    def is_edited_here(self, entry: SyncedFile, memory: Memory) -> bool:
        return entry.agreed.held.get("content") not in (None, checksums.checksum(memory.content))

    def listed(self, record: SyncedFolder, units: dict[str, Unit], *, is_read: bool) -> SyncedFolder:
        there = (
            entry
            for entry in self.entries.values()
            if entry.seen and self.live_name(entry.name) == entry.name
        )
        ids, folders = tuple(entry.memory_id for entry in there), self.core.store.folders
        index = folders.get(self.path_of(self.layout.index_name or ""))
        if index and index.digest and set(ids) != set(record.memory_ids):
            # Which of its lines are memories depends on which notes are there.
            folders.put(replace(index, digest=UNREAD))
        return replace(record, memory_ids=ids)

    def listed_after(self, record: SyncedFolder, written: Sequence[SyncedFile]) -> SyncedFolder:
        return self.listed(record, {}, is_read=True)

    def writes(self, due: Sequence[SyncedFile]) -> Iterator[Write]:
        """The writes for these entries. The index comes first, so that a crash leaves a note out of step."""
        index, writes, self._data = IndexLines(self), [], {}
        for entry in due:
            try:
                data = self.read(entry.name) if entry.seen else None
                if data is not None and digest(data) != entry.seen:
                    continue  # It has changed, and is yet to be read.
                old = Note(data, self.parse(entry.name, data)) if data else None
                if (old or not entry.seen) and (write := self.write_for(entry, old, index)):
                    if old and old.unit.secrets and self.memory_of(entry):
                        keep = partial(ledger.save_note, self.core, entry.memory_id, old.data)
                        write = write._replace(keep=keep)
                    writes.append(write)
            except WouldChangeMeaning:
                raise
            except (OSError, InvalidInput) as error:
                self.fail(entry.name, error)
        yield from (*index.writes(), *writes)

    def write_for(self, entry: SyncedFile, old: Note | None, index: IndexLines) -> Write | None:
        if not (memory := self.wanted(entry)):
            gone = entry.but(agreed=Agreed(said=entry.agreed.said), index_line=index.unlist(entry))
            # A memory that an undo took away cannot be purged, so no copy of it may stay.
            gone = gone if self.memory_of(entry) else gone.but(kept=None)
            return Write(entry.name, old and old.data, None, [gone], affected=1)
        name = entry.name if old else self.free_name(entry.name, memory)
        new = self.rendered(standing_alone(memory), name, old.data if old else entry.kept)
        index.follow(entry, memory, old and old.unit, new.unit)
        done = self.agreeing(entry, new.unit, memory).but(listings=memory.listings, index_line=None)
        return Write(
            name, old and old.data, new.data, [done], affected=int(bool(old and old.data != new.data))
        )

    def rendered(
        self, memory: Memory, name: str, previous: bytes | None, *, keeps_secrets: bool = True
    ) -> Note:
        """A memory's file: a new one, or `previous` with its secrets and only what differs changed."""
        has_secrets = previous and previous != redacted(previous)
        if keeps_secrets and not (
            previous and has_secrets and self.parse(name, previous).fields["content"] == memory.content
        ):
            kept = (
                ledger.notes_of(self.core, memory.id)
                if secrets.REDACTED in f"{memory.content} {previous!r}"
                else ()
            )
            previous = next(
                (one for one in kept if self.parse(name, one).fields["content"] == memory.content), previous
            )
        if self.project and previous and not self.record.is_mirror:
            memory = memory.but(project=self.parse(name, previous).fields.get("project", memory.project))
        safe = previous and redacted(previous)
        data = self.layout.render(memory, safe)
        if previous and safe and safe != previous:
            saved = decode(data)
            data = saved.encode(secrets.unredacted(saved.text, decode(previous).text, [decode(safe).text]))
        self._data[name] = data = self.sealed(data, memory, previous)
        new = Note(data, self.parse(name, data))
        if new.unit.fields["content"] != prose(secrets.redact(memory.content)[0], "content"):
            raise WouldChangeMeaning("its tool would read another text than the new one")
        return new

    def sealed(self, data: bytes, memory: Memory, previous: bytes | None) -> bytes:
        return data

    def free_name(self, wanted: str, memory: Memory) -> str:
        """A name for a memory's file: `wanted`, or a new one if another file has taken that."""
        stem = self.layout.file_name(memory).removesuffix(".md")
        names = (wanted, f"{stem}.md", *(f"{number}-{stem[-54:]}.md" for number in range(2, 100)))
        return next(name for name in names if name and not os.path.lexists(self.path / name))

    def redactions(self, entries: Sequence[SyncedFile], found: list[str]) -> Iterator[Write]:
        for entry in entries:
            if data := self.read(entry.name) if entry.seen else None:
                text = decode(data).text
                found = found + [text[start:end] for start, end, _ in secrets.credentials_in(text)]
                yield Write(entry.name, data, masked(redacted(data, keeps_private=True), found))
            dispute = entry.dispute and replace(
                entry.dispute, data=entry.dispute.data and masked(entry.dispute.data, found)
            )
            self.put(entry.but(dispute=dispute, kept=entry.kept and masked(entry.kept, found)))
        # The index is other memories' too, so it loses only the secrets of these.
        if self.layout.index_name and (data := self.read(self.layout.index_name)):
            yield Write(self.layout.index_name, data, masked(data, found))


def redacted(data: bytes, *, keeps_private: bool = False) -> bytes:
    saved = decode(data)
    text, kinds = secrets.redact(saved.text, keeps_private=keeps_private)
    return saved.encode(text) if kinds else data


def masked(data: bytes, found: list[str]) -> bytes:
    """A file without these secrets, and with any others."""
    saved = decode(data)
    text = saved.text
    for secret in sorted(filter(secrets.is_unmistakable, found), key=len, reverse=True):
        text = text.replace(saved.new(secret), secrets.REDACTED).replace(secret, secrets.REDACTED)
    text = "\n".join(
        secrets.redact(line, keeps_private=True)[0]
        if any(secret in found for _, secret in secrets.find_secrets(line))
        else line
        for line in text.split("\n")
    )
    return data if text == saved.text else saved.encode(text)
