"""A question, and a page to read."""

from collections.abc import Callable, Sequence

from rich.console import RenderableType
from rich.padding import Padding
from textual.app import ComposeResult

from brain_tui.tui.screens.base import Dialog, title_of
from brain_tui.tui.views.text import Hint, literal
from brain_tui.tui.widgets.lines import Note, Paper


class Confirm(Dialog):
    """Only `y` agrees: `enter` is pressed too easily."""

    def __init__(self, title: str, question: str, verb: str, then: Callable[[], None]) -> None:
        super().__init__(title, "-small")
        self._question, self._verb, self._then = question, verb, then

    def body(self) -> ComposeResult:
        yield Note(Padding(literal(self._question), (1, 0, 0, 0)))

    def hints(self) -> Sequence[Hint]:
        return [("y", self._verb), ("esc", "go back")]

    def may_quit(self) -> bool:
        return False  # There may be a draft underneath.

    def press(self, key: str) -> bool:
        if key in ("y", "n"):
            self.close()
        if key == "y":
            self._then()
        return key in ("y", "n")


class Page(Dialog):
    def __init__(self, title: str, content: RenderableType, subtitle: str = "") -> None:
        super().__init__(title, "-full")
        self.box.border_subtitle = title_of(subtitle)
        self.paper = Paper(content)

    def body(self) -> ComposeResult:
        yield self.paper

    def hints(self) -> Sequence[Hint]:
        return [(f"{self.ui.keymap['down']} {self.ui.keymap['up']}", "scroll"), ("esc", "close")]

    def press(self, key: str) -> bool:
        return self.move(key, self.paper)
