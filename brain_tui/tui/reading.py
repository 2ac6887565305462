"""What the home screen shows, read from the brain in one go so that any thread can do it."""

from collections.abc import Sequence
from typing import NamedTuple

from brain_tui.brain import Brain
from brain_tui.model.errors import InvalidInput, describe_crash
from brain_tui.model.memory import Memory
from brain_tui.model.records import Session
from brain_tui.model.results import ReviewItem, counted
from brain_tui.tui.discovery import Discovery, discover


class View(NamedTuple):
    query: str = ""
    order: str = "newest"
    typing: bool = False
    """The query was typed, so its last word may be unfinished."""


class Rows(NamedTuple):
    view: View
    memories: list[Memory]
    problem: str = ""


class SessionRow(NamedTuple):
    key: str | None
    """What `session:` filters by; None for all memories."""
    label: str
    size: int
    session: Session | None = None


class Overview(NamedTuple):
    revision: int = -1
    live: int = 0
    found: Discovery | None = None
    """What could be brought in, if the brain has never held a memory."""
    sessions: Sequence[SessionRow] = ()
    current: Session | None = None
    queue: Sequence[ReviewItem] = ()
    hunches: Sequence[ReviewItem] = ()
    disputed: frozenset[str] = frozenset()
    failure: str = ""
    """Why the brain cannot be read."""


class Shown(NamedTuple):
    overview: Overview
    rows: Rows


def read_rows(brain: Brain, view: View) -> Rows:
    try:
        return Rows(view, brain.list(view.query, order=view.order, typing=view.typing))
    except InvalidInput as error:
        return Rows(view, [], str(error))


def _read_overview(brain: Brain) -> Overview:
    revision, live, queue, sessions = brain.revision(), brain.list(), brain.review(), brain.sessions()
    rows = [SessionRow(None, "All memories", len(live))]
    rows += [
        SessionRow(session.id, session.project or session.id, session.created, session)
        for session in sessions
    ]
    if sessions and (loose := sum(memory.session is None for memory in live)):
        rows.append(SessionRow("none", "No session", loose))
    return Overview(
        revision=revision,
        live=len(live),
        found=None if live or brain.list("is:any") else discover(brain),
        sessions=rows,
        current=brain.current_session(),
        queue=counted(queue),
        hunches=[item for item in queue if item.hunch],
        disputed=frozenset(name for item in queue if item.disputes for name in item.memory_ids),
    )


def read_all(brain: Brain, view: View) -> Shown:
    try:
        return Shown(_read_overview(brain), read_rows(brain, view))
    except Exception as error:
        return Shown(Overview(failure=describe_crash(error)), Rows(view, []))
