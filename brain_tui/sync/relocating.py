"""A followed checkout that has moved: everything that names its old path gets the new one."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from brain_tui.curation.core import Core, projects, steps
from brain_tui.model.bookkeeping import Followed
from brain_tui.store.expecting import digest_of
from brain_tui.sync import ledger, watching

_PATHS = {"id", "followed", "folder", "home", "source", "source_key", "checkout", "readers", "path"}
"""The fields that may hold a path."""


def relocate(core: Core, old: Followed, top: Path) -> None:
    def moved(value: Any, field: str = "") -> Any:
        if isinstance(value, dict):
            return {
                name: inner if name == "metadata" else moved(inner, name) for name, inner in value.items()
            }
        if isinstance(value, list | tuple):
            return [moved(inner, field) for inner in value]
        is_inside = (
            field in _PATHS and isinstance(value, str) and f"{value}{os.sep}".startswith(old.id + os.sep)
        )
        return str(top) + value.removeprefix(old.id) if is_inside else value

    store = core.store
    with watching.lock(core), core.operation("relocate", undoable=False):
        for container in store.folders.where(followed=old.id):
            for file in {Path(container.id), Path(container.id, "MEMORY.md")}:
                if (kept := ledger.path_of(core, file)).exists():
                    kept.replace(ledger.path_of(core, Path(moved(str(file), "id"))))
        _keep_undoable(core, moved)
        for name in ("followed", "folders", "files", "memories", "findings"):
            for record in (table := store.tables[name]).containing(old.id):
                if (new := msgspec.convert(moved(msgspec.to_builtins(record)), table.kind)) != record:
                    table.remove(*{record.id} - {new.id})
                    table.put(new)
        projects.claim(core, top)


def _keep_undoable(core: Core, moved: Callable[[Any], Any]) -> None:
    """Put the new path into the undo steps, since undo needs memories as a step left them, paths included."""
    store, states = core.store, dict[str, dict[str, Any]]()
    steps.forget_redo(store)
    for step in list(steps.to_undo(store)):
        changes = list(step.changes)
        for at, change in enumerate(changes):
            if change.table == "memories":
                state = states.get(change.id) or msgspec.to_builtins(store.memories.get(change.id)) or {}
                is_untouched = change.expect == digest_of("memories", state)
                expect = digest_of("memories", moved(state)) if is_untouched else change.expect
                changes[at] = replace(change, expect=expect, restore=moved(change.restore))
                states[change.id] = {
                    name: value
                    for name, value in (state | (change.restore or {})).items()
                    if value is not None
                }
        store.steps.put(replace(step, changes=tuple(changes)))
