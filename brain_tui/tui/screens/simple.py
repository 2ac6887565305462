"""A question, and a page to read."""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text
from textual.app import ComposeResult

from brain_tui.model.results import FileChange, count
from brain_tui.text.literal import one_line
from brain_tui.tui.screens.dialog import Dialog
from brain_tui.tui.views.text import Hint, literal, title_of
from brain_tui.tui.widgets.lines import Scroller, TextBlock


class Confirm(Dialog[bool]):
    """Only `y` agrees: `enter` is pressed too easily."""

    def __init__(self, title: str, question: str, verb: str, size: str = "-small") -> None:
        super().__init__(title, size)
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


class ConfirmChanges(Confirm):
    """The lines that each file would lose and gain."""

    def __init__(self, changes: Sequence[FileChange]) -> None:
        super().__init__(f"Change {count(len(changes), 'file')}?", "", "go ahead", "-full")
        parts = [Text.assemble((one_line(one.summary), "bold")) for one in changes] if changes[1:] else []
        for change in changes:
            parts += [Text(), Text(one_line(change.summary), "bold")]
            parts += (
                Text(one_line(line), "error" if line[0] == "-" else "success") for line in change.marked_lines
            )
        self.scroller = Scroller(Text("\n").join(parts))

    def body(self) -> ComposeResult:
        yield self.scroller

    def hints(self) -> Sequence[Hint]:
        return [*super().hints(), (f"{self.ui.keys['down']} {self.ui.keys['up']}", "scroll")]

    async def press(self, key: str) -> bool:
        return await super().press(key) or self.move(key, self.scroller, self.scroller)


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
