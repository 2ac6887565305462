"""A list to choose from, with an optional search field and a preview of the row under the cursor."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Input

from brain_tui.model.errors import describe_crash
from brain_tui.tui.screens.base import Dialog
from brain_tui.tui.views.states import notice
from brain_tui.tui.views.text import Hint, fit, literal
from brain_tui.tui.widgets.lines import Paper
from brain_tui.tui.widgets.virtual_list import VirtualList


class Offer(NamedTuple):
    """Something that a key does to a choice. The picker closes first."""

    key: str
    label: str
    run: Callable[[], object]


class Choice(NamedTuple):
    text: str
    offers: Sequence[Offer] = ()
    lead: Text = Text()
    aside: str = ""
    preview: Callable[[], RenderableType] | None = None
    on_cursor: Callable[[], None] | None = None


def _draw(choice: Choice, width: int) -> Text:
    aside = f" {fit(choice.aside, 24).rstrip()} " if choice.aside else ""
    room = width - 1 - choice.lead.cell_len - Text(aside).cell_len
    return Text.assemble(" ", choice.lead, fit(choice.text, room), (aside, "muted"))


class Picker(Dialog):
    def __init__(
        self,
        title: str,
        choices: Callable[[str], Sequence[Choice]],
        *,
        search: str = "",
        layout: str = "list",
        empty: str = "Nothing matches.",
        cancelled: Callable[[], None] | None = None,
    ) -> None:
        """`search` is the field's placeholder. `layout` is `list`, or puts a preview `below` or `beside`."""
        super().__init__(
            title, "-full" if layout == "beside" else "-tall" if layout == "below" else "-tall -small"
        )
        self._choices, self._arrangement, self._cancelled = choices, layout, cancelled
        self.search = Input(placeholder=search, id="search", classes="-typed") if search else None
        self.rows: VirtualList[Any] = VirtualList(_draw, id)
        self.rows.active, self.rows.can_focus, self.rows.when_empty = (
            True,
            False,
            notice(empty, style="muted"),
        )
        self.paper = Paper()
        self.paper.can_focus = False
        self._searched: str | None = None

    def body(self) -> ComposeResult:
        if self.search:
            yield self.search
        with Container(id="choices", classes=f"-{self._arrangement}"):
            yield self.rows
            if self._arrangement != "list":
                yield self.paper

    def opened(self) -> None:
        if self.search:
            self.search.cursor_blink = False
            self.set_focus(self.search)
        self._catch_up()

    def on_input_changed(self) -> None:
        self._catch_up()

    def on_virtual_list_clicked(self, message: VirtualList.Clicked) -> None:
        self._follow_cursor()
        if message.twice:
            self.call_later(self.take_key, "enter")

    def _catch_up(self) -> None:
        typed = self.search.value if self.search else ""
        if typed != self._searched:
            self._searched = typed
            try:
                self.rows.set_items(self._choices(typed), follow=False)
                self.note.show("")
            except Exception as error:
                self.rows.set_items([])
                self.note.show(literal(describe_crash(error), "error"))
            self._follow_cursor()

    def _follow_cursor(self) -> None:
        choice: Choice | None = self.rows.current
        self.hint_bar.refresh()
        if choice and choice.on_cursor:
            choice.on_cursor()
        if self._arrangement != "list":
            try:
                self.paper.show(choice.preview() if choice and choice.preview else "")
            except Exception as error:
                self.paper.show(literal(describe_crash(error), "error"))

    def hints(self) -> Sequence[Hint]:
        keys, offers = self.ui.keymap, self.rows.current.offers if self.rows.current else ()
        moving = [("↑ ↓" if self.search else f"{keys['down']} {keys['up']}", "move")] * (
            len(self.rows.items) > 1
        )
        scrolling = [(f"{keys['detail_down']} {keys['detail_up']}", "scroll")] * (
            self._arrangement == "beside"
        )
        return [*((offer.key, offer.label) for offer in offers), *moving, *scrolling, ("esc", "close")]

    def press(self, key: str) -> bool:
        if self.search and (len(key) == 1 or key in ("space", "home", "end", "ctrl+u", "ctrl+d")):
            return False
        self._catch_up()
        offers = self.rows.current.offers if self.rows.current else ()
        if offer := next((offer for offer in offers if offer.key == key), None):
            self.close()
            self.ui.home.attempt(offer.run)
            return True
        if key == "escape" and self._cancelled:
            self._cancelled()
        before = self.rows.cursor
        moved = self.move(key, self.rows, self.paper)
        if self.rows.cursor != before:
            self._follow_cursor()
        return moved
