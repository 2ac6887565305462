"""Sessions: which one a caller is in, and starting and ending them."""

from collections import defaultdict
from datetime import datetime, timedelta

from msgspec.structs import replace

from brain_tui.curation import drafting, projects
from brain_tui.curation.core import Core, only
from brain_tui.model import fields
from brain_tui.model.errors import NotFound
from brain_tui.model.ids import new_id
from brain_tui.model.memory import Memory, title_of
from brain_tui.model.records import Session
from brain_tui.model.results import count
from brain_tui.store.table import doc_id_of

ABANDONED_AFTER = timedelta(hours=24)
_SUMMARY_TITLES = 5


def find(core: Core, prefix: str) -> Session:
    found = core.store.sessions.get(prefix)
    return found or only([s for s in core.store.sessions.all() if s.id.startswith(prefix)], prefix, "session")


def open_sessions(core: Core) -> list[Session]:
    """Latest last."""

    def look() -> list[Session]:
        return sorted((s for s in core.store.sessions.all() if not s.ended), key=lambda s: s.started)

    return core.derived("open sessions", [core.store.sessions], look)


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


def saved_by_session(core: Core) -> dict[str | None, list[Memory]]:
    def group() -> dict[str | None, list[Memory]]:
        grouped = defaultdict(list)
        for memory in core.store.memories.all():
            grouped[memory.session].append(memory)
        return dict(grouped)

    return core.derived("memories by session", [core.store.memories], group)


def saved_in(core: Core, session_id: str) -> list[Memory]:
    """One session's memories. Agents ask between writes, so this does not read all the others again."""
    table = core.store.memories
    with core.store.mutex:
        if table.has_pending:
            return saved_by_session(core).get(session_id, [])
        mark, (known_id, known) = core.shared.derived.get("saved in", ("", (None, [])))
        changed = table.changed_since(str(mark)) if known_id == session_id else None
        if changed is None or (not changed and mark != table.mark):
            possible = table.containing(session_id)
        else:
            possible = [m for m in known if doc_id_of(m.id) not in changed] + table.at_each(changed)
        saved = sorted((m for m in possible if m.session == session_id), key=lambda m: (m.created, m.id))
        core.shared.derived["saved in"] = table.mark, (session_id, saved)
        return saved


def counted(core: Core, session: Session) -> Session:
    """Only an imported session stores its count; for ours it follows from the memories."""
    return replace(session, created=max(session.created, len(saved_in(core, session.id))))


def _all_counted(core: Core, sessions: list[Session]) -> list[Session]:
    saved = saved_by_session(core) if sessions else {}
    return [replace(s, created=max(s.created, len(saved.get(s.id, ())))) for s in sessions]


def list_sessions(core: Core, limit: int | None = None) -> list[Session]:
    """Open ones first, then newest first."""
    with core.reading():
        ordered = sorted(core.store.sessions.all(), key=lambda s: (not s.ended, s.started))[::-1]
        return _all_counted(core, ordered[:limit])


def recent(core: Core, project: str | None, limit: int = 3) -> list[Session]:
    """The last that ended with a summary, in this project or in none; newest first."""
    ended = [s for s in core.store.sessions.all() if s.ended and s.summary]
    ours = [s for s in ended if project is None or s.project in (project, None)]
    last = sorted(ours, key=lambda session: session.ended or session.started)[::-1][:limit]
    return [_for_agents(core, session) for session in _all_counted(core, last)]


def start(core: Core, project: str | None, session_id: str | None) -> tuple[Session, bool]:
    """The session, and whether it was there already."""
    session_id = fields.line(session_id or core.caller.session, "The session id")
    project = fields.project(project and drafting.safe_text(project, "project")) or projects.working_project(
        core
    )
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
            # A summary that we wrote would miss whatever is saved from here on.
            summary = known.summary
            if known.ended and summary == suggested_summary(core, known):
                summary = ""
            session = replace(known, ended=None, summary=summary, active=now if known.agent else known.active)
        else:
            session = Session(id=session_id or new_id(), started=now, project=project, agent=agent)
        core.store.sessions.put(session)
        projects.note_checkout(core, session.project)
        operation.ids = [session.id]
    _close_abandoned(core, session)
    with core.reading():
        return _all_counted(core, [session])[0], known is not None


def _close_abandoned(core: Core, but: Session) -> None:
    """An agent that was killed never says goodbye."""

    def last_heard(session: Session) -> datetime:
        saved = saved_by_session(core).get(session.id, ())
        return max([session.active or session.started, *(memory.created for memory in saved)])

    with core.operation("session-end", undoable=False) as operation:
        for session in open_sessions(core):
            if session.agent and session.id != but.id and core.now() - last_heard(session) > ABANDONED_AFTER:
                summary = session.summary or suggested_summary(core, session)
                core.store.sessions.put(replace(session, ended=last_heard(session), summary=summary))
                operation.ids.append(session.id)


_GENERATED = "Saved "


def suggested_summary(core: Core, session: Session) -> str:
    now = core.now()
    saved = [m for m in saved_in(core, session.id) if m.is_live(now) and not m.held]
    best = sorted(saved, key=lambda memory: -memory.importance)[:_SUMMARY_TITLES]
    titles = "; ".join(memory.title.rstrip(".") for memory in best)
    more = "; and more." if len(saved) > len(best) else "."
    return f"{_GENERATED}{count(len(saved), 'memory')}: {titles}{more}" if saved else ""


def _for_agents(core: Core, session: Session) -> Session:
    """A summary must not carry back a title that agents may no longer see, or that has been corrected."""
    now, summary = core.now(), session.summary
    if summary.startswith(_GENERATED):
        for memory in saved_by_session(core).get(session.id, ()):
            hidden = not memory.is_live(now) or (core.config.gate and memory.status == "candidate")
            earlier = (title_of(version.content) for version in drafting.past_versions(core, memory.id))
            for title in filter(None, (text.rstrip(".") for text in (memory.title, *earlier))):
                if hidden or title not in memory.title:
                    summary = summary.replace(title, "(withdrawn)" if hidden else memory.title.rstrip("."))
    return replace(session, summary=summary)


def end(core: Core, summary: str | None, session_id: str | None) -> Session:
    text = drafting.safe_text(summary or "", "The summary")
    with core.reading():
        target = find(core, session_id) if session_id else current(core)
        if target is None:
            hint = " Name one with --id; `brain session list` shows them." if open_sessions(core) else ""
            raise NotFound(f"You have no open session.{hint}")
    with core.operation("session-end", "end a session") as operation:
        session = find(core, target.id)
        if not session.agent and session.summary and text not in ("", session.summary):
            core.require_person("replace the summary of a person's session")
        text = text or session.summary or suggested_summary(core, session)
        session = core.store.sessions.put(replace(session, ended=session.ended or core.now(), summary=text))
        operation.ids = [session.id]
        return counted(core, session)


def set_summary(core: Core, session_id: str, summary: str) -> Session:
    core.require_person("edit a session's summary")
    text = drafting.safe_text(summary, "The summary")
    with core.operation("session-edit", "edit a summary") as operation:
        session = core.store.sessions.put(replace(find(core, session_id), summary=text))
        operation.ids = [session.id]
        return counted(core, session)
