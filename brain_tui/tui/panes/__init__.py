"""The four panes together: which has the focus, and the actions that only move among them."""

from typing import Any

from textual.app import ComposeResult
from textual.containers import Container
from textual.geometry import Region
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input

from brain_tui.model.errors import BrainError
from brain_tui.model.review import ReviewItem
from brain_tui.model.sections import Section
from brain_tui.tui.intents import Intent, Say, Selection, ShowQuery, ShowSection
from brain_tui.tui.keys import rows_moved
from brain_tui.tui.overview import Overview, Shown
from brain_tui.tui.panes.base import ListPane, Pane
from brain_tui.tui.panes.detail import DetailPane
from brain_tui.tui.panes.layout import Name, Placed, arrange
from brain_tui.tui.panes.memories import MemoriesPane
from brain_tui.tui.panes.review import ReviewPane
from brain_tui.tui.panes.sessions import SessionsPane
from brain_tui.tui.ui import Ui
from brain_tui.tui.views import memory as memory_view
from brain_tui.tui.views import welcome
from brain_tui.tui.views.formatting import Hint, literal
from brain_tui.tui.views.page import Page

_LISTED_BY_ID = 200
_BORDERS = 2


class Panes(Container):
    class FocusMoved(Message):
        """The mouse has moved the focus to another pane."""

    class Resized(Message):
        pass

    def __init__(self, ui: Ui) -> None:
        super().__init__(id="panes")
        self.ui, self.detail = ui, DetailPane(ui)
        self.sessions, self.memories, self.review = SessionsPane(ui), MemoriesPane(ui), ReviewPane(ui)
        self._lists: tuple[ListPane[Any], ...] = (self.sessions, self.memories, self.review)
        self.all = (*self._lists, self.detail)
        self.current: Pane = self.memories
        self.leading: ListPane[Any] = self.memories
        """The list that Detail follows and that verbs act on."""
        self.memories.add_class("-current")  # Once mounted, this would style every widget in it again.
        self._is_enlarged, self._placed, self._needed = False, Placed(), 0
        self._page_of: tuple[object, ...] = ()
        self._is_astray = False
        """Whether the passage cursor is still in a text that the leading list has moved away from."""

    def compose(self) -> ComposeResult:
        yield from self.all

    @property
    def layout(self) -> Placed:
        return self._placed

    @property
    def overview(self) -> Overview:
        return self.memories.overview

    @property
    def section(self) -> Section | None:
        return self.memories.view.section

    @property
    def filter(self) -> Input:
        return self.memories.filter

    @property
    def is_filtering(self) -> bool:
        return self.screen.focused is self.filter

    @property
    def item(self) -> ReviewItem | None:
        return self.review.rows.current if self.leading is self.review and not self._is_astray else None

    def selection(self) -> Selection:
        chosen = self._under_the_passage_cursor() if self.detail.current else self._in_the_list()
        memory_id = chosen.item.memory_ids[:1] if chosen.item else [chosen.row.id] if chosen.row else []
        pager = self.detail.pager
        asked = (
            at
            for at, piece in enumerate(pager.page.pieces)
            if piece.sign == "+" or (self.item and self.item.query)
        )
        return chosen._replace(
            client=self.memories.view.client,
            is_cut_off=any(at not in pager.in_view for at in asked),
            section=self.section,
            text_row=self.detail.row_in(*memory_id) if memory_id else None,
        )

    def _under_the_passage_cursor(self) -> Selection:
        """The selection in Detail. It has the review item only if the cursor is in that item's memory."""
        stops, item = self.detail.chosen, self.item
        ids = list(dict.fromkeys(stop.memory.id for stop in stops))
        chosen = Selection(
            self.overview, stops[0].memory, ids, passages=[one.number for one in stops if one.number]
        )
        is_its_item = item and set(item.memory_ids[:1]) == set(ids) and not item.query
        return (
            chosen._replace(is_reading=True, item=item, items=[item])
            if item and is_its_item
            else chosen._replace(is_reading=True)
        )

    def _in_the_list(self) -> Selection:
        keys, chosen = self.ui.keys, Selection(self.overview, self.memories.rows.current)
        if item := self.item:
            is_of_one = len(item.memory_ids) <= 1 or item.is_of_lines
            several = f"This item is about several memories; {keys['open']} lists them."
            return chosen._replace(
                item=item, items=self.review.rows.marked or [item], objection="" if is_of_one else several
            )
        if self.leading is self.memories:
            return chosen._replace(memory_ids=sorted(map(str, self.memories.rows.marks)))
        session = self.sessions.session if self.leading is self.sessions else None
        return chosen._replace(
            session=session, objection=f"That key acts on a memory; {keys['memories']} goes to them."
        )

    # Showing

    def show(self, shown: Shown) -> None:
        is_elsewhere = shown.rows.view.section != self.section
        for pane in self._lists:
            pane.overview = shown.overview
        self.sessions.show(shown.rows.view.section)
        self.review.show()
        self.memories.show(shown.rows, follow=not is_elsewhere)
        if is_elsewhere:
            self.unmark()

    def on_resize(self) -> None:
        self.post_message(self.Resized())

    def redraw(self) -> None:
        self.set_class(self.is_filtering, "-filtering")
        pager, is_reading = self.detail.pager, self.current is self.detail
        now_of = (
            self.leading,
            self.leading.rows.current,
            self.memories.view,
            self.ui.preferences.depth,
            is_reading,
        )
        is_new = now_of != self._page_of[1:] or self.overview is not self._page_of[0]
        before, self._page_of = pager.page, (self.overview, *now_of)
        self._lay_out(self._page() if is_new else before)
        if not is_reading:
            self.detail.leave()
        elif is_new:
            self.detail.walk(anew=not _is_same_text(before, pager.page))
        for pane in self._lists:
            pane.redraw()
        self.detail.redraw(self.overview)

    def _page(self) -> Page:
        brain, stop, found = self.ui.brain, self.detail.current, self.overview.found
        self._is_astray, is_reading = False, self.current is self.detail
        if found and found.memories:
            return Page.of("found on this computer", welcome.stores(found))
        try:
            page = self.leading.detail(is_whole=is_reading)
            if not (is_reading and stop) or _is_same_text(page, self.detail.pager.page):
                return page
            # A cut may settle the item or take the row away. The next key must still land in this text.
            own = [one for one in brain.document(brain.show(stop.memory.id)) if one.in_use]
            self._is_astray = bool(own)
            return (
                memory_view.document(own, self.overview, cites=self.ui.preferences.depth == 2)
                if own
                else page
            )
        except BrainError as error:
            return Page.of("", literal(str(error), "error"))

    def _lay_out(self, page: Page) -> None:
        size, pager = self.size or self.app.size, self.detail.pager

        def arranged(needed: int) -> dict[Name, Region]:
            return arrange(
                size,
                self.leading.key,
                self.current.key,
                is_enlarged=self._is_enlarged,
                needed=needed + _BORDERS,
                projects=len(self.sessions.items) + _BORDERS,
            )

        pager.show(page, arranged(0)["detail"].width - _BORDERS)
        # The table keeps its height while a filter is typed.
        self._needed = self._needed if self.is_filtering else pager.needs(2 * size.height // 3)
        regions = arranged(self._needed)
        pager.fit(regions["detail"].height - _BORDERS)
        placed: dict[Widget, Region] = {pane: regions[pane.key] for pane in self.all if pane.key in regions}
        if placed != self._placed.regions:
            self._placed.regions = placed
            self.detail.refresh(layout=True)  # Only a child can make Textual forget the old arrangement.

    def hints(self) -> list[Hint]:
        if self.is_filtering:
            return [("enter", "to the table"), ("tab", "complete"), ("↑ ↓", "move"), ("esc", "clear")]
        is_own = self.current is self.detail and (self.detail.current or not self.item)
        own = self.detail.hints() if is_own else self.leading.hints()
        reading = [("mark", "read on")] if self._turns_pages and self.detail.pager.runs_on() else []
        return [
            *self.current.hinted(*reading),
            *own,
            *self.current.hinted(("undo", "undo"), ("help", "help")),
        ]

    # The focus

    def _mark_current(self, pane: Pane) -> None:
        self.current, self.leading = pane, pane if isinstance(pane, ListPane) else self.leading
        for one in self.all:
            one.set_class(one is pane, "-current")
        for listed in self._lists:
            listed.rows.active, listed.is_leading = listed is pane, listed is self.leading
            listed.is_narrow = pane in (self.review, self.detail)
            listed.rows.refresh()

    def go(self, pane: Pane) -> None:
        self._mark_current(pane)
        self.screen.set_focus(pane.body, scroll_visible=False)

    def go_to_sessions(self) -> Intent:
        if self.current is self.sessions:
            return ShowSection(self.sessions.switch_tab())
        self.go(self.sessions)
        return None

    def go_to_review(self) -> Intent:
        """Focus the queue. If it has the focus and is empty, widen it to all projects."""
        if self.current is self.review and not self.overview.queue and self.overview.waiting:
            return ShowSection(None)
        self.go(self.review)
        return None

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
        self._is_enlarged = not self._is_enlarged

    def start_filter(self) -> None:
        field = self.filter
        if field.value and not field.value.endswith(" ") and not self.memories.view.typing:
            field.value += " "
        field.cursor_position = len(field.value)
        self._mark_current(self.memories)
        self.screen.set_focus(field, scroll_visible=False)

    # Other actions

    def move(self, action: str) -> Intent:
        if self.current is self.detail:
            self.detail.move(action)
            return None
        self.leading.rows.move(rows_moved(action, self._height_of(self.leading)))
        is_elsewhere = self.current is self.sessions and self.sessions.section != self.section
        return ShowSection(self.sessions.section) if is_elsewhere else None

    def _height_of(self, pane: Pane) -> int:
        return self._placed.regions[pane].height - _BORDERS

    def open(self) -> Intent:
        if self.item and not self.item.verdicts:
            self.review.open_hunches(self.item)
        elif self.item and (self.item.lesson or not self.item.memory_ids):
            self.go(self.detail)
        elif item := self.item:
            named = f"id:{','.join(item.memory_ids[:_LISTED_BY_ID])} is:any"
            memories = map(self.ui.brain.show, item.memory_ids[:_LISTED_BY_ID])
            is_within = self.section is not None and all(map(self.section.holds, memories))
            return ShowQuery(item.query or named, is_narrowed=bool(item.query) or is_within)
        elif self.leading is not self.memories:
            self.go(self.memories)
        else:
            self.set_depth((self.ui.preferences.depth + 1) % 3)
        return None

    def set_depth(self, depth: int) -> None:
        self.ui.preferences.depth = max(0, min(2, depth))
        self.ui.preferences.save()

    async def back(self) -> Intent:
        if self.detail.marked:
            self.detail.unmark()
        elif self._is_enlarged:
            self.enlarge()
        elif self.current is not self.leading:
            self.go(self.leading)
        elif self.memories.rows.marks or self.review.rows.marks:
            self.unmark()
        elif self.memories.view.query:
            await self.memories.set_query("", follow=True)
        elif self.current is self.memories and self.section and self.section.by != "project":
            return ShowSection(Section(self.section.project))
        else:
            self.go(self.memories)
        return None

    @property
    def _turns_pages(self) -> bool:
        return self.current is self.review and bool(self.item and self.item.kind == "candidate")

    def mark(self) -> Intent:
        if self._turns_pages:
            self.detail.pager.turn()
        elif self.current is self.sessions:
            return ShowSection(self.sessions.fold())
        elif self.current is self.detail:
            self.detail.toggle_mark()
            self.detail.step_on()
        else:
            self._mark_row()
        return None

    def _mark_row(self) -> None:
        self.leading.rows.toggle_mark()
        self.leading.rows.move(1)

    def mark_range(self) -> None:
        if self.current is self.detail:
            self.detail.toggle_range()
        elif self.item:
            self._mark_row()
        elif self.leading is self.memories:
            self.memories.rows.toggle_range()

    def mark_all(self) -> None:
        if self.current is self.detail:
            self.detail.toggle_all()
        elif self.item:
            self.review.mark_like(self.item)
        else:
            self.go(self.memories)
            self.memories.rows.toggle_all()

    def unmark(self) -> None:
        for marked in (self.memories.rows, self.review.rows, self.detail):
            marked.unmark()

    def postpone(self) -> Intent:
        if not self.item:
            return self.selection().its_item
        self.review.postpone(self.item)
        self.detail.leave()
        return Say("Moved to the end of the queue", "")


def _is_same_text(one: Page, other: Page) -> bool:
    if not (one.memories and other.memories):
        return False
    return memory_view.subject_of(one.memories) == memory_view.subject_of(other.memories)
