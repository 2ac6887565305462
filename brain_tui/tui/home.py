"""The home screen: it hands each key to its action, and carries out what that asks for."""

import asyncio
import gc
from collections.abc import Awaitable, Callable
from functools import partial
from inspect import isawaitable

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.widgets import Input

from brain_tui.model.errors import InvalidInput, describe_crash
from brain_tui.model.results import ReviewItem
from brain_tui.tui import intents, watcher
from brain_tui.tui.actions import ACTIONS, GROUPS
from brain_tui.tui.intents import Background, Intent, Receipt
from brain_tui.tui.panes import Panes
from brain_tui.tui.reading import Overview, Shown, View, read_all, read_rows
from brain_tui.tui.ui import KeyedScreen, Ui, in_thread
from brain_tui.tui.views import states
from brain_tui.tui.views.text import hint_line, literal
from brain_tui.tui.widgets.lines import Line, TextBlock
from brain_tui.tui.widgets.virtual_list import VirtualList

_FIRST_ROWS_WAIT = 0.15
"""Seconds. Most brains are read by then, and are spared a frame that says "Loading"."""
_TYPING_AHEAD = 0.5
"""Seconds after the start of a long write in which a key counts as typed ahead."""


class Home(KeyedScreen[None]):
    def __init__(self, ui: Ui, problems: list[str]) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = [(0, "-tiny"), (70, "-narrow"), (100, "-usual"), (161, "-wide")]
        self.VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-high")]
        self.panes, self.overview = Panes(ui), Overview()
        self.receipt = TextBlock(literal("\n".join(problems), "warning"), id="receipt")
        self._top_bar = Line(
            lambda width: states.top_bar(ui.brain, self.overview, ui.waiting or ui.progress, width)
        )
        self._footer = Line(lambda width: Text(" ") + hint_line(self._hints(), width - 2, keep_last=2))
        self._sync_is_due = asyncio.Event()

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
    def item(self) -> ReviewItem | None:
        return self.panes.item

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
        if self.receipt.content and ACTIONS[name] not in GROUPS["Move"]:
            self.receipt.show("")
        await self._attempt(lambda: ACTIONS[name].run(self.panes))

    async def _attempt(self, work: Callable[[], Awaitable[Intent] | Intent]) -> None:
        """An error is shown in place, and never ends the app."""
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
            case intents.Write(work):
                await self._changed(await ui.wait_for(ui.write(work)))
            case Background():
                await self._start(intent)
            case Receipt():
                await self._changed(intent)
            case intents.ShowQuery(query):
                await panes.memories.set_query(query)
                panes.go(panes.memories)
            case intents.ShowMemory(memory_id):
                await panes.memories.go_to(memory_id)
                panes.go(panes.memories)
            case intents.ShowItem(fits):
                queue = panes.review.rows
                queue.move_to(next((row for row, item in enumerate(queue.items) if fits(item)), queue.cursor))
                panes.go(panes.review)
            case intents.Perform(name):
                await self.perform(name)
            case intents.OpenBrain(brain, message):
                self.workers.cancel_group(self, "watching")
                ui.brain, self.overview = brain, Overview()
                panes.unmark()
                panes.filter.value = ""
                panes.go(panes.memories)
                await self._open(self._show_first_rows)
                self._say(message, "")

    async def _changed(self, receipt: Receipt) -> None:
        panes, before, then = self.panes, self.overview.queue, receipt.then
        self._show(await self.ui.read(partial(read_all, self.ui.brain, panes.memories.view)))
        self._sync_is_due.set()
        self.receipt.show(
            states.receipt(receipt.message, self.ui.keys["undo"] if receipt.undoable else "", receipt.notes)
        )
        if receipt.unmarks:
            panes.unmark()
        if isinstance(then, intents.ShowReturned):
            known = {item.id for item in before}
            ids = (
                (item.id for item in panes.review.items if item.id not in known)
                if panes.item
                else iter(then.ids)
            )
            if (row := panes.leading.rows.position_of(next(ids, ""))) is not None:
                panes.leading.rows.move_to(row)
        elif not isinstance(then, intents.ShowItem) or (
            panes.review.items and self.is_active and not panes.is_filtering
        ):
            await self._carry_out(then)

    async def _start(self, job: Background) -> None:
        ui, loop = self.ui, asyncio.get_running_loop()
        if ui.progress:
            raise InvalidInput("Wait for the job in the top bar to finish.")

        def progress(stage: str, done: int, total: int) -> None:
            loop.call_soon_threadsafe(setattr, ui, "progress", states.progress_text(stage, done, total))

        def finish() -> Receipt:
            ui.progress = ""
            # Someone who has gone on working must not have the focus moved under their next key.
            is_left_alone = ui.keys_typed == typed
            return running.result() if is_left_alone else running.result()._replace(then=None)

        ui.progress = "Working…"
        running = asyncio.ensure_future(
            (ui.write if job.is_write else in_thread)(partial(job.work, progress))
        )
        await asyncio.wait([running], timeout=_TYPING_AHEAD if job.is_write else 0)
        if running.done() or ui.typed_ahead:
            await ui.wait_for(asyncio.wait([running]))
            ui.progress = ""
            await self._changed(running.result())
        else:
            typed = ui.keys_typed
            running.add_done_callback(lambda _: self._later(finish))

    # Showing

    async def _show_first_rows(self) -> None:
        try:
            self.panes.memories.show(await in_thread(partial(read_rows, self.ui.brain, View())), follow=False)
            self._redraw()
        except Exception:
            return  # Reading it all will name the cause.

    async def _open(self, first_rows: Callable[[], Awaitable[None]]) -> None:
        """The first rows are painted before the queue is worked out. Keys wait for both."""
        brain, painted = self.ui.brain, asyncio.Event()
        await first_rows()
        self.call_after_refresh(painted.set)
        await painted.wait()
        shown = await self.ui.read(partial(read_all, brain, View()))
        await self._attempt(lambda: self._show(shown))
        gc.freeze()  # What is loaded by now stays, so collections need not pause to walk it.
        gc.enable()

        def show(news: Shown, replacing: Overview) -> None:
            self._later(partial(self._show_news, news, replacing))

        for loop in (
            watcher.watch(brain, lambda: (self.overview, self.panes.memories.view), show),
            watcher.keep_in_step(brain, self._sync_is_due, self._say),
        ):
            self.run_worker(loop, group="watching")

    def _show_news(self, news: Shown, replacing: Overview) -> None:
        """If a key has changed the screen since the news was read, the next look brings it again."""
        if self.overview is replacing and news.rows.view == self.panes.memories.view:
            self._show(news)

    def _show(self, shown: Shown) -> None:
        self.overview = shown.overview
        self.panes.show(shown.overview)
        self.panes.memories.show(shown.rows)

    def _say(self, text: str, style: str = "error") -> None:
        self.receipt.show(literal(text, style))

    def _redraw(self) -> None:
        self.panes.redraw()
        self._redraw_bars()

    def _redraw_bars(self) -> None:
        self._top_bar.redraw()
        self._footer.redraw()
