"""What the panes have in common."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, Self, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.geometry import Region

from brain_tui.tui.overview import Overview
from brain_tui.tui.panes.layout import Name
from brain_tui.tui.ui import Ui
from brain_tui.tui.views.formatting import Hint, title_of
from brain_tui.tui.views.page import Page
from brain_tui.tui.widgets.pager import Pager
from brain_tui.tui.widgets.virtual_list import VirtualList

T = TypeVar("T")


class Pane(Vertical):
    def __init__(self, ui: Ui, number: int, name: Name, body: VirtualList[Any] | Pager) -> None:
        super().__init__(id=f"{name}-pane", classes="pane")
        self.ui, self.key, self.body, self.heading = ui, name, body, f"{number} {name.capitalize()}"
        self._shown: tuple[str | None, str | None] = None, None
        self._edge: int | None = None
        """The border row to repaint while a caption is set. Textual would repaint the whole pane."""

    def compose(self) -> ComposeResult:
        yield self.body

    def caption(self, about: str = "", position: str = "") -> None:
        if (title := f"{self.heading} ─ {about}" if about else self.heading) != self._shown[0]:
            self._edge = -1
            self.border_title = title_of(title)
        if position != self._shown[1]:
            self._edge = self.size.height
            self.border_subtitle = title_of(position)
        self._shown, self._edge = (title, position), None

    def refresh(self, *regions: Region, **options: Any) -> Self:
        edge = () if self._edge is None else (Region(-1, self._edge, self.size.width + 2, 1),)
        return super().refresh(*regions, *edge, **options)

    def hinted(self, *actions: tuple[str, str]) -> list[Hint]:
        return [(self.ui.keys[name], label) for name, label in actions]


class ListPane(Pane, Generic[T]):
    def __init__(
        self, ui: Ui, number: int, name: Name, draw: Callable[[T, int], Text], key: Callable[[T], object]
    ) -> None:
        self.rows = VirtualList(draw, key, id=name)
        super().__init__(ui, number, name, self.rows)
        self.overview, self.is_leading, self.is_narrow = Overview(), False, False

    @property
    def items(self) -> Sequence[T]:
        return self.rows.items

    def redraw(self) -> None:
        self.caption()

    def detail(self, *, is_whole: bool) -> Page:
        """What Detail shows while it follows this list; `is_whole` while the passage cursor walks it."""
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        raise NotImplementedError

    @property
    def session_hint(self) -> tuple[str, str]:
        return ("session_end", "end session") if self.overview.current else ("session_start", "start session")
