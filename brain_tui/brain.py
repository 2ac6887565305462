"""`Brain`: the public face of the core. A method hands over to one job in `curation`, and then to `sync`."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from brain_tui.config import Config, brain_folder, load_config
from brain_tui.curation import jobs
from brain_tui.curation.core import Core, Shared, quietly
from brain_tui.curation.core.policy import Caller
from brain_tui.model import fields as validate
from brain_tui.model.keywords import Acting, Edits, ImportOptions, MemoryFields, Progress, Readable
from brain_tui.model.plain import plain
from brain_tui.model.results import Changed
from brain_tui.model.times import Clock, utc_now
from brain_tui.model.vocabulary import Verb
from brain_tui.store import lock
from brain_tui.sync import Sync, stepping

if TYPE_CHECKING:
    from datetime import datetime
    from threading import Event as Cancel

    from brain_tui.curation.runs import Runs
    from brain_tui.model.memory import Memory, Version
    from brain_tui.model.news import Event, News, OwnStep, Work
    from brain_tui.model.records import Session
    from brain_tui.model.reports import Briefing, Context, Health, Plan, ProjectSummary, Started, Status
    from brain_tui.model.results import Detail, Entity, Hit, Preview, Reason, Remembered
    from brain_tui.model.review import Audit, Opinion, Question, ReviewItem
    from brain_tui.model.sections import Section, Size
    from brain_tui.model.transfers import Exported, FoundProject, Imported
    from brain_tui.sources.units import FoundStore
    from brain_tui.store.repair import Checkup
    from brain_tui.sync.advising import Advising
    from brain_tui.sync.lessons import Lessons
    from brain_tui.sync.proofs import Proofs
    from brain_tui.text.judge import Judgement

Where = str | PathLike[str]


class Brain:
    """One brain, as a person or as an agent sees it. Safe to share between threads and processes.

    Any unique prefix of an id is accepted. Errors are `BrainError`s and change nothing.
    """

    def __init__(self, core: Core) -> None:
        self._core = core

    @classmethod
    def open(
        cls,
        path: Where | None = None,
        *,
        agent: str | None = None,
        session: str | None = None,
        clock: Clock = utc_now,
        config: Config | None = None,
        interface: str = "python",
    ) -> Self:
        """Open the brain at a path or destination name, else BRAIN_PATH, else the default one."""
        config = config or load_config()
        caller = Caller(validate.line(agent, "agent"), validate.line(session, "session"), interface)
        return cls(Core(Shared(brain_folder(path, config), config), caller, clock))

    def close(self) -> None:
        self._core.shared.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def acting(self, **caller: Unpack[Acting]) -> Self:
        """The same brain for another `agent`, `session`, `interface` or working `folder`."""
        return type(self)(Core(self._core.shared, replace(self._core.caller, **caller), self._core.now))

    def scoped_to(
        self, skill: str, *, read: Iterable[str] | None = None, write: Iterable[str] | None = None
    ) -> Self:
        """The same brain, limited to the keys that config gives a skill, or to fewer of them."""
        caller = replace(
            self._core.caller, skill=skill, scope=jobs.runs.scope_of(self._core, skill, read, write)
        )
        return type(self)(Core(self._core.shared, caller, self._core.now))

    @property
    def path(self) -> Path:
        return self._core.store.folder

    @property
    def config(self) -> Config:
        return self._core.config

    @property
    def agent(self) -> str | None:
        return self._core.caller.agent

    @property
    def runs(self) -> Runs:
        return jobs.runs.Runs(self._core)

    @property
    def sync(self) -> Sync:
        return Sync(self._core)

    def asking(self) -> AbstractContextManager[None]:
        """A context in which a step on many passages, or on most of a file, raises `Unconfirmed`."""
        from brain_tui.sync import confirming

        return confirming.asking()

    def now(self) -> datetime:
        return self._core.now()

    def revision(self) -> int:
        """A number that grows with every change, whoever makes it. Cheap enough to poll."""
        self._core.store.refresh()
        return self._core.store.revision

    @property
    def is_waiting(self) -> bool:
        """Whether a call in some thread is waiting for a lock on this brain."""
        return any(folder.is_relative_to(self.path) for folder in list(lock.awaited))

    def prepare_search(self) -> None:
        """Bring the index up to date now, so that the first search does not have to."""
        self._core.index.update()

    # Remembering and finding

    def remember(
        self,
        content: str,
        *,
        supersedes: str | None = None,
        relation: Sequence[str] | None = None,
        destination: str | None = None,
        session: str | None = None,
        file: Where | None = None,
        **fields: Unpack[MemoryFields],
    ) -> Remembered:
        """Store a statement, unless it repeats or updates one. `fields` are those of a memory.

        With `file`, it is also added to that document or folder of notes.
        """
        core = (self.acting(session=session) if session else self)._core
        if file:
            from brain_tui.sync import destinations

            home = destinations.at(core, file)
            return stepping.remember(
                core, lambda own: jobs.remember.remember(own, content, fields, supersedes, relation, home)
            )
        result = stepping.remember_lightly(
            core, lambda own: jobs.routing.remember(own, content, fields, supersedes, relation, destination)
        )
        if result.action == "new" and (unheard := self.unheard):
            result.message += f" {unheard}"
        return result

    @property
    def unheard(self) -> str:
        """What to tell a person who saves a text outside agents' files, if no agent is given those."""
        is_told = self.agent or self._core.caller.interface == "python"
        return (
            ""
            if is_told or jobs.loaded.is_connected(self._core)
            else "No agent gets it until `brain connect`."
        )

    def preview(self, content: str, *, file: Where | None = None, **fields: Unpack[MemoryFields]) -> Preview:
        """The guessed type and tags of a text, and the nearest memory. Stores nothing."""
        return jobs.remember.preview(self._core, content, fields, is_for_a_file=bool(file))

    def compare(self, old: str, new: str) -> Judgement:
        return jobs.comparing.compare(self._core, old, new)

    def recall(
        self,
        query: str,
        *,
        limit: int = 10,
        project: str | None = None,
        type: str | None = None,
        tier: str | None = None,
        domain: str | None = None,
    ) -> builtins.list[Hit]:
        """The best matches, recorded as used."""
        return jobs.recall.recall(self._core, query, limit, project, domain, type=type, tier=tier)

    def recall_view(
        self, query: str, *, depth: int = 0, context: bool = False, **options: Any
    ) -> dict[str, Any]:
        """`recall` in the JSON shape of a depth."""
        return jobs.json_shapes.recalled(self._core, query, depth, context, options)

    def list(
        self,
        query: str = "",
        *,
        order: str = "newest",
        typing: bool = False,
        within: Section | None = None,
        client: str | None = None,
    ) -> builtins.list[Memory]:
        """Every match. With `typing`, the last word is a prefix. With `client`, `loads` is for that one."""
        return jobs.browsing.select(
            self._core, query, order=order, typing=typing, within=within, client=client
        )

    def first(self, count: int, project: str | None = None) -> builtins.list[Memory]:
        """The start of `list(order="file")`, without reading the rest. Keeps to `project` if that has any."""
        return jobs.browsing.first(self._core, count, project)

    def sections(self) -> dict[Section, Size]:
        """Each project, and each session and store of it, that has live memories."""
        return jobs.browsing.sections(self._core)

    def document(self, memory: Memory) -> builtins.list[Memory]:
        """A passage with the live ones around it, in file order. A note is given alone."""
        return jobs.browsing.document(self._core, memory)

    def news(self, since: datetime) -> News:
        """What agents and files have added, changed or taken away, and no person has judged yet."""
        return jobs.news.since(self._core, since)

    def credit(self, event: Event, since: datetime | None) -> str:
        """The commit and author, or the branch switch, behind an event. May be empty."""
        return jobs.news.credit(self._core, event, since)

    def credit_for_growth(self, path: str, since: datetime | None) -> str:
        """The commit that made the store at a path grow. May be empty."""
        return jobs.news.credit_for_growth(self._core, path, since)

    def show(self, memory_id: str) -> Memory:
        return jobs.browsing.show(self._core, memory_id)

    def show_view(self, memory_id: str) -> dict[str, Any]:
        """`detail` in its JSON shape. A person also gets `why` and `effects`."""
        shape = jobs.json_shapes.shown(self._core, memory_id)
        if self.agent:
            return shape
        return shape | {"why": plain(self.why(memory_id)), "effects": self.lessons.effects(memory_id)}

    def why(self, memory_id: str) -> Reason | None:
        """The person's words just before an agent wrote a memory, read from that session's transcript."""
        self._core.require_person("read a transcript")
        if not (memory := self.show(memory_id)).session:
            return None
        from brain_tui.sync import transcripts

        return transcripts.reason_for(self._core, memory.id)

    def detail(self, memory_id: str) -> Detail:
        return jobs.browsing.detail(self._core, memory_id)

    def history(self, memory_id: str) -> builtins.list[Version]:
        """A memory's versions, oldest first, with the current text last."""
        return jobs.browsing.history(self._core, memory_id)

    def line_of(self, memory: Memory, row: int = 0) -> int | None:
        """The line in a memory's file, from 1, that holds line `row` of its text, from 0."""
        return jobs.places.at(memory, row, "").line

    def entity(self, name: str) -> Entity:
        return jobs.browsing.entity(self._core, name)

    # Curating. Each verb takes ids or `query=`, and `dry_run=`.

    def edit(self, memory_id: str, **fields: Unpack[Edits]) -> Memory:
        name = self.show(memory_id).id  # The answer would show an agent what it may not read.
        self.edit_many(name, **fields)
        return jobs.editing.edited(self._core, name)

    def edit_many(self, *ids: str, query: str | None = None, **options: Unpack[Edits]) -> Changed:
        """Set fields, `add_tags` or `remove_tags` on many memories at once."""
        dry_run, targets = options.pop("dry_run", False), jobs.editing.Targets(ids, query)
        return stepping.take_or_try(
            self._core, partial(jobs.editing.edit, targets=targets, **options), ids, dry_run
        )

    def restore_version(self, memory_id: str, number: int) -> Memory:
        """Bring back a text from `history`, counting from 1. The present text becomes a version."""
        versions = self.history(memory_id)
        return self.edit(
            memory_id, content=versions[validate.whole(1, len(versions), number, "version") - 1].content
        )

    def _verb(self, verb: Verb, ids: Sequence[str], query: str | None, dry_run: bool) -> Changed:
        targets = jobs.editing.Targets(ids, query)
        return stepping.take_or_try(
            self._core, partial(jobs.editing.apply_verb, verb=verb, targets=targets), ids, dry_run
        )

    def approve(self, *ids: str, query: str | None = None, dry_run: bool = False) -> Changed:
        return self._verb("approve", ids, query, dry_run)

    def check(self, *ids: str, query: str | None = None, dry_run: bool = False) -> Changed:
        """Mark as `reviewed`."""
        return self._verb("check", ids, query, dry_run)

    def reject(self, *ids: str, query: str | None = None, dry_run: bool = False) -> Changed:
        return self._verb("reject", ids, query, dry_run)

    def forget(
        self,
        *ids: str,
        query: str | None = None,
        containing: str | None = None,
        type: str | None = None,
        dry_run: bool = False,
    ) -> Changed:
        """Move to the trash."""
        return self._verb("forget", ids, jobs.editing.query_for(query, containing, type), dry_run)

    def archive(self, *ids: str, query: str | None = None, dry_run: bool = False) -> Changed:
        return self._verb("archive", ids, query, dry_run)

    def restore(self, *ids: str, query: str | None = None, dry_run: bool = False) -> Changed:
        return self._verb("restore", ids, query, dry_run)

    def promote(self, *ids: str, query: str | None = None, dry_run: bool = False) -> Changed:
        return self._verb("promote", ids, query, dry_run)

    def demote(self, *ids: str, query: str | None = None, dry_run: bool = False) -> Changed:
        return self._verb("demote", ids, query, dry_run)

    def purge(self, *ids: str, query: str | None = None, dry_run: bool = False) -> Changed:
        """Destroy every trace of the text. This cannot be undone."""
        from brain_tui.sync.erasing import Eraser

        return jobs.purge.purge(
            self._core, Eraser(self._core), jobs.editing.Targets(ids, query), dry_run=dry_run
        )

    def move(self, *ids: str, to: Where, under: str | None = None) -> Changed:
        """Move memories to a project, to `global`, or into a file `under` a context. Their files follow."""
        from brain_tui.sync import destinations

        target = destinations.for_move(self._core, ids, to)
        return stepping.take(self._core, lambda core: jobs.moving.move(core, ids, target, under))

    # Passages are counted from 1. Given as a `Memory`, the memory must still have that text.

    def passages(self, memory: Memory) -> builtins.list[range]:
        """The lines of each passage of a memory's text, counted from 0."""
        from brain_tui.markdown.document import passages_of

        return [range(one.start, one.end) for one in passages_of(memory.content)]

    def split(self, memory_id: str | Memory, *numbers: int) -> Changed:
        """Make a memory of each passage, or of these, in the same project and store."""
        return stepping.take(self._core, lambda core: jobs.moving.split(core, memory_id, numbers))

    def cut(self, memory_id: str | Memory, number: int, *more: int) -> Changed:
        """Take passages out of a longer memory."""
        return stepping.take(self._core, lambda core: jobs.moving.cut(core, memory_id, (number, *more)))

    def move_passages(self, memory_id: str | Memory, number: int, *more: int, to: Where) -> Changed:
        """Take passages out of a longer memory, and `move` them."""
        from brain_tui.sync import destinations

        target = destinations.for_move(
            self._core, [memory_id if isinstance(memory_id, str) else memory_id.id], to
        )
        return stepping.take(
            self._core, lambda core: jobs.moving.move_passages(core, memory_id, (number, *more), target)
        )

    def relate(self, source_id: str, type: str, target_id: str) -> Memory:
        return stepping.with_writes(
            self._core, lambda core: jobs.links.relate(core, source_id, type, target_id)
        )[0]

    def unrelate(self, one_id: str, other_id: str, type: str | None = None) -> Memory:
        return stepping.with_writes(
            self._core, lambda core: jobs.links.unrelate(core, one_id, other_id, type)
        )[0]

    def open_draft(self, memory: Memory) -> Path:
        """A Markdown file for an editor; `save_draft` applies it."""
        return jobs.drafts.open_draft(self._core, memory)

    def save_draft(self, opened: Memory) -> Changed:
        return stepping.take(self._core, lambda core: jobs.drafts.save_draft(core, opened))

    def clear(self, part: str) -> Changed:
        """Clear a part of the brain: `all`, a type, `sessions`, `identity` or `index`."""
        result = stepping.take(self._core, lambda core: jobs.clearing.clear(core, part))
        self.lessons.refresh()
        return result

    def undo(self) -> Changed:
        return stepping.take(self._core, jobs.undo.undo, is_undo=True)

    def steps(self, limit: int = 100) -> builtins.list[OwnStep]:
        """What `undo` would take back, newest first."""
        return jobs.news.own_steps(self._core, limit)

    def undo_to(self, number: int) -> Changed:
        """Undo this one of the `steps`, and each after it. `redo` takes them again one by one."""
        results = [self.undo() for _ in jobs.undo.numbers_back_to(self._core, number)]
        return jobs.undo.together(results) if results[1:] else results[0]

    def redo(self) -> Changed:
        return stepping.take(
            self._core, jobs.undo.redo, is_undo=True, may_rewrite=not self.agent and self._core.store.exists
        )

    # The queue

    def review(self, within: Section | None = None) -> builtins.list[ReviewItem]:
        items = jobs.queue.items(self._core, within)
        if self._core.caller.interface in ("tui", "demo"):  # It reads examples when it shows them.
            return items
        return [self.lessons.with_examples(one) if one.lesson else one for one in items]

    def earlier_text(self, item: ReviewItem | Memory) -> str | None:
        """The text that a changed candidate had before."""
        return jobs.queue.earlier_text(self._core, item)

    def survivor(self, item: ReviewItem) -> str | None:
        """The id of the duplicate that `merge` keeps. None for any other kind of item."""
        return jobs.verdicts.survivor(self._core, item) if item.variant == "duplicate" else None

    def scan(
        self, progress: Progress = quietly, *, warn: Callable[[str], None] | None = None
    ) -> builtins.list[ReviewItem]:
        """Sync, look for conflicts, duplicates, secrets, junk and stale notes, and give the queue.

        `warn` is told why a checkout gave fewer findings than it might.
        """
        self.sync.run(progress)
        for caveat in jobs.scan.scan(self._core, progress).values():
            if warn:
                warn(caveat)
        self.lessons.refresh(progress)
        return self.review()

    @staticmethod
    def audit(
        path: Where = ".",
        progress: Progress = quietly,
        *,
        since: str | None = None,
        fix: bool = False,
        sessions: bool = False,
        brain: Brain | None = None,
    ) -> Audit:
        """The checks of a scan on one checkout. It needs no `brain`, but honours the dismissals of one.

        `since` leaves out what was already wrong at a revision. Nothing is written without `fix`.
        `sessions` adds the lessons of its transcripts.
        """
        run = partial(
            jobs.audit.audit,
            Path(path),
            utc_now(),
            progress,
            since,
            brain._core if brain else None,
            sessions=sessions,
        )
        if not fix:
            return run()
        from brain_tui.sync import mending

        return mending.fix_all(run)

    def question(self, program: str, project: str | None = None) -> Question:
        """What a second opinion from `claude`, `codex` or a command would send. Nothing is run."""
        return jobs.opinion.question(self._core, program, project)

    def second_opinion(
        self,
        question: Question,
        progress: Progress = quietly,
        *,
        cancel: Cancel | None = None,
        timeout: float = 300,
    ) -> Opinion:
        """Run the question's program for up to `timeout` seconds a prompt, and queue what it finds."""
        return jobs.opinion.ask(self._core, question, progress, cancel, timeout)

    @property
    def proofs(self) -> Proofs:
        from brain_tui.sync.proofs import Proofs

        return Proofs(self._core, self.scan)

    @property
    def lessons(self) -> Lessons:
        from brain_tui.sync.lessons import Lessons

        return Lessons(self._core)

    def resolve(
        self, item: str | ReviewItem, verdict: str, text: str | None = None, *, file: Where | None = None
    ) -> Changed:
        """Settle an item with one of its `verdicts`. `merge` may take the `text`, and a lesson its `file`."""
        from brain_tui.sync import settling

        return settling.resolve(self._core, item, verdict, text, file)

    def resolve_each(self, items: Sequence[ReviewItem], verdict: str) -> Changed:
        """One verdict on many items, as one undo step."""
        from brain_tui.sync import settling

        return settling.resolve_each(self._core, items, verdict)

    def consolidate(self, *, apply: bool = False) -> Plan:
        return stepping.with_writes(self._core, partial(jobs.consolidate.consolidate, apply=apply))[0]

    # Sessions, identity and projects

    def session_start(self, project: str | None = None, *, id: str | None = None) -> Started:
        return jobs.briefing.start_session(self._core, project, id)

    def session_end(self, summary: str | None = None, *, id: str | None = None) -> Session:
        return jobs.sessions.end(self._core, summary, id)

    def current_session(self) -> Session | None:
        with self._core.reading():
            session = jobs.sessions.current(self._core)
            return session and jobs.sessions.counted(self._core, session)

    def sessions(self, limit: int | None = None) -> builtins.list[Session]:
        return jobs.sessions.list_sessions(self._core, limit)

    def work_of(self, session_id: str) -> Work:
        """What a session saved and read, and what of it was rejected."""
        return jobs.news.work_of(self._core, session_id)

    def set_summary(self, session_id: str, summary: str) -> Session:
        return jobs.sessions.set_summary(self._core, session_id, summary)

    def briefing(self, project: str | None = None, *, client: str | None = None) -> Briefing:
        """What a session starting in a project is given. `client` leaves out what it loads itself."""
        return jobs.briefing.brief(self._core, validate.project(project), client)

    def context(
        self, project: str | None = None, *, client: str = "claude-code", advise: bool = True
    ) -> Context:
        """The files that a client loads in a project, by default this one, their cost, and advice."""
        found = jobs.briefing.context(self._core, validate.project(project), client)
        if advise and not self.agent:
            found.advice = jobs.advising.advice_for(self._core, found.project, found.client)
        return found

    @property
    def advice(self) -> Advising:
        from brain_tui.sync.advising import Advising

        return Advising(self._core)

    def reminder(self, prompt: str) -> str:
        """A few quoted memories that fit a prompt, or an empty text."""
        return jobs.recall.remind(self._core, prompt)

    def identity(self) -> dict[str, str]:
        return jobs.identity.show(self._core)

    def set_identity(self, **texts: str) -> dict[str, str]:
        """Set `ai`, `user` or both."""
        return jobs.identity.change(self._core, texts)

    def identity_history(self, who: str) -> builtins.list[Version]:
        return jobs.identity.history(self._core, who)

    def working_project(self) -> str | None:
        return jobs.projects.working_project(self._core)

    def projects(self) -> builtins.list[ProjectSummary]:
        return jobs.projects.list_projects(self._core)

    def checkouts(self) -> dict[str, str]:
        """The path of each project's checkout, for the projects that have one."""
        return jobs.projects.checkouts(self._core)

    def rename_project(self, old: str, new: str) -> Changed:
        return stepping.take(self._core, lambda core: jobs.projects.rename(core, old, new))

    # Files and upkeep

    def import_(self, *paths: Readable, **options: Unpack[ImportOptions]) -> Imported:
        return jobs.importing.import_paths(self._core, paths, **options)

    def export(
        self,
        path: Where | None = None,
        *,
        format: str | None = None,
        query: str | None = None,
        overwrite: bool = False,
    ) -> Exported:
        return jobs.exporting.export(
            self._core, Path(path) if path else None, format, query, overwrite=overwrite
        )

    def discover(self, besides: Sequence[str] = ()) -> builtins.list[FoundStore]:
        """Other tools' stores on this computer, except those at the paths `besides`."""
        return jobs.discovery.discover(self._core, besides)

    discover_stores = discover

    def discover_projects(
        self, at: str | Path | None = None, *, only_new: bool = False
    ) -> builtins.list[FoundProject]:
        """The checkouts that agents have worked in, or the one `at` a path; last, the user's own files."""
        return jobs.discovery.discover_projects(self._core, at, only_new=only_new)

    def checkouts_beside(self, found: Sequence[FoundProject]) -> builtins.list[Path]:
        """The checkouts with an agent's file that lie beside these projects or the followed ones."""
        return jobs.discovery.checkouts_beside(self._core, found)

    def status(self) -> Status:
        return jobs.health.status(self._core)

    def health(self) -> Health:
        return jobs.health.health(self._core)

    def doctor(self, *, repair: bool = False) -> Checkup:
        return jobs.doctor.doctor(self._core, repair=repair)

    def compact(self) -> None:
        """Fold the journal into the snapshot now, so that the snapshot alone is complete."""
        jobs.doctor.compact(self._core)

    def download_model(self, progress: Progress = quietly) -> Path:
        """Fetch the embedding model and turn it on. The only call that uses the network."""
        return jobs.doctor.download_model(self._core, progress)
