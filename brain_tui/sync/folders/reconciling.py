"""Bringing one folder and the brain in step: read, decide in one transaction, write, record."""

from collections.abc import Iterable, Iterator

from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.sync import disputes
from brain_tui.sync.folders import inward, notes, outward, writing
from brain_tui.sync.folders.arrivals import Arrivals
from brain_tui.sync.folders.folder import Folder, id_in_name, is_retired, live_name
from brain_tui.sync.folders.index import Index
from brain_tui.sync.folders.notes import Note
from brain_tui.sync.folders.outward import Move

Pair = tuple[SyncedFile, Note | None]


def reconcile(folder: Folder, due: list[SyncedFile], progress: Progress) -> bool:
    """Whether anything changed, or must be tried again at once. The sync lock must be held."""
    core, strays = folder.core, folder.strays()
    read, broken = _read(folder, [*(tie.name for tie in due if tie.seen), *strays], progress)
    # Nothing is concluded about a file that cannot be read, least of all that it was deleted.
    ties = [tie for tie in due if live_name(tie.name) not in broken]
    index, counted = Index(folder), len(folder.touched)
    with core.operation("sync", undoable=False) as operation:
        pairs = _pair(folder, ties, read, [read[name] for name in strays if name in read])
        _refuse_if_emptied(folder, pairs.values())
        moves = _decide(folder, pairs)
        moves = index.follow(moves, list(_standing(folder, pairs)))
        for move in moves:
            core.store.files.put(move.tie)
        folder.list_members()
        operation.ids = folder.touched[counted:]
        changed = bool(core.store.files.pending())
    if not index.save():
        return True
    errors = len(folder.report.errors)
    if done := writing.carry_out(folder, moves, progress):
        with core.operation("sync", undoable=False) as operation:
            operation.ids = [core.store.files.put(tie).memory_id for tie in done]
            folder.list_members()
    return changed or len(moves) > len(folder.report.errors) - errors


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
    folder: Folder, ties: list[SyncedFile], read: dict[str, Note], strays: list[Note]
) -> dict[str, Pair]:
    """Each memory that needs a look, with its file if it has one."""
    store, pairs = folder.core.store, dict[str, Pair]()
    homeless = {name: tie for name, tie in folder.ties.items() if not tie.seen}
    for tie in ties:
        note = read.get(tie.name) if tie.seen else None
        is_ours = tie.created or id_in_name(tie.name) == tie.memory_id
        if note and tie.memory_id not in store.memories and not (is_ours and note.digest == tie.seen):
            # An undo took its memory away, but the file is someone else's work.
            store.files.remove(tie.id)
            del folder.ties[tie.memory_id]
            strays.append(note)
            continue
        if note and note.digest != tie.seen:
            owner = folder.ties.get(note.id or tie.memory_id)
            if not (owner and owner.seen and owner.name in folder.files):
                strays.append(note)  # The name now belongs to another memory.
                note = None
        pairs[tie.memory_id] = tie, note
        if not note and tie.memory_id in folder.ties:
            homeless[tie.memory_id] = tie
    for tie, note in Arrivals(folder, homeless.values()).place(strays):
        pairs[tie.memory_id] = tie, note
    return pairs


def _refuse_if_emptied(folder: Folder, pairs: Iterable[Pair]) -> None:
    if folder.record.is_truth or not all(map(is_retired, folder.files)):
        return
    memories = folder.core.store.memories
    lost = sum(
        bool(tie.seen) and not note and folder.wants(tie, memories.get(tie.memory_id)) for tie, note in pairs
    )
    # An agent that deletes its only memory leaves the index behind.
    if lost > bool(folder.format.index_name and folder.holds(folder.format.index_name)):
        raise NotFound(
            f"{folder.path} is suddenly empty, so it was not synced. "
            "Bring its files back, or `brain sync remove` it."
        )


def _decide(folder: Folder, pairs: dict[str, Pair]) -> list[Move]:
    store, moves = folder.core.store, []
    todo = list(pairs.values())
    for tie, note in todo:
        try:
            memory = store.memories.get(tie.memory_id)
            if memory:
                tie = inward.take(folder, tie, memory, note)
                memory = store.memories.get(tie.memory_id)
            else:
                tie = disputes.withdraw(folder, tie)
            store.files.put(tie)
            if move := outward.plan(folder, tie, memory, note):
                moves.append(move)
        except InvalidInput as error:
            folder.fail(tie.name, error)
            continue
        if note and (heir := folder.heir_of(memory)) and heir.memory_id not in pairs:
            pairs[heir.memory_id] = heir, None
            todo.append(pairs[heir.memory_id])
    return moves


def _standing(folder: Folder, pairs: dict[str, Pair]) -> Iterator[tuple[SyncedFile, Memory]]:
    """The notes that are there and are to stay."""
    store = folder.core.store
    for name, (tie, note) in pairs.items():
        current, memory = store.files.get(tie.id), store.memories.get(name)
        if note and current and memory and not current.waiting and folder.wants(current, memory):
            yield current, memory
