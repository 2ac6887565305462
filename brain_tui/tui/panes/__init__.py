"""The four panes together: which has the focus, and the actions that only move among them."""

from typing import Any

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.containers import Container
from textual.message import Message
from textual.widgets import Input

from brain_tui.model.errors import BrainError
from brain_tui.model.results import ReviewItem
from brain_tui.search.query import value_of, with_term
from brain_tui.tui.intents import Intent, Say, Selection, ShowQuery
from brain_tui.tui.intents import Perform as Perform
from brain_tui.tui.intents import ShowItem as ShowItem
from brain_tui.tui.keys import rows_moved
from brain_tui.tui.panes.base import ListPane, Pane
from brain_tui.tui.panes.memories import MemoriesPane
from brain_tui.tui.panes.review import ReviewPane
from brain_tui.tui.panes.sessions import SessionsPane
from brain_tui.tui.reading import Overview
from brain_tui.tui.ui import Ui
from brain_tui.tui.views.text import Hint, literal
from brain_tui.tui.widgets.lines import Scroller

_LISTED_BY_ID = 200


class Panes(Container):
    class FocusMoved(Message):
        """By the mouse."""

    def __init__(self, ui: Ui) -> None:
        super().__init__(id="panes")
        self.ui, self.detail = ui, Scroller(id="detail")
        self.sessions, self.memories, self.review = SessionsPane(ui), MemoriesPane(ui), ReviewPane(ui)
        self._lists: tuple[ListPane[Any], ...] = (self.sessions, self.memories, self.review)
        self.all = (*self._lists, Pane(ui, 4, "Detail", self.detail))
        self.current: Pane = self.memories
        self.leading: ListPane[Any] = self.memories
        """The list that Detail follows and that verbs act on."""
        self._detail_of: object = None

    def compose(self) -> ComposeResult:
        yield from self.all

    @property
    def filter(self) -> Input:
        return self.memories.filter

    @property
    def is_filtering(self) -> bool:
        return self.screen.focused is self.filter

    @property
    def item(self) -> ReviewItem | None:
        return self.review.rows.current if self.leading is self.review else None

    def selection(self) -> Selection:
        keys, row = self.ui.keys, self.memories.rows.current
        chosen = Selection(self.memories.overview, row)
        if item := self.item:
            several = (
                f"This item is about several memories; {keys['open']} lists them."
                if item.memory_ids[1:]
                else ""
            )
            return chosen._replace(item=item, items=self.review.marked or [item], objection=several)
        if self.leading is self.memories:
            return chosen._replace(memory_ids=sorted(self.memories.marked))
        session = self.sessions.session if self.leading is self.sessions else None
        return chosen._replace(
            session=session, objection=f"That key acts on a memory; {keys['memories']} goes to them."
        )

    # Showing

    def show(self, overview: Overview) -> None:
        for pane in self._lists:
            pane.overview = overview
        self.sessions.rows.set_items(overview.sessions)
        self.review.show()

    def redraw(self) -> None:
        chosen = (value_of(self.memories.view.query, "session") or "").strip('"') or None
        if (row := self.sessions.rows.position_of(chosen) or 0) != self.sessions.rows.cursor:
            self.sessions.rows.move_to(row)
        self.set_class(self.is_filtering, "-filtering")
        for pane in self._lists:
            pane.redraw()
        content: RenderableType
        try:
            about, content = self.leading.detail()
        except BrainError as error:
            about, content = "", literal(str(error), "error")
        subject = about, getattr(self.leading.rows.current, "id", None)
        self.detail.show(content, keep_place=subject == self._detail_of)
        self._detail_of = subject
        self.all[-1].caption(about)

    def hints(self) -> list[Hint]:
        if self.is_filtering:
            return [("enter", "to the table"), ("tab", "complete"), ("↑ ↓", "move"), ("esc", "clear")]
        reading = self.current.hinted(
            ("down", "scroll"), ("open", "depth"), ("enlarge", "enlarge"), ("back", "back")
        )
        own = self.leading.hints() if self.current is self.leading or self.item else reading
        return [*own, *self.current.hinted(("undo", "undo"), ("help", "help"))]

    # The focus

    def _mark_current(self, pane: Pane) -> None:
        self.current, self.leading = pane, pane if isinstance(pane, ListPane) else self.leading
        for one in self.all:
            one.set_class(one is pane, "-current")
            one.set_class(one is self.leading, "-leading")
        for listed in self._lists:
            listed.rows.active = listed is pane
            listed.rows.refresh()
        self.set_class(self.leading is self.review, "-reviewing")

    def go(self, pane: Pane) -> None:
        self._mark_current(pane)
        self.screen.set_focus(pane.body, scroll_visible=False)

    @property
    def _focused_pane(self) -> Pane:
        return next((one for one in self.all if one.body is self.screen.focused), self.memories)

    def on_descendant_focus(self) -> None:
        if self._focused_pane is not self.current or self.is_filtering != self.has_class("-filtering"):
            self.post_message(self.FocusMoved())

    def follow_focus(self) -> None:
        self._mark_current(self._focused_pane)

    def cycle(self, direction: int) -> None:
        self.go(self.all[(self.all.index(self.current) + direction) % len(self.all)])

    def enlarge(self) -> None:
        self.toggle_class("-enlarged")

    def start_filter(self) -> None:
        field = self.filter
        if field.value and not field.value.endswith(" ") and not self.memories.view.typing:
            field.value += " "
        field.cursor_position = len(field.value)
        self._mark_current(self.memories)
        self.screen.set_focus(field, scroll_visible=False)

    # Other actions

    async def move(self, action: str) -> None:
        self.current.body.move(rows_moved(action, self.current.body.size.height))
        if self.current is self.sessions and (chosen := self.sessions.rows.current):
            await self.memories.set_query(with_term(self.memories.view.query, "session", chosen.key))

    def open(self) -> Intent:
        if self.item and not self.item.verdicts:
            self.review.open_hunches(self.item)
        elif item := self.item:
            return ShowQuery(item.query or f"id:{','.join(item.memory_ids[:_LISTED_BY_ID])} is:any")
        elif self.leading is not self.memories:
            self.go(self.memories)
        else:
            self.set_depth((self.ui.preferences.depth + 1) % 3)
        return None

    def set_depth(self, depth: int) -> None:
        self.ui.preferences.depth = max(0, min(2, depth))
        self.ui.preferences.save()

    async def back(self) -> None:
        if self.has_class("-enlarged"):
            self.enlarge()
        elif self.current is not self.leading:
            self.go(self.leading)
        elif self.memories.marked or self.review.marks:
            self.unmark()
        elif self.memories.view.query:
            await self.memories.set_query("", follow=True)
        else:
            self.go(self.memories)

    def mark(self) -> None:
        if self.item:
            self.review.marks ^= {self.item.id}
        else:
            self.memories.mark(self.selection().memory_id)
        self.leading.rows.move(1)
        self.leading.rows.refresh()

    def mark_range(self) -> None:
        if self.leading is self.memories and self.memories.items:
            self.memories.mark_range()

    def mark_all(self) -> None:
        if self.item:
            self.review.mark_like(self.item)
        else:
            self.go(self.memories)
            self.memories.mark_all()

    def unmark(self) -> None:
        self.memories.unmark()
        self.review.marks = set()
        self.review.rows.refresh()

    def postpone(self) -> Intent:
        if not self.item:
            return self.selection().its_item
        self.review.postpone(self.item)
        return Say("Moved to the end of the queue", "")
