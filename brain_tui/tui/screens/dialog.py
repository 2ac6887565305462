"""What all dialogs share."""

from collections.abc import Sequence
from typing import Any, TypeVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen

from brain_tui.model.errors import describe_crash
from brain_tui.tui.keys import SCROLLS, rows_moved
from brain_tui.tui.ui import KeyedScreen
from brain_tui.tui.views.text import Hint, hint_line, literal, title_of
from brain_tui.tui.widgets.lines import Line, Scroller, TextBlock
from brain_tui.tui.widgets.reader import Reader
from brain_tui.tui.widgets.virtual_list import VirtualList

T = TypeVar("T")


class Dialog(KeyedScreen[T | None], ModalScreen[T | None]):
    """A box with a title, a body, a note for news and errors, and its keys. Closing it gives None."""

    def __init__(self, title: str, size: str = "", note: RenderableType = "") -> None:
        super().__init__()
        self.box = Vertical(id="box", classes=size)
        self.box.border_title = title_of(title)
        self.note = TextBlock(note, id="note")
        self.hint_bar = Line(
            lambda width: hint_line(self._waiting() or self.hints(), width, keep_last=1), id="hints"
        )

    def body(self) -> ComposeResult:
        yield from ()

    def hints(self) -> Sequence[Hint]:
        return [("esc", "close")]

    def _waiting(self) -> Sequence[Hint]:
        return [("ctrl+c", f"quit · {self.ui.waiting}")] if self.ui.waiting else []

    def opened(self) -> None:
        """Called once the body exists."""

    async def press(self, key: str) -> bool:
        return False

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.body()
            yield self.note
            yield self.hint_bar

    def on_mount(self) -> None:
        self.watch(self.ui, "waiting", self.hint_bar.redraw, init=False)
        self.opened()
        self.get_ready()

    def get_ready(self) -> None:
        self.ready.set()

    async def take_key(self, key: str) -> bool:
        try:
            if await self.press(key):
                return True
        except Exception as error:
            self.note.show(literal(describe_crash(error), "error"))
            return True
        if is_closing := key == "escape" or (not self.is_typing and self.ui.keys.action_for(key) == "quit"):
            self.dismiss(None)
        return is_closing

    def move(self, key: str, target: Scroller | VirtualList[Any], page: Scroller | Reader) -> bool:
        """The same motions as on the home screen. `page` is what the Detail keys scroll."""
        action = self.ui.keys.action_for(key)
        if rows := rows_moved(action, target.size.height):
            target.move(rows)
        elif rows := SCROLLS.get(action, 0):
            page.move(rows)
        return bool(rows)
