"""What a project's sessions show that its memories lack."""

from datetime import datetime

import msgspec

from brain_tui.model.memory import tokens_in

REPEATED_FAILURE, REPEATED_REQUEST, SKIPPED_STEP = "repeated-failure", "repeated-request", "skipped-step"


class Spot(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A turn of a transcript, or a command with its result, by the offsets of their lines."""

    start: int
    result: int = 0
    call: str = ""


class Occurrence(msgspec.Struct, frozen=True, array_like=True):
    transcript: int
    """The sign of its file's name."""
    spot: Spot


class Example(msgspec.Struct, frozen=True, omit_defaults=True):
    """One time that it happened, read from the transcript and redacted."""

    session: str
    at: datetime
    command: str = ""
    error: str = ""
    words: str = ""


class Lesson(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    signs: tuple[int, ...] = ()
    """The fingerprints of the failure, or of each wording of the request, or of the steps."""
    sessions: int
    among: int
    """The sessions that it could have happened in."""
    trend: tuple[int, ...] = ()
    """How many had it, in equal runs of those sessions, oldest first."""
    first: datetime
    last: datetime
    draft: str = ""
    """The line that approving it writes."""
    is_personal: bool = False
    """It is about this machine, and so belongs in no committed file."""
    is_in_other_words: bool = False
    """A model found it, so its return cannot be counted offline."""
    clients: tuple[str, ...] = ()
    hook: str = ""
    """For a skipped step, a git hook that would run it."""
    effect: str = ""
    """The counts before and since the passage that it points at."""
    occurrences: tuple[Occurrence, ...] = ()
    seen_in: tuple[str, ...] = ()
    """The ids of the sessions."""
    became: tuple[str, ...] = ()
    """The memories that approving it made."""


class Doings(msgspec.Struct, frozen=True):
    """What a session's transcripts show it to have done."""

    edited: list[str] = []
    commits: list[str] = []
    failed: list[Example] = []
    counts: tuple[int, int, int] = (0, 0, 0)
    """The full length of each list, since the lists hold only the first few."""


class SessionsQuestion(msgspec.Struct, frozen=True):
    """What asking for corrections would send, and to which program."""

    program: str
    prompts: list[str]
    checkouts: list[str]
    """The checkout that each prompt is about."""
    turns: int

    @property
    def message(self) -> str:
        size = f"about {sum(map(tokens_in, self.prompts)):,} tokens, secrets redacted"
        return f"Send {self.turns:,} short messages that you typed to agents ({size}) to `{self.program}`?"
