"""What a brain reports of itself and of a session's start. The field names are those of the JSON."""

from typing import Any, Literal, TypedDict

import msgspec

from brain_tui.model.advice import Advice
from brain_tui.model.memory import Memory
from brain_tui.model.records import Session
from brain_tui.model.results import BRIEF_FIELDS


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
