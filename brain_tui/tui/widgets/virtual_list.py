"""A list that draws only the rows in view, so that its length costs nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from brain_tui.tui.widgets.marking import Markable
from brain_tui.tui.widgets.themed import Themed, console_of, strip_of, strips_of

T = TypeVar("T")
_DRAWN_KEPT = 300


class VirtualList(ScrollView, Themed, Markable[T], can_focus=True, inherit_bindings=False):
    @dataclass
    class Clicked(Message):
        """A row was clicked. The cursor has not moved yet, since keys may be waiting for their turn."""

        rows: "VirtualList[Any]"
        row: int
        twice: bool

    def __init__(
        self, draw: Callable[[T, int], Text], key: Callable[[T], object], *, id: str | None = None
    ) -> None:
        super().__init__(id=id)
        Markable.__init__(self, key)
        self._draw = draw
        self.active = False
        """Whether keys move this list, which decides how its cursor looks."""
        self.when_empty: RenderableType = ""
        self._drawn: dict[tuple[int, int, bool, bool, bool], Strip] = {}
        self._drawn_empty: tuple[RenderableType, int, list[Strip]] = "", 0, []

    def show_marks(self) -> None:
        self.refresh()

    def set_items(self, items: Sequence[T], *, follow: bool = True) -> None:
        """Replace the items. The cursor stays with its item, or without `follow` goes to the top."""
        if self.open_range and list(map(self.key_of, self.items)) != list(map(self.key_of, items)):
            self.toggle_range()  # It is made of positions, which are about to shift.
        old, was_at, top = self.current, self.cursor, self.scroll_offset.y
        self.items, self._drawn = items, {}
        found = self.position_of(self.key_of(old)) if follow and old is not None else 0
        self.cursor = max(0, min(was_at if found is None else found, len(items) - 1))
        self._fit()
        # At the very top, stay there so that what arrives is seen; elsewhere, keep the row in its place.
        self._scroll(top + self.cursor - was_at if top and follow else 0)
        self.refresh()

    def position_of(self, key: object) -> int | None:
        if self.cursor < len(self.items) and self.key_of(self.items[self.cursor]) == key:
            return self.cursor
        return next((row for row, item in enumerate(self.items) if self.key_of(item) == key), None)

    def move(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def move_to(self, row: int) -> None:
        old, self.cursor = self.cursor, max(0, min(row, len(self.items) - 1))
        self._scroll(self.scroll_offset.y)
        if self.open_range:
            self.refresh()
        for changed in (old, self.cursor):
            self.refresh(Region(0, changed - self.scroll_offset.y, self.size.width, 1))

    def _scroll(self, top: int) -> None:
        top = max(0, self.cursor - max(self.size.height, 1) + 1, min(top, self.cursor))
        if self.size.height and top != self.scroll_offset.y:
            self.scroll_to(y=top, animate=False, force=True)

    def _fit(self) -> None:
        self.virtual_size = Size(0, len(self.items) if len(self.items) > self.size.height else 0)

    def on_resize(self) -> None:
        self._fit()
        self._scroll(self.scroll_offset.y)

    def on_click(self, event: events.Click) -> None:
        if (row := event.y + self.scroll_offset.y) < len(self.items):
            self.post_message(self.Clicked(self, row, event.chain > 1))

    def forget_drawing(self) -> None:
        self._drawn, self._drawn_empty = {}, ("", 0, [])

    def render_line(self, y: int) -> Strip:
        width, row = self.scrollable_content_region.width, y + self.scroll_offset.y
        if not self.items:
            lines = self._empty_lines(width)
            return lines[y] if y < len(lines) else Strip.blank(width, self.base_style)
        if row >= len(self.items):
            return Strip.blank(width, self.base_style)
        # Scrolling by a row moves every line, and draws only one anew.
        look = (row, width, row == self.cursor, self.active, self.is_marked(row))
        if look not in self._drawn:
            if len(self._drawn) > _DRAWN_KEPT:
                self._drawn.clear()
            self._drawn[look] = self._strip(*look)
        return self._drawn[look]

    def _empty_lines(self, width: int) -> list[Strip]:
        if self._drawn_empty[:2] != (self.when_empty, width):
            self._drawn_empty = self.when_empty, width, strips_of(self, self.when_empty, width)
        return self._drawn_empty[2]

    def _strip(self, row: int, width: int, here: bool, active: bool, marked: bool) -> Strip:
        gutter = Text.assemble(
            ("▌" if here and active else " ", "primary"), ("●" if marked else "", "accent")
        )
        text = self._draw(self.items[row], width - 2)
        # A mark takes the place of a leading space, or else makes room for itself.
        line, style = gutter + (text[1:] if marked and text.plain.startswith(" ") else text), self.base_style
        if here:
            style += console_of(self).get_style("cursor" if active else "idle_cursor")
        # Reversed, each coloured word would become a coloured block.
        return strip_of(self, Text(line.plain) if style.reverse else line, width, style)
