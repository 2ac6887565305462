"""What every format reads into, and what a writer is given."""

from typing import Any, NamedTuple

import msgspec

from brain_tui.model.memory import History, Memory, Version
from brain_tui.model.records import Finding, Identity, Project, Relation, Run, Session, Tombstone


class Skipped(NamedTuple):
    where: str
    reason: str


class Record(msgspec.Struct, kw_only=True):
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


class Bundle(msgspec.Struct, kw_only=True):
    """Everything read from one store."""

    format: str
    path: str
    records: list[Record] = []
    contents: Contents = msgspec.field(default_factory=Contents)
    """What needs no interpretation: sessions, identities, relations, runs, and all of our own backup."""
    skipped: list[Skipped] = []
    warnings: list[str] = []
