"""What each file must become so that it follows its memory. Planning changes nothing on disk."""

from typing import NamedTuple

from msgspec.structs import replace

from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.memory import Memory
from brain_tui.sync import kept, marks
from brain_tui.sync.folders import copies, notes
from brain_tui.sync.folders.folder import Folder, is_retired, live_name, retired_name
from brain_tui.sync.folders.notes import Note
from brain_tui.text.secrets import REDACTED


class Move(NamedTuple):
    tie: SyncedFile
    """Stored before the file is touched, so that a crash loses neither the copy nor the name."""
    memory: Memory | None
    old: Note | None
    new: Note | None
    outcome: dict[str, object]
    """What changes in the tie once it is done."""


def plan(folder: Folder, tie: SyncedFile, memory: Memory | None, note: Note | None) -> Move | None:
    if tie.waiting:
        return None
    if tie.dispute and memory and folder.is_open(tie):
        return _reopened(folder, tie, memory, note)
    wanted = folder.wants(tie, memory)
    is_behind = tie.agreed.version != marks.version(memory)
    if memory and wanted:
        if note and not is_behind:
            return None
        previous = note
        if tie.kept and (not note or is_retired(note.name)):
            previous = _with_secrets(folder, tie, tie.name, tie.kept)
        if previous and previous.content != memory.content and REDACTED in memory.content:
            earlier = (notes.parse(folder, tie.name, data) for data in kept.notes_of(folder.core, memory.id))
            previous = next((one for one in earlier if one.content == memory.content), previous)
        name = _free_name(folder, live_name(tie.name), memory, note)
        new = notes.rendered(folder, memory, name, previous)
        copy = None if folder.is_ours else new.copy
        outcome = {"name": name, "agreed": marks.agreed(new.digest, new.stated, memory), "kept": copy}
        return Move(tie if note else tie.but(name=name), memory, note, new, outcome | {"lines": None})
    if memory and note and folder.is_ours and not memory.in_use and folder.belongs(tie, memory):
        if not is_behind and tie.agreed.said.get("state") and not _claims_use(note):
            return None
        name = _free_name(folder, retired_name(note.name), memory, note)
        new = notes.rendered(folder, memory, name, notes.parse(folder, name, note.copy))
        tie = tie if is_retired(note.name) or note.sides else tie.but(kept=note.copy)
        return Move(
            tie, memory, note, new, {"name": name, "agreed": marks.agreed(new.digest, new.stated, memory)}
        )
    if not (note or tie.agreed.digest or is_behind):
        return None
    # A memory that an undo took away cannot be purged, so no copy of it may stay.
    copy = (note.copy if note else tie.kept) if memory else None
    gone = replace(marks.agreed("", {}, memory), said=tie.agreed.said)
    return Move(tie.but(kept=copy), memory, note, None, {"agreed": gone})


def _with_secrets(folder: Folder, tie: SyncedFile, name: str, copy: bytes) -> Note:
    """The file that a redacted copy was made of."""
    originals = kept.notes_of(folder.core, tie.memory_id)
    return notes.parse(folder, name, next((one for one in originals if copies.redacted(one) == copy), copy))


def _claims_use(note: Note) -> bool:
    return note.stated.get("state", "active") == "active" and note.stated.get("status") != "rejected"


def _reopened(folder: Folder, tie: SyncedFile, memory: Memory, note: Note | None) -> Move:
    """The verdict was undone, so the file goes back to how it stood while the question was open."""
    assert tie.dispute
    dispute, new = tie.dispute, None
    name = _free_name(folder, dispute.name, memory, note)
    if note and note.digest == dispute.digest and note.name == name:
        new = note
    elif dispute.data is not None:
        new = _with_secrets(folder, tie, name, dispute.data)
    digest = new.digest if new else ""
    waiting = replace(dispute, settled=False, digest=digest, version=marks.version(memory))
    return Move(tie, memory, note, new, {"name": name, "agreed": dispute.before, "dispute": waiting})


def _free_name(folder: Folder, wanted: str, memory: Memory, note: Note | None) -> str:
    """The name it had, unless another file has taken it meanwhile."""
    if wanted and ((note and note.name == wanted) or not folder.holds(wanted)):
        return wanted
    stem, number = folder.format.file_name(memory).removesuffix(".md"), 1
    spelled = retired_name if is_retired(wanted) else live_name
    name = spelled(f"{stem}.md")
    while folder.holds(name):
        number += 1
        name = spelled(f"{number}-{stem[-54:]}.md")
    return name
