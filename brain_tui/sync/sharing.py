"""Sharing a brain through git: a folder in our own layout, which no agent loads.

Its files carry ids and verdicts, and both sides may change, so it is merged field by field.
"""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from brain_tui.curation.core import building, policy
from brain_tui.curation.memories import intake
from brain_tui.curation.memories.reconcile import Outcome
from brain_tui.markdown.conflicts import split_conflict
from brain_tui.model.bookkeeping import UNREAD, Agreed, Dispute, SyncedFile
from brain_tui.model.encoding import decode
from brain_tui.model.errors import InvalidInput
from brain_tui.model.ids import digest, id_from
from brain_tui.model.memory import Link, Memory, title_of
from brain_tui.sources import files
from brain_tui.sources.units import Unit
from brain_tui.sync import checksums
from brain_tui.sync.index_lines import IndexLines
from brain_tui.sync.notes import Note, SyncedNotes, redacted
from brain_tui.sync.reader import both_changed, retires
from brain_tui.sync.writing import Write

_RETIRED, _ENDING = ".retired/", ".txt"
"""A retired memory lies out of every reader's way, but git still carries it."""
_STATUS_LINE = re.compile(r"^(status *:[^#\r\n]*?)(?: # seal (\w+))?(?=[ \t]*(?: #.*)?\r?$)", re.MULTILINE)
_JUDGED = ("status", "state", "content", "title", "project", "type", "tier", "importance", "ttl_days")
_INCIDENTAL = {"confirmed", "author", "links", "superseded_by"}
"""They come along with a change, and are never worth a question of their own."""
_DERIVED = ("tags", "entities", "ttl_days")
_STATES_KEPT = 8


def _seal_of(fields: Mapping[str, object]) -> str | None:
    """A checksum of what a person judged, which an edit by hand or by an agent leaves stale."""
    return (
        None
        if fields["status"] == "candidate"
        else digest("\n".join(str(fields.get(name)) for name in _JUDGED))[:8]
    )


class SharedFolder(SyncedNotes):
    def listing(self) -> dict[str, os.stat_result]:
        self.require()
        found, retired = self.layout.list_files(self.path), self.path / _RETIRED
        if retired.is_dir() and not retired.is_symlink():
            for name, file in files.files_below(retired, _RETIRED):
                if name.endswith(_ENDING):
                    with suppress(FileNotFoundError):
                        found[name] = file.stat(follow_symlinks=False)
        return found

    def live_name(self, name: str) -> str:
        return name.removeprefix(_RETIRED).removesuffix(_ENDING) if name.startswith(_RETIRED) else name

    def belongs(self, entry: SyncedFile, memory: Memory) -> bool:
        return self.project in (None, memory.project) or not (memory.project or entry.created)

    def lacks(self, memory: Memory) -> bool:
        return memory.in_use and self.project in (None, memory.project)

    def is_in_step(self, entry: SyncedFile) -> bool:
        is_current = (entry.waiting or entry.agreed).version == checksums.version(self.memory_of(entry))
        return is_current and not (entry.dispute and entry.dispute.settled == bool(self.question_on(entry)))

    def parse(self, name: str, data: bytes) -> Unit:
        """A file as a unit. If it has git's conflict markers, only the first side is read."""
        unit = self._sides(name, data)[0]
        held = self.entries.get(unit.id or "")
        is_a_copy = held and held.seen and held.name != name and held.name in self.files
        return replace(unit, digest=digest(data), id=None if is_a_copy else unit.id)

    def _sides(self, name: str, data: bytes) -> list[Unit]:
        halves = split_conflict(data) or ()
        # One side may have emptied the file.
        sides = [SyncedNotes.parse(self, name, half) for half in halves if half.strip()]
        return sides or [super().parse(name, data)]

    def _said(self, unit: Unit) -> dict[str, Any]:
        """What a file says of its memory. One without an id, as added by hand, gives no verdict."""
        said = {
            name: value for name, value in intake.accept(unit, "").fields.items() if name in checksums.SHARED
        }
        said = {name: value for name, value in said.items() if not (name == "project" and self.project)}
        if not unit.id:
            return {name: value for name, value in said.items() if name not in ("status", "state")}
        state = "active" if said.get("state") in (None, "expired") else said["state"]
        own = {"title": said.get("title") or title_of(said["content"]), "superseded_by": unit.superseded_by}
        return (
            {"status": "candidate"}
            | said
            | own
            | {"links": tuple(Link(*link) for link in unit.links), "state": state}
        )

    def _seal(self, unit: Unit) -> tuple[bool, bool]:
        """Whether a file has a seal, and whether that is the seal of this very text."""
        line = _STATUS_LINE.search(decode(self._data[unit.name]).text) if unit.id else None
        seal = line and line[2]
        return bool(seal), bool(seal) and seal == _seal_of(unit.fields | self._said(unit))

    def sealed(self, data: bytes, memory: Memory, previous: bytes | None) -> bytes:
        """A file with the memory's seal on its status line, where it gives git no extra line to clash on."""
        saved, seal = decode(data), _seal_of({name: getattr(memory, name) for name in _JUDGED})
        text = _STATUS_LINE.sub(
            lambda line: line[1] + (f" # seal {seal}" if seal else ""), saved.text, count=1
        )
        is_by_hand = data == previous and f"id: {memory.id}" not in text
        return data if text == saved.text or is_by_hand else saved.encode(text)

    def agreeing(self, entry: SyncedFile, unit: Unit, memory: Memory) -> SyncedFile:
        return entry.but(name=unit.name, agreed=checksums.agreed(unit.digest, self._said(unit), memory))

    def adopt_note(self, memory: Memory, unit: Unit) -> None:
        """Give an entry to a note that was never synced, with an agreed state from its memory's past."""
        said, agreed = self._said(unit), checksums.agreed(unit.digest, self._said(unit), memory)
        if all(value == getattr(memory, name) for name, value in said.items() if name != "links"):
            self.adopt(memory, unit.name, replace(agreed, digest=UNREAD))
            return
        if said["content"] != memory.content:
            is_behind = said["content"] in intake.earlier_texts(self.core, memory.id)
        else:
            is_behind = said.get("status", "candidate") == "candidate" and (
                memory.protected or not memory.in_use
            )
        changed_here = {"content": self.was_edited(memory), "state": not memory.in_use}
        held = {name: crc for name, crc in agreed.held.items() if not changed_here.get(name)}
        self.adopt(
            memory,
            unit.name,
            Agreed(UNREAD, "", agreed.said, agreed.held)
            if is_behind
            else Agreed(UNREAD, "", agreed.held, held),
        )

    def add(self, unit: Unit) -> SyncedFile:
        core, incoming = self.core, self.accepted(unit)
        if unit.id and unit.id in core.store.tombstones:
            raise InvalidInput("It was purged from this brain. Delete the file.")
        original = core.store.memories.get(self._sides(unit.name, self._data[unit.name])[0].id or "")
        if original and incoming.text in (original.content, *intake.earlier_texts(core, original.id)):
            raise InvalidInput(f"It is a second file for {original.id}.")
        # Every machine gives a hand-added file the same id, so they agree before it is written down.
        shared = (
            unit.id
            if unit.id and not original
            else id_from(f"{self.live_name(unit.name)} {incoming.text}".encode())
        )
        incoming.fields["created"] = min(self.now, incoming.fields["created"])
        memory = intake.new_memory(core, incoming, self.now).but(audience=None)
        memory = memory.but(
            id=core.fresh_id() if shared in core.store.memories or shared in core.store.tombstones else shared
        )
        said, (has_seal, is_sealed) = self._said(unit), self._seal(unit)
        if memory.id == unit.id:
            # An export has no seals, and is believed when a person first syncs it.
            is_believed = is_sealed or not (self.record.memory_ids or has_seal)
            memory = memory.but(**said | {"status": said["status"] if is_believed else "candidate"})
            memory = memory.but(held=None) if memory.protected else memory
        if is_refused := not memory.protected and memory.in_use and self.is_refused(memory):
            self.warn(unit.name, "You rejected or trashed this text before, so it arrives as rejected.")
            memory = memory.but(status="rejected")
        intake.store_new(core, incoming, memory, self.now)
        self.report.added += 1
        self.report.touched.append(memory.id)
        said = {name: value for name, value in said.items() if name != "status" or value == memory.status}
        agreed = checksums.agreed(unit.digest, said, memory)
        entry = SyncedFile(
            self.id, memory.id, unit.name, replace(agreed, version="") if is_refused else agreed
        )
        return self._with_markers(entry, memory, unit) or entry

    def _queue(
        self, entry: SyncedFile, memory: Memory, unit: Unit | None, changes: dict[str, Any], clash: str = ""
    ) -> SyncedFile:
        """Ask about `changes`. `clash` says why, if it is not just that a person vouched for the memory."""
        item = self.ask(entry, memory, changes, clash, f"{entry.name} was {'edited' if unit else 'deleted'}")
        seen, data = (unit.digest, redacted(self._data[unit.name])) if unit else ("", None)
        return entry.but(
            dispute=Dispute(item, entry.name, seen, data, checksums.version(memory), entry.agreed)
        )

    def lose(self, entry: SyncedFile) -> SyncedFile:
        memory, archived = self.memory_of(entry), {"state": "archived"}
        if not entry.seen:
            return entry
        if memory and memory.in_use and self.belongs(entry, memory):
            if "content" in checksums.changed(checksums.view(memory), entry.agreed.held):
                return self._queue(
                    entry, memory, None, archived, f"It was edited here, and {entry.name} was deleted"
                )
            if policy.is_guarded(self.core.store, memory):
                return self._queue(entry, memory, None, archived)
            memory = self.core.store.memories.put(memory.but(**archived, updated=self.now))
            self.report.archived += 1
            self.report.touched.append(memory.id)
        said = {name: crc for name, crc in entry.agreed.said.items() if name != "state"}
        return self.withdraw(entry).but(agreed=replace(checksums.agreed("", {}, memory), said=said))

    def _with_markers(self, entry: SyncedFile, memory: Memory, unit: Unit) -> SyncedFile | None:
        """Queue a file with conflict markers. The memory tells which side is ours, as a rebase swaps them."""
        if not split_conflict(data := self._data[unit.name]):
            return None
        held, sides = checksums.view(memory), map(self._said, self._sides(unit.name, data))
        differences = ({name: value for name, value in said.items() if value != held[name]} for said in sides)
        *ours, theirs = sorted(differences, key=lambda changes: ("content" in changes, len(changes)))
        for side in ours:
            building.keep_declined(self.core, memory, side.get("content"), self.core.caller.agent, self.now)
        return self._queue(
            entry,
            memory,
            unit,
            theirs,
            f"It was edited on two machines, and {unit.name} holds git's conflict markers",
        )

    def take(self, entry: SyncedFile, outcome: Outcome) -> SyncedFile:
        unit, memory, entry = outcome.unit, self.memory_of(entry), entry.but(name=outcome.unit.name)
        if not memory or outcome.kind == "same":
            return entry
        if unit.digest == entry.agreed.digest:
            return self.withdraw(entry)
        intake.flag_secrets(self.core, self.accepted(unit, memory).secrets, unit.where, memory, self.now)
        return self._with_markers(entry, memory, unit) or self._merged(entry, memory, unit)

    def _merged(self, entry: SyncedFile, memory: Memory, unit: Unit) -> SyncedFile:
        """Take what only the file has changed, if it is sealed or no person has vouched for the memory."""
        agreed, held, said = entry.agreed, checksums.view(memory), self._said(unit)
        (has_seal, is_sealed), crcs = self._seal(unit), checksums.of_each(said)
        is_current, inside = agreed.version == checksums.version(memory), checksums.changed(held, agreed.held)
        if not unit.id:
            # A file that has come back says, by being there, that its memory is no longer retired.
            said |= {"state": "active"} if is_current and memory.state == "archived" else {}
            said |= {"metadata": memory.metadata | said["metadata"]} if "metadata" in said else {}
        changes = {
            name: said[name] for name in checksums.changed(said, agreed.said) if said[name] != held[name]
        }
        is_rewritten = "content" in inside and memory.content != said["content"]
        if (
            changes.get("status") in ("approved", "reviewed")
            and not memory.protected
            and (is_rewritten or not is_sealed)
        ):
            del changes["status"], crcs["status"]  # No person has seen this text.
        asked = changes.keys() - _INCIDENTAL
        clashes = (
            asked & inside
            or (retires(changes) and is_rewritten)
            or ("content" in asked and not memory.in_use and inside & {"state", "status"})
        )
        is_back = not agreed.digest and asked == {"state"} and changes["state"] == "active"
        is_unapproved = unit.id and not has_seal and asked == {"status"} and changes["status"] == "candidate"
        is_barred = (memory.protected and asked and not (is_sealed or is_back or is_unapproved)) or (
            asked & {"content", "state", "status"} and policy.is_in_a_file(self.core.store, memory)
        )
        if asked and unit.digest in entry.replaced:
            return self._queue(
                entry, memory, unit, changes, f"{unit.name} went back to how it was before a change made here"
            )
        if clashes or is_barred:
            return self._queue(
                entry, memory, unit, changes, both_changed(memory, unit.name) if clashes else ""
            )
        if changes:
            memory = self._apply(
                memory,
                {name: said[name] for name in _DERIVED if name in said and name not in inside} | changes,
            )
        # What was changed here stays marked as such until the file has it.
        now_held = {
            name: crc for name, crc in checksums.of_each(checksums.view(memory)).items() if name not in inside
        }
        now_held |= {name: agreed.held[name] for name in inside if name in agreed.held}
        return self.withdraw(entry).but(
            agreed=Agreed(unit.digest, checksums.version(memory) if is_current else "", crcs, now_held)
        )

    def _apply(self, memory: Memory, changes: dict[str, Any]) -> Memory:
        if "links" in changes:
            changes["links"] += tuple(one for one in memory.links if one.auto)
        if "state" in changes:
            changes["trashed_by"] = None
        new = building.revised(self.core, memory, changes, self.now)
        new = new.but(
            confirmed=changes.get("confirmed", new.confirmed), held=None if new.protected else new.held
        )
        self.report.updated += 1
        self.report.touched.append(memory.id)
        author = changes.get("author") or (memory.author if new.protected else None)
        return building.save_revision(
            self.core, memory, new, "edited" if new.protected else "patched", author
        )

    def write_for(self, entry: SyncedFile, old: Note | None, index: IndexLines) -> Write | None:
        memory, dispute, before = self.memory_of(entry), entry.dispute, old and old.data
        if memory and dispute and self.question_on(entry):
            # It is still open, or its verdict was undone: the file stands as it did when it was asked about.
            data = before if entry.waiting else dispute.data
            waiting = replace(
                dispute, settled=False, digest=digest(data) if data else "", version=checksums.version(memory)
            )
            name = entry.name if entry.waiting else dispute.name
            return Write(
                entry.name,
                before,
                data,
                [entry.but(name=name, agreed=dispute.before, dispute=waiting)],
                renamed=name,
            )
        entry = entry.but(dispute=dispute and replace(dispute, settled=True))
        entry = entry.but(replaced=(*entry.replaced, *([digest(before)] if before else ()))[-_STATES_KEPT:])
        if not (memory and self.belongs(entry, memory) and (memory.in_use or old)):
            gone = replace(checksums.agreed("", {}, memory), said=entry.agreed.said)
            return Write(
                entry.name, before, None, [entry.but(agreed=gone, kept=entry.kept if memory else None)]
            )
        previous, was_retired = before, self.live_name(entry.name) != entry.name
        if before and (halves := split_conflict(before)):
            previous = min(halves, key=lambda half: memory.content.encode() not in half)
        if memory.in_use:
            name = (
                entry.name if old and not was_retired else self.free_name(self.live_name(entry.name), memory)
            )
            previous = entry.kept if entry.kept and (was_retired or not old) else previous
        else:
            name = f"{_RETIRED}{self.live_name(entry.name)}{_ENDING}"
            previous = previous and redacted(previous)
            entry = entry if was_retired else entry.but(kept=previous)
        new = self.rendered(memory, name, previous, keeps_secrets=memory.in_use)
        done = self.agreeing(entry, self._sides(name, new.data)[0], memory)
        done = done.but(
            kept=None if memory.in_use else done.kept,
            replaced=tuple(one for one in done.replaced if one != new.unit.digest),
        )
        return Write(
            entry.name if old else name,
            before,
            new.data,
            [done],
            renamed=name,
            keep=self._keep_retired_folder if name != self.live_name(name) else None,
        )

    def _keep_retired_folder(self) -> None:
        """Keep the retired folder from emptying, or git takes it for renamed and misplaces new files."""
        (keeper := self.target(f"{_RETIRED}.gitkeep")).parent.mkdir(exist_ok=True)
        keeper.touch()
