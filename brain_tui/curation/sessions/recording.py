"""What a transcript adds to a session. Recording the same stretch again changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from msgspec.structs import replace

from brain_tui.curation.core import Core
from brain_tui.model.memory import title_of
from brain_tui.model.records import PURGED, Session
from brain_tui.text.own_words import task_in
from brain_tui.text.secrets import safe

_LONGEST_NAME = 200


@dataclass
class Stretch:
    """The lines of one transcript that were read in one go."""

    client: str
    project: str | None
    session: str = ""
    times: list[datetime] = field(default_factory=list)
    branch: str = ""
    title: str = ""
    prompt: str = ""
    """The first prompt among the lines."""
    wrote: list[str] = field(default_factory=list)
    read: dict[str, datetime] = field(default_factory=dict)


def record(core: Core, stretches: Sequence[Stretch]) -> None:
    if not stretches:
        return
    with core.operation("transcripts", undoable=False) as operation:
        for stretch in stretches:
            known = core.store.sessions.get(stretch.session)
            if not (session := known or _new(stretch)):
                continue
            session = _extended(core, session, stretch)
            if session != known:
                operation.ids.append(core.store.sessions.put(session).id)


def _new(stretch: Stretch) -> Session | None:
    """A new session for a stretch; None if nothing was said or done in it."""
    name, is_used = stretch.session, stretch.prompt or stretch.wrote or stretch.read
    if not (is_used and name and name == safe(name, _LONGEST_NAME)):
        return None
    first = min(stretch.times)
    # Only a hook can tell that a session is still open.
    return Session(id=name, started=first, ended=first, project=stretch.project, agent=stretch.client)


def _extended(core: Core, session: Session, stretch: Stretch) -> Session:
    memories, newly_read = core.store.memories, [name for name in stretch.read if name not in session.read]
    for memory in filter(None, map(memories.get, newly_read)):
        memories.put(memory.recalled_at(stretch.read[memory.id], session.id))
    said = stretch.title or ("" if session.title else task_in(stretch.prompt))
    is_retitled = said and session.title != PURGED
    last = max(stretch.times, default=session.started)
    return replace(
        session,
        started=min([session.started, *stretch.times]),
        ended=session.ended and max(session.ended, last),
        active=session.active if session.ended else max(session.active or last, last),
        title=title_of(" ".join(safe(said, _LONGEST_NAME).split())) if is_retitled else session.title,
        branch=safe(stretch.branch, _LONGEST_NAME) or session.branch,
        wrote=tuple(dict.fromkeys((*session.wrote, *stretch.wrote))),
        read=(*session.read, *newly_read),
        recalled=session.recalled + len(newly_read),
    )
