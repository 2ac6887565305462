"""What the rules about sessions are given, and what they give."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence, Set
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePath
from typing import NamedTuple

from brain_tui.markdown.blocks import fences_in
from brain_tui.model.lessons import Lesson, Occurrence, Spot
from brain_tui.model.memory import Memory
from brain_tui.text.shell import SimpleCommand, simple_commands
from brain_tui.transcripts.history import PastSession, Traced

FEWEST, _RECENT, _EXAMPLES, _BARS = 3, 30, 3, 12
"""The sessions that make a lesson, and those within which it must have come back to be a finding."""
_SPAN = re.compile(r"`([^`\n]+)`")


class Seen(NamedTuple):
    session: PastSession
    traced: Traced
    spot: Spot


class Named(NamedTuple):
    """A command that a memory names."""

    memory: Memory
    row: int
    command: SimpleCommand
    is_in_a_block: bool

    @property
    def line(self) -> str:
        return self.memory.content.split("\n")[self.row]


class Learned(NamedTuple):
    rule: str
    reason: str
    gist: str
    lesson: Lesson
    is_sure: bool
    memory: Memory | None = None
    """The passage that prescribes the command, or already says what was asked."""
    row: int = 0


class Candidate(NamedTuple):
    signs: tuple[int, ...]
    """The lesson's fingerprints. It is settled once any of them is."""
    sessions: int
    is_recent: bool
    worded: Callable[[], Learned | None]
    """Reads the transcripts. None if they no longer bear it out."""


@dataclass
class Project:
    top: Path
    sessions: Sequence[PastSession]
    """Oldest first."""
    memories: Sequence[Memory]
    """The memories that agents load in the checkout, with their present lines."""
    written: Callable[[Memory], datetime] = lambda memory: memory.created

    def __post_init__(self) -> None:
        clients = {one.parts[0].client for one in self.sessions}
        self.memories = [one for one in self.memories if is_loaded_by(one, clients)]

    def says(self, line: str) -> bool:
        return bool(line) and any(line in memory.content for memory in self.memories)

    def commands(self, program: str) -> list[Named]:
        """The commands of each memory that names a program."""
        return [
            one for memory in self.memories if program in memory.content for one in commands_named_by(memory)
        ]

    def is_recent(self, seen: Sequence[Seen]) -> bool:
        return seen[-1].session.began >= self.sessions[-_RECENT:][0].began


def is_loaded_by(memory: Memory, clients: Set[str]) -> bool:
    return bool(memory.audience and not clients.isdisjoint(memory.audience.readers))


def commands_named_by(memory: Memory) -> Iterator[Named]:
    if "`" not in memory.content:
        return
    code = (
        {row for fence in fences_in(memory.content) for row in fence.code} if "```" in memory.content else ()
    )
    for row, line in enumerate(memory.content.split("\n")):
        for text in [line] if row in code else _SPAN.findall(line):
            yield from (Named(memory, row, command, row in code) for command in simple_commands(text))


def place_of(memory: Memory, row: int) -> str:
    name = PurePath(memory.source).name if memory.audience and memory.source else f"The memory {memory.id}"
    return f"{name}:{memory.line + row}" if memory.line else name


def lesson_of(seen: Sequence[Seen], among: Sequence[PastSession], signs: Sequence[int]) -> Lesson:
    """The counts and places of something that was seen once in each of some sessions, oldest first."""
    ids, size = {one.session.id for one in seen}, -(-len(among) // _BARS)
    return Lesson(
        signs=tuple(signs),
        sessions=len(ids),
        among=len(among),
        trend=tuple(sum(one.id in ids for one in among[at : at + size]) for at in range(0, len(among), size)),
        first=seen[0].session.began,
        last=seen[-1].session.began,
        clients=tuple(sorted({one.traced.client for one in seen})),
        seen_in=tuple(one.session.id for one in seen),
        occurrences=tuple(Occurrence(one.traced.sign, one.spot) for one in seen[: -_EXAMPLES - 1 : -1]),
    )


def before_and_since(
    what: str, sessions: Sequence[PastSession], moment: datetime, ids: Collection[str]
) -> str:
    """A count such as "failed in 9 of 40 sessions before, 0 of 22 since", of the sessions in `ids`."""
    before, since = (
        [one.id in ids for one in sessions if (one.began >= moment) == side] for side in (False, True)
    )
    earlier = f"{what} in {sum(before):,} of {len(before):,} sessions before"
    return f"{earlier}, {sum(since):,} of {len(since):,} since"
