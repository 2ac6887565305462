"""`Brain.lessons`: what the sessions of followed projects show, read from their transcripts when asked."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from threading import Event

import msgspec
from msgspec.structs import replace

from brain_tui.checks.lessons import corrections
from brain_tui.checks.lessons.effects import effects_of
from brain_tui.checks.lessons.project import Project
from brain_tui.curation import jobs
from brain_tui.curation.core import Core, quietly
from brain_tui.curation.memories import audiences
from brain_tui.curation.review import lessons
from brain_tui.model import fields
from brain_tui.model.bookkeeping import Followed, SyncedFolder
from brain_tui.model.errors import BrainError, InvalidInput, NotFound
from brain_tui.model.ids import digest
from brain_tui.model.keywords import Progress
from brain_tui.model.lessons import Doings, SessionsQuestion
from brain_tui.model.records import Finding
from brain_tui.model.review import Opinion, ReviewItem
from brain_tui.sync import destinations, transcripts, watching
from brain_tui.sync.enrolling import Where
from brain_tui.sync.transcripts import tracing
from brain_tui.transcripts.history import Traced, examples_of
from brain_tui.transcripts.traces import EDITION, Trace


class _Learned(msgspec.Struct, frozen=True):
    stamp: str = ""
    """The digest of all that a checkout's lessons were last learned from."""


class Lessons:
    def __init__(self, core: Core) -> None:
        self._core = core

    def refresh(self, progress: Progress = quietly) -> None:
        """Learn again in each project whose transcripts, memories or settled lessons have changed."""
        core = self._core
        if core.caller.agent or core.caller.is_hook or core.caller.is_demo:
            return
        owners = transcripts.followed(core) if core.config.transcripts else []
        with core.reading():
            ids = {owner.id for owner in owners}
            strays = [one.id for one in lessons.open_lessons(core) if one.checkout not in ids]
        if strays:
            with core.operation("lessons", undoable=False):
                core.store.findings.remove(*strays)
        for owner in owners:
            if watching.recall(core, name := f"lessons {owner.id}", _Learned) != self._stamp(owner):
                sessions = tracing.sessions_in(core, owner, transcripts.marks(core), progress)
                lessons.learn(core, owner, sessions)
                watching.note(core, name, self._stamp(owner), for_later=True)

    def _stamp(self, owner: Followed) -> _Learned:
        core, marks = self._core, transcripts.marks(self._core).items()
        read = [(path, one.size, one.modified) for path, one in marks if one.owner == owner.id]
        said = [(one.id, one.line, one.content) for one in lessons.loaded_in(core, owner)] if read else []
        with core.reading():
            shown = sorted(one.id for one in lessons.open_lessons(core) if one.checkout == owner.id)
        known = shown, sorted(lessons.settled(core, owner.project))
        return _Learned(digest(repr((EDITION, owner, read, said, known))))

    def _project(self, owner: Followed) -> Project:
        sessions = tracing.sessions_in(self._core, owner, transcripts.marks(self._core))
        return lessons.project_of(self._core, owner, sessions, lessons.loaded_in(self._core, owner))

    def _owners(self, project: str | None) -> list[Followed]:
        self._core.require_person("read a transcript")
        return [one for one in transcripts.followed(self._core) if project in (None, one.project)]

    def with_examples(self, item: ReviewItem) -> ReviewItem:
        """A lesson with up to three of the times that it happened."""
        self._core.require_person("read a transcript")
        marks = transcripts.marks(self._core).items() if item.lesson else ()
        own = (Traced(mark.client, path, mark.folder, Trace(mark.session)) for path, mark in marks)
        return replace(item, examples=examples_of(item.lesson, own)) if item.lesson else item

    def effects(self, memory_id: str) -> list[str]:
        """For a memory that came from a lesson or names a command, the counts before and since."""
        self._core.require_person("read a transcript")
        with self._core.reading():
            memory = self._core.memory(memory_id)
            origin = lessons.origin_of(self._core, memory.id)
            top = origin.checkout if origin else "`" in memory.content and audiences.checkout_of(memory)
            owner = top and (self._core.store.followed.get(top) or Followed(top, memory.project))
        if not owner:
            return []
        sessions = tracing.sessions_in(self._core, owner, transcripts.marks(self._core))
        return effects_of(memory, lessons.project_of(self._core, owner, sessions, []), origin)

    def doings(self, session_id: str) -> Doings:
        """The files that a session edited, its commits and its failed commands."""
        self._core.require_person("read a transcript")
        with self._core.reading():
            marks = transcripts.marks(self._core) if session_id in self._core.store.sessions else {}
        owners = map(Followed, {one.owner for one in marks.values() if one.session == session_id})
        sessions = (one for owner in owners for one in tracing.sessions_in(self._core, owner, marks))
        return next((one.doings() for one in sessions if one.id == session_id), Doings())

    def files_for(self, item: ReviewItem) -> list[Path]:
        """The files that approving a lesson adds its line to, so that each of its clients gets it."""
        with self._core.reading():
            finding = self._core.store.findings.get(item.id)
        if not (finding and finding.checkout and finding.lesson and finding.lesson.draft):
            return []
        top = None if finding.lesson.is_personal else Path(finding.checkout)
        return destinations.loaded_by(self._core, finding.lesson.clients, top)

    def homes_for(self, item: ReviewItem, verdict: str, file: Where | None) -> list[SyncedFolder]:
        """The containers that a verdict writes a line into. They are synced from now on."""
        if item.variant == "lesson" and verdict in ("approve", "merge"):
            return [destinations.at(self._core, path) for path in ([file] if file else self.files_for(item))]
        if file:
            raise InvalidInput("A file can be named only for the line that a lesson adds.")
        return []

    def question(self, program: str, project: str | None = None) -> SessionsQuestion:
        """What asking for corrections in other words would send. Nothing is run."""
        jobs.programs.words_of(program)
        if not (owners := self._owners(fields.project(project))):
            raise NotFound(f"{project} is not followed." if project else "No project is followed.")
        asked = {one.id: turns for one in owners if (turns := corrections.turns_of(self._project(one)))}
        prompts = [corrections.prompt_for(turns) for turns in asked.values()]
        return SessionsQuestion(program, prompts, list(asked), sum(map(len, asked.values())))

    def ask(
        self,
        question: SessionsQuestion,
        progress: Progress = quietly,
        *,
        cancel: Event | None = None,
        timeout: float = 300,
    ) -> Opinion:
        """Run the question's program on each prompt, and queue the corrections that quote two sessions."""
        core, result = self._core, Opinion(program=jobs.programs.name_of(question.program))
        owners = {one.id: one for one in self._owners(None)}
        for done, (checkout, prompt) in enumerate(zip(question.checkouts, question.prompts, strict=True)):

            def while_waiting(done: int = done) -> None:
                if cancel and cancel.is_set():
                    raise BrainError("Asking was cancelled.")
                progress(f"Asking {result.program}", done, len(question.prompts))

            printed = jobs.programs.run(question.program, prompt, timeout, while_waiting)
            listed = jobs.programs.json_in(printed, "corrections", f"{result.program} gave")["corrections"]
            found = list(self._tested(owners[checkout], listed, result)) if checkout in owners else []
            with core.operation("lessons", undoable=False):
                result.queued += lessons.file_each(core, found)
        return result

    def _tested(self, owner: Followed, listed: Sequence[object], result: Opinion) -> Iterator[Finding]:
        core, project = self._core, self._project(owner)
        turns, settled = corrections.turns_of(project), lessons.settled(core, owner.project)
        for said in listed[: lessons.SHOWN]:
            if not (learned := corrections.learned_from(said, turns, project)):
                result.dropped += 1
            elif settled.isdisjoint(learned.lesson.signs):
                finding = lessons.finding_for(learned, project, owner.project, core.now())
                yield replace(
                    finding, said_by=result.program, reason=f"{finding.reason}, says {result.program}"
                )
