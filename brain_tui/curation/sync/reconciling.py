"""Bringing one folder and the brain in step: read, decide in one transaction, write, record."""

from collections.abc import Iterable

from brain_tui.curation.core import Progress
from brain_tui.curation.sync import disputes, inward, notes, outward, writing
from brain_tui.curation.sync.arrivals import Arrivals
from brain_tui.curation.sync.folder import is_retired, live_name
from brain_tui.curation.sync.notes import Note
from brain_tui.curation.sync.outward import Move
from brain_tui.curation.sync.rounds import Work
from brain_tui.curation.sync.visit import Visit, list_members
from brain_tui.model.bookkeeping import SyncedFile
from brain_tui.model.errors import InvalidInput, NotFound

Pair = tuple[SyncedFile, Note | None]


def reconcile(work: Work, progress: Progress) -> bool:
    """Whether anything changed, or must be tried again at once. The sync lock must be held."""
    visit, core = work.visit, work.visit.core
    read, broken = _read(visit, [*(tie.name for tie in work.ties if tie.seen), *work.strays], progress)
    # Nothing is concluded about a file that cannot be read, least of all that it was deleted.
    ties = [tie for tie in work.ties if live_name(tie.name) not in broken]
    index, counted = writing.IndexEdit(visit), len(visit.touched)
    with core.operation("sync", undoable=False) as operation:
        pairs = _pair(visit, ties, read, [read[name] for name in work.strays if name in read])
        _refuse_if_emptied(visit, pairs.values())
        moves = index.plan(_decide(visit, pairs))
        for move in moves:
            core.store.files.put(move.tie)
        list_members(core, visit.folder.id)
        operation.ids = visit.touched[counted:]
        changed = bool(core.store.files.pending())
    if moves and not index.save():
        return True
    errors = len(visit.report.errors)
    if done := writing.carry_out(visit, moves, progress):
        with core.operation("sync", undoable=False) as operation:
            operation.ids = [core.store.files.put(tie).memory_id for tie in done]
            list_members(core, visit.folder.id)
    return changed or len(moves) > len(visit.report.errors) - errors


def _read(visit: Visit, names: list[str], progress: Progress) -> tuple[dict[str, Note], set[str]]:
    read, broken = {}, set()
    for number, name in enumerate(names):
        if number % 250 == 249:
            progress("Reading", number, len(names))
        try:
            data = visit.folder.read(name)
            if (data is None) == (name in visit.files):
                broken.add(live_name(name))  # It came or went just now; the next sync will tell.
            elif data is not None:
                read[name] = notes.parse(visit.folder, name, data)
        except (OSError, InvalidInput) as error:
            visit.fail(name, error)
            if name in visit.files and isinstance(error, InvalidInput):
                visit.unreadable.append(visit.report.errors[-1])
            broken.add(live_name(name))
    return read, broken


def _pair(visit: Visit, ties: list[SyncedFile], read: dict[str, Note], strays: list[Note]) -> dict[str, Pair]:
    """Each memory that needs a look, with its file if it has one."""
    store, pairs = visit.core.store, dict[str, Pair]()
    homeless = {name: tie for name, tie in visit.ties.items() if not tie.seen}
    for tie in ties:
        note = read.get(tie.name) if tie.seen else None
        if note and note.digest != tie.seen:
            if tie.memory_id not in store.memories:
                # An undo took its memory away, but someone has written to the file since.
                store.files.remove(tie.id)
                del visit.ties[tie.memory_id]
                strays.append(note)
                continue
            owner = visit.ties.get(note.id or tie.memory_id)
            if not (owner and owner.seen and owner.name in visit.files):
                strays.append(note)  # The name now belongs to another memory.
                note = None
        pairs[tie.memory_id] = tie, note
        if not note and tie.memory_id in visit.ties:
            homeless[tie.memory_id] = tie
    for tie, note in Arrivals(visit, homeless.values()).place(strays):
        pairs[tie.memory_id] = tie, note
    return pairs


def _refuse_if_emptied(visit: Visit, pairs: Iterable[Pair]) -> None:
    if not all(map(is_retired, visit.files)):
        return
    memories, folder = visit.core.store.memories, visit.folder
    lost = sum(
        bool(tie.seen) and not note and visit.wants_file(tie, memories.get(tie.memory_id))
        for tie, note in pairs
    )
    # An agent that deletes its only memory leaves the index behind.
    if lost > bool(folder.format.index_name and folder.holds(folder.format.index_name)):
        raise NotFound(
            f"{folder.path} is suddenly empty, so it was not synced. "
            "Bring its files back, or `brain sync remove` it."
        )


def _decide(visit: Visit, pairs: dict[str, Pair]) -> list[Move]:
    store, moves = visit.core.store, []
    todo = list(pairs.values())
    for tie, note in todo:
        try:
            memory = store.memories.get(tie.memory_id)
            if memory:
                tie = inward.take(visit, tie, memory, note)
                memory = store.memories.get(tie.memory_id)
            else:
                tie = disputes.withdraw(visit, tie)
            store.files.put(tie)
            if move := outward.plan(visit, tie, memory, note):
                moves.append(move)
        except InvalidInput as error:
            visit.fail(tie.name, error)
            continue
        if note and (heir := outward.heir(visit, memory)) and heir.id not in pairs:
            known = visit.ties.get(heir.id)
            if not known or (known.heir_of and not known.seen):
                pairs[heir.id] = (known or SyncedFile(tie.folder, heir.id)).but(heir_of=tie.memory_id), None
                todo.append(pairs[heir.id])
    return moves
