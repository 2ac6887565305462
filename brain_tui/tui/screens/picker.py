"""A list to choose from, with an optional search field and a preview of the row under the cursor."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Input

from brain_tui.model.errors import describe_crash
from brain_tui.tui.screens.dialog import Dialog
from brain_tui.tui.ui import in_thread
from brain_tui.tui.views.formatting import Hint, fit, literal, notice
from brain_tui.tui.widgets.themed import Scroller
from brain_tui.tui.widgets.virtual_list import VirtualList

T = TypeVar("T")
Value = TypeVar("Value", covariant=True)


class Option(NamedTuple, Generic[Value]):
    """What a key does to a choice: it gives `value`, which as a rule closes the picker."""

    key: str
    label: str
    value: Value


class Choice(NamedTuple, Generic[Value]):
    text: str
    options: Sequence[Option[Value]] = ()
    lead: Text = Text()
    aside: str = ""
    preview: Callable[[], RenderableType] | None = None
    on_cursor: Callable[[], None] | None = None
    slow_preview: Callable[[], RenderableType] | None = None
    """A preview that the path picker shows only on request."""


def _draw(choice: Choice[Any], width: int) -> Text:
    aside = f" {fit(choice.aside, 24).rstrip()} " if choice.aside else ""
    room = width - 1 - choice.lead.cell_len - Text(aside).cell_len
    return Text.assemble(" ", choice.lead, fit(choice.text, room), (aside, "muted"))


class Picker(Dialog[T]):
    def __init__(
        self,
        title: str,
        choices: Sequence[Choice[T]] | Callable[[str], Sequence[Choice[T]]],
        *,
        search: str = "",
        layout: str = "list",
        empty: str = "Nothing matches.",
        is_wide: bool = False,
    ) -> None:
        """`search` is the field's placeholder. `layout` is `list`, or puts a preview `below` or `beside`."""
        super().__init__(
            title, "-full" if layout == "beside" else "-tall" if layout == "below" else "-tall -small"
        )
        self._choices, self._arrangement = choices if callable(choices) else lambda _: choices, layout
        self.search = Input(placeholder=search, id="search", classes="-typed") if search else None
        self.rows: VirtualList[Choice[T]] = VirtualList(_draw, id)
        self.rows.active, self.rows.can_focus = True, False
        self.rows.set_class(is_wide, "-wide")
        self.rows.when_empty = notice(empty, style="muted")
        self.scroller = Scroller()
        self._searched: str | None = None

    def body(self) -> ComposeResult:
        if self.search:
            yield self.search
        with Container(id="choices", classes=f"-{self._arrangement}"):
            yield self.rows
            if self._arrangement != "list":
                yield self.scroller

    def opened(self) -> None:
        if self.search:
            self.search.cursor_blink = False
            self.set_focus(self.search)
        self._catch_up()

    def replace(self, choices: Sequence[Choice[T]], row: int) -> None:
        """Show other choices, with the cursor on a row."""
        self._choices, self._searched = lambda _: choices, None
        self.scroller.show("")
        self._catch_up()
        self.rows.move_to(row)
        self._follow_cursor()

    async def choose(self, value: T) -> None:
        """What a key does with an option's value."""
        self.dismiss(value)

    def on_input_changed(self) -> None:
        self._text_changed()

    def _text_changed(self) -> None:
        self._catch_up()

    def on_virtual_list_clicked(self, message: VirtualList.Clicked) -> None:
        self.rows.move_to(message.row)
        self._follow_cursor()
        if message.twice:
            self.ui.later(partial(self.take_key, "enter"))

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
        choice = self._choice
        self.hint_bar.refresh()
        if choice and choice.on_cursor:
            choice.on_cursor()
        if self._arrangement != "list":
            self._show_preview((choice and choice.preview) or str)

    @work(exclusive=True)
    async def _show_preview(self, preview: Callable[[], RenderableType]) -> None:
        try:
            self.scroller.show(await in_thread(preview))
        except Exception as error:
            self.scroller.show(literal(describe_crash(error), "error"))

    @property
    def _choice(self) -> Choice[T] | None:
        """The choice that the keys act on and the preview shows."""
        return self.rows.current

    @property
    def _options(self) -> Sequence[Option[T]]:
        return choice.options if (choice := self._choice) else ()

    def hints(self) -> Sequence[Hint]:
        keys, hints = self.ui.keys, [(one.key, one.label) for one in self._options if one.label]
        if len(self.rows.items) > 1:
            hints.append(("↑ ↓" if self.search else f"{keys['down']} {keys['up']}", "move"))
        if self._arrangement == "beside":
            hints.append((f"{keys['detail_down']} {keys['detail_up']}", "scroll"))
        return [*hints, ("esc", "close")]

    async def press(self, key: str) -> bool:
        if self.search and (len(key) == 1 or key in ("space", "home", "end", "ctrl+u", "ctrl+d")):
            return False
        self._catch_up()
        if option := next((option for option in self._options if option.key == key), None):
            await self.choose(option.value)
            return True
        before = self.rows.cursor
        moved = self.move(key, self.rows, self.scroller)
        if self.rows.cursor != before:
            self._follow_cursor()
        return moved
