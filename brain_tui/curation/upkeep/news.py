"""What agents and files have done since a moment, and the steps that a person can take back."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import lru_cache
from itertools import islice
from operator import attrgetter
from pathlib import Path

from brain_tui.curation import sessions
from brain_tui.curation.core import Core, building, holding, steps
from brain_tui.model.bookkeeping import Step
from brain_tui.model.memory import Memory
from brain_tui.model.news import Event, News, OwnStep, Work
from brain_tui.model.records import Session
from brain_tui.text.secrets import REDACTED, redact

_EVENTS_OF_A_STEP = 20


def _arrival(memory: Memory) -> datetime:
    return memory.imported or memory.created


@lru_cache
def _grouping(moment: datetime) -> Callable[[Memory], list[tuple[str | None, bool]]]:
    """Keys by project and whether a memory may be news. One function per moment keeps its groups cached."""

    def keys(memory: Memory) -> list[tuple[str | None, bool]]:
        is_touched = memory.updated > moment or (memory.vanished or _arrival(memory)) > moment
        return [(memory.project, is_touched)]

    return keys


def since(core: Core, moment: datetime) -> News:
    """The news since a moment, without what a person has approved, rejected or written."""
    core.require_person("see what is new")
    with core.reading():
        groups = core.grouped(core.store.memories, _grouping(moment))
        touched = {project: list(own.values()) for (project, is_touched), own in groups.items() if is_touched}
        projects = [
            project
            for project, own in touched.items()
            if project
            and (project, False) not in groups
            and all((m.imported or moment) > moment for m in own)
        ]
        memories = holding.as_held(
            core, (m for name, own in touched.items() if name not in projects for m in own)
        )
        every = core.store.sessions.all()
        events = [event for memory in memories if (event := _event(core, memory, moment, every))]
    return News(sorted(events, key=attrgetter("at"), reverse=True), sorted(projects), moment)


def _event(core: Core, memory: Memory, moment: datetime, every: list[Session]) -> Event | None:
    def session_at(at: datetime) -> str | None:
        writers = holding.writers(core).get(memory.id, {}).values()
        if lately := [one for one in writers if (one.ended or at) > moment]:
            return max(lately, key=lambda one: one.ended or at).id
        if memory.imported or memory.synced:
            return None  # A pull or an editor changes a file too, so only a transcript tells.
        own = (one for one in reversed(every) if one.agent and one.project == memory.project)
        return next((one.id for one in own if one.started <= at <= (one.ended or at)), None)

    is_new, is_unseen = _arrival(memory) > moment, memory.status == "candidate" and memory.author != "person"
    if not memory.in_use:
        at = memory.vanished if memory.is_missing else memory.updated if memory.trashed_by else None
        return (
            Event("gone", memory, at, session=session_at(at)) if at and at > moment and not is_new else None
        )
    if not is_unseen:
        return None
    if is_new:
        return Event("new", memory, _arrival(memory), session=memory.session or session_at(_arrival(memory)))
    texts = building.replaced_texts(core, memory.id)
    then = next((version for version in reversed(texts) if version.at <= moment), texts[0] if texts else None)
    if not then or then.content == memory.content or memory.updated <= moment:
        return None
    return Event("changed", memory, memory.updated, then.content, session_at(memory.updated))


def credit_for_growth(core: Core, path: str, since: datetime | None) -> str:
    from brain_tui.repository import changes

    core.require_person("see what is new")
    return redact(changes.credit_for_growth(Path(path), since or core.now()))[0]


def credit(core: Core, event: Event, since: datetime | None) -> str:
    from brain_tui.repository import changes

    core.require_person("see what is new")
    memory, earlier = event.memory, (event.earlier or "").split("\n")
    if not (memory.source and memory.audience and memory.audience.is_shared):
        return ""
    lines = [line for line in memory.content.split("\n") if line not in earlier] or [memory.content]
    line = max((part for one in lines for part in one.split(REDACTED)), key=len).strip()[:200]
    by = changes.credit(Path(memory.source), line, since or event.at, is_gone=event.what == "gone")
    return redact(by)[0]


def work_of(core: Core, session_id: str) -> Work:
    core.require_person("see what a session did")
    with core.reading():
        session = sessions.counted(core, sessions.find(core, session_id))
        saved, read = (
            sorted(filter(None, map(core.store.memories.get, ids)), key=attrgetter("created"))
            for ids in (session.wrote, session.read)
        )
    kept = [one for one in saved if not (one.refusal or one.is_missing)]
    return Work(kept, read, [one for one in saved if one.refusal], [one for one in saved if one.is_missing])


def own_steps(core: Core, limit: int) -> list[OwnStep]:
    """The person's steps that can be undone, newest first."""
    core.require_person("list the steps to undo")
    with core.reading():
        return [_own_step(core, step) for step in islice(steps.to_undo(core.store), limit)]


def _own_step(core: Core, step: Step) -> OwnStep:
    events = list(islice(_events_of(core, step), _EVENTS_OF_A_STEP))
    rewrite = next((change.id for change in step.changes if change.table == "rewrites"), None)
    return OwnStep(int(step.id), step.label, step.at, events, rewrite)


def _events_of(core: Core, step: Step) -> Iterator[Event]:
    for change in step.changes:
        if change.table == "memories" and (stored := core.store.memories.get(change.id)):
            (memory,) = holding.as_held(core, [stored])
            if change.restore is None:
                yield Event("new", memory, step.at)
            elif not memory.in_use and not change.restore.keys().isdisjoint(("state", "status")):
                yield Event("gone", memory, step.at)
            else:
                yield Event("changed", memory, step.at, change.restore.get("content"))
