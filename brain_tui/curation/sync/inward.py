"""What a changed or deleted file does to its memory: a three-way comparison, field by field."""

from typing import Any

from msgspec.structs import replace

from brain_tui.curation import drafting, findings, tombstones
from brain_tui.curation.sync import disputes, marks, notes
from brain_tui.curation.sync.folder import in_use
from brain_tui.curation.sync.notes import Note
from brain_tui.curation.sync.visit import Visit
from brain_tui.model.bookkeeping import Agreed, SyncedFile
from brain_tui.model.memory import Memory

_INCIDENTAL = {"confirmed", "author", "links", "superseded_by"}
"""They come along with a change, and are never worth a question of their own."""
_DERIVED = ("tags", "entities", "ttl_days")


def take(visit: Visit, tie: SyncedFile, memory: Memory, note: Note | None) -> SyncedFile:
    digest = note.digest if note else ""
    if (dispute := tie.waiting) and dispute.digest == digest:
        if not visit.is_open(tie):
            # The verdict is in the memory now, so the file follows it.
            behind = replace(tie.agreed, digest=digest or tie.agreed.digest, version="")
            return tie.but(agreed=behind, dispute=replace(dispute, settled=True))
        if dispute.version == marks.version(memory):
            return tie
    elif digest == tie.agreed.digest:
        return disputes.withdraw(visit, tie) if dispute else tie
    if note is None:
        return _deleted(visit, tie, memory)
    if note.content != memory.content and tombstones.was_purged(visit.core, note.content):
        visit.warn(note.name, "Its new text was purged from this brain, so it is left out. Edit the file.")
        return tie
    tie = _marked(visit, tie, memory, note, note.sides) if note.sides else _edited(visit, tie, memory, note)
    if note.secrets and (current := visit.core.store.memories.get(memory.id)):
        reason = f"Redacted here, but {note.name} still holds it ({note.secrets[0]})"
        findings.file(visit.core, findings.make("secret", [current], reason, visit.now))
    return tie


def _deleted(visit: Visit, tie: SyncedFile, memory: Memory) -> SyncedFile:
    if not visit.wants_file(tie, memory):
        return disputes.withdraw(visit, tie)
    archived = {"state": "archived"}
    if "content" in marks.changed(marks.view(memory), tie.agreed.held):
        clash = f"It was edited here, and {tie.name} was deleted; the agent already sees it gone"
        return disputes.queue(visit, tie, memory, None, archived, clash)
    if memory.protected:
        return disputes.queue(visit, tie, memory, None, archived)
    visit.core.store.memories.put(memory.but(**archived, updated=visit.now))
    visit.report.archived += 1
    visit.touched.append(memory.id)
    return disputes.withdraw(visit, tie)


def _marked(
    visit: Visit, tie: SyncedFile, memory: Memory, note: Note, sides: tuple[Note, Note]
) -> SyncedFile:
    """Git's "ours" is the other machine's side during a rebase, so the memory tells which is which."""
    held = marks.view(memory)

    def distance(side: Note) -> tuple[bool, int]:
        return side.content != memory.content, sum(held[name] != value for name, value in side.stated.items())

    ours, theirs = sorted(sides, key=distance)
    disputes.keep_text(visit.core, memory, ours.content, visit.core.caller.agent, visit.now)
    changes = {name: value for name, value in theirs.stated.items() if value != held[name]}
    clash = f"It was edited on two machines, and {note.name} holds git's conflict markers"
    return disputes.queue(visit, tie, memory, note, changes, clash)


def _edited(visit: Visit, tie: SyncedFile, memory: Memory, note: Note) -> SyncedFile:
    agreed, held = tie.agreed, marks.view(memory)
    stated = _stated(visit, tie, memory, note)
    inside = marks.changed(held, agreed.held)
    outside = marks.changed(stated, agreed.said)
    if not note.id and "metadata" in stated:
        stated["metadata"] = memory.metadata | stated["metadata"]  # The file has room for only some of it.
    changes = {name: stated[name] for name in outside if stated[name] != held[name]}
    said = marks.marks(note.stated)
    approves = changes.get("status") in ("approved", "reviewed")
    if approves and not memory.protected and (not note.is_sealed or _edited_here(memory, note, inside)):
        # No person has seen this text. The status is looked at again when the file next changes.
        del changes["status"], said["status"]
    asked = changes.keys() - _INCIDENTAL
    clashes = (
        asked & inside
        or ("content" in asked and not in_use(memory) and not inside.isdisjoint(("state", "status")))
        or (disputes.retires(changes) and _edited_here(memory, note, inside))
    )
    barred = memory.protected and asked and not _is_a_verdict(tie, note, changes)
    if clashes or barred:
        if not notes.agrees(visit.folder, memory, note) or "content" in asked:
            here = "edited" if in_use(memory) else "retired"
            clash = f"It was {here} here, and changed in {note.name} too; the agent already sees that text"
            return disputes.queue(visit, tie, memory, note, changes, clash if clashes else "")
        changes = {name: changes[name] for name in changes.keys() & {"state"}}
    in_step = agreed.version == marks.version(memory)
    if changes:
        mirrored = {name: stated[name] for name in _DERIVED if name in stated and name not in inside}
        memory = _apply(visit, memory, mirrored | changes)
    # What was changed here stays marked as such until the file has it.
    now_held = {name: mark for name, mark in marks.marks(marks.view(memory)).items() if name not in inside}
    now_held |= {name: agreed.held[name] for name in inside if name in agreed.held}
    return disputes.withdraw(visit, tie).but(
        agreed=Agreed(note.digest, marks.version(memory) if in_step else "", said, now_held),
        kept=None if visit.folder.is_ours else note.copy,
    )


def _stated(visit: Visit, tie: SyncedFile, memory: Memory, note: Note) -> dict[str, Any]:
    """A file that has come back says, by being there, that its memory is no longer retired."""
    stated = dict(note.stated)
    if not note.id and not in_use(memory) and tie.agreed.version == marks.version(memory):
        if tie.agreed.digest and visit.folder.is_ours:
            stated |= {"state": "active"} | ({"status": "candidate"} if memory.status == "rejected" else {})
        elif not tie.agreed.digest and memory.state == "archived":
            stated["state"] = "active"
    return stated


def _edited_here(memory: Memory, note: Note, inside: set[str]) -> bool:
    return "content" in inside and memory.content != note.content


def _is_a_verdict(tie: SyncedFile, note: Note, changes: dict[str, Any]) -> bool:
    """Whether a change to a memory that a person vouched for needs no one else's consent."""
    asked = changes.keys() - _INCIDENTAL
    if not tie.agreed.digest and asked == {"state"} and changes["state"] == "active":
        return True
    took_approval_back = bool(note.id) and not note.seal and asked == {"status"}
    return note.is_sealed or (took_approval_back and changes["status"] == "candidate")


def _apply(visit: Visit, memory: Memory, changes: dict[str, Any]) -> Memory:
    if "links" in changes:
        changes["links"] += tuple(link for link in memory.links if link.auto)
    if "state" in changes:
        changes["trashed_by"] = None
    new = drafting.revised(visit.core, memory, changes, visit.now)
    new = new.but(confirmed=changes.get("confirmed", new.confirmed), held=None if new.protected else new.held)
    author = changes.get("author") or (memory.author if new.protected else None)
    visit.report.updated += 1
    visit.touched.append(memory.id)
    return drafting.save_revision(visit.core, memory, new, "edited" if new.protected else "patched", author)
