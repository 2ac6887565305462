"""One sync: finding out, cheaply and without the sync lock, which containers need work, and doing it."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from brain_tui.curation.core import Core
from brain_tui.curation.review import heads
from brain_tui.model.bookkeeping import SyncedFile, SyncedFolder
from brain_tui.model.errors import BrainError, InvalidInput, NotFound, WouldChangeMeaning, describe_crash
from brain_tui.model.keywords import Progress
from brain_tui.model.results import count
from brain_tui.sync import watching
from brain_tui.sync.container import Container
from brain_tui.sync.report import SyncReport

if TYPE_CHECKING:
    from brain_tui.sync.reader import Reader

_ROUNDS = 5
"""What one container brings in goes out to the others in the next round, and the last finds nothing."""


class Act(NamedTuple):
    """A person's step, and the containers that it concerns."""

    containers: Collection[str]
    is_undo: bool = False

    def concerns(self, record: SyncedFolder) -> bool:
        is_their_index = record.is_index and str(PurePath(record.id).parent) in self.containers
        return record.id in self.containers or is_their_index


def as_agent(core: Core, name: str) -> Core:
    """The core acting as an agent, since what a file brings in is an agent's doing, whoever ran the sync."""
    return Core(core.shared, replace(core.caller, agent=name, session=None, is_sync=True), core.now)


def glanced_at(core: Core, record: SyncedFolder, report: SyncReport) -> Container:
    """A container that can tell whether it is in step, without loading what reads and writes it."""
    return opened(core, record, report) if record.is_mirror else Container(core, record, report)


def opened(core: Core, record: SyncedFolder, report: SyncReport) -> "Reader":
    from brain_tui.sync.documents import SyncedDocument
    from brain_tui.sync.notes import SyncedNotes
    from brain_tui.sync.sharing import SharedFolder

    kind = SyncedDocument if record.is_document else SharedFolder if record.is_mirror else SyncedNotes
    return kind(
        as_agent(core, PurePath(record.id).name if record.is_document else record.format), record, report
    )


def run(core: Core, progress: Progress, report: SyncReport, act: Act | None = None) -> SyncReport:
    """Sync the containers of an act, or else all. The scan that follows is left to an act's caller."""
    for number in range(_ROUNDS):
        with core.reading():
            records = [one for one in core.store.folders.all() if not act or act.concerns(one)]
        report.errors, busy = [], False
        for record in records:
            try:
                busy |= _sync(core, record, report, progress, act, takes_new=number > 0)
            except Exception as error:  # The UI and the hook must outlive any one container.
                where = "" if isinstance(error, NotFound) else f"{record.id}: "  # That names what is missing.
                report.errors.append(where + describe_crash(error).removesuffix(f": {record.id}."))
        if not busy:
            break
    if not act:
        scan_if_needed(core, progress, report)
    # A name that is not valid Unicode must still be printable.
    report.errors = [error.encode(errors="replace").decode() for error in dict.fromkeys(report.errors)]
    report.warnings, report.files = list(dict.fromkeys(report.warnings)), list(dict.fromkeys(report.files))
    return report


def scan_if_needed(core: Core, progress: Progress, report: SyncReport) -> None:
    if (have_moved := heads.have_moved(core)) or report.touched:
        from brain_tui.curation.review.scan import scan

        try:
            scan(as_agent(core, "sync"), progress, after=None if have_moved else set(report.touched))
        except BrainError as error:
            report.errors.append(str(error))


def _sync(
    core: Core,
    record: SyncedFolder,
    report: SyncReport,
    progress: Progress,
    act: Act | None,
    *,
    takes_new: bool,
) -> bool:
    """Sync one container if it needs it. Gives whether anything was changed."""
    errors = len(report.errors)
    if not act:
        with core.reading():  # An earlier container may have changed its record.
            state, record = _state(core), core.store.folders.get(record.id) or record
        container = glanced_at(core, record, report)
        seen = watching.look(container)
        with core.reading():
            if seen.in_step_at == state or _is_still_in_step(container, seen.in_step_at):
                report.errors += seen.errors
                watching.note_in_step(container, seen, state, seen.errors)
                return False
            container.files = seen.digests
        if not (container.has_changed() or container.due()):
            watching.note_in_step(container, seen, state, [])
            return False
    with watching.lock(core):
        with core.reading():  # Another process may have done the work, or stopped syncing it.
            current = core.store.folders.get(record.id)
        changed = bool(current) and _bring_in_step(
            core, opened(core, current or record, report), progress, act, takes_new
        )
    if not (act or changed):
        watching.note_in_step(container, seen, state, report.errors[errors:])
    return changed


def _bring_in_step(
    core: Core, container: "Reader", progress: Progress, act: Act | None, takes_new: bool
) -> bool:
    """Read a container and write what is due. A file that agents load is written only for a person."""
    container.require_its_repository()
    record, changed, is_edited, due = container.record, False, False, None
    may_write = bool(act) or (
        not core.caller.is_hook and (record.is_mirror or not (core.caller.agent or record.is_stalled))
    )
    try:
        container.files = watching.look(container).digests
        if is_edited := container.has_changed():
            changed = container.take_in(progress, takes_new=takes_new)
            may_write = may_write and (bool(act) or record.is_mirror)
        changed |= _write(container, due := container.due(), progress, act, may_write)
    except WouldChangeMeaning as error:
        container.report.errors.append(str(WouldChangeMeaning(error.reason, record.id)))
    except (OSError, InvalidInput) as error:
        if not record.is_document:
            raise
        container.fail("", error)
    finally:
        _note_if_stalled(
            container, [] if due == [] or record.is_mirror else container.due(), may_write or is_edited
        )
    return changed


def _write(
    container: "Reader", due: list[SyncedFile], progress: Progress, act: Act | None, may_write: bool
) -> bool:
    if not due:
        return False
    from brain_tui.sync import writing

    due = writing.fit_to_undo(container, due) if act and act.is_undo else due
    writes = [one for one in container.writes(due) if may_write or one.old == one.new]
    if done := writing.carry_out(container, writes, progress):
        container.record_written(done)
    return done != []


def _note_if_stalled(container: "Reader", left: list[SyncedFile], has_had_its_chance: bool) -> None:
    core, record = container.core, container.record
    is_stalled = bool(left) and (has_had_its_chance or record.is_stalled)
    if record.is_stalled and not is_stalled and record.id in container.report.files:
        container.report.warnings.append(f"{record.id} also got the earlier changes of yours that it lacked.")
    if is_stalled != record.is_stalled:
        with core.operation("sync", undoable=False):
            core.store.folders.put(
                msgspec.structs.replace(core.store.folders.get(record.id) or record, is_stalled=is_stalled)
            )
    if is_stalled and not any(record.id in error for error in container.report.errors):
        container.report.errors.append(
            f"{record.id} lacks {count(len(left), 'change')} of yours. "
            "Your next change to it tries again, as does `brain sync add` with its path."
        )


def _state(core: Core) -> tuple[str, ...]:
    store = core.store
    return tuple(table.mark for table in (store.memories, store.files, store.findings, store.folders))


def _is_still_in_step(container: Container, in_step_at: tuple[str, ...]) -> bool:
    """Whether a container is still in step, going by changed memories alone, so that recalls stay cheap."""
    store = container.core.store
    if (
        in_step_at[1:] != _state(container.core)[1:]
        or (docs := store.memories.changed_since(in_step_at[0])) is None
    ):
        return False
    memories = store.memories.at_each(docs)
    return len(memories) == len(docs) and not container.due(memory.id for memory in memories)
