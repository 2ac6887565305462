"""What operations answer with. The field names are those of the JSON."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal, TypedDict

import msgspec

from brain_tui.model.advice import Advice
from brain_tui.model.errors import BrainError
from brain_tui.model.lessons import Example, Lesson
from brain_tui.model.memory import Memory, Version
from brain_tui.model.proofs import Proof
from brain_tui.model.records import Diagnostic, Place, Proposal, Relation, Session
from brain_tui.model.times import iso
from brain_tui.model.vocabulary import KindName, MemoryType, Outcome, Tier, Verdict

BRIEF_FIELDS = ("id", "title", "type", "tier", "status", "confidence", "importance", "tags")
"""What depth 0 shows."""
_INTERNAL = (
    "source_key",
    "source_digest",
    "reinforced_in",
    "recalled_in",
    "seen",
    "home",
    "is_step",
    "audience",
    "missing",
    "vanished",
    "listings",
    "variant",
    "is_nothing",
    "row",
    "is_sure",
    "whole_text",
    "touched",
    "claims",
    "loading",
    "edits",
    "is_type_guessed",
    "signs",
    "occurrences",
    "became",
    "is_in_other_words",
)


def plain(value: Any) -> Any:
    """Any result as JSON values, with every field present, defaults included."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Started):
        return plain(value.shape())
    if isinstance(value, Proof):
        return {
            name: plain(one)
            for name in value.__struct_fields__
            if (one := getattr(value, name)) not in (None, "")
        }
    if isinstance(value, msgspec.Struct):
        names = (name for name in value.__struct_fields__ if name not in _INTERNAL)
        shape = {name: plain(getattr(value, name)) for name in names}
        if isinstance(value, Memory):
            shape |= {
                name: plain(getattr(value, name))
                for name in ("expires", "tokens", "loads", "verified", "proofs")
            }
        return shape
    if isinstance(value, dict):
        return {key: plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [plain(inner) for inner in value]
    return iso(value) if isinstance(value, datetime) else str(value)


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


class Offer(msgspec.Struct, frozen=True):
    """One way to settle a review item."""

    action: str
    """The action of the UI that takes it, as config names it."""
    verdict: Verdict | None
    """None if the action does what it does to any memory."""
    label: str
    effect: str
    needs_text: bool = False


class ReviewItem(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    kind: KindName
    variant: str = ""
    """Its row in the table of kinds."""
    memory_ids: tuple[str, ...]
    reason: str
    created: datetime
    gist: str
    verdicts: tuple[Verdict, ...]
    offers: tuple[Offer, ...] = ()
    query: str | None = None
    """For a folded group, the filter that lists it."""
    focus: tuple[str, ...] = ()
    proposal: Proposal | None = None
    certain: bool = False
    seen: str | None = None
    """For an item about one memory, a digest of its text, so that no verdict lands on another."""

    hunch: bool = False
    """It may be right. It is not counted, and takes no bulk verdict but a dismissal."""
    project: str | None = None
    places: tuple[Place, ...] = ()
    evidence: tuple[Diagnostic, ...] = ()
    fixes: tuple[str, ...] = ()
    """What the verdict `fix` makes of each place."""
    rule: str = ""
    said_by: str | None = None
    """The program that found it, if no rule did."""
    lesson: Lesson | None = None
    sessions: int = 0
    examples: tuple[Example, ...] = ()
    """With `sessions`, of a lesson."""

    @property
    def disputes(self) -> bool:
        return self.kind == "conflict" and not (self.hunch or self.said_by or self.variant == "twins")

    @property
    def is_surely_fixed(self) -> bool:
        """Whether its fix may be made unseen. A model's rewrite is for a person to read first."""
        return bool(self.fixes and self.evidence) and not (self.hunch or self.said_by)

    @property
    def is_of_lines(self) -> bool:
        """Whether it is about the lines that it shows, and not about whole memories."""
        return self.variant in ("left behind", "residue", "repeat")

    def offer_for(self, action: str) -> Offer | None:
        return next((offer for offer in self.offers if offer.action == action), None)


def counted(items: Iterable[ReviewItem]) -> list[ReviewItem]:
    return [item for item in items if not item.hunch]


class Question(msgspec.Struct, frozen=True):
    """What a second opinion would send, and to which program."""

    program: str
    prompts: list[str]
    memories: dict[str, str]
    """The digest of each text, by id."""
    tokens: int

    @property
    def message(self) -> str:
        size = f"{count(len(self.prompts), 'prompt')}, about {count(self.tokens, 'token')}, secrets redacted"
        return f"Send {count(len(self.memories), 'memory')} ({size}) to `{self.program}`?"


class Opinion(msgspec.Struct, kw_only=True):
    program: str
    queued: int = 0
    dropped: int = 0
    """Findings that were malformed, or that quoted what is not in their memory."""

    @property
    def message(self) -> str:
        dropped = (
            f"; {self.dropped:,} more were dropped, as their quotes do not bear them out"
            if self.dropped
            else ""
        )
        return f"{self.program} adds {count(self.queued, 'item')} to review{dropped}"


class Task(msgspec.Struct, frozen=True):
    """The passages of one checkout that are to be verified."""

    checkout: str
    prompts: list[str]
    batches: list[dict[str, str]]
    """For each prompt, the fingerprint of each of its passages, by id."""
    tokens: int

    def question(self, program: str) -> str:
        passages, batches = sum(map(len, self.batches)), count(len(self.prompts), "batch", "batches")
        return (
            f"Let `{program}` read the code of {self.checkout}, in a copy of its tracked files, "
            f"to check {count(passages, 'passage')} ({batches}, about {self.tokens:,} tokens and the code)?"
        )


class Tally(msgspec.Struct, kw_only=True):
    """What verifying has made of the claims in a model's answers."""

    program: str
    holds: int = 0
    false: int = 0
    unsure: int = 0
    dropped: int = 0
    why_dropped: dict[str, int] = {}
    unanswered: int = 0
    """Passages that the answers did not mention. They stay due."""
    items: list[ReviewItem] = []

    @property
    def message(self) -> str:
        parts = {"false": self.false, "unsure": self.unsure, "dropped": self.dropped}
        held = f"{count(self.holds, 'claim')} {'holds' if self.holds == 1 else 'hold'}"
        return ", ".join([held, *(f"{number:,} {what}" for what, number in parts.items() if number)])

    @property
    def notes(self) -> list[str]:
        skipped = f"{self.program} left out {count(self.unanswered, 'passage')}, to be sent again next time."
        dropped = [
            f"Dropped {count(n, 'claim')}: {'each' if n > 1 else 'it'} {why}."
            for why, n in self.why_dropped.items()
        ]
        return dropped + [skipped] * bool(self.unanswered)


class AuditedFile(msgspec.Struct, frozen=True):
    path: str
    memories: int
    tokens: int


class Audit(msgspec.Struct, kw_only=True):
    path: str
    files: list[AuditedFile] = []
    tokens: int = 0
    checked: int = 0
    """How many claims were tested against the code."""
    is_narrowed: bool = False
    """Something was left out: by `--since`, `.brainignore` or a dismissal."""
    is_complete: bool = True
    """False if a file could not be read, or git could not answer. One of the warnings then says why."""
    items: list[ReviewItem] = []
    warnings: list[str] = []
    fixed: list["FileChange"] = []
    """What `--fix` has changed. The items are those that are left."""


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


class Briefing(msgspec.Struct, frozen=True):
    text: str
    memories: list[Memory]
    left_out: int
    size: int
    budget: int


class LoadedFile(msgspec.Struct, frozen=True):
    path: str
    when: Literal["start", "demand"]
    tokens: int
    """The tokens of the part that is loaded."""
    cut_from_line: int | None = None
    """The first line, from 1, that the client does not load whole."""
    whole_text: str = ""
    listed: int = 0
    """For a skill, command or subagent, the tokens of its description, which is loaded at the start."""
    sections: dict[str, int] = {}
    """The tokens under each of its main headings."""


class Context(msgspec.Struct):
    """What a session of one client starts with."""

    project: str | None
    client: str
    files: list[LoadedFile]
    briefing_tokens: int
    is_briefed: bool
    """The client has our hooks."""
    tokens: int
    """The tokens of the files and descriptions loaded at the start, and of the briefing if it is given."""
    advice: list[Advice] = []


class Stats(TypedDict):
    memories: int
    total: int
    sessions: int
    links: int
    relations: int
    runs: int
    review: int
    by_type: dict[str, int]
    by_tier: dict[str, int]


class Status(Stats):
    open_sessions: list[Session]
    identity: dict[str, str]
    path: str
    mode: Literal["lexical", "semantic"]
    mode_note: str | None


class StoreHealth(TypedDict):
    path: str
    bytes: int
    ok: bool
    problems: list[str]


class Health(TypedDict):
    memories: int
    total: int
    by_type: dict[str, int]
    by_tier: dict[str, int]
    by_status: dict[str, int]
    by_state: dict[str, int]
    by_age: dict[str, int]
    growth: list[int]
    findings: dict[str, int]
    empty: int
    unlinked: int
    unused: int
    folders: list[str]
    store: StoreHealth


class ProjectSummary(TypedDict):
    name: str
    memories: int
    sessions: int
    path: str | None


class Started(msgspec.Struct, kw_only=True):
    session: Session
    resumed: bool
    identity: dict[str, str]
    recent_sessions: list[Session]
    stats: Stats
    briefing: Briefing

    @property
    def memories(self) -> list[Memory]:
        return self.briefing.memories

    def shape(self) -> dict[str, Any]:
        names = ("session", "resumed", "identity", "recent_sessions", "stats")
        shown = (*BRIEF_FIELDS, "content", "context", "project")
        memories = [{name: getattr(memory, name) for name in shown} for memory in self.memories]
        return {name: getattr(self, name) for name in names} | {
            "memories": memories,
            "left_out": self.briefing.left_out,
        }


class Imported(msgspec.Struct, kw_only=True):
    format: str = ""
    imported: int = 0
    updated: int = 0
    unchanged: int = 0
    archived: int = 0
    """Passages that an earlier import brought in, and that their document no longer holds."""
    skipped: list[dict[str, str]] = []
    warnings: list[str] = []
    sessions: int = 0
    identities: int = 0
    relations: int = 0
    runs: int = 0
    review: int = 0
    """Open items in the queue afterwards."""
    sample: list[str] = []
    """The titles of the first few new memories."""
    dry_run: bool = False

    @property
    def message(self) -> str:
        others = {
            "session": self.sessions,
            "identity": self.identities,
            "relation": self.relations,
            "run": self.runs,
        }
        parts = [
            count(self.imported, "memory"),
            *(count(number, noun) for noun, number in others.items() if number),
        ]
        rest = {
            "updated": self.updated,
            "archived": self.archived,
            "unchanged": self.unchanged,
            "skipped": len(self.skipped),
        }
        opening = f"{'Would import' if self.dry_run else 'Imported'} {', '.join(parts)} ({self.format})"
        return "; ".join([opening, *(f"{number:,} {what}" for what, number in rest.items() if number)])


class Move(msgspec.Struct, frozen=True):
    """One line of a consolidation plan."""

    id: str
    title: str
    action: Literal["promote", "archive"]
    to: str
    reason: str


class Plan(msgspec.Struct):
    plan: list[Move]
    applied: bool = False


class StoreSize(msgspec.Struct, frozen=True):
    """What would arrive from a store."""

    memories: int = 0
    tokens: int = 0
    known: int = 0
    """How many of the memories are in this brain already."""


class FoundProject(msgspec.Struct, frozen=True):
    """A checkout that agents have worked in, or, with no name, the user's own files."""

    name: str | None
    path: str
    stores: list[str]
    memories: int
    followed: bool = False
    tokens: int = 0
    sizes: dict[str, StoreSize] = {}
    """The size of each store."""


class Exported(msgspec.Struct, kw_only=True):
    format: str
    memories: int
    sessions: int
    runs: int
    files: int
    path: str | None = None
    text: str | None = None
    """The export itself, when no path was given."""
