"""What every format reads into, and what a writer is given."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import msgspec

from brain_tui.model.memory import Audience, History, Memory, Version
from brain_tui.model.proofs import Verification
from brain_tui.model.records import Finding, Identity, Project, Relation, Run, Session, Tombstone
from brain_tui.model.transfers import StoreSize
from brain_tui.sources.known_places import UNREAD_NOTES, When

STREAM = "standard input"
"""The source of what was not read from a file."""


class Skipped(NamedTuple):
    where: str
    reason: str


class Unit(msgspec.Struct, kw_only=True):
    """One memory as its source describes it. The core validates, redacts and fills in the rest."""

    key: str
    """The same on every reading, and unique among all sources of this format."""
    where: str
    """The file, with the line or item if it holds several."""
    fields: dict[str, Any]
    """Names from `model.fields.IMPORTABLE`. What the source does not say is left out."""
    id: str | None = None
    """Our own id, when the source is one of our exports."""
    versions: list[Version] = []
    """Earlier texts, oldest first."""
    links: list[tuple[str, str]] = []
    """Type, and the `key` of the target."""
    superseded_by: str | None = None
    """The `key` of its replacement."""
    auto_links: list[tuple[str, str]] = []
    """Like `links`, but made from similarity."""
    document: str | None = None
    """For a passage, its file."""
    lines: range = range(0)
    """The lines of a passage, from 0."""
    is_step: bool = False
    is_committed: bool = False
    name: str = ""
    """For a note, its path in its folder."""
    digest: str = ""
    """The digest of a passage's text or a note's bytes."""
    secrets: list[str] = []
    """The kinds of secret that were taken out of its file before that was parsed."""
    audience: Audience | None = None
    checkout: Path | None = None
    """The checkout that it is about. Its project is then whatever a brain calls that repository."""
    warnings: list[str] = []
    """What had to be mended to read it. `read` repeats these in `Bundle.warnings`."""


class Contents(msgspec.Struct, kw_only=True):
    """A brain, or part of one, exactly as stored."""

    memories: list[Memory] = []
    histories: list[History] = []
    sessions: list[Session] = []
    identities: list[Identity] = []
    relations: list[Relation] = []
    runs: list[Run] = []
    findings: list[Finding] = []
    projects: list[Project] = []
    tombstones: list[Tombstone] = []
    verifications: list[Verification] = []


class Bundle(msgspec.Struct, kw_only=True):
    """Everything read from one store."""

    format: str
    path: str
    units: list[Unit] = []
    contents: Contents = msgspec.field(default_factory=Contents)
    """What needs no interpretation: sessions, identities, relations, runs, and all of our own backup."""
    documents: list[str] = []
    """The files that were read passage by passage, those with none included."""
    skipped: list[Skipped] = []
    warnings: list[str] = []
    project_warnings: list[str] = []
    """The warnings that do not apply if the caller names the project."""


Measure = Callable[[Sequence[Unit]], StoreSize]
"""What a brain would make of a store's records."""


class FoundStore(msgspec.Struct, frozen=True):
    """A store in its usual place on this computer."""

    format: str
    path: Path
    count: int
    syncable: bool
    tokens: int = 0
    known: int = 0
    """How many of its memories are in this brain already."""
    runs: int = 0
    """Counted for a store that holds no memories."""


class Location(NamedTuple):
    """The place of a store, such as a document or a folder of notes, and whose it is."""

    path: Path
    format: str
    project: str | None = None
    checkout: Path | None = None
    scope: str | None = None
    clients: tuple[str, ...] = ()
    when: When | None = None
    """When they load it. None for a file that the table of places does not know."""
    is_users_own: bool = False
    """It lies in a tool's folder, and is meant for every project."""
    is_shared: bool = False
    """It is committed with its checkout."""

    @property
    def audience(self) -> Audience | None:
        """Who loads the store. None for a file that the table of places does not know."""
        if not self.when:
            return None
        # Codex reads an override in place of AGENTS.md, so no other file can stand in for it.
        is_apart = ".override." in self.path.name or not (self.clients or self.path.match(UNREAD_NOTES))
        readers = (*self.clients, str(self.path)) if is_apart else self.clients
        checkout = str(self.checkout) if self.checkout else None
        return Audience(readers, checkout, self.is_shared, self.when == "start")


class FolderFormat(Protocol):
    """A folder of one file per memory, as two-way sync needs it."""

    name: str

    @property
    def index_name(self) -> str | None: ...

    def project_of(self, folder: Path) -> str | None: ...

    def list_files(self, folder: Path) -> dict[str, os.stat_result]:
        """Memory files by relative name. A folder that cannot be listed raises, and never looks empty."""

    def parse(self, folder: Path, name: str, data: bytes) -> Unit: ...

    def file_name(self, memory: Memory) -> str: ...

    def render(self, memory: Memory, previous: bytes | None) -> bytes:
        """A new file, or `previous` with only what differs changed."""
