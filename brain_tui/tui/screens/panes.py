"""The four panes of the home screen, and how each draws its rows."""

from operator import attrgetter
from typing import TYPE_CHECKING, Any, Self

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.geometry import Region
from textual.widgets import Input

from brain_tui.model.memory import Memory
from brain_tui.model.results import ReviewItem
from brain_tui.tui.screens.base import title_of
from brain_tui.tui.views import rows
from brain_tui.tui.views.rows import SessionRow
from brain_tui.tui.widgets.completion import Completer, complete_query
from brain_tui.tui.widgets.lines import Line, Paper
from brain_tui.tui.widgets.virtual_list import VirtualList

if TYPE_CHECKING:
    from brain_tui.tui.screens.home import Home

SESSIONS, MEMORIES, REVIEW, DETAIL = range(4)
_NAMES = ("Sessions", "Memories", "Review", "Detail")


class Frame(Vertical):
    _bottom_only = False

    def show_position(self, position: str) -> None:
        """It changes with every cursor key, and Textual would repaint the whole pane for it."""
        self._bottom_only = True
        self.border_subtitle = title_of(position)
        self._bottom_only = False

    def refresh(self, *regions: Region, **options: Any) -> Self:
        bottom = (Region(-1, self.size.height, self.size.width + 2, 1),) if self._bottom_only else ()
        return super().refresh(*regions, *bottom, **options)


class Panes(Container):
    def __init__(self, home: "Home") -> None:
        super().__init__(id="panes")
        self._home = home
        self.sessions = VirtualList[SessionRow](self._session_row, attrgetter("key"), id="sessions")
        self.memories = VirtualList[Memory](self._memory_row, attrgetter("id"), id="memories")
        self.review = VirtualList[ReviewItem](rows.review_row, attrgetter("id"), id="review")
        self.detail = Paper(id="detail")
        self.completer = Completer(lambda text: complete_query(text, self._values_of))
        self.filter = Input(
            placeholder="filter: words, type:, tag:, is:…",
            id="filter",
            suggester=self.completer,
            select_on_focus=False,
        )
        self.header = Line(lambda width: rows.table_header(width - 3) if self.memories.items else Text())
        self.lists: tuple[VirtualList[Any], ...] = (self.sessions, self.memories, self.review)
        self.widgets: tuple[VirtualList[Any] | Paper, ...] = (*self.lists, self.detail)
        self.frames = [
            Frame(id=f"{name.lower()}-pane", classes="pane" + " list-pane" * (name != "Detail"))
            for name in _NAMES
        ]
        self.current = self.leading = MEMORIES
        """The pane with the focus, and the list that Detail follows."""
        self._captions: dict[int, tuple[str, str]] = {}

    def compose(self) -> ComposeResult:
        for frame, widget in zip(self.frames, self.widgets, strict=True):
            with frame:
                if widget is self.memories:
                    prompt = Line(
                        lambda width: Text(f" {self._home.keys['filter']}", "key"), id="filter-prompt"
                    )
                    yield Horizontal(prompt, self.filter, id="filter-row")
                    yield self.header
                yield widget

    def _session_row(self, row: SessionRow, width: int) -> Text:
        return rows.session_row(row, width, self._home.brain.now())

    def _memory_row(self, memory: Memory, width: int) -> Text:
        home = self._home
        return rows.memory_row(
            memory, width, home.brain.now(), memory.id in home.overview.disputed, home.words
        )

    def _values_of(self, field: str) -> list[str]:
        """From the newest memories only, so that a large brain completes as quickly as a small one."""
        name = {"tag": "tags", "entity": "entities"}.get(field, field)
        if name not in ("tags", "entities", "project", "author", "repo", "branch", "scope"):
            return []
        found = (getattr(memory, name) for memory in self._home.recent)
        return [
            value for given in found if given for value in (given if isinstance(given, tuple) else [given])
        ]

    def show_focus(self, pane: int) -> None:
        self.current = pane
        self.leading = self.leading if pane == DETAIL else pane
        for number, frame in enumerate(self.frames):
            frame.set_class(number == pane, "-current")
            frame.set_class(number == self.leading, "-leading")
        for number, widget in enumerate(self.lists):
            widget.active = number == pane
            widget.refresh()
        self.set_class(self.leading == REVIEW, "-reviewing")

    def caption(self, pane: int, about: str = "", position: str = "") -> None:
        old = self._captions.get(pane, (None, None))
        self._captions[pane] = about, position
        if about != old[0]:
            self.frames[pane].border_title = title_of(
                f"{pane + 1} {_NAMES[pane]}" + f" ─ {about}" * bool(about)
            )
        if position != old[1]:
            self.frames[pane].show_position(position)
