"""A memory, its links and its earlier versions."""

import re
from datetime import datetime, timedelta
from typing import Any

import msgspec

from brain_tui.model.frozen import EMPTY, freeze
from brain_tui.model.ids import digest
from brain_tui.model.proofs import Claim, Proof, Verified, worst
from brain_tui.model.vocabulary import LOADS, REDACTED, TITLE_LENGTH, Loads, MemoryType, State, Status, Tier

BYTES_PER_TOKEN = 4
"""The estimated size of a token."""
_SESSIONS_KEPT = 8
_MARKS = re.compile(r"\A(?:```|~~~).*|\A\[[xX]\]|\]\([^)]*\)|[\W_]")


class Link(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """An edge from the memory that holds it. `auto` links come from similarity, the rest were meant."""

    type: str
    target: str
    auto: bool = False


class Audience(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """Who loads a file."""

    readers: tuple[str, ...] = ()
    """Clients; or the store's own path, if only its own tool reads it."""
    checkout: str | None = None
    is_shared: bool = False
    """It is committed, so teammates' agents load it too."""
    is_at_start: bool = False


class Memory(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    id: str
    content: str
    title: str
    created: datetime
    updated: datetime
    type: MemoryType = "fact"
    tier: Tier = "episodic"
    status: Status = "candidate"
    state: State = "active"
    importance: int = 5
    confidence: float = 0.6
    ttl_days: int | None = None
    tags: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    """The `entities` that are known to be people."""
    method: str = "unknown"
    project: str | None = None
    scope: str | None = None
    session: str | None = None
    author: str | None = None
    source: str | None = None
    source_format: str | None = None
    source_key: str | None = None
    """With `source_digest`, how a second import recognises the record that this came from."""
    source_digest: str | None = None
    context: str | None = None
    """The headings and lead-in that a passage stands under."""
    line: int | None = None
    """Where a passage starts in its file. For a synced one, a reader is given the present line."""
    is_step: bool = False
    """It is an item of a numbered list."""
    audience: Audience | None = None
    """Who loads its file."""
    synced: bool = False
    """Whether agents load it from a synced file. Worked out for a reader, and never stored."""
    claims: tuple[Claim, ...] | None = None
    """What a model has checked of this text; None if none has. Like `synced`, it is only for a reader."""
    loading: dict[str, Loads] | None = None
    """How each client loads it from its synced file. Like `synced`, it is only for a reader."""
    is_type_guessed: bool = False
    """Its type is neither a person's nor its file's, so it is never written there."""
    home: str | None = None
    """The synced folder or document that a person moved it to."""
    missing: bool = False
    """It was archived because its file no longer holds it, and returns when the file does."""
    vanished: datetime | None = None
    """When it went missing."""
    listings: int = 0
    """How often a person has asked for its line in its folder's MEMORY.md."""
    kind: str = "fact"
    category: str = "engineering"
    domain: str = "software_engineering"
    subtype: str | None = None
    repo: str | None = None
    branch: str | None = None
    task_key: str | None = None
    episode_id: str | None = None
    workstream_key: str | None = None
    metadata: dict[str, Any] = EMPTY
    links: tuple[Link, ...] = ()
    superseded_by: str | None = None
    trashed_by: str | None = None
    """The agent that trashed it; None if a person did."""
    held: str | None = None
    """Why it looks like junk. A held memory reaches no agent until a person approves it."""
    confirmed: datetime | None = None
    imported: datetime | None = None
    frequency: int = 1
    reinforced: datetime | None = None
    reinforced_in: tuple[str, ...] = ()
    """The last few sessions in which an agent stated it, so that an echo adds nothing."""
    recalls: int = 0
    recall_sessions: int = 0
    recalled: datetime | None = None
    recalled_in: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.metadata is not EMPTY:
            freeze(self, "metadata")

    @property
    def expires(self) -> datetime | None:
        if self.ttl_days is None:
            return None
        start = max(self.created, self.reinforced or self.created, self.confirmed or self.created)
        return start + timedelta(days=self.ttl_days)

    @property
    def protected(self) -> bool:
        """Whether a person has vouched for the memory, so that an agent may only propose a change."""
        return self.status in ("approved", "reviewed")

    @property
    def in_use(self) -> bool:
        """Whether the memory is neither retired nor rejected. An expired one counts: expiry only queues."""
        return self.state == "active" and self.status != "rejected"

    @property
    def is_missing(self) -> bool:
        return self.missing and self.state == "archived"

    @property
    def tokens(self) -> int:
        return tokens_in(self.content)

    @property
    def loads(self) -> Loads | None:
        """When the client that loads it soonest does so. None if it is from no file that agents load."""
        if self.loading is not None:
            return next((when for when in LOADS if when in self.loading.values()), "never")
        if not self.audience:
            return None
        return "paths" if self.scope and self.line else "always" if self.audience.is_at_start else "demand"

    @property
    def fingerprint(self) -> str:
        """The digest of what it says: its text, and the nearest heading or lead-in."""
        return digest(f"{(self.context or '').rpartition(' › ')[2]}\n{self.content}")

    @property
    def verified(self) -> Verified | None:
        return worst(self.claims or ())

    @property
    def proofs(self) -> list[Proof]:
        """The memory's proofs that still hold."""
        own = (one for claim in self.claims or () for one in claim.proof if not one.loss)
        return list(dict.fromkeys(own))

    @property
    def refusal(self) -> str | None:
        """`rejected` or `trashed` if a person did so, after which no agent may bring the text back."""
        if self.status == "rejected":
            return "rejected"
        return "trashed" if self.state == "trashed" and not self.trashed_by else None

    @property
    def is_empty(self) -> bool:
        """Whether the text has nothing but signs and redactions."""
        return not any(map(str.isalnum, self.content.replace(REDACTED, "")))

    @property
    def has_own_title(self) -> bool:
        """Whether the title is more than the start of the text, with or without its Markdown marks."""
        if self.content.lstrip().startswith(self.title.removesuffix("…")):
            return False
        return not _MARKS.sub("", self.content[:1_000]).startswith(_MARKS.sub("", self.title) or "…")

    @property
    def summary(self) -> str:
        """The first three lines that hold text."""
        return "\n".join([line for line in self.content.split("\n") if line.strip()][:3])

    @property
    def last_sign_of_life(self) -> datetime:
        """When the memory was last added, vouched for or used. The stale and archive clocks start then."""
        moments = (self.created, self.imported, self.confirmed, self.reinforced, self.recalled)
        return max(moment for moment in moments if moment)

    def is_unused_since(self, moment: datetime) -> bool:
        return self.created <= moment and self.last_sign_of_life <= moment

    def state_at(self, now: datetime) -> State:
        if self.ttl_days is not None and self.state == "active" and now >= (self.expires or now):
            return "expired"
        return self.state

    def is_live(self, now: datetime) -> bool:
        return (
            self.state == "active"
            and self.status != "rejected"
            and (self.ttl_days is None or self.state_at(now) == "active")
        )

    def seen_at(self, now: datetime) -> "Memory":
        """This memory as a reader sees it, with `expired` worked out from the clock."""
        state = self.state_at(now)
        return self if state == self.state else self.but(state=state)

    def recalled_at(self, moment: datetime, session: str | None) -> "Memory":
        used = self.but(recalls=self.recalls + 1, recalled=max(moment, self.recalled or moment))
        if not session or session in self.recalled_in:
            return used
        recent = (*self.recalled_in, session)[-_SESSIONS_KEPT:]
        return used.but(recall_sessions=self.recall_sessions + 1, recalled_in=recent)

    def but(self, **changes: Any) -> "Memory":
        return msgspec.structs.replace(self, **changes)


USE_FIELDS = frozenset(
    {"frequency", "reinforced", "reinforced_in", "recalls", "recall_sessions", "recalled", "recalled_in"}
)
"""What changes through use alone. It never blocks an undo, and is not shared between machines."""


class Version(msgspec.Struct, frozen=True, omit_defaults=True):
    """A text that a memory or an identity had. `reason` is `restated` for another wording of it."""

    content: str
    at: datetime
    author: str | None = None
    reason: str | None = None
    status: Status | None = None
    """For a person's text that its file replaced, the status that it gets back if it returns."""


class History(msgspec.Struct, frozen=True):
    id: str
    versions: tuple[Version, ...] = ()


def title_of(content: str) -> str:
    line = content.strip().split("\n", 1)[0].strip()
    return line if len(line) <= TITLE_LENGTH else line[: TITLE_LENGTH - 1].rstrip() + "…"


def tokens_in(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN)
