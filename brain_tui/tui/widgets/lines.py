"""Widgets that show text: one line, a few, or a page that scrolls."""

from collections.abc import Callable

from rich.console import RenderableType
from rich.text import Text
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from brain_tui.tui.widgets.themed import Themed, strip_of, strips_of


class Line(Themed):
    """One line, drawn for the width that it gets. Changing it never lays the screen out again."""

    def __init__(self, draw: Callable[[int], Text], *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw
        self._shown: Text | None = None

    def redraw(self) -> None:
        if self._draw(self.size.width) != self._shown:
            self.refresh()

    def render_line(self, y: int) -> Strip:
        self._shown = self._draw(self.size.width)
        return strip_of(self, self._shown, self.size.width, self.base_style)


class TextBlock(Themed):
    """As tall as its text."""

    def __init__(self, content: RenderableType = "", *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.content = content
        self._drawn: dict[int, list[Strip]] = {}

    def forget_drawing(self) -> None:
        self._drawn = {}

    def show(self, content: RenderableType) -> None:
        self.content, self._drawn = content, {}
        width = self.size.width
        self.refresh(layout=not width or len(self._lines(width)) != self.size.height)

    def _lines(self, width: int) -> list[Strip]:
        if width not in self._drawn:
            self._drawn[width] = strips_of(self, self.content, width) if self.content else []
        return self._drawn[width]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def render_line(self, y: int) -> Strip:
        lines = self._lines(self.size.width)
        return lines[y] if y < len(lines) else Strip.blank(self.size.width, self.base_style)


class Scroller(ScrollView, Themed, can_focus=True, inherit_bindings=False):
    def __init__(self, content: RenderableType = "", *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.content = content
        self._strips: list[Strip] = []

    def show(self, content: RenderableType, *, keep_place: bool = False) -> None:
        self.content = content
        self._lay_out()
        if not keep_place and self.scroll_y:
            self.scroll_to(y=0, animate=False, force=True)

    def on_resize(self) -> None:
        self._lay_out()

    def forget_drawing(self) -> None:
        self.call_later(self._lay_out)

    def _lay_out(self) -> None:
        width, before = self.scrollable_content_region.width, len(self._strips)
        self._strips = strips_of(self, self.content, width) if width else []
        # While everything fits the size stays put, which spares a layout on every cursor key.
        self.virtual_size = Size(width, len(self._strips) if len(self._strips) > self.size.height else 0)
        self.refresh(Region(0, 0, self.size.width, min(max(before, len(self._strips)), self.size.height)))

    def move(self, lines: int) -> None:
        self.scroll_to(y=max(0, min(self.scroll_y + lines, self.max_scroll_y)), animate=False, force=True)

    def render_line(self, y: int) -> Strip:
        number = y + self.scroll_offset.y
        strip = self._strips[number] if number < len(self._strips) else Strip([], 0)
        return strip.adjust_cell_length(self.size.width, self.base_style)
