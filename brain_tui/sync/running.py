"""One sync: finding out, cheaply and without the sync lock, which containers need work, and doing it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from brain_tui.curation.core import Core, holding
from brain_tui.curation.review import heads
from brain_tui.model.bookkeeping import SyncedFile, SyncedFolder
from brain_tui.model.errors import BrainError, NotFound, describe_crash
from brain_tui.model.keywords import Progress
from brain_tui.model.memory import Memory
from brain_tui.sync import watching
from brain_tui.sync.container import Container
from brain_tui.sync.documents.container import DocumentContainer
from brain_tui.sync.folders.container import FolderContainer
from brain_tui.sync.report import SyncReport

_ROUNDS = 5
"""What one container brings in goes out to the others in the next round, and the last finds nothing."""


def as_agent(core: Core, name: str) -> Core:
    """What a file brings in is an agent's doing, whoever asked for the sync."""
    return Core(core.shared, replace(core.caller, agent=name, session=None, is_sync=True), core.now)


def opened(core: Core, record: SyncedFolder, report: SyncReport) -> Container:
    if record.is_document:
        return DocumentContainer(as_agent(core, PurePath(record.id).name), record, report)
    return FolderContainer(as_agent(core, record.format), record, report)


def run(
    core: Core,
    progress: Progress,
    report: SyncReport,
    is_wanted: Callable[[SyncedFolder], bool] = lambda record: True,
) -> SyncReport:
    touched: list[str] = []
    for number in range(_ROUNDS):
        with core.reading():
            records = list(filter(is_wanted, core.store.folders.all()))
        report.errors, busy = [], False
        for record in records:
            try:
                container = opened(core, record, report)
                container.touched, container.takes_new = touched, number > 0
                busy |= _sync(container, progress)
            except Exception as error:  # The UI and the hook must outlive any one container.
                where = "" if isinstance(error, NotFound) else f"{record.id}: "  # That names what is missing.
                report.errors.append(where + describe_crash(error))
        if not busy:
            break
    if touched or heads.have_moved(core):
        from brain_tui.curation.review.scan import scan

        try:
            scan(as_agent(core, "sync"), progress)
        except BrainError as error:
            report.errors.append(str(error))
    # A name that is not valid Unicode must still be printable.
    report.errors = [error.encode(errors="replace").decode() for error in dict.fromkeys(report.errors)]
    report.warnings = list(dict.fromkeys(report.warnings))
    report.files = list(dict.fromkeys(report.files))
    return report


def _sync(container: Container, progress: Progress) -> bool:
    """Whether anything was changed."""
    core, report = container.core, container.report
    seen = watching.look(container)
    with core.reading():
        state = _state(core)
        is_quiet = seen.in_step_at == state or _only_used(container, seen.in_step_at)
    if is_quiet:
        report.errors += seen.errors
        if seen.in_step_at != state:
            watching.note_in_step(container, seen, state, seen.errors)
        return False
    due = _survey(container, seen)
    errors, changed = len(report.errors), False
    if due or container.has_changed():
        with watching.lock(core):
            with core.reading():
                current, moved_on = core.store.folders.get(container.id), _state(core) != state
            if not current:
                return False
            if moved_on or current != container.record:  # Another process may have done the work.
                container.record = current
                due = _survey(container, watching.look(container))
            changed = container.reconcile(due, progress)
    if not changed and report.errors[errors:] == container.unreadable and container.files == seen.digests:
        watching.note_in_step(container, seen, state, container.unreadable)
    return changed


def _state(core: Core) -> tuple[str, ...]:
    store = core.store
    return tuple(table.mark for table in (store.memories, store.files, store.findings, store.folders))


def _only_used(container: Container, in_step_at: tuple[str, ...]) -> bool:
    """Agents recall all day, and that must not cost a comparison of every memory."""
    store = container.core.store
    if in_step_at[1:] != _state(container.core)[1:]:
        return False
    if (docs := store.memories.changed_since(in_step_at[0])) is None:
        return False
    memories = store.memories.at_each(docs)
    return len(memories) == len(docs) and all(
        not entry.waiting and container.is_in_step(entry, memory)
        if (entry := store.files.get(SyncedFile(container.id, memory.id).id))
        else not container.must_hold(memory)
        for memory in memories
    )


def _survey(container: Container, seen: watching.Seen) -> list[SyncedFile]:
    """The entries whose memory has changed, and those of memories that have yet to get an entry."""
    core, is_mirror = container.core, container.record.is_mirror
    memories = core.store.memories
    with core.reading():
        container.files, container.entries = seen.digests, holding.entries_in(core, container.id)
        entries = container.entries
        due = [
            entry
            for entry in entries.values()
            if not container.is_in_step(entry, memories.get(entry.memory_id))
        ]
        meant = memories.all() if is_mirror else core.group(memories, _home_of, container.id)
    return due + [
        SyncedFile(container.id, memory.id, created=True, moved_in=not is_mirror)
        for memory in meant
        if memory.id not in entries and container.must_hold(memory)
    ]


def _home_of(memory: Memory) -> list[str]:
    return [memory.home] if memory.home else []
