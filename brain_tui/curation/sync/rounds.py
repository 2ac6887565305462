"""Finding out, cheaply and without the sync lock, which folders need work."""

from dataclasses import replace
from typing import NamedTuple

from brain_tui.curation.core import Core, Progress
from brain_tui.curation.sync import marks, watching
from brain_tui.curation.sync.folder import Folder
from brain_tui.curation.sync.report import SyncReport
from brain_tui.curation.sync.visit import Visit
from brain_tui.model.bookkeeping import SyncedFile, SyncedFolder
from brain_tui.model.errors import BrainError, describe_crash

_ROUNDS = 4
"""What one folder brings in goes out to the others in the next round, and the last finds nothing to do."""


class Work(NamedTuple):
    visit: Visit
    ties: list[SyncedFile]
    """Those that either side has changed, and those of memories that have yet to get a file."""
    strays: list[str]
    """Files that no tie knows."""


def as_agent(core: Core, name: str) -> Core:
    """What a folder brings in is an agent's doing, whoever asked for the sync."""
    return Core(core.shared, replace(core.caller, agent=name, session=None), core.now)


def run(core: Core, progress: Progress, report: SyncReport) -> SyncReport:
    touched: list[str] = []
    for _ in range(_ROUNDS):
        with core.reading():
            records = core.store.folders.all()
        report.errors, busy = [], False
        for record in records:
            try:
                busy |= _sync(as_agent(core, record.format), record, report, touched, progress)
            except Exception as error:  # The UI and the hook must outlive any one folder.
                cause = describe_crash(error)
                report.errors.append(cause if record.id in cause else f"{record.id}: {cause}")
        if not busy:
            break
    if touched:
        from brain_tui.curation.scan import scan

        try:
            scan(as_agent(core, "sync"), progress)
        except BrainError as error:
            report.errors.append(str(error))
    # A name that is not valid Unicode must still be printable.
    report.errors = [error.encode(errors="replace").decode() for error in report.errors]
    report.warnings = list(dict.fromkeys(report.warnings))
    return report


def _sync(
    core: Core, record: SyncedFolder, report: SyncReport, touched: list[str], progress: Progress
) -> bool:
    """Whether anything was changed."""
    folder = Folder(record)
    seen = watching.look(core, folder)
    with core.reading():
        state = _state(core)
        is_quiet = seen.in_step_at == state or _only_used(core, folder, seen.in_step_at)
    if is_quiet:
        report.errors += seen.errors
        if seen.in_step_at != state:
            watching.note_in_step(core, folder, seen, state, seen.errors)
        return False
    work = _survey(core, folder, report, seen)
    errors, changed = len(report.errors), False
    if work.ties or work.strays:
        from brain_tui.curation.sync.reconciling import reconcile

        with watching.lock(core):
            with core.reading():
                current, moved_on = core.store.folders.get(record.id), _state(core) != state
            if not current:
                return False
            if moved_on:  # Another process may have done the work while we waited.
                folder = Folder(current)
                work = _survey(core, folder, report, watching.look(core, folder))
            work.visit.touched = touched
            changed = reconcile(work, progress)
    visit = work.visit
    if not changed and report.errors[errors:] == visit.unreadable and visit.files == seen.digests:
        watching.note_in_step(core, folder, seen, state, visit.unreadable)
    return changed


def _state(core: Core) -> tuple[str, ...]:
    store = core.store
    return tuple(table.mark for table in (store.memories, store.files, store.findings, store.folders))


def _only_used(core: Core, folder: Folder, in_step_at: tuple[str, ...]) -> bool:
    """Agents recall all day, and that must not cost a comparison of every memory."""
    store = core.store
    if in_step_at[1:] != _state(core)[1:] or (docs := store.memories.changed_since(in_step_at[0])) is None:
        return False
    memories = store.memories.at_each(docs)
    return len(memories) == len(docs) and all(
        tie.agreed.version == marks.version(memory) and not tie.waiting
        if (tie := store.files.get(SyncedFile(folder.id, memory.id).id))
        else not folder.must_hold(memory)
        for memory in memories
    )


def _survey(core: Core, folder: Folder, report: SyncReport, seen: watching.Seen) -> Work:
    with core.reading() as now:
        every, stored = core.store.files.all(), core.store.memories.all()
    memories = {memory.id: memory for memory in stored}
    ties = {tie.memory_id: tie for tie in every if tie.folder == folder.id}
    visit = Visit(core, folder, report, now, seen.digests, ties)

    def needs_a_look(tie: SyncedFile) -> bool:
        memory = memories.get(tie.memory_id)
        return bool(
            (tie.seen and seen.digests.get(tie.name) != tie.seen)
            or (tie.waiting or tie.agreed).version != marks.version(memory)
            or (tie.dispute and tie.dispute.settled == visit.is_open(tie))
            or (tie.heir_of and bool(tie.seen) != visit.wants_file(tie, memory))
        )

    due = list(filter(needs_a_look, ties.values()))
    due += [SyncedFile(folder.id, m.id) for m in stored if m.id not in ties and folder.must_hold(m)]
    known = {tie.name for tie in ties.values() if tie.seen}
    return Work(visit, due, [name for name in seen.digests if name not in known])
