"""Since you were here: what others did, beside the person's own steps."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from brain_tui.model.news import OwnStep
from brain_tui.tui.overview import Overview
from brain_tui.tui.screens.dialog import Dialog
from brain_tui.tui.views import news, states
from brain_tui.tui.views.page import Page
from brain_tui.tui.views.text import Hint, fit, notice
from brain_tui.tui.widgets.lines import Line
from brain_tui.tui.widgets.reader import Reader
from brain_tui.tui.widgets.virtual_list import VirtualList


class NewsScreen(Dialog[news.NewsRow | OwnStep]):
    """Gives the row to go to, or the step to undo back to."""

    def __init__(self, overview: Overview, steps: Sequence[OwnStep]) -> None:
        super().__init__("Since you were here", "-full")
        self._overview, self.reader = overview, Reader()
        self.changes = VirtualList[news.NewsRow](
            lambda row, width: news.row_text(row, width, self.ui.brain.now()), id
        )
        self.steps = VirtualList[OwnStep](
            lambda step, width: news.step_text(step, width, self.ui.brain.now()), id
        )
        self.changes.items, self.steps.items = list(news.rows(overview)), steps
        self.changes.when_empty = notice("Nothing has changed.", style="muted")
        self.steps.when_empty = notice("There is nothing to undo.", style="muted")
        self.changes.active = bool(self.changes.items or not steps)
        self.steps.active = not self.changes.active
        self.changes.can_focus = self.steps.can_focus = self.reader.can_focus = False

    def body(self) -> ComposeResult:
        counts = states.news_counts(self._overview)
        with Container(id="news"):
            with Vertical():
                yield Line(
                    lambda width: Text.assemble(("Changes  ", "heading"), (fit(counts, width - 9), "muted"))
                )
                yield self.changes
                yield Line(lambda width: Text("Your steps", "heading"))
                yield self.steps
            yield self.reader

    def on_reader_resized(self) -> None:
        self._follow_cursor()

    def on_virtual_list_clicked(self, message: VirtualList.Clicked) -> None:
        message.rows.move_to(message.row)
        self._activate(is_steps=message.rows is self.steps)

    def _activate(self, *, is_steps: bool) -> None:
        self.changes.active, self.steps.active = not is_steps, is_steps
        self.changes.refresh()
        self.steps.refresh()
        self._follow_cursor()

    def _follow_cursor(self) -> None:
        page = Page()
        if self.steps.active and (step := self.steps.current):
            page = news.step_page(step, self.steps.cursor, self.ui.brain.now())
        elif self.changes.active and (row := self.changes.current):
            page = news.page(row, self._overview)
        self.reader.show(page, self.reader.size.width)
        self.reader.fit(self.reader.size.height)
        self.hint_bar.refresh()

    def hints(self) -> Sequence[Hint]:
        keys = self.ui.keys
        if self.steps.active:
            own = [(keys["undo"], "undo back to here")] * bool(self.steps.items) + [("tab", "changes")]
        else:
            own = [("enter", "go to it")] * bool(self.changes.items) + [("tab", "your steps")]
        moving = (f"{keys['down']} {keys['up']}", "move"), (keys["mark"], "read on")
        return [*own, *moving, ("esc", "close")]

    async def press(self, key: str) -> bool:
        action, rows = self.ui.keys.action_for(key), self.steps if self.steps.active else self.changes
        if key in ("tab", "shift+tab"):
            self._activate(is_steps=not self.steps.active)
        elif rows.current and (action == "undo" if self.steps.active else key == "enter"):
            self.dismiss(rows.current)
        elif action == "news":
            self.dismiss(None)
        elif action == "mark":
            self.reader.turn()
        elif self.move(key, rows, self.reader):
            self._follow_cursor()
        else:
            return False
        return True
