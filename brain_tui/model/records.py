"""What a brain holds besides memories."""

from datetime import datetime
from typing import Any, Literal

import msgspec

from brain_tui.model.frozen import EMPTY, freeze
from brain_tui.model.ids import digest
from brain_tui.model.lessons import Lesson
from brain_tui.model.memory import Version
from brain_tui.model.proofs import Proof
from brain_tui.model.vocabulary import KindName

PURGED = "[purged]"


class Session(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    started: datetime
    project: str | None = None
    ended: datetime | None = None
    summary: str = ""
    summary_by: str | None = None
    agent: str | None = None
    """Who started it; None for a person."""
    created: int = 0
    recalled: int = 0
    active: datetime | None = None
    """When it was last resumed or recalled in."""
    title: str | None = None
    """From its transcript, as is `branch`."""
    branch: str | None = None
    wrote: tuple[str, ...] = ()
    read: tuple[str, ...] = ()
    """Memory ids. Only those from a transcript are stored; a reader is given those of our tools too."""


class Identity(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    versions: tuple[Version, ...] = ()
    """Oldest first; the last is the current text."""

    @property
    def text(self) -> str:
        return self.versions[-1].content if self.versions else ""


class Relation(msgspec.Struct, frozen=True, omit_defaults=True):
    """A named edge between two entities, and the memory that states it, if one does."""

    subject: str
    type: str
    object: str
    project: str | None = None
    memory_id: str | None = None

    @property
    def id(self) -> str:
        return digest("\n".join([self.subject, self.type, self.object, self.project or ""]))


class Repository(msgspec.Struct, frozen=True, omit_defaults=True):
    """What tells a repository from others. A folder without git has only its path."""

    path: str
    """Where its main checkout was when it was last seen."""
    remotes: tuple[str, ...] = ()
    first_commit: str | None = None


class Project(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    path: str
    repositories: tuple[Repository, ...] = ()
    """More than one only if a person has merged projects by renaming one."""


class Run(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    ts: datetime
    pipeline: str
    kind: str = "outcome"
    judge_score: float | None = None
    passed: bool | None = None
    skill: str | None = None
    reason: str | None = None
    key: str | None = None
    data: dict[str, Any] = EMPTY
    collided: bool = False
    """Its key was already in use when it was written."""

    def __post_init__(self) -> None:
        freeze(self, "data")


class Proposal(msgspec.Struct, frozen=True, omit_defaults=True):
    """What an agent asked to do to a memory that a person vouched for."""

    action: Literal["patch", "supersede", "forget"]
    author: str | None = None
    fields: dict[str, Any] = EMPTY
    folder: str | None = None
    """The synced folder in which the change has already been made."""

    def __post_init__(self) -> None:
        freeze(self, "fields")


class Place(msgspec.Struct, frozen=True, omit_defaults=True):
    """The part of a memory, or the line of a file, that a finding is about."""

    memory_id: str
    """Empty for a line that is in no memory."""
    path: str | None
    line: int | None
    """In the file, from 1, when it was found."""
    text: str
    row: int = 0
    """In the memory, from 0."""


class Diagnostic(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a rule says is wrong with one reference on one line."""

    reference: str
    problem: str
    rule: str = ""
    cause: str = ""
    """With the rule, its fingerprint. It names no line and no folder outside the checkout."""
    path: str | None = None
    line: int | None = None
    """In its file, from 1."""
    memory_id: str = ""
    """Empty for a line that is in no memory, such as a heading or a skill's."""
    row: int = 0
    """In its memory, from 0."""
    commit: str | None = None
    """The commit that made the reference wrong."""
    date: datetime | None = None
    subject: str | None = None
    """The subject line of that commit."""
    fix: str | None = None
    """What the reference should read."""
    is_sure: bool = True
    """Its level: a finding, or else a hunch."""
    has_held: bool = True
    """It was right when it was written."""
    said_by: str | None = None
    """For a claim that a model has checked, who says so. The reference is then the claim's words."""
    proofs: tuple[Proof, ...] = ()

    @property
    def rows(self) -> range:
        return range(self.row, self.row + self.reference.count("\n") + 1)

    @property
    def sentence(self) -> str:
        when = f" in {self.commit}, on {self.date:%Y-%m-%d}" if self.commit else ""
        quoted = f"“{' '.join(self.reference.split())}”" if self.said_by else f"`{self.reference}`"
        return f"{quoted} {self.problem}{when}"


class Finding(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A stored reason to look at some memories. It lapses when they change or leave."""

    id: str
    kind: KindName
    texts: dict[str, str]
    """Memory id to the digest of its text when this was found, oldest memory first."""
    reason: str
    created: datetime
    gist: str = ""
    focus: tuple[str, ...] = ()
    """For long notes, the sentence at issue on each side."""
    proposal: Proposal | None = None
    certain: bool = False
    """For duplicates: they surely say the same, and are not just alike."""
    dismissed: bool = False
    hunch: bool = False
    """It may be right. It is not counted, disputes nothing and reaches no agent."""
    places: tuple[Place, ...] = ()
    evidence: tuple[Diagnostic, ...] = ()
    rewrite: str | None = None
    """A text to put in the first place."""
    variant: str = ""
    """Its row in the table of kinds, if that is not its kind."""
    rule: str = ""
    edition: int = 0
    """The edition of the rules that found it."""
    said_by: str | None = None
    """The program that found it, if no rule did."""
    checkout: str | None = None
    """For a finding against the code, the checkout of that code. `project` is its project."""
    project: str | None = None
    is_mended: bool = False
    """Its fixes outside memories have been written to their files."""
    lesson: Lesson | None = None
    settled: tuple[str, ...] = ()
    """For twins, the digests of the differences that a person has settled one by one."""

    @property
    def is_by_line(self) -> bool:
        """Whether each diagnostic stays open while its own line has the reference, whatever else changes."""
        return bool(self.places and self.evidence and self.evidence[0].rule) and self.variant != "log"

    def evidence_at(self, place: Place) -> list[Diagnostic]:
        rows = range(place.row, place.row + place.text.count("\n") + 1)
        own = (one for one in self.evidence if one.memory_id == place.memory_id and one.row in rows)
        return [one for one in own if one.memory_id or (one.path, one.line) == (place.path, place.line)]


class Tombstone(msgspec.Struct, frozen=True):
    """All that is left of a purged memory: its id, and salted hashes of its texts."""

    id: str
    salt: str
    hashes: tuple[str, ...] = ()
