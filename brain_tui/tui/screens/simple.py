"""A question, and a page to read."""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.padding import Padding
from textual.app import ComposeResult

from brain_tui.tui.screens.dialog import Dialog
from brain_tui.tui.views.text import Hint, literal, title_of
from brain_tui.tui.widgets.lines import Scroller, TextBlock


class Confirm(Dialog[bool]):
    """Only `y` agrees: `enter` is pressed too easily."""

    def __init__(self, title: str, question: str, verb: str) -> None:
        super().__init__(title, "-small")
        self._question, self._verb = question, verb

    def body(self) -> ComposeResult:
        yield TextBlock(Padding(literal(self._question), (1, 0, 0, 0)))

    def hints(self) -> Sequence[Hint]:
        return [("y", self._verb), ("esc", "go back")]

    async def may_quit(self) -> bool:
        return False  # There may be a draft underneath.

    async def press(self, key: str) -> bool:
        if key in ("y", "n"):
            self.dismiss(key == "y")
        return key in ("y", "n")


class Viewer(Dialog[None]):
    def __init__(self, title: str, content: RenderableType, subtitle: str = "") -> None:
        super().__init__(title, "-full")
        self.box.border_subtitle = title_of(subtitle)
        self.scroller = Scroller(content)

    def body(self) -> ComposeResult:
        yield self.scroller

    def hints(self) -> Sequence[Hint]:
        return [(f"{self.ui.keys['down']} {self.ui.keys['up']}", "scroll"), ("esc", "close")]

    async def press(self, key: str) -> bool:
        return self.move(key, self.scroller, self.scroller)
