"""The home screen: it holds what is shown, and hands each key to its verb."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult

from brain_tui.brain import Brain
from brain_tui.model.errors import InvalidInput, describe_crash
from brain_tui.model.memory import Memory
from brain_tui.model.results import Changed, ReviewItem
from brain_tui.search.query import parse, value_of
from brain_tui.tui.actions import ACTIONS, Action, Keymap
from brain_tui.tui.marks import Marks
from brain_tui.tui.screens import presenting
from brain_tui.tui.screens.base import KeyedScreen
from brain_tui.tui.screens.panes import DETAIL, MEMORIES, REVIEW, Panes
from brain_tui.tui.state import Discovery, Overview, Rows, View, discover, read_overview, read_rows
from brain_tui.tui.views import states
from brain_tui.tui.views.text import hint_line, literal
from brain_tui.tui.watcher import Loaded, News, Watcher
from brain_tui.tui.widgets.lines import Line, Note
from brain_tui.tui.widgets.virtual_list import VirtualList

if TYPE_CHECKING:
    from brain_tui.model.keywords import Progress

T = TypeVar("T")
_FIRST_ROWS_WAIT = 0.15
"""Seconds. Most brains are read by then, and are spared a frame that says "Loading"."""


class Home(KeyedScreen):
    def __init__(self, brain: Brain, problems: list[str]) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = [(0, "-tiny"), (70, "-narrow"), (100, "-usual"), (161, "-wide")]
        self.VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-high")]
        self.panes = Panes(self)
        self.top_bar = Line(self._draw_top_bar)
        self.receipt = Note(literal("\n".join(problems), "warning"), id="receipt")
        self.footer = Line(
            lambda width: Text(" ") + hint_line(presenting.hints(self), width - 2, keep_last=2)
        )
        self.own_brain = brain
        """The one to go back to from the demo."""
        self.busy = ""
        self._reset(brain)

    def _reset(self, brain: Brain) -> None:
        self.brain, self.view, self.overview, self.marks = brain, View(), Overview(), Marks()
        self.words: list[str] = []
        self.recent: list[Memory] = []
        self.postponed: dict[str, int] = {}
        self.failure = self.query_problem = ""
        self._detail_of: object = None
        self._watcher = Watcher(brain, lambda: self.view, self.post_message)

    def compose(self) -> ComposeResult:
        yield from (self.top_bar, self.panes, self.receipt, self.footer)

    def on_mount(self) -> None:
        table = self.panes.memories
        table.is_marked = lambda row: self.marks.covers(table, row)
        queue = self.panes.review
        queue.is_marked = lambda row: queue.items[row].id in self.marks.items
        self.panes.filter.cursor_blink = False
        self.focus_pane(MEMORIES)
        self._watcher.start()
        self._watcher.has_rows.wait(_FIRST_ROWS_WAIT)
        self.ready.set()

    def on_unmount(self) -> None:
        self._watcher.stop()

    @property
    def keys(self) -> Keymap:
        return self.ui.keymap

    @property
    def is_filtering(self) -> bool:
        return self.focused is self.panes.filter

    @property
    def item(self) -> ReviewItem | None:
        """The review item that verbs act on, if the queue is in front."""
        return self.panes.review.current if self.panes.leading == REVIEW else None

    @property
    def marked_items(self) -> list[ReviewItem]:
        marked = self.marks.items
        return [item for item in self.panes.review.items if item.id in marked] if marked and self.item else []

    @cached_property
    def found(self) -> Discovery:
        return discover(self.brain)

    def _draw_top_bar(self, width: int) -> Text:
        brain, overview = self.brain, self.overview
        return states.top_bar(
            brain.path.name, overview.current, self.busy, overview.queue, brain.now(), width
        )

    # Keys and the mouse

    async def take_key(self, key: str) -> bool:
        if self.is_filtering:
            return self.attempt(partial(_verb("finding.filter_key"), self, key)) is not False
        if action := self.keys.action_for(key):
            self.perform(action)
        return action is not None

    def perform(self, action: Action) -> None:
        if self.receipt.content and not action.verb.startswith("moving."):
            self.receipt.show("")
        if self.overview.revision < 0 and not self.failure and action.name != "quit":
            self.attempt(self.reload)  # A key typed ahead must act on the real rows.
        arguments = () if action.argument is None else (action.argument,)
        self.attempt(partial(_verb(action.verb), self, *arguments))

    def attempt(self, work: Callable[[], T]) -> T | None:
        """An error is shown in place, and never ends the app."""
        try:
            return work()
        except Exception as error:
            self.say(describe_crash(error), "error")
            return None

    def on_input_changed(self) -> None:
        self.attempt(self.apply_filter)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if self.focused is event.widget:
            widgets = self.panes.widgets
            self.panes.show_focus(next((n for n, one in enumerate(widgets) if one is event.widget), MEMORIES))
            self.redraw()

    def on_virtual_list_clicked(self, message: VirtualList.Clicked) -> None:
        self.attempt(partial(_verb("moving.step"), self, 0))
        if message.twice:
            self.perform(ACTIONS["open"])

    # What verbs call

    def say(self, text: str, style: str = "") -> None:
        self.receipt.show(literal(text, style))

    def changed(self, result: Changed | str, *, undoable: bool = True) -> None:
        """After a change: read the brain again, and leave a receipt."""
        self.reload()
        self._watcher.sync_soon()
        receipt = literal(result if isinstance(result, str) else result.message, "success")
        if undoable and (isinstance(result, str) or result.changed or result.message != "Nothing to change"):
            receipt += Text.assemble((" · ", "muted"), (self.keys["undo"], "key"), (" to undo", "muted"))
        notes = [] if isinstance(result, str) else result.notes
        self.receipt.show(
            Text(" ").join([receipt + "." if notes else receipt, *(literal(n, "muted") for n in notes)])
        )

    def focus_pane(self, pane: int) -> None:
        self.panes.show_focus(pane)
        self.set_focus(self.panes.widgets[pane], scroll_visible=False)
        self.redraw()

    def set_query(self, query: str, *, follow: bool = False) -> None:
        self.panes.filter.value, self.panes.filter.cursor_position = query, len(query)
        self.set_view(self.view._replace(query=query, typing=False), follow=follow)

    def apply_filter(self) -> None:
        if (typed := self.panes.filter.value) != self.view.query:
            self.set_view(self.view._replace(query=typed, typing=True), follow=not typed)

    def set_view(self, view: View, *, follow: bool) -> None:
        self.view = view
        with suppress(InvalidInput):
            self.words = parse(view.query, typing=True).text.split()
        self._show_rows(read_rows(self.brain, view), follow=follow)
        self.redraw()

    def reload(self) -> None:
        overview = read_overview(self.brain)
        self._watcher.shown_revision = overview.revision
        self._show(read_rows(self.brain, self.view), overview)

    def open_brain(self, brain: Brain) -> None:
        self._watcher.stop()
        self._reset(brain)
        self.panes.filter.value = ""
        self._show(Rows(self.view, []), self.overview)
        self._watcher.start()
        self.focus_pane(MEMORIES)

    def in_background(self, work: "Callable[[Progress], T]", then: Callable[[T], None]) -> None:
        if self.busy:
            raise InvalidInput("Wait for the job in the top bar to finish.")

        def progress(stage: str, done: int, total: int) -> None:
            if (text := states.progress_text(stage, done, total)) != self.busy:
                self.busy = text
                self.call_later(self.top_bar.refresh)

        def finish(outcome: Callable[[], None]) -> None:
            self.busy = ""
            self.top_bar.refresh()
            self.attempt(outcome)

        def run() -> None:
            try:
                self.call_later(finish, partial(then, work(progress)))
            except Exception as error:
                self.call_later(finish, partial(self.say, describe_crash(error), "error"))

        progress("Working", 0, 0)
        threading.Thread(target=run, daemon=True).start()

    # Showing

    def on_loaded(self, message: Loaded) -> None:
        revision = message.overview.revision if message.overview else -1
        if message.brain is self.brain and revision >= self.overview.revision:
            rows = message.rows if message.rows.view == self.view else None
            self.attempt(lambda: self._show(rows or read_rows(self.brain, self.view), message.overview))
            self.call_after_refresh(self._watcher.painted.set)

    def on_news(self, message: News) -> None:
        if message.is_fatal:
            self.failure = message.text
            self._show(Rows(self.view, []), None)
            self.overview = Overview()
        else:
            self.say(message.text, "error" if message.is_error else "")

    def _show(self, rows: Rows, overview: Overview | None) -> None:
        if overview:
            self.overview, self.failure = overview, ""
            self.panes.sessions.set_items(overview.sessions)
            self.show_queue()
        self._show_rows(rows, follow=True)
        self.redraw()

    def show_queue(self) -> None:
        queue = sorted(self.overview.queue, key=lambda item: self.postponed.get(item.id, 0))
        # While nobody is in the queue, its cursor waits on what matters most.
        self.panes.review.set_items(queue, follow=self.panes.leading == REVIEW)
        self.panes.review.when_empty = presenting.no_review(self)

    def _show_rows(self, rows: Rows, *, follow: bool) -> None:
        table, sessions = self.panes.memories, self.panes.sessions
        self.query_problem = rows.problem
        self.recent = self.recent if rows.view.query else rows.memories[:2_000]
        self.marks.rows_changing(table, rows.memories)
        table.set_items(rows.memories, follow=follow)
        self.panes.header.redraw()
        chosen = (value_of(self.view.query, "session") or "").strip('"') or None
        sessions.move_to(sessions.position_of(chosen) or 0)

    def redraw(self) -> None:
        panes = self.panes
        if not panes.memories.items:
            panes.memories.when_empty = presenting.no_memories(self)
        panes.set_class(self.is_filtering, "-filtering")
        about, content = presenting.detail(self)
        subject = about, getattr(panes.lists[panes.leading].current, "id", None)
        panes.detail.show(content, keep_place=subject == self._detail_of)
        self._detail_of = subject
        panes.caption(DETAIL, about)
        presenting.captions(self)
        self.top_bar.redraw()
        self.footer.redraw()


def _verb(name: str) -> Callable[..., object]:
    """A verb's module loads on its first key, so that dialogs cost nothing at start."""
    module, _, function = name.partition(".")
    found: Callable[..., object] = getattr(import_module(f"brain_tui.tui.verbs.{module}"), function)
    return found
