"""Widgets that draw Rich text in the current theme: one line, a block, or a block that scrolls."""

from collections.abc import Callable
from typing import cast

from rich.console import Console, RenderableType
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.containers import VerticalScroll
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from brain_tui.model.caching import cached_property
from brain_tui.tui.ui import Ui


class Themed(Widget):
    """A widget that caches its base style, since working that out walks all its ancestors."""

    @cached_property
    def base_style(self) -> Style:
        return self.rich_style

    def notify_style_update(self) -> None:
        super().notify_style_update()
        vars(self).pop("base_style", None)
        self.forget_drawing()

    def forget_drawing(self) -> None:
        """Called when the colours may have changed."""


def console_of(widget: Widget) -> Console:
    return cast(Ui, widget.app).look.console


def strip_of(widget: Widget, text: Text, width: int, style: Style) -> Strip:
    # Assembled, because a text without spans is rendered without its own style.
    segments = Segment.apply_style(Text.assemble(text).render(console_of(widget)), style)
    return Strip(segments).adjust_cell_length(width, style)


def strips_of(widget: Themed, renderable: RenderableType, width: int) -> list[Strip]:
    console = console_of(widget)
    options = console.options.update(width=max(width, 1), height=None)
    return [Strip(line, width) for line in console.render_lines(renderable, options, style=widget.base_style)]


class TextLine(Themed):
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
    """A block of text that is as tall as its content."""

    def __init__(self, content: RenderableType, *, id: str | None = None) -> None:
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
