"""A person's step with its writes: tried out before it is stored, made at once, and reported."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from brain_tui.curation.core import Core, holding, projects, quietly
from brain_tui.curation.memories import homes
from brain_tui.model.errors import BrainError, InvalidInput, WouldChangeMeaning
from brain_tui.model.records import Finding
from brain_tui.model.results import Changed, FileChange, Unconfirmed
from brain_tui.repository import git
from brain_tui.repository.naming import work_tree_of
from brain_tui.sync import following, running, watching
from brain_tui.sync.confirming import must_ask
from brain_tui.sync.container import Container
from brain_tui.sync.receipts import names_of, receipt_for, sizes
from brain_tui.sync.report import SyncReport

if TYPE_CHECKING:
    from brain_tui.sync.writing import Write

T = TypeVar("T")
_DISPUTED = "A text had changed in its file too, and stays there until you decide in Review."
_MANY_LINES = 10


def tried_out(core: Core, work: Callable[[Core], object]) -> list[FileChange]:
    """What a step would do to the files that agents load. Nothing is changed."""

    def rehearse() -> None:
        raise Unconfirmed(_changes(core, _writes(core, _concerned(core, ()))))

    try:
        work(core.rehearsing(rehearse))
    except Unconfirmed as unconfirmed:
        return unconfirmed.changes
    return []


def step(
    core: Core, work: Callable[[Core], T], *, about: Sequence[str] = (), sides: int = 1, is_undo: bool = False
) -> tuple[T, Changed]:
    """Take a person's step. Gives its answer, and what became of the files.

    The files of the memories in `about` get what they lack, even if the step changes nothing.
    `sides` is how many passages a verdict may change without having to ask first.
    """
    following.update_list(core)
    concerned, notes = set[str](), list[str]()
    mended: list[tuple[Finding | None, Finding | None]] = []
    edits: dict[str, tuple[bytes | None, bytes | None]] = {}
    rewritten, before = list[str](), dict[tuple[str | None, str], int]()

    def rehearse() -> None:
        if pending := list(core.store.rewrites.pending()):
            from brain_tui.sync import rewrites

            try:
                edits.update(rewrites.due(core, pending))
            except InvalidInput as error:
                if not is_undo:
                    raise
                notes.append(str(error))  # A refusal would keep every earlier step from being undone.
            before.update(sizes(core, _projects_of(core, edits)))
            rewritten.extend(rewrites.make(edits))
        concerned.update(ids := _concerned(core, about))
        if is_undo:
            _require_reach(core)
        elif _is_disputed(core):
            notes.append(_DISPUTED)
        writes = {} if is_undo else _writes(core, ids)
        mended.extend(
            pair for pair in core.store.findings.pending() if any(one and one.is_mended for one in pair)
        )
        if mended:
            from brain_tui.sync import mending

            mending.for_findings(mended)  # It raises if a line is no longer there.
        if must_ask.get() and (
            sum(write.affected for write in writes.values()) > sides or any(map(_takes_most, writes.values()))
        ):
            raise Unconfirmed(_changes(core, writes))

    with watching.lock(core):
        answer = work(core.rehearsing(rehearse))
        with core.reading():
            measured = {
                one.project
                for name in concerned
                if (one := core.store.folders.get(name)) and not one.is_mirror
            }
        before.update(sizes(core, measured))
        report = (
            running.run(core, quietly, SyncReport(), running.Act(concerned, is_undo))
            if concerned
            else SyncReport()
        )
        report.files += [*rewritten, *(fixed := _mend(mended, report) if mended else [])]
        if edits or fixed:
            _take_in(core, [*edits, *fixed], report)
    report.warnings += dict.fromkeys([*notes, *([_DISPUTED] if report.conflicts else [])])
    if is_undo:
        following.update_list(core)
    if report.touched:
        running.scan_if_needed(core, quietly, report)
    growth = {key: size - before[key] for key, size in sizes(core, {name for name, _ in before}).items()}
    return answer, receipt_for(core, report, growth)


def _projects_of(core: Core, paths: Iterable[str]) -> set[str | None]:
    return {projects.name_of(core, top) for path in paths if (top := work_tree_of(Path(path).parent))} or {
        None
    }


def _take_in(core: Core, paths: Iterable[str], report: SyncReport) -> None:
    """Sync the files that a person has rewritten. What that brings is theirs, and so is no news."""
    following.refresh(core, report)
    with core.reading():
        own = {one.id for path in paths if (one := homes.container_at(core, path))}
        waiting = {(one.id, one.content) for one in core.store.memories.all() if one.status == "candidate"}
    running.run(core, quietly, report, running.Act(own))
    with core.operation("sync", undoable=False):
        for memory in filter(None, map(core.store.memories.get, report.touched)):
            is_new = memory.status == "candidate" and (memory.id, memory.content) not in waiting
            core.store.memories.put(
                memory.but(vanished=None, **({"status": "reviewed", "held": None} if is_new else {}))
            )


def _mend(changes: list[tuple[Finding | None, Finding | None]], report: SyncReport) -> list[str]:
    """Write the fixes on lines that are in no memory, after those that memories carry. Gives their files."""
    from brain_tui.sync import mending

    made = list(mending.make(mending.for_findings(changes)))
    report.errors += (one for one in made if isinstance(one, str))
    return [one.path for one in made if not isinstance(one, str)]


def _concerned(core: Core, about: Sequence[str]) -> list[str]:
    """The containers that the open transaction has put out of step."""
    store = core.store
    changed = [record for pair in store.memories.pending() for record in pair if record]
    ids = {*about, *(memory.id for memory in changed), *(entry.memory_id for entry in store.files.changed())}
    ids.update(
        name
        for pair in store.findings.pending()
        for one in pair
        if one and one.proposal
        for name in one.texts
    )
    places = {container.id for name in ids for container, _ in holding.entries_of(core, name)}
    places |= {memory.home for memory in changed if memory.home}
    records = (one for one in store.folders.all() if one.id in places or one.is_mirror)
    containers = [running.glanced_at(core, one, SyncReport()) for one in records]
    for container in containers:
        container.is_rehearsal = True
    return [container.id for container in containers if container.due(ids)]


def _require_reach(core: Core) -> None:
    """Refuse an undo that could not take its change back in the files, so that the step is not used up."""
    pending = [(old, new) for old, new in core.store.memories.pending() if old and new]
    ends = {
        (record.id, entry.head, old.home != new.home): record
        for old, new in pending
        if (old.home, old.in_use, old.content) != (new.home, new.in_use, new.content)
        for record, entry in holding.entries_of(core, new.id)
    }
    for (path, head, is_a_move), record in ends.items():
        if is_a_move and Container(core, record, SyncReport()).has_lost_its_checkout:
            advice = "Bring it back, or `brain project add` it where it is now."
            raise InvalidInput(f"That move changed {path}, whose checkout is missing. {advice}")
        if branch := git.branch_left(Path(path), head):
            raise InvalidInput(f"That step changed {path} on the branch {branch}. Switch back to it first.")


def _is_disputed(core: Core) -> bool:
    """Whether the open transaction retires or rewrites a text that its file keeps until a verdict."""
    pending = core.store.memories.pending()
    ids = (
        new.id
        for old, new in pending
        if old and new and (old.in_use, old.content) != (new.in_use, new.content)
    )
    pairs = (pair for name in ids for pair in holding.entries_of(core, name))
    return any(Container(core, record, SyncReport()).question_on(entry) for record, entry in pairs)


def _writes(core: Core, ids: Sequence[str]) -> "dict[str, Write]":
    """The writes that would be made, by path. One that would change other passages refuses the step."""
    found: dict[str, Write] = {}
    for record in (one for one in core.store.folders.all() if one.id in ids and not one.is_mirror):
        container = running.opened(core, record, SyncReport())
        container.is_rehearsal = True
        try:
            for write in (one for one in container.writes(container.due()) if one.old != one.new):
                write.check()
                found[container.path_of(write.name)] = write
        except WouldChangeMeaning as error:
            raise WouldChangeMeaning(error.reason, names_of(core, [record.id])[0]) from None
        except (OSError, BrainError):
            continue  # The write itself will say why it cannot be made.
    return found


def _takes_most(write: "Write") -> bool:
    """Whether a write removes most of a file that stays, which may surprise whoever chose one passage."""
    old, new = ((data or b"").count(b"\n") for data in (write.old, write.new))
    return write.new is not None and old - new >= max(_MANY_LINES, new)


def _changes(core: Core, writes: "dict[str, Write]") -> list[FileChange]:
    names = names_of(core, list(writes))
    return [
        FileChange(path, name, *write.lines())
        for (path, write), name in zip(writes.items(), names, strict=True)
    ]
