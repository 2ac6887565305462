"""What has happened in a brain: what others did to it, and a person's own steps."""

from datetime import datetime
from typing import Literal

import msgspec

from brain_tui.model.memory import Memory


class Event(msgspec.Struct, frozen=True):
    what: Literal["new", "changed", "gone"]
    memory: Memory
    at: datetime
    earlier: str | None = None
    """The text that it had, if that was another."""
    session: str | None = None
    """The session in which it happened, as far as that can be told."""


class News(msgspec.Struct, frozen=True):
    events: list[Event] = []
    """Newest first."""
    projects: list[str] = []
    """The projects that the brain knew nothing of. Their memories are no events."""
    since: datetime | None = None


class OwnStep(msgspec.Struct, frozen=True):
    """A step that can be undone."""

    number: int
    label: str
    at: datetime
    events: list[Event]
    """The events of the step's first few memories."""
    rewrite: str | None = None
    """The id of its rewrite of whole files, which can be taken back without the later steps."""


class Work(msgspec.Struct, frozen=True):
    """The memories of a session."""

    saved: list[Memory]
    read: list[Memory]
    rejected: list[Memory]
    """The memories that the session saved, and that a person has rejected or trashed."""
    gone: list[Memory] = []
    """The memories that the session wrote or took out, and that their files no longer hold."""
