"""Undo and redo. Taking a step back stores its own reversal in its place."""

from itertools import takewhile

import msgspec

from brain_tui.curation.core import Core, holding, steps
from brain_tui.model.bookkeeping import Change
from brain_tui.model.errors import NotFound
from brain_tui.model.results import Changed, count

_NAMED = ("memories", "sessions", "identities")


def undo(core: Core) -> Changed:
    return _travel(core, "undo", -1)


def redo(core: Core) -> Changed:
    return _travel(core, "redo", 1)


def numbers_back_to(core: Core, number: int) -> list[int]:
    """The numbers of the steps to undo in order to undo this one, newest first."""
    with core.reading():
        numbers = list(
            takewhile(lambda one: one >= number, (int(step.id) for step in steps.to_undo(core.store)))
        )
    if number not in numbers:
        raise NotFound(f"There is no step {number} to undo.")
    return numbers


def together(results: list[Changed]) -> Changed:
    """One receipt for several steps that were undone."""
    skipped = list(dict.fromkeys(name for result in results for name in result.skipped))
    left = f", but left {count(len(skipped), 'record')} that someone has changed since" if skipped else ""
    return Changed(
        changed=list(dict.fromkeys(name for result in results for name in result.changed)),
        skipped=skipped,
        files=list(dict.fromkeys(path for result in results for path in result.files)),
        notes=list(dict.fromkeys(note for result in results for note in result.notes)),
        message=f"Undid {count(len(results), 'step')}{left}",
    )


def _travel(core: Core, verb: str, direction: int) -> Changed:
    core.require_person(verb)
    nothing = Changed(message=f"Nothing to {verb}")
    with core.reading():
        if not core.store.exists:
            return nothing
    with core.operation(verb, undoable=False) as operation:
        store = core.store
        if not (step := next((steps.to_undo if direction < 0 else steps.to_redo)(store), None)):
            return nothing
        blocked = [change for change in step.changes if not steps.is_untouched(store, change)]
        skipped = [change.id for change in blocked if change.table in _NAMED]
        is_lost = any(one.is_missing for one in filter(None, map(store.memories.get, skipped)))
        synced = [change for change in step.changes if _would_drop_a_file(core, change)]
        blocked += synced
        # A memory's history goes back with it or not at all.
        left = {(change.table, change.id) for change in blocked} | {
            ("histories", name) for name in (*skipped, *(change.id for change in synced))
        }
        taken = [change for change in step.changes if (change.table, change.id) not in left]
        for change in taken:
            steps.apply(store, change)
        store.steps.put(msgspec.structs.replace(step, changes=steps.reversal(store)))
        done = int(step.id) - (direction < 0)
        store.stacks.put(msgspec.structs.replace(steps.stack_of(store), done=done))
        operation.ids = [change.id for change in taken if change.table in _NAMED]
    message = f"{'Undid' if direction < 0 else 'Redid'}: {step.label}"
    if skipped:
        names = ", ".join(skipped[:5]) + (", …" if len(skipped) > 5 else "")
        message += f", but left {count(len(skipped), 'record')} that someone has changed since ({names})"
    if is_lost:
        message += "; `brain restore` brings back one that its file has lost"
    if synced:
        message += f", but kept {count(len(synced), 'memory')} that synced files hold"
    return Changed(changed=operation.ids, skipped=skipped + [change.id for change in synced], message=message)


def _would_drop_a_file(core: Core, change: Change) -> bool:
    """Whether undoing an import would take away a memory that has been synced with its file since."""
    memory = change.table == "memories" and change.restore is None and core.store.memories.get(change.id)
    return bool(memory and steps.is_untouched(core.store, change) and holding.is_from_a_file(core, memory))
