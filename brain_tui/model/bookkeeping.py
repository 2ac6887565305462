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


class Agreed(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A file and its memory when they were last in step, as checksums only."""

    digest: str = ""
    """Of the file's bytes; empty if there was no file."""
    version: str = ""
    """Of the memory; empty if the file has yet to catch up with it."""
    said: dict[str, int] = {}
    """Of each field as the file gave it."""
    held: dict[str, int] = {}
    """Of each field as the memory had it."""


class Dispute(msgspec.Struct, frozen=True):
    """A change to a file that a person must decide on. It outlives the verdict, which may be undone."""

    finding: str
    name: str
    digest: str
    data: bytes | None
    """The file with its secrets redacted, or None if it was deleted."""
    version: str
    before: Agreed
    settled: bool = False


class SyncedFile(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """The tie between one memory and its file in one folder. It stays when the file is removed."""

    folder: str
    memory_id: str
    name: str = ""
    agreed: Agreed = Agreed()
    kept: bytes | None = None
    """A copy to bring back, with its secrets redacted."""
    lines: tuple[tuple[int, str], ...] | None = None
    """What was taken out of the index with it."""
    order: tuple[int, int] = (0, 0)
    """When the lines were taken out. Putting them back in reverse gives the same index."""
    heir_of: str | None = None
    """The memory that it replaced, if that is the only reason for it to be here."""
    dispute: Dispute | None = None

    @property
    def id(self) -> str:
        return f"{self.memory_id} {self.folder}"

    @property
    def waiting(self) -> Dispute | None:
        return self.dispute if self.dispute and not self.dispute.settled else None

    @property
    def seen(self) -> str:
        """The digest of the file when it was last looked at; empty if there was none."""
        return (self.waiting or self.agreed).digest

    def but(self, **changes: Any) -> "SyncedFile":
        return msgspec.structs.replace(self, **changes)
