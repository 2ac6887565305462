"""The review queue, and what an audit or a model answers. The field names are those of the JSON."""

from collections.abc import Iterable
from datetime import datetime

import msgspec

from brain_tui.model.lessons import Example, Lesson
from brain_tui.model.records import Diagnostic, Place, Proposal
from brain_tui.model.results import FileChange, count
from brain_tui.model.vocabulary import KindName, Verdict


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
        return [*dropped, skipped] if self.unanswered else dropped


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
    fixed: list[FileChange] = []
    """What `--fix` has changed. The items are those that are left."""
