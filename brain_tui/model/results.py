"""What operations on memories answer. The field names are those of the JSON."""

from datetime import datetime

import msgspec

from brain_tui.model.errors import BrainError
from brain_tui.model.memory import Memory, Version
from brain_tui.model.records import Relation
from brain_tui.model.vocabulary import MemoryType, Outcome, Tier

BRIEF_FIELDS = ("id", "title", "type", "tier", "status", "confidence", "importance", "tags")
"""What depth 0 shows."""


def count(number: int, noun: str, plural: str | None = None) -> str:
    plural = plural or (noun[:-1] + "ies" if noun.endswith(("ry", "ty")) else noun + "s")
    return f"{number:,} {noun if number == 1 else plural}"


class Remembered(msgspec.Struct, kw_only=True):
    action: Outcome
    memory_id: str | None
    type: MemoryType
    tier: Tier
    confidence: float
    linked_count: int = 0
    linked_topics: list[str] = []
    conflict_with: str | None = None
    conflicts: list[str] = []
    patched_from: str | None = None
    """The text that a patch replaced."""
    reason: str = ""
    expires: datetime | None = None
    redacted: list[str] = []
    held: str | None = None
    destination: str | None = None
    message: str = ""


class Preview(msgspec.Struct):
    """What remembering a text would start from. Nothing is stored."""

    memory: Memory
    nearest: Memory | None = None
    verdict: str = "distinct"
    reason: str = ""


class Hit(msgspec.Struct, frozen=True):
    memory: Memory
    score: float
    disputed: bool = False


class FileChange(msgspec.Struct, frozen=True):
    """The lines that a file loses and gains, with their secrets redacted."""

    path: str
    name: str
    """As much of the path as tells it from the other synced files."""
    lost: list[str]
    gained: list[str]

    @property
    def summary(self) -> str:
        changes = (("loses", self.lost), ("gains", self.gained))
        said = " and ".join(f"{verb} {count(len(lines), 'line')}" for verb, lines in changes if lines)
        return f"{self.name} {said or 'changes'}"

    @property
    def marked_lines(self) -> list[str]:
        return [*(f"- {line}" for line in self.lost), *(f"+ {line}" for line in self.gained)]


class Unconfirmed(BrainError):
    """A step that would change much of the synced files, and that a person has yet to agree to."""

    def __init__(self, changes: list[FileChange]) -> None:
        super().__init__(f"That would change {count(len(changes), 'file')}.")
        self.changes = changes


class Changed(msgspec.Struct, kw_only=True):
    changed: list[str] = []
    message: str = ""
    proposed: list[str] = []
    """Memories that an agent aimed at and a person must decide on."""
    skipped: list[str] = []
    """What an undo left alone because someone else has changed it since."""
    notes: list[str] = []
    files: list[str] = []
    """The synced files that were changed with the memories."""
    spared: int = 0
    """The tokens by which those have shortened what a session starts with; below 0 if it has grown."""
    diffs: list[FileChange] = []
    """For a dry run, what it would do to the synced files."""
    dry_run: bool = False
    is_nothing: bool = False
    """There was nothing to do, so there is nothing to undo."""


class LinkedMemory(msgspec.Struct, frozen=True):
    type: str
    memory: Memory
    incoming: bool


class Detail(msgspec.Struct, frozen=True):
    """A memory with all that surrounds it."""

    memory: Memory
    disputed: bool
    links: list[LinkedMemory]
    versions: list[Version]
    relations: list[Relation]


class Reason(msgspec.Struct, frozen=True):
    """What the person said just before an agent wrote a memory."""

    words: str
    at: datetime
    session: str
    client: str
    change: "Reason | None" = None
    """What they said before it was last changed, if that was something else."""


class Entity(msgspec.Struct, frozen=True):
    name: str
    memories: list[Memory]
    relations: list[Relation]
