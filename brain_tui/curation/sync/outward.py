"""What each file must become so that it follows its memory. Planning changes nothing on disk."""

from typing import NamedTuple

from msgspec.structs import replace

from brain_tui.curation.sync import marks, notes
from brain_tui.curation.sync.folder import in_use, is_retired, live_name, retired_name
from brain_tui.curation.sync.notes import Note
from brain_tui.curation.sync.visit import Visit
from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.memory import Memory


class Move(NamedTuple):
    tie: SyncedFile
    """Stored before the file is touched, so that a crash loses neither the copy nor the name."""
    memory: Memory | None
    old: Note | None
    new: Note | None
    outcome: dict[str, object]
    """What changes in the tie once it is done."""


def plan(visit: Visit, tie: SyncedFile, memory: Memory | None, note: Note | None) -> Move | None:
    if tie.waiting:
        return None
    if tie.dispute and memory and visit.is_open(tie):
        return _reopened(visit, tie, memory, note)
    folder, wanted = visit.folder, visit.wants_file(tie, memory)
    is_behind = tie.agreed.version != marks.version(memory)
    if memory and wanted:
        if note and not is_behind:
            return None
        previous = note
        if tie.kept and (not note or is_retired(note.name)):
            previous = notes.parse(folder, tie.name, tie.kept)
        name = _free_name(visit, live_name(tie.name), memory, note)
        new = notes.rendered(folder, memory, name, previous)
        kept = None if folder.is_ours else new.copy
        outcome = {"name": name, "agreed": marks.agreed(new.digest, new.stated, memory), "kept": kept}
        return Move(tie if note else tie.but(name=name), memory, note, new, outcome | {"lines": None})
    if memory and note and folder.is_ours and not in_use(memory) and visit.belongs(tie, memory):
        if not is_behind and tie.agreed.said.get("state") and not _claims_use(note):
            return None
        name = _free_name(visit, retired_name(note.name), memory, note)
        new = notes.rendered(folder, memory, name, notes.parse(folder, name, note.copy))
        tie = tie if is_retired(note.name) or note.sides else tie.but(kept=note.copy)
        return Move(
            tie, memory, note, new, {"name": name, "agreed": marks.agreed(new.digest, new.stated, memory)}
        )
    if not (note or tie.agreed.digest or is_behind):
        return None
    # A memory that an undo took away cannot be purged, so no copy of it may stay.
    kept = (note.copy if note else tie.kept) if memory else None
    gone = replace(marks.agreed("", {}, memory), said=tie.agreed.said)
    return Move(tie.but(kept=kept), memory, note, None, {"agreed": gone})


def _claims_use(note: Note) -> bool:
    return note.stated.get("state", "active") == "active" and note.stated.get("status") != "rejected"


def _reopened(visit: Visit, tie: SyncedFile, memory: Memory, note: Note | None) -> Move:
    """The verdict was undone, so the file goes back to how it stood while the question was open."""
    assert tie.dispute
    dispute, new = tie.dispute, None
    name = _free_name(visit, dispute.name, memory, note)
    if note and note.digest == dispute.digest and note.name == name:
        new = note
    elif dispute.data is not None:
        new = notes.parse(visit.folder, name, dispute.data)
    digest = new.digest if new else ""
    waiting = replace(dispute, settled=False, digest=digest, version=marks.version(memory))
    return Move(tie, memory, note, new, {"name": name, "agreed": dispute.before, "dispute": waiting})


def _free_name(visit: Visit, wanted: str, memory: Memory, note: Note | None) -> str:
    """The name it had, unless another file has taken it meanwhile."""
    if wanted and ((note and note.name == wanted) or not visit.folder.holds(wanted)):
        return wanted
    stem, number = visit.folder.format.file_name(memory).removesuffix(".md"), 1
    spelled = retired_name if is_retired(wanted) else live_name
    name = spelled(f"{stem}.md")
    while visit.folder.holds(name):
        number += 1
        name = spelled(f"{number}-{stem[-54:]}.md")
    return name


def heir(visit: Visit, memory: Memory | None) -> Memory | None:
    """What replaced a memory, so that the agent is not left with neither."""
    passed = set()
    while memory and memory.state == "superseded" and memory.superseded_by and memory.id not in passed:
        passed.add(memory.id)
        memory = visit.core.store.memories.get(memory.superseded_by)
    return memory if passed and memory and in_use(memory) and visit.folder.admits(memory) else None
