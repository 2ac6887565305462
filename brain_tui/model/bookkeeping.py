"""Records that the core keeps for itself: undo steps and the state of synced folders."""

from datetime import datetime
from typing import Any

import msgspec


class Change(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """How to take one record back to what it was."""

    table: str
    id: str
    expect: str | None
    """The digest that the record must still have; None if it must be absent."""
    restore: dict[str, Any] | None
    """The fields to set, None meaning the default; or None to remove the record."""


class Step(msgspec.Struct, frozen=True):
    id: str
    label: str
    at: datetime
    changes: tuple[Change, ...]


class UndoStack(msgspec.Struct, frozen=True):
    """Steps are numbered. Those after `oldest` up to `done` can be undone, the rest up to `newest` redone."""

    id: str = "undo"
    oldest: int = 0
    done: int = 0
    newest: int = 0


class SyncedFolder(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    """The folder's absolute path."""
    format: str
    project: str | None = None
    memory_ids: tuple[str, ...] = ()
    """The memories that have a file there."""
