"""Records that the core keeps for itself: undo steps and the state of synced folders."""

from datetime import datetime
from typing import Any

import msgspec

from brain_tui.model.caching import cached_property
from brain_tui.model.memory import Audience
from brain_tui.model.vocabulary import Loads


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
    """The undo position. Steps after `oldest` up to `done` can be undone, the rest up to `newest` redone."""

    id: str = "undo"
    oldest: int = 0
    done: int = 0
    newest: int = 0


class Followed(msgspec.Struct, frozen=True):
    """A checkout whose stores are all synced, those that appear later too."""

    id: str
    """The checkout's absolute path, or `OWN_FILES`."""
    project: str | None = None
    cleared: datetime | None = None
    """When the sessions were last cleared. What transcripts say of the time before is left out."""
    since: datetime | None = None
    """When it was first followed. What was committed by then is its starting point."""


OWN_FILES = "~"
UNREAD = "unread"
"""A digest that nothing has, so that a file is read again."""
INDEX_FORMAT = "memory-index"
"""The format of what a MEMORY.md says besides listing its notes."""
INSTRUCTIONS = "claude-md"
PAGES = "agent-docs"
"""The folder that reference text is moved to. A page there counts while an instruction points at it.

It is not below `docs`, which is often published as a site.
"""
DOCUMENT_FORMATS = (INSTRUCTIONS, INDEX_FORMAT, "codex-memory", "hermes", "openclaw")
PROCEDURE_FORMATS = ("skills", "procedures")
"""The formats of skills, commands and subagents. Clients offer these to agents, so the brain does not."""
LOADED_FORMATS = (*DOCUMENT_FORMATS, "claude-memory", "notes", "indexed-notes", *PROCEDURE_FORMATS)
"""The formats of the files that agents load."""


class SyncedFolder(msgspec.Struct, frozen=True, omit_defaults=True, dict=True):
    """A container of memories on disk: a folder of notes, or a document."""

    id: str
    """Its absolute path."""
    format: str
    project: str | None = None
    memory_ids: tuple[str, ...] = ()
    """The memories that it holds; for a document, in the order of their passages."""
    is_document: bool = False
    lines: tuple[int, ...] = ()
    """Of a document: where each of those passages starts."""
    digest: str = ""
    """Of a document: its bytes when they were last read."""
    scope: str | None = None
    """Its folder, if that is below the top of its checkout."""
    paths: str | None = None
    """Of a document: the scope of its passages, which its frontmatter may narrow."""
    clients: tuple[str, ...] = ()
    """The agents that load it by themselves."""
    followed: str | None = None
    """The id of the `Followed` that it was found for. None if a person named it."""
    audience: Audience | None = None
    is_clean: bool = False
    """The document with that `digest` holds no secret."""
    is_stalled: bool = False
    """A write to it could not be made. Only a person's next change to it tries again."""
    loading: dict[str, Loads] = {}
    cuts: dict[str, int] = {}
    """By client: when it loads this, and the line from which it loads no more."""
    tokens: int = 0
    """A document's tokens, as its first client loads it."""
    is_uncommitted: bool = False

    def loading_at(self, line: int | None) -> dict[str, Loads] | None:
        cut: dict[str, Loads] = {client: "never" for client, at in self.cuts.items() if (line or 0) >= at}
        return self.loading | cut if cut else self.loading or None

    @cached_property
    def line_of(self) -> dict[str, int]:
        return dict(zip(self.memory_ids, self.lines, strict=False))

    @property
    def is_mirror(self) -> bool:
        """Whether it is a folder in our own layout, which no agent loads."""
        return self.format == "markdown"

    @property
    def is_index(self) -> bool:
        return self.format == INDEX_FORMAT


class Agreed(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A file and its memory when they were last in step, as checksums only."""

    digest: str = ""
    """The digest of the file's bytes; empty if there was no file."""
    version: str = ""
    """The digest of the memory; empty if the file has yet to catch up with it."""
    said: dict[str, int] = {}
    """The checksum of each field as the file gave it."""
    held: dict[str, int] = {}
    """The checksum of each field as the memory had it."""


class Dispute(msgspec.Struct, frozen=True):
    """A change to a file that a person must decide on. It outlives the verdict, which may be undone."""

    finding: str
    name: str = ""
    """With the fields below, only for a folder in our own layout."""
    digest: str = ""
    data: bytes | None = None
    """The file with its secrets redacted, or None if it was deleted."""
    version: str = ""
    before: Agreed = Agreed()
    settled: bool = False


class SyncedFile(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """One memory's entry in one container: its file, or its passage. It stays when that is removed."""

    folder: str
    memory_id: str
    name: str = ""
    """A file's relative name, or the digest of a passage's text."""
    agreed: Agreed = Agreed()
    kept: bytes | None = None
    """A copy to bring back, with its secrets redacted."""
    index_line: str | None = None
    """The line of MEMORY.md that a note gets when it returns, if that is not a new one; empty for none."""
    head: str = ""
    """The commit and branch that the checkout was on when the brain last wrote this entry."""
    written: datetime | None = None
    heir_of: str | None = None
    """The memory that it replaced, if that is the only reason for it to be here."""
    dispute: Dispute | None = None
    created: bool = False
    """The brain made the entry, so an undo may take it away again."""
    moved_in: bool = False
    """It is here only while this is its memory's `home`."""
    follows: str | None = None
    """The memory whose passage it is to come after."""
    replaced: tuple[str, ...] = ()
    """The last few states of the file that the brain wrote over, to know one that comes back."""
    listings: int = 0
    """The memory's `listings` when the index was last updated for it."""

    @property
    def id(self) -> str:
        return f"{self.memory_id} {self.folder}"

    @property
    def waiting(self) -> Dispute | None:
        """In our own layout, the dispute that keeps its file as it is."""
        return self.dispute if self.dispute and self.dispute.name and not self.dispute.settled else None

    @property
    def seen(self) -> str:
        """The digest of its file or passage when that was last looked at; empty if there was none."""
        return (self.waiting or self.agreed).digest

    def but(self, **changes: Any) -> "SyncedFile":
        return msgspec.structs.replace(self, **changes)
