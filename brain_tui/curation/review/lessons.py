"""Lessons as findings: filing what a project's sessions show, and keeping what a person has settled."""

from collections.abc import Iterator, Sequence, Set
from datetime import datetime
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from brain_tui.checks import lessons
from brain_tui.checks.lessons.project import Learned, Project
from brain_tui.curation.core import Core, building, findings, holding, places, tombstones
from brain_tui.model.bookkeeping import Followed
from brain_tui.model.ids import id_from
from brain_tui.model.memory import Memory
from brain_tui.model.records import Finding
from brain_tui.transcripts.history import PastSession

SHOWN = 5
"""The most lessons that are open at a time for one checkout."""


def project_of(
    core: Core, owner: Followed, sessions: Sequence[PastSession], memories: list[Memory]
) -> Project:
    def written(memory: Memory) -> datetime:
        edits = building.replaced_texts(core, memory.id)
        return max(edits[-1].at, memory.created) if edits else memory.created

    return Project(Path(owner.id), sessions, memories, written)


def loaded_in(core: Core, owner: Followed) -> list[Memory]:
    """The memories of the checkout's files and of the user's own, as held."""
    with core.reading() as now:
        own = (
            memory
            for container in core.store.folders.all()
            if container.audience
            and container.project in (None, owner.project)
            and container.audience.checkout in (None, owner.id)
            for memory in map(core.store.memories.get, container.memory_ids)
            if memory and memory.is_live(now)
        )
        return holding.as_held(core, own)


def settled(core: Core, project: str | None) -> set[int]:
    """The signs of what a person has approved or rejected. What is about this machine is settled once."""
    with core.reading():
        return {
            sign
            for one in core.store.findings.where(kind="lesson")
            if one.dismissed and one.lesson and (one.project == project or one.lesson.is_personal)
            for sign in one.lesson.signs
        }


def found_in(project: Project, name: str | None, signs: Set[int], now: datetime) -> Iterator[Finding]:
    """The findings for a project's lessons, except those with the settled `signs`."""
    return (finding_for(one, project, name, now) for one in lessons.learn(project, signs))


def finding_for(learned: Learned, project: Project, name: str | None, now: datetime) -> Finding:
    memories, lesson = [learned.memory] if learned.memory else [], learned.lesson
    rows = (places.at(one, learned.row, one.content.split("\n")[learned.row]) for one in memories)
    return replace(
        findings.make("lesson", memories, learned.reason, now, gist=learned.gist, places=tuple(rows)),
        id=id_from(f"{learned.rule} {name} {min(lesson.signs)}".encode()),
        variant="" if lesson.draft else "lesson on a passage",
        rule=learned.rule,
        hunch=not learned.is_sure,
        checkout=str(project.top),
        project=name,
        lesson=lesson,
    )


def learn(core: Core, owner: Followed, sessions: Sequence[PastSession]) -> None:
    """Replace a checkout's open lessons, except those that a model has found."""
    project = project_of(core, owner, sessions, loaded_in(core, owner))
    every = found_in(project, owner.project, settled(core, owner.project), core.now())
    found = list(islice((one for one in every if not _was_purged(core, one)), SHOWN))
    with core.operation("lessons", undoable=False):
        old = (one for one in open_lessons(core) if one.checkout == owner.id and not one.said_by)
        core.store.findings.remove(*{one.id for one in old} - {one.id for one in found})
        file_each(core, found)


def file_each(core: Core, found: Sequence[Finding]) -> int:
    """File lessons, unless their memory was purged meanwhile. Gives how many are new."""
    known = len(core.store.findings)
    for finding in found:
        if all(name in core.store.memories for name in finding.texts) and not _was_purged(core, finding):
            findings.file(core, finding)
    return len(core.store.findings) - known


def open_lessons(core: Core) -> list[Finding]:
    return [one for one in core.store.findings.where(kind="lesson") if not one.dismissed]


def _was_purged(core: Core, finding: Finding) -> bool:
    return bool(finding.lesson and tombstones.was_purged(core, finding.lesson.draft))


def origin_of(core: Core, memory_id: str) -> Finding | None:
    """The lesson that a memory was made from."""
    with core.reading():
        own = core.store.findings.where(kind="lesson")
        return next((one for one in own if one.lesson and memory_id in one.lesson.became), None)
