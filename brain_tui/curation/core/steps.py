"""Undo steps: worked out from what a transaction changed, so no job has to describe its own."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

import msgspec

from brain_tui.model.bookkeeping import Change, Step, UndoStack
from brain_tui.store.expecting import digest_of
from brain_tui.store.store import Store

KEPT_STEPS = 1_000
_UNDOABLE = (
    "memories",
    "histories",
    "sessions",
    "identities",
    "relations",
    "projects",
    "findings",
    "runs",
    "folders",
    "followed",
    "rewrites",
)


def stack_of(store: Store) -> UndoStack:
    return store.stacks.get("undo") or UndoStack()


def to_undo(store: Store) -> Iterator[Step]:
    """The steps that can be undone, newest first."""
    stack = stack_of(store)
    return _numbered(store, range(stack.done, stack.oldest, -1))


def to_redo(store: Store) -> Iterator[Step]:
    stack = stack_of(store)
    return _numbered(store, range(stack.done + 1, stack.newest + 1))


def _numbered(store: Store, numbers: range) -> Iterator[Step]:
    """The steps with these numbers, except any that a purge has left empty."""
    return (step for number in numbers if (step := store.steps.get(str(number))) and step.changes)


def _fields(record: object) -> dict[str, Any]:
    return dict(msgspec.to_builtins(record))


def reversal(store: Store) -> tuple[Change, ...]:
    """The changes that would take back the open transaction."""
    changes = []
    for table in _UNDOABLE:
        for before, after in store.tables[table].pending():
            old, new = _fields(before) if before else None, _fields(after) if after else None
            if old and new:
                old = {name: old.get(name) for name in old | new if old.get(name) != new.get(name)}
            changed = after or before
            assert changed is not None
            changes.append(Change(table, changed.id, digest_of(table, new) if new else None, old))
    return tuple(changes)


def record(store: Store, label: str, now: datetime) -> None:
    if not (changes := reversal(store)):
        return
    stack = forget_redo(store)
    number = stack.done + 1
    oldest = max(stack.oldest, number - KEPT_STEPS)
    store.steps.remove(*map(str, range(stack.oldest + 1, oldest + 1)))
    store.steps.put(Step(str(number), label, now, changes))
    store.stacks.put(UndoStack(oldest=oldest, done=number, newest=number))


def forget_redo(store: Store) -> UndoStack:
    stack = stack_of(store)
    store.steps.remove(*map(str, range(stack.done + 1, stack.newest + 1)))
    return store.stacks.put(msgspec.structs.replace(stack, newest=stack.done))


def is_untouched(store: Store, change: Change) -> bool:
    current = store.tables[change.table].get(change.id)
    return (digest_of(change.table, _fields(current)) if current else None) == change.expect


def apply(store: Store, change: Change) -> None:
    table = store.tables[change.table]
    if change.restore is None:
        table.remove(change.id)
        return
    current = table.get(change.id)
    fields = (_fields(current) if current else {}) | change.restore
    table.put(
        msgspec.convert({name: value for name, value in fields.items() if value is not None}, table.kind)
    )
