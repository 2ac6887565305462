"""Reading on in one transcript."""

from datetime import UTC, datetime
from typing import NamedTuple

import msgspec

from brain_tui import transcripts
from brain_tui.curation.sessions.recording import Stretch
from brain_tui.model.bookkeeping import Followed
from brain_tui.sync.transcripts.linking import Links
from brain_tui.transcripts import Transcript
from brain_tui.transcripts.traces import Tracer
from brain_tui.transcripts.turns import Access, Turn


class Bookmark(msgspec.Struct, omit_defaults=True, gc=False):
    """How far a transcript has been read. It holds places in the file, and none of its text."""

    client: str
    folder: str
    size: int = 0
    modified: int = 0
    start: int = 0
    """The offset of what has yet to be read."""
    owner: str = ""
    """The id of the followed checkout that it belongs to."""
    session: str = ""
    is_of_subagent: bool = False
    is_named: bool = False
    """The person has chosen a title, which a generated one does not replace."""
    last_prompt: int | None = None
    reasons: dict[str, tuple[int, int]] = {}
    """By memory id, the prompts before it was first and last written."""


class _Call(NamedTuple):
    access: Access
    start: int
    at: datetime
    folder: str
    prompt: int | None


def read_on(
    transcript: Transcript, before: Bookmark, owner: Followed, links: Links, tracer: Tracer
) -> tuple[Bookmark, Stretch]:
    """Read a transcript from its bookmark on, and give the tracer the turns it lacks in the same pass."""
    mark = msgspec.structs.replace(before, owner=owner.id, reasons=dict(before.reasons))
    reader, first = _Reader(mark, owner, links), min(before.start, traced_to := tracer.trace.done)
    for start, end, turn in transcripts.read_turns(
        transcript.client, transcript.path, first, transcript.size
    ):
        if start >= traced_to:
            tracer.take(start, end, turn)
        if start >= before.start:
            reader.take(start, turn)
            mark.start = end
    return mark, reader.finish(before.last_prompt)


class _Reader:
    def __init__(self, mark: Bookmark, owner: Followed, links: Links) -> None:
        self.mark, self._cleared, self._links = mark, owner.cleared, links
        self._stretch, self._folder = Stretch(mark.client, owner.project), mark.folder
        self._prompts: list[tuple[datetime, int]] = []
        self._unanswered: dict[str, list[_Call]] = {}

    def take(self, start: int, turn: Turn) -> None:
        mark, stretch = self.mark, self._stretch
        mark.session, self._folder = turn.session or mark.session, turn.folder or self._folder
        mark.is_of_subagent |= turn.is_of_subagent
        stretch.branch = turn.branch or stretch.branch
        if turn.title and turn.is_named >= mark.is_named and not mark.is_of_subagent:
            stretch.title, mark.is_named = turn.title, turn.is_named
        if turn.at:
            at = turn.at.astimezone(UTC) if turn.at.tzinfo else turn.at.replace(tzinfo=UTC)
            if not self._cleared or at > self._cleared:
                stretch.times.append(at)
                self._take_work(start, turn, at)

    def _take_work(self, start: int, turn: Turn, at: datetime) -> None:
        mark = self.mark
        if turn.prompt and not mark.is_of_subagent:
            mark.last_prompt, self._stretch.prompt = start, self._stretch.prompt or turn.prompt
            self._prompts.append((at, start))
        for access in turn.accesses:
            call = _Call(access, start, at, self._folder, mark.last_prompt)
            if access.call:
                self._unanswered.setdefault(access.call, []).append(call)
            else:
                self._count(call)
        for name, has_worked, _, _ in turn.results:
            for call in self._unanswered.pop(name, ()):
                if has_worked:
                    self._count(call)

    def _count(self, call: _Call) -> None:
        for memory_id in self._links.memories_in(call.access, call.folder, call.at):
            if call.access.written is None:
                self._stretch.read[memory_id] = call.at
            else:
                self._stretch.wrote.append(memory_id)
                self._explain(memory_id, call.prompt)

    def _explain(self, memory_id: str, prompt: int | None) -> None:
        if prompt is not None:
            known = (*self.mark.reasons.get(memory_id, ()), prompt)
            self.mark.reasons[memory_id] = min(known), max(known)

    def finish(self, earlier_prompt: int | None) -> Stretch:
        mark = self.mark
        for call in (call for calls in self._unanswered.values() for call in calls):
            if self._links.has_happened(call.access, call.folder, call.at):
                self._count(call)
            if call.prompt == mark.last_prompt:
                mark.start = min(mark.start, call.start)  # It may be waiting for the person to allow it.
        if mark.last_prompt is None and not mark.is_of_subagent:
            mark.start = 0  # Nothing is recorded before the first prompt, not even when it began.
        for memory in self._links.saved_in(mark.session):
            if memory.id in mark.reasons:
                continue
            before = (start for at, start in reversed(self._prompts) if at <= memory.created)
            self._explain(memory.id, next(before, earlier_prompt))
        self._stretch.session = mark.session
        return self._stretch
