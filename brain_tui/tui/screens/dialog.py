"""The base of all dialogs, and the plain ones: a question, and a page to read."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen

from brain_tui.model.errors import BrainError, describe_crash
from brain_tui.model.results import FileChange, Unconfirmed, count
from brain_tui.text.literal import one_line
from brain_tui.tui.keys import SCROLLS, rows_moved
from brain_tui.tui.ui import KeyedScreen, Ui
from brain_tui.tui.views.formatting import Hint, hint_line, literal, title_of
from brain_tui.tui.widgets.pager import Pager
from brain_tui.tui.widgets.themed import Scroller, TextBlock, TextLine
from brain_tui.tui.widgets.virtual_list import VirtualList

T = TypeVar("T")
_FEW_LINES = 12


class Dialog(KeyedScreen[T | None], ModalScreen[T | None]):
    """A box with a title, a body, a note for news and errors, and its keys. Closing it gives None."""

    def __init__(self, title: str, size: str = "", note: RenderableType = "") -> None:
        super().__init__()
        self.box = Vertical(id="box", classes=size)
        self.box.border_title = title_of(title)
        self.note = TextBlock(note, id="note")
        self.hint_bar = TextLine(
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

    def move(self, key: str, target: Scroller | VirtualList[Any], page: Scroller | Pager) -> bool:
        """Move `target` or scroll `page` by the home screen's keys. False if the key is none of those."""
        action = self.ui.keys.action_for(key)
        if rows := rows_moved(action, target.size.height):
            target.move(rows)
        elif rows := SCROLLS.get(action, 0):
            page.move(rows)
        return bool(rows)


class Confirm(Dialog[bool]):
    """A question that only `y` agrees to, since `enter` is pressed too easily."""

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
    """A question that shows the lines that each file would lose and gain."""

    def __init__(self, changes: Sequence[FileChange], warning: str = "") -> None:
        parts = [Text.assemble((one_line(one.summary), "bold")) for one in changes] if changes[1:] else []
        for change in changes:
            parts += [Text(), Text(one_line(change.summary), "bold")]
            parts += (
                Text(one_line(line), "error" if line[0] == "-" else "success") for line in change.marked_lines
            )
        super().__init__(
            f"Change {count(len(changes), 'file')}?",
            "",
            "go ahead",
            "-full" if len(parts) > _FEW_LINES else "",
        )
        self.note.show(literal(warning, "warning") if warning else "")
        self.scroller = Scroller(Text("\n").join(parts))
        if len(parts) <= _FEW_LINES:
            self.scroller.styles.height, self.scroller.styles.max_height = "auto", _FEW_LINES + 4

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


async def agreed(ui: Ui, work: Callable[[], T]) -> T:
    """Run a write. If it would change much of the synced files, first show their lines and ask."""

    def asking() -> T:
        with ui.brain.asking():
            return work()

    try:
        return await ui.wait_for(ui.write(asking))
    except Unconfirmed as unconfirmed:
        if not await ui.ask(ConfirmChanges(unconfirmed.changes)):
            raise BrainError("Nothing was changed.") from None
    return await ui.wait_for(ui.write(work))
