"""Undo and redo. Taking a step back stores its own reversal in its place."""

import msgspec

from brain_tui.curation import steps
from brain_tui.curation.core import Core
from brain_tui.model.bookkeeping import Step
from brain_tui.model.results import Changed, count

_NAMED = ("memories", "sessions", "identities")


def undo(core: Core) -> Changed:
    return _travel(core, "undo", -1)


def redo(core: Core) -> Changed:
    return _travel(core, "redo", 1)


def _next_step(core: Core, direction: int) -> Step | None:
    """A purge can leave a step with nothing in it, which is passed over."""
    stack = steps.stack_of(core.store)
    numbers = (
        range(stack.done, stack.oldest, -1) if direction < 0 else range(stack.done + 1, stack.newest + 1)
    )
    return next(
        (step for number in numbers if (step := core.store.steps.get(str(number))) and step.changes), None
    )


def _travel(core: Core, verb: str, direction: int) -> Changed:
    core.require_person(verb)
    nothing = Changed(message=f"Nothing to {verb}")
    with core.reading():
        if not core.store.exists:
            return nothing
    with core.operation(verb, undoable=False) as operation:
        store = core.store
        if not (step := _next_step(core, direction)):
            return nothing
        blocked = [change for change in step.changes if not steps.is_untouched(store, change)]
        skipped = [change.id for change in blocked if change.table in _NAMED]
        # A memory's history goes back with it or not at all.
        left = {(change.table, change.id) for change in blocked} | {("histories", name) for name in skipped}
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
    return Changed(changed=operation.ids, skipped=skipped, message=message)
