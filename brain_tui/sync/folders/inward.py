"""What a changed or deleted file does to its memory: a three-way comparison, field by field."""

from typing import Any

from msgspec.structs import replace

from brain_tui.curation.core import building, policy, tombstones
from brain_tui.curation.memories import from_files
from brain_tui.curation.transfer import importing
from brain_tui.model.bookkeeping import Agreed, Dispute, SyncedFile
from brain_tui.model.memory import Memory
from brain_tui.sync import disputes
from brain_tui.sync.folders import checksums, notes
from brain_tui.sync.folders.folder import Folder
from brain_tui.sync.folders.notes import Note

_INCIDENTAL = {"confirmed", "author", "links", "superseded_by"}
"""They come along with a change, and are never worth a question of their own."""
_IN_A_DOCUMENT = {"content", "state", "status"}
_DERIVED = ("tags", "entities", "ttl_days")


def take(folder: Folder, entry: SyncedFile, memory: Memory, note: Note | None) -> SyncedFile:
    digest = note.digest if note else ""
    if (dispute := entry.waiting) and dispute.digest == digest:
        if not folder.is_open(entry):
            # The verdict is in the memory now, so the file follows it.
            behind = replace(entry.agreed, digest=digest or entry.agreed.digest, version="")
            return entry.but(agreed=behind, dispute=replace(dispute, settled=True))
        if dispute.version == checksums.version(memory):
            return entry
    elif digest == entry.agreed.digest:
        return disputes.withdraw(folder, entry) if dispute else entry
    if note is None:
        return _deleted(folder, entry, memory)
    if note.content != memory.content and tombstones.was_purged(folder.core, note.content):
        folder.warn(note.name, "Its new text was purged from this brain, so it is left out. Edit the file.")
        return entry
    if note.sides:
        entry = _marked(folder, entry, memory, note, note.sides)
    else:
        entry = (_obeyed if folder.record.is_truth else _edited)(folder, entry, memory, note)
    if note.secrets and (current := folder.core.store.memories.get(memory.id)):
        importing.flag_secrets(folder.core, note.incoming._replace(secrets=note.secrets), current, folder.now)
    return entry


def _queue(
    folder: Folder,
    entry: SyncedFile,
    memory: Memory,
    note: Note | None,
    changes: dict[str, Any],
    clash: str = "",
) -> SyncedFile:
    """Ask about `changes`. `clash` says why, if it is not just that a person vouched for the memory."""
    why = f"the agent already sees it, as {entry.name} was {'edited' if note else 'deleted'}"
    item = disputes.ask(folder, entry, memory, changes, clash, why)
    digest, data = (note.digest, note.copy) if note else ("", None)
    return entry.but(dispute=Dispute(item, entry.name, digest, data, checksums.version(memory), entry.agreed))


def _deleted(folder: Folder, entry: SyncedFile, memory: Memory) -> SyncedFile:
    if not folder.wants(entry, memory):
        return disputes.withdraw(folder, entry)
    if folder.record.is_truth:
        gone = folder.core.store.memories.put(from_files.gone(memory, folder.now))
        folder.report.archived += 1
        folder.touched.append(memory.id)
        agreed = replace(checksums.agreed("", {}, gone), said=entry.agreed.said)
        return disputes.withdraw(folder, entry).but(agreed=agreed)
    archived = {"state": "archived"}
    if "content" in checksums.changed(checksums.view(memory), entry.agreed.held):
        clash = f"It was edited here, and {entry.name} was deleted; the agent already sees it gone"
        return _queue(folder, entry, memory, None, archived, clash)
    if policy.is_guarded(folder.core.store, memory):
        return _queue(folder, entry, memory, None, archived)
    folder.core.store.memories.put(memory.but(**archived, updated=folder.now))
    folder.report.archived += 1
    folder.touched.append(memory.id)
    return disputes.withdraw(folder, entry)


def _marked(
    folder: Folder, entry: SyncedFile, memory: Memory, note: Note, sides: tuple[Note, Note]
) -> SyncedFile:
    """Git's "ours" is the other machine's side during a rebase, so the memory tells which is which."""
    held = checksums.view(memory)

    def distance(side: Note) -> tuple[bool, int]:
        return side.content != memory.content, sum(held[name] != value for name, value in side.stated.items())

    ours, theirs = sorted(sides, key=distance)
    building.keep_declined(folder.core, memory, ours.content, folder.core.caller.agent, folder.now)
    changes = {name: value for name, value in theirs.stated.items() if value != held[name]}
    clash = f"It was edited on two machines, and {note.name} holds git's conflict markers"
    return _queue(folder, entry, memory, note, changes, clash)


def _obeyed(folder: Folder, entry: SyncedFile, memory: Memory, note: Note) -> SyncedFile:
    """In a followed folder the file is the truth, unless it goes against a person's verdict."""
    agreed, held = entry.agreed, checksums.view(memory)
    outside = checksums.changed(note.stated, agreed.said) - {"status", "state", "links"}
    changes = {name: note.stated[name] for name in outside if note.stated[name] != held[name]}
    if "metadata" in changes:
        changes["metadata"] = memory.metadata | changes["metadata"]
    if not folder.wants(entry, from_files.returned(memory)):
        is_back = note.content == memory.content and not memory.in_use
        reason = (disputes.is_back if is_back else disputes.both_changed)(memory, note.name)
        return _queue(folder, entry, memory, note, changes | {"content": note.content}, reason)
    inside = checksums.changed(held, agreed.held)
    if "content" in inside & changes.keys():
        return _queue(folder, entry, memory, note, changes, disputes.both_changed(memory, note.name))
    is_in_step = agreed.version == checksums.version(memory)
    new = from_files.follow(folder.core, memory, changes, note.name, folder.now)
    if new != memory:
        folder.report.updated += 1
        folder.touched.append(memory.id)
    agreed = checksums.agreed(note.digest, note.stated, new)
    return disputes.withdraw(folder, entry).but(
        agreed=agreed if is_in_step else replace(agreed, version=""), kept=note.copy
    )


def _edited(folder: Folder, entry: SyncedFile, memory: Memory, note: Note) -> SyncedFile:
    agreed, held = entry.agreed, checksums.view(memory)
    stated = _stated(folder, entry, memory, note)
    inside = checksums.changed(held, agreed.held)
    outside = checksums.changed(stated, agreed.said)
    if not note.id and "metadata" in stated:
        stated["metadata"] = memory.metadata | stated["metadata"]  # The file has room for only some of it.
    changes = {name: stated[name] for name in outside if stated[name] != held[name]}
    said = checksums.of_each(note.stated)
    approves = changes.get("status") in ("approved", "reviewed")
    if approves and not memory.protected and (not note.is_sealed or _edited_here(memory, note, inside)):
        # No person has seen this text. The status is looked at again when the file next changes.
        del changes["status"], said["status"]
    asked = changes.keys() - _INCIDENTAL
    clashes = (
        asked & inside
        or ("content" in asked and not memory.in_use and not inside.isdisjoint(("state", "status")))
        or (disputes.retires(changes) and _edited_here(memory, note, inside))
    )
    barred = memory.protected and asked and not _is_a_verdict(entry, note, changes)
    # No file speaks for the person about a passage of a document.
    barred = barred or (asked & _IN_A_DOCUMENT and policy.is_passage(folder.core.store, memory))
    if asked and note.digest in entry.replaced:
        clash = f"{note.name} went back to how it was before a change made here"
        return _queue(folder, entry, memory, note, changes, clash)
    if clashes or barred:
        if not notes.agrees(folder, memory, note) or "content" in asked:
            clash = disputes.both_changed(memory, note.name)
            return _queue(folder, entry, memory, note, changes, clash if clashes else "")
        changes = {name: changes[name] for name in changes.keys() & {"state"}}
    in_step = agreed.version == checksums.version(memory)
    if changes:
        mirrored = {name: stated[name] for name in _DERIVED if name in stated and name not in inside}
        memory = _apply(folder, memory, mirrored | changes)
    # What was changed here stays marked as such until the file has it.
    now_held = {
        name: crc for name, crc in checksums.of_each(checksums.view(memory)).items() if name not in inside
    }
    now_held |= {name: agreed.held[name] for name in inside if name in agreed.held}
    return disputes.withdraw(folder, entry).but(
        agreed=Agreed(note.digest, checksums.version(memory) if in_step else "", said, now_held),
        kept=None if folder.is_ours else note.copy,
    )


def _stated(folder: Folder, entry: SyncedFile, memory: Memory, note: Note) -> dict[str, Any]:
    """A file that has come back says, by being there, that its memory is no longer retired."""
    stated = dict(note.stated)
    if not note.id and not memory.in_use and entry.agreed.version == checksums.version(memory):
        if entry.agreed.digest and folder.is_ours:
            stated |= {"state": "active"} | ({"status": "candidate"} if memory.status == "rejected" else {})
        elif not entry.agreed.digest and memory.state == "archived":
            stated["state"] = "active"
    return stated


def _edited_here(memory: Memory, note: Note, inside: set[str]) -> bool:
    return "content" in inside and memory.content != note.content


def _is_a_verdict(entry: SyncedFile, note: Note, changes: dict[str, Any]) -> bool:
    """Whether a change to a memory that a person vouched for needs no one else's consent."""
    asked = changes.keys() - _INCIDENTAL
    if not entry.agreed.digest and asked == {"state"} and changes["state"] == "active":
        return True
    took_approval_back = bool(note.id) and not note.seal and asked == {"status"}
    return note.is_sealed or (took_approval_back and changes["status"] == "candidate")


def _apply(folder: Folder, memory: Memory, changes: dict[str, Any]) -> Memory:
    if "links" in changes:
        changes["links"] += tuple(link for link in memory.links if link.auto)
    if "state" in changes:
        changes["trashed_by"] = None
    new = building.revised(folder.core, memory, changes, folder.now)
    new = new.but(confirmed=changes.get("confirmed", new.confirmed), held=None if new.protected else new.held)
    author = changes.get("author") or (memory.author if new.protected else None)
    folder.report.updated += 1
    folder.touched.append(memory.id)
    return building.save_revision(folder.core, memory, new, "edited" if new.protected else "patched", author)
