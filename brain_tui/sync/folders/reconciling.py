"""Bringing one folder and the brain in step: read, decide in one transaction, write, record."""

from collections.abc import Iterable, Iterator

from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.sync import disputes
from brain_tui.sync.folders import inward, notes, outward
from brain_tui.sync.folders.folder import Folder, id_in_name, is_retired, live_name
from brain_tui.sync.folders.index import Index
from brain_tui.sync.folders.new_files import NewFiles
from brain_tui.sync.folders.notes import Note
from brain_tui.sync.folders.outward import Write

Pair = tuple[SyncedFile, Note | None]


def reconcile(folder: Folder, due: list[SyncedFile], progress: Progress) -> bool:
    """Whether anything changed, or must be tried again at once. The sync lock must be held."""
    core, unlinked = folder.core, folder.unlinked()
    read, broken = _read(folder, [*(entry.name for entry in due if entry.seen), *unlinked], progress)
    # Nothing is concluded about a file that cannot be read, least of all that it was deleted.
    entries = [entry for entry in due if live_name(entry.name) not in broken]
    index, counted = Index(folder), len(folder.touched)
    with core.operation("sync", undoable=False) as operation:
        pairs = _pair(folder, entries, read, [read[name] for name in unlinked if name in read])
        _refuse_if_emptied(folder, pairs.values())
        writes = _decide(folder, pairs)
        writes = index.follow(writes, list(_standing(folder, pairs)))
        for write in writes:
            core.store.files.put(write.entry)
        folder.list_members()
        operation.ids = folder.touched[counted:]
        changed = bool(core.store.files.pending())
    if not index.save():
        return True
    errors = len(folder.report.errors)
    if done := outward.carry_out(folder, writes, progress):
        with core.operation("sync", undoable=False) as operation:
            operation.ids = [core.store.files.put(entry).memory_id for entry in done]
            folder.list_members()
    return changed or len(writes) > len(folder.report.errors) - errors


def _read(folder: Folder, names: list[str], progress: Progress) -> tuple[dict[str, Note], set[str]]:
    read, broken = {}, set()
    for number, name in enumerate(names):
        if number % 250 == 249:
            progress("Reading", number, len(names))
        try:
            data = folder.read(name)
            if (data is None) == (name in folder.files):
                broken.add(live_name(name))  # It came or went just now; the next sync will tell.
            elif data is not None:
                read[name] = notes.parse(folder, name, data)
        except (OSError, InvalidInput) as error:
            folder.fail(name, error)
            if name in folder.files and isinstance(error, InvalidInput):
                folder.unreadable.append(folder.report.errors[-1])
            broken.add(live_name(name))
    return read, broken


def _pair(
    folder: Folder, entries: list[SyncedFile], read: dict[str, Note], unlinked: list[Note]
) -> dict[str, Pair]:
    """Each memory that needs a look, with its file if it has one."""
    store, pairs = folder.core.store, dict[str, Pair]()
    unplaced = {name: entry for name, entry in folder.entries.items() if not entry.seen}
    for entry in entries:
        note = read.get(entry.name) if entry.seen else None
        is_ours = entry.created or id_in_name(entry.name) == entry.memory_id
        if note and entry.memory_id not in store.memories and not (is_ours and note.digest == entry.seen):
            # An undo took its memory away, but the file is someone else's work.
            store.files.remove(entry.id)
            del folder.entries[entry.memory_id]
            unlinked.append(note)
            continue
        if note and note.digest != entry.seen:
            owner = folder.entries.get(note.id or entry.memory_id)
            if not (owner and owner.seen and owner.name in folder.files):
                unlinked.append(note)  # The name now belongs to another memory.
                note = None
        pairs[entry.memory_id] = entry, note
        if not note and entry.memory_id in folder.entries:
            unplaced[entry.memory_id] = entry
    for entry, note in NewFiles(folder, unplaced.values()).place(unlinked):
        pairs[entry.memory_id] = entry, note
    return pairs


def _refuse_if_emptied(folder: Folder, pairs: Iterable[Pair]) -> None:
    if folder.record.is_truth or not all(map(is_retired, folder.files)):
        return
    memories = folder.core.store.memories
    lost = sum(
        bool(entry.seen) and not note and folder.wants(entry, memories.get(entry.memory_id))
        for entry, note in pairs
    )
    # An agent that deletes its only memory leaves the index behind.
    if lost > bool(folder.format.index_name and folder.holds(folder.format.index_name)):
        raise NotFound(
            f"{folder.path} is suddenly empty, so it was not synced. "
            "Bring its files back, or `brain sync remove` it."
        )


def _decide(folder: Folder, pairs: dict[str, Pair]) -> list[Write]:
    store, writes = folder.core.store, []
    todo = list(pairs.values())
    for entry, note in todo:
        try:
            memory = store.memories.get(entry.memory_id)
            if memory:
                entry = inward.take(folder, entry, memory, note)
                memory = store.memories.get(entry.memory_id)
            else:
                entry = disputes.withdraw(folder, entry)
            store.files.put(entry)
            if write := outward.plan(folder, entry, memory, note):
                writes.append(write)
        except InvalidInput as error:
            folder.fail(entry.name, error)
            continue
        if note and (replacement := folder.replacement_for(memory)) and replacement.memory_id not in pairs:
            pairs[replacement.memory_id] = replacement, None
            todo.append(pairs[replacement.memory_id])
    return writes


def _standing(folder: Folder, pairs: dict[str, Pair]) -> Iterator[tuple[SyncedFile, Memory]]:
    """The notes that are there and are to stay."""
    store = folder.core.store
    for name, (entry, note) in pairs.items():
        current, memory = store.files.get(entry.id), store.memories.get(name)
        if note and current and memory and not current.waiting and folder.wants(current, memory):
            yield current, memory
