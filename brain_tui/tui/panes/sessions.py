"""Pane 1: the sessions."""

from operator import attrgetter

from rich.console import RenderableType
from rich.text import Text

from brain_tui.model.records import Session
from brain_tui.tui.panes.base import ListPane
from brain_tui.tui.reading import SessionRow
from brain_tui.tui.ui import Ui
from brain_tui.tui.views import memory, rows
from brain_tui.tui.views.text import Hint


class SessionsPane(ListPane[SessionRow]):
    def __init__(self, ui: Ui) -> None:
        super().__init__(
            ui,
            1,
            "Sessions",
            lambda row, width: rows.session_row(row, width, ui.brain.now()),
            attrgetter("key"),
        )

    @property
    def session(self) -> Session | None:
        return self.rows.current.session if self.rows.current else None

    def detail(self) -> tuple[str, RenderableType]:
        if self.session:
            return "session", memory.session(self.session, self.ui.brain.now())
        row = self.rows.current
        return ("session", Text(f"{row.label}: {row.size:,} live.", "muted")) if row else ("", "")

    def hints(self) -> list[Hint]:
        editing = [("edit", "edit summary")] if self.session else []
        return self.hinted(
            ("open", "its memories"),
            self.session_hint,
            *editing,
            ("briefing", "briefing"),
            ("identity", "identity"),
        )
