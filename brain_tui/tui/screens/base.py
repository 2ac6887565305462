"""What the home screen and the dialogs share."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, cast

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen, Screen

from brain_tui.model.errors import describe_crash
from brain_tui.text.literal import one_line
from brain_tui.tui.views.text import Hint, hint_line, literal
from brain_tui.tui.widgets.lines import Line, Note, Paper
from brain_tui.tui.widgets.virtual_list import VirtualList

if TYPE_CHECKING:
    from brain_tui.tui.app import BrainApp


def title_of(text: str) -> Content:
    """A border's title is read as markup unless it is wrapped like this."""
    return Content(one_line(text))


class KeyedScreen(Screen[None]):
    AUTO_FOCUS: ClassVar[str | None] = ""

    def __init__(self) -> None:
        super().__init__()
        self.ready = asyncio.Event()
        """Set once it can take keys."""

    @property
    def ui(self) -> "BrainApp":
        return cast("BrainApp", self.app)

    async def take_key(self, key: str) -> bool:
        """Act on a key; False leaves it to the focused widget."""
        return False

    def may_quit(self) -> bool:
        return True


class Dialog(KeyedScreen, ModalScreen[None]):
    """A box with a title, a body, a note for news and errors, and its keys along the bottom."""

    def __init__(self, title: str, size: str = "", note: RenderableType = "") -> None:
        super().__init__()
        self.box = Vertical(id="box", classes=size)
        self.box.border_title = title_of(title)
        self.note = Note(note, id="note")
        self.hint_bar = Line(lambda width: hint_line(self.hints(), width, keep_last=1), id="hints")

    def body(self) -> ComposeResult:
        yield from ()

    def hints(self) -> Sequence[Hint]:
        return [("esc", "close")]

    def opened(self) -> None:
        """Called once the body exists."""

    def press(self, key: str) -> bool:
        return False

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.body()
            yield self.note
            yield self.hint_bar

    def on_mount(self) -> None:
        self.opened()
        self.ready.set()

    def close(self) -> None:
        if self.is_active:
            self.app.pop_screen()

    async def take_key(self, key: str) -> bool:
        try:
            if self.press(key):
                return True
        except Exception as error:
            self.note.show(literal(describe_crash(error), "error"))
            return True
        if key == "escape" or (
            (self.focused is None or not self.focused.has_class("-typed")) and self._is(key, "quit")
        ):
            self.close()
            return True
        return False

    def _is(self, key: str, name: str) -> bool:
        return (action := self.ui.keymap.action_for(key)) is not None and action.name == name

    def move(self, key: str, target: "Paper | VirtualList[object]", page: Paper | None = None) -> bool:
        """The same motions as on the home screen. `page` is what the Detail keys scroll."""
        action = self.ui.keymap.action_for(key)
        if not action or not isinstance(action.argument, int):
            return False
        if action.verb == "moving.scroll_detail":
            (page or target).move(action.argument)
        elif action.verb in ("moving.step", "moving.page"):
            target.move(
                action.argument * (1 if action.verb == "moving.step" else max(1, target.size.height // 2))
            )
        else:
            return False
        return True
