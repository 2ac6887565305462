"""Making each file follow its memory. Planning changes nothing on disk.

The index is written before the files, so that a crash leaves a file that is still out of step.
"""

from typing import NamedTuple

from msgspec.structs import replace

from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.errors import InvalidInput
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.sync import kept
from brain_tui.sync.folders import checksums, notes
from brain_tui.sync.folders.folder import Folder, is_retired, live_name, retired_name
from brain_tui.sync.folders.notes import Note
from brain_tui.text.secrets import REDACTED


class Write(NamedTuple):
    entry: SyncedFile
    """Stored before the file is touched, so that a crash loses neither the copy nor the name."""
    memory: Memory | None
    old: Note | None
    new: Note | None
    outcome: dict[str, object]
    """What changes in the entry once it is done."""


def plan(folder: Folder, entry: SyncedFile, memory: Memory | None, note: Note | None) -> Write | None:
    if entry.waiting:
        return None
    if entry.dispute and memory and folder.is_open(entry):
        return _reopened(folder, entry, memory, note)
    wanted = folder.wants(entry, memory)
    is_behind = entry.agreed.version != checksums.version(memory)
    if memory and wanted:
        if note and not is_behind:
            return None
        previous = note
        if entry.kept and (not note or is_retired(note.name)):
            previous = _with_secrets(folder, entry, entry.name, entry.kept)
        if previous and previous.content != memory.content and REDACTED in memory.content:
            earlier = (
                notes.parse(folder, entry.name, data) for data in kept.notes_of(folder.core, memory.id)
            )
            previous = next((one for one in earlier if one.content == memory.content), previous)
        name = _free_name(folder, live_name(entry.name), memory, note)
        new = notes.rendered(folder, memory, name, previous)
        copy = None if folder.is_ours else new.copy
        outcome = {"name": name, "agreed": checksums.agreed(new.digest, new.stated, memory), "kept": copy}
        return Write(entry if note else entry.but(name=name), memory, note, new, outcome | {"lines": None})
    if memory and note and folder.is_ours and not memory.in_use and folder.belongs(entry, memory):
        if not is_behind and entry.agreed.said.get("state") and not _claims_use(note):
            return None
        name = _free_name(folder, retired_name(note.name), memory, note)
        new = notes.rendered(folder, memory, name, notes.parse(folder, name, note.copy))
        entry = entry if is_retired(note.name) or note.sides else entry.but(kept=note.copy)
        return Write(
            entry,
            memory,
            note,
            new,
            {"name": name, "agreed": checksums.agreed(new.digest, new.stated, memory)},
        )
    if not (note or entry.agreed.digest or is_behind):
        return None
    # A memory that an undo took away cannot be purged, so no copy of it may stay.
    copy = (note.copy if note else entry.kept) if memory else None
    gone = replace(checksums.agreed("", {}, memory), said=entry.agreed.said)
    return Write(entry.but(kept=copy), memory, note, None, {"agreed": gone})


def _with_secrets(folder: Folder, entry: SyncedFile, name: str, copy: bytes) -> Note:
    """The file that a redacted copy was made of."""
    originals = kept.notes_of(folder.core, entry.memory_id)
    return notes.parse(folder, name, next((one for one in originals if notes.redacted(one) == copy), copy))


def _claims_use(note: Note) -> bool:
    return note.stated.get("state", "active") == "active" and note.stated.get("status") != "rejected"


def _reopened(folder: Folder, entry: SyncedFile, memory: Memory, note: Note | None) -> Write:
    """The verdict was undone, so the file goes back to how it stood while the question was open."""
    assert entry.dispute
    dispute, new = entry.dispute, None
    name = _free_name(folder, dispute.name, memory, note)
    if note and note.digest == dispute.digest and note.name == name:
        new = note
    elif dispute.data is not None:
        new = _with_secrets(folder, entry, name, dispute.data)
    digest = new.digest if new else ""
    waiting = replace(dispute, settled=False, digest=digest, version=checksums.version(memory))
    return Write(entry, memory, note, new, {"name": name, "agreed": dispute.before, "dispute": waiting})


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


_FLUSHED = 50
"""New files. More than these are not flushed one by one, as the brain still holds them all."""
_REPLACED = 8


def carry_out(folder: Folder, writes: list[Write], progress: Progress) -> list[SyncedFile]:
    """The new entries of the writes that were made."""
    done = []
    for number, write in enumerate(writes):
        if number % 250 == 249:
            progress("Writing", number, len(writes))
        try:
            if _make(folder, write, durable=len(writes) <= _FLUSHED):
                done.append(write.entry.but(**write.outcome, replaced=_replaced(write)))
        except (OSError, InvalidInput) as error:
            folder.fail(write.entry.name, error)
    return done


def _replaced(write: Write) -> tuple[str, ...]:
    digests = (*write.entry.replaced, *([write.old.digest] if write.old else ()))
    return tuple(one for one in digests if not (write.new and write.new.digest == one))[-_REPLACED:]


def _make(folder: Folder, write: Write, *, durable: bool) -> bool:
    report, old, new = folder.report, write.old, write.new
    if new and not (old and old.name == new.name) and folder.holds(new.name):
        return False
    before, after = old.data if old else None, new.data if new else None
    if before == after and not (old and new and old.name != new.name):
        return True
    if old and old.secrets and write.memory:
        kept.save_note(folder.core, write.memory.id, old.data)
    name = old.name if old else new.name if new else ""
    if before != after and not folder.swap(name, before, after, durable=durable):
        return False
    if new and new.name != name:
        folder.rename(name, new.name)
    if not new or (old and is_retired(new.name) and not is_retired(name)):
        report.removed += 1
    else:
        report.written += 1
    return True
