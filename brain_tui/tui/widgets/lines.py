"""Widgets that show text: one line, a few, or a page that scrolls."""

from collections.abc import Callable

from rich.console import RenderableType
from rich.text import Text
from textual.containers import VerticalScroll
from textual.geometry import Size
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


class Scroller(VerticalScroll, can_focus=False, inherit_bindings=False):
    """A text block that scrolls. Its dialog passes it the keys."""

    def __init__(self, content: RenderableType = "") -> None:
        self._block = TextBlock(content)
        super().__init__(self._block)

    def show(self, content: RenderableType) -> None:
        self._block.show(content)
        self.scroll_home(animate=False, immediate=True)

    def move(self, lines: int) -> None:
        self.scroll_relative(y=lines, animate=False, immediate=True)
