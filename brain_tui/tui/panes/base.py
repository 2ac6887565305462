"""What the panes have in common."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, Self, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.geometry import Region

from brain_tui.tui.reading import Overview
from brain_tui.tui.ui import Ui
from brain_tui.tui.views.text import Hint, title_of
from brain_tui.tui.widgets.lines import Scroller
from brain_tui.tui.widgets.virtual_list import VirtualList

T = TypeVar("T")


class Pane(Vertical):
    def __init__(self, ui: Ui, number: int, name: str, body: VirtualList[Any] | Scroller) -> None:
        super().__init__(id=f"{name.lower()}-pane", classes="pane")
        self.ui, self.body, self._heading = ui, body, f"{number} {name}"
        self._shown: tuple[str | None, str | None] = None, None
        self._bottom_only = False

    def compose(self) -> ComposeResult:
        yield self.body

    def caption(self, about: str = "", position: str = "") -> None:
        if about != self._shown[0]:
            self.border_title = title_of(f"{self._heading} ─ {about}" if about else self._heading)
        if position != self._shown[1]:
            # It changes with every cursor key, and Textual would repaint the whole pane for it.
            self._bottom_only = True
            self.border_subtitle = title_of(position)
            self._bottom_only = False
        self._shown = about, position

    def refresh(self, *regions: Region, **options: Any) -> Self:
        bottom = (Region(-1, self.size.height, self.size.width + 2, 1),) if self._bottom_only else ()
        return super().refresh(*regions, *bottom, **options)

    def hinted(self, *actions: tuple[str, str]) -> list[Hint]:
        return [(self.ui.keys[name], label) for name, label in actions]


class ListPane(Pane, Generic[T]):
    def __init__(
        self, ui: Ui, number: int, name: str, draw: Callable[[T, int], Text], key: Callable[[T], object]
    ) -> None:
        self.rows = VirtualList(draw, key, id=name.lower())
        super().__init__(ui, number, name, self.rows)
        self.add_class("list-pane")
        self.overview = Overview()

    @property
    def items(self) -> Sequence[T]:
        return self.rows.items

    def redraw(self) -> None:
        self.caption()

    def detail(self) -> tuple[str, RenderableType]:
        """The caption and the content of the Detail pane, while it follows this list."""
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        raise NotImplementedError

    @property
    def session_hint(self) -> tuple[str, str]:
        return ("session_end", "end session") if self.overview.current else ("session_start", "start session")
