"""The home screen: it hands each key to its action, and carries out what that asks for."""

import asyncio
import gc
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from inspect import isawaitable
from typing import Any

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.widgets import Input

from brain_tui.model.errors import InvalidInput, describe_crash
from brain_tui.model.review import ReviewItem
from brain_tui.model.sections import Section
from brain_tui.model.transfers import FoundProject
from brain_tui.tui import intents, watcher
from brain_tui.tui.actions import ACTIONS, GROUPS
from brain_tui.tui.intents import Background, Intent, Receipt
from brain_tui.tui.overview import Overview, Shown, View, read_all, read_first_rows, tokens_of_stores
from brain_tui.tui.panes import Panes
from brain_tui.tui.preferences import Visit
from brain_tui.tui.ui import KeyedScreen, Ui, in_thread
from brain_tui.tui.views import states
from brain_tui.tui.views.formatting import hint_line, literal
from brain_tui.tui.widgets.pager import Pager
from brain_tui.tui.widgets.themed import TextBlock, TextLine
from brain_tui.tui.widgets.virtual_list import VirtualList

_FIRST_ROWS_WAIT = 0.5
"""Seconds for which the first frame waits for rows, so that most brains never show "Loading"."""
_TYPING_AHEAD = 0.5
"""Seconds after the start of a long write in which a key counts as typed ahead."""


class Home(KeyedScreen[None]):
    def __init__(self, ui: Ui, problems: list[str], since: datetime | None) -> None:
        super().__init__()
        self.panes, self.overview, self._since = Panes(ui), Overview(), since
        self.receipt = TextBlock(literal("\n".join(problems), "warning"), id="receipt")
        self._top_bar = TextLine(
            lambda width: states.top_bar(ui.brain, self.overview, self.view, self._busy(), ui.keys, width)
        )
        self._footer = TextLine(lambda width: Text(" ") + hint_line(self._hints(), width - 2, keep_last=2))
        self._sync_is_due, self._news_seen = asyncio.Event(), datetime.min.replace(tzinfo=UTC)
        self._opening: Callable[[], Awaitable[None]] | None = None
        """Waits for the rest of the brain, while only its first rows are shown."""
        self._next_jobs: list[Background] = []
        self.has_caught_up = False
        """Whether the first sync has been shown, after which the cursor moves only for a key."""

    def compose(self) -> ComposeResult:
        yield from (self._top_bar, self.panes, self.receipt, self._footer)

    async def on_mount(self) -> None:
        for name in ("progress", "waiting"):
            self.watch(self.ui, name, self._redraw_bars, init=False)
        self.panes.go(self.panes.memories)
        self._redraw()
        first_rows = self.run_worker(self._show_first_rows())
        await asyncio.wait([asyncio.ensure_future(first_rows.wait())], timeout=_FIRST_ROWS_WAIT)
        self.ui.later(partial(self._open, first_rows.wait))

    @property
    def view(self) -> View:
        return self.panes.memories.view

    def on_unmount(self) -> None:
        self._note_the_visit()

    def _busy(self) -> str:
        """What the top bar says is under way. Until the first sync is over, its counts are not final."""
        is_syncing = not self.has_caught_up and self.overview.size_of(None).synced > 0
        return self.ui.waiting or self.ui.progress or ("Syncing…" if is_syncing else "")

    def _hints(self) -> list[tuple[str, str]]:
        return [("ctrl+c", "quit")] if self.ui.waiting else self.panes.hints()

    # Keys and the mouse

    async def take_key(self, key: str) -> bool:
        if not self.panes.is_filtering:
            if name := self.ui.keys.action_for(key):
                await self.perform(name)
            return bool(name)
        is_taken = True

        async def edit() -> None:
            nonlocal is_taken
            is_taken = await self.panes.memories.edit_filter(key)
            if key in ("enter", "escape"):
                self.panes.go(self.panes.memories)

        await self._attempt(edit)
        return is_taken

    async def perform(self, name: str) -> None:
        rows = self.panes.memories.rows
        if not (name in ("down", "up") and rows.cursor + 1 < len(rows.items)):
            await self._finish_opening()
        if self.receipt.content and ACTIONS[name] not in GROUPS["Move"]:
            self.receipt.show("")
        if name == "news":
            self._news_seen = self.ui.brain.now()
        await self._attempt(lambda: ACTIONS[name].run(self.panes))

    async def _attempt(self, work: Callable[[], Awaitable[Intent] | Intent]) -> None:
        """Run an action and carry out its intent. An error is shown in the receipt line."""
        try:
            intent = work()
            await self._carry_out(await intent if isawaitable(intent) else intent)
            self._redraw()
        except Exception as error:
            self._say(describe_crash(error))

    def _later(self, work: Callable[[], Awaitable[Intent] | Intent]) -> None:
        self.ui.later(partial(self._attempt, work))

    @on(Input.Changed)
    def _filter_edited(self) -> None:
        if self.panes.filter.value != self.panes.memories.view.query:
            self._later(self.panes.memories.apply_filter)

    @on(Panes.FocusMoved)
    def _focus_moved(self) -> None:
        self._later(self.panes.follow_focus)

    @on(Pager.Scrolled)
    @on(Panes.Resized)
    def _room_changed(self) -> None:
        self._redraw()

    @on(VirtualList.Clicked)
    def _clicked(self, message: VirtualList.Clicked) -> None:
        self._later(partial(message.rows.move_to, message.row))
        self._later(partial(self.panes.move, ""))
        if message.twice:
            self._later(lambda: intents.Perform("open"))

    # Intents

    async def _carry_out(self, intent: Intent) -> None:
        ui, panes = self.ui, self.panes
        match intent:
            case intents.Say(message, style):
                self._say(message, style)
            case intents.WriteStep(work):
                from brain_tui.tui.screens.dialog import agreed

                await self._changed(await agreed(ui, work))
            case Background():
                await self._start(intent)
            case Receipt():
                await self._changed(intent)
            case intents.ShowSection(section):
                await self._look(section=section)
            case intents.ShowClient(name):
                await self._look(client=name)
            case intents.ShowQuery(query, is_narrowed):
                if not is_narrowed and panes.section:
                    await self._look(section=None)
                await panes.memories.set_query(query)
                panes.go(panes.memories)
            case intents.ShowMemory(memory_id):
                if panes.section and not panes.section.holds(ui.brain.show(memory_id)):
                    await self._look(section=None)
                await panes.memories.go_to(memory_id)
                panes.go(panes.memories)
            case intents.ShowItem(fits):
                queue = panes.review.rows
                if panes.section and not any(map(fits, queue.items)):
                    await self._widen_for(fits)
                queue.move_to(next((row for row, item in enumerate(queue.items) if fits(item)), queue.cursor))
                panes.go(panes.review)
            case intents.Perform(name):
                await self.perform(name)
            case intents.ReadOn(is_item):
                (panes.detail.leave if is_item else panes.detail.step_on)()
            case intents.OpenBrain(brain, message, since):
                self.workers.cancel_group(self, "watching")
                self._note_the_visit()
                ui.brain, self.overview, self._since = brain, Overview(), since
                panes.unmark()
                panes.filter.value = ""
                panes.go(panes.memories)
                await self._open(self._show_first_rows)
                self._say(message, "")

    async def _changed(self, receipt: Receipt) -> None:
        panes, before, then = self.panes, self.overview.queue, receipt.then
        await self._look()
        self._sync_is_due.set()
        self.receipt.show(
            states.receipt(receipt.message, self.ui.keys["undo"] if receipt.undoable else "", receipt.notes)
        )
        if receipt.unmarks:
            panes.unmark()
        if isinstance(then, intents.ShowReturned):
            panes.detail.awaits_return = bool(panes.detail.current)
            known = {item.id: item.places for item in before}
            ids = (
                (item.id for item in panes.review.items if known.get(item.id) != item.places)
                if panes.item
                else iter(then.ids)
            )
            if (
                not panes.detail.current
                and (row := panes.leading.rows.position_of(next(ids, ""))) is not None
            ):
                panes.leading.rows.move_to(row)
        elif not isinstance(then, intents.ShowItem) or (
            panes.review.items and self.is_active and not panes.is_filtering
        ):
            await self._carry_out(then)

    async def _start(self, job: Background) -> None:
        ui, loop = self.ui, asyncio.get_running_loop()
        if ui.progress and job.is_write:
            self._next_jobs.append(job)
            self._say("That starts when the job in the top bar has finished.", "")
            return
        if ui.progress:
            raise InvalidInput("Wait for the job in the top bar to finish.")

        def progress(stage: str, done: int, total: int) -> None:
            loop.call_soon_threadsafe(setattr, ui, "progress", states.progress_text(stage, done, total))

        async def finish(*, is_left_alone: bool = True) -> None:
            """Show the job's receipt. The focus moves only if no key was pressed while the job ran."""
            try:
                if job.is_write:
                    await self._brought_in(before, is_left_alone=is_left_alone)
            finally:
                ui.progress = ""
                if self._next_jobs:
                    self._later(partial(self._start, self._next_jobs.pop(0)))
            await self._changed(running.result() if is_left_alone else running.result()._replace(then=None))

        ui.progress, before = "Working…", self.overview
        running = asyncio.ensure_future(
            (ui.write if job.is_write else in_thread)(partial(job.work, progress))
        )
        await asyncio.wait([running], timeout=_TYPING_AHEAD if job.is_write else 0)
        if running.done() or ui.typed_ahead:
            await ui.wait_for(asyncio.wait([running]))
            await finish()
        else:
            typed = ui.keys_typed
            running.add_done_callback(
                lambda _: self._later(lambda: finish(is_left_alone=ui.keys_typed == typed))
            )

    async def _brought_in(self, before: Overview, *, is_left_alone: bool) -> None:
        """After an import, show the project that grew, and keep the imported memories out of the news."""
        section, was_news = self.panes.section, before.news.events or before.news.projects
        await self._look(**({} if was_news else {"since": self.ui.brain.now()}))
        grown = {one.project for one, size in self.overview.sizes.items() if size != before.size_of(one)}
        if is_left_alone and grown and not (section and section.by == "project" and section.project in grown):
            here = self.ui.brain.working_project()
            await self._look(section=Section(here) if here and here in grown else None)

    async def _widen_for(self, fits: Callable[[ReviewItem], bool]) -> None:
        if any(map(fits, await self.ui.read(self.ui.brain.review))):
            await self._look(section=None)

    # Visits

    def _first_view(self) -> View:
        visit = None if self._since else self.ui.preferences.visits.get(str(self.ui.brain.path))
        return (
            View(since=visit.at, known=visit.projects, tokens_then=visit.stores)
            if visit
            else View(since=self._since or self.ui.brain.now())
        )

    def _note_the_visit(self) -> None:
        brain, view = self.ui.brain, self.view
        if not self._since and self.overview.sizes:
            known = view.known | {project.path for project in view.projects}
            # What is new or changed waits in the queue, but only the news tells that a rule is gone.
            gone = (one for one in self.overview.news.events if one.what == "gone" and one.memory.protected)
            unseen = [one.at - timedelta(seconds=1) for one in gone if one.at > self._news_seen]
            tokens = {one.key: size for one, size in tokens_of_stores(self.overview.sizes).items() if one.key}
            self.ui.preferences.visits[str(brain.path)] = Visit(min([brain.now(), *unseen]), known, tokens)
            self.ui.preferences.save()

    async def _catch_up(self, keys_typed: int) -> None:
        """After the first sync, move the cursor to a changed memory, unless a key has been pressed."""
        await self._look()
        changed = (event.memory.id for event in self.overview.news.events if event.what == "changed")
        rows = self.panes.memories.rows
        if self.ui.keys_typed == keys_typed:
            rows.move_to(
                next((row for row in map(rows.position_of, changed) if row is not None), rows.cursor)
            )
        self.has_caught_up = True

    async def _look_for_projects(self, keys_typed: int) -> None:
        brain = self.ui.brain
        with suppress(Exception):  # The Import screen would name the cause.
            projects = await in_thread(
                lambda: brain.discover_projects(only_new=True) if brain.sync.followed() else []
            )
            if projects:
                self._later(partial(self._offer, projects, keys_typed))

    async def _offer(self, projects: list[FoundProject], keys_typed: int) -> None:
        await self._look(projects=projects)
        here = self.ui.brain.working_project()
        if self.ui.keys_typed == keys_typed and any(
            one.name == here for one in self.overview.offered if here
        ):
            await self._look(section=Section(here))

    # Showing

    async def _show_first_rows(self) -> None:
        self.panes.memories.view = view = self._first_view()
        try:
            rows = await in_thread(partial(read_first_rows, self.ui.brain, view, self.ui.size.height))
            self.panes.memories.show(rows, follow=False)
            self._redraw()
        except Exception:
            return  # Reading it all will name the cause.

    async def _open(self, first_rows: Callable[[], Awaitable[None]]) -> None:
        """Paint the first rows, and read the rest of the brain. Meanwhile only the cursor keys work."""
        brain, painted, typed = self.ui.brain, asyncio.Event(), self.ui.keys_typed - len(self.ui.typed_ahead)
        await first_rows()
        self.call_after_refresh(painted.set)
        await painted.wait()
        reading = asyncio.ensure_future(in_thread(partial(read_all, brain, self.view)))

        async def finish() -> None:
            self._show(await self.ui.wait_for(reading))
            self._watch(typed)

        self._opening, self.ui.is_opening = finish, True
        reading.add_done_callback(lambda _: self.ui.later(self._finish_opening))

    async def _finish_opening(self) -> None:
        if finish := self._opening:
            self._opening, self.ui.is_opening = None, False
            await self._attempt(finish)

    def _watch(self, typed: int) -> None:
        """Start the watchers. `typed` is the number of keys from before the brain was opened."""
        brain = self.ui.brain
        gc.freeze()  # What is loaded by now stays, so collections need not pause to walk it.
        gc.enable()

        def show(news: Shown, replacing: Overview) -> None:
            self._later(partial(self._show_news, news, replacing))

        def caught_up() -> None:
            self.ui.reads_sessions = True
            self._later(partial(self._catch_up, typed))
            for work in (
                self._look_for_projects(typed),
                watcher.repeat(brain.sync.read_transcripts),
                watcher.repeat(brain.lessons.refresh),
            ):
                self.run_worker(work, group="watching")

        for loop in (
            watcher.watch(brain, lambda: (self.overview, self.view), show),
            watcher.keep_in_step(brain, self._sync_is_due, self._say, caught_up),
        ):
            self.run_worker(loop, group="watching")

    def _show_news(self, news: Shown, replacing: Overview) -> None:
        """Show what the watcher read, unless a key has since changed the screen. It will then read again."""
        if self.overview is replacing and news.rows.view == self.view:
            self._show(news)

    async def _look(self, **changes: Any) -> None:
        """Read the brain again, with these changes to the view."""
        self._show(await self.ui.read(partial(read_all, self.ui.brain, self.view._replace(**changes))))

    def _show(self, shown: Shown) -> None:
        self.overview = shown.overview
        self.panes.show(shown)

    def _say(self, text: str, style: str = "error") -> None:
        self.receipt.show(literal(text, style))

    def _redraw(self) -> None:
        self.panes.redraw()
        self._redraw_bars()

    def _redraw_bars(self) -> None:
        self._top_bar.redraw()
        self._footer.redraw()
