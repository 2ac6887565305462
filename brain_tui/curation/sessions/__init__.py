"""Sessions: which one a caller is in, and starting and ending them."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import islice
from operator import attrgetter

from msgspec.structs import replace

from brain_tui.curation.core import Core, building, only, policy, projects
from brain_tui.model import fields
from brain_tui.model.errors import InvalidInput, NotFound
from brain_tui.model.ids import new_id
from brain_tui.model.memory import Memory
from brain_tui.model.records import Session
from brain_tui.model.results import count
from brain_tui.store.projection import Projection, RecordChanges

ABANDONED_AFTER = timedelta(hours=24)
_SUMMARY_TITLES = 5


def find(core: Core, prefix: str) -> Session:
    found = core.store.sessions.get(prefix)
    return found or only([s for s in core.store.sessions.all() if s.id.startswith(prefix)], prefix, "session")


def open_sessions(core: Core) -> list[Session]:
    """The open sessions, with the latest last."""
    return sorted(core.store.sessions.without("ended"), key=lambda session: session.started)


def current(core: Core, project: str | None = None) -> Session | None:
    """The session that the caller's work belongs to. One in `project` is preferred."""
    if core.caller.session:
        return find(core, core.caller.session)
    candidates = open_sessions(core)
    if agent := core.caller.agent:
        own = project or projects.working_project(core)
        candidates = [session for session in candidates if session.project == own]
        preferred = [session for session in candidates if session.agent == agent]
    else:
        candidates = [session for session in candidates if not session.agent]
        preferred = [session for session in candidates if project and session.project == project]
    return (preferred or candidates)[-1] if candidates else None


def _sessions_of(memory: Memory) -> tuple[str, ...]:
    return (memory.session, *memory.recalled_in) if memory.session else memory.recalled_in


def _touched_in(core: Core, session_id: str) -> list[Memory]:
    """The memories that a session saved or recalled."""
    return core.group(core.store.memories, _sessions_of, session_id)


def saved_in(core: Core, session_id: str) -> list[Memory]:
    return [memory for memory in _touched_in(core, session_id) if memory.session == session_id]


def counted(core: Core, session: Session, touched: Sequence[Memory] | None = None) -> Session:
    """The session with its memories, and a summary if it ended without one.

    Neither is stored, so a summary never carries a title that has been rejected, corrected or purged.
    """
    memories, name = core.store.memories, session.id
    if touched is None:
        # A process that asks once is spared decoding every memory.
        touched = (
            memories.containing(name) if core.caller.interface in ("hook", "cli") else _touched_in(core, name)
        )
    if not (touched or session.wrote or session.read):
        return session
    touched = sorted(touched, key=attrgetter("created", "id"))
    saved = [memory for memory in touched if memory.session == name]

    def with_stored(stored: Sequence[str], found: Iterable[Memory]) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys((*filter(memories.__contains__, stored), *(memory.id for memory in found)))
        )

    wrote = with_stored(session.wrote, saved)
    return replace(
        session,
        created=max(session.created, len(wrote)),
        summary=session.summary or (_summary_of(core, saved) if session.ended else ""),
        wrote=wrote,
        read=with_stored(session.read, (memory for memory in touched if name in memory.recalled_in)),
    )


def _summary_of(core: Core, saved: Sequence[Memory]) -> str:
    shown = list(filter(policy.reaches_agents(core.config, core.now()), saved))
    best = sorted(shown, key=lambda memory: (-memory.importance, memory.created))[:_SUMMARY_TITLES]
    titles = "; ".join(memory.title.rstrip(".") for memory in best)
    more = "; and more." if len(shown) > len(best) else "."
    return f"Saved {count(len(shown), 'memory')}: {titles}{more}" if shown else ""


class _Counted(Projection):
    """Sessions as `counted` gave them, by id, kept until they or their memories change."""

    def __init__(self, core: Core) -> None:
        super().__init__(core.store.sessions, core.store.memories)

    def rebuild(self) -> None:
        self.kept: dict[str, Session] = {}

    def apply(self, changes: RecordChanges) -> None:
        for old, new in changes:
            if isinstance(record := new or old, Session):
                self.kept.pop(record.id, None)
            elif old and new:
                for name in (*_sessions_of(old), *_sessions_of(new)):
                    self.kept.pop(name, None)
            else:
                self.kept.clear()  # Any transcript may name a memory that comes or goes.


def list_sessions(core: Core, limit: int | None) -> list[Session]:
    """The sessions, open ones first and then newest first."""
    with core.reading():
        ordered = sorted(core.store.sessions.all(), key=lambda s: (not s.ended, s.started))[::-1]
        kept = core.projection(_Counted).update().kept

        def count_anew(session: Session) -> Session:
            whole = counted(core, session, touched := _touched_in(core, session.id))
            if all(memory.ttl_days is None for memory in touched):  # Else time alone may change its summary.
                kept[session.id] = whole
            return whole

        return [kept.get(session.id) or count_anew(session) for session in ordered[:limit]]


def recent(core: Core, project: str | None) -> list[Session]:
    """The last three sessions that ended with a summary, in this project or in none; newest first."""
    ended = [
        s for s in core.store.sessions.all() if s.ended and (project is None or s.project in (project, None))
    ]
    ended.sort(key=attrgetter("ended"))
    last = (counted(core, one, _touched_in(core, one.id)) for one in reversed(ended))
    return list(islice((session for session in last if session.summary), 3))


def start(core: Core, project: str | None, session_id: str | None) -> tuple[Session, bool]:
    """The session, and whether it was there already."""
    session_id = fields.line(session_id or core.caller.session, "The session id")
    if session_id and building.safe_text(session_id, "The session id") != session_id:
        raise InvalidInput("The session id looks like a credential, so it cannot be stored. Choose another.")
    named = fields.project(project and building.safe_text(project, "project"))
    project = named or projects.working_project(core)
    with core.operation("session-start", "start a session") as operation:
        now, agent = core.now(), core.caller.agent
        if session_id:
            known = core.store.sessions.get(session_id)
        else:
            same = [session for session in open_sessions(core) if session.project == project]
            # A person's memories never join an agent's session, so a person gets their own.
            own = [session for session in same if session.agent == agent]
            known = next(reversed(own or (same if agent else [])), None)
        if known:
            session = replace(known, ended=None, active=now if known.agent else known.active)
        else:
            session = Session(id=session_id or new_id(), started=now, project=project, agent=agent)
        core.store.sessions.put(session)
        projects.note_checkout(core, session.project)
        operation.ids = [session.id]
    _close_abandoned(core, session)
    with core.reading():
        return counted(core, session, _touched_in(core, session.id)), known is not None


def _close_abandoned(core: Core, but: Session) -> None:
    """Close the sessions of agents that have been silent for a day."""

    def last_heard(session: Session) -> datetime:
        saved = saved_in(core, session.id)
        return max([session.active or session.started, *(memory.created for memory in saved)])

    with core.operation("session-end", undoable=False) as operation:
        for session in open_sessions(core):
            if session.agent and session.id != but.id and core.now() - last_heard(session) > ABANDONED_AFTER:
                core.store.sessions.put(replace(session, ended=last_heard(session)))
                operation.ids.append(session.id)


def end(core: Core, summary: str | None, session_id: str | None) -> Session:
    text = building.safe_text(summary or "", "The summary")
    with core.reading():
        target = find(core, session_id) if session_id else current(core)
        if target is None:
            hint = " Name one with --id; `brain session list` shows them." if open_sessions(core) else ""
            raise NotFound(f"You have no open session.{hint}")
    with core.operation("session-end", "end a session") as operation:
        session = find(core, target.id)
        if text not in ("", session.summary):
            if session.summary_by == "person":
                core.require_person("replace a summary that a person wrote")
            session = replace(session, summary=text, summary_by=core.caller.author)
        session = core.store.sessions.put(replace(session, ended=session.ended or core.now()))
        operation.ids = [session.id]
        return counted(core, session)


def set_summary(core: Core, session_id: str, summary: str) -> Session:
    core.require_person("edit a session's summary")
    text = building.safe_text(summary, "The summary")
    with core.operation("session-edit", "edit a summary") as operation:
        session = core.store.sessions.put(replace(find(core, session_id), summary=text, summary_by="person"))
        operation.ids = [session.id]
        return counted(core, session)
